"""Makes each performance of a gesture differ from the others in size, path, timing and symmetry.

What is drawn depends only on the seed and on the gesture's start, and changes smoothly with that start. So a replay
gives the same performance, wherever it begins and in whatever order things were scheduled.
"""

from bisect import bisect_right
from collections.abc import Sequence
from math import pi, sin
from typing import NamedTuple

import numpy as np

_RATES = 0.7, 4.0
"""Radians a second between which each draw's two sines lie."""
_RETIMING = 0.07
"""The furthest that a key moves, as a share of the time between the sync points around it."""


class Variant(NamedTuple):
    """The draws for one performance, each from -1 to 1. All zeros is the gesture as it was written."""

    size: float = 0.0
    out: float = 0.0
    up: float = 0.0
    forward: float = 0.0
    drift_out: float = 0.0
    drift_up: float = 0.0
    elbow: float = 0.0
    roll: float = 0.0
    lateness: float = 0.0
    rhythm: float = 0.0
    asymmetry: float = 0.0
    shift: float = 0.0
    bearing: float = 0.0
    twist: float = 0.0
    dip: float = 0.0
    head: float = 0.0
    free_arm: float = 0.0

    def retimed(self, times: list[float], sync: Sequence[float]) -> list[float]:
        """Return key times that hurry or linger between the sync points, which stay where they are."""
        moved = []
        for time in times:
            after = bisect_right(sync, time)
            if 0 < after < len(sync):
                gap = sync[after] - sync[after - 1]
                time += _RETIMING * self.rhythm * min(gap, 1.0) * sin(pi * (time - sync[after - 1]) / gap)
            moved.append(time)
        return moved


AS_WRITTEN = Variant()


class Variation:
    """A seeded source of variants. With an `amount` of 0, every gesture is performed as it was written."""

    def __init__(self, seed: int, amount: float) -> None:
        random, shape = np.random.default_rng([seed % 2**32, 1]), (2, len(Variant._fields))
        self._rates, self._phases = random.uniform(*_RATES, shape), random.uniform(0, 2 * pi, shape)
        self._shares = amount * np.array([0.7, 0.3])

    def at(self, start: float) -> Variant:
        return Variant(*(self._shares @ np.sin(self._rates * start + self._phases)).tolist())
