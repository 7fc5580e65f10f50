"""Puts Effort on a captured body by inverse kinematics: pelvis and legs, spine, head, shoulders and arms.

Only rotations and the body's position change, so bones keep their lengths. Toes stay where the clip has
them, a hand that touches goes with the chest, and an arm that points keeps its target.
"""

from typing import NamedTuple

import numpy as np

from realact.messages.style import Shape
from realact.motion.algebra import (
    Num,
    Quat,
    Vec,
    about,
    add,
    clamp,
    cross,
    dot,
    inverse,
    length,
    multiply,
    rotate,
    scale,
    subtract,
    unit,
)
from realact.motion.laban.shapes import ADVANCE, FOOT_LENGTH, PELVIS_RISE, SHOULDER_RISE, TIPTOE, toes_out
from realact.motion.mocap.figure import Figure
from realact.motion.mocap.posing import UP, Axes, PosedFigure
from realact.motion.mocap.roles import SIDES, lineage
from realact.motion.pose import Floats

_TARGET_DISTANCE = 5.0
"""A clip does not say what is pointed at. It is taken to be this many arms' lengths away."""
_STRAIGHTENS = 0.7
"""The share of its slack that a limb may give up. A joint snaps as it goes quite straight."""
_SHOULDERS_BREATHE = 0.3


class BodyEdit(NamedTuple):
    """The changes to the torso, head and pelvis on each frame."""

    torso_turn: Floats
    head_turn: Floats
    head_up: Floats
    breath: Floats
    rising: Floats
    advancing: Floats
    hand_at_head: Floats


class ArmEdit(NamedTuple):
    """The changes to an arm: the wrist's move in the chest's axes, how free or pointing it is, and flourishes."""

    out: Floats
    up: Floats
    forward: Floats
    free: Floats
    pointing: Floats
    bend: Floats
    wrist_twist: Floats
    elbow_twist: Floats
    elbow_lift: Floats


class _ArmBefore(NamedTuple):
    shoulder: Vec
    wrist: Vec
    upper: Quat
    hand: Quat
    reach: Num

    @classmethod
    def of(cls, pose: PosedFigure, side: str) -> "_ArmBefore":
        arm, hand = side + "Arm", side + "Hand"
        return cls(
            pose.position(arm), pose.position(hand), pose.rotation(arm), pose.rotation(hand), pose.limb_length(hand)
        )


