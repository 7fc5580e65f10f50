"""Measures from their traces how the five named types answer rounds, over 30 minutes with the scripted visitor.

python tools/measure_repertoire.py [SEED]
"""

import sys
from collections import Counter, defaultdict
from collections.abc import Iterable
from itertools import pairwise
from xml.etree import ElementTree

from compare_types import Line, simulate

from realact.character.personality import NAMED_TYPES

PROMPT_SECONDS = 0.6
OUTCOMES = {"character": "win", "visitor": "loss", "draw": "draw"}


def answers(trace: Iterable[Line]) -> list[tuple[str, str, float]]:
    """Return each round's outcome, the first gesture before the next round, and the seconds until that started."""
    rounds: list[tuple[str, str, float]] = []
    verdict = None
    for line in trace:
        if line["type"] == "round" and line["winner"]:
            verdict = line["t"]
            rounds.append((OUTCOMES[line["winner"]], "", float("inf")))
        elif line.get("phase") in ("ready", "finish", "farewell"):
            verdict = None
        elif verdict is not None and line["type"] == "block" and line["priority"] != "low":
            gesture = ElementTree.fromstring(line["xml"]).find("{*}gesture")
            if gesture is not None:
                delay = line["t"] + float(gesture.attrib["start"]) - verdict
                rounds[-1], verdict = (rounds[-1][0], gesture.attrib["lexeme"], delay), None
    return rounds


def measure(trace: Iterable[Line]) -> dict[str, float]:
    rounds = answers(trace)
    by_outcome = defaultdict(list)
    for outcome, lexeme, _ in rounds:
        by_outcome[outcome].append(lexeme)
    return {
        "rounds": len(rounds),
        f"answered within {PROMPT_SECONDS} s": sum(delay <= PROMPT_SECONDS for *_, delay in rounds) / len(rounds),
        "longest delay, s": max(delay for *_, delay in rounds),
        "twice running": sum(one == other for each in by_outcome.values() for one, other in pairwise(each)),
        **{f"answers to a {outcome}": len({*each}) for outcome, each in sorted(by_outcome.items())},
        "commonest answer's share": max(max(Counter(each).values()) / len(each) for each in by_outcome.values()),
    }


def main() -> None:
    seed = int((sys.argv[1:] or ["0"])[0])
    columns = {name: measure(simulate(name, "rps", 0, 1800, seed)) for name in NAMED_TYPES}
    print("| |", " | ".join(columns), "|")
    print("|---" * (len(columns) + 1) + "|")
    for row in columns["neutral"]:
        print(f"| {row} |", " | ".join(f"{column[row]:.3g}" for column in columns.values()), "|")


if __name__ == "__main__":
    main()
