"""Scores nods, shakes and passers-by on labelled clips, through the same path as `realact perceive`."""

import argparse
import csv
from pathlib import Path

from realact.base.progress import track
from realact.messages.sensing import HEAD_CUES
from realact.offline.perceive import cue_lines
from realact.site.loading import SiteConfig

DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


def cues_by_clip(folder: Path) -> list[tuple[str, str, set[str]]]:
    """Return each clip's name, label and cues."""
    site, clips = SiteConfig(), []
    for row in track(list(csv.DictReader((folder / "labels.csv").read_text().splitlines())), "clips"):
        lines = cue_lines(folder / row["file"], site.sensors[0], site.perception, lambda _: None)
        clips.append((row["file"], row["label"], {line["cue"] for line in lines}))
    return clips


def report(title: str, results: dict[str, bool], *, wanted: bool) -> None:
    wrong = ", ".join(name for name, result in results.items() if result != wanted)
    print(f"{title}: {sum(results.values())} of {len(results)}" + (f"; wrong: {wrong}" if wrong else ""))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", nargs="?", type=Path, default=DATA, help="holds the folders nods and passers")
    data = parser.parse_args().data
    clips = [(name, label, cues & {*HEAD_CUES}) for name, label, cues in cues_by_clip(data / "nods")]
    answers = [clip for clip in clips if clip[1] in HEAD_CUES]
    report("nods and shakes found (target 90%)", {name: label in cues for name, label, cues in answers}, wanted=True)
    report(
        "the opposite answer (target 0)", {name: bool(cues - {label}) for name, label, cues in answers}, wanted=False
    )
    others = {name: bool(cues) for name, label, cues in clips if label not in HEAD_CUES}
    report("other clips taken for one (target 5%)", others, wanted=False)
    clips = cues_by_clip(data / "passers")
    for kind in "approach", "pass":
        visits = {name: "arrive" in cues for name, label, cues in clips if label == kind}
        report(f"visits in {kind} clips", visits, wanted=kind == "approach")


if __name__ == "__main__":
    main()
