"""The messages of docs/sensor-messages.md, and their limits. Nothing past this module checks them again."""

from functools import cache
from typing import Annotated, Any, Literal, Self, TypeVar

from pydantic import (
    BaseModel,
    BeforeValidator,
    ConfigDict,
    Field,
    StringConstraints,
    TypeAdapter,
    ValidationError,
    field_validator,
    model_validator,
)

from realact.base.errors import suggest
from realact.messages.sensing import JOINTS, Fingers, Side, StimulusKind, Throw, Thumb

MAX_BYTES = 65_000  # Fits one UDP datagram.
MAX_BODIES = 256
MAX_SAMPLES = 4000
MAX_AGE_SECONDS = 2.0
MAX_METRES = 100.0
MAX_DETAIL = 500


class BadMessageError(ValueError):
    """An error in a peer's message. The message is counted and dropped."""


def _lower(text: Any) -> Any:
    return text.lower() if isinstance(text, str) else text


Metres = Annotated[float, Field(ge=-MAX_METRES, le=MAX_METRES)]
Point = tuple[Metres, Metres, Metres]
Degrees = Annotated[float, Field(ge=-180, le=180)]
Level = Annotated[float, Field(ge=0, le=1)]
Shape = Annotated[Throw, BeforeValidator(_lower)]
Name = Annotated[str, StringConstraints(to_lower=True, max_length=40, pattern=r"^\w[\w.:-]*$")]
Samples = Annotated[list[Annotated[float, Field(ge=-1e12, le=1e12)]], Field(max_length=MAX_SAMPLES)]
Absent = Literal["absent"]


class _Part(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False, defer_build=True)


class HandPart(_Part):
    """A hand within a frame message."""

    shape: Shape | None = None
    confidence: Level = 1.0
    position: Point | None = None
    thumb: Annotated[Thumb, BeforeValidator(_lower)] | None = None
    fingers: Annotated[Fingers, BeforeValidator(_lower)] | None = None
    tip: Point | None = None


class DirectionPart(_Part):
    """A head's direction within a frame message, in degrees from pointing at the screen."""

    yaw: Degrees
    pitch: Degrees = 0.0
    roll: Degrees = 0.0
    rough: bool = False


class BodyPart(_Part):
    """One person within a frame message.

    A field that is left out was not examined. One that was looked for and not found is "absent".
    """

    track: int = Field(0, ge=0, lt=2**64)
    position: Point | None = None
    joints: Annotated[dict[str, Point], Field(max_length=len(JOINTS))] | Absent | None = None
    left_hand: HandPart | Absent | None = None
    right_hand: HandPart | Absent | None = None
    smile: Level | Absent | None = None
    head_direction: DirectionPart | None = None

    @field_validator("joints")
    @classmethod
    def _known_joints(cls, joints: Any) -> Any:
        for name in joints if isinstance(joints, dict) else ():
            if name not in JOINTS:
                raise ValueError(f"{name[:30]!r} is no joint; {suggest(name[:30], JOINTS)}")
        return joints


class _Message(_Part):
    """The fields that every message has.

    `age` is the time from the event to its sending, so the two machines need not agree on a clock.
    """

    version: Literal[1] = 1
    age: float = Field(0.0, ge=0, le=MAX_AGE_SECONDS)
    sensor: Name | None = None


class CueMessage(_Message):
    """A message with a cue that the sender has already recognised."""

    type: Literal["cue"] = "cue"
    cue: Name
    hand: Shape | None = None
    confidence: Level | None = None
    stimulus: Annotated[StimulusKind, BeforeValidator(_lower)] | None = None
    side: Annotated[Side, BeforeValidator(_lower)] | None = None
    answer: str | None = Field(None, max_length=MAX_DETAIL)

    @model_validator(mode="after")
    def _throw_has_hand(self) -> Self:
        if self.cue == "throw" and self.hand is None:
            raise ValueError("a throw needs a hand: rock, paper or scissors")
        return self


class FrameMessage(_Message):
    """A message with everybody whom the sensor sees at one moment."""

    type: Literal["frame"] = "frame"
    bodies: list[BodyPart] = Field(max_length=MAX_BODIES)

    @model_validator(mode="after")
    def _one_body_per_track(self) -> Self:
        if len({body.track for body in self.bodies}) < len(self.bodies):
            raise ValueError("two bodies have the same track")
        return self


class SmileMessage(_Message):
    """A message with a smile level in 0..1."""

    type: Literal["smile"] = "smile"
    level: Level


class PlaceMessage(_Message):
    """A message with the visitor's position."""

    type: Literal["place"] = "place"
    position: Point


class EmgMessage(_Message):
    """A message with EMG samples in any unit, oldest first, from the cheek and optionally from the brow."""

    type: Literal["emg"] = "emg"
    rate: float = Field(ge=1, le=20_000)
    zygomaticus: Samples
    corrugator: Samples | None = None

    @model_validator(mode="after")
    def _channels_in_step(self) -> Self:
        if self.corrugator is not None and len(self.corrugator) != len(self.zygomaticus):
            raise ValueError("zygomaticus and corrugator need the same number of samples")
        return self


class StatusMessage(_Message):
    """A message that says whether the sender is working."""

    type: Literal["status"] = "status"
    working: bool
    detail: str = Field("", max_length=MAX_DETAIL)


Message = CueMessage | FrameMessage | SmileMessage | PlaceMessage | EmgMessage | StatusMessage


@cache
def reader() -> TypeAdapter[Message]:
    """Return the validator for messages. Building it takes milliseconds, so sensors call this as they open."""
    return TypeAdapter(Annotated[Message, Field(discriminator="type")])


def from_json(text: bytes | str) -> Message:
    try:
        return reader().validate_json(text)
    except ValidationError as error:
        raise BadMessageError(_first_mistake(error)) from None


def from_fields(**fields: object) -> Message:
    try:
        return reader().validate_python(fields)
    except ValidationError as error:
        raise BadMessageError(_first_mistake(error)) from None


_P = TypeVar("_P", bound=_Part)


def part(kind: type[_P], **fields: object) -> _P:
    try:
        return kind.model_validate(fields)
    except ValidationError as error:
        raise BadMessageError(_first_mistake(error)) from None


def to_json(message: Message) -> str:
    return message.model_dump_json(exclude_none=True)


def _first_mistake(error: ValidationError) -> str:
    mistake = error.errors(include_url=False, include_input=False)[0]
    keys = [str(key) for key in mistake["loc"] if "[" not in str(key)]
    problem = mistake["msg"].removeprefix("Value error, ")
    return f"{'.'.join(keys)}: {problem}" if keys else problem
