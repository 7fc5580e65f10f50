import cv2
import pytest

from realact.engine.perception.settings import PerceptionSettings
from realact.offline.perceive import cue_lines
from realact.sensors.settings import SensorSettings


def signs(path):
    lines = cue_lines(path, SensorSettings(address=str(path)), PerceptionSettings(), lambda share: None)
    return [line["cue"] for line in lines if line.get("cue", "").startswith(("thumbs", "point", "wave"))]


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("thumbs/hagrid_up_01.jpg", ["thumbs_up"]),
        ("thumbs/hagrid2_down_05.jpg", ["thumbs_down"]),
        ("thumbs/drone_none_05.jpg", []),  # A thumb held sideways.
        ("thumbs/drone_none_20.jpg", []),  # A thumb and a little finger.
        ("pointing/drone_left_02.jpg", ["point_left"]),  # Far away.
        ("pointing/drone_right_01.jpg", ["point_right"]),
        ("waves/toLSC_chao.mp4", ["wave"]),  # A small rock of the palm.
        ("waves/sdb1228_where.mp4", []),  # A wagging finger.
    ],
)
def test_files_show_their_sign(data, name, expected):
    assert signs(data / name) == expected


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("thumbs/drone_up_01", "thumbs_up"),
        ("thumbs/drone_down_01", "thumbs_down"),
        ("pointing/drone_right_01", "point_right"),
    ],
)
def test_a_sign_that_is_held_in_a_video_is_one_cue(data, tmp_path, name, expected):
    image = cv2.imread(str(data / f"{name}.jpg"))
    video = cv2.VideoWriter(str(tmp_path / "held.avi"), cv2.VideoWriter_fourcc(*"MJPG"), 10, image.shape[1::-1])
    for _ in range(35):
        video.write(image)
    video.release()
    assert signs(tmp_path / "held.avi") == [expected]
