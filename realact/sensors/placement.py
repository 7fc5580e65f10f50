"""Describes where a sensor stands. This is the only module that converts its coordinates to stage space.

Sensor space is the Kinect's: metres from the lens, y up, z along the view, and x toward the right hand of
someone who faces it. A level sensor on the floor under the screen's centre sees stage space itself.
"""

import math
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from realact.base.settings import Settings
from realact.messages.sensing import HeadDirection, Vec3

EYE_HEIGHTS = 1.4, 1.7
"""A sensor between these heights is taken to be level with the character's eyes."""


@dataclass(frozen=True, slots=True)
class ToStage:
    """A callable transform from sensor space to stage space. `rows` is a rotation; `origin` is the sensor."""

    rows: tuple[Vec3, Vec3, Vec3]
    origin: Vec3

    def __call__(self, point: Vec3) -> Vec3:
        """Return the point in stage space, rounded to 0.1 mm to keep recordings small.

        Using round() would triple the cost.
        """
        x, y, z = point
        (a, b, c), (d, e, f), (g, h, i) = self.rows
        across, up, out = self.origin
        return (
            ((a * x + b * y + c * z + across) * 1e4 + 0.5) // 1 / 1e4,
            ((d * x + e * y + f * z + up) * 1e4 + 0.5) // 1 / 1e4,
            ((g * x + h * y + i * z + out) * 1e4 + 0.5) // 1 / 1e4,
        )

    def all(self, points: NDArray[np.float64]) -> NDArray[np.float64]:
        """Convert the columns of a (3, n) array, each to the very digits that a call gives."""
        (a, b, c), (x, y, z) = np.array(self.rows).T[:, :, None], points
        placed: NDArray[np.float64] = a * x + b * y + c * z + np.array(self.origin)[:, None]
        return np.floor(placed * 1e4 + 0.5) / 1e4

    def direction(self, seen: HeadDirection, head: Vec3) -> HeadDirection:
        """Return a direction that was measured from the line to this sensor as one from the line to the screen."""
        (x, y, z), (across, up, out) = head, self.origin
        eyes = min(max(up, EYE_HEIGHTS[0]), EYE_HEIGHTS[1])
        aside = math.atan2(across - x, z - out) - math.atan2(-x, z)
        above = math.atan2(up - y, math.hypot(across - x, z - out)) - math.atan2(eyes - y, math.hypot(x, z))
        yaw = (seen.yaw + math.degrees(aside) + 180) % 360 - 180
        # A rough direction has no pitch to correct.
        pitch = seen.pitch if seen.rough else min(max(seen.pitch + math.degrees(above), -90.0), 90.0)
        return replace(seen, yaw=round(yaw, 1), pitch=round(pitch, 1))


class Placement(Settings):
    """A sensor's position and orientation, in metres and degrees. Each kind of sensor has a default height.

    `offset` is from the screen's centre, to the right as the visitor sees it, and `forward` is out from the
    screen. `tilt` is positive upward, `turn` toward the side of positive offset, and `roll` lifts that side.
    """

    height: float | None = Field(None, ge=-5, le=20)
    tilt: float = Field(0.0, ge=-90, le=90)
    offset: float = Field(0.0, ge=-20, le=20)
    forward: float = Field(0.0, ge=-20, le=20)
    turn: float = Field(0.0, ge=-180, le=180)
    roll: float = Field(0.0, ge=-180, le=180)

    def to_stage(self, usual_height: float) -> ToStage:
        angles = map(math.radians, (self.roll, self.tilt, self.turn))
        (cos_r, sin_r), (cos_t, sin_t), (cos_y, sin_y) = ((math.cos(a), math.sin(a)) for a in angles)
        up = (cos_t * sin_r, cos_t * cos_r, sin_t)
        side = (cos_r, -sin_r, 0.0)
        ahead = (-sin_t * sin_r, -sin_t * cos_r, cos_t)
        rows = (_mix(cos_y, side, sin_y, ahead), up, _mix(-sin_y, side, cos_y, ahead))
        height = usual_height if self.height is None else self.height
        return ToStage(rows, (self.offset, height, self.forward))


def _mix(share_a: float, a: Vec3, share_b: float, b: Vec3) -> Vec3:
    return share_a * a[0] + share_b * b[0], share_a * a[1] + share_b * b[1], share_a * a[2] + share_b * b[2]
