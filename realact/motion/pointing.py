"""Aims a pointing arm, keeping shoulder, wrist and index finger in line with the target on every frame."""

from math import radians

from realact.messages.style import Style
from realact.motion.algebra import (
    Num,
    Vec,
    add,
    clamp,
    inverse,
    rotate,
    scale,
    soft_max,
    stack,
    subtract,
    unit,
)
from realact.motion.arm_keys import arm_channels
from realact.motion.arms import COLLAR_FORWARD, COLLAR_UP, WITH_HIPS, WRIST, place_shoulder
from realact.motion.body_shape import BodyShape
from realact.motion.definitions import ArmKey
from realact.motion.gaze import to_floor_frame
from realact.motion.pose import Floats
from realact.motion.tracks import BodyFrame

_AHEAD = (0.0, 0.0, 1.0)


def seen_from_chest(body: BodyShape, side: int, point: Vec, frame: BodyFrame) -> Vec:
    """Convert a point in the room to the body space of this side's arm."""
    x, y, z, *turn = frame[4:-2]
    x, y, z = add(body.chest, rotate(inverse(tuple(turn)), subtract(to_floor_frame(point, frame), (x, y, z))))
    return -x if side else x, y, z


def in_front(way: Vec) -> Vec:
    """Return the nearest direction that takes an arm neither behind the back nor through the chest."""
    out, up, forward = unit(way)
    return unit((out, up, soft_max(forward, 0.1 + 0.9 * clamp(-out, 0.0), 0.02)))


class Pointer:
    """A track's `aim` for pointing. The arm keeps its shape for straight ahead, and swings whole to the target."""

    def __init__(self, body: BodyShape, side: int, style: Style) -> None:
        self._body, self._side = body, side
        self._length = body.reach * clamp(0.92 + 0.14 * (style.extent - 1), 0.86, 0.94)
        key = ArmKey(hand="point", palm=(-1.0, -1.0, 0.0), fingers=_AHEAD)
        shoulder = body.shoulder
        for _ in range(2):
            wrist = add(shoulder, scale(_AHEAD, self._length))
            self.ahead, _ = arm_channels(body, key, wrist, radians(40 + 10 * style.openness))
            shoulder = self._shoulder(0.0, 0.0)
        self.ahead[WITH_HIPS] = 0.0

    def __call__(self, point: Vec, frame: BodyFrame, time: Num) -> Floats:
        """Return the arm's channels for pointing at `point`.

        `frame` is the floor's, then the chest's position and rotation, then this shoulder's shrug and hunch.
        """
        shoulder = self._shoulder(*frame[-2:])
        way = in_front(subtract(seen_from_chest(self._body, self._side, point, frame), shoulder))
        return stack([*add(shoulder, scale(way, self._length)), *self.ahead[WRIST.stop :]], time)

    def _shoulder(self, shrug: Num, hunch: Num) -> Vec:
        up, forward = self.ahead[COLLAR_UP] + shrug, self.ahead[COLLAR_FORWARD] + hunch
        return place_shoulder(self._body, up, forward)[1]
