"""The messages that the engine reports about itself. Each becomes a line of the trace, with these fields."""

from dataclasses import dataclass, field, fields
from typing import Any, Literal, NamedTuple, Protocol

Priority = Literal["high", "mid", "low"]


class Output(Protocol):
    """Any message that the engine gives out. Observers pick theirs with `match`."""

    @property
    def type(self) -> str: ...


@dataclass(frozen=True, slots=True)
class Phase:
    """A report that the scenario entered a phase. `commands` are the transitions that an operator can force."""

    phase: str
    commands: tuple[str, ...] = ()
    type: Literal["phase"] = "phase"


@dataclass(frozen=True, slots=True)
class Emotion:
    """A character's valence and arousal in -1..1, the triggers acting on them, and the mood within the valence."""

    actor: str
    valence: float
    arousal: float
    triggers: tuple[str, ...] = ()
    mood: float = 0.0
    type: Literal["emotion"] = "emotion"


@dataclass(frozen=True, slots=True)
class Traits:
    """The character's personality, at the start and whenever it changes, in the order O, C, E, A, N."""

    actor: str
    ocean: tuple[float, float, float, float, float]
    type: Literal["personality"] = "personality"


@dataclass(frozen=True, slots=True)
class Attention:
    """A change in a character's attention. Idle behaviour of this channel pauses from `establish` until `close`."""

    actor: str
    channel: Literal["gaze", "body"]
    phase: Literal["establish", "maintain", "close"]
    reason: str
    type: Literal["attention"] = "attention"


@dataclass(frozen=True, slots=True)
class Decision:
    """The scheduler's decision on a request, with its reason. A request that is sent becomes the block of that id."""

    actor: str
    id: str
    priority: Priority
    source: str
    decision: Literal["sent", "held", "dropped", "interrupted", "suspended"]
    reason: str
    type: Literal["decision"] = "decision"


@dataclass(frozen=True, slots=True)
class OscMessage:
    """A message for lights or sound, which each `osc://` realizer sends."""

    address: str
    arguments: tuple[bool | int | float | str, ...] = ()
    type: Literal["osc"] = "osc"


@dataclass(frozen=True, slots=True)
class Finished:
    """A report that a script has reached the end of its last phase."""

    type: Literal["finished"] = "finished"


class Score(NamedTuple):
    """Points for the visitor and for the character."""

    visitor: float = 0
    character: float = 0


@dataclass(frozen=True, slots=True)
class Result:
    """The base of a scenario's results, such as one answer in a quiz. A subclass's fields are its named values."""

    type: str = field(default="result", kw_only=True)

    def values(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self) if each.name != "type"}

    def points(self) -> Score:
        """Return what this result adds to the score."""
        return Score()

    def outcome(self) -> str:
        """Return one word for how it went for the visitor, by which results are counted."""
        visitor, character = self.points()
        return "drawn" if visitor == character else "won" if visitor > character else "lost"

    def describe(self) -> str:
        """Return one line for people."""
        return f"{self.type}: " + ", ".join(f"{name} {value}" for name, value in self.values().items())


@dataclass(frozen=True, slots=True)
class Display:
    """The prompt and score that the screen shows beside the character. Sent when they change.

    `prompt` is the key of one of the scenario's texts. The score shows while `rounds` is not 0.
    `beats` are the engine times of a countdown. `text` is shown as it is, and `picture` names one of the site's.
    A scenario that shows more declares a subclass.
    """

    prompt: str | None = None
    round: int = 0
    rounds: int = 0
    character_score: int = 0
    visitor_score: int = 0
    beats: tuple[float, ...] = ()
    text: str | None = field(default=None, kw_only=True)
    picture: str | None = field(default=None, kw_only=True)
    type: Literal["display"] = field(default="display", kw_only=True)
