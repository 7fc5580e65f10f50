"""Defines the channels of hips, spine, shoulders and head, and turns them into joint rotations."""

from collections.abc import Sequence
from dataclasses import dataclass
from math import radians

import numpy as np

from realact.motion.algebra import (
    Num,
    Quat,
    Vec,
    add,
    add_rotated,
    clamp,
    euler,
    inverse,
    mirror,
    multiply,
    rotate,
    sin_cos,
    soft_limit,
    subtract,
    twice,
)
from realact.motion.body_shape import BodyShape
from realact.motion.definitions import BodyKey
from realact.motion.pose import Floats

KEYED = tuple(name for name in BodyKey.model_fields if name != "at")
_FREE_ARMS = "swing_left", "swing_right", "lift_left", "lift_right"
BODY_CHANNELS = (*KEYED, *_FREE_ARMS, "liveliness", "tension", "spreading", "rising", "reflex", "head_held")
"""Those of a BodyKey in metres and radians; metres that a hanging hand swings forward and out; four that the resting
Style sets for idling and walking; how far a reflex has taken the body over; and how far a hand on the head keeps it
from following gaze."""
STILL: Floats = np.zeros(len(BODY_CHANNELS))

_UNKEYED = [0.0] * (len(BODY_CHANNELS) - len(KEYED))
_UNITS: Floats = np.array([1.0] * 3 + [radians(1)] * (len(KEYED) - 3) + [1.0] * len(_UNKEYED))
_SIDEWAYS = ("hips_side", "hips_turn", "hips_tilt", "twist", "side_bend", "head_turn", "head_tilt")
_MIRROR_SIGNS: Floats = np.array([-1.0 if name in _SIDEWAYS else 1.0 for name in BODY_CHANNELS])
_MIRROR_ORDER = np.array(
    [
        BODY_CHANNELS.index(name.replace("_left", "_right") if "_left" in name else name.replace("_right", "_left"))
        for name in BODY_CHANNELS
    ]
)


def body_pose(**channels: float) -> Floats:
    """Build body channels from values in degrees and metres."""
    pose = STILL.copy()
    for name, value in channels.items():
        pose[BODY_CHANNELS.index(name)] = value
    return pose * _UNITS


def pose_body(keys: Sequence[BodyKey], mirrored: bool = False) -> Floats:
    poses: Floats = np.array([[*(getattr(key, name) for name in KEYED), *_UNKEYED] for key in keys]) * _UNITS
    return mirror_body(poses) if mirrored else poses


def mirror_body(poses: Floats) -> Floats:
    return poses.take(_MIRROR_ORDER, -1) * _MIRROR_SIGNS


@dataclass(slots=True)
class Torso:
    """A solved torso. `joints` are the rotations of Hips to Head; the rest is in the frame of the floor under the
    hips.
    """

    joints: tuple[Quat, ...]
    chest_turn: Quat
    chest: Vec
    head_turn: Quat
    head: Vec
    hips_and_head: tuple[Sequence[Num], Sequence[Num]]
    """For each arm, in the chest's frame: the rotation and centre of the hips, and then those of the head."""


class Spine:
    """The solver that turns body channels and gaze into the rotations of hips, spine, neck and head."""

    def __init__(self, body: BodyShape) -> None:
        self._body = body
        self._offsets = [body.skeleton.offset(joint) for joint in ("Spine", "Spine1", "Spine2", "Neck", "Head")]

    @staticmethod
    def hips_turn(channels: list[Num], facing: list[Num]) -> Quat:
        turn, tilt, lean = channels[3:6]
        return euler(0.35 * soft_limit(lean, 1.2), soft_limit(facing[0] - turn, 0.6), soft_limit(tilt, 0.25))

    def solve(self, hips: Vec, hips_turn: Quat, channels: list[Num], facing: list[Num], look: list[Num]) -> Torso:
        """Solve the torso. `facing` is gaze's yaw of hips, waist and chest; `look` is the head's yaw and pitch."""
        turn, tilt, lean, twist, side_bend, slump, head_down, head_turn, head_tilt = channels[3:12]
        waist_yaw, chest_yaw = soft_limit(facing[1] - 0.6 * twist, 0.6), soft_limit(facing[2] - 0.4 * twist, 0.4)
        lean, slump, side_bend = soft_limit(lean, 1.2), soft_limit(slump, 0.35), soft_limit(side_bend, 0.5)
        waist = euler(0.25 * lean + 0.15 * slump, 0.5 * waist_yaw, 0.35 * side_bend)
        ribs = euler(0.15 * lean + 0.7 * slump, chest_yaw, 0.3 * side_bend)
        # The head keeps its bearing in the room, whatever the body does under it.
        free = 1.0 - 0.85 * clamp(channels[-1], 0.0, 1.0)
        yaw = soft_limit(free * (look[0] - (facing[0] - turn + waist_yaw + chest_yaw)) - head_turn, 1.25)
        pitch = soft_limit(head_down - free * look[1] - 0.8 * lean - slump, 0.7)
        roll = soft_limit(head_tilt - 0.7 * (tilt + side_bend), 0.5)
        neck = euler(0.4 * pitch + 0.6 * slump, 0.4 * yaw, 0.4 * roll)
        head = euler(0.6 * pitch - 0.6 * slump, 0.6 * yaw, 0.6 * roll)

        body, (to_spine, to_spine1, to_spine2, to_neck, to_head) = self._body, self._offsets
        spine_turn = multiply(twice(waist), ribs)
        hips_to_chest = add_rotated(to_spine, waist, add_rotated(to_spine1, waist, to_spine2))
        chest_turn, chest = multiply(hips_turn, spine_turn), add_rotated(hips, hips_turn, hips_to_chest)
        nape_turn, chest_to_head = multiply(neck, head), add_rotated(to_neck, neck, to_head)
        unbend = inverse(spine_turn)
        x, y, z = subtract(body.chest, rotate(unbend, hips_to_chest))
        # Low hands keep to the hips as the trunk bends, but mostly go round with it as it twists.
        sine, cosine = sin_cos(0.375 * (waist_yaw + chest_yaw))
        a, b, c, d = multiply(unbend, (0.0, sine, 0.0, cosine))
        skull_x, skull_y, skull_z = add_rotated(add(body.chest, chest_to_head), nape_turn, body.head_to_skull)
        return Torso(
            (hips_turn, waist, waist, ribs, neck, head),
            chest_turn,
            chest,
            multiply(chest_turn, nape_turn),
            add_rotated(chest, chest_turn, chest_to_head),
            (
                (a, b, c, d, x, y, z, *nape_turn, skull_x, skull_y, skull_z),
                (a, -b, -c, d, -x, y, z, *mirror(nape_turn), -skull_x, skull_y, skull_z),
            ),
        )
