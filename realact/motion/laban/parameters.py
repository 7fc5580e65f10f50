"""Maps Effort to PERFORM's 39 motion parameters by its Table IV, scaled and clamped as in its authors' code."""

import re
from functools import lru_cache
from math import inf
from typing import NamedTuple

import numpy as np

from realact.messages.style import Effort
from realact.motion.pose import Floats

TUNED_SECONDS = 1.625
"""The length of the pointing clip on which the table was tuned."""


class Parameters(NamedTuple):
    """PERFORM's motion parameters.

    Angles are radians, frequencies are half cycles in the whole movement, and times are shares of it.
    """

    speed: float
    anticipation_velocity: float
    overshoot_velocity: float
    anticipation_time: float
    overshoot_time: float
    inflection_time: float
    time_exponent: float
    tension: float
    continuity: float
    wrist_bend: float
    wrist_extension: float
    wrist_twist: float
    wrist_frequency: float
    elbow_twist: float
    elbow_displacement: float
    elbow_frequency: float
    torso_rotation: float
    torso_frequency: float
    head_rotation: float
    head_frequency: float
    breath: float
    breath_frequency: float
    shape_time: float
    spreading_start: float
    rising_start: float
    advancing_start: float
    spreading_peak: float
    rising_peak: float
    advancing_peak: float
    spreading_end: float
    rising_end: float
    advancing_end: float
    left_arm_horizontal: float
    left_arm_vertical: float
    left_arm_sagittal: float
    right_arm_horizontal: float
    right_arm_vertical: float
    right_arm_sagittal: float
    extra_goals: float


_SHARE, _SIGNED, _POSITIVE, _ANGLE = (0.0, 1.0), (-1.0, 1.0), (0.0, inf), (0.0, 1.4)

# The intercept; the coefficients of Space, Weight, Time and Flow; and the clamp.
TABLE_IV = {
    # The authors stop speed at 0.5, but not for walks. That would leave Sustained all but neutral.
    "speed":                 (0.558, (0.000, 0.001, 0.470, 0.001), _SHARE),
    "anticipation_velocity": (0.223, (-0.011, 0.297, 0.000, -0.029), _SHARE),
    "overshoot_velocity":    (0.344, (-0.042, -0.042, 0.000, -0.458), _SHARE),
    "anticipation_time":     (0.031, (-0.002, 0.041, 0.008, -0.002), _SHARE),
    "overshoot_time":        (0.930, (0.015, 0.018, -0.015, 0.092), _SHARE),
    "inflection_time":       (0.525, (-0.007, -0.001, 0.007, -0.013), _SHARE),
    "time_exponent":         (1.043, (0.015, 0.008, 0.072, 0.060), _POSITIVE),
    "tension":               (-0.024, (0.009, -0.020, -0.032, 0.012), _SIGNED),
    "continuity":            (0.024, (0.012, 0.016, 0.017, -0.030), _SIGNED),
    "wrist_bend":            (0.191, (-0.008, -0.238, 0.000, -0.025), _SIGNED),
    "wrist_extension":       (0.128, (-0.003, -0.243, 0.032, -0.054), (-1.8, 1.8)),
    "wrist_twist":           (0.160, (-0.010, -0.053, 0.010, -0.196), _ANGLE),
    "wrist_frequency":       (0.848, (-0.040, -0.760, -0.150, -0.381), _POSITIVE),
    "elbow_twist":           (0.281, (-0.009, 0.039, -0.005, -0.313), _ANGLE),
    "elbow_displacement":    (0.164, (-0.016, -0.017, 0.035, -0.161), _ANGLE),
    "elbow_frequency":       (0.735, (0.015, 0.041, 0.020, -0.809), _POSITIVE),
    "torso_rotation":        (0.290, (-0.043, 0.040, 0.010, -0.331), _SIGNED),
    "torso_frequency":       (1.283, (-0.179, 0.223, 0.067, -1.410), _POSITIVE),
    "head_rotation":         (1.210, (-0.804, 0.008, 0.004, -0.178), (-0.8, 0.8)),
    "head_frequency":        (1.078, (-1.225, 0.104, -0.017, 0.184), _POSITIVE),
    "breath":                (0.641, (0.015, -0.123, -0.010, -0.063), _SHARE),
    "breath_frequency":      (0.687, (-0.031, 0.263, -0.156, -0.188), _POSITIVE),
    "shape_time":            (0.404, (0.051, -0.229, -0.010, 0.057), _SHARE),
    "spreading_start":       (0.088, (-0.004, 0.151, 0.007, -0.208), _SIGNED),
    "rising_start":          (0.000, (0.000, 0.000, 0.000, 0.000), _SIGNED),
    "advancing_start":       (0.041, (0.020, -0.032, 0.008, 0.006), _SIGNED),
    "spreading_peak":        (0.195, (-0.003, 0.164, 0.001, -0.365), _SIGNED),
    "rising_peak":           (-0.027, (-0.035, -0.965, -0.035, 0.000), _SIGNED),
    "advancing_peak":        (0.015, (0.059, -0.016, -0.031, -0.015), _SIGNED),
    "spreading_end":         (0.195, (-0.003, 0.164, 0.001, -0.365), _SIGNED),
    "rising_end":            (0.136, (-0.056, -0.819, 0.014, -0.125), _SIGNED),
    "advancing_end":         (0.015, (0.059, -0.016, -0.031, -0.015), _SIGNED),
    "left_arm_horizontal":   (0.167, (0.060, 0.027, -0.030, -0.172), _SIGNED),
    "left_arm_vertical":     (0.000, (0.000, 0.000, 0.000, 0.000), _SIGNED),
    "left_arm_sagittal":     (-0.135, (-0.040, -0.008, 0.025, 0.180), _SIGNED),
    "right_arm_horizontal":  (0.153, (0.047, 0.017, 0.015, -0.149), _SIGNED),
    "right_arm_vertical":    (0.000, (0.000, 0.000, 0.000, 0.000), _SIGNED),
    "right_arm_sagittal":    (0.000, (0.000, 0.000, 0.000, 0.000), _SIGNED),
    "extra_goals":           (0.781, (0.042, 0.000, -0.292, -0.042), _SHARE),
}  # fmt: skip

