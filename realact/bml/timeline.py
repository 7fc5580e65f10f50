"""Runs blocks in a realizer: they wait, start, pass sync points, and end or are cut short.

It reads no clock and moves nothing: a BehaviourSink performs the behaviours. Each Sender has its own block ids and
gets feedback only on its own blocks. APPEND, references and interruptions stay within a sender. REPLACE ends
everyone's blocks, since there is one character.
"""

import heapq
import math
from collections import OrderedDict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field
from functools import partial
from itertools import count
from typing import Protocol

from realact.bml import document as bml
from realact.bml import feedback
from realact.bml.feedback import BlockProgress, BmlWarning, Report, SyncProgress
from realact.bml.limits import MAX_OPEN_BLOCKS, MAX_SECONDS
from realact.bml.natural_timing import NaturalTiming
from realact.bml.plan import plan
from realact.bml.timing import Solution, find_sync
from realact.bml.writer import write_value

REMEMBERED_BLOCKS = 64
"""How many of a sender's ended blocks can still be referred to."""
LATENESS_SECONDS = 0.1
"""A reference to a moment that passed this recently means now, for it may have passed while the block travelled."""
_ROUNDING = 2e-6

Stop = Callable[[float], None]


class BehaviourSink(Protocol):
    """The interface of the body that performs a timeline's behaviours."""

    def timing_of(self, behaviour: bml.Timed, block: bml.Block, start: float) -> NaturalTiming:
        """Return a behaviour's natural timing, if its block starts at `start`. Raises RefusalError."""

    def perform(self, behaviour: bml.Behaviour, times: Mapping[str, float]) -> Stop:
        """Perform a behaviour with its sync points at `times`, and return a function that cuts it short."""

    def reset(self, now: float) -> None:
        """Undo every shift."""


@dataclass(eq=False, slots=True)
class Sender:
    """A source of blocks. `hear` is called with each report, its time and its block's characterId."""

    hear: Callable[[Report, float, str | None], None]
    wants_predictions: bool = True
    open: OrderedDict[str, "_Run"] = field(default_factory=OrderedDict)
    ended: OrderedDict[str, "_Run"] = field(default_factory=OrderedDict)
    horizon: float = 0.0
    """When its open blocks are all expected to have ended."""


@dataclass(eq=False, slots=True)
class _Run:
    """A submitted block and its progress.

    `start` is a forecast until it is `playing`. `points` are the sync points still to pass, last first.
    """

    block: bml.Block
    sender: Sender
    dormant: bool
    awaits: list["_Run"]
    start: float = 0.0
    planned_for: float = 0.0
    solution: Solution = field(default_factory=lambda: Solution({}))
    playing: bool = False
    ended_at: float | None = None
    points: list[tuple[float, str, str]] = field(default_factory=list)
    stops: dict[str, Stop] = field(default_factory=dict)
    followers: list["_Run"] = field(default_factory=list)
    cut: set[str] = field(default_factory=set)
    alarm: int = -1

    @property
    def over(self) -> bool:
        return self.ended_at is not None

    @property
    def end(self) -> float:
        if self.ended_at is not None:
            return self.ended_at
        if self.playing:
            return self.start + (self.points[0][0] if self.points else 0.0)
        return self.start + self.solution.duration

    def tell(self, report: Report, now: float) -> None:
        self.sender.hear(report, now, self.block.character)

    def pass_points(self, now: float) -> list[str]:
        """Report the sync points that have come, and give the ids of the commands that start among them."""
        commands = []
        while self.points and self.start + self.points[-1][0] <= now + _ROUNDING:
            time, name, sync = self.points.pop()
            self.tell(SyncProgress(f"{self.block.id}:{name}:{sync}", time, now), now)
            if sync == "start" and name not in self.stops:
                commands.append(name)
            elif sync == "end":
                self.stops.pop(name, None)
        return commands


