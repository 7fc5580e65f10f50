"""Defines movement styles, and the gesture catalogue that the scheduler and the realizers share."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple


class Effort(NamedTuple):
    """Laban's four factors, each in -1..1. At +1 they are Direct, Strong, Sudden and Bound."""

    space: float = 0.0
    weight: float = 0.0
    time: float = 0.0
    flow: float = 0.0


class Shape(NamedTuple):
    """Laban's three planes, each in -1..1. At +1 they are spreading, rising and advancing."""

    horizontal: float = 0.0
    vertical: float = 0.0
    sagittal: float = 0.0


@dataclass(frozen=True, slots=True)
class Style:
    """The manner of a movement or stance. The defaults leave it as it was authored.

    speed: tempo. Sync times given in BML already include it; it scales only those left open.
    extent: size of the movement.
    openness: -1 (closed: arms in, chest sunk, head down) to 1 (open: gestures wide, chest out, feet apart).
    tension: 0 (smooth, at ease) to 1 (jerky, shoulders up, quick breath).
    space, weight, time, flow: its Effort, which shapes the path and the timing within those sync times.
    horizontal, vertical, sagittal: the Shape that the body holds, by warmth and emotion.
    power, fluidity, repetition: Hartmann's, for a cloned expressivity. `repetition` counts extra strokes.
    """

    speed: float = 1.0
    extent: float = 1.0
    openness: float = 0.0
    tension: float = 0.0
    space: float = 0.0
    weight: float = 0.0
    time: float = 0.0
    flow: float = 0.0
    horizontal: float = 0.0
    vertical: float = 0.0
    sagittal: float = 0.0
    power: float = 0.0
    fluidity: float = 0.0
    repetition: float = 0.0

    @property
    def effort(self) -> Effort:
        return Effort(self.space, self.weight, self.time, self.flow)

    @property
    def shape(self) -> Shape:
        return Shape(self.horizontal, self.vertical, self.sagittal)

    def bounded(self) -> "Style":
        return Style(**{name: max(low, min(high, getattr(self, name))) for name, (low, high) in STYLE_RANGES.items()})


STYLE_RANGES = dict.fromkeys(Style.__dataclass_fields__, (-1.0, 1.0)) | {
    "speed": (0.25, 4.0),
    "extent": (0.5, 1.5),
    "tension": (0.0, 1.0),
    "repetition": (0.0, 8.0),
}


BodyPart = Literal["left_arm", "right_arm", "shoulders", "head", "torso", "legs"]
GestureKind = Literal[
    "emblem",
    "game",
    "reaction",
    "beat",
    "deictic",
    "self_adaptor",
    "posture_shift",
    "twitch",
    "reflex",
    "expression",
    "idle",
]
GESTURE_SYNCS = ("start", "ready", "strokeStart", "stroke", "strokeEnd", "relax", "end")


@dataclass(frozen=True, slots=True)
class GestureInfo:
    """A catalogue entry. `sync` has each of GESTURE_SYNCS in seconds at speed 1.

    One-handed gestures are listed for the right arm. A `spacious` one suits only those who take up room.
    `emotions` are the basic emotions that it shows.
    """

    lexeme: str
    kind: GestureKind
    parts: tuple[BodyPart, ...]
    sync: dict[str, float]
    spacious: bool = False
    emotions: tuple[str, ...] = ()


Catalogue = Mapping[str, GestureInfo]