_INTERCEPTS, _COEFFICIENTS, _CLAMPS = (np.array(column) for column in zip(*TABLE_IV.values(), strict=True))
_IS_FREQUENCY = np.array([name.endswith("frequency") for name in TABLE_IV])
_IS_AMPLITUDE = np.array(
    [bool(re.search("spreading|rising|advancing|_arm_|bend|twist|displace|rotation", name)) for name in TABLE_IV]
)
_FROM_NEUTRAL = np.where(_IS_AMPLITUDE, 0.0, _INTERCEPTS)


@lru_cache(maxsize=16)
def parameters(effort: Effort, seconds: float = TUNED_SECONDS) -> Parameters:
    """Return the paper's parameters for an Effort and a movement of this length."""
    return _regressed(effort, seconds, _INTERCEPTS)


def beyond_neutral(effort: Effort, seconds: float = TUNED_SECONDS) -> Parameters:
    """Return the parameters with every amplitude counted from neutral's. Breath grows with the strongest factor."""
    values = _regressed(effort, seconds, _FROM_NEUTRAL)
    return values._replace(breath=values.breath * max(map(abs, effort)))


def playback_rate(effort: Effort) -> float:
    """Return the speed factor for an Effort.

    As in the authors' clamp, the most Sudden is twice as fast as the most Sustained. Neutral is half way.
    """
    intercept, (_, _, by_time, _), _ = TABLE_IV["speed"]
    return float(2 ** ((parameters(effort).speed - intercept) / (2 * by_time)))


def _regressed(effort: Effort, seconds: float, intercepts: Floats) -> Parameters:
    length = seconds / TUNED_SECONDS
    raw = (intercepts + _COEFFICIENTS @ effort) * length**_IS_FREQUENCY
    values = Parameters(*np.minimum(np.maximum(raw, _CLAMPS[:, 0]), _CLAMPS[:, 1]).tolist())
    # Anticipation and overshoot take no longer in a long movement. In a short one they keep their share.
    length = max(length, 1.0)
    inflection = 0.5 + (values.inflection_time - 0.5) / length
    return values._replace(
        inflection_time=inflection,
        anticipation_time=min(values.anticipation_time / length, inflection),
        overshoot_time=max(1 - (1 - values.overshoot_time) / length, inflection),
        extra_goals=round(values.extra_goals),
    )


NEUTRAL = parameters(Effort())
