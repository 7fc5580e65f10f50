"""Makes a gesture's keys from a BVH clip, so that it plays on any body and in any Style.

It goes by where the joints are, not by how they are turned, so the clip's units, up axis, rest pose and bone
axes do not matter. Arms, hands, trunk and head are taken here, and the legs in retarget_legs.py.
"""

from math import ceil, degrees
from typing import Any

import numpy as np

from realact.base.errors import InputError
from realact.motion.algebra import (
    Num,
    Vec,
    add,
    cross,
    dot,
    inverse,
    length,
    rotate,
    scale,
    subtract,
    unit,
)
from realact.motion.body_shape import AUTHORED_REACH
from realact.motion.bvh_reader import Bvh
from realact.motion.definitions import LONGEST_GESTURE, ArmKey, BodyKey, FullBodyGesture, GestureDefinition
from realact.motion.footwork import STEPS_IN, STEPS_OUT
from realact.motion.humanoid import find_joints
from realact.motion.mocap.channels import Channels
from realact.motion.mocap.figure import mean, starts_with_calibration_pose
from realact.motion.mocap.posing import Axes, ClipSkeleton, PosedFigure
from realact.motion.mocap.roles import SIDES
from realact.motion.retarget_legs import FURTHEST_TRAVEL, WIDEST_TURN, ClipLegs, take_legs

_KEYS_PER_SECOND = 15
_LEAD_IN, _LEAD_OUT = 0.5, 0.7
"""Seconds added before and after a clip that comes without sync times, to get into and out of it."""
_HALF_SHOULDERS = 0.17
_IDLE_TRAVEL, _IDLE_HEIGHT = 0.12, -0.36
"""An arm that moves less than this and stays below this is only hanging, and is left to the resting Style."""
_HIP_ANGLES = "hips_turn", "hips_tilt"
_FINGERS = ("Thumb", "Index", "Middle", "Ring", "Pinky")


def retarget(gesture: GestureDefinition, bvh: Bvh, source: str) -> GestureDefinition:
    skeleton = ClipSkeleton(bvh.joints, Channels(bvh, source), find_joints(bvh, gesture.joints, source, handless=True))
    frames, times = _key_frames(gesture, bvh, skeleton, source)
    pose = skeleton.pose(bvh.values[frames])
    legs = take_legs(skeleton, pose, times) if gesture.legs else None
    if legs is None and gesture.legs and "legs" in gesture.model_fields_set:
        raise InputError(
            f"{source}: its legs cannot be used. They need knees and feet, must move, and must stay within "
            f"{FURTHEST_TRAVEL:g} m and {degrees(WIDEST_TURN):.0f} degrees; choose a part with clip_start and clip_end."
        )
    steps_in, steps_out = (any(map(any, legs.feet[key])) if legs else False for key in (0, -1))
    lead = 0.0 if gesture.sync else STEPS_IN if steps_in else _LEAD_IN
    if gesture.sync and gesture.sync[-1] < times[-1] - 0.1:
        raise InputError(
            f"{source}: the clip lasts {times[-1]:.2f} s, past the last sync time; shorten it with clip_end."
        )
    times = [time + lead for time in times]
    (left, left_rise), (right, right_rise) = (_arm(skeleton, pose, side, times) for side in SIDES)
    stroke = times[int(np.argmax(np.maximum(left_rise, right_rise)))]
    sync = gesture.sync or (
        0.0,
        lead,
        lead,
        stroke,
        times[-1],
        times[-1],
        times[-1] + (STEPS_OUT if steps_out else _LEAD_OUT),
    )
    keys = {"left": left, "right": right, "body": _body(skeleton, pose, times, legs)}
    widest = gesture.widest if "widest" in gesture.model_fields_set else 1.0
    gesture = gesture.model_copy(update=keys | {"sync": sync, "widest": widest, "clip": None})
    if legs is None:
        return gesture
    # The clip shows how its body joins in.
    joining_in = gesture.joining_in if "joining_in" in gesture.model_fields_set else 0.0
    fields: dict[str, Any] = dict(gesture) | {"feet": legs.feet, "joining_in": joining_in}
    return FullBodyGesture.model_construct(**fields)


