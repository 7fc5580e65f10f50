"""Defines an arm's channels, and the inverse kinematics that turns them into joint rotations.

Arms are blended as wrist positions and wrist angles, not as joint rotations. So a blend can be kept out of the body,
a hand stays on the chin while the head turns, and no blend passes a joint's limit. All of it is written for the left
arm, in body space (see body_shape.py).
"""

from collections.abc import Sequence
from dataclasses import dataclass
from math import pi, radians
from typing import Any

from realact.motion.algebra import (
    Num,
    Quat,
    Vec,
    acos,
    add,
    add_rotated,
    atan2,
    clamp,
    cos,
    ease,
    euler,
    ever,
    inverse,
    length,
    multiply,
    normalised,
    rotate,
    sin,
    sin_cos,
    soft_max,
    tan,
    unstack,
)
from realact.motion.body_shape import BodyShape
from realact.motion.pose import Floats

WRIST, TIP = slice(0, 3), slice(3, 6)
"""Metres: the wrist in body space, and from it to the furthest fingertip, which 6 to 8 repeat in the hand's frame."""
SWIVEL, ROLL, BEND, TILT, COLLAR_UP, COLLAR_FORWARD = range(9, 15)
"""Radians: the elbow's lift, the forearm's pronation, the wrist towards the palm and towards the thumb."""
WITH_HIPS, WITH_HEAD = 15, 16
"""How far the hand goes with these. Otherwise it goes with the chest."""
FINGERS = slice(17, 77)
ARM_CHANNELS = FINGERS.stop

_FURTHEST_WRIST = tan(0.5 * radians(88))
"""Roll, bend and tilt each have a range, but no wrist goes to the ends of all three at once."""
_ARC, _SIDE_ARC = 0.33, 0.035
_TO_THE_BACK = 0.14
"""Metres from beside the trunk to behind it."""
_WRIST_RADIUS, _KNUCKLE_RADIUS, _FINGER_RADIUS = 0.028, 0.018, 0.01
_HEAD_RANGE = 0.36
"""No part of a hand reaches the head when its wrist is further below than this."""
_HEAD_BOUND = 0.16
"""No part of a hand touches the head from further than this from its centre."""
_HALF_ROOT, _EIGHTH_TURN = 0.5**0.5, 0.25 * pi
_NOWHERE = (0.0, 0.0, 0.0)

HandSphere = tuple[Vec, float]
"""A ball that stands for a part of the hand: its offset from the wrist, and its radius."""


@dataclass(slots=True)
class ArmPose:
    """The pose of an arm without its hand. `upper` is relative to the chest, and `flexion` is the elbow's angle."""

    collar: Quat
    shoulder: Vec
    upper: Quat
    flexion: Num


def swing_between(under: Floats, over: Floats, weight: Num) -> Any:
    """Blend two arms. The wrist goes by an arc in front of the body, or round its side if it is behind the back."""
    if type(weight) is float and weight == 1.0:
        return over
    change = over - under
    mixed = under + weight * change
    bulge, (across, up) = 4.0 * weight * (1.0 - weight), unstack(change[:2])
    mixed[2] += bulge * _ARC * (across * across + up * up) ** 0.5
    if ever(under[2] < 0.0) or ever(over[2] < 0.0):
        share = ease((clamp(-under[2], 0.0) + clamp(-over[2], 0.0)) / _TO_THE_BACK)
        (angle, radius), (to_angle, to_radius) = (
            (atan2(arm[0], arm[2]), length((arm[0], 0.0, arm[2]))) for arm in (under, over)
        )
        outward = _SIDE_ARC * abs(to_angle - angle) + 0.6 * _ARC * abs(up)
        radius = radius + weight * (to_radius - radius) + bulge * outward
        angle = angle + weight * (to_angle - angle)
        mixed[0] += share * (radius * sin(angle) - mixed[0])
        mixed[2] += share * (radius * cos(angle) - mixed[2])
    return mixed


def bend_limb(upper: float, lower: float, distance: Num) -> tuple[Num, Num]:
    """Solve two bones whose ends are `distance` apart: return the first's angle from that line, and the flexion."""
    square = distance * distance
    lift = acos((square + (upper * upper - lower * lower)) / (2.0 * upper * distance))
    return lift, acos((square - (upper * upper + lower * lower)) / (2.0 * upper * lower))


def place_shoulder(body: BodyShape, up: Num, forward: Num) -> tuple[Quat, Vec]:
    collar = euler(0.0, -forward, up)
    return collar, add_rotated(body.collar, collar, body.collarbone)


def reach(body: BodyShape, wrist: Vec, swivel: Num, collar_up: Num, collar_forward: Num) -> ArmPose:
    """Bring the wrist as near to `wrist` as the elbow's limits allow."""
    collar, shoulder = place_shoulder(body, collar_up, collar_forward)
    x, y, z = wrist[0] - shoulder[0], wrist[1] - shoulder[1], wrist[2] - shoulder[2]
    furthest_back = 0.1 - 0.3 * clamp(y, -1.0, 0.0)
    z = clamp(z + furthest_back, 0.0) - furthest_back
    distance = length((x, y, z))
    # The swivel is measured from an arm that points ahead with its elbow down, swung the shortest way to
    # the wrist. That fails only straight behind the shoulder, where no hand goes.
    w = distance + z + 1e-9
    size = _HALF_ROOT / (x * x + y * y + w * w) ** 0.5
    distance = clamp(-soft_max(-distance, -body.longest, 0.016), body.shortest)
    lift, flexion = bend_limb(body.upper_arm, body.forearm, distance)
    # From the T-pose to ahead with the elbow down, then the lift about X, and then the swivel about Z.
    (a, b), (c, d) = sin_cos(0.5 * lift + _EIGHTH_TURN), sin_cos(0.5 * swivel)
    minus, plus = size * (c - d), size * (c + d)
    return ArmPose(collar, shoulder, multiply((-y, x, 0.0, w), (b * minus, -b * plus, a * minus, a * plus)), flexion)


