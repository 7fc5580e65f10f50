"""Steps the engine together with its sources and observers, in the same way on any clock."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from typing import Protocol

from realact.messages.inputs import Input
from realact.messages.outputs import Output
from realact.runtime.ports import Link, Observer, Source, Step


class Steppable(Protocol):
    """The interface of the engine, or of a substitute for it such as a BML player."""

    def step(self, now: float, inputs: Sequence[Input]) -> Sequence[Output]: ...

    def next_due(self) -> float: ...


class Stepper:
    """Collects due inputs, steps the engine, and shows the step to each part.

    Parts observe each step in the order given, so realizers should come first.
    """

    def __init__(self, engine: Steppable, parts: Sequence[Observer]) -> None:
        self.engine, self.now = engine, 0.0
        self.arrange(parts)

    def arrange(self, parts: Sequence[Observer]) -> None:
        self.parts = parts
        self.sources = [part for part in parts if isinstance(part, Source)]
        self.links = [part for part in parts if isinstance(part, Link)]

    def next_due(self) -> float:
        soonest = self.engine.next_due()
        for source in self.sources:
            if (due := source.next_due()) < soonest:
                soonest = due
        return soonest

    def turn(self, now: float, inputs: list[Input]) -> Step:
        self.now = now
        for source in self.sources:
            if source.next_due() <= now:
                inputs += source.take(now)
        step = Step(now, inputs, self.engine.step(now, inputs))
        for part in self.parts:
            part.observe(step)
        return step

    def close(self) -> None:
        close_all(self.parts, self.now)


def close_all(parts: Sequence[Observer], now: float) -> None:
    """Close every part, even if another fails to close."""
    with ExitStack() as closing:
        for part in reversed(parts):
            closing.callback(part.close, now)


class DelayedSource(Source):
    """A source whose own time starts at `since`, because it joined a run that was under way."""

    def __init__(self, source: Source, since: float) -> None:
        self._source, self._since, self.finite = source, since, source.finite

    def next_due(self) -> float:
        return self._source.next_due() + self._since

    def take(self, now: float) -> list[Input]:
        # Rounding must not leave it just short of what is due.
        inputs = self._source.take(max(now - self._since, self._source.next_due()))
        return [replace(each, time=each.time + self._since) for each in inputs]

    def observe(self, step: Step) -> None:
        self._source.observe(replace(step, t=step.t - self._since))

    def close(self, now: float) -> None:
        self._source.close(now - self._since)
