"""Other people's BML. The expectations are those of SAIBA's RealizerTester, held to one frame at 60 a second."""

from collections import defaultdict

import numpy as np
import pytest
from pytest import approx
from stage_harness import StagePlayback

from realact.bml.document import sync_names
from realact.bml.reader import read_blocks

FRAME = 1 / 60
CORE, DRAFT, PARSER = "realizertester-bml1/core/", "realizertester-draft1/", "openbmlparser/"
ASAP = "realizertester-bml1/asap/"


@pytest.fixture
def play(data):
    def play(*names, **options):
        return StagePlayback("".join((data / "bml" / f"{name}.xml").read_text("utf-8") for name in names), **options)

    return play


def ordinary(played, *blocks):
    """Each block starts and ends, nothing is said twice, and there is no warning."""
    assert played.warnings == []
    assert len(played.at) == len(played.progress)
    assert {f"{block}:{point}" for block in blocks or ["bml1"] for point in ("start", "end")} <= played.at.keys()
    return {name.removeprefix("bml1:"): approx(time, abs=FRAME) for name, time in played.at.items()}


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        (PARSER + "empty", {"start": 0, "end": 0}),
        (CORE + "testshortbeh", {"start": 0, "end": 0}),
        (CORE + "testnodlong", {"nod1:start": 0, "nod1:end": 5}),
        (CORE + "testgaze", {"gaze1:start": 1, "gaze1:end": 10}),
        (CORE + "testgazewaist", {"gaze1:start": 1}),
        (CORE + "testgazeshift", {"gaze1:start": 0}),
        (CORE + "testface", {"face1:start": 0}),
        (CORE + "testbeatgesture", {"g1:start": 0}),
        (CORE + "testpoint", {"point1:start": 1, "point1:end": 10}),
        (CORE + "testpose", {"pose1:start": 5, "pose1:end": 8}),
        (CORE + "testspeech", {"speech1:start": 0}),
        (CORE + "testspeech2", {"speech1:start": 6}),
        (
            CORE + "testspeechgestures",
            {"g1:start": 2, "g1:end": 4, "transleft:start": 0, "transleft:end": 2, "welkom:deicticheart1": 2}
            | {"relaxleft:start": 4.5, "relaxleft:end": 6.8},
        ),
        (PARSER + "testoffsetchain", {"h1:start": 4, "h2:start": 6, "h3:start": 8, "h4:start": 10}),
        (PARSER + "testoffset3", {"g1:start": 4, "g2:start": 3, "g2:end": 5, "gaze1:start": 1}),
        (PARSER + "testspeech_synctimed2x_required", {"speech1:s1": 10, "speech2:s1": 20}),
        (PARSER + "testspeech_endtimed", {"speech1:end": 5}),
        ("realizertester-bml1/bmlis/speech_retime", {"speech1:start": 0.5, "speech1:s1": 1, "speech1:end": 2}),
    ],
)
def test_times(data, play, name, expected):
    played = play(name)
    at = ordinary(played)
    assert {point: at[point] for point in expected} == expected
    passed = defaultdict(tuple)
    for point, _ in played.progress[1:-1]:
        passed[point.split(":")[1]] += (point.split(":")[2],)
    (reading,) = read_blocks((data / "bml" / f"{name}.xml").read_text("utf-8"))
    assert passed == {each.id: sync_names(each) for each in reading.block.behaviours}


@pytest.mark.parametrize("folder", [CORE, DRAFT])
def test_a_block_without_an_id(play, folder):
    played = play(folder + "bmlnoid")
    assert (len(played.warnings), played.progress) == (1, [])


@pytest.mark.parametrize("folder", [CORE, DRAFT])
def test_overlapping_gazes(play, folder):
    played = play(folder + "testgazeoverlap")
    assert [each.id for each in played.warnings] == ["bml1:gaze2"]
    assert (played.at["bml1:gaze1:start"], played.at["bml1:gaze1:end"]) == (1, 10)
    assert "bml1:gaze2:start" not in played.at


@pytest.mark.parametrize("name", [CORE + "testspeech_nodtimedtosync", DRAFT + "testspeech_nodtimedtosyncinverseorder"])
def test_a_nod_on_a_mark(play, name):
    played = play(name)
    at = ordinary(played)
    assert (at["speech1:start"], at["nod1:start"], at["nod1:end"]) == (6, played.at["bml1:speech1:syncstart1"], 9)


@pytest.mark.parametrize("folder", [PARSER, DRAFT])
def test_a_timed_mark(play, folder):
    played = play(folder + "testspeechandnod_synctimed")
    at = ordinary(played)
    assert (at["speech1:s1"], at["nod1:start"]) == (10, played.at["bml1:speech1:start"])
    assert 9 < played.at["bml1:speech1:start"] < 10


def test_speech_and_gestures_in_a_chain(play):
    played = play(CORE + "testspeechgesturesync2x")
    at, exact = ordinary(played), played.at
    assert at["speech1:start"] == exact["bml1:beat5:stroke"]
    assert at["beatstop:start"] == exact["bml1:beat5:end"] + 3
    assert at["speech2:start"] == exact["bml1:beatstop:end"]


def test_append(play):
    played = play(CORE + "testspeech", CORE + "testspeechappend")
    assert ordinary(played, "bml1", "bml2")["bml2:start"] == played.at["bml1:end"] > 1


def test_replaced_blocks_report_their_end(play):
    folder = DRAFT + "appendandreplace/"
    played = play(folder + "testspeech1", folder + "testspeech2", CORE + "appendandreplace/replace")
    at = ordinary(played, "bml1", "bml3")
    assert (at["end"], at["bml2:end"]) == (0, 0)


def test_asaps_interruption_at_a_mark_of_another_block(play):
    names = "testlongspeechandnod", "testinterruptionspeech", "testspeechinterrupt"
    played = play(*(f"{ASAP}interruptbehavior/{name}" for name in names))
    at = ordinary(played, "bml1", "bml2", "bml3")
    assert (at["end"], at["bml3:start"]) == (played.at["bml1:speech1:s1"],) * 2
    assert "nod1:start" not in at


def test_every_file_plays_or_says_why_not(data):
    files = [file for file in sorted((data / "bml").rglob("*")) if file.suffix in (".xml", ".bml")]
    assert len(files) > 250
    for file in files:
        text = file.read_text("utf-8")
        played = StagePlayback(text, film=True)
        assert np.isfinite(played.clip.rotations).all(), file
        assert all(len(each.detail) > 20 for each in played.warnings), file
        warned = {each.id for each in played.warnings}
        for reading in read_blocks(text):
            names = [f"{reading.id}:{each.id}" for each in reading.block.timed] if reading.block else [reading.id]
            assert all(f"{name}:end" in played.at or name in warned for name in names), file
