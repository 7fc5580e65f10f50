"""A study's design, as its TOML file gives it. Validating one touches none of the user's other files."""

import math
import re
from dataclasses import dataclass
from functools import cached_property
from itertools import product
from typing import Annotated, Any, Literal, Self

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from realact.base.errors import suggest
from realact.base.settings import Settings
from realact.study.analysis.settings import AnalysisSettings, SimulateSettings
from realact.study.questions import Label, Name, Prose, Question, Questionnaire, expand_shorthands, refuse_repeats
from realact.study.wording import Wording

MAX_CONDITIONS = 256

Table = dict[str, Any]
"""Settings as a site file has them."""


def _usable_in_a_file_name(word: str) -> str:
    if not re.fullmatch(r"\w[\w.-]{0,39}", word):
        raise ValueError(f"'{word:.50}' becomes part of file names; use up to 40 letters, digits, _ and -.")
    return word


Word = Annotated[str, AfterValidator(_usable_in_a_file_name)]


class Factor(Settings):
    """An independent variable of the study. Each level holds the site settings that make it."""

    name: Name
    varies: Literal["within", "between"] = "within"
    levels: dict[Word, Table] = Field(min_length=2)


@dataclass(frozen=True, slots=True)
class Condition:
    """One level of each factor, by the factor's name."""

    levels: dict[str, str]

    @property
    def name(self) -> str:
        return "-".join(self.levels.values()) or "all"


class Consent(Settings):
    """The [consent] table.

    `video` is the separate question about filming. Without it nobody is asked, and nobody is filmed.
    """

    text: Prose = Field(min_length=1)
    video: Prose = ""


class AttentionCheck(Settings):
    """An attention check: a question with one right answer, about one clip or a pair of them."""

    text: Label
    items: tuple[Word, ...] = Field(min_length=1, max_length=2)
    labels: tuple[Label, ...] = ()
    answer: Label

    @model_validator(mode="after")
    def _has_a_right_answer(self) -> Self:
        refuse_repeats(self.items, "item")
        choices = self.items if len(self.items) == 2 else self.labels
        if len(choices) < 2:
            raise ValueError('a check of one clip needs options, such as labels = ["It waved", "It pointed"].')
        if self.answer not in choices:
            raise ValueError(f"the answer '{self.answer}' is not on offer; {suggest(self.answer, choices)}")
        return self

    @property
    def question(self) -> Question:
        if len(self.items) == 2:
            return Question(name="attention_check", text=self.text, kind="side")
        return Question(name="attention_check", text=self.text, kind="choice", labels=self.labels)


class StudyBlock(Settings):
    """A part of the procedure: its `text`, then what its `kind` does, then its `questionnaires`.

    A videos block asks its questionnaires about each clip or pair. `items` are its clips, by name, each with
    the arguments of `realact render` that make it.
    """

    name: Name
    kind: Literal["page", "interaction", "videos"] = "page"
    title: Prose = ""
    text: Prose = ""
    questionnaires: tuple[Name, ...] = ()
    practice: bool = False
    each_condition: bool | None = None
    settings: Table = Field(default_factory=dict)
    seconds: float | None = Field(None, ge=1, le=7200)
    compare: Literal["single", "pairs"] = "single"
    items: dict[Word, tuple[str, ...]] = Field(default_factory=dict, max_length=500)
    checks: tuple[AttentionCheck, ...] = Field((), max_length=100)

    @property
    def in_each_condition(self) -> bool:
        """Whether the block is repeated in each condition. A videos block is not: it takes them all at once."""
        if self.each_condition is None:
            return self.kind == "interaction" and not self.practice
        return self.each_condition

    @model_validator(mode="after")
    def _keys_fit_the_kind(self) -> Self:
        if self.kind == "page" and not (self.text or self.questionnaires):
            raise ValueError('this block is empty; give it text or questionnaires, or kind = "interaction".')
        if self.kind != "interaction" and self.seconds:
            raise ValueError('seconds goes with kind = "interaction".')
        if self.kind == "page" and self.settings:
            raise ValueError('settings go with kind = "interaction" or "videos".')
        if self.kind != "videos" and (self.items or self.checks or self.compare == "pairs"):
            raise ValueError('items, checks and compare go with kind = "videos".')
        if self.kind == "videos" and not (self.items and self.questionnaires):
            raise ValueError("a videos block needs items to show and questionnaires to ask.")
        if self.kind == "videos" and self.each_condition:
            raise ValueError("a videos block already shows every condition; remove each_condition.")
        refuse_repeats(self.questionnaires, "questionnaire")
        for item in (item for check in self.checks for item in check.items if item not in self.items):
            raise ValueError(f"a check names '{item}', which is not among the items; {suggest(item, self.items)}")
        return self


