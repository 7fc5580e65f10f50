"""Scores the cues that `realact perceive` finds in labelled files, with a miss counted as wrong.

    python tools/score_sensing.py [FOLDER...] [--data DIR] [--every N] [--list]

Each folder of DIR has a labels.csv. The shipped classifiers were fitted on the default folders, so their figures
here are upper bounds: the fit_*.py scripts give those for people held out. The videos in `waves` go through
`realact simulate`, whose sensors look only as often as they do live. Exit status 1 means a missed target.
"""

import argparse
import csv
import json
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from realact.messages.sensing import POINTING_CUES, THROWS, THUMB_CUES

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"
THROWN_OUT = {"forward_punch", "push", "throw", "high_throw", "pickup_throw", "hammer", "tennis_serve", "tennis_swing"}
FILES_AT_ONCE = 200  # Windows limits the length of a command line.


@dataclass
class Item:
    """A labelled file, and its cues, with a throw under the name of its hand."""

    name: str
    label: str
    cues: list[str] = field(default_factory=list)

    @property
    def throws(self) -> list[str]:
        return [cue for cue in self.cues if cue in THROWS]


@dataclass
class Row:
    """The share of `items` that `counts` holds of should be at least `target`, or `at_most` that."""

    title: str
    items: list[Item]
    counts: Callable[[Item], bool]
    target: float
    at_most: bool = False

    def report(self, list_wrong: bool) -> bool:
        counted = sum(map(self.counts, self.items))
        share = counted / len(self.items)
        met = share <= self.target if self.at_most else share >= self.target
        target = f"{'at most' if self.at_most else 'at least'} {self.target:.0%}"
        print(
            f"{self.title:38}{f'{counted}/{len(self.items)}':>9}{share:8.1%}   {target:14} {'met' if met else 'MISSED'}"
        )
        for item in self.items if list_wrong else ():
            if self.counts(item) == self.at_most:
                print(f"    {item.name} ({item.label}): {' '.join(item.cues) or 'no cue'}")
        return met


def perceive(folder: Path, every: int) -> list[Item]:
    rows = list(csv.DictReader((folder / "labels.csv").read_text(encoding="utf-8-sig").splitlines()))[::every]
    items = {str(folder / row["file"]): Item(row["file"], row["label"]) for row in rows}
    files = list(items)
    if folder.name == "waves":
        return [Item(item.name, item.label, simulate(file)) for file, item in items.items()]
    for first in range(0, len(files), FILES_AT_ONCE):
        command = [sys.executable, "-m", "realact", "perceive", *files[first : first + FILES_AT_ONCE]]
        printed = subprocess.run(command, stdout=subprocess.PIPE, text=True, check=False).stdout
        for line in map(json.loads, printed.splitlines()):
            items[line["file"]].cues.append(line["hand"] if line["cue"] == "throw" else line["cue"])
    return list(items.values())


def simulate(file: str) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        trace = Path(folder, "trace.jsonl")
        options = "--sensor", file, "--realizer", "none", "--duration", "20", "--trace", str(trace)
        subprocess.run([sys.executable, "-m", "realact", "simulate", *options], capture_output=True, check=True)
        return [line["cue"] for line in map(json.loads, trace.read_text().splitlines()) if line["type"] == "cue"]


def score_thumbs(items: list[Item]) -> Iterator[Row]:
    yield from _score_answers("Thumbs", items, THUMB_CUES, 0.85, 0.02)


def score_pointing(items: list[Item]) -> Iterator[Row]:
    yield from _score_answers("Pointing", items, POINTING_CUES, 0.92, 0.03)


def _score_answers(title: str, items: list[Item], cues: tuple[str, ...], found: float, false: float) -> Iterator[Row]:
    def answers(item: Item) -> list[str]:
        return [cue.split("_")[1] for cue in item.cues if cue in cues]

    others, shown = _divide(items, lambda item: item.label == "none")
    yield Row(f"{title} found", shown, lambda item: answers(item) == [item.label], found)
    yield Row(f"{title} where there is none", others, lambda item: bool(answers(item)), false, at_most=True)


