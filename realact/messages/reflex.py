"""The messages for reflexes: what triggers one, what a realizer is told of it, and what the engine reports."""

from dataclasses import dataclass
from typing import Literal

from realact.messages.sensing import StimulusKind, Vec3

Reaction = Literal["intercept", "avoid", "protect"]

BALL_RADIUS = 0.036


@dataclass(frozen=True, slots=True)
class Threat:
    """The stimulus that a reflex gesture responds to, in stage space.

    `origin` is where it comes from. A thing that flies has `at`: where it is at the gesture's stroke.
    `amount` is how much of the posture is taken, from 0 to 1.
    """

    origin: Vec3
    at: Vec3 | None = None
    amount: float = 1.0


@dataclass(frozen=True, slots=True)
class Arc:
    """One segment of a ball's trajectory, from engine time `start`. `fall` is its downward acceleration."""

    start: float
    position: Vec3
    velocity: Vec3 = (0.0, 0.0, 0.0)
    fall: float = 0.0

    def position_at(self, time: float) -> Vec3:
        (x, y, z), (dx, dy, dz), elapsed = self.position, self.velocity, time - self.start
        return x + dx * elapsed, y + (dy - 0.5 * self.fall * elapsed) * elapsed, z + dz * elapsed

    def velocity_at(self, time: float) -> Vec3:
        dx, dy, dz = self.velocity
        return dx, dy - self.fall * (time - self.start), dz


@dataclass(frozen=True, slots=True)
class Flight:
    """A ball's whole trajectory. It comes within the character's reach at `meets`, and is gone at `ends`."""

    arcs: tuple[Arc, ...]
    meets: float
    ends: float

    def position(self, time: float) -> Vec3 | None:
        begun = [arc for arc in self.arcs if arc.start <= time < self.ends]
        return begun[-1].position_at(time) if begun else None


@dataclass(frozen=True, slots=True)
class Reflex:
    """A character's reaction to a stimulus, which occupies its body until engine time `until`.

    `strength` is what habituation has left of it. With too little, `reaction` is None: it only looks.
    """

    actor: str
    stimulus: StimulusKind
    reaction: Reaction | None
    emotion: str
    strength: float
    until: float
    ball: Flight | None = None
    type: Literal["reflex"] = "reflex"
