"""The [game] table."""

from typing import Annotated, Literal, NamedTuple, Self

from pydantic import BeforeValidator, Field, model_validator

from realact.base.settings import Settings
from realact.engine.scenarios.rps.outputs import Winner
from realact.messages.sensing import Throw

_ANY_CASE = BeforeValidator(lambda word: str(word).lower())


class Pace(NamedTuple):
    """The seconds that a round takes. `beat` is between strokes; `hands` is the longest wait for the visitor's."""

    ready: float
    beat: float
    hands: float
    result: float
    wait: float


# The thesis's Go lasts 4 s. It waits for a hand without limit, and gives no length for Result.
PACES = {"brisk": Pace(1.2, 0.5, 1.5, 2.2, 1.0), "thesis": Pace(6.0, 1.1, 5.0, 2.0, 8.0)}


class GameSettings(Settings):
    """The length and pace of a game, and how the character chooses its hand."""

    rounds: int = Field(5, ge=1, le=1000)
    policy: Literal["fair", "counter", "sequence", "fixed"] = "fair"
    sequence: tuple[Annotated[Throw, _ANY_CASE], ...] = ()
    outcomes: tuple[Annotated[Winner, _ANY_CASE], ...] = ()
    delay: float = Field(1.0, ge=0.4, le=5)
    pace: Literal["brisk", "thesis"] = "brisk"
    ready: float | None = Field(None, ge=0.1, le=600)
    beat: float | None = Field(None, ge=0.3, le=1.3)
    hands: float | None = Field(None, ge=0.5, le=600)
    result: float | None = Field(None, ge=1, le=600)
    wait: float | None = Field(None, ge=0.1, le=600)

    @model_validator(mode="after")
    def _lists_go_with_their_policies(self) -> Self:
        if (self.policy == "sequence") != bool(self.sequence):
            raise ValueError('policy = "sequence" and a list such as sequence = ["rock", "paper"] go together.')
        if (self.policy == "fixed") != bool(self.outcomes):
            raise ValueError('policy = "fixed" and winners, such as outcomes = ["visitor", "draw"], go together.')
        return self

    @property
    def timing(self) -> Pace:
        """The named pace, with any times that were given one by one."""
        given = {name: seconds for name in Pace._fields if (seconds := getattr(self, name)) is not None}
        return PACES[self.pace]._replace(**given)
