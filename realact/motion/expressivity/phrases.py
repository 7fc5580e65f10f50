"""Splits motion into phrases, each from the lifting of a hand to its return, and takes the raw measures of one."""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np
from scipy.ndimage import gaussian_filter1d

from realact.character.expressivity_scales import (
    EXTENT_BASE,
    NEUTRAL_MEASURES,
    OUTER_COUNTS,
    SPREAD,
    TEMPO_BASE,
    Expressivity,
    pace,
    radius,
    top_speed,
)
from realact.motion.algebra import ease
from realact.motion.expressivity.repeats import Repeats, find_repeats
from realact.motion.expressivity.wrists import FORWARD, RATE, UPWARD, Wrists
from realact.motion.pose import Floats

_LIFTED, _RAISED = 0.05, 0.09
"""Metres above rest: a phrase lasts while a wrist is above the first, and counts if one passes the second."""
_LEAST_SPAN = 0.06
_IN_PLACE, _LONGEST_HOLD = 0.04, 1.8
"""Metres and seconds: hands that stay this near one place for longer than this are in a posture."""
_LONGEST = 20 * RATE
_MARGIN = RATE // 2
_SMOOTHING, _SMOOTHING_RANGE = 0.05, (0.025, 0.14)
_LEAST_SWING = 0.004
_HIGHEST_SWING, _OPPOSED = 0.3, -0.6


class Phrase:
    """One gesture phrase, from frame `first` up to `stop`. With `swinging`, the arms only hang and swing in it."""

    def __init__(self, wrists: Wrists, first: int, stop: int, rest: float, *, swinging: bool = False) -> None:
        self.first, self.stop, self.swinging, self._rest = first, stop, swinging, rest
        before = max(0, first - _MARGIN)
        self._around, self._own = wrists.paths[:, before : stop + _MARGIN], slice(first - before, stop - before)
        self._seen = np.ones((2, stop - first), bool) if wrists.seen is None else wrists.seen[:, first:stop]
        smooth = self._smoothed(0.03)
        heights = smooth[..., UPWARD].max(0)
        # The hand is well on its way by the time that it counts as lifted.
        self._whole = slice(
            self._own.start - _falling(heights[self._own.start :: -1]),
            self._own.stop + _falling(heights[self._own.stop - 1 :]),
        )
        self.paths: Floats = smooth[:, self._own]
        self.from_rest_to_rest: Floats = smooth[:, self._whole]
        spans = np.linalg.norm(np.ptp(self.from_rest_to_rest, axis=1), axis=1) * (self._seen.mean(1) > 0.5)
        self.span, self.lead = float(spans.max()) + 1e-9, int(spans.argmax())
        shares = (spans / self.span) ** 2 + 1e-9
        self._shares = shares / np.linalg.norm(shares)

    @property
    def times(self) -> Floats:
        return np.arange(self.first, self.stop) / RATE

    @property
    def unsmoothed(self) -> Floats:
        return self._around[:, self._own]

    @property
    def weight(self) -> float:
        """The phrase's weight in the result, which is near 0 for a posture or a movement that barely is a phrase."""
        height = 1.0 if self.swinging else self.paths[..., UPWARD].max() - self._rest
        counts = ease((self.span - _LEAST_SPAN) / 0.12) * ease((height - _RAISED) / 0.06)
        return float(1e-3 + counts * (1 - 0.97 * self._posture))

    @cached_property
    def _posture(self) -> float:
        """1 if the arms are only put somewhere and left there, as when they are folded, and 0 for a gesture."""
        still = np.linalg.norm(self.paths - np.median(self.paths, axis=1, keepdims=True), axis=2).max(0) < _IN_PLACE
        return 0.0 if self.swinging else float(ease(still.sum() / RATE - _LONGEST_HOLD) * ease(still.mean() * 10 - 6))

    @cached_property
    def size(self) -> float:
        """The spatial extent (equations 3.1 to 3.3), as a mean logarithm over the frames with a wrist well up."""
        heights = (self.paths[..., UPWARD] - self._rest) * self._seen
        weights = 1e-9 + (self._seen if self.swinging else ease(heights / (heights.max() + 1e-9) * 2.5 - 0.75))
        radii = radius(*self.paths.transpose(2, 0, 1))
        return float(np.average(np.log(radii), weights=weights * radii**OUTER_COUNTS) / np.log(EXTENT_BASE))

    @property
    def speeds(self) -> Floats:
        return self._speeds_around[self._own]

    @cached_property
    def top_speed(self) -> float:
        return top_speed(self.speeds.tolist()) + 1e-9

    @property
    def pace(self) -> float:
        return pace(self.top_speed, self.span)

    @cached_property
    def accelerations(self) -> Floats:
        return np.asarray(np.gradient(self._speeds_around)[self._own] * RATE)

    @cached_property
    def joint_path(self) -> Floats:
        """The path of both wrists as one point in six dimensions, each weighted by its movement, at neutral size."""
        extent = 0.0 if self.swinging else float(np.clip(self.size - NEUTRAL_MEASURES.spatial_extent, -1, 0.7))
        paths = self._smoothed(min(0.8 * self._smoothing, _SMOOTHING))[:, self._own] * self._shares[:, None, None]
        return np.hstack(list(paths / np.power(SPREAD, extent)))

    def repeats(self) -> Repeats:
        path = self.joint_path
        return find_repeats(path, self.times, float(np.linalg.norm(np.ptp(path, axis=0))))

    def measures(self) -> Expressivity:
        """Return the phrase's raw measures.

        Power is how much harder the hand stops than it starts, and fluidity how evenly it keeps going.
        """
        cubes = np.gradient(self._speeds_around)[self._whole] ** 3
        return Expressivity(
            spatial_extent=self.size,
            temporal_extent=self.pace,
            repetition=0 if self.swinging else self.repeats().count,
            power=float(-cubes.sum() / (np.abs(cubes).sum() + 1e-15)),
            fluidity=math.log2(self.speeds.mean() / self.top_speed + 1e-6),
        )

    @cached_property
    def _smoothing(self) -> float:
        """The smoothing time in seconds, scaled by the tempo so that noise and blur weigh the same at any tempo."""
        seconds = _SMOOTHING
        for _ in range(2):
            speeds = self._speeds(seconds)[self._own].tolist()
            tempo = pace(top_speed(speeds), self.span) - NEUTRAL_MEASURES.temporal_extent
            seconds = float(np.clip(_SMOOTHING * math.pow(TEMPO_BASE, -tempo), *_SMOOTHING_RANGE))
        return seconds

    @cached_property
    def _speeds_around(self) -> Floats:
        return self._speeds(self._smoothing)

    def _speeds(self, smoothing: float) -> Floats:
        velocities = np.gradient(self._smoothed(smoothing), axis=1) * RATE
        return np.asarray(np.sqrt(np.einsum("s,sfa->f", self._shares**2, velocities**2)))

    def _smoothed(self, seconds: float) -> Floats:
        return np.asarray(gaussian_filter1d(self._around, seconds * RATE, axis=1, mode="nearest"))


