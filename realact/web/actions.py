"""What a page may ask for. Each action becomes an input of the engine, so it is recorded and replays."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from realact.messages.inputs import Command, Input, Perform, SetPersonality
from realact.messages.sensing import Cue, Place, Side, Throw

Trait = Annotated[float, Field(ge=-1, le=1)]
Metres = Annotated[float, Field(ge=-50, le=50)]


class Action(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class GiveCue(Action):
    do: Literal["arrive", "wave", "smile", "leave"]

    def as_input(self, now: float) -> Input:
        return Cue(self.do, now)


class ThrowHand(Action):
    do: Literal["throw"]
    hand: Throw

    def as_input(self, now: float) -> Input:
        return Cue("throw", now, self.hand)


class ChoosePersonality(Action):
    do: Literal["personality"]
    ocean: tuple[Trait, Trait, Trait, Trait, Trait]

    def as_input(self, now: float) -> Input:
        return SetPersonality(self.ocean, now)


class HoldGame(Action):
    """The stage is covered, as by Compare two, or shows again."""

    do: Literal["hold_game", "release_game"]

    def as_input(self, now: float) -> Input:
        return Command(self.do, now)


class MoveVisitor(Action):
    do: Literal["place"]
    position: tuple[Metres, Metres, Metres]

    def as_input(self, now: float) -> Input:
        return Place(self.position, now)


class Startle(Action):
    do: Literal["ball", "startle"]
    side: Side | None = None

    def as_input(self, now: float) -> Input:
        return Cue(self.do, now, side=self.side)


class GiveCommand(Action):
    do: Literal["command"]
    name: str = Field(max_length=100)

    def as_input(self, now: float) -> Input:
        return Command(self.name, now)


class SendBml(Action):
    do: Literal["perform"]
    xml: str
    tag: str | None = Field(None, max_length=40)

    def as_input(self, now: float) -> Input:
        return Perform(self.xml, now, self.tag)


VisitorAction = GiveCue | ThrowHand | ChoosePersonality | HoldGame
OperatorAction = VisitorAction | MoveVisitor | Startle | GiveCommand | SendBml

VISITOR_ACTIONS: TypeAdapter[OperatorAction] = TypeAdapter(Annotated[VisitorAction, Field(discriminator="do")])
OPERATOR_ACTIONS: TypeAdapter[OperatorAction] = TypeAdapter(Annotated[OperatorAction, Field(discriminator="do")])
