"""Writes pictures as a contact sheet or a video. A file appears only once it is complete."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import chdir, contextmanager, nullcontext
from itertools import zip_longest
from pathlib import Path
from shutil import copyfileobj
from tempfile import TemporaryFile

import cv2
import numpy as np

from realact.base.atomic_files import draft_of, reporting_failure, write_file
from realact.base.errors import RunError
from realact.motion.pose import Clip
from realact.web.render.renderer import Image, Size, Studio
from realact.web.render.text_overlay import write
from realact.web.render.webm import Opus, write_webm

_LABEL_SIZE = 12
_LABEL_HEIGHT = 28


def save_sheet(
    path: Path | str,
    clip: Clip,
    labels: Sequence[str] = (),
    views: Sequence[str] = ("front",),
    avatar: str = "woman",
    size: Size = (180, 220),
    columns: int = 8,
    quality: str = "medium",
    studio: Studio | None = None,
) -> None:
    """Save a contact sheet with a tile for each of a clip's frames, its views one above the other."""
    with nullcontext(studio) if studio else Studio() as drawing:
        drawing.load(avatar, quality)
        tiles = [np.vstack([drawing.draw(clip, index, view, size) for view in views]) for index in range(len(clip))]
    write_sheet(Path(path), tiles, labels, columns)


def write_sheet(path: Path, tiles: Sequence[Image], labels: Sequence[str], columns: int) -> None:
    height, width, _ = tiles[0].shape
    columns, pitch = min(columns, len(tiles)), height + _LABEL_HEIGHT * bool(labels)
    sheet = np.zeros((pitch * -(-len(tiles) // columns), width * columns, 3), np.uint8)
    for number, (tile, label) in enumerate(zip_longest(tiles, labels[: len(tiles)])):
        row, column = divmod(number, columns)
        cell = sheet[row * pitch : (row + 1) * pitch, column * width : (column + 1) * width]
        cell[:height] = tile
        if label:
            write(cell[height:], [label], "bottom", _LABEL_SIZE)
    write_file(path, cv2.imencode(path.suffix, sheet)[1].tobytes())


def write_video(path: Path, pictures: Iterable[Image], size: Size, fps: float, sound: Opus | None = None) -> None:
    """Write pictures as VP8 in WebM, which browsers play and OpenCV's wheels can write on every system."""
    with reporting_failure(path), draft_of(path, ".webm") as draft:
        # OpenCV would not say why a folder cannot be written, and on Windows it garbles a path that is not ASCII.
        draft.touch()
        with chdir(draft.parent), _standard_error_shut():
            writer = cv2.VideoWriter(draft.name, cv2.CAP_FFMPEG, cv2.VideoWriter.fourcc(*"VP80"), fps, size)
        if not writer.isOpened():
            raise RunError(f"{path}: this OpenCV cannot write WebM; install opencv-python-headless from PyPI.")
        encode: Callable[[Image], object] = writer.write
        written = 0
        try:
            # Each picture is encoded while the next is drawn.
            with ThreadPoolExecutor(1) as encoder:
                encoding = encoder.submit(object)
                for picture in pictures:
                    encoding.result()
                    encoding = encoder.submit(encode, picture)
                    written += 1
                encoding.result()
        finally:
            writer.release()
        # The writer reports no full disk, and its header counts lost frames too.
        if sum(1 for _ in _stored_frames(draft)) < written:
            raise RunError(f"{path}: the video was cut short; check that the disk has room.")
        if sound:
            with TemporaryFile(dir=draft.parent) as joined:
                write_webm(joined, _stored_frames(draft), size, fps, sound)
                joined.seek(0)
                with draft.open("wb") as file:
                    copyfileobj(joined, file)


def _stored_frames(video: Path) -> Iterator[bytes]:
    """Yield a video's frames as they are stored, without decoding them."""
    with chdir(video.parent), _standard_error_shut():
        packets = cv2.VideoCapture(video.name, cv2.CAP_FFMPEG, [cv2.CAP_PROP_FORMAT, -1])
    try:
        while True:
            with _standard_error_shut():
                found, packet = packets.read()
            if not found:
                return
            yield packet.tobytes()
    finally:
        packets.release()


@contextmanager
def _standard_error_shut() -> Iterator[None]:
    """Silence standard error. OpenCV always prints that WebM does not support VP80, yet writes it correctly."""
    kept, nowhere = os.dup(2), os.open(os.devnull, os.O_WRONLY)
    os.dup2(nowhere, 2)
    try:
        yield
    finally:
        os.dup2(kept, 2)
        os.close(kept)
        os.close(nowhere)
