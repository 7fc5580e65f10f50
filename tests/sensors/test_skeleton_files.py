import contextlib
import json
import re
from pathlib import Path

import pytest
from fake_people import ntu_text, person, skeleton_csv
from hypothesis import given
from hypothesis import strategies as st
from support import realact

from realact.base.errors import InputError
from realact.messages.sensing import Hand, Unseen
from realact.sensors.skeleton_csv import SkeletonFile, read_frames
from realact.sensors.skeleton_settings import SkeletonSettings

CASES = Path(__file__).parent / "cases"
BODIES = [person(0.01 * n) for n in range(5)]
CLEAN = skeleton_csv(BODIES)
HEADINGS, ROWS = CLEAN.split("\n", 1)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("skeletons")

    def read(text, name="clip.csv", **settings):
        (folder / name).write_bytes(text.encode())
        return list(read_frames(folder / name, SkeletonSettings(**settings)))

    return read


def timed(heading, stamp):
    rows = (f"{stamp(n)},{row.partition(',')[2]}" for n, row in enumerate(ROWS.splitlines()))
    return "\n".join([heading + HEADINGS[1:], *rows])


def with_headings(rename):
    return ",".join(["t", *(rename(*name.rsplit("_", 1)) for name in HEADINGS.split(",")[1:])]) + "\n" + ROWS


def kinect_spelling(joint):
    side, _, part = joint.partition("_")
    return (part + "_" + side).title().replace("_", "")


def row_per_joint():
    rows = (f"{n / 20},{name},{x},{y},{z}" for n, body in enumerate(BODIES) for name, (x, y, z) in body.joints.items())
    return "\n".join(["Time,JointType,X,Y,Z", *rows])


EXPORTS = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": re.sub(r"(-?\d+)\.(\d+)", r'"\1,\2"', CLEAN),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", "  "),
    "windows": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "title, blank rows and a remark": f"Session 4, left camera\n\n{HEADINGS}\n,,,\n{ROWS}\nend of export\n",
    "numpy's header": "# " + CLEAN,
    "upper case": CLEAN.upper(),
    "Kinect SDK names": with_headings(lambda joint, axis: f"{kinect_spelling(joint)}.Position.{axis.upper()}"),
    "axis first": with_headings(lambda joint, axis: f"{axis} {joint.replace('left_', 'L ')}"),
    "axes on a second line": "t,"
    + ",,,".join(BODIES[0].joints)
    + ",,\n"
    + ",X,Y,Z" * len(BODIES[0].joints)
    + f"\n{ROWS}",
    "a row per joint": row_per_joint(),
    "millimetres": skeleton_csv(BODIES, scale=(1000, 1000, 1000)),
    "centimetres": skeleton_csv(BODIES, scale=(100, 100, 100)),
    "Azure Kinect": skeleton_csv(BODIES, scale=(-1000, -1000, 1000)),
    "milliseconds": timed("Timestamp", lambda n: 1_700_000_000_000 + 50 * n),
    "microseconds": timed("time (us)", lambda n: 50_000 * n),
    "Kinect ticks": timed("RelativeTime", lambda n: 500_000 * n),
    "clock": timed("time", lambda n: f"10:59:59.{50 * n:03}"),
    "clock across midnight": timed(
        "time", lambda n: f"23:59:59.{900 + 50 * n}" if n < 2 else f"0:00:00.{50 * n - 100:03}"
    ),
    "minutes across the hour": timed(
        "time", lambda n: f"59:59.{900 + 50 * n}" if n < 2 else f"00:00.{50 * n - 100:03}"
    ),
    "spreadsheet days": timed("time", lambda n: 0.4583 + n / 20 / 86_400),
    "spreadsheet days across midnight": timed("time", lambda n: (n - 1.5) / 20 / 86_400 % 1),
    "date": timed("time", lambda n: f"2026-03-01T10:00:00.{50 * n:03}"),
}


def test_a_clean_file_is_placed_in_stage_space(read):
    frames = read(CLEAN, height=0.5, offset=1)
    assert [frame.time for frame in frames] == [0, 0.05, 0.1, 0.15, 0.2]
    assert frames[0].sensor == "clip.csv"
    assert frames[4].bodies[0].position == (1.04, 2.15, 2.0)
    assert frames[0].bodies[0].joints.keys() == BODIES[0].joints.keys()


@pytest.mark.parametrize("export", EXPORTS)
def test_exports_give_the_clean_files_frames(read, export):
    assert read(EXPORTS[export]) == read(CLEAN)


def test_a_rate_a_unit_and_a_column_map_fill_in_what_a_file_does_not_say(read):
    text = timed("Bild", lambda n: 100 + n).replace("head_", "Kopf ")
    assert read(text, rate=20, unit="m", columns={"Bild": "frame", "kopf": "head"}) == read(CLEAN)


def test_the_floor_is_where_the_feet_are(read):
    text = "t,head_x,head_y,head_z,foot_left_x,foot_left_y,foot_left_z\n0,0,0.4,2,0,-1.3,2"
    assert read(text, unit="m")[0].bodies[0].position == (0, 1.7, 2)


def test_untracked_joints_several_people_and_hand_states(read):
    text = (
        "t,body_id,head_x,head_y,head_z,neck_x,neck_y,neck_z,neck_state,hand_right_state\n"
        "0,a,0,1,2,0,0.8,2,Tracked,Lasso\n0,b,1,1,2,1,0.8,2,NotTracked,Unknown\n"
        "0.1,b,NaN,,,1,0.8,2,2,\n0.2,b,0,0,0,0,0,0\n"
    )
    both, headless, nobody = read(text, unit="m", height=0)
    assert [(body.track, list(body.joints), body.right_hand) for body in both.bodies] == [
        (0, ["head", "neck"], Hand("scissors", 0.9)),
        (1, ["head"], Unseen.ABSENT),
    ]
    assert (headless.bodies[0].track, headless.bodies[0].position, nobody.bodies) == (1, (1, 0.95, 2), ())


