"""Plans footsteps: where and when each foot is put down, and how the body moves with them.

A foot moves only while it is well off the floor.
"""

from bisect import insort
from dataclasses import dataclass
from math import inf, pi, radians

import numpy as np

from realact.base.footsteps import LEAD, STRIDE, Placing, foot_beside, moved, natural_time, plan_footsteps, step_time
from realact.motion.algebra import Num, Vec, clamp, cos, ease, sin
from realact.motion.skeleton import Skeleton

_BRISKEST, _SLOWEST = 0.85, 1.8
"""The bounds on the time that a step takes, as shares of its natural time."""
_HEEL_UP, _TOES_UP, _TO_THE_BALL = radians(32), radians(20), 0.08
_LIFT, _SWAY, _SINK, _ARM_SWING = 0.06, 0.03, 0.012, 0.13


@dataclass(slots=True)
class Foot:
    """A foot's ankle position, yaw and pitch."""

    ankle: Vec
    yaw: Num
    pitch: Num


@dataclass(slots=True)
class Stance:
    """The position in the room of the floor under the hips, and the feet as seen from there."""

    x: Num
    z: Num
    heading: Num
    feet: tuple[Foot, Foot]
    sway: Num
    sink: Num
    arm_swing: Num


@dataclass(frozen=True, slots=True, eq=False)
class Walk:
    """A request to walk to `goal` between `start` and `end`."""

    goal: Placing
    start: float
    end: float


@dataclass(frozen=True, slots=True)
class _Step:
    side: int
    move: Placing
    lifts: float
    duration: float
    walk: Walk
    stride: float
    """How far it goes the way that the foot points, as a share of a full stride: up to 1, and below 0 backward."""

    @property
    def begins(self) -> float:
        return self.lifts - LEAD * self.duration

    @property
    def ends(self) -> float:
        return self.lifts + (1 + LEAD) * self.duration


