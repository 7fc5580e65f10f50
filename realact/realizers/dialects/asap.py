"""Writes BML for AsapRealizer, whose parser refuses a whole block for one unknown element or reference."""

from dataclasses import replace

from realact.bml import document as bml
from realact.bml.writer import CORE, EXTENSIONS, Attributes, describe, element, write_root
from realact.realizers.dialects.dialect import Times, UntranslatableError, safe_id
from realact.realizers.dialects.standard import StandardDialect, only, with_safe_marks

INFLUENCES: dict[bml.Influence | None, str] = {
    None: "NECK",
    "EYES": "EYES",
    "HEAD": "NECK",
    "SHOULDER": "SHOULDER",
    "WAIST": "WAIST",
    "WHOLE": "WAIST",
}
STANCES = ("SITTING", "CROUCHING", "STANDING", "LYING")
# Measured: at amount 0.5 its nod pitches the head by 29 degrees, and ours by 12.
NOD_SCALE = 0.4


class AsapDialect(StandardDialect):
    """The translator of behaviours into AsapRealizer's BML."""

    def gaze_attributes(self, influence: bml.Influence | None) -> Attributes:
        return {"influence": INFLUENCES[influence]}

    def head(self, head: bml.Head, times: Times) -> str:
        if head.lexeme.upper() == "NOD":
            head = replace(head, amount=NOD_SCALE * head.amount)
        return super().head(head, times)

    def gesture(self, gesture: bml.Gesture, name: str, times: Times) -> str:
        return self.write("gesture", gesture, {"lexeme": name, "mode": gesture.mode}, times)

    def pointing(self, pointing: bml.Pointing, times: Times) -> str:
        attributes = {"target": self.target(pointing.target), "mode": pointing.mode or "RIGHT_HAND"}
        return self.write("pointing", pointing, attributes, only(times, "start", "ready", "relax", "end"))

    def posture(self, posture: bml.Posture, times: Times) -> str:
        stance = posture.stance if posture.stance in STANCES else "STANDING"
        poses = [
            element("pose", {"part": pose.part, "lexeme": lexeme})
            for pose in posture.poses
            if (lexeme := self.motions.postures.get(pose.lexeme.upper(), pose.lexeme))
        ]
        if posture.poses and not poses and stance == "STANDING":
            raise UntranslatableError("the motion map has no pose for this posture.")
        content = element("stance", {"type": stance}) + "".join(poses)
        return self.write("postureShift" if posture.shift else "posture", posture, {}, times, content)

    def locomotion(self, walk: bml.Locomotion, times: Times) -> str:
        if not self.motions.walks:
            return super().locomotion(walk, times)
        target = self.motions.targets.get(walk.target, walk.target)
        return self.write("locomotion", walk, {"target": target, "manner": walk.manner}, times)

    def speech(self, speech: bml.Speech, times: Times) -> str:
        tag, attributes, content = describe(with_safe_marks(speech))
        return self.write(tag, speech, attributes, only(times, "start"), content)

    def wait(self, wait: bml.Wait, times: Times) -> str:
        """Write a wait without its `duration`, which AsapRealizer would ignore."""
        return self.write("wait", wait, {}, times)


def asap_document(block: bml.Block, content: str, suffix: str, character: str | None) -> str:
    """Write the whole block. Its id gets `suffix`, because AsapRealizer remembers the ids of earlier runs.

    It starts no block that lacks a `characterId`, but an empty one will do.
    """
    name = safe_id(block.id) + suffix
    if block.composition == "MERGE" and not (
        character or block.interrupts or block.after or block.preplan or block.activates
    ):
        return f'<bml xmlns="{CORE}" xmlns:ext="{EXTENSIONS}" id="{name}" characterId="">{content}</bml>'

    def renamed(names: tuple[str, ...]) -> tuple[str, ...]:
        return tuple([safe_id(other) + suffix for other in names])

    root = bml.Block(
        name,
        composition=block.composition,
        character=character or "",
        interrupts=renamed(block.interrupts),
        after=renamed(block.after),
        preplan=block.preplan,
        activates=renamed(block.activates),
    )
    return write_root(root, content)
