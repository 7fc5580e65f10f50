"""Checks rules against a trace as it streams past, in memory that does not grow with its length."""

import math
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from realact.testing.events import EventShape, TraceEvent
from realact.testing.rules import Claim, Count, Level, Order, Rule, Scope

ROUNDING = 1e-6
"""A trace's times are rounded to this."""
REMEMBERED = 400
SHOWN = 12
LEAD_SECONDS = 1.0
CONTEXT_TYPES = "cue", "phase", "round", "result", "decision", "status", "mismatch"


def clock(t: float) -> str:
    """Format a time to the millisecond, however long the run."""
    return f"{round(t, 3):.15g}"


@dataclass
class Failure:
    """A failed expectation.

    `t` is when it became certain. `context` is what the scheduler decided around then, and why.
    """

    line: int
    sentence: str
    t: float
    problem: str
    context: list[str] = field(default_factory=list)


class History:
    """The last few hundred events that could explain a failure."""

    def __init__(self) -> None:
        self._events: deque[TraceEvent] = deque(maxlen=REMEMBERED)

    def add(self, event: TraceEvent) -> None:
        if event.type in CONTEXT_TYPES:
            self._events.append(event)

    def around(self, start: float, end: float, *musts: TraceEvent | None) -> list[str]:
        """Return lines that describe `musts` and the events from `start` to `end`.

        If there are too many, drop the requests that were simply sent first, and then the oldest lines.
        """
        wanted = [each for each in musts if each]
        ids = [each.fields.get("id") for each in wanted if each.type == "block"]
        wanted += [each for each in self._events if each.type == "decision" and each.fields.get("id") in ids]
        rest = [each for each in self._events if start <= each.t <= end]
        rest.sort(key=lambda each: (each.fields.get("decision") != "sent", each.t), reverse=True)
        chosen = list(dict.fromkeys([*wanted, *rest]))[:SHOWN]
        place = {event: index for index, event in enumerate(self._events)}
        return [str(each) for each in sorted(chosen, key=lambda each: (each.t, place.get(each, REMEMBERED)))]


@dataclass
class _Window:
    """One stretch of time in which a claim is checked.

    `found` counts matches, steps of an order, or readings within bounds. `seen` counts readings.
    """

    opener: TraceEvent | None
    start: float
    end: float
    bounds: EventShape | None = None
    found: int = 0
    seen: int = 0
    last: TraceEvent | None = None

    def covers(self, t: float) -> bool:
        return self.start - ROUNDING <= t <= self.end + ROUNDING


class _OuterWindow:
    """Tracks a rule's outer window, outside which its triggers do not count."""

    def __init__(self, scope: Scope, began: float) -> None:
        self._scope = scope
        self._window = _window(scope, None, began) if scope.also_at_start or not scope.trigger else None
        self._opened = 0

    def admits(self, event: TraceEvent) -> bool:
        scope = self._scope
        if scope.until and scope.until.matches(event):
            self._window = None
        elif scope.trigger and scope.trigger.matches(event) and not (scope.first_only and self._opened):
            self._window, self._opened = _window(scope, event, event.t), self._opened + 1
        return self._window is not None and self._window.covers(event.t)


def _window(scope: Scope, opener: TraceEvent | None, t: float) -> _Window:
    origin = 0.0 if scope.absolute else t
    return _Window(opener, origin + scope.start, origin + scope.end)


