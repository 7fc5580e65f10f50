"""The actions that a page may request. Each becomes an engine input, so it is recorded and replays."""

from collections.abc import Collection
from typing import Annotated, Any, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter, create_model

from realact.bml.document import Block, Speech
from realact.bml.writer import write_block
from realact.messages.inputs import Command, Input, Perform, SetLanguage, SetPersonality
from realact.messages.questions import PRESSED
from realact.messages.sensing import Cue, Place, Side, Throw

Trait = Annotated[float, Field(ge=-1, le=1)]
Metres = Annotated[float, Field(ge=-50, le=50)]


class PageAction(BaseModel):
    """The base of all messages from a page, which are validated strictly."""

    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class GiveCue(PageAction):
    """An action that reports a visitor's arrival, wave, smile or departure."""

    do: Literal["arrive", "wave", "smile", "leave"]

    def as_input(self, now: float) -> Input:
        return Cue(self.do, now)


class ThrowHand(PageAction):
    """An action that throws rock, paper or scissors for the visitor."""

    do: Literal["throw"]
    hand: Throw

    def as_input(self, now: float) -> Input:
        return Cue("throw", now, self.hand)


class NamedCue(PageAction):
    """An action that gives one of a scenario's own cues."""

    do: Literal["cue"]
    name: str = Field(pattern=r"^[\w.-]{1,64}$")

    def as_input(self, now: float) -> Input:
        return Cue(self.name, now)


class PressAnswer(PageAction):
    """An action that presses the button of one of the open question's answers."""

    do: Literal["answer"]
    name: str = Field(max_length=200)

    def as_input(self, now: float) -> Input:
        return Cue(PRESSED, now, answer=self.name)


class ChoosePersonality(PageAction):
    """An action that sets the character's five OCEAN traits."""

    do: Literal["personality"]
    ocean: tuple[Trait, Trait, Trait, Trait, Trait]

    def as_input(self, now: float) -> Input:
        return SetPersonality(self.ocean, now)


class ChooseLanguage(PageAction):
    """An action that switches to another of the site's languages."""

    do: Literal["language"]
    language: str

    def as_input(self, now: float) -> Input:
        return SetLanguage(self.language, now)


class HoldGame(PageAction):
    """An action that pauses the game while the stage is covered, as by Compare two, or resumes it."""

    do: Literal["hold_game", "release_game"]

    def as_input(self, now: float) -> Input:
        return Command(self.do, now)


class MoveVisitor(PageAction):
    """An action that moves the visitor's head to a position in stage space."""

    do: Literal["place"]
    position: tuple[Metres, Metres, Metres]

    def as_input(self, now: float) -> Input:
        return Place(self.position, now)


class Startle(PageAction):
    """An action that throws a ball at the character, or startles it."""

    do: Literal["ball", "startle"]
    side: Side | None = None

    def as_input(self, now: float) -> Input:
        return Cue(self.do, now, side=self.side)


class GiveCommand(PageAction):
    """An action that fires one of the current phase's transitions."""

    do: Literal["command"]
    name: str = Field(max_length=100)

    def as_input(self, now: float) -> Input:
        return Command(self.name, now)


class SendBml(PageAction):
    """An action that submits an operator's BML block."""

    do: Literal["perform"]
    xml: str
    tag: str | None = Field(None, max_length=40)

    def as_input(self, now: float) -> Input:
        return Perform(self.xml, now, self.tag)


class Say(PageAction):
    """An action that has the character say a line of plain text."""

    do: Literal["say"]
    text: str = Field(max_length=2000, pattern=r"\S")
    tag: str | None = Field(None, max_length=40)

    def as_input(self, now: float) -> Input:
        return Perform(write_block(Block("say", (Speech(id="speech", text=self.text),))), now, self.tag)


ParticipantAction = GiveCue | ThrowHand | PressAnswer
VisitorAction = ParticipantAction | ChoosePersonality | HoldGame
OperatorAction = VisitorAction | NamedCue | MoveVisitor | Startle | GiveCommand | SendBml | Say

OPERATOR_ACTIONS: TypeAdapter[OperatorAction] = TypeAdapter(Annotated[OperatorAction, Field(discriminator="do")])


def stage_actions(actions: Any, buttons: Collection[str], languages: Collection[str] = ()) -> TypeAdapter[Any]:
    """Return the reader of a stage page's messages: the `actions`, a scenario's `buttons` and a site's `languages`."""
    if len(languages) > 1:
        code: Any = Literal[tuple(languages)]
        actions |= create_model("SiteLanguage", __base__=ChooseLanguage, language=(code, ...))
    if buttons:
        name: Any = Literal[tuple(buttons)]
        actions |= create_model("Button", __base__=NamedCue, name=(name, ...))
    return TypeAdapter(Annotated[actions, Field(discriminator="do")])
