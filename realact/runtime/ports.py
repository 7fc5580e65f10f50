"""The interfaces through which sensors, realizers, pages and recorders connect to the engine.

The host shows every Step to every Observer. A Source also gives inputs at times that it can foretell, so it
runs alike on the real clock and in virtual time. A Link waits on the outside world, so it only runs live.
"""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from realact.messages.inputs import Input
from realact.messages.outputs import Output


@dataclass(frozen=True, slots=True)
class Step:
    """One call of the engine, at `t` engine seconds. Its outputs repeat the inputs that belong in a trace."""

    t: float
    inputs: Sequence[Input]
    outputs: Sequence[Output]


class Observer:
    """A part that is shown every step of the engine."""

    def observe(self, step: Step) -> None:
        """Handle a step, right after it was taken. This must return at once, so hand slow work elsewhere."""

    def close(self, now: float) -> None:
        """Clean up after the run, which ended at `now` for whatever reason."""


class Source(Observer):
    """An observer that also gives inputs at times that it can predict, so it runs live or in virtual time."""

    finite = False
    """Whether it comes to an end, as a file does. A run ends when all its finite parts have."""

    def next_due(self) -> float:
        """Return when `take` next has something to give: infinity if nothing is planned, or if it has ended."""
        return math.inf

    def take(self, now: float) -> list[Input]:
        """Return the inputs due by `now`. Called only once `next_due` has come."""
        return []


class Port(Protocol):
    """A Link's interface to the host's clock and engine. Use it only from the event loop's thread."""

    def now(self) -> float:
        """Return the engine time in seconds."""

    def submit(self, *inputs: Input) -> None:
        """Step the engine with these inputs at once."""


class Link(Observer, ABC):
    """An observer with an asynchronous task that waits on the outside world, such as a device or a peer."""

    finite = False
    """Whether `run` returns by itself, as it does for a file."""

    async def open(self) -> None:
        """Claim ports and devices before the clock starts. Raises InputError or RunError to stop start-up."""

    async def catch_up(self) -> None:
        """Wait a bounded time for the peer to take what was sent. Called in virtual time, which outruns any peer."""

    @abstractmethod
    async def run(self, port: Port) -> None:
        """Work until cancelled. A lost peer is reported as a Status and retried, never raised."""
