"""Applies PERFORM to any humanoid clip, by computing each frame's edits before they are put on the body."""

from dataclasses import dataclass

import numpy as np

from realact.messages.style import Effort
from realact.motion.algebra import ease
from realact.motion.laban.clip_analysis import ClipAnalysis
from realact.motion.laban.flourishes import flourish_arm, flourish_body
from realact.motion.laban.full_body import ArmEdit, BodyEdit, FullBody
from realact.motion.laban.parameters import NEUTRAL, TABLE_IV, beyond_neutral, parameters, playback_rate
from realact.motion.laban.paths import detour
from realact.motion.laban.shapes import (
    HAND_RISE,
    arm_shape,
    clear_of_shoulder,
    hand_spread,
    peak_shape,
    planted_shape,
    shape_during,
)
from realact.motion.laban.timing import GoalKeys, smooth
from realact.motion.mocap.figure import Figure
from realact.motion.pose import Floats

_FEWEST_FRAMES, _SMOOTHING = 3, 0.08
_FADE = 0.4
"""Seconds over which flourishes come and go at a clip's ends, so that it still joins other clips."""
_STEADIEST = 0.8
"""A stand-in: the share of a clip's own turning of head or torso that goes when the parameter falls to nothing."""


@dataclass(frozen=True, slots=True)
class Mover:
    """A style for a clip. `speed` replaces the rate that Effort would give; `extent` scales the hands' paths."""

    effort: Effort
    speed: float | None = None
    extent: float = 1.0


def perform(figure: Figure, mover: Mover) -> Figure:
    """Return the clip in this style, at the same frame rate. A neutral style returns it unchanged."""
    rate = mover.speed or playback_rate(mover.effort)
    if (not any(mover.effort) and rate == mover.extent == 1) or len(figure.times) < _FEWEST_FRAMES:
        return figure
    plan = _ClipEdits(figure, mover)
    frames = max(2, round(figure.duration / rate / figure.frame_time) + 1)
    times = np.interp(np.linspace(0, figure.duration, frames), figure.times, plan.source_times())
    edits = plan.body(), plan.arm(0), plan.arm(1)
    return figure.edited(times, FullBody(figure, times, *edits, plan.stance).apply)


class _ClipEdits:
    """The edits that a style makes to a clip, all on the source's frames."""

    def __init__(self, figure: Figure, mover: Mover) -> None:
        self._times, self._seconds, self._extent = figure.times, figure.duration, mover.extent
        self._time, self._analysis = self._times / self._seconds, ClipAnalysis(figure)
        self._step = step = figure.frame_time
        self._values = beyond_neutral(mover.effort, self._seconds)
        # A long clip is many movements, each of which is timed like the paper's one.
        self._timing = parameters(mover.effort), NEUTRAL
        extra_goals = bool(self._values.extra_goals)
        self._goals = [GoalKeys(hand.path, step, extra_goals) for hand in self._analysis.hands]
        self._fade = ease(self._times / _FADE) * ease((self._seconds - self._times) / _FADE)
        peak = peak_shape(self._values)
        self.stance = planted_shape(peak, self._analysis.pivot)
        if self._analysis.travels:
            # A walk holds its Shape, so that a cycle still loops.
            self._leader = GoalKeys(self._analysis.foot, step, extra_goals)
            self._shape = [np.full(len(self._time), each) for each in peak]
        else:
            self._leader = max(self._goals, key=lambda goals: goals.travelled[-1])
            self._shape = [
                smooth(each, _SMOOTHING / step) for each in shape_during(self._values, self._time, self._seconds)
            ]

    def source_times(self) -> Floats:
        """Return the source time of each frame. The whole body speeds up and slows with the leading effector."""
        return np.asarray(self._times + self._leader.lead(*self._timing, swings=False) * self._leader.seconds)

    def body(self) -> BodyEdit:
        analysis, fade = self._analysis, self._fade
        torso, head, head_up, breath = flourish_body(self._values, self._time, self._seconds)
        torso = torso - self._steadiness("torso_rotation") * analysis.torso_wander
        head = head - self._steadiness("head_rotation") * analysis.head_wander
        _, rising, advancing = self._shape
        return BodyEdit(
            torso * fade, head * fade, head_up * fade, breath * fade, rising, advancing, analysis.hand_at_head
        )

    def arm(self, side: int) -> ArmEdit:
        hand, goals = self._analysis.hands[side], self._goals[side]
        swings = goals.lead(*self._timing) - goals.lead(*self._timing, swings=False)
        move = detour(goals, swings, *self._timing) + hand.raised * arm_shape(self._values, side, hand.path)
        move += (self._extent - 1) * (hand.path - np.median(hand.path, axis=1, keepdims=True))
        spreading, rising, _ = self._shape
        move[0] += hand_spread(spreading)
        move[1] += HAND_RISE * rising
        free = (1 - hand.pointing) * (1 - hand.touching)
        lively = free * self._fade * (0.3 + 0.7 * hand.raised)
        flourishes = (each * lively for each in flourish_arm(self._values, self._time))
        move = clear_of_shoulder(hand.path, move)
        move += self._fade * (np.array([smooth(each, _SMOOTHING / self._step) for each in move]) - move)
        out, up, forward = free * move
        return ArmEdit(out, up, forward, free, hand.pointing * (1 - hand.touching), *flourishes)

    def _steadiness(self, name: str) -> float:
        """Return the share of the clip's own turning to remove, for an amplitude under neutral's."""
        return _STEADIEST * min(1.0, max(0.0, -float(getattr(self._values, name))) / TABLE_IV[name][0])
