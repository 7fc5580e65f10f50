"""Chooses which way a reaction moves the body: toward a stimulus or out of its way. All sizes are stand-ins."""

from math import atan2, copysign, cos, hypot, pi, sin
from typing import NamedTuple

from realact.motion.algebra import Vec, clamp, ease
from realact.motion.pose import Floats
from realact.motion.torso import body_pose

_HIPS_SHARE = 0.58
"""Of a stride. The weight ends up mostly on the foot that stepped."""


class Bearing(NamedTuple):
    """A stimulus's direction in radians: round from ahead toward its side, up to a half turn, and above level."""

    around: float
    above: float

    @classmethod
    def of(cls, from_the_eyes: Vec) -> "Bearing":
        """Return the bearing of a point seen from the eyes. What is nearly overhead counts as ahead."""
        x, y, z = from_the_eyes
        return cls(atan2(abs(x), z) * ease(hypot(x, z) / max(0.3 * y, 0.01)), atan2(y, hypot(x, z)))


class BodyShift(NamedTuple):
    """A shift of the body: a direction over the floor, the stride that way in hip heights, and degrees of lean."""

    left: float = 0.0
    forward: float = 0.0
    stride: float = 0.0
    lean: float = 0.0

    def step(self, hips_height: float) -> tuple[float, float]:
        """Return the step in metres to the left, and forward."""
        return self.left * self.stride * hips_height, self.forward * self.stride * hips_height

    def pose(self, hips_height: float) -> Floats:
        left, forward = self.step(hips_height)
        return body_pose(
            hips_side=-_HIPS_SHARE * left,
            hips_forward=_HIPS_SHARE * forward,
            lean=self.lean * self.forward,
            side_bend=-self.lean * self.left,
            hips_tilt=-0.25 * self.lean * self.left,
        )


def toward(bearing: Bearing, side: float, spare: float) -> BodyShift:
    """Return the body's shift toward a stimulus. `side` is 1 for one on the left and -1 on the right.

    Under one that falls, a body with metres of reach to `spare` leans back, to keep the hand from its face.
    """
    level, around = cos(bearing.above), min(bearing.around, pi / 2)
    return BodyShift(
        side * sin(around), cos(around) - (1 - level) * clamp(2.2 + 25 * spare, 1.0, 4.0), 0.15 * level**2, 6.0
    )


def away(bearing: Bearing, side: float, *, flies: bool) -> BodyShift:
    near, ahead = sin(bearing.around), cos(bearing.around)
    if not flies and bearing.above < pi / 4:
        return BodyShift(-side * near, -ahead, 0.28, 16.0)
    # Straight back would keep it in the way of what flies, so it goes across that way too.
    across = (-1.0, 0.0) if near < 0.4 else (abs(ahead), -copysign(near, ahead))
    retreat = 0.25 + 0.65 * near
    near, ahead = across[0] - retreat * near, across[1] - retreat * ahead
    # What falls goes past the whole body, not only the head.
    stride = 0.38 + 0.12 * ease(bearing.above)
    return BodyShift(side * near / hypot(near, ahead), ahead / hypot(near, ahead), stride, 20.0)
