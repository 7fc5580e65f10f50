"""Plays a video file in virtual time. It uses every picture, so that the result does not depend on the CPU."""

import math
from pathlib import Path

from realact.messages.inputs import Input
from realact.messages.sensing import Interest
from realact.runtime.ports import Source, Step
from realact.sensors.vision.files import Video
from realact.sensors.vision.frame_tracker import FrameTracker


class VideoFile(Source):
    """A sensor that tracks the people in a video file, in virtual time."""

    finite = True

    def __init__(self, path: Path, tracker: FrameTracker) -> None:
        self._video = Video(path)
        self.duration = self._video.duration
        self._pictures = iter(self._video)
        self._next = next(self._pictures, None)
        self._tracker, self._interest = tracker, Interest("everything")

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            if isinstance(output, Interest):
                self._interest = output

    def next_due(self) -> float:
        return self._next[0] if self._next else math.inf

    def take(self, now: float) -> list[Input]:
        frames: list[Input] = []
        while self._next and self._next[0] <= now:
            time, image = self._next
            if frame := self._tracker.look(image, time, self._interest):
                frames.append(frame)
            self._next = next(self._pictures, None)
        return frames

    def close(self, now: float) -> None:
        self._video.close()
