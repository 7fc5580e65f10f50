"""What a design measures: its scores, its questions and the participant's behaviour, block by block."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple

from realact.base.errors import InputError, suggest
from realact.study.analysis.settings import AnalysisSettings
from realact.study.design import Design, StudyBlock
from realact.study.questions import Question, ScoredItem


class Measure(NamedTuple):
    """The description and unit of a behavioural measure."""

    description: str
    unit: str


MEASURES = {
    "distance_mean": Measure("Mean distance kept from the character", "metres"),
    "distance_min": Measure("Nearest approach to the character", "metres"),
    "smiling_seconds": Measure("Time spent smiling", "seconds"),
    "facing_seconds": Measure("Time spent facing the character", "seconds"),
    "answer_seconds": Measure("Mean time from the opening of the character's question to its answer", "seconds"),
    "response_seconds": Measure("Mean time from the countdown's last beat to the reading of the hand", "seconds"),
}
ON_REQUEST = ("facing_seconds", "answer_seconds")
"""These are tested only if they are primary, since every further test weakens the others."""
POINTS = "visitor_points"
"""The measure that adds up a scenario's results. It has no range, so it cannot be drawn for made-up people."""
POINTS_DESCRIPTION = "The participant's points, over the scenario's results"


@dataclass(frozen=True, slots=True)
class Outcome:
    """A question, score or measure of one block.

    `kind` is a question's, "score" or "measure". `label` is the name, with the block's if several have it.

    `items` are the questions that it is made of. A question that is `part_of_a_score` is tested only on request.
    """

    name: str
    label: str
    block: StudyBlock
    kind: str
    description: str
    items: tuple[ScoredItem, ...] = ()
    part_of_a_score: bool = False

    @property
    def question(self) -> Question:
        return self.items[0].question

    @property
    def is_numeric(self) -> bool:
        return self.kind not in ("choice", "text")

    @property
    def in_conditions(self) -> bool:
        """Whether it is taken in each condition. Otherwise it is taken once, and can differ only between groups."""
        return self.block.in_each_condition or self.block.kind == "videos"

    @property
    def scale(self) -> tuple[float, float] | None:
        if self.kind in ("score", "scale"):
            return 1, sum(item.question.points for item in self.items) / len(self.items)
        return (-1, 1) if self.kind == "side" else None


def outcomes_of(design: Design) -> list[Outcome]:
    found = [each for block in design.blocks if not block.practice for each in _in_block(design, block)]
    counts = Counter(each.name for each in found)
    return [replace(each, label=f"{each.block.name}.{each.name}") if counts[each.name] > 1 else each for each in found]


def outcomes_named(outcomes: list[Outcome], name: str, place: str) -> list[Outcome]:
    """Return the numeric outcomes that `name` means.

    `name` is "outcome", for every block that has it, or "block.outcome". `place` is where the user wrote it.
    """
    numeric = [each for each in outcomes if each.is_numeric]
    found = [each for each in numeric if name in (each.name, f"{each.block.name}.{each.name}")]
    if not found:
        remedy = suggest(name, (each.label for each in numeric)) if numeric else "the design has none."
        raise InputError(f"{place}: '{name}' is no score, measure or question with numbers for answers; {remedy}")
    return found


def tested_outcomes(design: Design, plan: AnalysisSettings, source: str) -> list[tuple[Outcome, bool]]:
    """Return the outcomes to test, each with whether it is primary, and those first.

    `source` names the design's file.
    """
    outcomes = outcomes_of(design)
    primary = [each for name in plan.primary for each in outcomes_named(outcomes, name, f"{source}: analysis.primary")]
    tested = [(each, each in primary) for each in outcomes if each in primary or _is_tested_by_default(each)]
    return sorted(tested, key=lambda pair: not pair[1])


def _is_tested_by_default(outcome: Outcome) -> bool:
    """Return whether an outcome is tested even if it is not primary.

    A number asked once, such as age, only describes the participants.
    """
    describes = outcome.kind == "number" and not outcome.in_conditions
    on_request = outcome.part_of_a_score or (outcome.kind == "measure" and outcome.name in ON_REQUEST)
    return outcome.is_numeric and not on_request and not describes


def _in_block(design: Design, block: StudyBlock) -> Iterator[Outcome]:
    for page in (design.questionnaires[name] for name in block.questionnaires):
        scored = set()
        for score in page.scores:
            items = page.items_of(score)
            scored |= {item.question.name for item in items}
            parts = ", ".join(f"“{item.question.description}”{' (reversed)' * item.reversed}" for item in items)
            origin = "TIPI score" if all(item.question.name.startswith("tipi") for item in items) else "Score"
            yield Outcome(score, score, block, "score", f"{origin}: the mean of {parts}", tuple(items))
        for question in page.questions:
            name, itself = question.name, (ScoredItem(question, reversed=False),)
            yield Outcome(name, name, block, question.kind, question.description, itself, name in scored)
    if block.kind == "interaction":
        for name, measure in MEASURES.items():
            yield Outcome(name, name, block, "measure", f"{measure.description}, in {measure.unit}")
        yield Outcome(POINTS, POINTS, block, "measure", POINTS_DESCRIPTION)
