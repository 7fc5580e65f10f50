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
    scale,
    sin,
    soft_max,
    subtract,
    tan,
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

_TIGHTEST_ELBOW, _STRAIGHTEST_ELBOW = radians(146), radians(10)
_FURTHEST_WRIST = tan(0.5 * radians(88))
"""Roll, bend and tilt each have a range, but no wrist goes to the ends of all three at once."""
_ARC, _SIDE_ARC = 0.33, 0.035
_TO_THE_BACK = 0.14
"""Metres from beside the trunk to behind it."""
_WRIST_RADIUS, _KNUCKLE_RADIUS, _FINGER_RADIUS = 0.028, 0.018, 0.01
_HEAD_RANGE = 0.36
"""No part of a hand reaches the head when its wrist is further below than this."""
_NOWHERE = (0.0, 0.0, 0.0)

HandSphere = tuple[Vec, float]
"""A ball that stands for a part of the hand: its offset from the wrist, and its radius."""


@dataclass(slots=True)
class HipsAndHead:
    """The rotations and centres of the hips and the head, in the chest's frame."""

    hips_turn: Quat
    hips: Vec
    head_turn: Quat
    skull: Vec

    def numbers(self) -> list[Num]:
        return [*self.hips_turn, *self.hips, *self.head_turn, *self.skull]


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
    bulge = 4.0 * weight * (1.0 - weight)
    mixed[2] += bulge * _ARC * (change[0] ** 2 + change[1] ** 2) ** 0.5
    if ever(under[2] < 0.0) or ever(over[2] < 0.0):
        share = ease((clamp(-under[2], 0.0) + clamp(-over[2], 0.0)) / _TO_THE_BACK)
        (angle, radius), (to_angle, to_radius) = (
            (atan2(arm[0], arm[2]), length((arm[0], 0.0, arm[2]))) for arm in (under, over)
        )
        outward = _SIDE_ARC * abs(to_angle - angle) + 0.6 * _ARC * abs(change[1])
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


def limb_span(upper: float, lower: float, flexion: float) -> float:
    return float((upper * upper + lower * lower + 2 * upper * lower * cos(flexion)) ** 0.5)


def place_shoulder(body: BodyShape, up: Num, forward: Num) -> tuple[Quat, Vec]:
    collar = euler(0.0, -forward, up)
    return collar, add(body.collar, rotate(collar, body.collarbone))


def reach(body: BodyShape, wrist: Vec, swivel: Num, collar_up: Num, collar_forward: Num) -> ArmPose:
    """Bring the wrist as near to `wrist` as the elbow's limits allow."""
    collar, shoulder = place_shoulder(body, collar_up, collar_forward)
    x, y, z = subtract(wrist, shoulder)
    furthest_back = 0.1 - 0.3 * clamp(y, -1.0, 0.0)
    z = clamp(z + furthest_back, 0.0) - furthest_back
    distance = length((x, y, z))
    # The swivel is measured from an arm that points ahead with its elbow down, swung the shortest way to
    # the wrist. That fails only straight behind the shoulder, where no hand goes.
    swing = normalised((-y, x, 0.0, distance + z + 1e-9))
    longest = limb_span(body.upper_arm, body.forearm, _STRAIGHTEST_ELBOW)
    shortest = limb_span(body.upper_arm, body.forearm, _TIGHTEST_ELBOW)
    distance = clamp(-soft_max(-distance, -longest, 0.016), shortest)
    lift, flexion = bend_limb(body.upper_arm, body.forearm, distance)
    # From the T-pose to ahead with the elbow down, then the lift about X, and then the swivel about Z.
    lift, swivel = 0.5 * lift + 0.25 * pi, 0.5 * swivel
    a, b = 0.5**0.5 * sin(lift), 0.5**0.5 * cos(lift)
    c, d = sin(swivel), cos(swivel)
    ahead = b * (c - d), -b * (c + d), a * (c - d), a * (c + d)
    return ArmPose(collar, shoulder, multiply(swing, ahead), flexion)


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
    a, b, c, d = sin(0.5 * roll), cos(0.5 * roll), sin(-0.5 * flexion), cos(0.5 * flexion)
    return d * a, c * b, -c * a, d * b


