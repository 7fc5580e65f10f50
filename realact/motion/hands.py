"""Hand shapes, as rotations of the left hand's fifteen finger joints."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from realact.motion.algebra import Quat, Vec, about, add, multiply, rotate, scale, unit
from realact.motion.definitions import Curls, HandShape
from realact.motion.skeleton import Skeleton

Angles = tuple[float, float, float, float]
"""Degrees. A finger: three flexions and its spread towards the thumb. The thumb: its roll towards the palm,
its sweep towards the fingers and two flexions."""

_CLENCHED: Angles = (88, 95, 58, 0)
_THUMB_OVER: Angles = (74, -30, 52, 60)
_SHAPES: dict[HandShape, tuple[Angles, ...]] = {
    "relaxed": ((32, 16, 12, 12), (12, 22, 10, 2), (18, 28, 12, 0), (23, 33, 14, -1), (27, 36, 16, -3)),
    "open": ((10, -2, 2, -4), (0, 3, 2, 8), (0, 3, 2, 0), (1, 3, 2, -7), (2, 4, 2, -16)),
    "flat": ((2, 20, 4, 0), (3, 4, 2, 0), (3, 4, 2, 0), (3, 4, 2, 0), (3, 4, 2, -2)),
    "cup": ((10, 20, 8, 8), (20, 16, 8, 0), (22, 20, 10, 0), (25, 22, 10, 0), (28, 22, 10, -2)),
    "claw": ((30, 5, 15, 20), (8, 48, 30, 7), (10, 52, 32, 0), (12, 54, 32, -5), (14, 52, 32, -11)),
    "loose_fist": ((42, 12, 22, 26), (42, 60, 30, 0), (54, 70, 34, 0), (62, 74, 36, 0), (68, 74, 36, 0)),
    "fist": (_THUMB_OVER, _CLENCHED, _CLENCHED, _CLENCHED, _CLENCHED),
    "point": ((58, -8, 44, 44), (0, 0, 0, 0), (78, 92, 52, 0), _CLENCHED, _CLENCHED),
    "scissors": ((80, -34, 62, 48), (0, 0, 0, 14), (0, 0, 0, -11), _CLENCHED, _CLENCHED),
    "thumb_up": ((0, -26, -8, -18), _CLENCHED, _CLENCHED, _CLENCHED, _CLENCHED),
    "pinch": ((52, 8, 10, 10), (38, 30, 14, 0), (66, 80, 40, 0), (78, 88, 48, 0), (82, 88, 48, 0)),
}
_FINGERS = ("Index", "Middle", "Ring", "Pinky")
_CONVERGENCE = (0.08, 0.0, -0.08, -0.17)
"""Fingers turn towards the middle of the palm as they close, by this share of their flexion."""
_X, _Y, _PALMWARD = (1.0, 0.0, 0.0), (0.0, 1.0, 0.0), (0.0, 0.0, -1.0)
_THUMB_HINGE = unit((0.35, 1.0, -0.35))


@dataclass(frozen=True, slots=True)
class HandPose:
    """A hand shape: `rotations` are 15 quaternions in a row, and `tip` is the furthest fingertip from the wrist."""

    rotations: tuple[float, ...]
    tip: Vec


@lru_cache(maxsize=256)
def shape_hand(shape: HandShape | Curls, skeleton: Skeleton) -> HandPose:
    thumb, *fingers = np.radians(_SHAPES[shape] if isinstance(shape, str) else _curled(shape)).tolist()
    joints = _thumb(*thumb)
    tips = []
    for name, convergence, angles in zip(_FINGERS, _CONVERGENCE, fingers, strict=True):
        finger = _finger(convergence, *angles)
        joints += finger
        tips.append(_fingertip(skeleton, name, finger))
    return HandPose(tuple(component for joint in joints for component in joint), max(tips))


def _curled(curls: Curls) -> list[list[float]]:
    return [
        [straight + curl * (closed - straight) for straight, closed in zip(flat, fist, strict=True)]
        for curl, flat, fist in zip(curls, _SHAPES["flat"], _SHAPES["fist"], strict=True)
    ]


def _thumb(roll: float, sweep: float, first: float, second: float) -> list[Quat]:
    return [multiply(about(_X, roll), about(_Y, sweep)), about(_THUMB_HINGE, first), about(_THUMB_HINGE, second)]


def _finger(convergence: float, first: float, second: float, third: float, spread: float) -> list[Quat]:
    knuckle = multiply(about(_X, convergence * first), multiply(about(_Y, -spread), about(_PALMWARD, first)))
    return [knuckle, about(_PALMWARD, second), about(_PALMWARD, third)]


def _fingertip(skeleton: Skeleton, name: str, joints: list[Quat]) -> Vec:
    offsets = [skeleton.offset(f"LeftHand{name}{number}") for number in "123"]
    tip = scale(offsets[-1], 1.05)
    for offset, joint in zip(reversed(offsets), reversed(joints), strict=True):
        tip = add(offset, rotate(joint, tip))
    return tip
