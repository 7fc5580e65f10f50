"""Draws the scenarios' state diagrams from their tables, into the architecture page.

python tools/draw_states.py
"""

import re
from collections import defaultdict
from pathlib import Path

from realact.engine.scenarios.encounter import Encounter
from realact.engine.scenarios.rps.game import RockPaperScissors

PAGE = Path(__file__).resolve().parent.parent / "docs/architecture.md"
MOST_ARROWS = 3


def diagram(transitions: list) -> str:
    """A way out that many phases share is put in words, so that the picture stays readable."""
    sources = defaultdict(list)
    for each in transitions:
        label = each.trigger + (f" if {each.condition.replace('_', ' ')}" if each.condition else "")
        sources[label, each.dest].append(each.source)
    arrows, shared = [], []
    for (label, dest), phases in sources.items():
        if len(phases) > MOST_ARROWS:
            shared.append(f"- `{label}` leads to `{dest}` from {', '.join(phases)}.\n")
        else:
            arrows += [f"    {phase} --> {dest}{'' if label == 'proceed' else f': {label}'}\n" for phase in phases]
    return f"```mermaid\nstateDiagram-v2\n{''.join(arrows)}```\n" + ("\n" if shared else "") + "".join(shared)


def drawn(page: str) -> str:
    game = [each for each in RockPaperScissors.TRANSITIONS if each not in Encounter.TRANSITIONS]
    states = f"Every visit:\n\n{diagram(Encounter.TRANSITIONS)}\nWhat `rps` adds:\n\n{diagram(game)}"
    return re.sub(r"(?s)(<!-- states -->\n).*(<!-- /states -->)", lambda found: found[1] + states + found[2], page)


if __name__ == "__main__":
    PAGE.write_text(drawn(PAGE.read_text("utf-8")), "utf-8")
