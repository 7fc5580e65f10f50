"""The room as the engine understands it."""

from dataclasses import dataclass
from typing import Literal

from realact.messages.sensing import Vec3

Zone = Literal["close", "near", "far"]
Hint = Literal["step_back", "come_closer", "hand_higher"]


@dataclass(frozen=True, slots=True)
class Pump:
    """A fist moving in rhythm: the time of its last low point, and the seconds between them."""

    last_beat: float
    period: float


@dataclass(frozen=True, slots=True)
class Partner:
    """The one visitor whom the character attends to. `position` is the head's; `hand` is None if unseen."""

    position: Vec3
    zone: Zone = "near"
    hand: Vec3 | None = None
    smiling: bool = False
    pump: Pump | None = None
    hint: Hint | None = None


@dataclass(frozen=True, slots=True)
class World:
    """The positions of everything that BML can name as a `target`, and who is in the room. Sent when it changes.

    Always named: visitor (where to look so as to meet their eyes from a flat screen), visitor_body (where
    they really are), visitor_hand, bystander, score, room (straight ahead), and the spots on the floor: home,
    back and forward.
    """

    targets: dict[str, Vec3]
    partner: Partner | None = None
    others: tuple[Vec3, ...] = ()
    type: Literal["world"] = "world"


EMPTY_ROOM = World(
    {
        "visitor": (0.0, 1.6, 2.0),
        "visitor_body": (0.0, 1.6, 2.0),
        "visitor_hand": (0.2, 1.15, 1.7),
        "bystander": (-1.2, 1.6, 3.0),
        "score": (0.6, 1.9, 1.0),
        "room": (0.0, 1.6, 3.0),
        "home": (0.0, 0.0, 0.0),
        "back": (0.0, 0.0, -0.6),
        "forward": (0.0, 0.0, 0.3),
    }
)