def _key_frames(gesture: GestureDefinition, bvh: Bvh, skeleton: ClipSkeleton, source: str) -> tuple[slice, list[float]]:
    count, duration = len(bvh.values), len(bvh.values) * bvh.frame_time
    first = round(min(gesture.clip_start, duration) / bvh.frame_time)
    stop = min(count, round(min(gesture.clip_end or duration, duration) / bvh.frame_time) + 1)
    if first == 0 and count > 2:
        first = int(starts_with_calibration_pose(skeleton.pose(bvh.values[:3]).position, bvh.frame_time))
    if stop - first < 2:
        raise InputError(f"{source}: no motion is left between clip_start and clip_end; it lasts {duration:.2f} s.")
    if (stop - first) * bvh.frame_time > LONGEST_GESTURE:
        raise InputError(
            f"{source}: longer than the limit of {LONGEST_GESTURE:g} s; choose a part with clip_start and clip_end."
        )
    step = max(1, round(1 / (_KEYS_PER_SECOND * bvh.frame_time)))
    return slice(first, stop, step), [key * step * bvh.frame_time for key in range(ceil((stop - first) / step))]


def _arm(skeleton: ClipSkeleton, pose: PosedFigure, side: str, times: list[float]) -> tuple[tuple[ArmKey, ...], Num]:
    """Return an arm's keys, and the wrist's distance at each from where it hangs. A hanging arm has no keys."""
    out, chest = SIDES[side], pose.chest()
    upper, fore = pose.line(side + "Arm", side + "ForeArm"), pose.line(side + "ForeArm", side + "Hand")
    way = scale(chest.measure(add(upper, fore), out), AUTHORED_REACH / (length(upper) + length(fore)))
    wrists = np.transpose(add(way, (_HALF_SHOULDERS, 0.0, 0.0)))
    if np.ptp(wrists, axis=0).max() < _IDLE_TRAVEL and wrists[:, 1].max() < _IDLE_HEIGHT:
        return (), np.zeros(len(times))
    skeleton.hinges[side + "Hand"] = unit(mean(rotate(inverse(pose.rotation(side + "Arm")), cross(upper, fore))))
    fingers, palm = _knuckles(skeleton, pose, side), pose.palm(side)
    columns: dict[str, list[Any]] = {
        "at": times,
        "wrist": _rows(np.clip(wrists, (-1, -1, -0.05), 1).T),
        "fingers": _rows(chest.measure(fingers, out)),
        "palm": _rows(chest.measure(palm, out)),
        "hand": _curls(skeleton, pose, side, fingers, palm) or ["relaxed"] * len(times),
        "elbow": _swivel(unit(way), unit(chest.measure(upper, out))).tolist(),
    }
    rows = zip(*columns.values(), strict=True)
    keys = tuple(ArmKey.model_construct(**dict(zip(columns, row, strict=True))) for row in rows)
    return keys, length(subtract(way, (0.0, -AUTHORED_REACH, 0.0)))


def _swivel(way: Vec, upper: Vec) -> Num:
    """Return the elbow's lift in degrees, as arms.reach counts it. A straight arm does not show it."""
    x, y, z = way[0], way[1], np.maximum(way[2], -0.5)
    outward, downward = (1 - x * x / (1 + z), -x * y / (1 + z), -x), (x * y / (1 + z), y * y / (1 + z) - 1, y)
    return np.clip(np.degrees(np.arctan2(dot(upper, outward) + 0.02, dot(upper, downward) + 0.06)), -20, 120)


