import math
import tomllib

import numpy as np
import pytest

from realact.base.errors import RunError
from realact.sensors import overhead_geometry
from realact.sensors.calibration.fit import fit
from realact.sensors.calibration.marks import marks_around
from realact.sensors.calibration.site_file import SiteFile
from realact.sensors.placement import Placement
from realact.sensors.settings import SensorSettings
from realact.site.loading import SiteConfig

MARKS = marks_around(2.0, 1.6)
HEADS = np.array([mark.head for mark in MARKS])
WEBCAM = SensorSettings(address="webcam")


def seen_from(heads=HEADS, **placement):
    to_stage = Placement(**placement).to_stage(0)
    return (heads - to_stage.origin) @ np.array(to_stage.rows)


@pytest.mark.parametrize(
    "truth",
    [
        {"height": 0.8, "tilt": 10, "offset": 0.0, "turn": 0},
        {"height": 2.4, "tilt": -25, "offset": -0.7, "forward": 0.2, "turn": 15},
        {"height": 1.0, "tilt": 0, "offset": 2.0, "forward": 1.5, "turn": -80},
    ],
)
def test_a_depth_cameras_placement_is_found(truth):
    found = fit(SensorSettings(address="kinect"), MARKS, seen_from(**truth))
    for key, value in truth.items():
        assert found.keys[key] == pytest.approx(value, abs=1 if key in ("tilt", "turn") else 0.03)


def test_a_webcams_lens_is_found_and_the_persons_size_is_left_out():
    wider = math.tan(math.radians(85 / 2)) / math.tan(math.radians(65 / 2))
    keys = fit(WEBCAM, MARKS, seen_from(height=2.0, tilt=-15, offset=0.3) * (1, 1, wider) * 1.08).keys
    assert keys["field_of_view"] == pytest.approx(85, abs=3) and keys["tilt"] == pytest.approx(-15, abs=2)
    assert (keys["height"], keys["offset"]) == pytest.approx((2.0, 0.3), abs=0.05)


def test_an_overhead_cameras_place_is_found():
    truth = {"height": 4.2, "offset": 0.4, "forward": 1.5, "turn": 170}
    rays = seen_from(HEADS * (1, 0, 1) + (0, overhead_geometry.BODY_HEIGHT, 0), tilt=-90, **truth)
    as_assumed = [(1.9 * x / z, 1.6, 2 + 1.9 * y / z) for x, y, z in rays]
    assert fit(SensorSettings(address="overhead"), MARKS, as_assumed).keys == pytest.approx(truth, abs=0.11)


@pytest.mark.parametrize(("order", "problem"), [([0, 3, 2, 1], "left and right swapped"), ([0, 2, 1, 3], "misses")])
def test_marks_in_the_wrong_order_save_nothing(order, problem):
    with pytest.raises(RunError, match=problem):
        fit(WEBCAM, MARKS, seen_from(height=1.5)[order])


SITES = {
    "empty": "",
    "tables": '# Hall\nseed = 3\n\n[[Sensors]]  # door\nAddress = "WEBCAM:0"\nHeight = 1  # tape\n\n[[Sensors]]\n'
    'address = "kinect"\n\n[stage]\nsound = false  # quiet\n\n[stage.texts]\nhello = "Hej"\n',
    "strings": 'sensors = [\n  "kinect",  # door\n  "webcam",  # hall\n]\nseed = 3\n',
    "inline": 'sensors = [{ address = "webcam", mirrored = true }]\nstage = { sound = false }\nseed = 3\n',
    "another sensor": 'sensors = ["kinect"]\n[game]\n',
    "another table": '[[sensors]]\naddress = "kinect"\n[stage.texts]\nhello = "Hej"\n[game]\n',
    "dots": "stage.sound = false\nseed = 3\n",
    "scattered": '[stage.texts]\nhello = "Hej"\n[game]\n[stage.screen]\nwidth = 2\nheight = 2\nbottom = 0  # floor\n',
}
SCREEN = {"width": 1.05, "height": 1.87, "bottom": 0.1}


@pytest.mark.parametrize("text", SITES.values(), ids=SITES)
def test_saving_changes_only_the_calibration(text, tmp_path):
    path = tmp_path / "site.toml"
    path.write_text(text, "utf-8-sig", newline="\r\n")
    before = SiteConfig.from_file(path).model_dump()
    site = SiteFile(path)
    site.set_sensor(WEBCAM, {"height": 1.9, "tilt": -8.0})
    site.set_screen(SCREEN)
    site.save()

    after = SiteConfig.from_file(path).model_dump()
    (webcam,) = (each for each in after["sensors"] if each["address"].startswith("webcam"))
    assert (webcam["height"], webcam["tilt"], after["stage"]["screen"]) == (1.9, -8.0, SCREEN)
    webcam |= {"height": None, "tilt": 0.0}
    assert all(each | {"height": None} in after["sensors"] for each in before.pop("sensors"))
    assert before | {"stage": before["stage"] | {"screen": SCREEN}, "sensors": after["sensors"]} == after
    saved = path.read_bytes().decode()
    assert all(line[line.index("#") :] in saved for line in text.splitlines() if "#" in line)
    assert saved.count("\r\n") == (saved.count("\n") if text else 0)
    replaced = "Height" in text or "width" in text
    assert [tomllib.loads(old.read_text("utf-8-sig")) for old in tmp_path.glob("*.bak")] == [
        tomllib.loads(text)
    ] * replaced