def find_phrases(wrists: Wrists) -> list[Phrase]:
    """Split wrist paths into phrases. If no hand is lifted, use the arms' swing; with no swing, return none."""
    rest, count = wrists.rest_height, wrists.paths.shape[1]
    heights = gaussian_filter1d(wrists.paths[..., UPWARD] - rest, 0.05 * RATE, mode="nearest")
    heights = (heights if wrists.seen is None else heights * wrists.seen).max(0)
    edges = np.flatnonzero(np.diff(heights > _LIFTED, prepend=False, append=False)).reshape(-1, 2).tolist()
    pieces = [piece for first, stop in edges for piece in _pieces(heights, first, stop)]
    lifted = [Phrase(wrists, first, stop, rest) for first, stop in pieces if heights[first:stop].max() > _RAISED]
    phrases = [phrase for phrase in lifted if phrase.span > _LEAST_SPAN]
    if phrases and not (heights.max() < _HIGHEST_SWING and _swing_in_turn(wrists)):
        return phrases
    swings = [Phrase(wrists, *piece, rest, swinging=True) for piece in _pieces(heights, 0, count)]
    return [phrase for phrase in swings if phrase.span > _LEAST_SWING]


def _swing_in_turn(wrists: Wrists) -> bool:
    """Return whether the arms swing alternately, as they do in a walk."""
    left, right = wrists.paths[..., FORWARD] - wrists.paths[..., FORWARD].mean(1, keepdims=True)
    return bool(2 * (left * right).sum() < _OPPOSED * (left * left + right * right).sum())


def _pieces(heights: Floats, first: int, stop: int) -> Iterator[tuple[int, int]]:
    """Split a long stretch of frames where the hands are lowest, which keeps every distance map small."""
    while stop - first > _LONGEST:
        earliest = first + _LONGEST // 4
        cut = earliest + int(heights[earliest : earliest + _LONGEST // 2].argmin())
        yield first, cut
        first = cut
    if stop - first >= RATE // 4:
        yield first, stop


def _falling(heights: Floats) -> int:
    """Return the number of frames for which the heights keep falling."""
    return int(np.argmax(np.diff(heights, append=np.inf) > -0.001))


def median_of(phrases: list[Phrase], values: list[float]) -> float:
    """Return the weighted, interpolated median. A mean would tell more about which gestures were made than how."""
    order = np.argsort(values)
    weights = np.array([phrase.weight for phrase in phrases])[order]
    return float(np.interp(weights.sum() / 2, weights.cumsum() - weights / 2, np.array(values)[order]))


def extents_of(phrases: list[Phrase]) -> Floats:
    """Return the phrases' raw spatial and temporal measures."""
    return np.array([median_of(phrases, [getattr(each, name) for each in phrases]) for name in ("size", "pace")])
