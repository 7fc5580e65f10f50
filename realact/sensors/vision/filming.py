"""Saves a camera's pictures as a video. This is done only for a study participant who has consented."""

import cv2

from realact.base.errors import RunError
from realact.sensors.child import FilmRequest
from realact.sensors.vision.files import ffmpeg_name
from realact.sensors.vision.nets import Image

FPS = 15
WIDTH = 640
MOTION_JPEG = cv2.VideoWriter.fourcc(*"MJPG")


class FilmWriter:
    """Writes a camera's pictures to a video at a fixed frame rate.

    Frame k shows the moment k / FPS after the film began, so the video keeps time however pictures come.
    """

    def __init__(self) -> None:
        self._film: FilmRequest | None = None
        self._writer: cv2.VideoWriter | None = None
        self._frames = 0
        self._last: Image | None = None

    def take(self, film: FilmRequest | None, taken: float, image: Image) -> None:
        """Add a picture to the video. `film` is the current request: a change closes the file, and None records
        nothing.
        """
        if film != self._film:
            self.close()
            self._film = film
        if film is None or taken < film.began:
            return
        due = int((taken - film.began) * FPS) + 1
        if due <= self._frames:
            return
        size = WIDTH, 2 * max(1, round(image.shape[0] * WIDTH / image.shape[1] / 2))
        picture = cv2.resize(image, size).astype(image.dtype, copy=False)
        writer = self._writer = self._writer or _open(film, size)
        for _ in range(self._frames, due - 1):
            writer.write(picture if self._last is None else self._last)
        writer.write(picture)
        self._frames, self._last = due, picture

    def close(self) -> None:
        if self._writer:
            self._writer.release()
        self._writer, self._frames, self._last = None, 0, None


def _open(film: FilmRequest, size: tuple[int, int]) -> cv2.VideoWriter:
    # Each frame of Motion JPEG stands alone, so a file that is cut short still plays.
    writer = cv2.VideoWriter(ffmpeg_name(film.path), cv2.CAP_FFMPEG, MOTION_JPEG, FPS, size)
    if not writer.isOpened():
        raise RunError(f"{film.path}: the video cannot be written")
    return writer
