"""Describes and carries out one job of `realact render`."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from rich.console import Console

from realact.base.errors import InputError
from realact.base.progress import track
from realact.realizers.stage_settings import StageSettings
from realact.web.render.output import write_sheet, write_video
from realact.web.render.renderer import Image, Size, Studio
from realact.web.render.shots import Camera, SheetCamera, Shot, Subject, check_video_length
from realact.web.render.soundtrack import heard, mix
from realact.web.render.text_overlay import letter
from realact.web.story_cast import CastAvatars

VIDEO_SUFFIX = ".webm"
SHEET_SUFFIXES = (".png", ".jpg", ".jpeg")
MAX_SHEET_PIXELS = 100_000_000

_VIDEO_SIZE, _TILE_SIZE = (540, 720), (240, 320)
_STORY_VIDEO_SIZE, _STORY_TILE_SIZE = (960, 540), (480, 270)
_SHEET_ASPECT = 1.5


@dataclass(frozen=True)
class RenderJob:
    """The options for rendering one video or contact sheet.

    The suffix of `out` decides which. `size` is that of one view; a video has its views side by side.
    """

    out: Path
    views: Sequence[str]
    size: Size | None
    quality: str
    fps: int
    tiles: int
    lettered: bool

    def __post_init__(self) -> None:
        if self.out.suffix.lower() not in (VIDEO_SUFFIX, *SHEET_SUFFIXES):
            raise InputError(f"{self.out}: name a .webm file for a video, or a .png or .jpg for a contact sheet.")

    @property
    def is_video(self) -> bool:
        return self.out.suffix.lower() == VIDEO_SUFFIX

    def camera(self, stage: Subject, start: float | None, duration: float | None) -> Camera:
        if not self.is_video:
            return SheetCamera(stage, self.tiles, start, duration)
        check_video_length((duration or 0) * self.fps)
        return Camera(stage, 1 / self.fps, start, duration)

    def render(
        self,
        shots: Sequence[Shot],
        stage: StageSettings,
        cast: CastAvatars | None = None,
        texts: dict[str, str] | None = None,
    ) -> None:
        """Draw the shots and write the file. A story's `cast`, if given, is drawn instead of the stage's avatar."""
        width, height = self._size_of_a_view(stage, cast)
        if not self.is_video and len(shots) * len(self.views) * width * height > MAX_SHEET_PIXELS:
            raise InputError(f"{self.out}: over {MAX_SHEET_PIXELS // 10**6} megapixels; give a smaller --size.")
        with Console(stderr=True).status("Starting the browser") as starting, Studio() as studio:
            # A sheet has few pictures, so it can afford the best even without a GPU.
            quality = "high" if self.quality == "auto" and not self.is_video else self.quality
            if cast:
                studio.load_cast(cast, quality)
            else:
                studio.load(stage, quality)
            starting.stop()
            pictures = self._pictures(studio, shots, texts or {}, (width, height))
            if self.is_video:
                lines, span = shots[0].sound, (shots[0].t, len(shots) / self.fps)
                sound = studio.encode_sound(mix(lines, *span)) if lines and heard(lines, *span) else None
                write_video(self.out, pictures, (width * len(self.views), height), self.fps, sound)
            else:
                columns = math.ceil(math.sqrt(_SHEET_ASPECT * len(shots) * height / (width * len(self.views))))
                write_sheet(self.out, list(pictures), [shot.label for shot in shots], _even(columns, len(shots)))

    def _size_of_a_view(self, stage: StageSettings, cast: CastAvatars | None) -> Size:
        video, tile = (_STORY_VIDEO_SIZE, _STORY_TILE_SIZE) if cast else (_VIDEO_SIZE, _TILE_SIZE)
        width, height = self.size or (video if self.is_video else tile)
        if stage.screen and not (self.size or cast) and "stage" in self.views:
            stretch = math.sqrt(stage.screen.width / stage.screen.height * height / width)
            width, height = round(width * stretch), round(height / stretch)
        # VP8 stores colour for blocks of two by two pixels.
        return (width + width % 2, height + height % 2) if self.is_video else (width, height)

    def _pictures(self, studio: Studio, shots: Sequence[Shot], texts: dict[str, str], size: Size) -> Iterator[Image]:
        for shot in track(shots, "pictures"):
            shown = shot.display.picture if shot.display else None
            picture = np.hstack([studio.draw(shot.pose, 0, v, size, shot.t, shot.ball, shown) for v in self.views])
            if self.lettered:
                letter(picture, shot, texts)
            yield picture


def _even(columns: int, tiles: int) -> int:
    """Return the number of columns, within one of `columns`, that leaves the fewest gaps in the last row."""
    return min((columns, columns - 1 or 1, columns + 1), key=lambda each: -tiles % each)
