"""Turns BML behaviours into the performer's movements."""

import math
from collections.abc import Iterable, Mapping
from functools import partial
from typing import Any, assert_never, get_args

from realact.base.errors import suggest
from realact.bml import document as bml
from realact.bml import vocabulary
from realact.bml.feedback import CANNOT_CREATE_BEHAVIOR
from realact.bml.natural_timing import NaturalTiming, natural_timing, walking
from realact.bml.plan import RefusalError
from realact.bml.speech import Utterance
from realact.bml.timeline import Stop
from realact.messages.sensing import Vec3
from realact.motion.performer import ACTION_UNITS, HEAD_MOVES, POSTURES, Movement, Performer
from realact.motion.tracks import Span
from realact.realizers.stage.targets import find_target
from realact.runtime.sound import Soundtrack

# How much faster than a walk. The character always keeps a foot on the floor.
MANNERS = {"WALK": 1.0, "STEP": 1.0, "SBM:STEP": 1.0, "STROLL": 0.7, "JOG": 1.4, "RUN": 1.7}
STANCES = [lexeme for lexeme, part in POSTURES.items() if part == "stance"]
NEUTRAL_POSTURES = ("UPRIGHT", "ARMS_DOWN", "LEGS_STRAIGHT", "STANDING")
RESET_SECONDS = 0.8

_SPELLED: dict[str | None, Any] = {
    None: None,
    **{name: name.lower() for name in get_args(bml.Influence)},
    **{mode: mode.partition("_")[0].lower() for mode in get_args(bml.Mode)},
}
"""BML's choices as the performer spells them."""


class StageBody:
    """The BehaviourSink that performs behaviours on a Performer and plays and captions speech."""

    def __init__(self, performer: Performer, sound: Soundtrack | None = None) -> None:
        self._performer, self._sound = performer, sound or Soundtrack()
        self._stop_sound: Stop = lambda _at: None
        self._utterances: list[Utterance] = []

    def timing_of(self, behaviour: bml.Timed, block: bml.Block, start: float) -> NaturalTiming:
        if isinstance(behaviour, bml.Locomotion):
            pace = MANNERS[_among("manner", behaviour.manner, MANNERS)]
            origin, facing = self._origin(behaviour, block), math.radians(behaviour.facing or 0.0)
            seconds = self._performer.walk_duration(self._target(behaviour), start, origin, facing)
            return walking(behaviour, seconds / pace)
        self._check(behaviour)
        return natural_timing(behaviour, self._performer.catalogue)

    def perform(self, behaviour: bml.Behaviour, times: Mapping[str, float]) -> Stop:
        if isinstance(behaviour, bml.Speech):
            return self._speak(Utterance(behaviour, times))
        return partial(self._stop, self._move(behaviour, times))

    def reset(self, now: float) -> None:
        span = Span(now, now + RESET_SECONDS)
        self._performer.face({}, span)
        self._performer.gaze("visitor", span, "whole")
        for lexeme in NEUTRAL_POSTURES:
            self._performer.posture(lexeme, span)

    def caption(self, now: float) -> str:
        """Return the caption to show at `now`. Of two overlapping speeches, the later is shown."""
        speaking = [each for each in self._utterances if each.start <= now < each.caption_end]
        return max(reversed(speaking), key=lambda each: each.start).caption(now) if speaking else ""

    def forget(self, before: float) -> None:
        self._performer.forget(before)
        self._utterances = [each for each in self._utterances if each.caption_end > before]

    def _check(self, behaviour: bml.Timed) -> None:
        match behaviour:
            case bml.FaceFacs() | bml.FaceBehaviour():
                _face_units(behaviour)
            case bml.Gaze() | bml.HeadDirectionShift() | bml.Pointing():
                self._target(behaviour)
            case bml.Gesture():
                self._gesture(behaviour)
            case bml.Head(lexeme=lexeme) if not vocabulary.find_head_pose(lexeme):
                _among("head lexeme", vocabulary.find_head_move(lexeme), HEAD_MOVES)
            case bml.Posture():
                self._postures(behaviour)

    def _move(self, behaviour: bml.Behaviour, times: Mapping[str, float]) -> list[Movement]:
        performer, syncs = self._performer, list(times.values())
        match behaviour:
            case bml.FaceFacs() | bml.FaceBehaviour():
                return [performer.face(_face_units(behaviour), Span(*syncs))]
            case bml.Gaze(influence=influence):
                target, offset = self._target(behaviour), _offset(behaviour)
                return [performer.gaze(target, Span(*syncs), _SPELLED[influence or "HEAD"], offset)]
            case bml.HeadDirectionShift():
                return [performer.turn_head(self._target(behaviour), Span(*syncs))]
            case bml.Gesture(style=style):
                lexeme, mode = self._gesture(behaviour)
                if behaviour.threat and performer.catalogue[lexeme].kind == "reflex":
                    return [performer.react(lexeme, syncs, _SPELLED[mode], behaviour.threat)]
                return [performer.gesture(lexeme, syncs, _SPELLED[mode], style)]
            case bml.Pointing(mode=mode, style=style):
                return [performer.point(self._target(behaviour), syncs, _SPELLED[mode], style)]
            case bml.Head():
                return [self._move_head(behaviour, times)]
            case bml.Posture(style=style):
                resting = [performer.rest(style, Span(*syncs))] if style else []
                return resting + [performer.posture(lexeme, Span(*syncs)) for lexeme in self._postures(behaviour)]
            case bml.Locomotion(facing=facing):
                return [performer.walk(self._target(behaviour), syncs[0], syncs[1], math.radians(facing or 0.0))]
            case bml.Wait() | bml.Speech():
                return []
        assert_never(behaviour)

    def _move_head(self, head: bml.Head, times: Mapping[str, float]) -> Movement:
        amount = head.amount * (head.style.extent if head.style else 1.0)
        if pose := vocabulary.find_head_pose(head.lexeme):
            span = Span(times["start"], times["ready"], times["relax"], times["end"])
            return self._performer.hold_head((-pose.up * amount, pose.left * amount, -pose.roll * amount), span)
        lexeme = vocabulary.find_head_move(head.lexeme)
        return self._performer.move_head(lexeme, times["start"], times["stroke"], times["end"], head.repetition, amount)

    def _speak(self, utterance: Utterance) -> Stop:
        lips = self._performer.speak(utterance.words(), utterance.phones())
        self._utterances.append(utterance)
        stop_sound = play(utterance, self._sound)
        if utterance.voicing and all(each.start <= utterance.start for each in self._utterances):
            # One mouth cannot make two sounds.
            self._stop_sound(utterance.start)
            self._stop_sound = stop_sound

        def stop(now: float) -> None:
            utterance.cut(now)
            stop_sound(now)
            self._performer.stop(lips, now)

        return stop

    def _stop(self, movements: list[Movement], now: float) -> None:
        for movement in movements:
            self._performer.stop(movement, now)

    def _target(self, behaviour: bml.Gaze | bml.HeadDirectionShift | bml.Pointing | bml.Locomotion) -> str | Vec3:
        return find_target(behaviour.target, self._performer.targets)

    def _origin(self, walk: bml.Locomotion, block: bml.Block) -> str | Vec3 | None:
        """Return the target of the walk written before this one, if there is one."""
        earlier = reversed(block.behaviours[: block.behaviours.index(walk)])
        previous = next((each for each in earlier if isinstance(each, bml.Locomotion)), None)
        try:
            return self._target(previous) if previous else None
        except RefusalError:
            return None

    def _gesture(self, gesture: bml.Gesture) -> tuple[str, bml.Mode | None]:
        lexeme, mode = vocabulary.find_gesture(gesture.lexeme, gesture.mode, self._performer.catalogue)
        return _among("gesture", lexeme, self._performer.catalogue), mode

    def _postures(self, posture: bml.Posture) -> list[str]:
        """Return the lexemes of a posture's stance and poses. A pose may be any gesture, whose stroke is held."""
        known = [*POSTURES, *self._performer.catalogue]
        stance = [_among("stance", posture.stance, STANCES)] if posture.stance else []
        return stance + [_among("pose", vocabulary.find_posture(pose.lexeme, known), known) for pose in posture.poses]


