"""Gives every sync point of a block its time.

The block's own timing comes first: sync attributes and constraints are taken in order, required ones first, and one
that contradicts those before it is dropped with a warning. The freedom left goes, in this order, to the natural pace
of speech, to giving every movement the time it needs, to starting early, and to not drawing movements out.

Only the sync points that something mentions are solved for. The others are spread between them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import islice, pairwise

from realact.base.errors import suggest
from realact.bml import document as bml
from realact.bml.constraint_network import ORIGIN, ConstraintCycleError, ConstraintNetwork, Tie
from realact.bml.feedback import IMPOSSIBLE_TO_SCHEDULE, BmlWarning
from realact.bml.natural_timing import NaturalTiming, natural_timing
from realact.bml.writer import write_value
from realact.messages.style import Catalogue

# Speech can be hurried or held up only so far before it stops being speech.
FASTEST_SPEECH = 3.0
LONGEST_PAUSE_SECONDS = 5.0

_NO_TIME = "it would end as it starts, so nothing would be seen. Look for sync references that go round in a circle."

Elsewhere = Callable[[bml.SyncRef], float]
"""The time of a sync point of another block, from this block's start. Raises LookupError with the reason."""


@dataclass(frozen=True, slots=True)
class Solution:
    """A block's solved timing: seconds from its start, by behaviour and sync point, without dropped behaviours.

    `failed` names a required part that cannot be done, in which case the whole block cannot.
    """

    times: dict[str, dict[str, float]]
    warnings: tuple[BmlWarning, ...] = ()
    failed: str | None = None

    @property
    def duration(self) -> float:
        return max([times["end"] for times in self.times.values()], default=0.0)


def _nowhere(reference: bml.SyncRef) -> float:
    raise LookupError(f"there is no block or behaviour '{reference.block or reference.behaviour}'.")


def estimate(block: bml.Block, catalogue: Catalogue) -> Solution:
    """Return the block's timing in isolation, as the built-in realizer would have it except for walks."""
    return solve(block, {each.id: natural_timing(each, catalogue) for each in block.timed})


def solve(block: bml.Block, timings: Mapping[str, NaturalTiming], elsewhere: Elsewhere = _nowhere) -> Solution:
    if block.constraints or not all(_is_settled(each, timings[each.id]) for each in block.timed):
        try:
            return _Solver(block, timings, elsewhere).solve()
        except ConstraintCycleError:
            reason = "too many of its sync points depend on each other; split it into blocks."
            return Solution({}, (BmlWarning(block.id, IMPOSSIBLE_TO_SCHEDULE, reason),))
    return Solution({each.id: timings[each.id].fill(_seconds(each)) for each in block.timed})


def _seconds(behaviour: bml.Timed) -> dict[str, float]:
    return {name: time for name, time in behaviour.sync.items() if not isinstance(time, bml.SyncRef)}


def _is_settled(behaviour: bml.Timed, timing: NaturalTiming) -> bool:
    """Return whether its own numbers leave nothing to solve, as in nearly all that the engine sends."""
    seconds = _seconds(behaviour)
    ordered = [0.0, *[seconds[name] for name in timing.times if name in seconds]]
    numbers_only = len(ordered) == len(behaviour.sync) + 1
    return numbers_only and "start" in seconds and not timing.stiff and ordered == sorted(ordered)


def _has_no_time(behaviour: bml.Timed, times: Mapping[str, float]) -> bool:
    """Return whether references leave no time to a movement that goes out and back. A shift works even so."""
    return "relax" in times and times["end"] <= times["start"] and not {"start", "end"} <= _seconds(behaviour).keys()


