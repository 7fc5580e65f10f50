"""The [stage.look] and [stage.pictures] tables: what a site puts around its character."""

import re
from collections.abc import Collection
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field

from realact.base.settings import Settings, SitePath
from realact.messages.sensing import Vec3
from realact.messages.world import EMPTY_ROOM

PICTURE_TYPES = {
    ".png": "image/png",
    ".jpg": "image/jpeg",
    ".jpeg": "image/jpeg",
    ".webp": "image/webp",
    ".avif": "image/avif",
    ".gif": "image/gif",
    ".svg": "image/svg+xml",
}
VIDEO_TYPES = {".mp4": "video/mp4", ".webm": "video/webm"}
FONT_TYPES = {".woff2": "font/woff2", ".woff": "font/woff", ".ttf": "font/ttf", ".otf": "font/otf"}

BESIDE_BODY = 0.5
"""The distance from the screen's middle to a picture's nearer edge, unless the site places it."""
WALL_METRES = 0.5


def _of_type(suffixes: Collection[str], file: Path) -> Path:
    if file.suffix.lower() not in suffixes:
        raise ValueError(f"the stage cannot use '{file.name:.60}' here; save it as {', '.join(suffixes)}.")
    return file


def _colour(written: str) -> str:
    if not (found := re.fullmatch(r"#?([0-9a-f]{3}|[0-9a-f]{6})", written.strip().lower())):
        raise ValueError(f"'{written:.60}' is not a colour; write it in hexadecimal, such as \"#1a3c5e\".")
    return "#" + "".join(digit * (6 // len(found[1])) for digit in found[1])


Colour = Annotated[str, AfterValidator(_colour)]
PictureFile = Annotated[SitePath, AfterValidator(partial(_of_type, PICTURE_TYPES))]


class Colours(Settings):
    """The page's colours. `panel` is that of cards, captions and buttons, and `text` and `accent` go on it."""

    background: Colour | None = None
    panel: Colour | None = None
    text: Colour | None = None
    accent: Colour | None = None


class Light(Settings):
    """The light on the character. What is left out follows the backdrop. `side` is as the visitor sees it."""

    colour: Colour | None = None
    brightness: float | None = Field(None, ge=0.2, le=2)
    side: Literal["left", "right"] | None = None


class Look(Settings):
    """A site's backdrop, logo and styles. `files` are the fonts and pictures that the `stylesheet` names."""

    backdrop: Annotated[SitePath, AfterValidator(partial(_of_type, PICTURE_TYPES | VIDEO_TYPES))] | None = None
    logo: PictureFile | None = None
    stylesheet: Annotated[SitePath, AfterValidator(partial(_of_type, [".css"]))] | None = None
    files: tuple[Annotated[SitePath, AfterValidator(partial(_of_type, FONT_TYPES | PICTURE_TYPES))], ...] = ()
    colours: Colours = Colours()
    light: Light = Light()


class Picture(Settings):
    """A picture beside the character, which shows `always` or when a step names it.

    It fits a square of `size` metres. `at` is that square's middle: metres to the visitor's right of the screen's
    middle, and above the floor. Without it, the picture hangs at head height on the visitor's `side`.
    """

    file: PictureFile
    side: Literal["left", "right"] = "left"
    at: tuple[Annotated[float, Field(ge=-15, le=15)], Annotated[float, Field(ge=0, le=20)]] | None = None
    size: float = Field(0.5, ge=0.05, le=10)
    always: bool = False

    @property
    def middle(self) -> tuple[float, float]:
        return self.at or ((BESIDE_BODY + self.size / 2) * (-1 if self.side == "left" else 1), 1.6)

    @property
    def target(self) -> Vec3:
        """The point to aim at: where the visitor sees the picture, but a little behind the character."""
        (x, y), (_, eye_height, distance) = self.middle, EMPTY_ROOM.targets["visitor"]
        factor = 1 + WALL_METRES / distance
        return x * factor, eye_height + (y - eye_height) * factor, -WALL_METRES