class RuleState:
    """The state of one rule during one run.

    `tested` and `broken` count its windows, and `failure` is about the first broken one.
    """

    def __init__(self, rule: Rule, history: History, began: float) -> None:
        self.rule, self.tested, self.broken = rule, 0, 0
        self.failure: Failure | None = None
        self._claim, self._scope, self._history = rule.claim, rule.scope, history
        self._gate = _OuterWindow(rule.gate, began) if rule.gate else None
        self._open: list[_Window] = []
        self._recent: deque[TraceEvent] = deque()
        self._emotion: TraceEvent | None = None
        self._late: _Window | None = None
        self._triggers = self._closings = 0
        self._claimed = {shape.type for each in rule.claim.patterns for shape in each.shapes} or {"emotion"}
        self.types = self._claimed | {shape.type for each in rule.patterns for shape in each.shapes}
        if self._scope.also_at_start or not self._scope.trigger:
            self._open.append(_window(self._scope, None, began))

    def see(self, event: TraceEvent) -> None:
        scope = self._scope
        self.advance(event.t)
        if scope.until and self._open and scope.until.matches(event):
            self._closings += 1
            self._close(replace(self._open.pop(), end=event.t))
        if is_claimed := event.type in self._claimed and self._concerns(event):
            if self._late:
                self._note_lateness(event, self._late)
            self._open = [window for window in self._open if not self._settles(window, event)]
        is_admitted = self._gate is None or self._gate.admits(event)
        if scope.trigger and is_admitted and scope.trigger.matches(event):
            self._begin(event)
        if is_claimed:
            self._remember(event)

    def advance(self, now: float) -> None:
        while self._open and self._open[0].end + ROUNDING < now:
            self._close(self._open.pop(0))

    def finish(self, now: float) -> None:
        """Close the open windows. One that the run's end cuts short does not fail for what might still have come."""
        self.advance(now)
        scope = self._scope
        for window in self._open:
            if window.start > now + ROUNDING:
                continue
            is_whole = now >= window.end - ROUNDING or not (scope.until or window.end < math.inf)
            if is_whole or not (scope.trigger or scope.until):
                self._close(replace(window, end=min(now, window.end)))
            elif scope.trigger and not self._lack(window):
                self.tested += 1
        if self.failure and self.broken > 1 and not scope.also_at_start:
            self.failure.problem += f" It was broken {self.broken} times out of {self.tested}."
        if not (self.tested or self.rule.optional):
            self._fail(now, f"It was never put to the test: {self._why_untested(now)}", _Window(None, now, now))

    def _why_untested(self, now: float) -> str:
        scope, remedy = self._scope, " If that may be so, end the sentence with 'if any'."
        if awaited := scope.until if scope.trigger is None else None if self._triggers else scope.trigger:
            return f"'{awaited.text}' never happened{' within the outer window' if self._gate else ''}.{remedy}"
        return f"the run ended at {clock(now)} s, before any window had passed; make it longer."

    def _concerns(self, event: TraceEvent) -> bool:
        return not isinstance(self._claim, Count) or self._claim.what.matches(event)

    def _remember(self, event: TraceEvent) -> None:
        """Keep a recent event for windows that open later.

        Windows that look back need these. So do others, as one step gives a cause and its effect in any order.
        """
        if event.type == "emotion":
            self._emotion = event
        if self._scope.trigger and not self._scope.lasts:
            self._recent.append(event)
            while self._recent[0].t < event.t + min(self._scope.start, 0) - ROUNDING:
                self._recent.popleft()

    def _begin(self, trigger: TraceEvent) -> None:
        scope = self._scope
        if (scope.first_only and self._triggers) or (scope.lasts and self._open):
            return
        self._triggers += 1
        window = _window(scope, trigger, trigger.t)
        earlier = [] if scope.also_at_start else list(self._recent)
        if isinstance(self._claim, Level) and self._emotion and scope.start == 0:
            window.bounds, window.last = _counted_from(self._claim, self._emotion), self._emotion
        if any(self._settles(window, each) for each in earlier + [trigger] * scope.counts_trigger):
            return
        if scope.end == math.inf and len(self._open) > 1:
            # Of windows without end, the oldest holds the most and the newest the least. Those between add nothing.
            self._open.pop()
        if scope.end == 0 and scope.start < 0:
            self._close(window)
        else:
            self._open.append(window)

    def _settles(self, window: _Window, event: TraceEvent) -> bool:
        """Takes the event into the window, and says whether nothing more can change its verdict."""
        if not window.covers(event.t):
            return False
        claim, window.last, excess = self._claim, event, ""
        match claim:
            case Count():
                window.found += 1
                is_met = window.found >= claim.least and claim.most == math.inf
                if window.found > claim.most:
                    excess = f"It happened at {clock(event.t)} s"
                    excess += f", which makes {window.found} where at most {claim.most} may be" if claim.most else ""
            case Order():
                window.found += claim.patterns[window.found].matches(event)
                is_met = window.found == len(claim.patterns)
            case Level():
                window.bounds = window.bounds or _counted_from(claim, event)
                is_inside = window.bounds.fits(event)
                window.seen, window.found = window.seen + 1, int(is_inside)
                is_met = is_inside and claim.when == "ever"
                if claim.when == ("never" if is_inside else "always"):
                    excess = f"{_reading(claim, event).capitalize()} at {clock(event.t)} s"
        if excess:
            self._fail(event.t, f"{excess}{self._since(window)}.", window, event)
        self.tested += bool(is_met or excess)
        return is_met or bool(excess)

    def _lack(self, window: _Window) -> str:
        match claim := self._claim:
            case Count() if window.found < claim.least:
                times = f"only {window.found} of {claim.least} times" if window.found else "not at all"
                return f"'{claim.what.text}' came {times}" if claim.least > 1 else f"'{claim.what.text}' did not come"
            case Order():
                after = f" after '{claim.patterns[window.found - 1].text}'" if window.found else ""
                return f"'{claim.patterns[window.found].text}' did not come{after}"
            case Level(when="ever" | "last") if window.last and not window.found:
                return f"'{claim.text}' did not come true ({_reading(claim, window.last)} at {clock(window.last.t)} s)"
        return ""

    def _close(self, window: _Window) -> None:
        if isinstance(self._claim, Level) and not window.seen:
            # No reading fell within so short a window, so the one before it stands.
            reading = window.last or self._emotion
            if reading is None or self._settles(replace(window, start=0.0), reading):
                return
            window.last, window.found = reading, int((window.bounds or self._claim.bounds).fits(reading))
        self.tested += 1
        if lack := self._lack(window):
            is_first = self.failure is None
            stretch = f"between {clock(max(window.start, 0))} and {clock(window.end)} s"
            self._fail(window.end, f"{lack} {stretch}{self._since(window)}.", window)
            self._late = window if is_first and isinstance(self._claim, Count) else self._late

    def _since(self, window: _Window) -> str:
        if not (window.opener and self._scope.trigger):
            return ""
        word = "before" if self._scope.start < 0 else "after"
        return f", {word} '{self._scope.trigger.text}' at {clock(window.opener.t)} s"

    def _note_lateness(self, event: TraceEvent, window: _Window) -> None:
        if self.failure:
            self.failure.problem += f" The next came at {clock(event.t)} s, {event.t - window.end:.3g} s too late."
            if event.t - window.end <= 10 * LEAD_SECONDS:
                self.failure.context = self._history.around(window.start, window.end, window.opener, event)
            self._late = None

    def _fail(self, t: float, problem: str, window: _Window, culprit: TraceEvent | None = None) -> None:
        self.broken += 1
        if self.failure is None:
            start = t - LEAD_SECONDS if culprit else min(window.start, t - LEAD_SECONDS)
            context = self._history.around(start, t, window.opener, culprit) if self.tested or culprit else []
            self.failure = Failure(self.rule.line, self.rule.sentence, t, problem, context)


