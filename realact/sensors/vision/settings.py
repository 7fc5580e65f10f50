"""The keys of a [[sensors]] table that concern cameras, videos and photos."""

import math
from typing import Annotated, Literal

from pydantic import Field

from realact.base.settings import SitePath
from realact.sensors.placement import Placement

VIDEO_SUFFIXES = (
    *(".mp4", ".m4v", ".mov", ".mkv", ".webm", ".avi", ".wmv", ".flv", ".ogv", ".3gp"),
    *(".mpg", ".mpeg", ".mts", ".m2ts", ".ts", ".gif"),
)
PHOTO_SUFFIXES = (".jpg", ".jpeg", ".jfif", ".png", ".webp", ".bmp", ".tif", ".tiff", ".avif")
USUAL_FPS = 30.0

Backend = Literal["any", "v4l2", "dshow", "avfoundation"]
Pixels = Annotated[int, Field(ge=120, le=8192)]


class CameraSettings(Placement):
    """The settings of a camera, a video or a photo."""

    mirrored: bool = False
    """Whether the pictures arrive as a mirror shows them."""
    rotate: Literal[0, 90, 180, 270] = 0
    """Degrees clockwise that make the pictures upright."""
    field_of_view: float = Field(65.0, ge=20, le=150)
    """Degrees across the picture's diagonal. Distances depend on it."""
    people: int = Field(4, ge=1, le=10)
    every_frame: bool = False
    """Run every model on every picture, whatever the engine's Interest."""
    backend: Backend = "any"
    device: SitePath | None = None
    """A camera's path, which unlike its number survives replugging."""
    resolution: tuple[Pixels, Pixels] = (1280, 720)
    fps: float = Field(USUAL_FPS, ge=5, le=120)

    def focal_pixels(self, width: int, height: int) -> float:
        """Return the lens's focal length in pixels, for pictures of this size."""
        return math.hypot(width / 2, height / 2) / math.tan(math.radians(self.field_of_view) / 2)
