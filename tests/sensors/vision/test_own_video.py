"""Follows a picture through the real vision models to the character's answer, with no data from outside.

The video is RealAct's own character, who waves and smiles. `realact render` made it, at 360x400 and 15 frames a second.
"""

import json

from support import ROOT, realact

VIDEO = ROOT / "tests/fixtures/wave.webm"


def test_a_live_video_is_answered_and_its_recording_replays_exactly(tmp_path):
    files = ("--record", "visit.mcap", "--trace", "-")
    trace = realact("run", "--sensor", VIDEO, "--realizer", "none", *files, cwd=tmp_path).stdout
    assert '"cue":"arrive"' in trace
    assert realact("replay", "visit.mcap", "--trace", "-", cwd=tmp_path).stdout == trace


def test_a_wave_and_a_smile_in_a_video_are_returned():
    trace = realact("simulate", "--sensor", VIDEO, "--duration", 5, "--trace", "-").stdout
    lines = [json.loads(line) for line in trace.splitlines()]
    assert {"arrive", "wave", "smile"} <= {line.get("cue") for line in lines}
    assert {"wave", "face.smile"} <= {line["source"] for line in lines if line["type"] == "block"}
