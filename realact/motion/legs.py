"""Solves the legs by inverse kinematics on every frame, so that a planted foot stays put as the hips move."""

from collections.abc import Sequence
from math import atan2, radians

from realact.motion.algebra import (
    Num,
    Quat,
    Vec,
    add,
    clamp,
    cos,
    euler,
    inverse,
    length,
    multiply,
    normalised,
    on_both_sides,
    rotate,
    sin,
    soft_max,
    subtract,
)
from realact.motion.arms import bend_limb, limb_span
from realact.motion.skeleton import Skeleton
from realact.motion.walking import Foot

_STRAIGHTEST_KNEE, _TIGHTEST_KNEE = radians(7), radians(135)
_TOES_OUT, _KNEES_OUT = radians(7), radians(12)


class Legs:
    """The IK solver for both legs. Positions and rotations are in the frame of the floor under the hips."""

    def __init__(self, skeleton: Skeleton) -> None:
        thigh, shin = skeleton.offset("LeftLeg"), skeleton.offset("LeftFoot")
        self._sockets = skeleton.offset("LeftUpLeg"), skeleton.offset("RightUpLeg")
        self._thigh, self._shin = length(thigh), length(shin)
        self._thigh_slant, self._shin_slant = atan2(thigh[2], -thigh[1]), atan2(shin[2], -shin[1])
        self._longest = limb_span(self._thigh, self._shin, _STRAIGHTEST_KNEE)
        self._shortest = limb_span(self._thigh, self._shin, _TIGHTEST_KNEE)

    def tilt_to_soften(self, free: int, share: float, flexion: float, reaches: Sequence[tuple[float, float]]) -> float:
        """Return the hips' tilt that bends the `free` side's knee by `share` of `flexion` while the other is straight.

        `reaches` are each ankle's metres out and forward from under its hip.
        """
        spans = [self._longest] * 2
        spans[free] = limb_span(self._thigh, self._shin, _STRAIGHTEST_KNEE + share * (flexion - _STRAIGHTEST_KNEE))
        left, right = ((span**2 - x * x - z * z) ** 0.5 for span, (x, z) in zip(spans, reaches, strict=True))
        return atan2(left - right, 2 * self._sockets[0][0])

    def solve(
        self, hips: Vec, hips_turn: Quat, feet: tuple[Foot, Foot], spreading: Num, time: Num
    ) -> tuple[Vec, tuple[list[Num], list[Num]]]:
        """Return the hips, lowered until both feet are in reach, and each side's UpLeg, Leg and Foot in a row."""
        to_ankles = [
            subtract(foot.ankle, add(hips, rotate(hips_turn, socket)))
            for foot, socket in zip(feet, self._sockets, strict=True)
        ]
        left, right = (-y - clamp(self._longest**2 - x * x - z * z, 0.1) ** 0.5 for x, y, z in to_ankles)
        drop = soft_max(soft_max(left, right, 0.002), 0.0, 0.002)
        to_hips = inverse(hips_turn)
        left, right = (
            [
                *to_hips,
                x,
                y + drop,
                z,
                *euler(foot.pitch, foot.yaw + out * _TOES_OUT, 0.0),
                out * _KNEES_OUT * spreading,
            ]
            for (x, y, z), foot, out in zip(to_ankles, feet, (1.0, -1.0), strict=True)
        )
        return (hips[0], hips[1] - drop, hips[2]), on_both_sides(self._leg, left, right, time)

    def _leg(self, given: list[Num]) -> list[Num]:
        """Solve one leg from the turn into the hips' frame, the way to the ankle, the sole's rotation and the knee's
        turn out.
        """
        to_hips, knee_out = tuple(given[:4]), given[11]
        x, y, z = to_ankle = rotate(to_hips, tuple(given[4:7]))
        sole = multiply(to_hips, tuple(given[7:11]))
        distance = length(to_ankle)
        lift, flexion = bend_limb(self._thigh, self._shin, clamp(distance, self._shortest, self._longest))
        swing = normalised((-z, 0.0, x, distance - y))
        over_toes = 2.0 * sole[1] + knee_out
        thigh = multiply(swing, euler(self._thigh_slant - lift, over_toes, 0.0))
        half = 0.5 * (flexion - self._thigh_slant + self._shin_slant)
        knee = sin(half), 0.0, 0.0, cos(half)
        return [*thigh, *knee, *multiply(inverse(multiply(thigh, knee)), sole)]