class Design(Settings):
    """A study's design file.

    `site` and `clips` are relative to the design's file. `settings` apply in every condition.
    """

    title: Label
    seed: int = Field(0, ge=0)
    language: str = Field("en", pattern=r"^[A-Za-z]{2,3}(-[A-Za-z0-9]{2,8})*$")
    site: str | None = None
    clips: str = "clips/{item}-{condition}.webm"
    lsl: bool = False
    settings: Table = Field(default_factory=dict)
    consent: Consent
    debrief: Prose = ""
    factors: tuple[Factor, ...] = Field((), max_length=8)
    blocks: tuple[StudyBlock, ...] = Field(min_length=1, max_length=200)
    questionnaires: dict[Name, Annotated[Questionnaire, BeforeValidator(expand_shorthands)]] = Field(
        default_factory=dict
    )
    wording: Wording = Wording()
    analysis: AnalysisSettings = AnalysisSettings()
    simulate: SimulateSettings = SimulateSettings()

    @cached_property
    def conditions(self) -> dict[str, Condition]:
        """Every combination of levels, by name."""
        return {condition.name: condition for condition in self._combinations()}

    @cached_property
    def questions(self) -> dict[str, Question]:
        """The questions of all the questionnaires, by name. No two share a name."""
        return {question.name: question for page in self.questionnaires.values() for question in page.questions}

    def questions_for(self, participant: str, questionnaire: str) -> tuple[Question, ...]:
        """Return a page's questions in this participant's order, which is the same each time that they meet the
        page.
        """
        return self.questionnaires[questionnaire].in_order(f"{self.seed} {participant} {questionnaire}")

    def factors_that_vary(self, how: Literal["within", "between"]) -> list[Factor]:
        return [factor for factor in self.factors if factor.varies == how]

    def _combinations(self) -> list[Condition]:
        names = [factor.name for factor in self.factors]
        combined = product(*(factor.levels for factor in self.factors))
        return [Condition(dict(zip(names, levels, strict=True))) for levels in combined]

    @model_validator(mode="after")
    def _names_are_distinct(self) -> Self:
        if (count := math.prod(len(factor.levels) for factor in self.factors)) > MAX_CONDITIONS:
            raise ValueError(f"the factors make {count} conditions, and the limit is {MAX_CONDITIONS}.")
        refuse_repeats((each.name.casefold() for each in self._combinations()), "condition")
        refuse_repeats((block.name for block in self.blocks), "block")
        pages = self.questionnaires.values()
        columns = [factor.name for factor in self.factors] + ["attention_check"]
        columns += [question.name for page in pages for question in page.questions]
        refuse_repeats([*columns, *(score for page in pages for score in page.scores)], "factor, question or score")
        return self

    @model_validator(mode="after")
    def _blocks_can_be_run(self) -> Self:
        for number, block in enumerate(self.blocks, 1):
            if problem := self._problem_with(block):
                raise ValueError(f"blocks[{number}]: {problem}")
        if "{item}" not in self.clips or "{condition}" not in self.clips:
            raise ValueError("clips: it must hold {item} and {condition}, as in 'clips/{item}-{condition}.webm'.")
        if not self.clips.lower().endswith((".webm", ".mp4")):
            raise ValueError("clips: browsers play .webm and .mp4 files; name one of those.")
        return self

    def _problem_with(self, block: StudyBlock) -> str | None:
        in_pairs = block.compare == "pairs"
        if in_pairs and not self.factors_that_vary("within"):
            return "pairs need a factor that varies within participants."
        for other in self.blocks:
            for item in (item for item in block.items if item in other.items):
                if (block.items[item], block.settings) != (other.items[item], other.settings):
                    return f"the item '{item}' is made differently in the block '{other.name}'; rename one of them."
        for name in block.questionnaires:
            if name not in self.questionnaires:
                remedy = suggest(name, self.questionnaires) if self.questionnaires else f"add [questionnaires.{name}]."
                return f"there is no questionnaire '{name}'; {remedy}"
            if any((question.kind == "side") != in_pairs for question in self.questionnaires[name].questions):
                return f'in \'{name}\', questions of kind = "side" go with compare = "pairs", and no others do.'
        return None
