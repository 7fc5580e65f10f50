"""Finds Goal keys, and computes the timing curve Q between them (PERFORM, section 5.1).

An effector stops at Goal keys and passes through everything between. Q leaves the Goal keys' times alone,
which is why a stroke still lands on its sync point.
"""

from collections.abc import Sequence

import numpy as np

from realact.motion.algebra import Num
from realact.motion.laban.parameters import Parameters
from realact.motion.pose import Floats

# Stand-ins: the paper's clips came with a few keyframes, and captured motion has hundreds.
_AT_REST = 0.08
"""Metres a second."""
_STOP = 0.35
"""A dip in speed is a stop if it falls below this share of the peaks beside it. Otherwise it is an extra Goal."""
_CLOSEST_GOALS, _SHORTEST_MOVE, _SMOOTHING = 0.2, 0.03, 0.08


def timing_curve(time: Floats, early: Num, anticipation: Num, inflection: Num, late: Num, overshoot: Num) -> Floats:
    """Return Q, the integral of Figure 4's velocity, which is -`anticipation` at `early`, -`overshoot` at `late`."""
    peak = (2 + overshoot + (anticipation - overshoot) * inflection) / (late - early)
    zero = 0.0 * peak
    knots = np.array([zero, early, inflection, late, zero + 1]).reshape(5, -1)
    speeds = np.array([zero, -anticipation, peak, -overshoot, zero]).reshape(5, -1)
    widths = knots[1:] - knots[:-1]
    through = np.minimum(np.maximum(time - knots[:-1], 0.0), widths)
    slopes = (speeds[1:] - speeds[:-1]) / (widths + 1e-12)
    return np.asarray((through * (speeds[:-1] + 0.5 * slopes * through)).sum(0))


class GoalKeys:
    """An effector's path (3, frames), sampled every `step` seconds, cut into segments at its Goal keys.

    A movement opens after a rest and closes before one. `pinned` frames are Goal keys whatever the speed
    there, and are never overshot.
    """

    def __init__(self, path: Floats, step: float, extra_goals: bool, pinned: Sequence[int] = ()) -> None:
        self.path, count = path, path.shape[1]
        strides = np.sqrt(((path[:, 1:] - path[:, :-1]) ** 2).sum(0))
        self.travelled = np.concatenate([[0.0], np.cumsum(strides)])
        speed = smooth(np.concatenate([strides[:1], strides]) / step, _SMOOTHING / step)
        self.keys = np.array(_spaced(_dips(speed, extra_goals), [0, *pinned, count - 1], _CLOSEST_GOALS / step))
        frames = np.arange(count)
        self.segment = self.keys[1:-1].searchsorted(frames, "right")
        starts, ends = self.keys[:-1], self.keys[1:]
        lengths, durations = self.travelled[ends] - self.travelled[starts], ends - starts
        self.lengths, self.seconds = lengths[self.segment], durations[self.segment] * step
        self.time = (frames - self.keys[self.segment]) / durations[self.segment]
        moves = np.concatenate([[False], lengths > np.maximum(_SHORTEST_MOVE, _AT_REST * durations * step), [False]])
        self.moving = moves[1:-1][self.segment]
        self._opens, self._closes = ~moves[:-2], ~moves[2:] & [key not in pinned for key in ends.tolist()]

    def lead(self, styled: Parameters, neutral: Parameters, swings: bool = True) -> Floats:
        """Return how far ahead of neutral each frame is, as a share of its segment.

        With `swings`, a movement's first segment anticipates and its last overshoots.
        """
        kinds = (self._opens + 2 * self._closes)[self.segment] * swings
        times = np.concatenate([self.time**styled.time_exponent, self.time**neutral.time_exponent])
        curves = np.array([*_curves(styled), *_curves(neutral)]).T[:, np.concatenate([kinds, kinds + 4])]
        ahead, usual = timing_curve(times, *curves).reshape(2, -1)
        return np.asarray(self.moving * (ahead - usual))


def smooth(signal: Floats, frames: float) -> Floats:
    """Smooth a signal with a triangular window about `frames` wide at half its height, holding the ends."""
    half = min(round(frames / 2), len(signal))
    for _ in range(2 if half else 0):
        sums = np.cumsum(np.concatenate([np.full(half + 1, signal[0]), signal, np.full(half, signal[-1])]))
        signal = (sums[2 * half + 1 :] - sums[: -2 * half - 1]) / (2 * half + 1)
    return signal


def _curves(values: Parameters) -> list[tuple[float, ...]]:
    """Q's arguments for a segment in the middle of a movement, and for one that opens it, closes it, or does both."""
    return [
        (early, anticipation, values.inflection_time + (1 - late - early) / 2, late, overshoot)
        for late, overshoot in ((1.0, 0.0), (values.overshoot_time, values.overshoot_velocity))
        for early, anticipation in ((0.0, 0.0), (values.anticipation_time, values.anticipation_velocity))
    ]


def _dips(speed: Floats, extra_goals: bool) -> list[int]:
    """Return the frames at which a rest begins or ends, or the speed is at its lowest."""
    resting = speed < _AT_REST
    edges = np.flatnonzero(resting[1:] != resting[:-1])
    inner = speed[1:-1]
    dips = 1 + np.flatnonzero((inner < speed[:-2]) & (inner <= speed[2:]) & ~resting[1:-1])
    if not extra_goals and len(dips):
        peaks = np.maximum.reduceat(speed, np.concatenate([[0], dips]))
        dips = dips[speed[dips] < _STOP * np.minimum(peaks[:-1], peaks[1:])]
    return sorted([*(edges + ~resting[edges]).tolist(), *dips.tolist()])


def _spaced(found: list[int], pinned: list[int], closest: float) -> list[int]:
    """Return all the pinned frames, and those found that are not too close to them or to each other."""
    keys, fixed = [0], sorted(set(pinned[1:]) - {0}, reverse=True)
    for frame in found:
        while len(fixed) > 1 and fixed[-1] <= frame:
            keys.append(fixed.pop())
        if keys[-1] + closest <= frame <= fixed[-1] - closest:
            keys.append(frame)
    return keys + fixed[::-1]