def score_filmed_waves(items: list[Item]) -> Iterator[Row]:
    waves, others = _divide(items, lambda item: item.label == "wave")
    yield Row("Filmed waves found", waves, _waved, 0.93)
    yield Row("Other clips taken for a wave", others, _waved, 0.03, at_most=True)


def score_throws(items: list[Item]) -> Iterator[Row]:
    throws, others = _divide(items, lambda item: item.label in THROWS)
    yield Row("Throws in photos", throws, lambda item: item.throws == [item.label], 0.92)
    yield Row("Other hand shapes taken for a throw", others, lambda item: bool(item.throws), 0.06, at_most=True)


def score_smiles(items: list[Item]) -> Iterator[Row]:
    yield Row("Smiles", items, lambda item: ("smile" in item.cues) == (item.label == "smile"), 0.93)


def score_waves(items: list[Item]) -> Iterator[Row]:
    waves, others = _divide(items, lambda item: item.label == "wave")
    yield Row("Kinect waves found", waves, _waved, 0.95)
    yield Row("Kinect false alarms", others, _waved, 0.03, at_most=True)
    # Whoever throws or swings something at the screen may rightly startle, so those count neither way.
    # The thresholds were chosen on these clips, and the two floors only guard against decline.
    yield Row("Kinect punches that startle", _labelled(items, "forward_punch"), _startled, 0.8)
    yield Row("Kinect pushes that startle", _labelled(items, "push"), _startled, 0.3)
    yield Row("Kinect waves that startle", waves, _startled, 0.0, at_most=True)
    harmless = [item for item in others if item.label not in THROWN_OUT]
    yield Row("Kinect harmless actions that startle", harmless, _startled, 0.03, at_most=True)


def score_videos(items: list[Item]) -> Iterator[Row]:
    waves, others = _divide(items, lambda item: item.label == "wave")
    yield Row("Videos: an arrive and a leave a visit", items, _visits_are_right, 1.0)
    yield Row("Videos: waves found", waves, _waved, 1.0)
    yield Row("Videos: false waves", others, _waved, 0.0, at_most=True)
    yield Row("Videos: false startles", items, _startled, 0.0, at_most=True)


def _visits_are_right(item: Item) -> bool:
    visits = int(item.label.split("_")[0]) if item.label.endswith("_visits") else item.label != "empty"
    return [cue for cue in item.cues if cue in ("arrive", "leave")] == ["arrive", "leave"] * visits


def _waved(item: Item) -> bool:
    return "wave" in item.cues


def _startled(item: Item) -> bool:
    return "startle" in item.cues


def _labelled(items: list[Item], label: str) -> list[Item]:
    return [item for item in items if item.label == label]


def _divide(items: list[Item], test: Callable[[Item], bool]) -> tuple[list[Item], list[Item]]:
    return [item for item in items if test(item)], [item for item in items if not test(item)]


SCORERS = {
    "rps": score_throws,
    "smile": score_smiles,
    "skeleton": score_waves,
    "video": score_videos,
    "thumbs": score_thumbs,
    "pointing": score_pointing,
    "waves": score_filmed_waves,
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folders", nargs="*", metavar="|".join(SCORERS), help="all of them, if none is named")
    parser.add_argument("--data", type=Path, default=DATA, metavar="DIR")
    parser.add_argument("--every", type=int, default=1, metavar="N", help="use only every Nth file")
    parser.add_argument("--list", action="store_true", help="name each file that came out wrong")
    arguments = parser.parse_args()
    if unknown := set(arguments.folders) - set(SCORERS):
        parser.error(f"there is no folder {unknown.pop()}; choose from {', '.join(SCORERS)}.")
    met = [
        row.report(arguments.list)
        for folder in arguments.folders or SCORERS
        for row in SCORERS[folder](perceive(arguments.data / folder, arguments.every))
        if row.items
    ]
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
