"""The part of translation that all dialects share.

Sync references and constraints are solved first, so a dialect sees plain seconds. Gestures and faces go through
the motion map. Whatever a dialect cannot say is left out with a warning, as BML 1.0 asks of a realizer.
"""

import re
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple, assert_never

from realact.bml import document as bml
from realact.bml.aim import aim_of
from realact.bml.feedback import BEHAVIOR_TYPE_NOT_SUPPORTED, CANNOT_CREATE_BEHAVIOR, BmlWarning
from realact.bml.timing import estimate
from realact.bml.vocabulary import find_face
from realact.messages.style import GESTURE_SYNCS, Catalogue
from realact.messages.world import EMPTY_ROOM
from realact.realizers.dialects.motions import MotionMap

Times = dict[str, float]

# None of the three can keep a face for good, so a faceShift lasts this long.
FACE_SHIFT_SECONDS = 10.0
SUBSTITUTE_HEAD_AMOUNT = 0.25

_FACES = bml.FaceFacs, bml.FaceBehaviour
_UNSAFE_IN_ID = re.compile(r"\A(?:[^A-Za-z]|b(?=ml\Z))|[^A-WYZa-z0-9_]")
_SPELLED_OUT = re.compile(r"X(10[0-9a-f]{4}|[0-9a-f]{1,5})X")


class UntranslatableError(Exception):
    """An error that says why the realizer has no equivalent for a behaviour."""


class Translation(NamedTuple):
    """A translated block. `content` is the XML inside its root, and `duration` the seconds that it should take."""

    content: str
    duration: float
    warnings: list[BmlWarning]


def safe_id(name: str) -> str:
    """Encode an id in letters, digits and '_', which is all that the realizers' references and commands can hold."""
    if name.isascii() and name.isalnum() and name[0].isalpha() and "X" not in name and name != "bml":
        return name
    return _UNSAFE_IN_ID.sub(lambda found: f"X{ord(found[0]):x}X", name)


def original_id(name: str) -> str:
    return _SPELLED_OUT.sub(lambda found: chr(int(found[1], 16)), name).encode(errors="replace").decode()


