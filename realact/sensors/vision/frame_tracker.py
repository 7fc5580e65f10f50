"""The interface between a camera and whatever finds people in its pictures."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Protocol

from realact.messages.sensing import Frame, Interest

if TYPE_CHECKING:
    from realact.sensors.vision.nets import Image


class FrameTracker(Protocol):
    """The interface of a tracker that turns pictures into Frames."""

    def load(self) -> None: ...

    def look(self, image: "Image", time: float, interest: Interest) -> Frame | None: ...


TrackerFactory = Callable[[], FrameTracker]
"""Given as `tracker`, it takes the place of the usual Tracker. It must pickle."""
