"""Follows the fingers of a raised hand, where a sensor sees them.

They show a wave that is too small to move the arm's joints: an upright palm that rocks from side to side. They also
show that a hand which moves like a wave is closed, around a toothbrush, say. Lengths are in shoulder widths.
"""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from realact.engine.perception.strokes import KEPT_TURNS, Strokes, travel
from realact.messages.sensing import Fingers

KEPT_SECONDS, KEPT_LOOKS = 2.0, 64
RECENT_SECONDS = 0.8
CLOSED_LOOKS, CLOSED_SHARE = 2, 0.6
STILL_LOOKS = 4
LOST_SECONDS = 0.3

ROCK_STROKE, CLEAR_ROCK = 0.055, 0.11
STROKE_SECONDS = 0.05, 0.6
PALM_SHARE = 0.7
UPRIGHT = 0.75  # The fingertip's height over the palm, as a share of its distance from it.
LOWEST_PALM, INNERMOST_PALM = -0.35, -0.3
CHEST_EDGE, CHEST_TOP = -0.05, -0.1  # A palm that moves in front of the chest is a sign.


class FingerLook(NamedTuple):
    """One reading of a hand. `out` and `up` are the palm's, from the shoulder; the fingertip's are from the sensor."""

    time: float
    fingers: Fingers | None
    out: float
    up: float
    tip_x: float
    tip_y: float
    upright: float


@dataclass(slots=True)
class FingerPath:
    """The recent readings of one raised hand, and the strokes of its fingertip since it opened."""

    looks: list[FingerLook] = field(default_factory=list)
    rocks: Strokes = field(default_factory=Strokes)
    turned: bool = False

    def add(self, look: FingerLook) -> None:
        if look.fingers in ("closed", "index") or (self.looks and look.time - self.looks[-1].time > LOST_SECONDS):
            self.rocks = Strokes()
        self.looks = [each for each in self.looks[-KEPT_LOOKS:] if look.time - each.time < KEPT_SECONDS] + [look]
        self.turned = look.fingers in ("palm", "open") and self.rocks.follow(look.time, look.tip_x, ROCK_STROKE)

    def recent(self, time: float) -> list[FingerLook]:
        return [each for each in self.looks if time - each.time < RECENT_SECONDS]

    def is_closed(self, time: float) -> bool:
        recent = self.recent(time)
        closed = sum(each.fingers in ("closed", "index") for each in recent)
        return closed >= max(CLOSED_LOOKS, CLOSED_SHARE * len(recent))

    def is_still(self, time: float) -> bool:
        """Return whether the fingers were seen, and did not go to and fro. The joints wobble even when they do not."""
        recent = self.recent(time)
        turned = any(time - turn < RECENT_SECONDS for turn, _ in self.rocks.turns[1:-1])
        return (
            len(recent) >= STILL_LOOKS and not turned and len({each.fingers for each in recent} & {"palm", "open"}) < 2
        )

    def is_rocking(self, least: float = ROCK_STROKE) -> bool:
        """Return whether the palm has made four strokes of at least this width, or three clear ones."""
        turns = self.rocks.turns
        widths = [abs(b[1] - a[1]) for a, b in pairwise(turns[-4:])]
        if len(widths) < 3 or turns[-1][0] != self.looks[-1].time:
            return False
        if min(widths) < (least if len(turns) == KEPT_TURNS else max(least, CLEAR_ROCK)):
            return False
        path = [each for each in self.looks if each.time >= turns[-4][0]]
        _, fingers, out, up, tip_x, tip_y, upright = zip(*path, strict=True)
        return bool(
            all(STROKE_SECONDS[0] < b[0] - a[0] < STROKE_SECONDS[1] for a, b in pairwise(turns[-4:]))
            and fingers.count("palm") >= PALM_SHARE * len(path)
            and sum(upright) > UPRIGHT * len(path)
            and sum(up) > LOWEST_PALM * len(path)
            and sum(out) > INNERMOST_PALM * len(path)
            and (sum(out) > CHEST_EDGE * len(path) or sum(up) > CHEST_TOP * len(path))
            and travel(tip_y) < 0.7 * travel(tip_x)
        )
