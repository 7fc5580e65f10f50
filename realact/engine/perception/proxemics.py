"""Judges how near the partner is, and whether they rush in.

Half a metre is ordinary at a laptop and rude in a gallery, so both are judged against the distance that this
visitor usually keeps.
"""

import math
from dataclasses import dataclass, field
from itertools import pairwise

from realact.engine.perception.settings import PerceptionSettings
from realact.messages.sensing import Vec3
from realact.messages.world import Zone

HABIT_SECONDS = 15.0
CLOSE_SHARE = 0.6
CLOSE_LIMITS = 0.42, 0.8  # About Hall's intimate zone (0.46 m), and his close personal one (0.76 m).
CLOSE_HYSTERESIS = 1.2
FAR_HYSTERESIS = 0.9

RUSH_SPEED = 1.7  # Metres a second: brisker than any walk.
RUSH_SPEED_PER_METRE = 1.3  # For somebody seated, of the usual distance.
RUSH_ENDS_WITHIN = 1.8
RUSH_STEP_SECONDS = 0.075
RUSH_STEPS = 3


def distance(head: Vec3) -> float:
    """Return the head's distance from the screen's centre, over the floor."""
    return math.hypot(head[0], head[2])


@dataclass(slots=True)
class Proximity:
    """The partner's zone, and the distance that they usually keep."""

    usual: float
    time: float
    zone: Zone = "near"

    def move(self, now: float, head: Vec3, settings: PerceptionSettings) -> bool:
        """Update the zone from the head's position. Return whether the partner has just come too close."""
        away, close, far = distance(head), settings.too_close, settings.too_far
        if close is None:
            close = min(max(CLOSE_SHARE * self.usual, CLOSE_LIMITS[0]), CLOSE_LIMITS[1])
        before = self.zone
        if away < close * (CLOSE_HYSTERESIS if before == "close" else 1):
            self.zone = "close"
        else:
            self.zone = "far" if away > far * (FAR_HYSTERESIS if before == "far" else 1) else "near"
        self.usual += (away - self.usual) * min(now - self.time, 1.0) / HABIT_SECONDS
        self.time = now
        return self.zone == "close" != before


@dataclass(slots=True)
class Approach:
    """The last few times and distances from one sensor, so that a change of sensor is no movement."""

    steps: list[tuple[float, float]] = field(default_factory=list)

    def is_sudden(self, time: float, head: Vec3, usual: float) -> bool:
        steps = self.steps
        if steps and 0 <= time - steps[-1][0] < RUSH_STEP_SECONDS:
            return False
        away = distance(head)
        steps.append((time, away))
        del steps[: -RUSH_STEPS - 1]
        speed = min(RUSH_SPEED, RUSH_SPEED_PER_METRE * max(usual, CLOSE_LIMITS[0]))
        began, began_at = steps[0]
        if len(steps) <= RUSH_STEPS or away > RUSH_ENDS_WITHIN or began_at - away < speed * (time - began):
            return False
        # A tracker's jump covers the whole way in one step; a person covers some in each.
        return all(t1 > t0 and d0 - d1 > 0.4 * speed * (t1 - t0) for (t0, d0), (t1, d1) in pairwise(steps))
