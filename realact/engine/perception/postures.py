"""Finds changes of a person's head tilt and lean, which the character can mirror."""

import math
from dataclasses import dataclass, field

from realact.messages.sensing import Body, Cue, Sensing, Vec3

# Stand-ins, set by eye.
TILT_DEGREES, LEAN_DEGREES = 10.0, 9.0
RETURN_SHARE = 0.5
HOLD_SECONDS, SMOOTHING_SECONDS, LAPSE_SECONDS = 0.4, 0.15, 1.0
SETTLING_SECONDS, DRIFT_SECONDS = 1.0, 20.0
LEAST_TRUNK_METRES = 0.2


@dataclass(slots=True)
class HeldAngle:
    """An angle that is reported as being on `side` -1, 0 or 1, once it has stayed there for a moment."""

    degrees: float = 0.0
    time: float = -math.inf
    side: int = 0
    nearing: int = 0
    since: float = 0.0

    def see(self, time: float, degrees: float, limit: float) -> int | None:
        """Note one reading, and return the side if it has changed."""
        elapsed, self.time = time - self.time, time
        if not 0 <= elapsed < LAPSE_SECONDS:
            self.degrees, self.nearing = degrees, self.side
            return None
        self.degrees += (degrees - self.degrees) * elapsed / (elapsed + SMOOTHING_SECONDS)
        stays = self.side * self.degrees > RETURN_SHARE * limit
        side = self.side if stays else (self.degrees > limit) - (self.degrees < -limit)
        if side != self.nearing:
            self.nearing, self.since = side, time
        if side == self.side or time - self.since < HOLD_SECONDS:
            return None
        self.side = side
        return side


@dataclass(slots=True)
class Postures:
    """A detector of one person's tilt and lean, as one sensor sees them.

    Lean is judged against `usual`, the way they stood at first, since a camera's estimate of depth has a bias.
    """

    tilt: HeldAngle = field(default_factory=HeldAngle)
    lean: HeldAngle = field(default_factory=HeldAngle)
    usual: float | None = None
    watched: float = 0.0

    def see(self, time: float, body: Body, sensing: Sensing) -> list[Cue]:
        if not sensing.postures:
            return []
        cues, head = [], body.head_direction
        is_read = head and not head.rough and math.isfinite(head.roll)
        if head and is_read and (side := self.tilt.see(time, head.roll, TILT_DEGREES)) is not None:
            cues.append(Cue(("tilt_left", "tilt_level", "tilt_right")[side + 1], time))
        if isinstance(body.joints, dict) and (degrees := trunk_lean(body.joints)) is not None:
            usual = degrees if self.usual is None else self.usual
            elapsed = min(max(time - self.lean.time, 0.0), LAPSE_SECONDS) * (self.usual is not None)
            self.watched += elapsed
            if self.watched and not self.lean.nearing:
                span = self.watched if self.watched < SETTLING_SECONDS else DRIFT_SECONDS
                usual += (degrees - usual) * elapsed / span
            self.usual = usual
            if (side := self.lean.see(time, degrees - usual, LEAN_DEGREES)) is not None:
                cues.append(Cue(("lean_back", "lean_upright", "lean_forward")[side + 1], time))
        return cues


def trunk_lean(joints: dict[str, Vec3]) -> float | None:
    """Return the degrees by which the trunk leans toward the screen, or None unless shoulders and hips are seen."""
    try:
        up, away = (
            sum(joints[f"{side}_shoulder"][axis] - joints[f"{side}_hip"][axis] for side in ("left", "right")) / 2
            for axis in (1, 2)
        )
    except KeyError:
        return None
    return math.degrees(math.atan2(-away, up)) if up > LEAST_TRUNK_METRES else None
