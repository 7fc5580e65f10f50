"""Reads where a head points, from the face mesh or, roughly, from the body's pose.

Directions here are measured from the line to the camera. `ToStage.direction` makes them relative to the screen.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache

import numpy as np

from realact.messages.sensing import HeadDirection
from realact.sensors.vision.classifier import FITTED
from realact.sensors.vision.nets import Floats, length, rotation
from realact.sensors.vision.poses import EAR, NOSE, PoseLandmarks

WEIGHTS = FITTED / "head_direction.npy"
RIGHT_SIDE, LEFT_SIDE = [33, 234, 127], [263, 454, 356]
FOREHEAD, UNDER_NOSE = 10, 2
RIGID = [
    *(10, 151, 9, 8, 168, 6, 197, 195, 5, 4, 1, 2, 98, 327, 129, 358, 122, 351, 114, 343),  # forehead and nose
    *(33, 133, 362, 263, 130, 359, 143, 372, 116, 345, 117, 346, 118, 347),  # eye corners and cheekbones
    *(234, 454, 127, 356, 162, 389, 21, 251, 54, 284, 103, 332, 67, 297, 93, 323),  # outline, down to the ears
]
"""The landmarks that speech and expressions hardly move."""
BRIDGE = [1, 4, 5, 195, 197, 6]
DEGREES_PER_FACE = 70.0
"""The degrees of a nod that would move the nose by the width of the face."""
EARS_TO_NOSE = 0.5
"""How far the pose model puts the nose before the ears, as a share of the distance between them."""
SETTLING_SECONDS, FOLLOWING_SECONDS = 1.0, 0.4


class HeadFollower:
    """Reads the direction of one head in successive pictures.

    Speech, or a hand at the mouth, bends the mesh as a small nod would. In a real nod the nose also moves across
    the picture, so quick changes of pitch count only as far as the two agree.
    """

    def __init__(self) -> None:
        self._time, self._nose, self._read, self._pitch = -math.inf, 0.0, 0.0, 0.0

    def see(self, time: float, points: Floats) -> HeadDirection:
        direction, nose, step = from_mesh([points]), float(points[BRIDGE, 1].mean()), time - self._time
        if 0 < step < FOLLOWING_SECONDS:
            width = length(points[LEFT_SIDE[1]] - points[RIGHT_SIDE[1]])
            rise, turn = (self._nose - nose) / width * DEGREES_PER_FACE, direction.pitch - self._read
            if rise * turn > 0:
                self._pitch += math.copysign(min(abs(rise), 2 * abs(turn)), rise)
            self._pitch += (direction.pitch - self._pitch) * step / SETTLING_SECONDS
        else:
            self._pitch = direction.pitch
        self._time, self._nose, self._read = time, nose, direction.pitch
        return replace(direction, pitch=round(self._pitch, 1))


def from_mesh(views: Sequence[Floats], weights: Floats | None = None) -> HeadDirection:
    """Return the mean direction in one or more meshes of a face. tools/fit_heads.py fits the `weights`."""
    weights = _fitted() if weights is None else weights
    angles = []
    for points in views:
        features, mirror, roll = mesh_features(points)
        yaw, pitch = features @ weights
        angles.append((mirror * yaw, pitch, -mirror * math.degrees(roll)))
    yaw, pitch, roll = np.mean(angles, axis=0).round(1).tolist()
    return HeadDirection(yaw, pitch, roll)


def mesh_features(points: Floats) -> tuple[Floats, int, float]:
    """Return a mesh's features, -1 if it was read from a flipped picture or else 1, and its tilt in radians."""
    mirror = 1 if points[LEFT_SIDE[0], 0] >= points[RIGHT_SIDE[0], 0] else -1
    points = points * (mirror, 1, 1)
    across = points[LEFT_SIDE].sum(axis=0) - points[RIGHT_SIDE].sum(axis=0)
    roll = math.atan2(across[1], across[0])
    points[:, :2] = points[:, :2] @ rotation(roll)
    shape = points[RIGID] - points[RIGID].mean(axis=0)
    shape /= math.sqrt(np.square(shape).sum(axis=1).mean()) + 1e-9
    down = points[UNDER_NOSE] - points[FOREHEAD]
    turn, bow = math.atan2(-across[2], math.hypot(across[0], across[1])), math.atan2(down[2], down[1])
    # The mesh underestimates wide turns, and a turned head that looks up or down seems tilted.
    products = turn * roll, turn**3, turn * bow, turn**2, turn**2 * bow, bow * roll
    return np.concatenate([shape.ravel(), products, [1.0]]), mirror, roll


def from_pose(pose: PoseLandmarks) -> HeadDirection:
    """Return the rough direction, from where the nose is between the ears. It also tells a back from a front."""
    nose, left, right = pose.points[[NOSE, EAR, EAR + 1], 0].tolist()
    yaw = math.degrees(math.atan2((left + right) / 2 - nose, EARS_TO_NOSE * (left - right)))
    return HeadDirection(float(round(yaw)), 0.0, rough=True)


@cache
def _fitted() -> Floats:
    weights: Floats = np.load(WEIGHTS)
    return weights