def wrist_turn(roll: Num, bend: Num, tilt: Num) -> Quat:
    """Return the wrist's rotation: tilt about -Y, then bend about -Z, then roll about X."""
    x, y, z = tan(0.5 * roll), tan(-0.5 * tilt), tan(-0.5 * bend)
    return normalised((x - y * z, y - x * z, z + x * y, 1.0 + x * y * z))


def _within_wrist(turn: Quat) -> Quat:
    x, y, z, w = turn
    least = length((x, y, z)) / _FURTHEST_WRIST
    return normalised((x, y, z, w + clamp(least - w, 0.0))) if ever(w < least) else turn


def forearm_turn(flexion: Num, roll: Num) -> Quat:
    """Return the forearm's rotation: roll about X, then flexion about -Y."""
    (a, b), (c, d) = sin_cos(0.5 * roll), sin_cos(-0.5 * flexion)
    return d * a, c * b, -c * a, d * b


def solve_arm(body: BodyShape, given: list[Num]) -> list[Num]:
    """Return the rotations of Shoulder, Arm, ForeArm and Hand as one flat list.

    `given` has the channels before FINGERS, the shoulder's shrug and hunch, and a Torso's `hips_and_head`.
    """
    x, y, z, tx, ty, tz, hx, hy, hz, swivel, roll, bend, tilt, up, forward, with_hips, with_head = given[:17]
    shrug, hunch, ha, hb, hc, hw, hips_x, hips_y, hips_z = given[17:26]
    head_turn: Any = given[26:30]
    skull: Any = given[30:]
    wrist = x, y + 0.1 * shrug * with_hips, z
    if ever(with_head > 0.0):
        # The shoulder is as the key has it, or the hand would lie differently and miss its spot.
        shrug, hunch = shrug * (1.0 - with_head), hunch * (1.0 - with_head)
        wrist = _carried(wrist, add(wrist, (tx, ty, tz)), body.skull, head_turn, skull, with_head)
    # `upright` is where the wrist would be if the trunk were straight, which is how its shape is known.
    upright = add(wrist, move) if (move := body.escape_trunk(wrist, _WRIST_RADIUS)) else wrist
    wrist = _carried(upright, upright, body.hips, (ha, hb, hc, hw), (hips_x, hips_y, hips_z), with_hips)

    # On an avatar with no twist bones, the skin looks best when forearm and hand share the roll.
    roll, up, forward = 0.5 * roll, clamp(up + shrug, -0.25, 0.55), clamp(forward + hunch, -0.3, 0.45)
    arm, hand = reach(body, wrist, swivel, up, forward), _within_wrist(wrist_turn(roll, bend, tilt))
    forearm = forearm_turn(arm.flexion, roll)

    # Only now is it known where the fingers are. If they are in the body, the arm reaches again.
    turn = multiply(multiply(arm.upper, forearm), hand)
    knuckles, tip = rotate(turn, (body.palm, 0.0, 0.0)), rotate(turn, (hx, hy, hz))
    spheres = (knuckles, _KNUCKLE_RADIUS), (tip, _FINGER_RADIUS)
    straighten = normalised((-ha * with_hips, -hb * with_hips, -hc * with_hips, 1.0 + (hw - 1.0) * with_hips))
    clear = wrist
    for offset, radius in spheres:
        if move := body.escape_trunk(add_rotated(upright, straighten, offset), radius):
            upright, clear = add(upright, move), add_rotated(clear, inverse(straighten), move)
    if ever(clear[1] > skull[1] - _HEAD_RANGE):
        clear = _out_of_head(body, head_turn, skull, clear, ((_NOWHERE, _WRIST_RADIUS), *spheres))
    if clear is not wrist:
        arm = reach(body, clear, swivel, up, forward)
        forearm = forearm_turn(arm.flexion, roll)
    return [*arm.collar, *multiply(inverse(arm.collar), arm.upper), *forearm, *hand]


def _carried(wrist: Vec, point: Vec, rest: Vec, turn: Quat, centre: Vec, share: Num) -> Vec:
    """Move the wrist by a `share` of how far `point` goes with a part whose centre turns and leaves its `rest`."""
    x, y, z = point
    to_x, to_y, to_z = add_rotated(centre, turn, (x - rest[0], y - rest[1], z - rest[2]))
    return wrist[0] + share * (to_x - x), wrist[1] + share * (to_y - y), wrist[2] + share * (to_z - z)


def _out_of_head(body: BodyShape, turn: Quat, skull: Vec, wrist: Vec, spheres: Sequence[HandSphere]) -> Vec:
    """Move the wrist so that the hand clears the head."""
    to_head = inverse(turn)
    for (x, y, z), radius in spheres:
        x, y, z = x + wrist[0] - skull[0], y + wrist[1] - skull[1], z + wrist[2] - skull[2]
        near = ever(x * x + y * y + z * z < _HEAD_BOUND * _HEAD_BOUND)
        if near and (move := body.head.escape(rotate(to_head, (x, y, z)), radius)):
            wrist = add_rotated(wrist, turn, move)
    return wrist