def _knuckles(skeleton: ClipSkeleton, pose: PosedFigure, side: str) -> Vec:
    """Find where the knuckles point."""
    hand = side + "Hand"
    if {hand + "Index1", hand + "Middle1"} <= skeleton.roles.keys():
        return unit(pose.line(hand, hand + "Middle1"))
    return unit(_onward(skeleton, pose, hand) or pose.line(side + "ForeArm", hand))


def _onward(skeleton: ClipSkeleton, pose: PosedFigure, role: str) -> Vec | None:
    """Find the way from a joint to the nearest of its descendants that is somewhere else."""
    family, least = {skeleton.roles[role]}, 1e-3 * length(pose.trunk()).mean()
    for index, joint in enumerate(skeleton.joints):
        if joint.parent in family:
            family.add(index)
            way = subtract(pose.position(index), pose.position(role))
            if length(way).min() > least:
                return way
    return None


def _curls(
    skeleton: ClipSkeleton, pose: PosedFigure, side: str, fingers: Vec, palm: Vec
) -> list[tuple[float, ...]] | None:
    """Return how closed each finger is, from where its middle bone points. The thumb goes with the others."""
    curls = []
    for finger in _FINGERS[1:]:
        joint = f"{side}Hand{finger}2"
        if joint in skeleton.roles and (bone := _onward(skeleton, pose, joint)):
            angle = np.pi / 2 + np.arctan2(-dot(bone, fingers), dot(bone, palm))
            curls.append(np.clip(angle / np.pi, 0, 1))
    if not curls:
        return None
    curls += curls[-1:] * (4 - len(curls))
    return _rows([np.mean(curls, axis=0), *curls])


def _body(skeleton: ClipSkeleton, pose: PosedFigure, times: list[float], legs: ClipLegs | None) -> tuple[BodyKey, ...]:
    """Return how trunk and head have moved since the first frame, as seen from the way that the hips now face.

    With `legs`, the keys have the hips too, and the head is seen from the room.
    """
    upright = legs.room.up if legs else tuple(each[0] for each in unit(pose.trunk()))
    floor = Axes.of(cross(upright, cross(pose.line("RightUpLeg", "LeftUpLeg"), upright)), upright)
    left, up, forward = floor.measure(pose.trunk())
    across = floor.measure(pose.chest().left)
    angles = {
        "lean": 1.25 * np.arctan2(forward, up),
        "side_bend": -1.5 * np.arctan2(left, up),
        "twist": np.arctan2(across[2], across[0]),
    }
    if "Head" in skeleton.roles:
        head = pose.rotation("Head")
        to_head = inverse(tuple(each[0] for each in head))
        seen_from = legs.room if legs else floor
        ahead, beside = (
            seen_from.measure(rotate(head, rotate(to_head, tuple(np.ravel(each)[0] for each in axis))))
            for axis in (seen_from.forward, seen_from.left)
        )
        angles["head_down"] = -np.arcsin(np.clip(ahead[1], -1, 1))
        angles["head_turn"] = -np.arctan2(ahead[0], np.abs(ahead[2]))
        angles["head_tilt"] = np.arcsin(np.clip(beside[1], -1, 1))
    angles = {name: degrees(1) * (angle - angle[0]) for name, angle in angles.items()}
    if legs:
        angles |= {name: each * (degrees(1) if name in _HIP_ANGLES else 1.0) for name, each in legs.hips.items()}
        # The trunk's slant was measured in the room, and tilted hips give part of it.
        angles["side_bend"] += -1.5 * (np.degrees(np.arctan2(left[0], up[0])).clip(-15, 15) + angles["hips_tilt"])
    rows = _rows(np.clip(list(angles.values()), -60, 60))
    return tuple(
        BodyKey(at=time).model_copy(update=dict(zip(angles, row, strict=True)))
        for time, row in zip(times, rows, strict=True)
    )


def _rows(columns: Num) -> list[tuple[float, ...]]:
    return [tuple(row) for row in np.transpose(columns).round(4).tolist()]
