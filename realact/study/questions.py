"""Questionnaires: what is asked, which answers count, and how they add up to scores."""

import hashlib
import math
import operator
from collections import Counter
from collections.abc import Iterable
from functools import reduce
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, Self

from pydantic import AfterValidator, Field, StringConstraints, model_validator

from realact.base.errors import suggest
from realact.base.settings import Settings, parse_toml, read_text

MAX_ANSWER_CHARACTERS = 5000
BUILT_IN = Path(__file__).with_name("questionnaires.toml")
SIDES = (-1, 0, 1)
"""The answers to a `side` question: the left clip, neither, the right clip."""


def _usable_as_a_column(name: str) -> str:
    if not (name[:1].isalpha() and name.isascii() and name.replace("_", "").isalnum() and len(name) <= 40):
        raise ValueError(f"'{name:.50}' cannot name a column; use up to 40 of a-z, 0-9 and _, starting with a letter.")
    return name


Name = Annotated[
    str, StringConstraints(strip_whitespace=True, to_lower=True), AfterValidator(_usable_as_a_column)
]  # fmt: skip
Label = Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=2000)]
Prose = Annotated[str, StringConstraints(strip_whitespace=True, max_length=100_000)]


def refuse_repeats(names: Iterable[str], what: str) -> None:
    for name, count in Counter(names).items():
        if count > 1:
            raise ValueError(f"the {what} '{name}' is given twice; rename or remove one.")


class Reply(NamedTuple):
    """An answer as it is stored. Both are None if an optional question was skipped."""

    value: float | None = None
    text: str | None = None


class Question(Settings):
    """One item of a questionnaire.

    A `scale` has `labels` for each of its `points`, or for its two ends. A semantic differential has two `poles`
    in their place, and needs no `text`. `low` and `high` bound a `number`.
    """

    name: Name
    text: Annotated[str, StringConstraints(strip_whitespace=True, max_length=2000)] = ""
    kind: Literal["scale", "choice", "number", "text", "side"] = "scale"
    points: int = Field(7, ge=2, le=11)
    labels: tuple[Label, ...] = Field((), max_length=300)
    poles: tuple[Label, ...] = ()
    low: float | None = None
    high: float | None = None
    optional: bool = False

    @property
    def description(self) -> str:
        """The question in words, for a report or a codebook."""
        return " ".join(filter(None, [self.text, " \N{EN DASH} ".join(self.poles)]))

    @model_validator(mode="after")
    def _has_text_or_poles(self) -> Self:
        if not (self.text or self.poles):
            raise ValueError('give this question its text, or two opposite words as poles = ["Cold", "Warm"].')
        if self.poles and (len(self.poles) != 2 or self.kind != "scale" or self.labels):
            raise ValueError('poles are the two ends of a scale that has no labels, as in poles = ["Cold", "Warm"].')
        return self

    @model_validator(mode="after")
    def _labels_fit_the_kind(self) -> Self:
        count = len(self.labels)
        if self.kind == "scale" and count not in (0, 2, self.points):
            raise ValueError(f"{count} labels for {self.points} points; give one for each point, or the two ends.")
        if self.kind == "choice" and count < 2:
            raise ValueError('a choice needs its options, such as labels = ["Yes", "No"].')
        if self.kind == "side" and count not in (0, 3):
            raise ValueError("a side question has three labels: left, neither and right.")
        if self.low is not None and self.high is not None and self.low >= self.high:
            raise ValueError("low must be less than high.")
        if self.kind == "choice":
            refuse_repeats(self.labels, "option")
        return self

    def reply(self, given: float | str | None) -> Reply:
        """Return `given` as it is stored, or raise ValueError if it does not answer this question.

        A choice is given by its number, from 1.
        """
        match self.kind, given:
            case _, None if self.optional:
                return Reply()
            case "text", str(text) if 0 < len(text.strip()) <= MAX_ANSWER_CHARACTERS:
                return Reply(text=text.strip())
            case "scale", int() | float() as point if point in range(1, self.points + 1):
                return Reply(point)
            case "choice", int() | float() as place if place in range(1, len(self.labels) + 1):
                return Reply(place, self.labels[int(place) - 1])
            case "side", int() | float() as side if side in SIDES:
                return Reply(side)
            case "number", int() | float() as number if self._allows(number):
                return Reply(number)
        raise ValueError(f"that is not an answer to '{self.name}'.")

    def _allows(self, number: float) -> bool:
        low = -math.inf if self.low is None else self.low
        high = math.inf if self.high is None else self.high
        return math.isfinite(number) and low <= number <= high


