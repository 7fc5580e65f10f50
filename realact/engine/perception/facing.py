"""Judges whether somebody faces the screen, from the best evidence that there is: face, head or shoulders."""

import math
from dataclasses import dataclass

from realact.messages.sensing import Body, HeadDirection, Vec3

FACING_DEGREES = 23.0
HYSTERESIS_DEGREES = 5.0
ROUGH_DEGREES = 35.0
FRESH_SECONDS = 1.0
SMOOTHING_SECONDS = 0.25


def faces_screen(direction: HeadDirection, slack: float = 0.0) -> bool:
    limit = ROUGH_DEGREES if direction.rough else FACING_DEGREES
    return max(abs(direction.yaw), abs(direction.pitch)) < limit + slack


@dataclass(slots=True)
class Facing:
    """How one person is turned. Times are the engine's.

    `direction` is their head's last, read at `read`. `turned` is the smoothed degrees by which their head, or else
    their shoulders, are turned from the screen, and is None if no sensor can tell.
    """

    direction: HeadDirection | None = None
    read: float = -math.inf
    looking: bool = False
    turned: float | None = None
    time: float = 0.0

    def see(self, now: float, body: Body, head: Vec3) -> None:
        new, known = body.head_direction, self.head(now)
        if new and math.isfinite(new.yaw + new.pitch) and not (new.rough and known and not known.rough):
            self.direction, self.read = new, now
            self.looking = faces_screen(new, HYSTERESIS_DEGREES * self.looking)
            self._turn(now, abs(new.yaw))
        elif known is None and (degrees := _shoulders_turned(body, head)) is not None:
            self._turn(now, degrees)

    def head(self, now: float) -> HeadDirection | None:
        return self.direction if now < self.read + FRESH_SECONDS else None

    def is_within(self, degrees: float) -> bool:
        """Return whether they are turned no further than this. Whoever cannot be judged is taken to be."""
        return self.turned is None or self.turned <= degrees

    def _turn(self, now: float, degrees: float) -> None:
        before, elapsed = degrees if self.turned is None else self.turned, max(now - self.time, 0.0)
        self.turned, self.time = before + (degrees - before) * elapsed / (elapsed + SMOOTHING_SECONDS), now


def _shoulders_turned(body: Body, head: Vec3) -> float | None:
    """Return 0 to 90 degrees. Some sensors swap left and right, so shoulders cannot tell a back from a front."""
    joints = body.joints if isinstance(body.joints, dict) else {}
    if not ((left := joints.get("left_shoulder")) and (right := joints.get("right_shoulder"))):
        return None
    across, deep = right[0] - left[0], right[2] - left[2]
    along, square = abs(across * head[0] + deep * head[2]), abs(across * head[2] - deep * head[0])
    # Somebody who stands to one side may be square to the screen's plane, and turn only their head.
    return round(math.degrees(min(math.atan2(along, square), math.atan2(abs(deep), abs(across)))), 1)