@pytest.mark.parametrize(
    ("text", "settings", "said"),
    [
        (skeleton_csv(BODIES, scale=(39.4,) * 3), {}, "unit is ambiguous"),
        ("t,head_x,head_y,head_z\n0,0,160,200", {}, "unit is ambiguous"),
        (CLEAN, {"unit": "mm"}, "not a person's"),
        (timed("frame", int), {}, "frame rate is unknown"),
        (timed("t", int), {}, "frame rate is unknown"),
        (timed("t", lambda n: -n / 20), {}, "line 3: time runs backward"),
        (timed("t", lambda n: f"10:00:0{9 - n}"), {}, "line 3: time runs backward"),
        (timed("t", lambda n: n / 20 / 3600), {}, "frame rate is unknown"),
        (timed("t (s)", lambda n: n / 20 / 86_400), {}, "frame rate is unknown"),
        (timed("t", lambda n: n // 4), {}, "share one time"),
        (timed("t", lambda n: n / 20 if n < 4 else 1e12), {}, "line 6: more than a month"),
        (CLEAN.replace("1.650", "high", 1), {}, "line 2: 'high' under head_y is not a number"),
        (CLEAN.replace(".", ","), {}, "line 2: .* decimal commas"),
        (CLEAN.replace("head_z", "depth"), {}, "line 1: head has no z column"),
        (CLEAN.replace("left_hand_x", "head_x"), {}, "'head_x' is there twice"),
        (CLEAN, {"columns": {"Kopf": "haed"}}, "did you mean 'head'"),
        (ROWS, {}, "no line at the top names any joints"),
        (HEADINGS, {}, "no row holds"),
    ],
    ids=lambda each: each if isinstance(each, str) and len(each) < 50 and "\n" not in each else "",
)
def test_what_is_unclear_gets_a_message(read, text, settings, said):
    with pytest.raises(InputError, match=said):
        read(text, **settings)


def test_of_a_crowd_the_nearest_are_kept(read):
    text = "t,track,head_x,head_y,head_z\n" + "".join(f"0,{n},0,1,{6 - n / 10}\n" for n in range(40))
    assert {body.track for body in read(text, unit="m")[0].bodies} == set(range(8, 40))


@pytest.mark.parametrize("unit", [None, "m"])
def test_joints_measured_from_the_hips_stand_two_metres_away(read, unit):
    (body,) = read((CASES / "mediapipe-world.csv").read_text(), unit=unit)[0].bodies
    assert body.position == (0, 1.49, 1.9)
    assert body.joints["right_shoulder"][0] > 0


@pytest.mark.parametrize("name", ["mediapipe-world.csv", "time-in-days.csv"])
def test_other_programs_exports_give_the_visit(name):
    lines = realact("perceive", CASES / name).stdout.splitlines()
    assert [json.loads(line)["cue"] for line in lines] == ["arrive", "wave", "leave"]


def test_ntu_files_give_bodies_hand_states_and_empty_frames(read):
    text = ntu_text([[BODIES[0], person(1, track=2)], [], [BODIES[0]]])
    first, empty, last = read(text, "S001.skeleton", height=0)
    assert [body.position for body in first.bodies] == [(0, 1.65, 2), (1, 1.65, 2)]
    assert first.bodies[0].joints.keys() == BODIES[0].joints.keys()
    assert (first.bodies[0].left_hand, first.bodies[0].right_hand) == (Hand("paper", 0.4), Hand("rock", 0.9))
    assert (empty.bodies, last.time) == ((), pytest.approx(2 / 30, abs=1e-5))
    with pytest.raises(InputError, match=r"line \d+: not an NTU"):
        read(text[:-200], "S001.skeleton")


def test_as_a_sensor_it_gives_each_frame_when_due(tmp_path):
    (tmp_path / "clip.csv").write_text(CLEAN)
    sensor = SkeletonFile(tmp_path / "clip.csv", SkeletonSettings())
    assert (len(sensor.take(0.1)), sensor.next_due()) == (3, 0.15)
    assert (len(sensor.take(9)), sensor.next_due()) == (2, float("inf"))


@given(st.sampled_from([*EXPORTS.values(), ntu_text([BODIES[:1]] * 2)]), st.data())
def test_a_damaged_file_is_read_or_refused_cleanly(read, text, data):
    for _ in range(3):
        at = data.draw(st.integers(0, len(text)))
        patch = data.draw(st.sampled_from(["", "\n", '"', "e999", "1e308", "-", ":", "\0", ",", "nan", "9" * 400]))
        text = text[:at] + patch + text[at + data.draw(st.integers(0, 9)) :]
    with contextlib.suppress(InputError):
        times = [frame.time for frame in read(text, "clip.skeleton" if text[:1] == "2" else "clip.csv")]
        assert times == sorted(times)
        assert times[0] == 0


@pytest.mark.parametrize("text", [CLEAN, row_per_joint()], ids=["wide", "long"])
def test_a_file_too_long_to_keep_gives_the_same_frames_in_any_batches(read, monkeypatch, text):
    kept = read(text)
    monkeypatch.setattr("realact.sensors.skeleton_csv.KEPT_LINES", 2)
    monkeypatch.setattr("realact.sensors.skeleton_csv.BATCH_ROWS", 2)
    assert len(kept) == len(BODIES)
    assert read(text) == kept
