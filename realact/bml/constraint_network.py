"""Keeps moments at their earliest times under constraints of the form 'at least so many seconds after'."""

import heapq
from collections.abc import Iterable

from realact.bml.limits import MAX_TIMING_STEPS

ORIGIN = 0
"""The block's start. It never moves, and no moment comes before it."""

Tie = tuple[int, int, float]
"""The second moment comes at least so many seconds after the first. They may be negative."""

_ROUNDING = 1e-7


class ConstraintCycleError(Exception):
    """An error that says the constraints took more steps to solve than one block is allowed."""


class ConstraintNetwork:
    """A set of moments and minimum gaps between them. `times` has the earliest time of each moment."""

    def __init__(self) -> None:
        self.times = [0.0]
        self._later: list[list[tuple[int, float]]] = [[]]
        self._steps = 0

    def add_moment(self) -> int:
        self.times.append(0.0)
        self._later.append([])
        return len(self.times) - 1

    def require(self, ties: Iterable[Tie]) -> bool:
        """Add all of the constraints, or none if they cannot all hold. Return whether they were added."""
        added: list[int] = []
        before: dict[int, float] = {}
        for first, second, gap in ties:
            delays, excess = self._delays(first, second, gap)
            if excess:
                for moment in added:
                    self._later[moment].pop()
                for moment, time in before.items():
                    self.times[moment] = time
                return False
            for moment in delays:
                before.setdefault(moment, self.times[moment])
            self._tie(first, second, gap, delays)
            added.append(first)
        return True

    def prefer(self, first: int, second: int, gap: float) -> None:
        """Add a constraint with as much of its gap as the earlier constraints allow."""
        delays, excess = self._delays(first, second, gap)
        if excess:
            self.require([(first, second, gap - excess)])
        else:
            self._tie(first, second, gap, delays)

    def _tie(self, first: int, second: int, gap: float, delays: dict[int, float]) -> None:
        self._later[first].append((second, gap))
        for moment, delay in delays.items():
            self.times[moment] += delay

    def _delays(self, first: int, second: int, gap: float) -> tuple[dict[int, float], float]:
        """Return how far a new constraint delays each moment, and by how much its gap is too large, if it is.

        A push only shrinks as it spreads, so taking the largest first visits each moment once. If it comes
        back to `first` or reaches the origin, the tie contradicts the others by just that much.
        """
        times = self.times
        delays: dict[int, float] = {}
        pushes = [(times[second] - times[first] - gap, second)]
        while pushes:
            slack, moment = heapq.heappop(pushes)
            if slack > -_ROUNDING or moment in delays:
                continue
            if moment in (first, ORIGIN):
                return {}, -slack
            delays[moment] = -slack
            self._steps += len(self._later[moment])
            if self._steps > MAX_TIMING_STEPS:
                raise ConstraintCycleError
            for later, least in self._later[moment]:
                if (left := times[later] - times[moment] + slack - least) <= -_ROUNDING:
                    heapq.heappush(pushes, (left, later))
        return delays, 0.0
