"""The schema of a character's repertoire and lines, and how well each entry suits it. The numbers are stand-ins."""

import re
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, model_validator

from realact.base.settings import Settings, fold_key
from realact.character.affect import Affect
from realact.character.personality import TRAITS, Personality

T = TypeVar("T")

MOST_ENTRIES = 500
UNSUITED = -0.5
"""An entry whose fit is below this is never chosen."""


def language_code(code: str) -> str:
    """Return a language code with hyphens, or raise ValueError."""
    if not re.fullmatch(r"[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*", code):
        raise ValueError(f"'{code:.60}' is not a language code such as de or pt-BR.")
    return code.replace("_", "-")


def _listed(written: Any) -> Any:
    return [written] if isinstance(written, str | dict) else written


Word = Annotated[str, AfterValidator(fold_key)]
Lexeme = Annotated[str, AfterValidator(lambda word: word.strip().upper())]
Several = Annotated[tuple[T, ...], BeforeValidator(_listed), Field(max_length=MOST_ENTRIES)]
Leaning = Annotated[float, Field(ge=-1, le=1)]


class Entry(Settings):
    """One of several things to choose from. It needs the circumstance `when`, and each trait says whom it suits."""

    when: Word = ""
    weight: float = Field(1.0, ge=0, le=100)
    openness: Leaning = 0.0
    conscientiousness: Leaning = 0.0
    extraversion: Leaning = 0.0
    agreeableness: Leaning = 0.0
    neuroticism: Leaning = 0.0

    def fit(self, personality: Personality) -> float:
        """Return how well it suits a personality: above zero if well, and below if badly."""
        return float(sum(getattr(self, trait) * level for trait, level in zip(TRAITS, personality.ocean, strict=True)))


class Response(Entry):
    """A way for the body to answer an occasion: gestures in a row, with the face, the head and the eyes.

    `size` runs from a glance at 0 to a big display at 1. `valence` says which mood it suits.
    """

    gesture: Several[Lexeme] = Field((), max_length=4)
    hand: Literal["any", "left", "right", "both"] = "any"
    face: Word = ""
    head: Lexeme = ""
    look: Word = ""
    size: float = Field(0.4, ge=0, le=1)
    valence: Leaning = 0.0

    @property
    def has_action(self) -> bool:
        return bool(self.gesture or self.face or self.head or self.look)

    @model_validator(mode="after")
    def _does_something(self) -> Self:
        if self.weight and not self.has_action:
            raise ValueError("give a gesture, face, head or look, or weight = 0 to leave a built-in one out.")
        return self


class Line(Entry):
    """Something to say. A bare string is a line that suits anybody."""

    say: Annotated[str, AfterValidator(str.strip)] = Field(min_length=1, max_length=300, pattern=r"\S")


Responses = dict[Word, Annotated[dict[Word, Response], Field(max_length=MOST_ENTRIES)]]
"""The responses to each occasion, by name."""
Lines = dict[
    Annotated[str, AfterValidator(language_code), AfterValidator(str.lower)],
    dict[
        Word, Several[Annotated[Line, BeforeValidator(lambda each: {"say": each} if isinstance(each, str) else each)]]
    ],
]
"""The lines for each language and occasion."""


class Repertoire(Settings):
    """What a character can do and say on each occasion."""

    repertoire: Responses = Field(default_factory=dict)
    lines: Lines = Field(default_factory=dict)


def preferred_size(personality: Personality, affect: Affect, stakes: float) -> float:
    """Return how big a display suits: bigger for an extravert, when aroused, and with `stakes` from 0 to 1."""
    extraversion = personality.extraversion
    return 0.33 + 0.2 * extraversion + 0.1 * affect.arousal + stakes * (0.35 + 0.1 * extraversion)
