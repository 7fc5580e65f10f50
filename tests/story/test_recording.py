"""A story is recorded, replayed and resumed like any other scenario."""

import json

import pytest
from story_harness import play, read, site
from support import ROOT, realact

from realact.bml import document as bml
from realact.engine.scenarios.story.outputs import Position
from realact.messages.inputs import Command
from realact.messages.outputs import Phase
from realact.site.loading import load_site
from realact.site.story import with_story, with_story_gestures

STARTLES = ROOT / "scenarios" / "startles.story"


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    folder = tmp_path_factory.mktemp("story")
    script = folder / "copy.story"
    script.write_text(STARTLES.read_text())
    realact("story", script, "--virtual", "--record", folder / "story.mcap", "--trace", folder / "story.jsonl")
    script.unlink()
    return folder


def test_a_recording_replays_exactly_without_its_script(folder):
    realact("replay", folder / "story.mcap", "--trace", folder / "again.jsonl")
    trace = (folder / "story.jsonl").read_text()
    assert (folder / "again.jsonl").read_text() == trace
    assert [line["phase"] for line in map(json.loads, trace.splitlines()) if line["type"] == "phase"][-1] == "end"


def test_a_story_carries_on_exactly_from_a_snapshot_at_any_moment():
    text = (
        "Cast: Ann, Ben\nScene 1\n[Ann: sad 0.8]\nAnn folds her arms and turns to the left. Ben throws a ball at Ann.\n"
    )
    playing = with_story(site(), read(text + "Ben: Sorry about that, I did not see you.\nBen hugs Ann. They leave."))
    engine, resumed, outputs, steps = playing.engine(), playing.engine(), [], 0
    while Phase("end") not in outputs:
        now = max(0.0, engine.next_due())
        outputs, steps = engine.step(now), steps + 1
        assert resumed.step(now) == outputs
        if steps % 7 == 0:
            resumed = playing.engine(snapshot=resumed.snapshot())
    assert [each.actor for each in resumed.standing() if isinstance(each, Position)] == ["Ann", "Ben"]


def test_a_story_that_waits_begins_at_the_first_start():
    engine = with_story(site(), read("Ann waves.").model_copy(update={"waits": True})).engine()
    phases = [
        (t, each.phase)
        for t in range(20)
        for each in engine.step(t, [Command("start", t)] * (t in (5, 7)))
        if isinstance(each, Phase)
    ]
    assert [phase for _, phase in phases] == ["scene 1", "end"]
    assert phases[0][0] == 6


def test_a_gesture_has_room_for_cloned_repetition(tmp_path):
    def stroke_seconds(config):
        (tmp_path / "site.toml").write_text(config)
        played = play("Ann waves.", at=with_story_gestures(load_site(tmp_path / "site.toml")))
        (wave,) = [each for _, each in played.behaviours(bml.Gesture, "Ann") if each.lexeme == "WAVE"]
        return wave.sync["strokeEnd"] - wave.sync["stroke"]

    assert stroke_seconds("[character.expressivity]\nrepetition = 3") > stroke_seconds("") + 1


def test_realact_test_checks_a_recorded_story(folder):
    (folder / "story.expect").write_text("run: story.mcap\n\nphase end\na PROTECT block\n")
    assert "1 passed" in realact("test", folder / "story.expect").stdout
