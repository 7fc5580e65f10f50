"""The tasks into which a story's steps are broken as they play. Each is decided only when its moment comes."""

from dataclasses import dataclass
from typing import Literal

from realact.engine.scenarios.story.floor import Point
from realact.engine.scenarios.story.settings import StoryStep
from realact.messages.sensing import Vec3

SceneVerb = Literal["next_scene", "pause", "next_steps", "finish"]
ActingVerb = Literal["act", "perform", "look", "gesture", "stroke", "happen", "drop", "renew"]
MovementVerb = Literal[
    "move", "enter", "approach", "square_up", "turn", "walk", "sneak", "arrive", "gone", "lead", "follow", "track"
]
SenseVerb = Literal["show", "gasp", "hit"]


@dataclass(frozen=True, slots=True)
class Task:
    """Something for `who` to `do`. The method of that name says which of the other fields it reads.

    `facing` is a spot or a heading, and `amount` is seconds, metres, radians or a strength.
    """

    do: Literal[SceneVerb, ActingVerb, MovementVerb, SenseVerb]
    who: str = ""
    other: str = ""
    step: StoryStep | None = None
    spot: Point = (0.0, 0.0)
    facing: Point | float = 0.0
    origin: Vec3 = (0.0, 0.0, 0.0)
    pace: float = 1.0
    amount: float = 0.0
    event: str = ""


Plan = list[float | Task]
"""Tasks and seconds to wait, in order."""
