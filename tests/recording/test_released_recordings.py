"""The recordings that RealAct 0.1.0 made must open whole, and play as they did."""

import json
from pathlib import Path

import pytest
from recording_helpers import lines_of
from support import ROOT, realact

from realact.engine import snapshots
from realact.engine.scenarios.focus import FOCUSES
from realact.messages.world import World
from realact.recording.reader import Recording
from realact.recording.replay import Replay
from realact.site.loading import load_site

FOLDER = ROOT / "tests/fixtures/0.1.0"
EXPECTED = json.loads((FOLDER / "expected.json").read_text())
OWN_SITE = FOLDER / "minesweeper.toml"


def replay_of(path):
    return Replay(Recording(path), site=load_site(OWN_SITE) if path.name.startswith("own") else None)


def first_state(name):
    return next(Recording(FOLDER / name).entries()).state


def assert_plays(trace, expected):
    lines = [
        line
        for line in map(json.loads, trace.splitlines())
        if line["type"] in ("phase", "round", "display") or ("xml" in line and line["source"] == "face.smile")
    ]
    assert expected
    assert [{key: line[key] for key in then} for line, then in zip(lines, expected, strict=True)] == expected


def values_in(state, place=Path()):
    """Yield each value that is set in a JSON tree, with its place."""
    if isinstance(state, dict | list):
        for key, value in state.items() if isinstance(state, dict) else enumerate(state):
            yield from values_in(value, place / str(key))
    elif state:
        yield place, state


@pytest.mark.parametrize("name", EXPECTED)
def test_it_plays_the_same_phases_rounds_scores_and_smiles(name):
    replay = replay_of(FOLDER / name)
    visitors = [each.partner for each in replay.playhead.standing if isinstance(each, World)]
    assert any(visitors) == ("whole" not in name)
    assert_plays(lines_of(replay.steps()), EXPECTED[name])
    assert [notice for notice in replay.notices if "was made by" not in notice] == []


@pytest.mark.parametrize("name", [name for name in EXPECTED if "whole" not in name])
def test_no_saved_value_is_dropped(name):
    """Unknown keys are ignored on reading, so a field that was renamed with no migration would be lost silently."""
    migrated = json.loads(snapshots.migrate(first_state(name)))
    restored = json.loads(replay_of(FOLDER / name).playhead.engine.snapshot())
    assert set(values_in(migrated)) - set(values_in(restored)) == set()


def test_the_sensors_go_on_looking_for_what_they_did():
    (interest,) = [
        each for each in replay_of(FOLDER / "skeleton-trimmed.mcap").playhead.standing if each.type == "interest"
    ]
    assert interest.sensing == FOCUSES["greeting"]


def test_a_bystander_who_was_there_already_gets_no_second_glance():
    assert "gaze.bystander" not in lines_of(replay_of(FOLDER / "skeleton-trimmed.mcap").steps())


def test_a_trim_of_an_old_trim_keeps_the_score(tmp_path):
    realact("recording", "trim", FOLDER / "rps-trimmed.mcap", "--from", 18, "--out", tmp_path / "again.mcap")
    expected = [line for line in EXPECTED["rps-whole.mcap"] if line["t"] >= 18]
    assert_plays(lines_of(replay_of(tmp_path / "again.mcap").steps()), expected)


@pytest.mark.parametrize(
    ("state", "reason"),
    [(b'{"version":99}', "version 99"), (b"{}", "damaged"), (b"[]", "damaged")],
)
def test_a_state_that_is_newer_or_damaged_is_refused(state, reason):
    with pytest.raises(ValueError, match=reason):
        snapshots.migrate(state)
