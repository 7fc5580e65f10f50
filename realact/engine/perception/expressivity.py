"""Measures the partner's expressivity, one gesture at a time, at little cost on each frame.

It counts on the scales of `realact motion measure`, but cannot look ahead: its smoothing is fixed, and it counts
repeats by the hand's turns.
"""

import math
from dataclasses import dataclass, field

from realact.character.expressivity_scales import (
    ARM,
    EXTENT_BASE,
    MOST_REPEATS,
    NEUTRAL_MEASURES,
    OUTER_COUNTS,
    TEMPO_BASE,
    Expressivity,
    pace,
    radius,
    top_speed,
)
from realact.engine.perception.arms import ARM_JOINTS, ArmJoints
from realact.messages.sensing import Frame, Vec3

# Metres above the sacroiliac, on a body of standard size.
RAISED, LOWERED, WELL_UP = 0.16, 0.12, 0.22
HANGING, STILL = (0.24, 0.03, 0.05), (0.0, 0.0, 0.0)
LEAST_SPAN = 0.15
LEAST_SWING = 0.07
LEAST_SECONDS, LONGEST_SECONDS, LOST_SECONDS = 0.4, 8.0, 0.5
SMOOTHING_SECONDS = 0.055
# Fitted to the calibration corpus: a stroke's squared duration, as a share of neutral's, is this many times what
# is seen, once the smoothing's own share is taken off.
SHARPENING, BLUR, BRIEFEST = 1.14, 0.33, 0.2
ARM_PER_SHOULDERS = 1.45


