"""Turns the engine's steps into the days' figures.

Lengths of time come from the engine's clock. The wall clock only says which day they belong to, and is read
afresh each time, so daylight saving or a jump can never lengthen or shorten a visit.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import date, datetime

from realact.app.monitoring.daily_totals import DailyTotals
from realact.app.monitoring.figures import Figures
from realact.app.monitoring.part_status import PartStatuses, Problem
from realact.engine.scenarios.registry import ScenarioClass
from realact.engine.scenarios.scenario import Scenario
from realact.messages.inputs import Hours, Reconfigure, Status
from realact.messages.outputs import Display, Phase, Result
from realact.messages.sensing import Cue
from realact.runtime.ports import Observer, Step

Clock = Callable[[], datetime]
TICK_SECONDS = 1.0
# The engine steps every second, so a longer gap than this means that the machine slept.
LONGEST_GAP_SECONDS = 120.0


@dataclass(slots=True)
class _Visit:
    """A visit in progress. All of it counts on the day on which it began, so that the day's mean is right."""

    day: date
    seconds: float = 0.0


class ActivityCounter(Observer):
    """An observer that counts visits, passers-by, games, faults and time into the daily totals.

    `events` grows with everything that is counted but time. `quiet_seconds` is open time since the last visitor.
    `parts_started_at` is when parts last had cause to start: at the beginning, at opening time or after an edit.
    The `scenario` says when a game begins and ends. Nothing is added while it is `rehearsing`.
    """

    def __init__(self, clock: Clock = datetime.now, scenario: ScenarioClass = Scenario) -> None:
        self.scenario = scenario
        self.ledger, self.troubles = DailyTotals(), PartStatuses()
        self.is_open, self.events, self.quiet_seconds = True, 0, 0.0
        self.parts_started_at, self.rehearsing = 0.0, False
        self.visit: _Visit | None = None
        self._clock = clock
        self._until: float | None = None
        self._in_game = False

    def observe(self, step: Step) -> None:
        if self._until is None or step.t - self._until >= TICK_SECONDS:
            self.pass_time(step.t)
        for message in step.inputs:
            if isinstance(message, Hours):
                self.pass_time(step.t)
                self.is_open, self.quiet_seconds, self.parts_started_at = message.open, 0.0, step.t
            elif isinstance(message, Reconfigure):
                self.parts_started_at = step.t
            elif isinstance(message, Status):
                self.pass_time(step.t)
                if self.troubles.note(message, step.t, self._clock()) and self.is_open:
                    self._count(Figures(faults=1))
        for output in step.outputs:
            if isinstance(output, Cue | Phase | Result):
                self._note(step, output)

    def note_findings(self, judged: Mapping[str, Problem | None]) -> None:
        if (faults := self.troubles.find(judged, self._clock())) and self.is_open:
            self._count(Figures(faults=faults))

    def close(self, now: float) -> None:
        if self._until is not None:
            self.pass_time(now)

    def pass_time(self, now: float) -> None:
        if self._until is None:
            self._until = now
            self._count(Figures(starts=1))
        seconds, self._until = now - self._until, max(now, self._until)
        if not 0 < seconds <= LONGEST_GAP_SECONDS:
            return
        while_open = seconds if self.is_open else 0.0
        at_fault = while_open if self.troubles.any_fault() else 0.0
        times = Figures(running_seconds=seconds, open_seconds=while_open, fault_seconds=at_fault)
        self._add(self._clock().date(), times)
        self.quiet_seconds = 0.0 if self.visit else self.quiet_seconds + while_open
        if visit := self.visit:
            visit.seconds += seconds
            self._add(visit.day, Figures(dwell_seconds=seconds, longest_visit_seconds=visit.seconds))

    def _note(self, step: Step, output: Cue | Phase | Result) -> None:
        now, playing = step.t, self.scenario.PLAY_PHASES
        match output:
            case Cue(cue="arrive"):
                self.pass_time(now)
                self.visit, self._in_game = None if self.rehearsing else _Visit(self._clock().date()), False
                self._count(Figures(visits=1))
            case Cue(cue="passed"):
                self._count(Figures(passers_by=1))
            case Cue(cue="leave"):
                self.pass_time(now)
                self.visit, self._in_game = None, False
                self.events += 1
            case Phase(phase=phase) if not self._in_game and (phase,) == playing[:1]:
                self._in_game = True
                self._count(Figures(games=1))
            case Phase(phase=phase) if self._in_game and phase == self.scenario.END_PHASE:
                self._in_game, shown = False, {each.prompt for each in step.outputs if isinstance(each, Display)}
                self._count(Figures(games_finished="gave_up" not in shown, games_won_by_visitors="game_won" in shown))
            case Phase(phase=phase) if phase not in playing:
                self._in_game = False
            case Result():
                self._count(Figures(unseen_throws=1) if output.outcome() == "unseen" else Figures(rounds=1))

    def _count(self, figures: Figures) -> None:
        self.events += 1
        of_visit = not (figures.faults or figures.passers_by)
        self._add(self.visit.day if of_visit and self.visit else self._clock().date(), figures)

    def _add(self, day: date, figures: Figures) -> None:
        if not self.rehearsing:
            self.ledger.add(day, figures)
