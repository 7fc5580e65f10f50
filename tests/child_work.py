"""Functions for child processes to run. They live here because a spawned process cannot import a test module."""

import asyncio
import itertools
import os
import time
from pathlib import Path

from realact.base.errors import InputError, RunError
from realact.messages.sensing import Cue, Frame
from realact.sensors.child import ChildSensor


def send_an_old_cue(channel):
    channel.ready()
    channel.send(Cue(str(os.getpid()), channel.now() - 1000))


def echo_focus(channel):
    channel.ready()
    while True:
        channel.send(Cue(channel.interest.focus, channel.now()))
        time.sleep(0.02)


def refuse(channel):
    raise InputError("no such thing")


def fail_once(marker: Path, mishap, channel):
    channel.ready()
    if not marker.exists():
        marker.touch()
        if mishap == "crash":
            os._exit(3)
        if mishap == "raise":
            raise KeyError("driver")
        channel.alive(0.1)
    else:
        channel.report(True)
        channel.alive(600)
    time.sleep(600)


def need_a_device(device: Path, channel):
    if not device.exists():
        raise RunError("plug it in.")
    channel.ready()
    channel.report(True)
    channel.alive(600)
    time.sleep(600)


def crash_in_the_first_life(channel):
    channel.ready()
    if not channel.played:
        os._exit(3)
    channel.report(True)


def leak_by_focus(channel):
    """Holds as many megabytes as the Interest's focus says, and repeats that."""
    channel.ready()
    held = []
    while True:
        focus = channel.interest.focus
        held += [b"x" * 2**20 for _ in range(int(focus) - len(held) if focus.isdigit() else 0)]
        channel.send(Cue(focus, channel.now()))
        time.sleep(0.02)


def be_a_parent():
    async def host():
        link = ChildSensor("probe", echo_focus)
        await link.open()
        print("running", flush=True)
        await asyncio.sleep(600)

    asyncio.run(host())


def watch_a_failing_camera(log: Path, failure, channel):
    """The real webcam loop, on a stand-in for OpenCV's camera that fails in its first life and then works."""
    import cv2
    import numpy as np

    from realact.sensors.vision import live
    from realact.sensors.vision.settings import CameraSettings

    class Camera:
        def __init__(self, *opened_as):
            self.failure = None if log.exists() else failure
            self.count = itertools.count()
            with log.open("a") as lines:
                print(*opened_as, file=lines)

        def isOpened(self):  # noqa: N802
            return self.failure != "missing"

        def read(self):
            time.sleep(0.01)
            number = next(self.count)
            if number < 3 and self.failure == "sleepy":
                return False, None
            if number >= 3:
                if self.failure == "unplugged":
                    return False, None
                if self.failure == "blocked":
                    while True:
                        time.sleep(600)
                if self.failure == "frozen":
                    number = 3
            return True, np.full((48, 64, 3), number % 256, np.uint8)

        def set(self, key, value): ...

        def release(self): ...

    class Blind:
        def load(self): ...

        def look(self, image, taken, interest):
            return Frame("webcam", taken, ())

    cv2.VideoCapture, live.FROZEN_SECONDS, live.RETRY_SECONDS = Camera, 0.2, 0.05
    live.watch_webcam(channel, 2, CameraSettings(backend="v4l2"), Blind())
