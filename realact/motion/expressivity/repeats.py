"""Counts repeated strokes by the thesis's distance map and top-hats (section 3.4.3).

The map here runs over steps of equal length along the path, not over frames. Holds then take no room in it, and a
repeat that is quicker than its stroke, which defeats Fourier and autocorrelation, lines up exactly.
"""

import math
from dataclasses import dataclass

import numpy as np
from scipy.ndimage import black_tophat, minimum_filter1d, uniform_filter1d

from realact.motion.pose import Floats

# All stand-ins, in steps unless they say otherwise: the thesis gives only its window, of 0.4 s.
_STEPS_PER_SPAN, _STEP_METRES = 60, (0.008, 0.02)
_WINDOW, _ELEMENT, _LONGEST_DELAY = 9, 21, 180
_LEAST_DEPTH, _SAME_WAY = 1.6, 0.55
_MISMATCH = 0.65
"""How far off a repeat may be, as a share of the depth of its valley in the map."""
_LONGEST_SECONDS = 4.0


@dataclass(frozen=True, slots=True)
class Repeats:
    """The repeated strokes found in one gesture.

    `passes` has the times at which the hand goes through the stroke: one more than the repeats, or none.

    `distances` is the map, (steps, delays) in steps, and `blobs` marks the repeats in it.
    """

    passes: tuple[float, ...]
    distances: Floats
    blobs: Floats

    @property
    def count(self) -> int:
        return max(0, len(self.passes) - 1)


def find_repeats(path: Floats, times: Floats, span: float) -> Repeats:
    """Find the repeated strokes in `path`, which is (frames, coordinates) of one gesture of size `span`."""
    step = float(np.clip(span / _STEPS_PER_SPAN, *_STEP_METRES))
    times, points = _in_equal_steps(path / step, times)
    rows, delays = np.arange(len(points)), np.arange(min(len(points), _LONGEST_DELAY))
    later = np.minimum(rows[:, None] + delays, rows[-1])
    distances = uniform_filter1d(np.linalg.norm(points[later] - points[:, None], axis=2), _WINDOW, axis=0)
    # The top-hat finds valleys, so it is the black one: along the delay, and along the diagonal.
    upright = black_tophat(distances, size=(1, _ELEMENT), mode="nearest")
    sheared = distances[np.maximum(rows[:, None] - delays, 0), delays]
    diagonal = black_tophat(sheared, size=(1, _ELEMENT), mode="nearest")[later, delays]
    depth = np.sqrt(upright * diagonal)
    blobs = (depth > _LEAST_DEPTH) & (distances < _MISMATCH * depth)
    blobs &= (later - rows[:, None] > _WINDOW) & (times[later] - times[:, None] < _LONGEST_SECONDS)
    # Where the hand turns, the way there and the way back look alike.
    headings = (points[np.minimum(rows + 2, rows[-1])] - points[np.maximum(rows - 2, 0)]) / 4
    same_way = np.einsum("rc,rdc->rd", headings, headings[later]) > _SAME_WAY
    returns = blobs & same_way & (distances == minimum_filter1d(distances, 5, axis=1))
    return Repeats(tuple(times[_longest_chain(later, returns)].tolist()), distances, blobs)


def _in_equal_steps(path: Floats, times: Floats) -> tuple[Floats, Floats]:
    """Resample a path at points one unit apart in a straight line, so that a hand that only trembles takes no step."""
    fine = np.linspace(times[0], times[-1], 8 * len(times))
    dense = np.transpose([np.interp(fine, times, axis) for axis in path.T])
    kept, points = [0], dense.tolist()
    for index, point in enumerate(points):
        if math.dist(point, points[kept[-1]]) >= 0.95:
            kept.append(index)
    return fine[kept], dense[kept]


def _longest_chain(later: Floats, returns: Floats) -> list[int]:
    """Return the longest chain from each pass to the very next. Counting blobs would give three for two repeats."""
    first = returns.argmax(1)
    following = {int(row): int(later[row, first[row]]) for row in np.flatnonzero(returns.any(1))}
    lengths: dict[int, int] = {}
    for row in reversed(following):
        lengths[row] = 1 + lengths.get(following[row], 0)
    if not lengths:
        return []
    most = max(lengths.values())
    longest = sorted(row for row, count in lengths.items() if count == most)
    chain = [longest[len(longest) // 2]]
    while chain[-1] in following:
        chain.append(following[chain[-1]])
    return chain
