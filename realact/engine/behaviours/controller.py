"""The base class of controllers: the parts of a character that act by themselves, each at times of its own.

To add one, subclass `Controller` and give it a field in `ActorState`.
"""

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import Literal, Protocol

from realact.base.dice import Dice
from realact.engine.behaviours.request import Channel, Request, Situation
from realact.messages.style import Catalogue

Modality = Literal["gaze", "gesture", "face"]


class Character(Protocol):
    """What a controller can ask of its character. `Actor` implements it."""

    now: float
    catalogue: Catalogue

    @property
    def startled_until(self) -> float: ...

    def situation(self, modality: Modality) -> Situation: ...

    def submit(self, *requests: Request | None) -> None: ...

    def attends_until(self, channel: Channel) -> float | None: ...

    def is_busy_with(self, source: str) -> bool: ...


@dataclass(slots=True)
class Controller(ABC):
    """Plain data that acts when its `next_due` time has come. Give every field a default, so older snapshots load."""

    dice: Dice = field(default_factory=lambda: Dice(""))

    @property
    @abstractmethod
    def next_due(self) -> float:
        """The engine time at which it next acts. A subclass may make this a field."""

    @abstractmethod
    def act(self, character: Character) -> None:
        """Submit the requests that are due, and move `next_due` on."""
