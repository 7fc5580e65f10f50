"""Everything that can reach the engine from outside. A recording is a list of these, step by step."""

from dataclasses import dataclass
from typing import Annotated, Any, Literal

from pydantic import Field

from realact.messages.api import ApiCommand, ApiDisconnect
from realact.messages.sensing import Cue, Frame, Place
from realact.messages.speech import VoiceReady, VoiceReply, Voicing
from realact.messages.style import GestureInfo


@dataclass(frozen=True, slots=True)
class Feedback:
    """A realizer's report on a block's progress. `id` is like b1:start, b1:nod:stroke or b1:end.

    A warning has its BML type in `warning`, the reason in `detail`, and an `id` like b1 or b1:nod.
    `actor` names the character whose block it is, where there are several.
    """

    realizer: str
    id: str
    time: float
    warning: str | None = None
    detail: str | None = None
    type: Literal["feedback"] = "feedback"
    actor: str | None = None


@dataclass(frozen=True, slots=True)
class Status:
    """A report that a sensor, link or page started or stopped working. `detail` is for people, and holds no secret."""

    part: str
    working: bool
    time: float
    detail: str = ""
    type: Literal["status"] = "status"


@dataclass(frozen=True, slots=True)
class SetPersonality:
    """A request to set the traits, in -1..1: openness, conscientiousness, extraversion, agreeableness, neuroticism."""

    ocean: tuple[float, float, float, float, float]
    time: float
    type: Literal["set_personality"] = "set_personality"


@dataclass(frozen=True, slots=True)
class SetLanguage:
    """A visitor's choice of language, by a code such as de. It holds until their visit is over."""

    language: str
    time: float
    type: Literal["set_language"] = "set_language"


@dataclass(frozen=True, slots=True)
class Language:
    """A report that the character now speaks this language."""

    language: str
    type: Literal["language"] = "language"


@dataclass(frozen=True, slots=True)
class Perform:
    """An operator's own BML block, which goes through the high queue. One with a `tag` is answered by a Receipt."""

    xml: str
    time: float
    tag: str | None = None
    type: Literal["perform"] = "perform"


@dataclass(frozen=True, slots=True)
class Receipt:
    """The engine's answer to the Perform with this `tag`: the `id` that its block will have, if any, and warnings."""

    tag: str
    id: str | None
    warnings: tuple[Feedback, ...]
    type: Literal["receipt"] = "receipt"


@dataclass(frozen=True, slots=True)
class Command:
    """An operator's request to fire one of the current phase's transitions, as listed in `Phase.commands`."""

    name: str
    time: float
    type: Literal["command"] = "command"


@dataclass(frozen=True, slots=True)
class Reconfigure:
    """An edit of the site: its whole new config as JSON data, and the gestures that it names."""

    config: dict[str, Any]
    gesture_files: dict[str, str]
    catalogue: dict[str, GestureInfo]
    time: float
    lead_realizer: str | None = None
    type: Literal["reconfigure"] = "reconfigure"


@dataclass(frozen=True, slots=True)
class Hours:
    """A report that the installation opened or closed. While it is closed, the character ignores everybody."""

    open: bool
    time: float
    type: Literal["hours"] = "hours"


@dataclass(frozen=True, slots=True)
class ExternalBlock:
    """Another program's BML, which the engine passes on to the stage as it is. `client` names the connection.

    The engine adds the `voicings` of its speech, by behaviour id. They are not stored with it.
    """

    client: str
    xml: str
    time: float
    type: Literal["external_block"] = "external_block"
    voicings: Annotated[tuple[tuple[str, Voicing], ...], Field(exclude=True)] = ()


Input = Annotated[
    Frame
    | Cue
    | Place
    | Feedback
    | Status
    | SetPersonality
    | SetLanguage
    | Perform
    | Command
    | Reconfigure
    | Hours
    | ExternalBlock
    | ApiCommand
    | ApiDisconnect
    | VoiceReady
    | VoiceReply,
    Field(discriminator="type"),
]
