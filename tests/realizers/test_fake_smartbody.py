import json
import math

import pytest
from fake_smartbody import SmartBody

HARMLESS = {"nod", "vrAgentBML request", "empty", "presence", "face default", "face timed", "blink", "posture"}
HARMLESS |= {"gaze right", "gaze left", "gaze down", "gaze up with joint child", "gaze upleft example", "lean forward"}
HARMLESS |= {"animation", "animation speed 2", "animation stroke", "backward reference"}
HARMLESS |= {"interrupt full id", "interrupt command"}


@pytest.fixture(scope="module")
def cases(data):
    recorded = json.loads((data / "bml/smartbody-transcripts.json").read_text())
    return next(value for value in recorded.values() if isinstance(value, list))


def play(case):
    smartbody, replies = SmartBody(), []
    smartbody.pawns["user"] = (0, 1.67, 3)
    for message in case["sent"]:
        replies += smartbody.take(message["t"])
        smartbody.receive(message["t"], message["message"])
    return smartbody, replies + smartbody.take(1000)


def test_it_answers_as_the_real_one_did_to_within_a_frame(cases):
    assert len(cases) == 34
    for case in cases:
        _, replies = play(case)
        assert [message for _, message in replies] == [reply["message"] for reply in case["replies"]], case["case"]
        assert [t for t, _ in replies] == pytest.approx([reply["t"] for reply in case["replies"]], abs=0.02), case


def test_it_ends_up_looking_where_the_real_one_did(cases):
    for case in cases:
        for joint, real in case.get("final_degrees", {}).items():
            ours = play(case)[0].degrees()[joint]
            assert math.dist(ours, (real["yaw_left"], real["pitch_up"])) < 1.7, (case["case"], joint)


def test_it_rejects_exactly_what_the_real_one_ignored_or_ran_as_a_command(cases):
    assert {case["case"] for case in cases if not play(case)[0].rejections} == HARMLESS


@pytest.mark.parametrize(("stroke", "jumps"), [("", True), ('stroke="0.25"', False)])
def test_the_wrist_jumps_when_a_clip_is_interrupted_at_once(stroke, jumps):
    clip = '<animation name="ChrBrad@Idle01_Shrug01"/>'
    blocks = clip, f'<sbm:interrupt act="ChrBrad|m0" {stroke}/>{clip}'
    sent = [
        {"t": t, "message": f"vrSpeak ChrBrad ALL m{t} <act><bml>{xml}</bml></act>"} for t, xml in enumerate(blocks)
    ]
    assert ["wrist jumps" in each for each in play({"sent": sent})[0].rejections] == [True] * jumps


@pytest.mark.parametrize(
    "behaviour",
    [
        '<face type="facs" au="15"/>',
        '<face type="facs" au="6" side="LEFT"/>',
        '<face type="facs" au="12" attackPeak="0.2"/>',
        '<gaze target="user" direction="left"/>',
        '<gaze target="0 1 2"/>',
        '<head type="ORIENT"/>',
        '<head id="a-1" type="NOD"/><head type="SHAKE" start="a-1:end"/>',
        '<animation name="ChrBrad@Idle01_Wave01"/>',
        '<locomotion target="0 1"/>',
    ],
)
def test_it_rejects_the_other_things_that_do_nothing(behaviour):
    message = f"vrSpeak ChrBrad ALL m1 <act><bml>{behaviour}</bml></act>"
    assert play({"sent": [{"t": 0, "message": message}]})[0].rejections
