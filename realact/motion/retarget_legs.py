"""Takes the pelvis and the feet from a BVH clip, for a gesture that is performed on the spot.

A foot that rests in the clip is locked to the floor, and one that moves is lifted, so that neither tracker noise nor
other proportions make it slide.
"""

from dataclasses import dataclass
from math import radians

import numpy as np

from realact.motion.algebra import Vec, cross, ease, length, subtract
from realact.motion.definitions import FootPose
from realact.motion.mocap.figure import mean
from realact.motion.mocap.posing import Axes, ClipSkeleton, PosedFigure
from realact.motion.mocap.roles import SIDES
from realact.motion.pose import Floats

_LEG, _HALF_STANCE = 0.85, 0.1
"""Metres from hip to ankle, and from the midline to an ankle, of the body that a clip is scaled to."""
FURTHEST_TRAVEL, WIDEST_TURN = 0.6, radians(60)
"""A clip whose pelvis goes or turns further than this is no gesture on the spot, and its legs are left out."""
_STILL_PELVIS = 0.015
_RESTING_SPEED, _RESTING_HEIGHT = 0.16, 0.1
_SHORTEST_STEP, _LEAST_LIFT = 0.05, 0.04
_NEAR_ENOUGH = 0.11
"""A foot that begins within this many metres of where the character has its own takes no step to get there."""


@dataclass(frozen=True, slots=True)
class ClipLegs:
    """A clip's room, its hips channels in metres and radians, and each foot's pose at every key, left first."""

    room: Axes
    hips: dict[str, Floats]
    feet: tuple[tuple[FootPose, FootPose], ...]


def take_legs(skeleton: ClipSkeleton, pose: PosedFigure, times: list[float]) -> ClipLegs | None:
    """Return the clip's legs, or None if it has none, keeps them still, or walks or turns away."""
    if not {side + joint for side in SIDES for joint in ("Leg", "Foot")} <= skeleton.roles.keys():
        return None
    leg = float(np.mean([pose.limb_length(side + "Foot") for side in SIDES]))
    if leg < 1e-9:
        return None
    # The floor of a file is square to one of its axes.
    standing = np.array(mean(subtract(pose.middle("Arm"), pose.middle("Foot"))))
    up = tuple(np.sign(standing) * np.eye(3)[np.abs(standing).argmax()])
    across = pose.line("RightUpLeg", "LeftUpLeg")
    room = Axes.of(cross(up, cross(mean(across), up)), up)

    def place(point: Vec) -> Floats:
        return np.asarray(np.array(room.measure(point)) * (_LEG / leg))

    pelvis, ankles = place(pose.middle("UpLeg")), np.array([place(pose.position(side + "Foot")) for side in SIDES])
    origin = ankles[:, :, :1].mean(0)
    origin[1] = np.median(ankles[:, 1].min(0))
    pelvis, ankles = pelvis - origin, ankles - origin
    left, rise, forward = room.measure(across)
    turn = np.arctan2(forward, left)
    if not (np.hypot(*pelvis[::2]).max() < FURTHEST_TRAVEL and np.abs(turn).max() < WIDEST_TURN):
        return None
    if max(np.ptp(pelvis, axis=1).max(), np.ptp(ankles, axis=2).max() / 4) < _STILL_PELVIS:
        return None
    straightest = max(length(pose.line(side + "UpLeg", side + "Foot")).max() for side in SIDES) / leg
    hips = {
        "hips_side": -pelvis[0],
        "hips_up": np.maximum(pelvis[1] - _LEG * (max(straightest, 0.97) - 0.008), -0.45),
        # Rigs differ in how far before the ankles they have the pelvis.
        "hips_forward": pelvis[2] - np.clip(pelvis[2, 0], -0.05, 0.1),
        "hips_turn": turn,
        "hips_tilt": np.arctan2(rise, np.hypot(left, forward)),
    }
    feet = []
    for (side, out), ankle in zip(SIDES.items(), ankles, strict=True):
        _, down, back = place(pose.line(side + "Foot", side + "Leg"))
        feet.append(_planted(ankle - [[out * _HALF_STANCE], [0], [0]], -turn, np.arctan2(back, down), times))
    return ClipLegs(room, hips, tuple(zip(*feet, strict=True)))


def _planted(ankle: Floats, yaw: Floats, shin: Floats, times: list[float]) -> list[FootPose]:
    """Return a foot's poses: still wherever it rests, and on the clip's path between those places."""
    if np.hypot(*ankle[::2, 0]) < _NEAR_ENOUGH:
        ankle = ankle - ankle[:, :1] * [[1], [0], [1]]
    poses, count = np.array([*ankle, yaw, np.zeros(len(times))]), len(times)
    speed = np.linalg.norm(np.gradient(ankle, times, axis=1), axis=0)
    rests = (speed < _RESTING_SPEED) & (ankle[1] < _RESTING_HEIGHT)
    kept: Floats = np.zeros(poses.shape)
    spot, since, lands = np.zeros(5), 0, 0
    for first, stop in np.flatnonzero(np.diff(rests, prepend=False, append=False)).reshape(-1, 2).tolist():
        there = np.median(poses[:, first:stop], axis=1) * (1, 0, 1, 1, 0)
        far = np.hypot(*(there - spot)[:3:2]) > _SHORTEST_STEP
        if first > 0 and (far or ankle[1, since:first].max() > _RESTING_HEIGHT):
            # A step needs keys in which only to lift, to travel and to land.
            begins = max(lands, min(since, first - 3) - 1)
            lands = max(first + 1, begins + 5)
            if lands >= count:
                break
            kept[:, begins : lands + 1] = _step(poses[:, begins : lands + 1], spot, there)
            since, spot = lands, there
        elif far and first == 0:
            spot = there
        kept[:, since : max(since, stop)], since = spot[:, None], max(since, stop)
    kept[:, since:] = spot[:, None]
    if count - since > 5 and np.linalg.norm(poses[:3, since:] - spot[:3, None], axis=0).max() > _RESTING_HEIGHT:
        kept[:, since:] = _step(poses[:, since:], spot, poses[:, -1] * (1, 0, 1, 1, 0))
    kept[4] = np.clip(shin, -1.2, 1.2) * ease((kept[1] - 0.05) / 0.25)
    return [tuple(map(float, row)) for row in kept.T.round(4)]


def _step(path: Floats, start: Floats, end: Floats) -> Floats:
    """Bend a foot's path so that it leaves `start` and meets `end` straight up and down, and clears the floor."""
    progress = np.linspace(0.0, 1.0, path.shape[1])
    edge = max(0.12, 1.0 / max(1, path.shape[1] - 1))
    free = ease((np.minimum(progress, 1.0 - progress) - edge) / 0.2)
    direct = start[:, None] + np.outer(end - start, ease((progress - edge) / max(1.0 - 2 * edge, 0.01)))
    bent: Floats = direct + free * (path - direct)
    bent[1] = np.maximum(path[1], _LEAST_LIFT) * ease(np.minimum(progress, 1.0 - progress) / edge)
    return bent