@dataclass(slots=True)
class HandLift:
    """The movement of a hand while it is raised.

    On each axis, `furthest` is how far it has got in its present `heading`.
    """

    began: float
    low: list[float]
    high: list[float]
    furthest: list[float]
    heading: list[int] = field(default_factory=lambda: [0, 0, 0])
    turns: list[int] = field(default_factory=lambda: [0, 0, 0])
    speeds: list[float] = field(default_factory=list)
    size: float = 0.0
    weight: float = 0.0
    seconds_up: float = 0.0

    def add(self, wrist: Vec3, speed: float, seconds: float) -> None:
        self.speeds.append(speed)
        if wrist[1] > WELL_UP:
            room = radius(*wrist)
            weight = seconds * room**OUTER_COUNTS
            self.size += weight * math.log(room, EXTENT_BASE)
            self.weight += weight
            self.seconds_up += seconds
        for axis, at in enumerate(wrist):
            self.low[axis], self.high[axis] = min(self.low[axis], at), max(self.high[axis], at)
            moved = at - self.furthest[axis]
            if moved * self.heading[axis] > 0:
                self.furthest[axis] = at
            elif abs(moved) > LEAST_SWING:
                self.turns[axis] += self.heading[axis] != 0
                self.furthest[axis], self.heading[axis] = at, 1 if moved > 0 else -1

    def expressivity(self) -> Expressivity | None:
        span = math.dist(self.low, self.high)
        if span < LEAST_SPAN or self.seconds_up < LEAST_SECONDS:
            return None
        return Expressivity(
            self.size / self.weight - NEUTRAL_MEASURES.spatial_extent,
            _corrected_for_smoothing(pace(top_speed(self.speeds), span) - NEUTRAL_MEASURES.temporal_extent),
            min(MOST_REPEATS, max(0, max(self.turns) - 1) // 2),
        )


@dataclass(slots=True)
class WatchedHand:
    """One hand's smoothed position and velocity, from which its gestures are measured."""

    wrist: Vec3 | None = None
    time: float = 0.0
    velocity: Vec3 = STILL
    lift: HandLift | None = None

    def see(self, time: float, seen: Vec3) -> Expressivity | None:
        before, seconds = self.wrist, time - self.time
        if before is None or not 0 <= seconds < LOST_SECONDS:
            self.wrist, self.time, self.velocity = seen, time, STILL
            return self._finish()
        if seconds < 1e-3:
            return None
        share = 1 - math.exp(-seconds / SMOOTHING_SECONDS)
        self.wrist = wrist = _toward(before, seen, share)
        x, y, z = wrist[0] - before[0], wrist[1] - before[1], wrist[2] - before[2]
        self.velocity = _toward(self.velocity, (x / seconds, y / seconds, z / seconds), share)
        self.time = time
        if self.lift is None:
            if wrist[1] < RAISED:
                return None
            start = HANGING if before[1] < RAISED else before
            self.lift = HandLift(time, list(start), list(start), list(before))
        self.lift.add(wrist, math.hypot(*self.velocity), seconds)
        return self._finish() if wrist[1] < LOWERED or time - self.lift.began > LONGEST_SECONDS else None

    def _finish(self) -> Expressivity | None:
        lift, self.lift = self.lift, None
        return lift.expressivity() if lift else None


@dataclass(slots=True)
class ExpressivityWatcher:
    """Follows one sensor's view of the partner, since two would disagree by more than a hand moves in a frame."""

    sensor: str = ""
    seen: float = 0.0
    reported: float = 0.0
    hands: tuple[WatchedHand, WatchedHand] = field(default_factory=lambda: (WatchedHand(), WatchedHand()))

    def see(self, frame: Frame, partner: tuple[tuple[str, int], ...]) -> Expressivity | None:
        """Return the expressivity of a gesture that has just ended. `partner` has their track in each sensor."""
        if frame.sensor != self.sensor and self.sensor and abs(frame.time - self.seen) < LOST_SECONDS:
            return None
        ended = None
        for body in frame.bodies:
            if isinstance(body.joints, dict) and (frame.sensor, body.track) in partner:
                for hand, own, other in zip(self.hands, ARM_JOINTS, reversed(ARM_JOINTS), strict=True):
                    if wrist := _from_the_chest(body.joints, own, other):
                        self.sensor, self.seen = frame.sensor, frame.time
                        ended = hand.see(frame.time, wrist) or ended
        # The two hands of one gesture seldom come down on the same frame.
        if ended is None or abs(frame.time - self.reported) < LEAST_SECONDS:
            return None
        self.reported = frame.time
        return ended


def _corrected_for_smoothing(temporal_extent: float) -> float:
    """Correct a temporal extent for smoothing.

    Smoothing takes more off a quick stroke's speed than off a slow one's. The two durations add as squares.
    """
    squared = SHARPENING * (math.pow(TEMPO_BASE, -2 * temporal_extent) - BLUR)
    return -0.5 * math.log(max(squared, BRIEFEST), TEMPO_BASE)


def _toward(start: Vec3, end: Vec3, share: float) -> Vec3:
    x, y, z = start
    return x + share * (end[0] - x), y + share * (end[1] - y), z + share * (end[2] - z)


def _from_the_chest(joints: dict[str, Vec3], own: ArmJoints, other: ArmJoints) -> Vec3 | None:
    """Return the wrist's position from the chest: out, up, and forward or back. The trunk counts as upright."""
    shoulder, opposite, wrist = joints.get(own.shoulder), joints.get(other.shoulder), joints.get(own.wrist)
    if not (shoulder and opposite and wrist):
        return None
    across_x, across_z = shoulder[0] - opposite[0], shoulder[2] - opposite[2]
    width, elbow = math.hypot(across_x, across_z), joints.get(own.elbow)
    arm = math.dist(shoulder, elbow) + math.dist(elbow, wrist) if elbow else ARM_PER_SHOULDERS * width
    if not (0.05 < width < 2 and 0.1 < arm < 2 and math.dist(shoulder, wrist) < 2 * arm):
        return None
    x, z = wrist[0] - shoulder[0] + across_x / 2, wrist[2] - shoulder[2] + across_z / 2
    size = ARM / arm
    return (
        (x * across_x + z * across_z) / width * size,
        ARM + (wrist[1] - shoulder[1]) * size,
        (x * across_z - z * across_x) / width * size,
    )
