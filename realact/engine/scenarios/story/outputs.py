"""What a story reports, beside what each of its characters does. Each but View is a line of the trace."""

from dataclasses import dataclass
from typing import Literal

from realact.messages.reflex import Flight
from realact.messages.world import World

VOICE_OVER = "story.voice_over"
"""The source of a line that is heard while no lips move."""
END = "end"
"""The phase after the last scene."""
Sense = Literal["sight", "hearing", "touch"]


@dataclass(frozen=True, slots=True)
class View(World):
    """The targets that one character's BML names, as far as they have moved."""

    actor: str = ""


@dataclass(frozen=True, slots=True)
class SceneBegan:
    """A report that the scene at this line of the script begins."""

    title: str
    line: int
    type: Literal["scene"] = "scene"


@dataclass(frozen=True, slots=True)
class Casting:
    """A character's role, warmth and reflex, reported at the start."""

    actor: str
    role: str
    warmth: str
    reaction: str
    type: Literal["cast"] = "cast"


@dataclass(frozen=True, slots=True)
class Position:
    """Where a character is at the start, on coming in and after a walk or turn. `heading` is degrees to its left."""

    actor: str
    x: float
    z: float
    heading: float
    on_stage: bool
    type: Literal["position"] = "position"


@dataclass(frozen=True, slots=True)
class Said:
    """A line that begins. A voice-over is `unseen`, and no BML goes with it."""

    actor: str
    text: str
    to: str | None
    line: int
    unseen: bool = False
    type: Literal["line"] = "line"


@dataclass(frozen=True, slots=True)
class Acted:
    """A report that an action of the lexicon begins. It has no `actor` if a thing does it."""

    actor: str | None
    action: str
    line: int
    type: Literal["action"] = "action"


@dataclass(frozen=True, slots=True)
class Sensed:
    """Something that a character saw, heard or felt. `source` is whoever caused it, if anybody did."""

    actor: str
    sense: Sense
    event: str
    source: str | None
    type: Literal["sensed"] = "sensed"


@dataclass(frozen=True, slots=True)
class Thrown:
    """A report of a ball that nobody saw coming. One that is seen is reported in its Reflex."""

    ball: Flight
    type: Literal["thrown"] = "thrown"


@dataclass(frozen=True, slots=True)
class Overrun:
    """A report that the scene that begins at this line took longer than the script gives it."""

    line: int
    scene: str
    given: float
    taken: float
    type: Literal["overrun"] = "overrun"
