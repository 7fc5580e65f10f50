"""Real people, through the command that users run."""

import csv
import json
from collections import defaultdict

from support import realact


def perceived(*files):
    cues = defaultdict(list)
    for line in map(json.loads, realact("perceive", *files).stdout.splitlines()):
        cues[line["file"]].append(line)
    return [cues[str(file)] for file in files]


def names(cues):
    return [line["cue"] for line in cues]


def test_kinect_waves_are_found_with_few_false_alarms(data):
    rows = list(csv.DictReader((data / "skeleton" / "labels.csv").read_text().splitlines()))
    found = perceived(*(data / "skeleton" / row["file"] for row in rows))
    waves = [names(cues).count("wave") for row, cues in zip(rows, found, strict=True) if row["label"] == "wave"]
    others = ["wave" in names(cues) for row, cues in zip(rows, found, strict=True) if row["label"] != "wave"]
    assert waves.count(1) >= 0.95 * len(waves)
    assert sum(others) <= 0.03 * len(others)


def test_the_man_arrives_smiles_and_waves_while_his_hand_is_up(data):
    (cues,) = perceived(data / "video" / "wave_close.mp4")
    assert sorted(name for name in names(cues) if name != "throw") == ["arrive", "leave", "smile", "wave"]
    assert next(line["t"] for line in cues if line["cue"] == "wave") < 1.6


def test_signs_made_with_a_raised_hand_are_no_waves(data):
    for cues in perceived(*(data / "video" / f"sign_{word}.mkv" for word in ("yes", "milk", "learn", "walk"))):
        assert [name for name in names(cues) if name in ("arrive", "wave", "leave")] == ["arrive", "leave"]
