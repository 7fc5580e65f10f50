"""Aims an intercepting arm, keeping the palm on the incoming object and facing it on every frame."""

from functools import cached_property
from math import cos, pi, radians, sin

from realact.messages.reflex import BALL_RADIUS, Threat
from realact.motion.algebra import Num, Vec, add, length, multiply, rotate, scale, soft_max, stack, subtract, unstack
from realact.motion.arm_keys import arm_channels
from realact.motion.arms import (
    COLLAR_FORWARD,
    COLLAR_UP,
    FINGERS,
    SWIVEL,
    TILT,
    TIP,
    WITH_HEAD,
    WITH_HIPS,
    forearm_turn,
    place_shoulder,
    reach,
    wrist_turn,
)
from realact.motion.body_shape import BodyShape
from realact.motion.definitions import ArmKey
from realact.motion.pointing import in_front, seen_from_chest
from realact.motion.pose import Floats
from realact.motion.reflex_direction import Bearing
from realact.motion.tracks import BodyFrame

_PALM_THICKNESS = 0.004
_CATCHING, _WARDING_OFF = 0.95, 0.85
"""The most of its length that the arm uses."""
_LEFT_TO_THE_ARM = 0.5
"""The share of the stimulus's angle that the chest has not turned through."""
_ROUNDS = 4


class Catcher:
    """A track's `aim` that catches a ball, or else wards off the source. It keeps only the gesture's fingers."""

    def __init__(self, body: BodyShape, side: int, threat: Threat, bearing: Bearing) -> None:
        self._body, self._side = body, side
        self._aside, self._above = _LEFT_TO_THE_ARM * min(bearing.around, pi / 2), bearing.above
        self._point = threat.at or threat.origin
        self._longest = body.reach * (_CATCHING if threat.at else _WARDING_OFF)
        self._in_palm = 0.95 * body.palm, -BALL_RADIUS - _PALM_THICKNESS, 0.0

    def __call__(self, keyed: Floats, frame: BodyFrame, time: Num) -> Floats:
        body, channels, (shrug, hunch) = self._body, self._channels, frame[-2:]
        point = seen_from_chest(body, self._side, self._point, frame)
        swivel, *angles = channels[SWIVEL : TILT + 1]
        up, forward = channels[COLLAR_UP] + shrug, channels[COLLAR_FORWARD] + hunch
        shoulder = place_shoulder(body, up, forward)[1]
        # Where the wrist must be depends on how the hand lies, and the reverse.
        wrist = self._within_reach(shoulder, point)
        for _ in range(_ROUNDS):
            arm = reach(body, wrist, swivel, up, forward)
            turn = multiply(multiply(arm.upper, forearm_turn(arm.flexion, 0.0)), wrist_turn(*angles))
            wrist = self._within_reach(shoulder, subtract(point, rotate(turn, self._in_palm)))
        own = unstack(keyed)
        return stack(
            [*wrist, *channels[TIP], *own[TIP.stop : SWIVEL], *channels[SWIVEL : FINGERS.start], *own[FINGERS]], time
        )

    @cached_property
    def _channels(self) -> list[float]:
        """The arm as it would be if the chest had turned as expected."""
        body, level, rise = self._body, cos(self._above), sin(self._above)
        out, ahead = sin(self._aside), cos(self._aside)
        facing = level * out, rise, level * ahead
        key = ArmKey(palm=facing, fingers=(-0.25 - rise * out, level, -1.5 * rise * ahead))
        way = facing[0] - 0.15, 0.3 + 0.8 * rise, facing[2] + 0.25 * rise
        wrist = add(body.shoulder, scale(way, 0.85 * body.reach / length(way)))
        channels, _ = arm_channels(body, key, wrist, radians(32))
        channels[WITH_HIPS] = channels[WITH_HEAD] = 0.0
        return channels

    def _within_reach(self, shoulder: Vec, point: Vec) -> Vec:
        way = subtract(point, shoulder)
        return add(shoulder, scale(in_front(way), -soft_max(-length(way), -self._longest, 0.005)))
