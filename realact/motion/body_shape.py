"""The body's volume around a skeleton: the solids that hands stay out of, and the spots that they touch.

Everything is in body space: the room as it is for a body that stands upright at the origin. Spots are those
for the left hand; the right hand works in a mirror. The thicknesses were measured on the built-in meshes.
"""

from dataclasses import dataclass
from functools import cache
from math import cos, radians

from realact.motion.algebra import Num, Vec, add, clamp, ease, ever, length, subtract
from realact.motion.definitions import Spot
from realact.motion.skeleton import Skeleton, load_skeleton

AUTHORED_REACH = 0.5
"""Gestures are written for an arm of this length, from shoulder to wrist."""

_TIGHTEST_ELBOW, _STRAIGHTEST_ELBOW = radians(146), radians(10)
_FRONT, _BACK = 0.156, -0.105
_MIDDLE = (_FRONT + _BACK) / 2
_WIDENING = 0.83
"""The waist's width as a share of the hips'."""
_CLEAR_AHEAD = _MIDDLE + (_FRONT - _MIDDLE) / (0.5 + 0.5 * _WIDENING)


@dataclass(frozen=True, slots=True)
class Solid:
    """A rounded box: between an ellipsoid and a cuboid."""

    radii: Vec
    squareness: float

    def escape(self, point: Vec, margin: float) -> Vec | None:
        """Return the move that takes `point`, given from the centre, to `margin` outside, or None if it is clear."""
        x, y, z = point
        width, height, depth = self.radii
        power = self.squareness
        across, up, forward = abs(x) / (width + margin), abs(y) / (height + margin), abs(z) / (depth + margin)
        if not ever((across < 1.0) & (up < 1.0) & (forward < 1.0)):
            return None
        level = across**power + up**power + forward**power
        if not ever(level < 1.0):
            return None
        push = clamp(level, 1e-3, 1.0) ** (-1.0 / power) - 1.0
        return x * push, y * push, z * push


class BodyShape:
    """The measurements, collision solids and touch spots of the body on one skeleton."""

    def __init__(self, skeleton: Skeleton) -> None:
        at = skeleton.rest_position
        self.skeleton = skeleton
        self.hips, self.chest, self.eye = at("Hips"), at("Spine2"), at("LeftEye")
        self.collar, self.shoulder = at("LeftShoulder"), at("LeftArm")
        self.collarbone = skeleton.offset("LeftArm")
        self.upper_arm: float = length(skeleton.offset("LeftForeArm"))
        self.forearm: float = length(skeleton.offset("LeftHand"))
        self.reach = self.upper_arm + self.forearm
        self.shortest, self.longest = (
            limb_span(self.upper_arm, self.forearm, flexion) for flexion in (_TIGHTEST_ELBOW, _STRAIGHTEST_ELBOW)
        )
        self.palm: float = length(skeleton.offset("LeftHandMiddle1"))
        self.skull: Vec = (0.0, self.eye[1], self.eye[2] - 0.062)
        self.head_to_skull = subtract(self.skull, at("Head"))
        self.head = Solid((0.074, 0.112, 0.088), 2.3)
        self._waist = at("LeftUpLeg")[0] + 0.064
        self._ribs = self.shoulder[1] - 0.17
        self._trunk = Solid((self._waist, at("Neck")[1] - self._ribs, _FRONT - _MIDDLE), 2.6)
        self.spots = self._spots(at("Neck"))

    def escape_trunk(self, point: Vec, margin: float) -> Vec | None:
        """Return the move that takes `point` to `margin` outside the trunk, or None if it is clear.

        The trunk is a column that widens at the hips and is rounded off at the shoulders.
        """
        x, y, z = point
        # Most hands are well beside the trunk or in front of it.
        if type(x) is type(z) is float and (_WIDENING * x > self._waist + margin or z > _CLEAR_AHEAD + 1.1 * margin):
            return None
        narrowing = 1.0 - (1.0 - _WIDENING) * clamp((self.hips[1] + 0.1 - y) / 0.2, 0.0, 1.0)
        inside = x * narrowing, clamp(y - self._ribs, 0.0), (z - _MIDDLE) * (0.5 + 0.5 * narrowing)
        return self._trunk.escape(inside, margin)

    def hips_share(self, height: Num) -> Num:
        """Return how much a hand at this height follows the hips rather than the chest."""
        return 0.85 * ease((self.chest[1] - height) / (self.chest[1] - self.hips[1] - 0.05))

    def _spots(self, neck: Vec) -> dict[Spot, Vec]:
        out, height, forward = self.shoulder
        beside = self._waist + 0.072
        hanging = ((0.975 * self.reach) ** 2 - (beside - out) ** 2) ** 0.5
        return {
            "crown": add(self.skull, (0.058, 0.076, 0.0)),
            "forehead": add(self.skull, (0.02, 0.05, 0.084)),
            "ear": add(self.skull, (0.084, -0.015, -0.005)),
            "chin": add(self.skull, (0.0, -0.106, 0.076)),
            "neck": add(neck, (-0.076, 0.034, 0.028)),
            "chest": (0.0, height - 0.06, _FRONT),
            "belly": (0.0, self.hips[1] + 0.12, _FRONT),
            "hip": (self._waist + 0.012, self.hips[1] + 0.07, 0.04),
            "side": (beside, height - hanging - 0.008, forward + 0.035),
            "other_arm": (-out - 0.03, height - 0.17, forward + 0.085),
        }


def limb_span(upper: float, lower: float, flexion: float) -> float:
    """Return the distance between the ends of two bones that meet at this flexion."""
    return float((upper * upper + lower * lower + 2 * upper * lower * cos(flexion)) ** 0.5)


@cache
def load_body_shape(skeleton: str) -> BodyShape:
    return BodyShape(load_skeleton(skeleton))