def solve_arm(body: BodyShape, given: list[Num]) -> list[Num]:
    """Return the rotations of Shoulder, Arm, ForeArm and Hand as one flat list.

    `given` has the channels before FINGERS, the shoulder's shrug and hunch, and a Carriage's numbers.
    """
    x, y, z, tx, ty, tz, hx, hy, hz, swivel, roll, bend, tilt, up, forward, with_hips, with_head, *rest = given
    shrug, hunch, *rest = rest
    parts = HipsAndHead(tuple(rest[:4]), tuple(rest[4:7]), tuple(rest[7:11]), tuple(rest[11:]))
    wrist = x, y + 0.1 * shrug * with_hips, z
    if ever(with_head > 0.0):
        # The shoulder is as the key has it, or the hand would lie differently and miss its spot.
        shrug, hunch = shrug * (1.0 - with_head), hunch * (1.0 - with_head)
        tip = subtract(add(wrist, (tx, ty, tz)), body.skull)
        wrist = add(wrist, scale(_displacement(tip, body.skull, parts.head_turn, parts.skull), with_head))
    upright = add(wrist, body.escape_trunk(wrist, _WRIST_RADIUS) or _NOWHERE)
    bent = _displacement(subtract(upright, body.hips), body.hips, parts.hips_turn, parts.hips)
    wrist = add(upright, scale(bent, with_hips))

    # On an avatar with no twist bones, the skin looks best when forearm and hand share the roll.
    roll, up, forward = 0.5 * roll, clamp(up + shrug, -0.25, 0.55), clamp(forward + hunch, -0.3, 0.45)
    arm, hand = reach(body, wrist, swivel, up, forward), _within_wrist(wrist_turn(roll, bend, tilt))
    forearm = forearm_turn(arm.flexion, roll)

    # Only now is it known where the fingers are. If they are in the body, the arm reaches again.
    turn = multiply(multiply(arm.upper, forearm), hand)
    knuckles, tip = rotate(turn, (body.palm, 0.0, 0.0)), rotate(turn, (hx, hy, hz))
    spheres = (_NOWHERE, _WRIST_RADIUS), (knuckles, _KNUCKLE_RADIUS), (tip, _FINGER_RADIUS)
    clear = _out_of_trunk(body, parts, wrist, upright, spheres[1:], with_hips)
    clear = _out_of_head(body, parts, clear, spheres)
    if clear is not wrist:
        arm = reach(body, clear, swivel, up, forward)
        forearm = forearm_turn(arm.flexion, roll)
    return [*arm.collar, *multiply(inverse(arm.collar), arm.upper), *forearm, *hand]


def _displacement(arm: Vec, rest: Vec, turn: Quat, centre: Vec) -> Vec:
    """Return how far a point at `arm` from a part's centre moves when the part leaves its `rest`."""
    return add(subtract(centre, rest), subtract(rotate(turn, arm), arm))


def _out_of_trunk(
    body: BodyShape, parts: HipsAndHead, wrist: Vec, upright: Vec, spheres: Sequence[HandSphere], with_hips: Num
) -> Vec:
    """Move the wrist so that the hand clears the trunk.

    `upright` is where the wrist would be if the trunk were straight, which is how its shape is known.
    """
    x, y, z, w = parts.hips_turn
    bend = normalised((x * with_hips, y * with_hips, z * with_hips, 1.0 + (w - 1.0) * with_hips))
    straighten = inverse(bend)
    for offset, radius in spheres:
        if move := body.escape_trunk(add(upright, rotate(straighten, offset)), radius):
            upright, wrist = add(upright, move), add(wrist, rotate(bend, move))
    return wrist


def _out_of_head(body: BodyShape, parts: HipsAndHead, wrist: Vec, spheres: Sequence[HandSphere]) -> Vec:
    if ever(wrist[1] > parts.skull[1] - _HEAD_RANGE):
        to_head = inverse(parts.head_turn)
        for offset, radius in spheres:
            if move := body.head.escape(rotate(to_head, subtract(add(wrist, offset), parts.skull)), radius):
                wrist = add(wrist, rotate(parts.head_turn, move))
    return wrist
