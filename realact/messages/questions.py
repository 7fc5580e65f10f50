"""A question to the visitor, with the answers that it takes, and the report of how it ended."""

from dataclasses import dataclass
from typing import Annotated, Literal

from pydantic import Field

PRESSED = "pressed"
"""The cue of a question's button. Its `answer` is the choice's name."""

Way = Literal["head", "thumb", "pointing", "voice", "button", "cue"]


@dataclass(frozen=True, slots=True)
class Choice:
    """One answer that a question takes, with the `cues` that give it and the `phrases` that say it.

    Where these are None, they follow from the name. A button without a `label` shows the scenario's text of that
    name, or else the name.
    """

    name: str
    label: str = ""
    cues: tuple[str, ...] | None = None
    phrases: tuple[str, ...] | None = None


@dataclass(frozen=True, slots=True)
class Question:
    """A report that a question is open. With `free_text`, whatever is said answers it. `source` is who asks."""

    id: str = ""
    text: str = ""
    choices: tuple[Choice, ...] = ()
    free_text: bool = False
    source: str = "scenario"
    type: Literal["question"] = "question"


@dataclass(frozen=True, slots=True)
class Answer:
    """A report that the `question` of this id is over. `answer` is the name of the choice, if one was made.

    `latency` is the seconds from the question's opening, and `companion` is set if it was not the partner who was
    seen to answer. `text` is what was said in free text; it is never written to a trace or a recording.
    """

    question: str
    outcome: Literal["answered", "timeout", "left", "withdrawn"]
    answer: str | None = None
    by: Way | None = None
    latency: float | None = None
    companion: Literal[True] | None = None
    text: Annotated[str | None, Field(exclude=True)] = None
    source: str = "scenario"
    type: Literal["answer"] = "answer"
