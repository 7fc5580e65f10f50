"""The translation that AsapRealizer and Greta share.

Both have BML 1.0's elements, a voice, and a scene in which we cannot move things.
"""

from abc import abstractmethod
from dataclasses import replace

from realact.bml import document as bml
from realact.bml.aim import aim_of
from realact.bml.writer import Attributes, element
from realact.realizers.dialects.dialect import Dialect, Times, Translation, safe_id

SMALLEST_OFFSET_DEGREES = 1.0


class StandardDialect(Dialect):
    """The base class for dialects that use BML 1.0's own elements."""

    _block: bml.Block

    def translate(self, block: bml.Block, wait: float = 0.0) -> Translation:
        """Translate a block, keeping only the head's gaze out of a pair for torso and head.

        Neither realizer can keep the torso on one target and the head on another.
        """
        if len(block.behaviours) == 2 and not block.constraints:
            match block.behaviours:
                case bml.Gaze(shift=True, influence="WAIST"), bml.Gaze(shift=True, influence="HEAD") as head:
                    block = replace(block, behaviours=(head,))
        self._block = block
        return super().translate(block, wait)

    @abstractmethod
    def gaze_attributes(self, influence: bml.Influence | None) -> Attributes:
        """Say in the realizer's own words which joints a gaze turns. A gaze's own offset replaces any given here."""

    def face(self, unit: bml.FaceFacs, times: Times) -> str:
        return self.write("ext:faceFacs", unit, {"au": unit.au, "side": unit.side, "amount": unit.amount}, times)

    def gaze(self, gaze: bml.Gaze, times: Times) -> str:
        """Write a gaze. A target of ours that the scene lacks becomes an offset from `room`, straight ahead."""
        direction, angle = gaze.offset_direction, gaze.offset_angle
        if gaze.target in self.world.targets and gaze.target not in self.motions.targets:
            direction, angle = aim_of(gaze, self.world).as_offset()
        attributes: Attributes = {"target": self.target(gaze.target), **self.gaze_attributes(gaze.influence)}
        if direction and abs(angle) >= SMALLEST_OFFSET_DEGREES:
            attributes = {**attributes, "offsetAngle": angle, "offsetDirection": direction}
        return self.write("gazeShift" if gaze.shift else "gaze", gaze, attributes, times)

    def head(self, head: bml.Head, times: Times) -> str:
        attributes: Attributes = {"lexeme": head.lexeme, "repetition": head.repetition, "amount": head.amount}
        return self.write("head", head, attributes, only(times, "start", "end"))

    def target(self, name: str) -> str:
        targets = self.motions.targets
        return targets.get(name, targets.get("room", "room") if name in self.world.targets else name)

    def write(self, tag: str, behaviour: bml.Timed, attributes: Attributes, times: Times, content: str = "") -> str:
        sync = bml.SyncRef in map(type, behaviour.sync.values()) and self._ties_to_speech(behaviour, times)
        return element(tag, {"id": safe_id(behaviour.id), **attributes, **(sync or times)}, content)

    def _ties_to_speech(self, behaviour: bml.Timed, times: Times) -> dict[str, bml.SyncRef]:
        """Return the references to speech unsolved, since only the realizer knows when its voice reaches a word."""
        speeches = {each.id for each in self._block.behaviours if isinstance(each, bml.Speech)}
        return {
            name: bml.SyncRef(safe_id(time.behaviour), safe_id(time.sync), time.offset)
            for name, time in behaviour.sync.items()
            if isinstance(time, bml.SyncRef) and time.block is None and name in times
            if time.behaviour in speeches and time.behaviour != behaviour.id
        }


def only(times: Times, *names: str) -> Times:
    return {name: times[name] for name in names}


def with_safe_marks(speech: bml.Speech) -> bml.Speech:
    return replace(speech, marks=tuple(bml.Mark(safe_id(mark.id), mark.index) for mark in speech.marks))