def _counted_from(claim: Level, reading: TraceEvent) -> EventShape:
    if not claim.change:
        return claim.bounds
    (bound,) = claim.bounds.conditions
    origin = reading.fields.get(bound.field)
    moved = bound.value + origin if isinstance(origin, int | float) and isinstance(bound.value, float) else math.nan
    return claim.bounds._replace(conditions=(bound._replace(value=moved),))


def _reading(claim: Claim, event: TraceEvent) -> str:
    assert isinstance(claim, Level)
    name = claim.bounds.conditions[0].field
    return f"{name} was {event.fields.get(name)!s:.20}"


class RuleChecker:
    """Checks a set of rules against one run. Call `see` with every event in order, then `finish`."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self.history = History()
        self.watches: list[RuleState] = []
        self._rules, self._now = rules, -1.0

    def see(self, event: TraceEvent) -> None:
        if self._now < 0:
            self._start(event.t)
        if event.t > self._now:
            self._now = event.t
            # Before the history moves on, so that it still holds what led to a failure.
            for watch in self.watches:
                watch.advance(event.t)
        self.history.add(event)
        for watch in self.watches:
            if event.type in watch.types:
                watch.see(event)

    def finish(self, now: float = 0.0) -> list[Failure]:
        if self._now < 0:
            self._start(now)
        for watch in self.watches:
            watch.finish(max(now, self._now))
        return [watch.failure for watch in self.watches if watch.failure]

    def _start(self, began: float) -> None:
        self.watches = [RuleState(rule, self.history, began) for rule in self._rules]
