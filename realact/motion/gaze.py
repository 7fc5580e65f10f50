"""Turns the body toward gaze targets: the eyes lead, the head follows, and the torso comes last.

Each of the three has a layer of its own, so one can keep following a target while another looks elsewhere.
The eyes are aimed last, from wherever the head has got to, so they roll back as it arrives and stay on
their target through a nod.
"""

from math import inf, radians
from typing import Literal

import numpy as np

from realact.motion.algebra import (
    Num,
    Quat,
    Vec,
    atan2,
    clamp,
    euler,
    inverse,
    rotate,
    sin_cos,
    soft_limit,
    stack,
    subtract,
    unstack,
)
from realact.motion.body_shape import BodyShape
from realact.motion.pose import Floats
from realact.motion.targets import Target, Targets
from realact.motion.torso import Torso
from realact.motion.tracks import BodyFrame, Layer, Movement, Span, Track
from realact.motion.walking import Gait

Influence = Literal["eyes", "head", "shoulder", "waist", "whole"]

EYE_YAW, EYE_PITCH = radians(38), radians(27)
_TORSO_SHARES = {"shoulder": (0.0, 0.0, 0.45), "waist": (0.1, 0.45, 0.3), "whole": (0.45, 0.35, 0.2)}
"""How much of the turn is made by the hips, the waist and the chest."""
_HEAD_PITCH_SHARE = 0.8
_SACCADE, _QUICKEST_SACCADE = 0.12, 0.06
_QUICKEST_TURNS = {"head": (0.28, 0.2), "torso": (0.5, 0.55)}
"""The least time that a turn takes: seconds, and more seconds for each radian."""
_AHEAD = np.array([0.0, 0.0, 0.5])
_SQUARE = np.zeros(3)


def to_floor_frame(point: Vec, floor: BodyFrame) -> Vec:
    """Convert a point in the room to the frame of the floor under the hips.

    `floor` is that frame's x and z, and its heading's sine and cosine.
    """
    x, z, sine, cosine = floor[:4]
    x, z = point[0] - x, point[2] - z
    return x * cosine - z * sine, point[1], x * sine + z * cosine


class GazeRig:
    """The layers that turn the eyes, head and torso toward targets."""

    def __init__(self, body: BodyShape, targets: Targets, gait: Gait) -> None:
        self._targets, self._gait = targets, gait
        self._origin = 0.0, body.eye[1], body.skull[2]
        self._eye = body.skeleton.offset("LeftEye")
        self._last_yaws = dict.fromkeys(_QUICKEST_TURNS, 0.0)
        self.layers = self._eyes, self._head, self._torso = Layer(), Layer(), Layer()

    def look(self, target: Target, span: Span, influence: Influence, offset: tuple[float, float]) -> Movement:
        left, up = map(radians, offset)
        saccade = Span(
            span.start, min(span.full, span.start + _SACCADE), span.release, min(span.end, span.release + _SACCADE)
        )
        movement = self._eyes.add(
            Track(
                saccade.at_least(_QUICKEST_SACCADE),
                self._targets.follow(target, with_eyes=True),
                lambda point, floor, time: stack(self._bearing(point, floor, left, up), time),
            )
        )
        if influence != "eyes":
            movement += self.turn_head(target, span, offset)
        if influence not in ("eyes", "head"):
            hips, waist, chest = shares = _TORSO_SHARES[influence]

            def twist(point: Vec, floor: BodyFrame, time: Num) -> Floats:
                yaw = self._bearing(point, floor, left, up)[0]
                return stack((hips * yaw, waist * yaw, chest * yaw), time)

            movement += self._torso.add(
                Track(self._feasible("torso", span, target, left, sum(shares)), self._targets.follow(target), twist)
            )
        return movement

    def turn_head(self, target: Target, span: Span, offset: tuple[float, float] = (0.0, 0.0)) -> Movement:
        left, up = map(radians, offset)

        def turn(point: Vec, floor: BodyFrame, time: Num) -> Floats:
            yaw, pitch, _ = self._bearing(point, floor, left, up)
            return stack((soft_limit(yaw, 1.6), _HEAD_PITCH_SHARE * soft_limit(pitch, 0.9), 0.0), time)

        return self._head.add(
            Track(self._feasible("head", span, target, left, 1.0), self._targets.follow(target), turn)
        )

    def torso_and_head(self, time: Num, floor: BodyFrame) -> tuple[list[Num], list[Num]]:
        """Return the yaws of hips, waist and chest, and the head's yaw and pitch."""
        return unstack(self._torso.over(_SQUARE, time, floor)), unstack(self._head.over(_SQUARE, time, floor))

    def eyes(self, time: Num, floor: BodyFrame, torso: Torso) -> tuple[list[Quat], Num, Num]:
        """Return the rotation of each eye, and their common yaw and pitch in the head, which the lids follow."""
        yaw, pitch, nearness = unstack(self._eyes.over(_AHEAD, time, floor))
        (rise, level), (aside, ahead) = sin_cos(pitch), sin_cos(yaw)
        level = level / nearness
        point = level * aside, self._origin[1] + rise / nearness, self._origin[2] + level * ahead
        x, y, z = rotate(inverse(torso.head_turn), subtract(point, torso.head))
        out, height, forward = self._eye
        z = clamp(z - forward, 0.15)
        up = soft_limit(atan2(y - height, (x * x + z * z) ** 0.5), EYE_PITCH)
        left, right = soft_limit(atan2(x - out, z), EYE_YAW), soft_limit(atan2(x + out, z), EYE_YAW)
        return [euler(-up, left, 0.0), euler(-up, right, 0.0)], 0.5 * (left + right), up

    def _feasible(self, part: str, span: Span, target: Target, left: float, share: float) -> Span:
        """Return the span, lengthened if it is too short for the size of the turn since the last shift."""
        yaw = share * self._bearing(self._targets.position(target), self._gait.floor(span.start), left, 0.0)[0]
        seconds, per_radian = _QUICKEST_TURNS[part]
        feasible = span.at_least(seconds + per_radian * abs(yaw - self._last_yaws[part]))
        if span.release == inf:
            self._last_yaws[part] = yaw
        return feasible

    def _bearing(self, point: Vec, floor: BodyFrame, left: float, up: float) -> Vec:
        """Return a point's yaw, pitch and inverse distance. What is behind counts as beside, so nothing flips."""
        x, y, z = to_floor_frame(point, floor)
        y, z = y - self._origin[1], clamp(z - self._origin[2], 0.25)
        level = x * x + z * z
        return atan2(x, z) + left, atan2(y, level**0.5) + up, (level + y * y) ** -0.5
