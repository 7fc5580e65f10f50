"""The live API's commands that take time: speaking, steps, questions, and stopping them."""

from typing import Annotated, Any, Self

from pydantic import BeforeValidator, Field, model_validator

from realact.base.errors import InputError
from realact.base.settings import Settings
from realact.engine.scenarios.asking import YES_OR_NO, complete_choices
from realact.engine.scenarios.step_player import MAX_LINE_CHARACTERS, Step
from realact.messages.api import CommandId
from realact.messages.questions import Choice

MAX_STEPS = 32
VERBS = ("say", "step", "steps", "ask", "stop")

Text = Annotated[str, Field(max_length=MAX_LINE_CHARACTERS)]
Words = Annotated[tuple[Annotated[str, Field(max_length=100)], ...], Field(max_length=20)]


class Steps(Settings):
    """A command to play steps in order."""

    steps: tuple[Step, ...] = Field(min_length=1, max_length=MAX_STEPS)


class TextPiece(Settings):
    """A piece of a streamed text. The last has no `more`."""

    text: Text = ""
    more: bool = False


class OfferedAnswer(Settings):
    """An answer that a question takes, as in Choice."""

    name: str = Field(max_length=100)
    label: str = Field("", max_length=100)
    cues: Words | None = None
    phrases: Words | None = None


class Ask(Settings):
    """A command to ask a question. Without `answers` it takes yes or no, or else only `free_text`."""

    text: Text = ""
    answers: tuple[
        Annotated[OfferedAnswer, BeforeValidator(lambda each: {"name": each} if isinstance(each, str) else each)], ...
    ] = ()
    timeout: float = Field(15.0, ge=0, le=3600)
    free_text: bool = False

    @model_validator(mode="after")
    def _has_distinct_answers(self) -> Self:
        self.choices()
        return self

    def choices(self) -> tuple[Choice, ...]:
        offered = [Choice(each.name, each.label, each.cues, each.phrases) for each in self.answers]
        return complete_choices(offered or (() if self.free_text else YES_OR_NO))


class Stop(Settings):
    """A command to end the sender's `command` of this id, or else every client's commands."""

    command: CommandId = None


def read_command(command: dict[str, Any]) -> Steps | TextPiece | Ask | Stop:
    """Validate a command whose `do` is one of VERBS. Raises InputError."""
    keys = {key: value for key, value in command.items() if key != "do"}
    match verb := command["do"]:
        case "say" if "more" in keys:
            return TextPiece.from_table(keys, "streamed say")
        case "say" if "text" not in keys:
            raise InputError('say: text: this key is required. The last piece of a stream has "more": false.')
        case "say":
            return Steps(steps=(Step.from_table({"say": keys.pop("text"), **keys}, verb),))
        case "step":
            return Steps(steps=(Step.from_table(keys, verb),))
        case "steps":
            return Steps.from_table(keys, verb)
        case "ask":
            return Ask.from_table(keys, verb)
    return Stop.from_table(keys, verb)