class _Solver:
    def __init__(self, block: bml.Block, timings: Mapping[str, NaturalTiming], elsewhere: Elsewhere) -> None:
        self._block, self._timings, self._elsewhere = block, timings, elsewhere
        self._network = ConstraintNetwork()
        self._moments: defaultdict[str, dict[str, int]] = defaultdict(dict)
        self._warnings: list[BmlWarning] = []
        self._dropped: set[str] = set()
        self._failed: str | None = None

    def solve(self) -> Solution:
        demands = self._demands()
        for behaviour in self._block.timed:
            self._network.require(self._keeping_order(behaviour))
        for part, name, ties in sorted(demands, key=lambda demand: not demand[0].required):
            if not self._network.require(ties):
                self._drop(part, name, _contradiction(part))
        self._prefer_natural_timing()
        times = {
            each.id: self._timings[each.id].fill(self._solved(each.id))
            for each in self._block.timed
            if each.id not in self._dropped
        }
        for behaviour in self._block.timed:
            if behaviour.id in times and _has_no_time(behaviour, times[behaviour.id]):
                self._drop(behaviour, behaviour.id, _NO_TIME)
                del times[behaviour.id]
        return Solution(times, tuple(self._warnings), self._failed)

    def _demands(self) -> list[tuple[bml.Timed | bml.Constraint, str, list[Tie]]]:
        parts: list[tuple[bml.Timed | bml.Constraint, str]] = [(each, each.id) for each in self._block.timed]
        parts += [(each, f"constraint{n}") for n, each in enumerate(self._block.constraints, start=1)]
        demands = []
        for part, name in parts:
            try:
                demands.append((part, name, list(self._ties(part))))
            except LookupError as error:
                self._drop(part, name, str(error))
        return demands

    def _ties(self, part: bml.Timed | bml.Constraint) -> Iterator[Tie]:
        if not isinstance(part, bml.Constraint):
            for name, time in part.sync.items():
                yield from self._together(time, bml.SyncRef(part.id, name))
        elif part.ref is None:
            for first, second in pairwise(part.syncs):
                yield from self._together(first, second)
        else:
            for time in part.syncs:
                yield self._in_order(*((time, part.ref) if part.relation == "before" else (part.ref, time)))

    def _together(self, one: bml.Time, other: bml.Time) -> tuple[Tie, Tie]:
        return self._in_order(one, other), self._in_order(other, one)

    def _in_order(self, earlier: bml.Time, later: bml.Time) -> Tie:
        (first, first_offset), (second, second_offset) = self._locate(earlier), self._locate(later)
        return first, second, first_offset - second_offset

    def _locate(self, time: bml.Time) -> tuple[int, float]:
        """Return a time as a moment of the network and the seconds after it."""
        if not isinstance(time, bml.SyncRef):
            return ORIGIN, time
        if time.block is None and time.behaviour in self._timings:
            name = find_sync(time, self._timings[time.behaviour].times)
            return self._moment(time.behaviour, name), time.offset
        if (time.block, time.behaviour, time.sync) == (None, self._block.id, "start"):
            return ORIGIN, time.offset
        return ORIGIN, self._elsewhere(time)

    def _moment(self, behaviour: str, sync: str) -> int:
        if sync not in self._moments[behaviour]:
            self._moments[behaviour][sync] = self._network.add_moment()
        return self._moments[behaviour][sync]

    def _phases(self, behaviour: str) -> list[Tie]:
        """Return a constraint from each of a behaviour's moments to the next, with the natural seconds between."""
        times = self._timings[behaviour].times
        names = [name for name in times if name == "start" or name in self._moments[behaviour]]
        return [
            (self._moment(behaviour, first), self._moment(behaviour, second), times[second] - times[first])
            for first, second in pairwise(names)
        ]

    def _keeping_order(self, behaviour: bml.Timed) -> Iterator[Tie]:
        for first, second, natural in self._phases(behaviour.id):
            spoken = isinstance(behaviour, bml.Speech)
            yield first, second, natural / FASTEST_SPEECH if spoken else 0.0
            # A caption may stay up for any time after the last word.
            if spoken and second != self._moments[behaviour.id].get("end"):
                yield second, first, -natural - LONGEST_PAUSE_SECONDS

    def _prefer_natural_timing(self) -> None:
        behaviours = self._block.timed
        stiff = [each for each in behaviours if self._timings[each.id].stiff]
        constrained = {
            time.behaviour
            for constraint in self._block.constraints
            for time in (*constraint.syncs, constraint.ref)
            if isinstance(time, bml.SyncRef)
        }
        for group in stiff, behaviours:
            for behaviour in group:
                for phase in self._phases(behaviour.id):
                    self._network.prefer(*phase)
            for behaviour in sorted(group, key=lambda each: (bool(each.sync), isinstance(each, bml.Wait))):
                for first, second, natural in self._phases(behaviour.id):
                    self._network.prefer(second, first, -natural)
                # One that says nothing of its time starts as soon as it can, and those that refer to it adapt.
                if group is behaviours and not behaviour.sync and behaviour.id not in constrained:
                    start = self._moment(behaviour.id, "start")
                    self._network.prefer(start, ORIGIN, -self._network.times[start])

    def _solved(self, behaviour: str) -> dict[str, float]:
        self._moment(behaviour, "start")
        return {name: self._network.times[moment] for name, moment in self._moments[behaviour].items()}

    def _drop(self, part: bml.Timed | bml.Constraint, name: str, reason: str) -> None:
        self._warnings.append(BmlWarning(f"{self._block.id}:{name}", IMPOSSIBLE_TO_SCHEDULE, reason))
        if not isinstance(part, bml.Constraint):
            self._dropped.add(name)
        if part.required:
            self._failed = self._failed or name


def find_sync(reference: bml.SyncRef, names: Mapping[str, float]) -> str:
    """Return the name of the sync point that `reference` means. Raises LookupError with the remedy."""
    if reference.sync in names:
        return reference.sync
    # SmartBody's ready is a face's attackPeak, and the end of a shift.
    ready = {"ready": "attackPeak" if "attackPeak" in names else "end"}
    meant = ready | {name.lower(): name for name in names}
    if reference.sync.lower() not in meant:
        choices = suggest(reference.sync, islice(names, 20))
        raise LookupError(f"'{reference.behaviour}' has no sync point '{reference.sync}'; {choices}")
    return meant[reference.sync.lower()]


def _contradiction(part: bml.Timed | bml.Constraint) -> str:
    if isinstance(part, bml.Constraint):
        asked = f"<{part.relation}> of {', '.join(map(write_value, part.syncs)):.200}"
        asked += "" if part.ref is None else f" with {write_value(part.ref)}"
    else:
        asked = ", ".join(f"{name}={write_value(time)}" for name, time in part.sync.items())
    return (
        f"{asked} cannot hold: it would put sync points out of order or before the block's start, "
        "rush or stall speech, or contradict other timing."
    )
