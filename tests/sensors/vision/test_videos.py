import json

import pytest
from support import realact

from realact.engine.perception.settings import PerceptionSettings
from realact.offline.perceive import cue_lines
from realact.sensors.settings import SensorSettings


def cues(path, **keys):
    lines = cue_lines(path, SensorSettings(address="webcam", **keys), PerceptionSettings(), lambda share: None)
    return [(line["cue"], line["t"]) for line in lines]


def names(path):
    return [name for name, _ in cues(path)]


def test_each_visit_is_one_arrive_and_one_leave(data):
    found = [name for name in names(data / "video/room_visits_a.mp4") if name not in ("too_close", "passer_by")]
    assert found == ["arrive", "leave"] * 3


def test_an_empty_room_gives_no_cue(data):
    assert names(data / "video/room_empty.mp4") == []


@pytest.mark.parametrize("word", ["again", "walk", "no", "thanks"])
def test_signing_is_not_waving(data, word):
    found = names(data / f"video/sign_{word}.mkv")
    assert (found.count("arrive"), found.count("leave"), found.count("wave")) == (1, 1, 0)


def test_skipping_work_delays_no_cue_noticeably(data):
    saving, thorough = (dict(cues(data / "video/wave_close.mp4", every_frame=each)[::-1]) for each in (False, True))
    assert {"arrive", "wave", "smile"} <= set(thorough)
    assert saving == pytest.approx(thorough, abs=0.3)


def test_the_character_looks_waves_and_smiles_back(data):
    done = realact("simulate", "--sensor", data / "video/wave_close.mp4", "--duration", 6, "--trace", "-")
    lines = [json.loads(line) for line in done.stdout.splitlines()]
    assert {"arrive", "wave", "smile"} <= {line.get("cue") for line in lines}
    sent = "".join(line["xml"] for line in lines if line["type"] == "block")
    for answer in 'target="visitor"', 'lexeme="WAVE"', 'au="12"':
        assert answer in sent
