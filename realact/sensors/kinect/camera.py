"""The interface that every depth camera implements. All points are in sensor space."""

import math
from dataclasses import dataclass
from typing import Protocol

from realact.messages.sensing import Hand, Unseen, Vec3
from realact.sensors.placement import Placement
from realact.sensors.vision.nets import Image

USUAL_HEIGHT = 1.0


@dataclass(frozen=True, slots=True)
class TrackedSkeleton:
    """One person as a depth camera tracks them. The colour picture usually overrides the camera's hand states."""

    track: int
    joints: dict[str, Vec3]
    left_hand: Hand | Unseen = Unseen.ABSENT
    right_hand: Hand | Unseen = Unseen.ABSENT


@dataclass(frozen=True, slots=True)
class FloorPlane:
    """The floor as a camera measures it: the up direction and, if it can tell, how far below it the floor is."""

    up: Vec3
    below: float | None = None

    def fill_in(self, placement: Placement) -> Placement:
        """Return the placement with the height, tilt and roll that this floor implies.

        A placement that has a height was measured or calibrated, and is returned unchanged.
        """
        if placement.height is not None:
            return placement
        x, y, z = self.up
        tilt, roll = math.degrees(math.atan2(z, math.hypot(x, y))), math.degrees(math.atan2(x, y))
        found = {"height": self.below, "tilt": placement.tilt or tilt, "roll": placement.roll or roll}
        return placement.model_copy(update=found)


class DepthCamera(Protocol):
    """A camera that tracks skeletons. Constructing one loads its library.

    Any failure is a RunError with the remedy, after which the process is restarted.
    """

    floor: FloorPlane | None

    def start(self) -> None: ...

    def skeletons(self) -> list[TrackedSkeleton]:
        """Wait for the next frame, and return its skeletons."""

    def picture(self) -> Image | None:
        """Return the current frame's colour picture. It is large, so ask only if it will be used."""

    def to_pixel(self, point: Vec3) -> tuple[float, float]:
        """Project a point into the colour picture. The result is not finite if the camera cannot do so."""
