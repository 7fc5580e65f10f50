"""Measures the five named types from nothing but their traces: the BML, and the emotion lines.

python tools/compare_types.py [encounter|rps]
"""

import json
import statistics
import sys
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any
from xml.etree import ElementTree

from realact.character.personality import NAMED_TYPES
from realact.messages.style import Catalogue
from realact.messages.world import World
from realact.runtime.stepping import Stepper
from realact.runtime.trace import trace_line
from realact.runtime.virtual_time import virtual_steps
from realact.sensors.visitor import ScriptedVisitor
from realact.site.loading import load_site

Line = dict[str, Any]
BLINK = "45"
TWITCH_SECONDS = 0.3


def simulate(personality: str, scenario: str, start: float, end: float, seed: int = 0) -> Iterator[Line]:
    """The trace between two times of a run with the scripted visitor."""
    site = load_site(personality=personality, scenario=scenario, seed=seed)
    for step in virtual_steps(Stepper(site.engine(), [ScriptedVisitor(seed=seed)]), end):
        if step.t >= start:
            yield from (json.loads(trace_line(step.t, each)) for each in step.outputs if not isinstance(each, World))


def measure(trace: Iterable[Line], catalogue: Catalogue) -> dict[str, float]:
    emotions, smiled_at, elements = [], set(), defaultdict(list)
    for line in trace:
        if line["type"] == "emotion":
            emotions.append(line)
        elif line.get("cue") == "smile":
            smiled_at.add(line["t"])
        elif line["type"] == "block":
            for element in ElementTree.fromstring(line["xml"]):
                elements[element.tag.rpartition("}")[2]].append((line["t"], element))
    minutes = (emotions[-1]["t"] - emotions[0]["t"]) / 60
    return {
        **_emotion(emotions, minutes),
        **_gaze(elements["gazeShift"]),
        **_body(elements["gesture"], elements["postureShift"], catalogue, minutes),
        **_face(elements["faceFacs"], smiled_at, minutes),
    }


def _emotion(lines: list[Line], minutes: float) -> dict[str, float]:
    valence = [line["valence"] for line in lines]
    changes = [after - before for before, after in pairwise(valence)]
    return {
        "valence": statistics.mean(valence),
        "arousal": statistics.mean(line["arousal"] for line in lines),
        "valence turns a minute": sum(a * b < 0 for a, b in pairwise(c for c in changes if abs(c) > 0.004)) / minutes,
    }


def _gaze(shifts: list[tuple[float, ElementTree.Element]]) -> dict[str, float]:
    looks = [(t, each) for t, each in shifts if each.get("influence") != "WAIST"]
    mutual = [
        until - t
        for (t, each), (until, _) in pairwise(looks)
        if each.get("target") in ("visitor", "room") and not each.get("offsetDirection")
    ]
    aversions = [each for _, each in looks if each.get("offsetDirection")]
    head_turns = [each for each in aversions if each.get("influence") == "HEAD"]
    return {
        "mutual gaze, share of time": sum(mutual) / (looks[-1][0] - looks[0][0]),
        "mutual gaze, seconds": statistics.mean(mutual),
        "aversions downward": statistics.mean("DOWN" in each.attrib["offsetDirection"] for each in aversions),
        "head, degrees a second": statistics.mean(float(x.attrib["offsetAngle"]) / _seconds(x) for x in head_turns),
    }


def _body(
    gestures: list[tuple[float, ElementTree.Element]],
    postures: list[tuple[float, ElementTree.Element]],
    catalogue: Catalogue,
    minutes: float,
) -> dict[str, float]:
    known = [(catalogue[each.attrib["lexeme"]], each) for _, each in gestures]
    kinds = Counter(info.kind for info, _ in known)
    idle = [(info, each) for info, each in known if info.kind in ("self_adaptor", "posture_shift")]
    leans = [pose.get("lexeme") for _, each in postures for pose in each if pose.get("part") == "WHOLEBODY"]
    styles = [style for _, each in known for style in each.iter("{urn:realact:style}style")]
    return {
        "idle gestures a minute": len(idle) / minutes,
        "self-adaptors among them": kinds["self_adaptor"] / len(idle),
        "spacious among them": statistics.mean(info.spacious for info, _ in idle),
        "gesture speed": statistics.mean(info.sync["end"] / _seconds(each) for info, each in idle),
        "gesture extent": statistics.mean(float(style.attrib["extent"]) for style in styles),
        "lean, forward less back": (leans.count("LEAN_FORWARD") - leans.count("LEAN_BACK")) / max(1, len(leans)),
        "body twitches a minute": kinds["twitch"] / minutes,
    }


def _face(units: list[tuple[float, ElementTree.Element]], smiled_at: set[float], minutes: float) -> dict[str, float]:
    smiles = [float(each.attrib["amount"]) for t, each in units if t in smiled_at and each.get("au") == "12"]
    others = [each for _, each in units if each.get("au") != BLINK]
    amounts = [float(each.attrib["amount"]) for each in others if _seconds(each) > TWITCH_SECONDS]
    return {
        "blinks a minute": (len(units) - len(others)) / minutes,
        "mean unit's amount": statistics.mean(amounts),
        "smile returned, amount": statistics.mean(smiles),
        "units shown a minute": len(amounts) / minutes,
        "face twitches a minute": (len(others) - len(amounts)) / minutes,
    }


def _seconds(element: ElementTree.Element) -> float:
    return float(element.attrib["end"]) - float(element.attrib["start"])


def main() -> None:
    scenario, catalogue = (sys.argv[1:] or ["encounter"])[0], load_site().catalogue
    columns = {name: measure(simulate(name, scenario, 0, 1800), catalogue) for name in NAMED_TYPES}
    columns["neutral, hour 1"] = measure(simulate("neutral", scenario, 0, 3600), catalogue)
    columns["neutral, hour 10"] = measure(simulate("neutral", scenario, 9 * 3600, 10 * 3600), catalogue)
    print("| |", " | ".join(columns), "|")
    print("|---" * (len(columns) + 1) + "|")
    for row in columns["neutral"]:
        print(f"| {row} |", " | ".join(f"{column[row]:.2f}" for column in columns.values()), "|")


if __name__ == "__main__":
    main()
