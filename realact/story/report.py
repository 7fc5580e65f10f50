"""Tells an author what was made of their script, and what could not be played as it is written."""

import sys
from collections.abc import Iterator
from itertools import groupby
from pathlib import Path

from realact.engine.scenarios.story.outputs import Overrun
from realact.engine.scenarios.story.settings import Scene, StoryCharacter, StoryStep
from realact.messages.inputs import Feedback
from realact.runtime.ports import Observer, Step
from realact.story.lexicon import OCEAN
from realact.story.loading import StoryReading


class ProblemPrinter(Observer):
    """Prints overlong scenes and the realizer's warnings to standard error."""

    def __init__(self, script: Path) -> None:
        self._script = script

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            match output:
                case Overrun(line=line, scene=scene, given=given, taken=taken):
                    self._tell(
                        f"line {line}: {scene} took {taken:g} s, not {given:g}; give it more time or less to do."
                    )
                case Feedback(actor=actor, warning=str() as warning, detail=detail):
                    self._tell(f"{actor} at {step.t:.1f} s: {detail or warning}")

    def _tell(self, problem: str) -> None:
        print("".join(filter(str.isprintable, f"{self._script}: {problem}")), file=sys.stderr)


def describe(reading: StoryReading, *, explain: bool = False) -> str:
    """Describe the cast, each scene's emotions and the phrases not understood; to `explain`, also the rest."""
    story = reading.story
    lines = [story.title, "", "Cast", *_aligned([_member_row(member) for member in story.cast])]
    lines += ["", "Scenes", *_aligned([[scene.title, _emotions(scene)] for scene in story.scenes])]
    if explain:
        rows = [
            [f"line {each.line}", each.who, each.phrase, ": ".join(filter(None, [each.name, ", ".join(each.meanings)]))]
            for each in reading.glosses
            if each.name
        ]
        lines += ["", "Understood", *_aligned(rows)]
    if missed := reading.not_understood:
        lines += ["", "Not understood (reword these, or add them to a lexicon)"]
        lines += [f"  {reading.path}: line {each.line}: {each.phrase}" for each in missed]
    return "\n".join("".join(filter(str.isprintable, line)) for line in lines)


def _member_row(member: StoryCharacter) -> list[str]:
    traits = " ".join(f"{letter} {value:+.2f}" for letter, value in zip(OCEAN, member.personality.ocean, strict=True))
    given = f"(given: {', '.join(member.given)})" if member.given else ""
    part = f"{member.role}, {member.warmth}"
    return [
        member.name,
        member.avatar,
        traits,
        part,
        f"{member.reaction}s",
        f"{', '.join(member.meanings)} {given}".strip(),
    ]


def _emotions(scene: Scene) -> str:
    felt: dict[str, list[StoryStep]] = {}
    for step in scene.steps:
        if step.feel:
            felt.setdefault(step.who, []).append(step)
    return "; ".join(f"{who} {', then '.join(_emotion_runs(feelings))}" for who, feelings in felt.items()) or "calm"


def _emotion_runs(feelings: list[StoryStep]) -> Iterator[str]:
    for emotion, spell in groupby(feelings, lambda each: each.feel):
        yield f"{emotion} {max(each.level for each in spell):.2f}" if emotion != "calm" else emotion


def _aligned(rows: list[list[str]]) -> Iterator[str]:
    widths = [min(50, max(map(len, column))) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  " + "  ".join(cell.ljust(width) for cell, width in zip(row, widths, strict=True)).rstrip()
