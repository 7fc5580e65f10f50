"""Analyses a clip for styling: where its hands go, and when they point or touch."""

from dataclasses import dataclass

import numpy as np

from realact.motion.algebra import Num, Vec, add, dot, ease, inverse, length, multiply, rotate, scale, subtract
from realact.motion.laban.timing import smooth
from realact.motion.mocap.figure import Figure
from realact.motion.mocap.posing import PosedFigure
from realact.motion.mocap.roles import SIDES
from realact.motion.pose import Floats

_AT_HAND, _AT_HEAD, _AT_TRUNK = 0.16, 0.25, 0.17
"""Metres within which a wrist touches the other, the middle of the head, or the line of the spine."""
_POINTS_FROM, _POINTS_UNDER, _POINTS_FOR = 0.6, 0.35, 0.2
"""A hand points if it is out by this share of its reach, and under this speed for this many seconds."""
_LETTING_GO = 0.2
_WALKING_SPEED, _PLANTED_SPEED = 0.3, 0.2
_STEADY_OVER = 2.0


@dataclass(frozen=True, slots=True)
class HandPath:
    """One hand's motion. `path` is out, up and forward of its shoulder; the others are 0 to 1 on each frame."""

    path: Floats
    raised: Floats
    pointing: Floats
    touching: Floats


class ClipAnalysis:
    """The measurements of a clip's hands, feet, torso and head that styling needs."""

    def __init__(self, figure: Figure) -> None:
        self._figure, self._step = figure, figure.frame_time
        self._head = "Head" if "Head" in figure.joints else "Chest"
        measures = figure.trace(figure.times, self._measure)
        left, right, self.foot, hips, feet, *turns = np.split(measures, np.cumsum([9, 9, 3, 3, 8, 4, 4]))
        self.hands = self._hand(left), self._hand(right)
        self.hand_at_head = self._around(np.minimum(left[7], right[7]) < _AT_HEAD)
        hips_yaw, chest_yaw, head_yaw = (_yaw(turn) for turn in turns)
        self.torso_wander, self.head_wander = self._wander(chest_yaw - hips_yaw), self._wander(head_yaw)
        floor = np.array([smooth(axis, 0.5 / self._step) for axis in hips[::2]])
        self.travels = bool(np.hypot(*np.diff(floor)).mean() > _WALKING_SPEED * self._step)
        self.pivot = max(self._pivot(*foot) for foot in feet.reshape(2, 2, 2, -1))
        """The most that a foot turns while its toe stays put, as a chord of the unit circle."""

    def _measure(self, pose: PosedFigure) -> list[Num]:
        chest, trunk, hips = pose.chest(), pose.trunk(), pose.middle("UpLeg")
        skull = add(pose.middle("Arm"), scale(chest.up, 0.22))
        if self._head == "Head":
            skull = add(pose.position("Head"), scale(chest.up, 0.06))
        apart, measures = length(pose.line("LeftHand", "RightHand")), []
        for side, out in SIDES.items():
            wrist, arm = pose.position(side + "Hand"), pose.line(side + "Arm", side + "Hand")
            measures += [*chest.measure(arm, out), *scale(arm, 1 / pose.limb_length(side + "Hand"))]
            measures += [apart, length(subtract(wrist, skull)), _from_line(subtract(wrist, hips), trunk)]
        measures += [*pose.line("RightUpLeg", "RightFoot"), *hips]
        for side in SIDES:
            toe = pose.position(side + ("Toe" if side + "Toe" in self._figure.joints else "Foot"))
            measures += [*toe[::2], *rotate(pose.rotation(side + "Foot"), self._figure.across_foot[side])[::2]]
        return [*measures, *pose.rotation("Hips"), *pose.rotation("Chest"), *pose.rotation(self._head)]

    def _hand(self, measures: Floats) -> HandPath:
        path, (x, y, z), (apart, from_head, from_trunk) = measures[:3], measures[3:6], measures[6:]
        speed = smooth(np.linalg.norm(np.gradient(path, axis=1), axis=0) / self._step, 0.08 / self._step)
        held_out = (np.hypot(x, z) > _POINTS_FROM) & (speed < _POINTS_UNDER)
        pointing = self._around(smooth(held_out.astype(float), _POINTS_FOR / 2 / self._step) > 0.99, 2.0)
        touching = self._around((apart < _AT_HAND) | (from_head < _AT_HEAD) | (from_trunk < _AT_TRUNK))
        return HandPath(path, ease((y + 0.9) / 0.4), pointing, touching)

    def _pivot(self, toe: Floats, across: Floats) -> float:
        """Return the most that a foot turns while its toe is planted. Both arguments are (x and z, frames)."""
        speed = np.hypot(*(np.gradient(smooth(axis, 0.04 / self._step)) for axis in toe)) / self._step
        planted = speed < _PLANTED_SPEED
        firsts = np.flatnonzero(np.diff(planted, prepend=~planted[0]))
        ranges = np.maximum.reduceat(across, firsts, 1) - np.minimum.reduceat(across, firsts, 1)
        return float(np.hypot(*ranges)[planted[firsts]].max(initial=0.0))

    def _around(self, frames: Num, margin: float = 1.0) -> Floats:
        """Return 1 on these frames, falling smoothly to 0 before and after them."""
        if not frames.any():
            return np.zeros(len(frames))
        width = _LETTING_GO / self._step
        return smooth((smooth(frames.astype(float), margin * width) > 1e-9).astype(float), width)

    def _wander(self, yaw: Floats) -> Floats:
        return np.clip(yaw - smooth(yaw, _STEADY_OVER / self._step), -0.5, 0.5)


def _from_line(point: Vec, line: Vec) -> Num:
    along = np.clip(dot(point, line) / dot(line, line), 0.0, 1.0)
    return length(subtract(point, scale(line, along)))


def _yaw(rotations: Floats) -> Floats:
    """Return how far a joint has turned to its left since the first frame, whichever way its own axes lie."""
    _, y, _, w = multiply(tuple(rotations[:, 1:]), inverse(tuple(rotations[:, :-1])))
    return np.concatenate([[0.0], np.cumsum(2 * y * w)])
