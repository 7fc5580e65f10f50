"""What the participant's and the experimenter's pages may ask for."""

from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field, TypeAdapter

from realact.messages.sensing import Throw
from realact.study.questions import MAX_ANSWER_CHARACTERS

Given = float | Annotated[str, Field(max_length=MAX_ANSWER_CHARACTERS)] | None


class _Request(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, strict=True, allow_inf_nan=False)


class OnPage(_Request):
    """A participant's action, which counts only while the page with the key `page` is shown.

    So a second tap cannot reach the next page.
    """

    page: str


class GiveConsent(OnPage):
    """A participant's answer to the consent form."""

    do: Literal["consent"]
    agrees: bool
    video: bool = False


class Answer(OnPage):
    """A participant's answer to one question."""

    do: Literal["answer"]
    question: str
    given: Given


class Draft(OnPage):
    """The text of a field that is still being typed in."""

    do: Literal["draft"]
    question: str
    text: str = Field(max_length=MAX_ANSWER_CHARACTERS)


class ReportClip(OnPage):
    """A report that a clip was watched, or cannot be played."""

    do: Literal["watched", "cannot_play"]
    clip: int


class Proceed(OnPage):
    """A request for the next page. It repeats the page's answers, in case one was lost with the connection."""

    do: Literal["proceed"]
    answers: dict[str, Given] = Field(default_factory=dict)


class ControlSession(_Request):
    """An experimenter's command that controls the session."""

    do: Literal["next_participant", "pause", "go_on", "start_now", "restart_block"]


class Recall(_Request):
    """A request to resume an earlier participant's session, show their debrief, or undo their exclusion."""

    do: Literal["resume", "debrief", "reinstate"]
    participant: str


class Remove(_Request):
    """A request to drop or exclude a participant. Their data stays, and their slot is free again."""

    do: Literal["drop", "exclude"]
    participant: str
    reason: str = Field("", max_length=500)


class Repeat(_Request):
    """A request to strike out a round and play it again."""

    do: Literal["repeat"]
    round: int = Field(ge=0, lt=2**63)


class Correct(_Request):
    """A request to correct the participant's hand in a round."""

    do: Literal["correct"]
    round: int = Field(ge=0, lt=2**63)
    hand: Throw


class PairTablet(_Request):
    """A request for a link that pairs a tablet."""

    do: Literal["pair"]


ParticipantAction = GiveConsent | Answer | Draft | ReportClip | Proceed
ExperimenterAction = ControlSession | Recall | Remove | Repeat | Correct

PARTICIPANT_ACTIONS: TypeAdapter[ParticipantAction] = TypeAdapter(
    Annotated[ParticipantAction, Field(discriminator="do")]
)
EXPERIMENTER_ACTIONS: TypeAdapter[ExperimenterAction | PairTablet] = TypeAdapter(
    Annotated[ExperimenterAction | PairTablet, Field(discriminator="do")]
)
