"""Replaces OpenCV's camera with a looped video in the sensor's process. The soak puts it on PYTHONPATH.

All else is real: the webcam's loop, the tracker and the process around them. Each child process also leaves a file that
says which part it is, since their command lines are alike.
"""

import os
import sys
import threading
import time
from pathlib import Path

LEAK_BYTES_PER_PICTURE = 10 * 2**20
PARTS = {"realact.voice.listener": "hearing", "realact.voice.synthesiser": "voice"}

# The false wall clock is for the one process that was started with it.
if os.environ.pop("LD_PRELOAD", None):
    # libfaketime 0.9.10 breaks the system call behind time.sleep, so another monotonic wait stands in.
    time.sleep = threading.Event().wait

if "--multiprocessing-fork" in sys.orig_argv:
    import cv2

    Video = cv2.VideoCapture

    def note_part(part):
        Path(os.environ["SOAK_FOLDER"], f"{part}-{os.getpid()}").touch()

    sys.addaudithook(lambda event, given: event == "import" and given[0] in PARTS and note_part(PARTS[given[0]]))

    class LoopedVideo:
        """It leaks while a file named after its process exists."""

        def __init__(self, *_):
            note_part("sensor")
            self._video = Video(os.environ["SOAK_VIDEO"], cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])
            self._period, self._due = 1 / self._video.get(cv2.CAP_PROP_FPS), time.monotonic()
            self._leak, self._leaked = Path(os.environ["SOAK_FOLDER"], f"leak-{os.getpid()}"), []
            self.isOpened, self.release = self._video.isOpened, self._video.release

        def set(self, key, value): ...

        def read(self):
            self._due = max(self._due + self._period, time.monotonic())
            time.sleep(max(self._due - time.monotonic(), 0))
            if self._leak.exists():
                self._leaked.append(b"x" * LEAK_BYTES_PER_PICTURE)
            if not (picture := self._video.read())[0]:
                self._video.set(cv2.CAP_PROP_POS_FRAMES, 0)
                picture = self._video.read()
            return picture

    cv2.VideoCapture = LoopedVideo
