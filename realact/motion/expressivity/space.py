"""Applies spatial extent (equation 2.1), keeping the wrists within reach and outside the trunk."""

import numpy as np

from realact.character.expressivity_scales import ARM, EXTENT_BASE, SPREAD
from realact.motion.algebra import ease
from realact.motion.expressivity.wrists import FORWARD, OUT, UPWARD, Wrists
from realact.motion.pose import Floats

_BETWEEN_HANDS = 0.04
"""This much on each side of the midline is left alone, so that hands that meet still meet."""
_FURTHEST, _NEAREST = 0.97 * ARM, 0.3 * ARM
_STRAIGHTENS = 0.6
"""The share of its slack that an arm gives up. With all of it gone, a push or a pump would have no stroke left."""
_TRUNK_HALF_WIDTH, _TRUNK_DEPTH = 0.23, 0.22
_SOFTNESS = 0.03
_BESIDE_HIPS = 0.19


class SpatialScaler:
    """Moves the wrists of one clip. With `swinging`, its arms only hang, and go out and swing further."""

    def __init__(self, wrists: Wrists, *, swinging: bool = False) -> None:
        self._rest, self._shoulder = wrists.rest_height, np.array([wrists.shoulder, ARM, 0.0])
        self._centre = wrists.paths.mean(1, keepdims=True) if swinging else None

    def raised(self, paths: Floats) -> Floats:
        """Return how far each hand is raised, from 0 for one that hangs, and is left there, to 1."""
        return np.asarray(ease((paths[..., UPWARD] - self._rest - 0.02) / 0.22))

    def spread(self, paths: Floats, gain: float) -> Floats:
        if self._centre is None:
            scaled = paths.copy()
            scaled[..., OUT] = np.maximum(paths[..., OUT] - _BETWEEN_HANDS, 0.0)
            moved = paths + scaled * (np.power(SPREAD, gain) - 1) * self.raised(paths)[..., None]
            deeper = np.maximum(_depth_in_trunk(moved) - np.maximum(_depth_in_trunk(paths), 0.0), 0.0)
            moved[..., FORWARD] += deeper * deeper / (deeper + _SOFTNESS)
        else:
            moved = self._centre + (paths - self._centre) * EXTENT_BASE**gain
            beside_hips = np.minimum(paths[..., OUT], _BESIDE_HIPS)
            moved[..., OUT] = np.maximum(paths[..., OUT] * EXTENT_BASE**gain, beside_hips)
        return self._within_reach(paths, moved)

    def _within_reach(self, paths: Floats, moved: Floats) -> Floats:
        """Limit the move smoothly as the arm nears being straight or folded, so that the elbow never snaps."""
        before, after = (np.linalg.norm(each - self._shoulder, axis=-1) + 1e-9 for each in (paths, moved))
        room = np.maximum(np.where(after > before, _STRAIGHTENS * (_FURTHEST - before), before - _NEAREST), 1e-6)
        reached = before + room * np.tanh((after - before) / room)
        return np.asarray(self._shoulder + (moved - self._shoulder) * (reached / after)[..., None])


def _depth_in_trunk(paths: Floats) -> Floats:
    """Return how far forward a wrist must go to clear the trunk and the head. It is negative if it is clear."""
    return np.asarray(_TRUNK_DEPTH * (1 - (paths[..., OUT] / _TRUNK_HALF_WIDTH) ** 2) - paths[..., FORWARD])