class Dialect(ABC):
    """The base class for translators of blocks into one realizer's BML.

    Each behaviour's method returns its XML, or raises UntranslatableError. The caller keeps `world` up to date.
    """

    def __init__(self, motions: MotionMap, catalogue: Catalogue) -> None:
        self.motions, self.catalogue = motions, catalogue
        self.world = EMPTY_ROOM

    def translate(self, block: bml.Block, wait: float = 0.0) -> Translation:
        """Translate a block, delaying everything in it by `wait` seconds."""
        warnings: list[BmlWarning] = []
        failed, parts, duration = None, [], wait
        if (solved := _as_written(block)) is None:
            solution = estimate(block, self.catalogue)
            solved, warnings, failed = solution.times, list(solution.warnings), solution.failed
        faces: dict[tuple[int, bml.Side, tuple[float, ...]], tuple[bml.FaceFacs, Times]] = {}
        for behaviour in block.timed:
            if (times := solved.get(behaviour.id)) is None:
                continue
            if wait:
                times = {name: time + wait for name, time in times.items()}
            duration = max(duration, times["end"])
            try:
                if isinstance(behaviour, _FACES):
                    if "relax" not in times:
                        times = _held_face(times)
                    for unit in self._own_units(behaviour):
                        # Substitutes can ask for one unit twice, and the stronger should show.
                        key = unit.au, unit.side, tuple(times.values())
                        if key not in faces or faces[key][0].amount < unit.amount:
                            faces[key] = unit, times
                else:
                    parts.append(self._write(behaviour, times))
            except UntranslatableError as error:
                warnings.append(BmlWarning(f"{block.id}:{behaviour.id}", BEHAVIOR_TYPE_NOT_SUPPORTED, str(error)))
                failed = behaviour.id if behaviour.required else failed
        if failed:
            refusal = BmlWarning(block.id, CANNOT_CREATE_BEHAVIOR, f"'{failed}' is required, so nothing is sent.")
            return Translation("", 0.0, [*warnings, refusal])
        for unit, times in faces.values():
            parts.append(self.face(unit, times))
            duration = max(duration, times["end"])
        return Translation("".join(parts), duration, warnings)

    @abstractmethod
    def face(self, unit: bml.FaceFacs, times: Times) -> str:
        """Write one action unit, which is one that the character has."""

    @abstractmethod
    def gaze(self, gaze: bml.Gaze, times: Times) -> str: ...

    @abstractmethod
    def head(self, head: bml.Head, times: Times) -> str: ...

    @abstractmethod
    def gesture(self, gesture: bml.Gesture, name: str, times: Times) -> str:
        """Write a gesture. `name` is the realizer's own name for it."""

    @abstractmethod
    def posture(self, posture: bml.Posture, times: Times) -> str: ...

    def pointing(self, pointing: bml.Pointing, times: Times) -> str:
        """Write the map's POINT for the target's side, for a realizer that cannot aim an arm."""
        to_the_left = aim_of(bml.Gaze(id="", target=pointing.target), self.world).right < 0
        mode = pointing.mode or ("LEFT_HAND" if to_the_left else "RIGHT_HAND")
        gesture = bml.Gesture(id=pointing.id, lexeme="POINT", mode=mode, sync=pointing.sync, style=pointing.style)
        return self.mapped_gesture(gesture, times)

    def locomotion(self, walk: bml.Locomotion, times: Times) -> str:
        raise UntranslatableError("this character does not walk.")

    def speech(self, speech: bml.Speech, times: Times) -> str:
        raise UntranslatableError("speech is not sent to this realizer.")

    def wait(self, wait: bml.Wait, times: Times) -> str:
        """Write nothing for a wait, since whatever was timed by it already has its times in seconds."""
        return ""

    def unmapped(self, gesture: bml.Gesture) -> str:
        """Return the name to send for a lexeme that the motion map lacks. It may be one of the realizer's own."""
        return gesture.lexeme

    def beat(self, after: float, lands: float, before: float) -> Times:
        """Return the times of one countdown stroke, between the gesture's strokes or ends at `after` and `before`."""
        start, end = (after + lands) / 2, (lands + before) / 2
        rise, fall = lands - start, end - lands
        times = start, start + 0.3 * rise, start + 0.4 * rise, lands, lands + 0.2 * fall, lands + 0.4 * fall, end
        return dict(zip(GESTURE_SYNCS, times, strict=True))

    def mapped_gesture(self, gesture: bml.Gesture, times: Times) -> str:
        lexeme = gesture.lexeme.upper()
        motion = self.motions.gesture(lexeme, self.catalogue)
        if motion is None:
            return self.gesture(gesture, self.unmapped(gesture), times)
        if motion.head:
            move = bml.Head(id=gesture.id, lexeme=motion.head, amount=SUBSTITUTE_HEAD_AMOUNT, style=gesture.style)
            return self.head(move, times)
        if not (name := motion.named(gesture.mode)):
            raise UntranslatableError(f"the motion map has nothing for {lexeme}.")
        if lexeme != "PUMP":
            return self.gesture(gesture, name, _stroke_earlier(times, motion.lead))
        first, second, third = times["strokeStart"], times["stroke"], times["strokeEnd"]
        marks = 2 * times["start"] - first, first, second, third, 2 * times["end"] - third
        strokes = [self.beat(*marks[n : n + 3]) for n in range(3)]
        strokes[0]["start"], strokes[-1]["end"] = times["start"], times["end"]
        return "".join(
            self.gesture(replace(gesture, id=f"{gesture.id}__{n}", sync={}), name, _stroke_earlier(stroke, motion.lead))
            for n, stroke in enumerate(strokes, 1)
        )

    def _write(self, behaviour: bml.Timed, times: Times) -> str:
        match behaviour:
            case bml.Gaze():
                return self.gaze(behaviour, times)
            case bml.Gesture():
                return self.mapped_gesture(behaviour, times)
            case bml.Head():
                return self.head(behaviour, times)
            case bml.HeadDirectionShift(id=name, target=target, sync=sync):
                return self.gaze(bml.Gaze(id=name, target=target, influence="HEAD", shift=True, sync=sync), times)
            case bml.Pointing():
                return self.pointing(behaviour, times)
            case bml.Posture():
                return self.posture(behaviour, times)
            case bml.Locomotion():
                return self.locomotion(behaviour, times)
            case bml.Speech():
                return self.speech(behaviour, times)
            case bml.Wait():
                return self.wait(behaviour, times)
            case bml.BlockCommand() | bml.FaceFacs() | bml.FaceBehaviour():
                raise UntranslatableError(f"'{behaviour.kind}' is not sent to this realizer.")
        assert_never(behaviour)

    def _own_units(self, face: bml.FaceFacs | bml.FaceBehaviour) -> Iterator[bml.FaceFacs]:
        sided = self.motions.sided_units
        for asked in (face,) if isinstance(face, bml.FaceFacs) else _units_of(face):
            shares = self.motions.action_units(asked.au)
            if not shares and asked is face:
                raise UntranslatableError(f"the character has no action unit {asked.au}.")
            for au, share in shares.items():
                side = asked.side if sided is None or au in sided else "BOTH"
                amount = min(1.0, max(0.0, asked.amount * share))
                if (au, side, amount) == (asked.au, asked.side, asked.amount):
                    yield asked
                else:
                    name = asked.id if len(shares) == 1 else f"{asked.id}__{au}"
                    yield bml.FaceFacs(id=name, au=au, amount=amount, side=side, sync=asked.sync)


def _as_written(block: bml.Block) -> dict[str, Times] | None:
    """Return the block's times if all are given as ordered numbers, or None if they need solving.

    Nearly all that the engine sends has every time given, and solving would double a link's delay.
    """
    if block.constraints:
        return None
    solved: dict[str, Times] = {}
    for behaviour in block.timed:
        times = solved[behaviour.id] = {}
        earliest = 0.0
        for name in bml.sync_names(behaviour):
            time = behaviour.sync.get(name)
            if not isinstance(time, float) or time < earliest:
                return None
            times[name] = earliest = time
    return solved


def _stroke_earlier(times: Times, seconds: float) -> Times:
    stroke = max(times["start"], times["stroke"] - seconds)
    return times | {name: min(times[name], stroke) for name in ("ready", "strokeStart", "stroke")}


def _units_of(face: bml.FaceBehaviour) -> list[bml.FaceFacs]:
    units: list[bml.FaceFacs] = []
    for part in face.lexemes:
        if (found := find_face(part.lexeme)) is None:
            raise UntranslatableError(f"the face lexeme '{part.lexeme:.60}' is not known.")
        for au, share in found[0].items():
            name, amount = f"{face.id}__{len(units)}", face.amount * part.amount * share
            units.append(bml.FaceFacs(id=name, au=au, amount=amount, side=found[1], sync=face.sync))
    return units


def _held_face(shift: Times) -> Times:
    relax = shift["end"] + FACE_SHIFT_SECONDS
    return {"start": shift["start"], "attackPeak": shift["end"], "relax": relax, "end": relax + 1.0}
