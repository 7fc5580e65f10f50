"""What a controller knows when it acts, and what it asks of the scheduler."""

from dataclasses import dataclass
from typing import Literal

from realact.bml.document import Behaviour, Constraint
from realact.character.affect import CALM, Affect
from realact.character.personality import Personality
from realact.character.style import NEUTRAL_MANNER, Manner
from realact.messages.outputs import Priority
from realact.messages.style import BodyPart, Style

Channel = Literal["gaze", "body"]
Part = BodyPart | Literal["gaze", "voice"]


@dataclass(slots=True)
class Situation:
    """The time, and the character's manner and emotion at that time."""

    now: float
    manner: Manner = NEUTRAL_MANNER
    affect: Affect = CALM

    @property
    def personality(self) -> Personality:
        return self.manner.personality

    @property
    def speed(self) -> float:
        return self.manner.speed(self.affect)

    @property
    def style(self) -> Style:
        return self.manner.style(self.affect)


@dataclass(slots=True)
class Request:
    """A request for behaviours that own `parts` for `duration` seconds. With no parts, they mix with anything.

    patience: seconds after which it is too stale to send.
    urgent: it takes its parts even from a request of its own priority.
    resumable: if a more important request takes its parts, it carries on afterward.
    paused_by: the channel of attention that holds it back, as idle behaviour.
    yields_to: a source whose parts it does not take, however urgent it is.
    stoppable: it counts as live even with no parts, so that a later request can stop it.
    stops: when it is sent, the stoppable requests before it end, whether live or waiting.
    awaits_voice: the timing of its speech has not come yet.
    not_before: the engine time until which it waits, in nobody's way.
    """

    priority: Priority
    source: str
    behaviours: tuple[Behaviour, ...]
    parts: tuple[Part, ...] = ()
    duration: float = 0.0
    patience: float = 2.0
    urgent: bool = False
    resumable: bool = False
    paused_by: Channel | None = None
    constraints: tuple[Constraint, ...] = ()
    yields_to: str | None = None
    stoppable: bool = False
    stops: bool = False
    awaits_voice: bool = False
    not_before: float = 0.0
