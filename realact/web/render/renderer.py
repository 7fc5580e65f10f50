"""Turns poses into pictures, and encodes a video's sound."""

import json
from base64 import b64decode, b64encode
from collections.abc import Iterable
from contextlib import ExitStack
from typing import Self

import cv2
import numpy as np
from numpy.typing import NDArray

from realact.base.errors import InputError, RunError
from realact.messages.sensing import Vec3
from realact.realizers.stage_settings import StageSettings
from realact.web.avatar import open_avatar
from realact.web.look import look_setup
from realact.web.render.page import PageError, RenderPage
from realact.web.render.shots import Posed
from realact.web.render.soundtrack import Samples
from realact.web.render.webm import OPUS_PACKET_SECONDS, OPUS_RATE, Opus
from realact.web.story_cast import CastAvatars

Image = NDArray[np.uint8]
"""Rows of blue, green and red, as OpenCV has them."""

Size = tuple[int, int]
"""Width and height in pixels."""


class Studio:
    """A hidden browser that stays open from picture to picture. Use it in a `with` block."""

    def __enter__(self) -> Self:
        self._stack = ExitStack()
        self._page = self._stack.enter_context(RenderPage.open())
        self._loaded: tuple[StageSettings | CastAvatars, str] | None = None
        return self

    def __exit__(self, *_: object) -> None:
        self._stack.close()

    def load(self, stage: StageSettings | str = "woman", quality: str = "high") -> None:
        """Put an avatar on the stage: the one in these settings, or one given by name or path."""
        stage = StageSettings.from_table({"avatar": stage}, "avatar") if isinstance(stage, str) else stage
        if self._loaded == (stage, quality):
            return
        avatar, self._loaded = open_avatar(stage), None
        url, screen = self._page.offer(avatar.file), stage.screen and stage.screen.model_dump()
        try:
            self._page.ask(type="loadLook", setup=look_setup(stage, self._page.offer), screen=screen)
        except PageError as error:
            raise InputError(f"{self._page.offered(str(error))}: the browser cannot show it; save it again.") from error
        self._load(str(avatar.file), url=url, description=avatar.description, quality=quality, screen=screen)
        self._loaded = stage, quality

    def load_cast(self, cast: CastAvatars, quality: str) -> None:
        """Put a story's whole cast on the stage. Each pose that is drawn must then cover the whole cast."""
        self._page.ask(type="loadLook", setup=None)
        self._load("the cast's avatar", cast=cast.describe(self._page.offer), quality=quality)
        self._loaded = cast, quality

    def _load(self, what: str, **request: object) -> None:
        try:
            self._page.ask(type="load", **request)
        except PageError as error:
            if "WebGL" in str(error):
                raise RunError(f"the browser cannot draw ({error}); update it or its GPU driver.") from error
            raise InputError(f"{what}: it could not be loaded ({error}); export it again.") from error

    def encode_sound(self, parts: Iterable[Samples]) -> Opus:
        """Encode sound with the browser's own encoder, so that no other program is needed."""
        try:
            self._page.ask(type="beginSound", rate=OPUS_RATE, packetSeconds=OPUS_PACKET_SECONDS)
            for part in parts:
                self._page.ask(type="addSound", samples=b64encode(part.astype("<f4").tobytes()).decode())
            head, *packets = map(b64decode, json.loads(self._page.ask(type="endSound")))
        except PageError as error:
            raise RunError(f"the browser cannot encode the sound ({error}); update it.") from error
        return Opus(head, packets)

    def draw(
        self,
        clip: Posed,
        index: int,
        view: str,
        size: Size,
        now: float = 0.0,
        ball: Vec3 | None = None,
        picture: str | None = None,
    ) -> Image:
        """Draw one pose of the loaded avatar, beside the site's `picture` of that name.

        `now`, in seconds, lets a VRM's hair swing and a video backdrop play from frame to frame.
        """
        if not self._loaded:
            self.load()
        width, height = size
        pose = b64encode(clip.frame_bytes(index)).decode()
        pixels = self._page.ask(
            type="draw", pose=pose, now=now, view=view, width=width, height=height, ball=ball, picture=picture
        )
        bottom_up = np.frombuffer(pixels, np.uint8).reshape(height, width, 4)
        return np.asarray(cv2.flip(cv2.cvtColor(bottom_up, cv2.COLOR_RGBA2BGR), 0), np.uint8)
