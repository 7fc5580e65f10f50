"""The messages that the engine reports about itself. Each becomes a line of the trace, with these fields."""

from dataclasses import dataclass
from typing import Literal

from realact.messages.sensing import Throw

Priority = Literal["high", "mid", "low"]
Winner = Literal["character", "visitor", "draw"]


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
class Round:
    """One throw of the game. `visitor` and `winner` are None if the visitor's hand was not seen.

    `response_time` is the seconds from the last beat until the hand was known, and None for one that was chosen
    beforehand. A hand is `late` if it took its shape after there was time to see the character's.
    """

    round: int
    character: Throw
    visitor: Throw | None
    winner: Winner | None
    confidence: float | None = None
    response_time: float | None = None
    late: bool = False
    type: Literal["round"] = "round"


Prompt = Literal[
    "invite", "hello", "ready", "countdown", "show", "round_won", "round_lost", "round_drawn", "unseen",
    "game_won", "game_lost", "game_drawn", "gave_up", "play_again", "goodbye", "closed",
]  # fmt: skip


@dataclass(frozen=True, slots=True)
class Display:
    """The prompt, score and hands that the screen shows beside the character. Sent when they change.

    `prompt` names a text; won and lost are the visitor's. `beats` are the engine times of the countdown:
    rock, paper, scissors, and the throw. `rounds` is 0 while no game is on. `late` marks a hand that a sensor saw
    take its shape late.
    """

    prompt: Prompt | None = None
    round: int = 0
    rounds: int = 0
    character_score: int = 0
    visitor_score: int = 0
    beats: tuple[float, ...] = ()
    character_hand: Throw | None = None
    visitor_hand: Throw | None = None
    late: Literal[True] | None = None
    type: Literal["display"] = "display"
