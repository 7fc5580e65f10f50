"""Tracks the places that the body looks and points at, following them smoothly as they move."""

from bisect import bisect_right
from collections.abc import Mapping
from math import e

import numpy as np

from realact.messages.sensing import Vec3
from realact.motion.algebra import Num, Vec
from realact.motion.tracks import Signal

Target = str | Vec3
"""A name that `Targets.move` has been given, or a fixed point in the room."""

_EYES, _LIMBS = 22.0, 5.0
"""Stiffness of the pursuit, per second. Eyes are on a target that jumps well before the head is."""


class _Pursuit:
    """A critically damped spring, solved in closed form between one report and the next."""

    def __init__(self, position: Vec3, stiffness: float) -> None:
        self._stiffness = stiffness
        self._times = [0.0]
        self._legs: list[tuple[float, ...]] = [(0.0, *position, 0.0, 0.0, 0.0, 0.0, 0.0, 0.0)]

    def move(self, goal: Vec3, at: float) -> None:
        since, *leg = self._legs[-1]
        rate, elapsed = self._stiffness, max(0.0, at - since)
        decay = e ** (-rate * elapsed)
        lags, drifts = [], []
        for new, old, lag, drift in zip(goal, leg[:3], leg[3:6], leg[6:], strict=True):
            lags.append(old + (lag + drift * elapsed) * decay - new)
            drifts.append(drift * decay + rate * (old - new))
        self._times.append(since + elapsed)
        self._legs.append((since + elapsed, *goal, *lags, *drifts))

    def forget(self, before: float) -> None:
        over = max(0, bisect_right(self._times, before) - 1)
        del self._times[:over], self._legs[:over]

    def __call__(self, time: Num) -> Vec:
        if isinstance(time, np.ndarray):
            first, last = (max(0, bisect_right(self._times, end) - 1) for end in (time[0], time[-1]))
            if first == last:
                return self._along(self._legs[first], time)
            legs = np.array(self._legs[first : last + 1])
            return self._along(legs[legs[1:, 0].searchsorted(time, "right")].T, time)
        return self._along(self._legs[max(0, bisect_right(self._times, time) - 1)], time)

    def _along(self, leg: Num, time: Num) -> Vec:
        since, x, y, z, lag_x, lag_y, lag_z, drift_x, drift_y, drift_z = leg
        elapsed = abs(time - since)
        decay = e ** (-self._stiffness * elapsed)
        return (
            x + (lag_x + drift_x * elapsed) * decay,
            y + (lag_y + drift_y * elapsed) * decay,
            z + (lag_z + drift_z * elapsed) * decay,
        )


class Targets:
    """The latest position of each named target, and smoothed paths to it for the eyes and for the limbs."""

    def __init__(self) -> None:
        self.latest: dict[str, Vec3] = {}
        self._pursuits: dict[str, tuple[_Pursuit, _Pursuit]] = {}

    def move(self, targets: Mapping[str, Vec3], at: float) -> None:
        for name, position in targets.items():
            if name not in self.latest:
                self._pursuits[name] = _Pursuit(position, _EYES), _Pursuit(position, _LIMBS)
            elif position != self.latest[name]:
                for pursuit in self._pursuits[name]:
                    pursuit.move(position, at)
            self.latest[name] = position

    def position(self, target: Target) -> Vec3:
        return self.latest[target] if isinstance(target, str) else target

    def follow(self, target: Target, *, with_eyes: bool = False) -> Signal:
        if isinstance(target, str):
            return self._pursuits[target][0 if with_eyes else 1]
        return lambda _time: target

    def forget(self, before: float) -> None:
        for pursuits in self._pursuits.values():
            for pursuit in pursuits:
                pursuit.forget(before)
