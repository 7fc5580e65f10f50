import math
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from realact.base.errors import InputError
from realact.sensors.placement import Placement
from realact.sensors.registry import open_sensor
from realact.sensors.settings import SensorSettings


@pytest.mark.parametrize(
    ("written", "kind", "name"),
    [
        ("WebCam", "webcam", "webcam"),
        ("webcam:02", "webcam", "webcam:2"),
        (" kinect ", "kinect", "kinect"),
        ("femto:1", "femto", "femto:1"),
        ("OSC://127.0.0.1:7400", "osc", "osc://127.0.0.1:7400"),
        ("mqtt://broker/Hall/1", "mqtt", "mqtt://broker/Hall/1"),
        ("clips/Visit.MP4", "video", "Visit.MP4"),
        ("webcam.jpg", "photo", "webcam.jpg"),
        ("overhead:clips/top.mp4", "overhead", "top.mp4"),
        ("shy.toml", "visitor", "shy.toml"),
    ],
)
def test_addresses_are_understood_and_survive_a_recording(written, kind, name):
    settings = SensorSettings.from_table(written, "site.toml", Path("site"))
    assert (settings.where.kind, settings.name) == (kind, name)
    assert SensorSettings.model_validate(settings.model_dump(mode="json")) == settings


def test_a_file_is_beside_its_settings():
    assert SensorSettings.from_table("a.csv", "x", Path("site")).where.path == Path("site/a.csv")


@pytest.mark.parametrize(
    ("written", "remedy"),
    [
        ("webcm", "did you mean 'webcam'"),
        ("webcam:front", "number after the colon"),
        ("kinect:2", "just 'kinect'"),
        ("osc://127.0.0.1", "has no port"),
        ("udp://127.0.0.1:1", "choose from mqtt, osc, zmq"),
        ("mqtt://me:secret@broker", "REALACT_BROKER_USER"),
        ("visit.xef", "recording import"),
    ],
)
def test_a_bad_address_gets_its_remedy(written, remedy):
    with pytest.raises(InputError, match=remedy) as error:
        SensorSettings.from_table(written, "site.toml")
    assert "secret" not in str(error.value)


@given(st.text(max_size=12), st.sampled_from(["", "webcam:", "osc://", "overhead:", "~"]))
def test_any_text_is_an_address_or_an_input_error(text, start):
    try:
        assert SensorSettings.from_table(start + text, "site.toml").name
    except InputError as error:
        assert str(error).startswith("site.toml: address")


def test_devices_and_missing_files_are_refused_in_virtual_time():
    assert open_sensor(SensorSettings(address="none"), live=False, face=True) is None
    for address, problem in ("kinect", "only works in real time"), ("gone.mp4", "no such file"):
        with pytest.raises(InputError, match=problem):
            open_sensor(SensorSettings(address=address), live=False, face=True)


@pytest.mark.parametrize(
    ("keys", "point", "on_stage"),
    [
        ({}, (0.1, 0.2, 2), (0.1, 1.2, 2)),
        ({"height": 0, "offset": 0.5, "forward": -0.2}, (0, 0, 2), (0.5, 0, 1.8)),
        ({"height": 2, "tilt": -30}, (0, 0, 2), (0, 1, math.sqrt(3))),
        ({"turn": 90}, (0, 0, 2), (2, 1, 0)),
        ({"roll": 90}, (1, 0, 0), (0, 2, 0)),
        ({"height": 3, "tilt": -90}, (0.5, 1, 3), (0.5, 0, 1)),
    ],
)
def test_placement(keys, point, on_stage):
    assert Placement(**keys).to_stage(usual_height=1.0)(point) == pytest.approx(on_stage, abs=1e-3)


@given(st.floats(-90, 90), st.floats(-180, 180), st.floats(-180, 180))
def test_placement_keeps_distances(tilt, turn, roll):
    to_stage = Placement(tilt=tilt, turn=turn, roll=roll).to_stage(1.0)
    assert math.dist(to_stage((1, 2, 3)), to_stage((-1, 1, 1))) == pytest.approx(3, abs=1e-3)