class FullBody:
    """Applies body and arm edits to a clip's poses.

    The edits are on the source's frames, and `times` says where in the source each new frame is.

    The feet hold one Shape, `stance`, throughout: a planted foot that changed its Shape would slide.
    """

    def __init__(
        self, figure: Figure, times: Floats, body: BodyEdit, left: ArmEdit, right: ArmEdit, stance: Shape
    ) -> None:
        source, roles = figure.times, figure.joints
        self._body, *self._arms = (
            np.array([np.interp(times, source, channel) for channel in edit]) for edit in (body, left, right)
        )
        self._figure, self._stance, self._has_position = figure, stance, figure.has_position()
        below = lineage(figure.bvh, roles["Hips"])
        spine = [joint for joint in lineage(figure.bvh, roles["Chest"]) if joint not in below]
        self._spine = sorted({*spine[:1], *spine[-1:]})

    def apply(self, pose: PosedFigure, part: slice) -> None:
        body, chest = BodyEdit(*self._body[:, part]), pose.chest()
        roles, centre, upright = self._figure.joints, pose.position("Chest"), pose.rotation("Chest")
        arms = [_ArmBefore.of(pose, side) for side in SIDES]
        head = pose.rotation("Head") if "Head" in roles else None
        rise = self._stand(pose, body) if self._has_position else 0.0
        if self._spine:
            share = _turn(chest, body.torso_turn / len(self._spine), body.breath / len(self._spine))
            for joint in self._spine:
                pose.turn(joint, share)
        twist = multiply(pose.rotation("Chest"), inverse(upright))
        if head is not None:
            self._look(pose, body, chest, head, twist)
        for side, before, channels in zip(SIDES, arms, self._arms, strict=True):
            edit = ArmEdit(*channels[:, part])
            move = chest.place((edit.out, edit.up - rise * edit.free, edit.forward), SIDES[side])
            wrist = add(pose.position("Chest"), rotate(twist, add(subtract(before.wrist, centre), move)))
            if side + "Shoulder" in roles:
                lift = edit.free * (SHOULDER_RISE * np.abs(body.rising) + _SHOULDERS_BREATHE * body.breath)
                collarbone = clamp(length(pose.line(side + "Shoulder", side + "Arm")), 0.12)
                pose.turn(side + "Shoulder", about(chest.forward, SIDES[side] * lift / collarbone))
            self._reach(pose, side, before, edit, wrist, twist)

    def _stand(self, pose: PosedFigure, body: BodyEdit) -> Num:
        """Move the pelvis as far as the legs allow, and give how far it rose."""
        x, _, z = pose.line("RightUpLeg", "LeftUpLeg")
        advance = scale(unit((-z, 0.0, x)), ADVANCE * body.advancing)
        rise, feet = PELVIS_RISE * body.rising, []
        for side in SIDES:
            ankle, sole = self._foot(pose, side)
            toe = pose.rotation(side + "Toe") if side + "Toe" in self._figure.joints else None
            feet.append((side, ankle, sole, toe))
            span = length(pose.line(side + "UpLeg", side + "Foot"))
            longest = span + _STRAIGHTENS * (pose.limb_length(side + "Foot") - span)
            x, y, z = subtract(add(pose.position(side + "UpLeg"), advance), ankle)
            # Only a leg that is under the body holds it down.
            rise = np.minimum(rise, np.sqrt(clamp(longest * longest - x * x - z * z, 0.0)) - y + clamp(0.3 - y, 0.0))
        pose.shift((advance[0], rise, advance[2]))
        for side, ankle, sole, toe in feet:
            pose.reach(side + "Foot", ankle, -0.5 * SIDES[side] * toes_out(self._stance.horizontal))
            pose.orient(side + "Foot", sole)
            if toe is not None:
                pose.orient(side + "Toe", multiply(self._toes_out(side), toe))
        return rise

    def _foot(self, pose: PosedFigure, side: str) -> tuple[Vec, Quat]:
        """Return the ankle and the foot's rotation, once it has turned out and lifted its heel about its toe."""
        ankle, sole = pose.position(side + "Foot"), pose.rotation(side + "Foot")
        toe = pose.position(side + "Toe") if side + "Toe" in self._figure.joints else ankle
        left = rotate(sole, self._figure.across_foot[side])
        turn = multiply(self._toes_out(side), about(left, TIPTOE * max(0.0, self._stance.vertical)))
        # The heel keeps its line and the toe goes out or in, so the feet pass each other as they did.
        aside = SIDES[side] * FOOT_LENGTH * toes_out(self._stance.horizontal)
        toe_moved = add(toe, (left[0] * aside, 0.0, left[2] * aside))
        return add(toe_moved, rotate(turn, subtract(ankle, toe))), multiply(turn, sole)

    def _toes_out(self, side: str) -> Quat:
        return about(UP, SIDES[side] * toes_out(self._stance.horizontal))

    def _look(self, pose: PosedFigure, body: BodyEdit, chest: Axes, head: Quat, twist: Quat) -> None:
        """Turn the head, which keeps its own direction over the twisting torso unless a hand is at it."""
        look = _blend(_turn(chest, body.head_turn, body.head_up), twist, body.hand_at_head)
        if "Neck" in self._figure.joints:
            pose.turn("Neck", _blend((0.0, 0.0, 0.0, 1.0), multiply(look, inverse(twist)), 0.4))
        pose.orient("Head", multiply(look, head))

    def _reach(self, pose: PosedFigure, side: str, before: _ArmBefore, edit: ArmEdit, wrist: Vec, twist: Quat) -> None:
        arm, forearm, hand = (side + joint for joint in ("Arm", "ForeArm", "Hand"))
        shoulder, was = pose.position(arm), subtract(before.wrist, before.shoulder)
        span, way = length(was), subtract(wrist, shoulder)
        if edit.pointing.any():
            aim = unit(subtract(add(before.shoulder, scale(was, _TARGET_DISTANCE)), shoulder))
            way = add(way, scale(subtract(scale(aim, span), way), edit.pointing))
            twist = _blend(twist, (0.0, 0.0, 0.0, 1.0), edit.pointing)
        pose.orient(arm, multiply(twist, before.upper))
        distance, slack = length(way), _STRAIGHTENS * (before.reach - span) + 1e-6
        allowed = np.minimum(distance, span + slack * np.tanh(clamp(distance - span, 0.0) / slack))
        out = SIDES[side]
        pose.reach(hand, add(shoulder, scale(way, allowed / distance)), out * edit.elbow_lift)
        along = unit(pose.line(forearm, hand))
        pose.turn(forearm, about(along, out * edit.elbow_twist))
        across = cross(along, pose.palm(side))
        flourish = multiply(about(along, out * edit.wrist_twist), about(unit(across), edit.bend))
        held = multiply(twist, before.hand)
        pose.orient(hand, _blend(held, multiply(flourish, pose.rotation(hand)), edit.free))


def _turn(chest: Axes, leftward: Num, upward: Num) -> Quat:
    return multiply(about(chest.up, leftward), about(chest.left, -upward))


def _blend(start: Quat, end: Quat, share: Num) -> Quat:
    agree = np.copysign(share, dot(start[:3], end[:3]) + start[3] * end[3])
    x, y, z, w = (a * (1 - share) + b * agree for a, b in zip(start, end, strict=True))
    size = (x * x + y * y + z * z + w * w) ** -0.5
    return x * size, y * size, z * size, w * size
