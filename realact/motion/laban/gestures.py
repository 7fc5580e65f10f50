"""Computes what a Style's Effort and Shape add to one stage gesture (PERFORM), once for its whole length.

The sync times already hold the speed, and the keys the extent, so neither is scaled here.
"""

from collections.abc import Sequence
from functools import cached_property
from math import radians

import numpy as np

from realact.messages.style import Style
from realact.motion.algebra import clamp, ease, soft_max
from realact.motion.arm_keys import BEND_RANGE, ROLL_RANGE
from realact.motion.arms import BEND, ROLL, SWIVEL, TIP, WRIST, swing_between
from realact.motion.body_shape import BodyShape
from realact.motion.laban.flourishes import BodyFlourish, flourish_arm, flourish_body
from realact.motion.laban.parameters import NEUTRAL, Parameters, beyond_neutral, parameters
from realact.motion.laban.paths import detour
from realact.motion.laban.shapes import (
    ADVANCE,
    HAND_RISE,
    PELVIS_RISE,
    SHOULDER_RISE,
    arm_shape,
    clear_of_shoulder,
    hand_spread,
    shape_during,
)
from realact.motion.laban.timing import GoalKeys
from realact.motion.pose import Floats
from realact.motion.torso import body_pose
from realact.motion.tracks import Signal, Span

EFFORT_CHANNELS = (0, 1, 2, SWIVEL, ROLL, BEND)
"""Those of an arm that Effort adds to."""

_KEYS_PER_SECOND, _MOST_KEYS = 20, 2400
_SETTING_IN = 0.6
_HAND_ADVANCE, _OVER_THE_HEAD = 0.05, 0.45
_FACING_SHARE = 0.5
"""A stand-in: head, torso and palm turn this much less in a character who has someone to face."""
_DEGREE = 1 / radians(1)
_BODY = np.array(
    [
        body_pose(twist=-_FACING_SHARE * _DEGREE),
        body_pose(head_turn=-_FACING_SHARE * _DEGREE),
        body_pose(head_down=-_FACING_SHARE * _DEGREE),
        body_pose(slump=-_DEGREE, shrug_left=_DEGREE, shrug_right=_DEGREE),
        # A body that stands has no slack in its knees, so it rises by its back.
        body_pose(slump=-4, head_down=-2),
        body_pose(hips_up=-0.6 * PELVIS_RISE, slump=2),
        body_pose(shrug_left=3 * SHOULDER_RISE * _DEGREE, shrug_right=3 * SHOULDER_RISE * _DEGREE),
        body_pose(hips_forward=0.5 * ADVANCE, lean=15),
    ]
)
"""The body's channels for a unit of each flourish, and of rising, sinking, either, and advancing."""


def key_count(span: Span) -> int:
    """Return at how many even times, from its start to its end, the additions to a gesture are computed."""
    return min(3 + int((span.end - span.start) * _KEYS_PER_SECOND), _MOST_KEYS)


class GestureEffort:
    """The Effort of one gesture at `key_count` times. `span` is the gesture's, and `strokes` must not move."""

    def __init__(self, style: Style, span: Span, strokes: Sequence[float]) -> None:
        self._style, self._gesture, self._strokes = style, span, strokes
        self._seconds = span.end - span.start
        self._detours: dict[Signal, Floats] = {}
        """Two arms that make the same movement share theirs."""

    def arm(self, body: BodyShape, side: int, rest: Floats, signal: Signal, firm: Span | None, widest: float) -> Floats:
        """Return EFFORT_CHANNELS for an arm that goes from `rest` to `signal`. They are zero while `firm` is full."""
        style, values, times, weight = self._style, self._values, self._times, self._presence
        arm = swing_between(rest[: BEND + 1, None], signal(times)[: BEND + 1], weight)
        if signal not in self._detours:
            self._detours[signal] = self._detour(arm[WRIST])
        spreading, rising, _ = self._shape
        wrist = arm[WRIST] - np.array(body.shoulder)[:, None]
        move = arm_shape(values, side, wrist)
        move[0] += hand_spread(spreading + style.horizontal)
        move[1] += (HAND_RISE - PELVIS_RISE) * rising + HAND_RISE * style.vertical
        # A hand that is already over the head goes no higher, and so stays in frame.
        move[1] -= ease(wrist[1] / _OVER_THE_HEAD) * clamp(move[1], 0.0)
        move[2] += _HAND_ADVANCE * style.sagittal
        move = clear_of_shoulder(wrist, move * weight + self._detours[signal])
        room = max(0.0, widest - 0.03 - (arm[0] + np.maximum(arm[TIP.start], 0.0)).max())
        move[0] *= min(1.0, room / soft_max(move[0].max(), 0.0, 0.001))
        # The torso's turn swings a hand that is held forward outward too. If there is no room, the arm gives that back.
        turn = _FACING_SHARE * self._flourish.torso_turn * self._fade * (-1 if side else 1)
        swung = (weight * turn * (arm[2] + arm[TIP.stop - 1] + move[2])).max()
        move[0] -= weight * max(0.0, move[0].max() + swung - room)
        bend, wrist_twist, elbow_twist, lift = np.array(flourish_arm(values, self._time)) * weight
        roll = clamp(arm[ROLL] + _FACING_SHARE * (wrist_twist + elbow_twist), *ROLL_RANGE) - arm[ROLL]
        bend = clamp(arm[BEND] + bend, *BEND_RANGE) - arm[BEND]
        return np.asarray(np.array([*move, lift, roll, bend]) * self._free(firm))

    def body(self, firm: Span | None, share: float) -> Floats:
        """Return BODY_CHANNELS, times `share`. While `firm` is full the torso does not turn."""
        torso, head, head_up, breath = self._flourish
        _, rising, advancing = self._shape
        amounts = [torso * self._free(firm), head, head_up, breath]
        amounts += [np.maximum(rising, 0.0), np.maximum(-rising, 0.0), np.abs(rising), advancing]
        return np.asarray(np.einsum("ac,af->cf", _BODY, np.array(amounts) * (share * self._fade)))

    @cached_property
    def _flourish(self) -> BodyFlourish:
        return flourish_body(self._values, self._time, self._seconds)

    @cached_property
    def _fade(self) -> Floats:
        since = self._seconds * self._time
        return np.asarray(ease(since / _SETTING_IN) * ease((self._seconds - since) / _SETTING_IN))

    @cached_property
    def _values(self) -> Parameters:
        return beyond_neutral(self._style.effort, self._seconds)

    @cached_property
    def _time(self) -> Floats:
        count = key_count(self._gesture)
        return np.arange(count) / (count - 1.0)

    @cached_property
    def _times(self) -> Floats:
        return self._gesture.start + self._seconds * self._time

    @cached_property
    def _presence(self) -> Floats:
        return np.asarray(self._gesture.weight(self._times))

    @cached_property
    def _shape(self) -> tuple[Floats, Floats, Floats]:
        return shape_during(self._values, self._time, self._seconds)

    def _detour(self, path: Floats) -> Floats:
        start, last, styled = self._gesture.start, len(self._time) - 1, parameters(self._style.effort)
        step = self._seconds / last
        pinned = [min(max(round((stroke - start) / step), 0), last) for stroke in self._strokes]
        goals = GoalKeys(path, step, bool(styled.extra_goals), pinned)
        return detour(goals, goals.lead(styled, NEUTRAL), styled, NEUTRAL)

    def _free(self, firm: Span | None) -> Floats | float:
        return 1.0 if firm is None else 1.0 - firm.weight(self._times)
