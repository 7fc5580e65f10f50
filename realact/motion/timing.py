"""Fits a gesture's keys to the sync times that it is given."""

from collections.abc import Sequence
from itertools import pairwise
from statistics import median

import numpy as np

from realact.messages.style import GESTURE_SYNCS
from realact.motion.arms import FINGERS, SWIVEL, TILT, TIP, WRIST
from realact.motion.definitions import GestureDefinition, Key
from realact.motion.pose import Floats
from realact.motion.tracks import Curve

STROKE = GESTURE_SYNCS.index("stroke")

_WRIST_SPEED, _TURN_SPEED, _FINGER_SPEED = 1.5, 6.0, 3.0
"""Mean speeds that no key may call for: metres, radians and quaternion components a second."""
_FINGERTIP_ACCELERATION = 60.0
_SMALLEST = 0.5
_HESITATION = 0.35
"""At full tension the hand waits for this share of the time between keys, and then darts."""


def warp(gesture: GestureDefinition, keys: Sequence[Key], sync: Sequence[float]) -> list[float]:
    """Return the keys' times when the gesture's sync points fall on `sync`."""
    return [
        sync[GESTURE_SYNCS.index(key.at)] if isinstance(key.at, str) else float(np.interp(key.at, gesture.sync, sync))
        for key in keys
    ]


def min_arm_seconds(poses: Floats) -> list[float]:
    """Return the least time that an arm needs from each pose to the next."""
    change = poses[1:] - poses[:-1]
    sweep = change[:, WRIST] + change[:, TIP]
    carries_on = np.zeros(len(poses), dtype=bool)
    carries_on[1:-1] = (sweep[1:] * sweep[:-1]).sum(1) > 0
    from_rest_to_rest = ~(carries_on[1:] | carries_on[:-1])
    needs = [
        np.sqrt((change[:, WRIST] ** 2).sum(1)) / _WRIST_SPEED,
        np.sqrt(6 * np.sqrt((sweep**2).sum(1)) / _FINGERTIP_ACCELERATION) * from_rest_to_rest,
        np.abs(change[:, SWIVEL : TILT + 1]).max(1) / _TURN_SPEED,
        np.abs(change[:, FINGERS]).max(1) / _FINGER_SPEED,
    ]
    return [max(0.02, *each) for each in np.transpose(needs).tolist()]


def fit_tempo(times: list[float], poses: Floats, stroke: float) -> list[float]:
    """Shrink a hurried gesture towards its stroke, in place. Return the least seconds between its keys."""
    needs = min_arm_seconds(poses)
    slack = [(end - start) / need for (start, end), need in zip(pairwise(times), needs, strict=True)]
    if not slack or median(slack) >= 1:
        return needs
    arms = poses[:, : FINGERS.start]
    arms += (1 - max(_SMALLEST, median(slack) ** 2)) * (arms[_nearest(times, stroke)] - arms)
    return min_arm_seconds(poses)


def min_body_seconds(poses: Floats) -> list[float]:
    return [max(0.02, change / 1.5) for change in np.abs(poses[1:] - poses[:-1]).max(1).tolist()]


def schedule(times: list[float], poses: Floats, needs: list[float], stroke: float, tension: float) -> Curve:
    """Return a curve through the poses. Keys that are too close are moved apart, away from the one at the stroke."""
    times = list(times)
    anchor = _nearest(times, stroke)
    for index in reversed(range(anchor)):
        times[index] = min(times[index], times[index + 1] - needs[index])
    for index in range(anchor, len(times) - 1):
        times[index + 1] = max(times[index + 1], times[index] + needs[index])
    knots, order = times[:1], [0]
    for index, need in enumerate(needs):
        gap = times[index + 1] - times[index]
        wait = min(_HESITATION * tension * gap, gap - 1.5 * need)
        if wait > 0.03:
            knots.append(times[index] + wait)
            order.append(index)
        knots.append(times[index + 1])
        order.append(index + 1)
    return Curve(knots, poses[order])


def _nearest(times: list[float], time: float) -> int:
    return min(range(len(times)), key=lambda index: abs(times[index] - time))