class Gait:
    """Plans the steps of walks, and gives the stance at any time."""

    def __init__(self, skeleton: Skeleton) -> None:
        out, self._ankle_height, self._ankle_forward = skeleton.rest_position("LeftFoot")
        self._half_width: float = out + 0.005
        self.stand((0.0, 0.0, 0.0))
        self._steps: list[_Step] = []
        self._walks: list[Walk] = []

    def stand(self, placing: Placing) -> None:
        """Set the body's position before any walk."""
        self._planted = [self._beside(placing, side) for side in (0, 1)]
        self._standing: Stance | None = None

    def duration(self, goal: Placing, start: float, origin: Placing | None) -> float:
        feet, free = self._committed(start)
        if origin:
            feet, free = [self._beside(origin, side) for side in (0, 1)], start
        return max(free - start, 0.0) + natural_time(plan_footsteps(feet, goal, self._half_width))

    def walk(self, walk: Walk) -> None:
        """Add a walk, which takes over from the walks that start earlier."""
        insort(self._walks, walk, key=lambda each: each.start)
        for each in self._walks[self._walks.index(walk) :]:
            self._set_off(each)

    def stop(self, walk: Walk, at: float) -> None:
        """Finish the step under way, and bring the other foot beside it."""
        if not any(step.walk is walk and step.begins >= at for step in self._steps):
            return
        self._walks = [each for each in self._walks if each is not walk]
        at = max(at, walk.start)
        feet, _ = self._committed(at)
        last = next((step.side for step in reversed(self._steps) if step.begins < at), 0)
        x, z, heading = self._beside(feet[last], 1 - last)
        # One that was to end facing the room still does.
        self.walk(Walk((x, z, heading if walk.goal[2] or at == walk.start else 0.0), at, at))

    def forget(self, before: float) -> None:
        self._walks = [each for each in self._walks if each.start >= before]
        while self._steps and self._steps[0].ends < before:
            step, self._standing = self._steps.pop(0), None
            self._planted[step.side] = moved(self._planted[step.side], step.move)

    def floor(self, time: float) -> tuple[float, float, float, float]:
        """Return the frame of the floor under the hips: its x and z, and its heading's sine and cosine."""
        stance = self.at(float(time))
        return stance.x, stance.z, sin(stance.heading), cos(stance.heading)

    def at(self, time: Num, spreading: Num = 0.0, rising: Num = 0.0) -> Stance:
        """Return the stance at `time`. Shape changes the motion between footfalls, but not their places or times."""
        if self._steps:
            return self._stance(time, spreading, rising)
        self._standing = self._standing or self._stance(0.0, 0.0, 0.0)
        return self._standing

    def _stance(self, time: Num, spreading: Num, rising: Num) -> Stance:
        first, last = (time[0], time[-1]) if isinstance(time, np.ndarray) else (time, time)
        feet: list[list[Num]] = [[*placing, 0.0, 0.0] for placing in self._planted]
        root: list[Num] = [0.5 * (left + right) for left, right in zip(*self._planted, strict=True)]
        sway: Num = 0.0
        sink: Num = 0.0
        for step in self._steps:
            if step.begins >= last:
                break
            foot, through = feet[step.side], 2.0 if step.ends <= first else (time - step.lifts) / step.duration
            carried, followed = ease((through - 0.18) / 0.64), ease((through + LEAD) / (1 + 2 * LEAD))
            for axis, move in enumerate(step.move):
                foot[axis] = foot[axis] + move * carried
                root[axis] = root[axis] + 0.5 * move * followed
            aloft = ease(through / 0.3) * ease((1.0 - through) / 0.3)
            # The heel is up as the foot leaves from behind, and the toes as it reaches ahead.
            leaving, reaching = _bump(through, 0.1, 0.34, 0.62), _bump(through, 0.5, 0.74, 0.92)
            pitch = step.stride * (_HEEL_UP * leaving - _TOES_UP * reaching)
            lift = _LIFT * (1.0 + 0.55 * clamp(rising, 0.0)) * aloft
            foot[3] = foot[3] + lift + _TO_THE_BALL * clamp(pitch, 0.0)
            foot[4] = foot[4] + pitch
            sway = sway + (_SWAY if step.side else -_SWAY) * sin(pi * followed)
            sink = sink + _SINK * sin(pi * followed)
        x, z, heading = root
        sine, cosine = sin(heading), cos(heading)
        left, right = (
            Foot(
                (
                    (foot_x - x) * cosine - (foot_z - z) * sine,
                    self._ankle_height + lift,
                    (foot_x - x) * sine + (foot_z - z) * cosine + self._ankle_forward,
                ),
                yaw - heading,
                pitch,
            )
            for foot_x, foot_z, yaw, lift, pitch in feet
        )
        # The ankles stand a little ahead of the floor's origin, and must not swing round it as the body turns.
        ahead = self._ankle_forward
        swing = _ARM_SWING * clamp((right.ankle[2] - left.ankle[2]) / 0.6, -1.0, 1.0)
        sway, sink = sway * (1.0 + 0.6 * spreading), sink * (1.0 - 0.7 * rising)
        swing = swing * (1.0 + 0.45 * spreading + 0.25 * rising)
        return Stance(x - ahead * sine, z + ahead * (1.0 - cosine), heading, (left, right), sway, sink, swing)

    def _committed(self, time: float) -> tuple[list[Placing], float]:
        """Where the feet are after the steps that have begun by `time`, and when the last of them lands."""
        feet, lands = list(self._planted), -inf
        for step in self._steps:
            if step.begins < time:
                feet[step.side], lands = moved(feet[step.side], step.move), step.lifts + step.duration
        return feet, lands

    def _set_off(self, walk: Walk) -> None:
        start, end = walk.start, walk.end
        feet, free = self._committed(start)
        self._steps = [step for step in self._steps if step.begins < start]
        moves = plan_footsteps(feet, walk.goal, self._half_width)
        pace = clamp((end - max(start, free)) / natural_time(moves), _BRISKEST, _SLOWEST)
        for side, move in moves:
            duration = pace * step_time(move)
            lifts = max(free, start + LEAD * duration + 1e-9)
            feet[side] = moved(feet[side], move)
            forward = move[0] * sin(feet[side][2]) + move[1] * cos(feet[side][2])
            self._steps.append(_Step(side, move, lifts, duration, walk, clamp(forward / STRIDE, -0.5, 1.0)))
            free = lifts + duration

    def _beside(self, placing: Placing, side: int) -> Placing:
        return foot_beside(placing, side, self._half_width)


def _bump(through: Num, start: float, peak: float, end: float) -> Num:
    return ease((through - start) / (peak - start)) * ease((end - through) / (end - peak))
