"""Computes the flourishes of wrists, elbows, torso, head and breath (PERFORM, section 5.3), in radians.

`time` runs from 0 to 1 over the whole movement. An amplitude under neutral's adds nothing.
"""

from math import pi
from typing import NamedTuple

import numpy as np

from realact.motion.laban.parameters import TUNED_SECONDS, Parameters
from realact.motion.pose import Floats

_LOOKS_AHEAD = 2.0
_CHEST_OPENS = 0.2
"""A stand-in. The paper swells the chest, but a bone cannot swell, so the chest lifts by this share of it."""
_SLOWEST_SURVEY = 3.0
"""A stand-in. Head and torso turn up to this much slower in a long movement; the authors use 6 for talking."""


class ArmFlourish(NamedTuple):
    """An arm's added angles: bend towards the palm, twist of hand and forearm, and elbow lift from the body."""

    bend: Floats
    wrist_twist: Floats
    elbow_twist: Floats
    elbow_lift: Floats


class BodyFlourish(NamedTuple):
    """The body's added angles: torso and head to the left, head upward, and the chest's lift."""

    torso_turn: Floats
    head_turn: Floats
    head_up: Floats
    breath: Floats


def flourish_arm(values: Parameters, time: Floats) -> ArmFlourish:
    wrist, elbow = pi * values.wrist_frequency * time, np.sin(pi * values.elbow_frequency * time)
    return ArmFlourish(
        max(values.wrist_bend, 0.0) * (np.sin(2 * wrist) + 1 - values.wrist_extension),
        values.wrist_twist * np.sin(wrist),
        values.elbow_twist * elbow,
        values.elbow_displacement * _rounded_abs(elbow),
    )


def flourish_body(values: Parameters, time: Floats, seconds: float) -> BodyFlourish:
    """Return the body's flourish. The head looks at a point ahead that wanders by `head_rotation`, a distance."""
    survey = pi * time / min(max(seconds / TUNED_SECONDS, 1.0), _SLOWEST_SURVEY)
    wander, look = max(values.head_rotation, 0.0) / _LOOKS_AHEAD, values.head_frequency * survey
    rise = np.sin(look)
    return BodyFlourish(
        max(values.torso_rotation, 0.0) * np.sin(values.torso_frequency * survey),
        np.arctan(-wander * np.cos(look)),
        np.arctan(0.3 * wander * (rise + _rounded_abs(rise)) / 2),
        _CHEST_OPENS * 0.2 * values.breath * np.sin(pi * values.breath_frequency * time),
    )


def _rounded_abs(wave: Floats) -> Floats:
    """Return the absolute value with its corner rounded off, as the corner would be a jerk."""
    return np.asarray(wave * wave / np.sqrt(0.96 * wave * wave + 0.04))
