"""Computes the direction of a gaze from the character's point of view."""

import math
from typing import NamedTuple, get_args

from realact.bml.document import Direction, Gaze
from realact.messages.sensing import Vec3
from realact.messages.world import EMPTY_ROOM, World

_EYE_HEIGHT = EMPTY_ROOM.targets["room"][1]
_DIRECTIONS: tuple[Direction, ...] = get_args(Direction)
_EIGHTH = math.tau / len(_DIRECTIONS)


class Aim(NamedTuple):
    """A gaze direction in degrees from straight ahead, to the character's own right and up."""

    right: float = 0.0
    up: float = 0.0

    def as_offset(self) -> tuple[Direction, float]:
        """Return the nearest of BML's eight directions, and the angle."""
        return _DIRECTIONS[round(math.atan2(self.up, self.right) / _EIGHTH) % len(_DIRECTIONS)], math.hypot(*self)


def aim_at(point: Vec3) -> Aim:
    x, y, z = point
    return Aim(math.degrees(math.atan2(-x, z)), math.degrees(math.atan2(y - _EYE_HEIGHT, math.hypot(x, z))))


def aim_of(gaze: Gaze, world: World) -> Aim:
    """Return the direction of a gaze. A target that is not in `world` counts as straight ahead."""
    right, up = aim_at(world.targets.get(gaze.target, EMPTY_ROOM.targets["room"]))
    if gaze.offset_direction is None:
        return Aim(right, up)
    turn = _DIRECTIONS.index(gaze.offset_direction) * _EIGHTH
    return Aim(right + gaze.offset_angle * math.cos(turn), up + gaze.offset_angle * math.sin(turn))
