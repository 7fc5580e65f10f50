"""Decides which behaviours of a block can be performed, and when."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

from realact.bml import document as bml
from realact.bml.feedback import IMPOSSIBLE_TO_SCHEDULE, BmlWarning, block_dropped
from realact.bml.limits import MAX_SECONDS
from realact.bml.natural_timing import NaturalTiming, natural_timing
from realact.bml.timing import Elsewhere, Solution, solve

SAME_MOMENT_SECONDS = 0.02


class RefusalError(Exception):
    """An error that says why a body cannot perform a behaviour. `kind` is the type of BML warning."""

    def __init__(self, kind: str, reason: str) -> None:
        super().__init__(reason)
        self.kind = kind


def plan(block: bml.Block, timing_of: Callable[[bml.Timed], NaturalTiming], elsewhere: Elsewhere) -> Solution:
    """Solve a block's timing and drop what cannot be performed, for which `timing_of` raises RefusalError.

    A refused behaviour still has its place in the timing, so that those tied to it play all the same.
    """
    timings: dict[str, NaturalTiming] = {}
    problems: dict[str, tuple[str, str]] = {}
    for behaviour in block.timed:
        try:
            timings[behaviour.id] = timing_of(behaviour)
        except RefusalError as refusal:
            timings[behaviour.id] = natural_timing(behaviour, {})
            problems[behaviour.id] = refusal.kind, str(refusal)
    solution = solve(block, timings, elsewhere)
    timed = [each for each in block.timed if each.id in solution.times and each.id not in problems]
    for name, reason in _unplayable(timed, timings, solution.times):
        problems[name] = IMPOSSIBLE_TO_SCHEDULE, reason
    if not problems and not solution.failed:
        return solution
    warnings = [*solution.warnings, *(BmlWarning(f"{block.id}:{name}", *why) for name, why in problems.items())]
    failed = solution.failed or next((x.id for x in block.timed if x.required and x.id in problems), None)
    if failed:
        return Solution({}, (*warnings, block_dropped(block.id, failed)), failed)
    times = {name: times for name, times in solution.times.items() if name not in problems}
    return replace(solution, times=times, warnings=tuple(warnings))


def _unplayable(
    behaviours: list[bml.Timed], timings: Mapping[str, NaturalTiming], solved: Mapping[str, Mapping[str, float]]
) -> Iterator[tuple[str, str]]:
    """Yield the behaviours that end too late or clash with a required or earlier one, with the reason."""
    holders: dict[str, list[str]] = {}
    for behaviour in sorted(behaviours, key=lambda each: not each.required):
        name, claims = behaviour.id, sorted(timings[behaviour.id].claims)
        rivals = ((claim, rival) for claim in claims for rival in holders.get(claim, ()))
        if solved[name]["end"] > MAX_SECONDS:
            yield name, f"it would end after {solved[name]['end']:.0f} s; a block may last {MAX_SECONDS:.0f} s."
        elif clash := next((each for each in rivals if _clash(solved[name], solved[each[1]])), None):
            yield name, f"'{clash[1]}' needs {clash[0]} at the same time; move one of them."
        else:
            for claim in claims:
                holders.setdefault(claim, []).append(name)


def _clash(one: Mapping[str, float], other: Mapping[str, float]) -> bool:
    """Return whether two behaviours overlap so that neither could be seen. Otherwise the later takes over."""
    if "strokeStart" in one and "strokeStart" in other:
        shared = min(one["strokeEnd"], other["strokeEnd"]) - max(one["strokeStart"], other["strokeStart"])
        return shared > SAME_MOMENT_SECONDS
    return abs(one["start"] - other["start"]) < SAME_MOMENT_SECONDS
