"""The parsed form of an expectation: a claim, and the stretches of the run in which it must hold."""

import math
from dataclasses import dataclass
from typing import Literal

from realact.testing.events import EventShape, Name, Pattern


@dataclass(frozen=True)
class Scope:
    """The windows of time in which a claim must hold. One opens at each `trigger`, or at the start if there is none.

    It covers `start` to `end` seconds from there, or from 0 on the trace's clock if it is `absolute`, and an
    `until` closes it early. A window that `lasts` is a state of affairs: a trigger within it opens no other.
    A bare level must be kept all through a window that `holds`, and need only be reached in any other.
    """

    trigger: Pattern | None = None
    start: float = 0.0
    end: float = math.inf
    until: Pattern | None = None
    absolute: bool = False
    lasts: bool = False
    holds: bool = False
    first_only: bool = False
    also_at_start: bool = False
    counts_trigger: bool = False

    @property
    def is_a_stretch(self) -> bool:
        """Whether it is plain at each moment if that moment is within it."""
        return self.start >= 0 and (self.lasts or not self.also_at_start)

    @property
    def patterns(self) -> list[Pattern]:
        return [each for each in (self.trigger, self.until) if each]


@dataclass(frozen=True)
class Count:
    """A claim that an event happens from `least` to `most` times."""

    what: Pattern
    least: int = 1
    most: float = math.inf

    @property
    def patterns(self) -> list[Pattern]:
        return [self.what]


@dataclass(frozen=True)
class Order:
    """A claim that events happen in this order. Other events may come between them."""

    patterns: list[Pattern]


@dataclass(frozen=True)
class Level:
    """A claim that the emotion is within `bounds`. With `change`, they count from its value as the window opens."""

    text: str
    bounds: EventShape
    when: Literal["always", "ever", "never", "last", "unsaid"]
    change: bool = False

    @property
    def patterns(self) -> list[Pattern]:
        return []


Claim = Count | Order | Level


@dataclass(frozen=True)
class Rule:
    """One expectation: a claim, and the scope in which it must hold.

    Only the triggers within `gate` count. A rule that was never put to the test fails, unless it is `optional`.
    """

    line: int
    sentence: str
    claim: Claim
    scope: Scope = Scope()
    gate: Scope | None = None
    optional: bool = False

    @property
    def patterns(self) -> list[Pattern]:
        return [*self.claim.patterns, *self.scope.patterns, *(self.gate.patterns if self.gate else ())]

    @property
    def names(self) -> list[Name]:
        return [name for pattern in self.patterns for name in pattern.names]


@dataclass(frozen=True)
class TraceMatch:
    """An expectation that the run's trace matches a saved one. Without a `file`, the case chooses the name."""

    line: int = 0
    sentence: str = "the same as the saved trace"
    file: str | None = None
    only: frozenset[str] = frozenset()
    ignored: frozenset[str] = frozenset()
    tolerance: float = 0.0