def play(utterance: Utterance, sound: Soundtrack) -> Stop:
    """Play an utterance's sound, if it has one, and return a function that stops it."""
    key = utterance.voicing.line.key if utterance.voicing else ""
    stops = [sound.play(key, piece.start, piece.offset) for piece in utterance.pieces]
    for stop_piece, piece in zip(stops[:-1], utterance.pieces, strict=False):
        stop_piece(piece.end)

    def stop(now: float) -> None:
        for stop_piece in stops:
            stop_piece(now)

    return stop


def _among(what: str, name: str, known: Iterable[str]) -> str:
    if name not in known:
        raise _unknown(what, name, known)
    return name


def _unknown(what: str, name: str, known: Iterable[str]) -> RefusalError:
    return RefusalError(CANNOT_CREATE_BEHAVIOR, f"there is no {what} '{name:.60}'; {suggest(name[:60], known)}")


def _offset(gaze: bml.Gaze) -> tuple[float, float]:
    """Return a gaze's offset in degrees to the character's left, and up."""
    if gaze.offset_direction is None:
        return 0.0, 0.0
    from_right = get_args(bml.Direction).index(gaze.offset_direction) * math.pi / 4
    return -gaze.offset_angle * math.cos(from_right), gaze.offset_angle * math.sin(from_right)


def _face_units(face: bml.FaceBehaviour | bml.FaceFacs) -> dict[int, tuple[float, float]]:
    """How strong each unit is on the left and on the right."""
    asked: list[tuple[bml.Side, int, float]] = []
    if isinstance(face, bml.FaceFacs):
        asked.append((face.side, face.au, face.amount))
    else:
        for part in face.lexemes:
            if (meaning := vocabulary.find_face(part.lexeme)) is None:
                raise _unknown("face lexeme", part.lexeme, vocabulary.FACES)
            units, side = meaning
            asked += [(side, unit, weight * part.amount * face.amount) for unit, weight in units.items()]
    strongest: dict[int, tuple[float, float]] = {}
    for side, unit, amount in asked:
        if unit not in ACTION_UNITS:
            known = ", ".join(map(str, sorted(ACTION_UNITS)))
            raise RefusalError(CANNOT_CREATE_BEHAVIOR, f"the face has no action unit {unit}; choose from {known}.")
        left, right = strongest.get(unit, (0.0, 0.0))
        strongest[unit] = max(left, amount * (side != "RIGHT")), max(right, amount * (side != "LEFT"))
    return strongest
