"""Tells a visitor from a passer-by.

Somebody becomes a visitor when they face the screen and either stop or come up to it, or when they stay
near it for a while, however they are turned. The limits are our own choice, and are fitted to no data.
"""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from realact.engine.perception.facing import Facing
from realact.messages.sensing import Vec3

FACING_DEGREES = 40.0
NEAR_MARGIN = 0.6  # Beyond `too_far`, so that the greeting meets them as they come.

FOUND_STANDING_METRES, FOUND_STANDING_SECONDS = 0.09, 0.3
STOP_METRES, STOP_SECONDS, FAR_STOP_SECONDS = 0.15, 0.7, 1.5
STAY_METRES, STAY_SECONDS = 0.4, 4.0
APPROACH_SPEED, APPROACH_DEGREES, APPROACH_SECONDS = 0.3, 25.0, 0.6

PATH_SECONDS, PATH_STEP_SECONDS, SPEED_SECONDS = 0.8, 0.25, 0.5
NOTICE_SECONDS = 0.4
INTEREST_METRES, LOOK_SECONDS = 5.0, 0.4
WALKING_SPEED, SLOWED_SHARE, BACK_DEGREES = 0.7, 0.55, 110.0


class Step(NamedTuple):
    """A place on the floor, and when somebody was there."""

    time: float
    x: float
    z: float

    def gap_to(self, other: "Step") -> float:
        """Return the metres between two places. Depth counts less the farther off, since a camera estimates it."""
        return math.hypot(self.x - other.x, (self.z - other.z) / max(2.0, self.z))


@dataclass(slots=True)
class Arrival:
    """One person's way to the screen, or past it.

    `path` is their last second. They were `first` seen at one place, and have hardly moved from `stop` and not gone
    far from `stay`. `noticed` and `interested` say which cues were given.
    """

    is_visitor: bool = False
    path: list[Step] = field(default_factory=list)
    first: Step | None = None
    stop: Step | None = None
    stay: Step | None = None
    facing_since: float = math.inf
    looking_since: float = math.inf
    found_standing: bool = True
    top_speed: float = 0.0
    noticed: bool = False
    interested: bool = False

    @property
    def has_passed(self) -> bool:
        """Whether somebody who is now gone counts as a passer-by."""
        return self.noticed and not self.is_visitor

    def change_sensor(self) -> None:
        """Forget the places so far. Sensors disagree by centimetres, which is no movement."""
        self.path, self.first, self.stop, self.stay = [], None, None, None

    def lose_sight(self) -> None:
        """Forget their course, since the sensor may have found somebody else in their place."""
        self.path, self.stop, self.facing_since, self.found_standing = [], None, math.inf, False

    def follow(self, now: float, head: Vec3, unsmoothed: Vec3, facing: Facing) -> None:
        if self.is_visitor:
            self.path.clear()
            return
        here = Step(now, head[0], head[2])
        if len(self.path) > 1 and self.path[-1].time - self.path[-2].time < PATH_STEP_SECONDS:
            self.path.pop()
        self.path.append(here)
        while len(self.path) > 2 and now - self.path[1].time >= PATH_SECONDS:
            del self.path[0]
        self.first = self.first or here
        if self.first.gap_to(Step(now, unsmoothed[0], unsmoothed[2])) > FOUND_STANDING_METRES:
            self.found_standing = False
        if self.stop is None or here.gap_to(self.stop) > STOP_METRES:
            self.stop = here
        if self.stay is None or here.gap_to(self.stay) > STAY_METRES:
            self.stay = here
        self.facing_since = min(self.facing_since, now) if facing.is_within(FACING_DEGREES) else math.inf
        self.looking_since = min(self.looking_since, now) if facing.head(now) and facing.looking else math.inf
        self.top_speed = max(self.top_speed, math.hypot(*self._velocity()))

    def has_come(self, too_far: float, *, waved: bool) -> bool:
        """Return whether they have come to the screen. Whoever `waved` need only be near, or stand."""
        if not (self.path and self.first and self.stop and self.stay):
            return False
        now, x, z = self.path[-1]
        stopped, faced = now - self.stop.time, now - self.facing_since
        if math.hypot(x, z) > too_far + NEAR_MARGIN:
            return min(stopped, faced) >= (STOP_SECONDS if waved else FAR_STOP_SECONDS)
        across, deep = self._velocity()
        toward, aside = -(across * x + deep * z), abs(across * z - deep * x)
        comes_up = toward > APPROACH_SPEED * math.hypot(x, z) and aside < toward * math.tan(
            math.radians(APPROACH_DEGREES)
        )
        return (
            waved
            or min(stopped, faced) >= (FOUND_STANDING_SECONDS if self.found_standing else STOP_SECONDS)
            or (comes_up and faced >= APPROACH_SECONDS)
            or now - self.stay.time >= STAY_SECONDS
        )

    def news(self, facing: Facing) -> str | None:
        """Return the cue that a passer-by has just earned: `passer_by` first, and `interested` if they slow or look."""
        if not (self.path and self.first) or self.interested:
            return None
        now, x, z = self.path[-1]
        if not self.noticed:
            passing = self.stop != self.first or not facing.is_within(FACING_DEGREES)
            self.noticed = passing and now - self.first.time >= NOTICE_SECONDS
            return "passer_by" if self.noticed else None
        slowed = self.top_speed > WALKING_SPEED and math.hypot(*self._velocity()) < SLOWED_SHARE * self.top_speed
        looks = now - self.looking_since >= LOOK_SECONDS
        self.interested = math.hypot(x, z) < INTEREST_METRES and (looks or (slowed and facing.is_within(BACK_DEGREES)))
        return "interested" if self.interested else None

    def _velocity(self) -> tuple[float, float]:
        """Return the metres a second along x and z, or zero while the path is too short to tell."""
        before, here = self.path[0], self.path[-1]
        seconds = here.time - before.time
        return ((here.x - before.x) / seconds, (here.z - before.z) / seconds) if seconds >= SPEED_SECONDS else (0, 0)
