"""What the participant's and the experimenter's pages may ask for."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from realact.messages.sensing import Throw
from realact.study.questions import MAX_ANSWER_CHARACTERS

Given = float | Annotated[str, Field(max_length=MAX_ANSWER_CHARACTERS)] | None


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class OnPage(_Request):
    """It counts only while the page with that key is shown, so a second tap cannot reach the next one."""

    page: str


class GiveConsent(OnPage):
    do: Literal["consent"]
    agrees: bool
    video: bool = False


class Answer(OnPage):
    do: Literal["answer"]
    question: str
    given: Given


class Draft(OnPage):
    """What a field holds while it is being typed in."""

    do: Literal["draft"]
    question: str
    text: str = Field(max_length=MAX_ANSWER_CHARACTERS)


class ReportClip(OnPage):
    do: Literal["watched", "cannot_play"]
    clip: int


class Proceed(OnPage):
    """It brings the page's answers again, in case one was lost with the connection."""

    do: Literal["proceed"]
    answers: dict[str, Given] = Field(default_factory=dict)


class Steer(_Request):
    do: Literal["next_participant", "pause", "go_on", "start_now", "restart_block"]


class Recall(_Request):
    """Goes back to an earlier participant: to their session, to their debrief, or to take an exclusion back."""

    do: Literal["resume", "debrief", "reinstate"]
    participant: str


class Remove(_Request):
    """The participant's data stays, and their slot is free again."""

    do: Literal["drop", "exclude"]
    participant: str
    reason: str = Field("", max_length=500)


class Repeat(_Request):
    do: Literal["repeat"]
    round: int = Field(ge=0, lt=2**63)


class Correct(_Request):
    do: Literal["correct"]
    round: int = Field(ge=0, lt=2**63)
    hand: Throw


class PairTablet(_Request):
    do: Literal["pair"]


ParticipantAction = GiveConsent | Answer | Draft | ReportClip | Proceed
ExperimenterAction = Steer | Recall | Remove | Repeat | Correct

PARTICIPANT_ACTIONS: TypeAdapter[ParticipantAction] = TypeAdapter(
    Annotated[ParticipantAction, Field(discriminator="do")]
)
EXPERIMENTER_ACTIONS: TypeAdapter[ExperimenterAction | PairTablet] = TypeAdapter(
    Annotated[ExperimenterAction | PairTablet, Field(discriminator="do")]
)
