"""`realact run` with the real OpenCV and models, on a stand-in device: a named pipe that streams a video."""

import itertools
import os
import queue
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress

import cv2
import pytest
from desktop import started
from support import REALACT

from realact.sensors.vision.files import Video

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only there is a camera named by a path")


@contextmanager
def plugged_in(device, pictures):
    height, width = pictures[0].shape[:2]
    unplugged = threading.Event()

    def stream():
        with suppress(BrokenPipeError), device.open("wb") as cable:
            cable.write(f"YUV4MPEG2 W{width} H{height} F15:1 C420jpeg\n".encode())
            for picture in itertools.cycle(pictures):
                cable.write(b"FRAME\n" + cv2.cvtColor(picture, cv2.COLOR_BGR2YUV_I420).tobytes())
                if unplugged.wait(1 / 15):
                    return

    os.mkfifo(device)
    threading.Thread(target=stream, daemon=True).start()
    try:
        yield
    finally:
        device.unlink()
        unplugged.set()


def test_a_visitor_is_greeted_again_when_the_camera_returns(data, tmp_path):
    pictures = [picture for _, picture in itertools.islice(Video(data / "video/wave_close.mp4"), 30)]
    device, lines = tmp_path / "camera", queue.Queue()
    (tmp_path / "site.toml").write_text('scenario = "encounter"\n[[sensors]]\naddress = "webcam"\ndevice = "camera"')

    def shows(*texts):
        awaited = set(texts)
        while awaited:
            line = lines.get(timeout=60)
            awaited = {text for text in awaited if text not in line}

    command = [*REALACT, "run", "site.toml", "--realizer", "none", "--no-browser", "--port", "0", "--trace", "-"]
    with started(command, cwd=tmp_path, stdout=subprocess.PIPE, text=True) as run:
        threading.Thread(target=lambda: list(map(lines.put, run.stdout)), daemon=True).start()
        shows("plug it in")
        with plugged_in(device, pictures):
            shows('"working":true', '"cue":"arrive"', '"phase":"greet"')
        shows("gives no picture", '"cue":"leave"')
        with plugged_in(device, pictures):
            shows('"working":true', '"cue":"arrive"', '"phase":"greet"')
        assert run.poll() is None