class ScoredItem(NamedTuple):
    """A question within a score, and whether it counts in reverse."""

    question: Question
    reversed: bool

    def score(self, value: float) -> float:
        return self.question.points + 1 - value if self.reversed else value


class Questionnaire(Settings):
    """One page of questions. A score is the mean of its questions, and "-name" counts that one in reverse.

    `credit` names its source in the report and the codebook.
    """

    title: Prose = ""
    text: Prose = ""
    questions: tuple[Question, ...] = Field(min_length=1, max_length=500)
    scores: dict[Name, Annotated[tuple[str, ...], Field(min_length=1)]] = Field(default_factory=dict)
    shuffle: bool = False
    credit: Prose = ""

    def in_order(self, seed: str) -> tuple[Question, ...]:
        """Return the questions as they are shown. Shuffling moves only the scales, so a closing comment stays last."""
        if not self.shuffle:
            return self.questions
        rated = [question for question in self.questions if question.kind in ("scale", "side")]
        drawn = iter(sorted(rated, key=lambda question: hashlib.sha256(f"{seed} {question.name}".encode()).digest()))
        return tuple(next(drawn) if question in rated else question for question in self.questions)

    def items_of(self, score: str) -> list[ScoredItem]:
        scales = {question.name: question for question in self.questions if question.kind == "scale"}
        items = []
        for written in self.scores[score]:
            name = written.strip().lower().removeprefix("-")
            if name not in scales:
                raise ValueError(f"the score '{score}' names no scale question '{name}'; {suggest(name, scales)}")
            items.append(ScoredItem(scales[name], written.strip().startswith("-")))
        return items

    @model_validator(mode="after")
    def _scores_name_questions(self) -> Self:
        for score in self.scores:
            self.items_of(score)
        return self


def expand_shorthands(written: Any) -> Any:
    """Expand a questionnaire's shorthands: `based_on`, and `points` or `labels` for all its scales."""
    if not isinstance(written, dict):
        return written
    table = {key.lower().replace("-", "_"): value for key, value in written.items()}
    if "based_on" in table:
        table = _extended(_built_in(table.pop("based_on")), table)
    shared = {key: table.pop(key) for key in ("points", "labels") if key in table}
    if isinstance(table.get("questions"), list):
        table["questions"] = [_with_shared_scale(question, shared) for question in table["questions"]]
    return table


def _with_shared_scale(question: Any, shared: dict[str, Any]) -> Any:
    if not isinstance(question, dict):
        return question
    own = {key.lower(): value for key, value in question.items()}
    if str(own.get("kind", "scale")).lower() != "scale":
        return own
    return {key: value for key, value in shared.items() if not (key == "labels" and own.get("poles"))} | own


def _extended(base: dict[str, Any], table: dict[str, Any]) -> dict[str, Any]:
    """Return `table` laid over `base`, with the questions and scores of both."""
    merged = base | table
    for key, join in (("questions", operator.add), ("scores", operator.or_)):
        if key in base and type(table.get(key)) is type(base[key]):
            merged[key] = join(base[key], table[key])
    return merged


def _built_in(names: Any) -> dict[str, Any]:
    """Return the built-in questionnaire of that name, or those of a list of names joined into one page."""
    tables: dict[str, dict[str, Any]] = parse_toml(read_text(BUILT_IN), BUILT_IN.name)
    found = []
    for name in map(str, names if isinstance(names, list) else [names]):
        if (table := tables.get(name.strip().lower().replace("-", "_"))) is None:
            raise ValueError(f"based_on: there is no built-in questionnaire '{name}'; {suggest(name, tables)}")
        found += [tables[part] for part in table["parts"]] if "parts" in table else [table]
    if len({table["credit"] for table in found}) > 1:
        raise ValueError("based_on: these are answered on different scales; give each a questionnaire of its own.")
    return reduce(_extended, found, {})
