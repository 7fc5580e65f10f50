"""The natural timing of each behaviour, and how it stretches or shrinks under constraints."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import accumulate, pairwise

from realact.bml import document as bml
from realact.bml.speech import natural_times
from realact.bml.vocabulary import find_gesture, find_head_pose
from realact.character.expressivity_scales import sync_times
from realact.messages.style import GESTURE_SYNCS, Catalogue, Style

# Our own choices: BML leaves them to the realizer.
GAZE = (0.0, 0.45, 1.65, 2.1)
FACE = (0.0, 0.25, 1.35, 1.8)
POSTURE = (0.0, 1.0, 3.0, 4.0)
GESTURE = (0.0, 0.4, 0.45, 0.6, 0.8, 1.4, 2.0)
HEAD_POSE = (0.0, 0.35, 0.35, 0.4, 0.45, 0.8, 1.2)
HEAD_CYCLE_SECONDS = 0.5
WALK_SECONDS = 1.5


@dataclass(frozen=True, slots=True)
class NaturalTiming:
    """A behaviour's unconstrained timing. `times` has every sync point in order, in seconds from the start.

    The phase that ends at `hold` takes up any spare time, and is the first to be cut when there is too little.
    A `stiff` behaviour keeps its timing at the cost of others. `claims` are what no other can use with it.
    """

    times: dict[str, float]
    hold: str | None = None
    stiff: bool = False
    claims: frozenset[str] = frozenset()

    def fill(self, known: Mapping[str, float]) -> dict[str, float]:
        """Return every sync point's time, given those of the start and of any others."""
        times = {"start": known["start"]}
        run = ["start"]
        for name in list(self.times)[1:]:
            run.append(name)
            if name in known:
                times |= self._spread(run, times[run[0]], known[name])
                run = [name]
        times |= {name: times[run[0]] + self.times[name] - self.times[run[0]] for name in run[1:]}
        return _in_order(times)

    def _spread(self, names: list[str], start: float, end: float) -> dict[str, float]:
        phases = {second: self.times[second] - self.times[first] for first, second in pairwise(names)}
        natural, given = sum(phases.values()), end - start
        if self.hold in phases and natural > 0:
            moving = natural - phases[self.hold]
            phases[self.hold] = max(given - moving, phases[self.hold] * min(1.0, given / natural) ** 2)
        total = sum(phases.values())
        times = {}
        for name, seconds in phases.items():
            start += given * seconds / total if total else 0.0
            times[name] = start
        return times | {names[-1]: end}


def _in_order(times: dict[str, float]) -> dict[str, float]:
    """Round the times to the microsecond, so that no sync point comes before the one that it follows."""
    return dict(zip(times, accumulate([round(time, 6) for time in times.values()], max), strict=True))


def natural_timing(behaviour: bml.Timed, catalogue: Catalogue) -> NaturalTiming:
    """Return a behaviour's natural timing. A gesture that is not in the catalogue gets a typical one's."""
    match behaviour:
        case bml.FaceFacs() | bml.FaceBehaviour():
            return _held(behaviour, FACE)
        case bml.Gaze(influence=influence, shift=shift):
            return _held(behaviour, GAZE, *([] if shift else [f"the gaze ({influence or 'HEAD'})"]))
        case bml.HeadDirectionShift():
            return _held(behaviour, GAZE)
        case bml.Posture():
            return _held(behaviour, POSTURE)
        case bml.Gesture(lexeme=lexeme, mode=mode):
            return _gesture(behaviour, *find_gesture(lexeme, mode, catalogue), catalogue)
        case bml.Pointing(mode=mode):
            return _gesture(behaviour, "POINT", mode, catalogue)
        case bml.Head(lexeme=lexeme) if find_head_pose(lexeme):
            return _held(behaviour, HEAD_POSE)
        case bml.Head(repetition=repetition):
            end = 0.2 + HEAD_CYCLE_SECONDS * repetition
            return NaturalTiming(_at_speed(behaviour, (0.0, 0.1, 0.12, 0.33, end - 0.15, end - 0.1, end)))
        case bml.Locomotion():
            return walking(behaviour, WALK_SECONDS)
        case bml.Speech():
            return NaturalTiming(natural_times(behaviour), stiff=True, claims=frozenset(["the voice"]))
        case bml.Wait(duration=float() | int() as duration):
            return NaturalTiming({"start": 0.0, "end": duration}, stiff=True)
    return NaturalTiming({"start": 0.0, "end": 0.0})


def walking(walk: bml.Locomotion, seconds: float) -> NaturalTiming:
    return NaturalTiming(_at_speed(walk, (0.0, seconds)), claims=frozenset(["the walk"]))


def _held(behaviour: bml.Timed, times: tuple[float, ...], *claims: str) -> NaturalTiming:
    """Return the timing of a behaviour that moves, holds and returns. A shift has only the first move."""
    return NaturalTiming(_at_speed(behaviour, times), hold="relax", claims=frozenset(claims))


def _gesture(behaviour: bml.Timed, lexeme: str, mode: bml.Mode | None, catalogue: Catalogue) -> NaturalTiming:
    if lexeme not in catalogue:
        return _held(behaviour, GESTURE)
    parts = set(catalogue[lexeme].parts)
    if "right_arm" in parts and "left_arm" not in parts:
        if mode in ("LEFT_HAND", "BOTH_HANDS"):
            parts.add("left_arm")
        # Pointing with no mode takes whichever arm is nearer.
        if mode == "LEFT_HAND" or (mode is None and isinstance(behaviour, bml.Pointing)):
            parts.remove("right_arm")
    claims = [f"the {part.replace('_', ' ')}" for part in parts]
    times = sync_times(catalogue[lexeme], behaviour.style or Style())
    return NaturalTiming(dict(zip(GESTURE_SYNCS, times, strict=True)), hold="relax", claims=frozenset(claims))


def _at_speed(behaviour: bml.Timed, times: tuple[float, ...]) -> dict[str, float]:
    speed = behaviour.style.speed if behaviour.style else 1.0
    return {name: time / speed for name, time in zip(bml.sync_names(behaviour), times, strict=False)}
