"""Writes BML for SmartBody.

It skips what it does not know, and still reports the block as complete, so nothing doubtful is written. Behaviours
carry no ids and no references. It runs some of what it reads as Python, so the only text that gets through from a
block is a gaze target that is a plain name.
"""

from collections.abc import Callable, Iterable

from realact.bml import document as bml
from realact.bml.vocabulary import find_gesture, find_head_move, find_posture
from realact.bml.writer import element, write_value
from realact.messages.sensing import Vec3
from realact.messages.style import GESTURE_SYNCS, Catalogue
from realact.messages.world import EMPTY_ROOM
from realact.realizers.dialects.dialect import Dialect, Times, UntranslatableError
from realact.realizers.dialects.motions import MotionMap
from realact.realizers.dialects.smartbody_gaze import Gazes

# Stand-ins, in degrees of bias on the back, which tilts the chest by three quarters of it.
LEANS = {"LEAN_FORWARD": 8.0, "UPRIGHT": 0.0, "LEAN_BACK": -8.0}
LEANS_FOR_STEPS = {"forward": 5.0, "home": 0.0, "back": -7.0}
# Its amount 1 is 30 degrees or more each way, and its nod goes up first unless the amount is negative.
HEAD_MOVES = {"NOD": ("NOD", -0.5), "SHAKE": ("SHAKE", 0.4), "TILT": ("TOSS", 0.5)}
SHORTEST_PHASE_SECONDS = 0.02
# Measured: an interruption cuts a clip off in one frame, so it waits until the next clip has blended in over it.
INTERRUPT_SECONDS = 0.25
LOOKED_AT = tuple(name for name in EMPTY_ROOM.targets if name not in LEANS_FOR_STEPS)


class SmartBodyDialect(Dialect):
    """The translator of behaviours into SmartBody's BML.

    `delay` is how late SmartBody starts every block. `to_scene` converts stage space to its scene's.
    """

    def __init__(
        self, motions: MotionMap, catalogue: Catalogue, character: str, delay: float, to_scene: Callable[[Vec3], Vec3]
    ) -> None:
        super().__init__(motions, catalogue)
        self._delay, self._to_scene = delay, to_scene
        self.pawns = {target: f"{character}_{target}" for target in LOOKED_AT if target not in motions.targets}
        """The pawn that has to stand where each of these targets is."""
        self._gazes = Gazes(self.pawns | motions.targets)
        self._lean = self._step_lean = 0.0

    def face(self, unit: bml.FaceFacs, times: Times) -> str:
        side = None if unit.side == "BOTH" else unit.side
        timed = _in_order(start=times["start"], ready=times["attackPeak"], relax=times["relax"], end=times["end"])
        return element("face", {"type": "facs", "au": unit.au, "side": side, "amount": unit.amount, **timed})

    def gaze(self, gaze: bml.Gaze, times: Times) -> str:
        if gaze.shift:
            return self._gazes.shift(gaze, times["start"], times["end"], self.world)
        return self._gazes.glance(gaze, times["start"], times["ready"], times["relax"], times["end"], self.world)

    def head(self, head: bml.Head, times: Times) -> str:
        if (move := find_head_move(head.lexeme)) not in HEAD_MOVES:
            raise UntranslatableError(f"SmartBody has no head movement like '{head.lexeme:.60}'.")
        kind, scale = HEAD_MOVES[move]
        velocity = max(0.01, head.repetition / max(times["end"] - times["start"], 0.1))
        attributes = {"amount": scale * head.amount, "repeats": head.repetition, "velocity": velocity}
        return element("head", {"type": kind, **attributes, "start": times["start"]})

    def gesture(self, gesture: bml.Gesture, name: str, times: Times) -> str:
        info = self.catalogue.get(gesture.lexeme.upper())
        start, stroke, relax, end = times["start"], times["stroke"], times["relax"], times["end"]
        if info and info.kind == "game":
            # The countdown does not wait for SmartBody, so its delay comes out of the preparation. A late
            # `ready` keeps the clip's start, with the arm down, hidden under the stroke that it takes over from.
            start, stroke, relax, end = (max(0.0, time - self._delay) for time in (start, stroke, relax, end))
            timed = _in_order(start=start, ready=start + 0.7 * (stroke - start), stroke=stroke, relax=relax, end=end)
        elif info and info.kind in ("self_adaptor", "posture_shift"):
            timed = _in_order(start=start, end=end)
        else:
            timed = _in_order(start=start, stroke=stroke, relax=relax, end=end)
        return element("animation", {"name": name, **timed})

    def mapped_gesture(self, gesture: bml.Gesture, times: Times) -> str:
        if gesture.lexeme.upper() not in self.motions.gestures:
            lexeme, mode = find_gesture(gesture.lexeme, gesture.mode, self.catalogue)
            gesture = bml.Gesture(id=gesture.id, lexeme=lexeme, mode=mode)
        return super().mapped_gesture(gesture, times)

    def unmapped(self, gesture: bml.Gesture) -> str:
        raise UntranslatableError(f"the motion map has nothing for '{gesture.lexeme:.60}'.")

    def beat(self, after: float, lands: float, before: float) -> Times:
        """Time one countdown stroke to last until the next has landed, as a later clip blends over an earlier."""
        times = after, lands, lands, lands, lands, lands + 0.35 * (before - lands), before
        return dict(zip(GESTURE_SYNCS, times, strict=True))

    def posture(self, posture: bml.Posture, times: Times) -> str:
        idles = self.motions.postures
        for pose in posture.poses:
            lexeme = find_posture(pose.lexeme, {**LEANS, **idles})
            if posture.shift and idles.get(lexeme):
                return element("body", {"posture": idles[lexeme], "start": times["start"]})
            if lexeme in LEANS:
                xml = self._gazes.lean(LEANS[lexeme] + self._step_lean, times["start"])
                if not posture.shift:
                    return xml + self._gazes.lean(self._lean + self._step_lean, times["relax"])
                self._lean = LEANS[lexeme]
                return xml
        raise UntranslatableError("the character can only lean, and the motion map has no idle for this posture.")

    def locomotion(self, walk: bml.Locomotion, times: Times) -> str:
        if self.motions.walks and walk.target in self.world.targets:
            x, _, z = self._to_scene(self.world.targets[walk.target])
            return element("locomotion", {"target": f"{write_value(x)} {write_value(z)}", "facing": 0})
        if walk.target not in LEANS_FOR_STEPS:
            return super().locomotion(walk, times)
        self._step_lean = LEANS_FOR_STEPS[walk.target]
        return self._gazes.lean(self._lean + self._step_lean, times["start"])


def smartbody_document(content: str, character: str, interrupted: Iterable[str] = ()) -> str:
    """Write the whole request. The messages in `interrupted` stop INTERRUPT_SECONDS into it."""
    acts = [f"{character}|{message}" for message in interrupted]
    stops = "".join([element("sbm:interrupt", {"act": act, "stroke": INTERRUPT_SECONDS}) for act in acts])
    return f"<act><bml>{stops}{content}</bml></act>"


def _in_order(**times: float) -> Times:
    """Space the times so that no phase is empty, because SmartBody divides by the length of each."""
    earliest = 0.0
    for name, time in times.items():
        times[name] = max(time, earliest)
        earliest = times[name] + SHORTEST_PHASE_SECONDS
    return times
