"""Decodes videos and photos, and says in plain words when it cannot."""

import math
import os
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np

from realact.base.errors import InputError
from realact.sensors.vision.native_logging import native_silence
from realact.sensors.vision.nets import Image

MAX_PHOTO_BYTES = 256 * 2**20
PHOTO_PIXELS = 1600
ASSUMED_RATE = 30.0

cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


def read_photo(path: Path) -> Image:
    """Read a photo, turned upright by its EXIF tag and shrunk to the largest size that the models can use."""
    if _size(path) > MAX_PHOTO_BYTES:
        raise InputError(f"{path}: larger than the limit of {MAX_PHOTO_BYTES // 2**20} MB for a photo.")
    try:
        with native_silence():
            image = cv2.imdecode(np.fromfile(path, np.uint8), cv2.IMREAD_COLOR)
    except cv2.error:
        image = None
    if image is None and path.suffix.lower() == ".avif" and not cv2.haveImageWriter(".avif"):
        raise InputError(f"{path}: OpenCV reads no AVIF on this system; save it as JPEG or PNG.")
    if image is None:
        raise InputError(f"{path}: not a photo that can be read; save it as JPEG or PNG, of at most 268 megapixels.")
    shrink = PHOTO_PIXELS / max(image.shape)
    if shrink >= 1:
        return image
    size = [math.ceil(side * shrink) for side in image.shape[1::-1]]
    return cv2.resize(image, size, interpolation=cv2.INTER_AREA)


class Video:
    """A video's pictures, each with its seconds into the file. `duration` is None if the file does not say."""

    def __init__(self, path: Path) -> None:
        _size(path)
        self._capture = cv2.VideoCapture(ffmpeg_name(path), cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
        if not self._capture.grab():
            raise InputError(f"{path}: not a video that can be read; save it again as MP4 (H.264).")
        rate, count = self._capture.get(cv2.CAP_PROP_FPS), self._capture.get(cv2.CAP_PROP_FRAME_COUNT)
        self._period = 1 / (rate if 0 < rate <= 1000 else ASSUMED_RATE)
        self.duration = count * self._period if count > 0 else None

    def __iter__(self) -> Iterator[tuple[float, Image]]:
        return self.since(0.0)

    def since(self, seconds: float) -> Iterator[tuple[float, Image]]:
        time, start = seconds, self._stamp()
        if seconds and not (self._capture.set(cv2.CAP_PROP_POS_MSEC, 1000 * seconds) and self._capture.grab()):
            return
        while (picture := self._capture.retrieve())[0]:
            yield round(time, 6), picture[1]
            if not self._capture.grab():
                return
            # Some files have no stamps, or stamps that run backwards.
            stamp = self._stamp() - start
            time = stamp if stamp > time else time + self._period

    def close(self) -> None:
        self._capture.release()

    def _stamp(self) -> float:
        return self._capture.get(cv2.CAP_PROP_POS_MSEC) / 1000


def ffmpeg_name(path: Path) -> str:
    """Return the path as a name for OpenCV's FFmpeg backend, the only one that takes non-ASCII names on Windows."""
    try:
        return str(path.absolute()).encode().decode()
    except UnicodeEncodeError as error:  # OpenCV would crash.
        raise InputError(f"{path}: its name or folder is not UTF-8; rename it.") from error


def _size(path: Path) -> int:
    try:
        with path.open("rb") as file:
            return os.fstat(file.fileno()).st_size
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from error
