"""Solves the legs by inverse kinematics on every frame, so that a planted foot stays put as the hips move."""

from collections.abc import Sequence
from math import atan2, radians

from realact.motion.algebra import (
    Num,
    Quat,
    Vec,
    add_rotated,
    clamp,
    euler,
    inverse,
    length,
    multiply,
    normalised,
    on_both_sides,
    rotate,
    sin_cos,
    soft_max,
    subtract,
)
from realact.motion.arms import bend_limb
from realact.motion.body_shape import limb_span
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
        left, right = feet
        lx, ly, lz = subtract(left.ankle, add_rotated(hips, hips_turn, self._sockets[0]))
        rx, ry, rz = subtract(right.ankle, add_rotated(hips, hips_turn, self._sockets[1]))
        square = self._longest * self._longest
        left_gap = -ly - clamp(square - lx * lx - lz * lz, 0.1) ** 0.5
        right_gap = -ry - clamp(square - rx * rx - rz * rz, 0.1) ** 0.5
        drop = soft_max(soft_max(left_gap, right_gap, 0.002), 0.0, 0.002)
        to_hips, knee_out = inverse(hips_turn), _KNEES_OUT * spreading
        return (hips[0], hips[1] - drop, hips[2]), on_both_sides(
            self._leg,
            [*to_hips, lx, ly + drop, lz, *euler(left.pitch, left.yaw + _TOES_OUT, 0.0), knee_out],
            [*to_hips, rx, ry + drop, rz, *euler(right.pitch, right.yaw - _TOES_OUT, 0.0), -knee_out],
            time,
        )

    def _leg(self, given: list[Num]) -> list[Num]:
        """Solve one leg from the turn into the hips' frame, the way to the ankle, the sole's rotation and the knee's
        turn out.
        """
        a, b, c, d, x, y, z, i, j, k, w, knee_out = given
        to_hips = a, b, c, d
        x, y, z = to_ankle = rotate(to_hips, (x, y, z))
        sole = multiply(to_hips, (i, j, k, w))
        distance = length(to_ankle)
        lift, flexion = bend_limb(self._thigh, self._shin, clamp(distance, self._shortest, self._longest))
        swing = normalised((-z, 0.0, x, distance - y))
        over_toes = 2.0 * sole[1] + knee_out
        a, b, c, d = multiply(swing, euler(self._thigh_slant - lift, over_toes, 0.0))
        sine, cosine = sin_cos(0.5 * (flexion - self._thigh_slant + self._shin_slant))
        # This is the inverse of the thigh's rotation times the knee's, which is about X alone.
        from_shin = -d * sine - a * cosine, -b * cosine - c * sine, b * sine - c * cosine, d * cosine - a * sine
        return [a, b, c, d, sine, 0.0, 0.0, cosine, *multiply(from_shin, sole)]
