"""What differs on Windows and macOS, against stand-ins for those systems' builds of OpenCV and LiteRT."""

import platform
import sys

import cv2
import pytest
from sensor_harness import listening

from realact.base.errors import InputError, RunError
from realact.sensors.vision import live, nets
from realact.sensors.vision.files import read_photo
from realact.sensors.vision.filming import MOTION_JPEG
from realact.sensors.vision.settings import CameraSettings

WIDTH, HEIGHT, FORMAT, RATE = cv2.CAP_PROP_FRAME_WIDTH, cv2.CAP_PROP_FRAME_HEIGHT, cv2.CAP_PROP_FOURCC, cv2.CAP_PROP_FPS


class DirectShow:
    """Follows OpenCV's cap_dshow.cpp: a change restarts the camera, and a new rate or size forgets the format."""

    def __init__(self, index, backend, parameters):
        assert backend == cv2.CAP_DSHOW
        given = dict(zip(parameters[::2], parameters[1::2], strict=True))
        self.mode, self.starts = {WIDTH: 640, HEIGHT: 480, FORMAT: None, RATE: 30} | given, 1 + (RATE in given)

    def isOpened(self):  # noqa: N802
        return True

    def set(self, key, value):
        self.starts += key != WIDTH
        self.mode |= {FORMAT: None} | {key: value}


@pytest.mark.parametrize(("fps", "starts"), [(30, 1), (60, 4)])
def test_a_windows_camera_gets_its_mode_and_usually_starts_once(monkeypatch, fps, starts):
    with monkeypatch.context() as patch:
        patch.setattr(sys, "platform", "win32")
        patch.setattr(cv2, "VideoCapture", DirectShow)
        camera = live._open_camera(0, CameraSettings(fps=fps))
    assert (camera.mode, camera.starts) == ({WIDTH: 1280, HEIGHT: 720, FORMAT: MOTION_JPEG, RATE: fps}, starts)


async def test_another_systems_backend_is_named_as_the_cause():
    async with listening("webcam", backend="dshow" if sys.platform == "darwin" else "avfoundation") as heard:
        assert "remove `backend`" in (await heard.working(False)).detail


@pytest.mark.parametrize(
    ("system", "machine", "error", "remedy"),
    [
        ("Windows", "AMD64", "ImportError('DLL load failed')", "DLL load failed.*Visual C.. Redistributable"),
        ("Windows", "AMD64", "ModuleNotFoundError", "pip install"),
        ("Darwin", "x86_64", "ModuleNotFoundError", "Intel Macs"),
        ("Darwin", "arm64", "ImportError('no such symbol')", "no such symbol.*pip install"),
    ],
)
def test_litert_that_does_not_load_gets_its_systems_remedy(monkeypatch, tmp_path, system, machine, error, remedy):
    (tmp_path / "ai_edge_litert.py").write_text(f"raise {error}")
    monkeypatch.syspath_prepend(tmp_path)
    for name in ("ai_edge_litert", "ai_edge_litert.interpreter"):
        monkeypatch.delitem(sys.modules, name, raising=False)
    monkeypatch.setattr(platform, "system", lambda: system)
    monkeypatch.setattr(platform, "machine", lambda: machine)
    with pytest.raises(RunError, match=remedy):
        nets._load("any")


def test_avif_is_not_called_damaged_where_opencv_lacks_it(monkeypatch, tmp_path):
    (tmp_path / "hand.avif").write_bytes(b"\0\0\0\x1cftypavif")
    monkeypatch.setattr(cv2, "haveImageWriter", lambda name: False)
    with pytest.raises(InputError, match="no AVIF on this system"):
        read_photo(tmp_path / "hand.avif")
