"""Opens a webcam or a video as a sensor. Live, OpenCV and the models load only in the child process."""

from functools import partial
from pathlib import Path

from realact.runtime.ports import Link, Source
from realact.sensors.child import Channel, ChildSensor
from realact.sensors.vision.frame_tracker import FrameTracker, TrackerFactory
from realact.sensors.vision.settings import CameraSettings


def open_webcam(
    name: str, index: int, settings: CameraSettings, *, face: bool, tracker: TrackerFactory | None = None
) -> Link:
    """Open a webcam as a sensor. Start-up does not wait for it, so the character appears while the models load."""
    tracker = tracker or partial(_tracker, name, settings, face)
    return ChildSensor(name, partial(_watch_webcam, index, settings, tracker), unawaited=True)


def open_video(
    path: Path, settings: CameraSettings, *, live: bool, face: bool, tracker: TrackerFactory | None = None
) -> Source | Link:
    tracker = tracker or partial(_tracker, path.name, settings, face)
    if live:
        return ChildSensor(path.name, partial(_watch_video, path, tracker), finite=True)
    from realact.sensors.vision.video import VideoFile

    return VideoFile(path, tracker())


def _tracker(name: str, settings: CameraSettings, face: bool) -> FrameTracker:
    from realact.sensors.vision.tracker import Tracker

    return Tracker(name, settings, face=face)


def _watch_webcam(index: int, settings: CameraSettings, tracker: TrackerFactory, channel: Channel) -> None:
    from realact.sensors.vision.live import watch_webcam

    watch_webcam(channel, index, settings, tracker())


def _watch_video(path: Path, tracker: TrackerFactory, channel: Channel) -> None:
    from realact.sensors.vision.live import watch_video

    watch_video(channel, path, tracker())
