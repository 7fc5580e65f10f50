"""Turns arm keys into arm channels: through Style, then through IK to find the wrist's angles."""

from collections.abc import Sequence
from functools import lru_cache, reduce
from math import asin, atan2, radians

import numpy as np

from realact.messages.style import Style
from realact.motion.algebra import (
    Quat,
    Vec,
    add,
    clamp,
    cross,
    ease,
    inverse,
    length,
    multiply,
    rotate,
    scale,
    soft_limit,
    soft_max,
    subtract,
    unit,
)
from realact.motion.arms import TIP, ArmPose, forearm_turn, reach, wrist_turn
from realact.motion.body_shape import AUTHORED_REACH, BodyShape
from realact.motion.definitions import ArmKey
from realact.motion.hands import shape_hand
from realact.motion.pose import Floats

ROLL_RANGE, BEND_RANGE = (radians(-95), radians(105)), (radians(-62), radians(65))
TILT_RANGE = radians(-32), radians(22)
HEAD_SPOTS = {"crown": 1.0, "forehead": 1.0, "ear": 1.0, "chin": 1.0, "neck": 0.35}
_CONTACT_ROUNDS, _CONTACT_TOLERANCE = 8, 0.002
_COMFORTABLE_REACH = 0.92
_ROOMIEST_TYPE = 0.7
"""The personalities lie within this much room either way. What is beyond is for clones, and counts more."""
_BETWEEN_HANDS = 0.07
"""Style leaves this much on each side of the midline alone, so that hands that meet still meet."""


def pose_arm(body: BodyShape, keys: Sequence[ArmKey], style: Style, widest: float = 1.0) -> Floats:
    """Return the channels of each key: (keys, ARM_CHANNELS). No fingertip goes further out than `widest`."""
    free = [key.wrist for key in keys if key.wrist]
    centre = scale(reduce(add, free, (0.0, 0.0, 0.0)), 1 / max(1, len(free)))
    rows = []
    for key in keys:
        if key.wrist:
            swivel = radians(key.elbow + 12 * style.openness)
            rows.append(_free(body, key, _styled(body, key.wrist, centre, style), swivel, widest))
        else:
            rows.append(_touching(body, key))
    return np.array(rows)


def _styled(body: BodyShape, wrist: Vec, centre: Vec, style: Style) -> Vec:
    """Apply a Style to a wrist position.

    Extent scales the path about its centre. With openness, it also moves the centre out, up and forward.
    """
    out, up, forward = add(centre, scale(subtract(wrist, centre), style.extent))
    room = 0.5 * style.openness + 1.2 * (style.extent - 1)
    beyond = 3.5 * clamp(abs(room) - _ROOMIEST_TYPE, 0.0) ** 2
    # A hand that is beside the head has no room to come in.
    room += beyond if room > 0 else -beyond * ease((0.25 - up) / 0.2)
    between = clamp(wrist[0], -1.0, _BETWEEN_HANDS)
    out = between + (clamp(out, _BETWEEN_HANDS) - _BETWEEN_HANDS) * (1 + 0.5 * room) * (wrist[0] > between)
    size = body.reach / AUTHORED_REACH
    return (
        out * size,
        body.shoulder[1] + (up + room * (0.07 + 0.12 * clamp(up + 0.1, 0.0))) * size,
        body.shoulder[2] + forward * (1 + 0.14 * room) * size,
    )


def _free(body: BodyShape, key: ArmKey, wrist: Vec, swivel: float, widest: float) -> list[float]:
    channels, _ = arm_channels(body, key, wrist := _within_reach(body, wrist), swivel)
    furthest = wrist[0] + max(0.0, channels[TIP.start]) + 0.03
    if furthest > widest - 0.05:
        excess = soft_max(furthest - widest, 0.0, 0.02)
        # A low hand takes in height the room that it cannot take in width. It also keeps back, since what is
        # nearer to the viewer looks further out.
        low = soft_limit(excess, 0.07) * ease((body.shoulder[1] + 0.1 - wrist[1]) / 0.2)
        channels, _ = arm_channels(body, key, add(wrist, (-excess, 0.6 * low, -0.6 * low)), swivel)
    return channels


