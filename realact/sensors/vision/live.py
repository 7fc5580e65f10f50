"""Feeds the Tracker from a webcam, or from a video played in real time. It runs in the child process.

A thread drains the camera and keeps only the newest picture, so a slow computer skips pictures and never lags.
A read that blocks for good leaves the child silent, and its parent then replaces it.
"""

import sys
import threading
import time
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path

import cv2
import numpy as np

from realact.base.errors import RunError
from realact.sensors.child import PATIENCE_SECONDS, Channel
from realact.sensors.vision.files import Video
from realact.sensors.vision.filming import MOTION_JPEG, FilmWriter
from realact.sensors.vision.frame_tracker import FrameTracker
from realact.sensors.vision.native_logging import native_silence
from realact.sensors.vision.nets import Image
from realact.sensors.vision.settings import USUAL_FPS, Backend, CameraSettings

Pictures = Iterable[tuple[float, Image]]

BACKENDS: dict[Backend, int] = {
    "any": cv2.CAP_ANY,
    "v4l2": cv2.CAP_V4L2,
    "dshow": cv2.CAP_DSHOW,
    "avfoundation": cv2.CAP_AVFOUNDATION,
}
OPENING_SECONDS = 40.0
WAKING_SECONDS = 4.0
FROZEN_SECONDS = 3.0
RETRY_SECONDS = 1.0
ALIVE_INTERVAL_SECONDS = 1.0
PERMISSION = {
    "linux": "check that you are in the group 'video'",
    "darwin": "allow it when macOS asks, or in System Settings > Privacy & Security > Camera",
    "win32": "allow desktop apps in Settings > Privacy & security > Camera",
}


class _CameraLostError(RunError):
    """A camera failure that reopening the camera may fix."""


def watch_video(channel: Channel, path: Path, tracker: FrameTracker) -> None:
    video = Video(path)
    tracker.load()
    channel.ready()
    channel.report(True)
    with closing(FilmWriter()) as filming:
        _track(channel, tracker, _real_time_pictures(channel, video), filming)


def watch_webcam(channel: Channel, index: int, settings: CameraSettings, tracker: FrameTracker) -> None:
    if BACKENDS[settings.backend] not in (cv2.CAP_ANY, *cv2.videoio_registry.getCameraBackends()):
        raise RunError(f"the backend '{settings.backend}' is for another system; remove `backend` from the sensor.")
    tracker.load()
    channel.ready()
    # Many webcams' JPEG is a little out of order, and the decoder would say so for every picture.
    with native_silence(), closing(FilmWriter()) as filming:
        while True:
            try:
                channel.alive(OPENING_SECONDS)
                camera = _open_camera(index, settings)  # macOS asks for permission only from the main thread.
                _track(channel, tracker, _camera_pictures(channel, camera), filming)
            except _CameraLostError as error:
                channel.report(False, str(error))
                time.sleep(RETRY_SECONDS)


def _track(channel: Channel, tracker: FrameTracker, pictures: Pictures, filming: FilmWriter) -> None:
    last_heartbeat = 0.0
    for taken, image in newest(pictures):
        if frame := tracker.look(image, taken, channel.interest):
            channel.send(frame)
        elif taken - last_heartbeat > ALIVE_INTERVAL_SECONDS:
            channel.alive()
            last_heartbeat = taken
        filming.take(channel.film, taken, image)


def newest(pictures: Pictures) -> Iterator[tuple[float, Image]]:
    """Read `pictures` in a thread and yield the newest, skipping those that came while the caller was busy."""
    waiting: list[tuple[float, Image]] = []
    ended: list[Exception | None] = []
    news = threading.Condition()

    def drain() -> None:
        failure = None
        try:
            for picture in pictures:
                with news:
                    waiting[:] = [picture]
                    news.notify()
        except Exception as error:
            failure = error
        with news:
            ended.append(failure)
            news.notify()

    threading.Thread(target=drain, daemon=True).start()
    while True:
        with news:
            news.wait_for(lambda: waiting or ended)
            if not waiting:
                break
            picture = waiting.pop()
        yield picture
    if ended[0]:
        raise ended[0]


def _real_time_pictures(channel: Channel, video: Video) -> Pictures:
    start = channel.now() - channel.played
    for seconds, image in video.since(channel.played):
        wait = max(start + seconds - channel.now(), 0.0)
        if wait > ALIVE_INTERVAL_SECONDS:
            channel.alive(wait + PATIENCE_SECONDS)
        time.sleep(wait)
        yield start + seconds, image


def _open_camera(index: int, settings: CameraSettings) -> cv2.VideoCapture:
    # Uncompressed, USB 2 carries only ten pictures a second at 1280 x 720.
    jpeg, rate = (cv2.CAP_PROP_FOURCC, MOTION_JPEG), (cv2.CAP_PROP_FPS, settings.fps)
    size = [(cv2.CAP_PROP_FRAME_WIDTH, settings.resolution[0]), (cv2.CAP_PROP_FRAME_HEIGHT, settings.resolution[1])]
    backend = cv2.CAP_DSHOW if sys.platform == "win32" else BACKENDS[settings.backend]
    at_opening: list[int] = []
    afterwards: list[tuple[int, float]]
    if backend != cv2.CAP_DSHOW:
        afterwards = [jpeg, *size, rate]  # V4L2 needs the format first, or it keeps the uncompressed rate.
    elif settings.fps == USUAL_FPS:
        # Each later change would restart the camera. It takes no rate here, and runs at the format's own.
        at_opening, afterwards = [*size[0], *size[1], *jpeg], []
    else:
        afterwards = [rate, *size, jpeg]  # DirectShow forgets the format with each new rate or size.
    if settings.device:
        camera = cv2.VideoCapture(str(settings.device), BACKENDS[settings.backend])
    else:
        camera = cv2.VideoCapture(index, backend, at_opening)
    if not camera.isOpened():
        raise _CameraLostError(
            f"camera {settings.device or index} cannot be opened; plug it in, close other programs that use it, "
            f"and {PERMISSION.get(sys.platform, 'check its permissions')}"
        )
    for key, value in afterwards:
        camera.set(key, value)
    return camera


def _camera_pictures(channel: Channel, camera: cv2.VideoCapture) -> Pictures:
    """Yield the camera's pictures until it fails or freezes.

    An unplugged camera may fail a read, or repeat its last picture for ever, which a working one never does.
    """
    previous, changed_at, working = None, channel.now(), False
    try:
        # On macOS a read gives up after a second, and some cameras take longer to wake.
        while not camera.read()[0] and channel.now() - changed_at < WAKING_SECONDS:
            time.sleep(0.05)
        while (picture := camera.read())[0]:
            taken, sample = channel.now(), picture[1][::8].copy()
            if previous is None:
                changed_at = taken
            elif not np.array_equal(sample, previous):
                if not working:
                    channel.report(working := True)
                changed_at = taken
                yield taken, picture[1]
            elif taken - changed_at > FROZEN_SECONDS:
                raise _CameraLostError("the picture is frozen; check the camera's cable and its privacy shutter")
            previous = sample
    finally:
        camera.release()
    raise _CameraLostError("the camera gives no picture; check its cable, and close other programs that use it")