class Timeline:
    """Starts, interrupts and ends the blocks of every sender, and reports their progress."""

    def __init__(self, body: BehaviourSink) -> None:
        self._body = body
        self._senders: dict[Sender, None] = {}
        self._alarms: list[tuple[float, int, _Run]] = []
        self._numbers = count()

    def next_due(self) -> float:
        while self._alarms and self._alarms[0][1] != self._alarms[0][2].alarm:
            heapq.heappop(self._alarms)
        return self._alarms[0][0] if self._alarms else math.inf

    def advance(self, now: float) -> None:
        """Process everything that is due by `now`, each at its own time, however late this is called."""
        while self.next_due() <= now:
            time, _, run = heapq.heappop(self._alarms)
            if run.playing:
                self._proceed(run, time)
            elif run.dormant:
                self._warn(run, f"no block activated it within {MAX_SECONDS:.0f} s.", time)
                self._cut([run], time)
            else:
                self._start(run, time)

    def submit(self, sender: Sender, block: bml.Block, now: float) -> None:
        self.advance(now)
        awaits = [sender.open[name] for name in block.after if name in sender.open]
        run = _Run(block, sender, block.preplan, awaits)
        if block.composition != "REPLACE":
            if block.id in sender.open:
                return self._warn(run, f"a block '{block.id}' has not ended yet; give each its own id.", now)
            if len(sender.open) >= MAX_OPEN_BLOCKS:
                return self._warn(run, f"{MAX_OPEN_BLOCKS} blocks are playing or waiting already.", now)
        run.start = self._forecast(run, now)
        if not self._plan(run, now):
            return None
        if block.composition == "REPLACE":
            self._cut([each for anyone in self._senders for each in anyone.open.values()], now)
            self._body.reset(now)
        sender.open[block.id] = run
        self._senders[sender] = None
        for other in awaits:
            other.followers.append(run)
        if run.dormant:
            self._wake(run, now + MAX_SECONDS)
        else:
            sender.horizon = max(sender.horizon, run.end)
        self._predict(run, now)
        self._release(run, now)
        return self.advance(now)

    def _forecast(self, run: _Run, now: float) -> float:
        appended = [run.sender.horizon] if run.block.composition == "APPEND" else []
        return max([now, *appended, *[other.end for other in run.awaits if not other.over]])

    def _plan(self, run: _Run, now: float) -> bool:
        """Solve the block's timing and return whether it can go on. No warning is given twice."""
        told = set(run.solution.warnings)
        run.planned_for = run.start
        timing_of = partial(self._body.timing_of, block=run.block, start=run.start)
        run.solution = plan(run.block, timing_of, partial(_elsewhere, run))
        for warning in run.solution.warnings:
            if warning not in told:
                run.tell(warning, now)
        return not run.solution.failed

    def _predict(self, run: _Run, now: float) -> None:
        if run.sender.wants_predictions:
            start, end = (None, None) if run.dormant else (run.start, run.end)
            run.tell(feedback.predict(run.block, run.solution.times, start, end), now)

    def _release(self, run: _Run, now: float) -> None:
        """Schedule the block to start, if nothing holds it back any longer."""
        if run.playing or run.over or run.dormant or not all(other.over for other in run.awaits):
            return
        if run.block.composition != "APPEND" or run is _first_active(run.sender):
            self._wake(run, now)

    def _wake(self, run: _Run, time: float) -> None:
        run.alarm = next(self._numbers)
        heapq.heappush(self._alarms, (time, run.alarm, run))

    def _start(self, run: _Run, now: float) -> None:
        block, run.start = run.block, now
        if block.preplan or not math.isclose(now, run.planned_for, rel_tol=0, abs_tol=_ROUNDING):
            if not self._plan(run, now):
                self._cut([run], now)
                return
            self._predict(run, now)
        run.playing = True
        solved = {name: times for name, times in run.solution.times.items() if name not in run.cut}
        points = [(time, name, sync) for name, times in solved.items() for sync, time in times.items()]
        run.points = sorted(points, key=lambda point: point[0])[::-1]
        run.sender.horizon = max(run.sender.horizon, run.end)
        if named := [run.sender.open[x] for x in block.interrupts if x in run.sender.open and x != block.id]:
            self._cut(named, now)
        run.tell(BlockProgress(f"{block.id}:start", now), now)
        for behaviour in block.behaviours:
            if behaviour.id in solved:
                times = {sync: now + time for sync, time in solved[behaviour.id].items()}
                run.stops[behaviour.id] = self._body.perform(behaviour, times)
        for name in block.activates:
            self._activate(run, name, now)
        self._proceed(run, now)

    def _proceed(self, run: _Run, now: float) -> None:
        for name in run.pass_points(now):
            self._obey(run, next(each for each in run.block.commands if each.id == name), now)
        if run.points:
            self._wake(run, run.start + run.points[-1][0])
        elif not run.over:
            self._end(run, now)
            self._release_after([run], now)

    def _obey(self, run: _Run, command: bml.BlockCommand, now: float) -> None:
        target = run.sender.open.get(command.target)
        if command.kind == "activate":
            self._activate(run, command.target, now)
        elif target and (command.include or command.exclude):
            self._cut_behaviours(target, set(command.include or target.solution.times) - set(command.exclude), now)
        elif target:
            self._cut([target], now)

    def _activate(self, by: _Run, name: str, now: float) -> None:
        if run := by.sender.open.get(name):
            if run.dormant:
                run.dormant, run.alarm = False, -1
                self._release(run, now)
        elif name not in by.sender.ended:
            detail = f"there is no preplanned block '{name}' to activate; send it first."
            by.tell(BmlWarning(f"{by.block.id}:{name}", feedback.NO_SUCH_TARGET, detail), now)

    def _cut_behaviours(self, run: _Run, names: set[str], now: float) -> None:
        run.cut |= names
        if run.playing:
            run.pass_points(now)
            for name in [name for name in run.stops if name in names]:
                run.stops.pop(name)(now)
            run.points = [point for point in run.points if point[1] not in names]
            self._wake(run, now)
            self._reforecast(run.sender, now)

    def _cut(self, runs: list[_Run], now: float) -> None:
        """Stop these blocks. All end before any is released, so that none starts just to be stopped."""
        for run in runs:
            run.pass_points(now)
            for stop in run.stops.values():
                stop(now)
            if not run.over:
                self._end(run, now)
        for sender in dict.fromkeys([run.sender for run in runs]):
            self._reforecast(sender, now)
        self._release_after(runs, now)

    def _end(self, run: _Run, now: float) -> None:
        sender, name = run.sender, run.block.id
        run.ended_at, run.alarm = now, -1
        run.points, run.stops, run.awaits = [], {}, []
        sender.ended[name] = sender.open.pop(name)
        sender.ended.move_to_end(name)
        if len(sender.ended) > REMEMBERED_BLOCKS:
            sender.ended.popitem(last=False)
        if not sender.open:
            del self._senders[sender]
        run.tell(BlockProgress(f"{name}:end", now), now)

    def _release_after(self, ended: Iterable[_Run], now: float) -> None:
        for run in ended:
            for waiting in filter(None, [_first_active(run.sender), *run.followers]):
                self._release(waiting, now)
            run.followers = []

    def _reforecast(self, sender: Sender, now: float) -> None:
        sender.horizon = now
        for run in sender.open.values():
            if not run.dormant:
                run.start = run.start if run.playing else self._forecast(run, now)
                sender.horizon = max(sender.horizon, run.end)

    @staticmethod
    def _warn(run: _Run, reason: str, now: float) -> None:
        run.tell(BmlWarning(run.block.id, feedback.IMPOSSIBLE_TO_SCHEDULE, reason), now)


def _first_active(sender: Sender) -> _Run | None:
    return next((run for run in sender.open.values() if not run.dormant), None)


def _elsewhere(run: _Run, reference: bml.SyncRef) -> float:
    name = reference.block or reference.behaviour
    other = run.sender.open.get(name) or run.sender.ended.get(name)
    if other is None:
        what = f"block '{name}'" if reference.block else f"behaviour '{name}' that could be read"
        raise LookupError(f"it refers to {write_value(reference)}, but there is no {what}.")
    if other.dormant or (other.over and not other.playing):
        raise LookupError(f"it refers to the block '{name}', which has no start yet.")
    if reference.block is None:
        times = {"start": 0.0, "end": other.end - other.start}
    elif (found := other.solution.times.get(reference.behaviour)) is not None:
        times = found
    else:
        raise LookupError(f"the block '{name}' performs no behaviour '{reference.behaviour}'.")
    time = other.start + times[find_sync(reference, times)] + reference.offset - run.start
    return 0.0 if -LATENESS_SECONDS < time < 0 else time
