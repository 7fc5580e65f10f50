"""Splits a back-and-forth movement into strokes."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise

KEPT_TURNS = 5


@dataclass(slots=True)
class Strokes:
    """The times and values at which a signal turned. The last is the farthest point of the present stroke."""

    turns: list[tuple[float, float]] = field(default_factory=list)

    def follow(self, time: float, value: float, least: float) -> bool:
        """Add a sample, and return whether a new stroke began. A reversal by less than `least` is noise."""
        turns = self.turns
        if not turns:
            turns.append((time, value))
            return False
        moved = value - turns[-1][1]
        if len(turns) > 1 and (moved > 0) == (turns[-1][1] > turns[-2][1]):
            turns[-1] = time, value
        elif abs(moved) >= least:
            turns.append((time, value))
            del turns[:-KEPT_TURNS]
            return True
        return False


def travel(values: Iterable[float]) -> float:
    """Return the length of a signal's path."""
    return sum(abs(b - a) for a, b in pairwise(values))
