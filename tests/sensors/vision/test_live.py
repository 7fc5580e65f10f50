import json
import os
import socket
import subprocess
import sys
import threading
from functools import partial

import child_work
import cv2
import pytest
from sensor_harness import listening, running
from support import realact

from realact.messages.inputs import Status
from realact.messages.sensing import Frame
from realact.sensors.child import ChildSensor
from realact.sensors.vision.live import newest


def test_a_slow_reader_gets_only_the_newest_picture():
    taken, all_sent = threading.Event(), threading.Event()

    def camera():
        yield 0, None
        taken.wait()
        yield from ((number, None) for number in range(1, 10))
        all_sent.set()

    pictures = newest(camera())
    assert next(pictures) == (0, None)
    taken.set()
    all_sent.wait()
    assert list(pictures) == [(9, None)]


@pytest.mark.parametrize(
    ("failure", "said"),
    [("missing", "plug it in"), ("unplugged", "no picture"), ("frozen", "frozen"), ("blocked", "no sign of life")],
)
async def test_a_camera_that_fails_is_opened_again(tmp_path, failure, said):
    log = tmp_path / "opened"
    async with running(ChildSensor("webcam", partial(child_work.watch_a_failing_camera, log, failure))) as heard:
        lost = await heard.working(False)
        await heard.until(Status, lambda status: status.working and status.time > lost.time)
        await heard.until(Frame, lambda frame: frame.time > lost.time)
    assert said in lost.detail
    assert log.read_text().splitlines()[:2] == [f"2 {cv2.CAP_V4L2} []"] * 2


async def test_a_camera_that_is_slow_to_wake_is_waited_for(tmp_path):
    log = tmp_path / "opened"
    async with running(ChildSensor("webcam", partial(child_work.watch_a_failing_camera, log, "sleepy"))) as heard:
        await heard.until(Frame)
    assert len(log.read_text().splitlines()) == 1


@pytest.mark.skipif(os.name != "posix", reason="it stands in for Windows' pythonw")
def test_the_models_load_with_no_standard_error():
    code = "from realact.sensors.vision.faces import FaceReader; FaceReader().load()"
    assert subprocess.run([sys.executable, "-c", code], preexec_fn=partial(os.close, 2)).returncode == 0


@pytest.mark.skipif(sys.platform != "linux", reason="only there can a name be other than Unicode")
def test_a_video_whose_name_is_not_utf8_is_refused(tmp_path):
    (video := tmp_path / os.fsdecode(b"caf\xe9.mp4")).touch()
    assert "rename it" in realact("perceive", video, status=2).stderr


async def test_a_camera_named_by_its_path_is_awaited_and_then_watched(data, tmp_path):
    device = tmp_path / "camera.mp4"
    async with listening("webcam", device=device) as heard:
        assert str(device) in (await heard.working(False)).detail
        device.write_bytes((data / "video/wave_close.mp4").read_bytes())
        frame = await heard.until(Frame, lambda frame: frame.bodies)
    assert frame.sensor == "webcam"


def test_a_video_played_live_is_answered_on_a_socket_and_replays_exactly(data, tmp_path):
    """Whether the wave is caught depends on the machine's load here, so test_videos checks that in virtual time."""
    recording, trace, again = tmp_path / "a.mcap", tmp_path / "a.jsonl", tmp_path / "b.jsonl"
    with socket.create_server(("127.0.0.1", 0)) as server:
        realizer = f"tcp://127.0.0.1:{server.getsockname()[1]}"
        video = data / "video/wave_close.mp4"
        realact(
            "run",
            "--sensor",
            video,
            "--realizer",
            realizer,
            "--record",
            recording,
            "--trace",
            trace,
            "--no-browser",
            "--port",
            0,
        )
        with server.accept()[0] as connection, connection.makefile() as blocks:
            assert any('target="visitor"' in block for block in blocks)
    assert "arrive" in [json.loads(line).get("cue") for line in trace.read_text().splitlines()]
    realact("replay", recording, "--trace", again)
    assert again.read_bytes() == trace.read_bytes()


def test_a_broken_video_stops_start_up(tmp_path):
    (tmp_path / "broken.mp4").write_text("not a video")
    done = realact("run", "--sensor", "broken.mp4", "--realizer", "none", "--no-browser", status=2, cwd=tmp_path)
    assert done.stderr.splitlines() == [
        "realact: broken.mp4: not a video that can be read; save it again as MP4 (H.264)."
    ]