def _within_reach(body: BodyShape, wrist: Vec) -> Vec:
    """Keep the wrist short of full reach when the arm is raised, because an elbow snaps as it straightens."""
    way = subtract(wrist, body.shoulder)
    distance = length(way)
    most = body.reach * (_COMFORTABLE_REACH + 0.06 * ease((-way[1] / distance - 0.6) / 0.3))
    return add(body.shoulder, scale(way, -soft_max(-distance, -most, 0.01) / distance))


@lru_cache(maxsize=512)
def _touching(body: BodyShape, key: ArmKey) -> list[float]:
    """Return the channels for a key that touches the body.

    The wrist's position depends on the hand's orientation, and the reverse, so a few iterations settle it.
    """
    assert key.touch
    spot = add(body.spots[key.touch], key.offset)
    contact = {
        "wrist": (0.0, 0.0, 0.0),
        "palm": (0.7 * body.palm, -0.024, 0.0),
        "fingertips": shape_hand(key.hand, body.skeleton).tip,
    }[key.using]
    wrist = subtract(spot, scale(unit(key.fingers), contact[0])) if key.fingers else spot
    attempts = []
    for _ in range(_CONTACT_ROUNDS):
        channels, hand = arm_channels(body, key, wrist, radians(key.elbow))
        miss = subtract(spot, add(wrist, rotate(hand, contact)))
        attempts.append((length(miss), channels))
        if length(miss) < _CONTACT_TOLERANCE:
            break
        wrist = add(wrist, scale(miss, 0.6))
    return min(attempts)[1]


def arm_channels(body: BodyShape, key: ArmKey, wrist: Vec, swivel: float) -> tuple[list[float], Quat]:
    """Return the channels that put the key's hand at `wrist`, and that hand's rotation in body space."""
    out, up, forward = subtract(wrist, body.shoulder)
    collar_up = radians(-7 + 27 * ease((up + 0.25) / 0.7))
    collar_forward = radians(11 * ease(-out / 0.3) + 8 * ease((forward - 0.2) / 0.3))
    arm = reach(body, wrist, swivel, collar_up, collar_forward)
    while swivel < radians(80) and _elbow_is_in_trunk(body, arm):
        swivel += radians(6)
        arm = reach(body, wrist, swivel, collar_up, collar_forward)
    forearm = multiply(arm.upper, forearm_turn(arm.flexion, 0.0))
    angles = _wrist_angles(key, inverse(forearm))
    turn = multiply(forearm, wrist_turn(*angles))
    hand = shape_hand(key.hand, body.skeleton)
    channels = [
        *wrist,
        *rotate(turn, hand.tip),
        *hand.tip,
        *(swivel, *angles, collar_up, collar_forward),
        *(body.hips_share(wrist[1]), HEAD_SPOTS.get(key.touch or "", 0.0)),
        *hand.rotations,
    ]
    return channels, turn


def _elbow_is_in_trunk(body: BodyShape, arm: ArmPose) -> bool:
    elbow = add(arm.shoulder, rotate(arm.upper, (body.upper_arm, 0.0, 0.0)))
    return body.escape_trunk(elbow, 0.012) is not None


def _wrist_angles(key: ArmKey, to_forearm: Quat) -> tuple[float, float, float]:
    """Return roll, bend and tilt, as near to the key's directions as a wrist can go."""
    roll = bend = tilt = 0.0
    back = rotate(to_forearm, scale(unit(key.palm), -1.0)) if key.palm else (0.0, 1.0, 0.0)
    if key.fingers:
        along = rotate(to_forearm, unit(key.fingers))
        thumb = unit(cross(along, back))
        back = cross(thumb, along)
        bend, tilt = asin(clamp(back[0], -1.0, 1.0)), atan2(-thumb[0], along[0])
    if key.palm:
        roll = atan2(back[2], back[1])
    return (
        clamp(roll, *ROLL_RANGE),
        clamp(bend + radians(key.bend), *BEND_RANGE),
        clamp(tilt + radians(key.tilt), *TILT_RANGE),
    )
