"""Computes Shape over a movement (PERFORM, section 5.2) and each effector's offset, in metres and radians."""

from math import cos, radians, sin

import numpy as np

from realact.messages.style import Shape
from realact.motion.algebra import Num, Vec, clamp, ease, length
from realact.motion.laban.parameters import Parameters
from realact.motion.pose import Floats

# At a coefficient of 1, in the authors' code.
PELVIS_RISE, SHOULDER_RISE, HAND_RISE, ADVANCE = 0.03, 0.03, 0.06, 0.65
TIPTOE, _TOES_OUT = 0.03 / 0.33, radians(45)
_HAND_SPREAD, _HAND_ENCLOSE = 0.12, 0.04
_ARM_SLIDE, _ELLIPSE = radians(30), 2.5

FOOT_LENGTH, _MOST_SLIDE = 0.13, 0.005
_CLEAR_OF_SHOULDER = 0.16
_LONGEST_ONSET = 4.0
"""A stand-in. However long a clip is, its Shape sets in as it would in one of this many seconds."""


def shape_during(values: Parameters, time: Floats, seconds: float) -> Vec:
    """Interpolate spreading, rising and advancing from start through inflection to end (equation 4)."""
    knots = 0.0, values.shape_time * min(1.0, _LONGEST_ONSET / seconds), 1.0
    return (
        np.interp(time, knots, (values.spreading_start, values.spreading_peak, values.spreading_end)),
        np.interp(time, knots, (values.rising_start, values.rising_peak, values.rising_end)),
        np.interp(time, knots, (values.advancing_start, values.advancing_peak, values.advancing_end)),
    )


def peak_shape(values: Parameters) -> Shape:
    return Shape(values.spreading_peak, values.rising_peak, values.advancing_peak)


def hand_spread(spreading: Num) -> Num:
    """Return a hand's outward offset. A hand has more room to spread than to enclose."""
    return _HAND_ENCLOSE * spreading + (_HAND_SPREAD - _HAND_ENCLOSE) * clamp(spreading, 0.0)


def toes_out(spreading: float) -> float:
    """Return the angle by which the toes turn out.

    Enclosing turns them in only as far, in proportion, as it takes the hands: further, and they would cross.
    """
    return float(_TOES_OUT * hand_spread(spreading) / _HAND_SPREAD)


def planted_shape(shape: Shape, pivot: float) -> Shape:
    """Reduce a Shape's spreading for feet that pivot far, because a turned-out toe would sweep the floor."""
    slide = FOOT_LENGTH * abs(toes_out(shape.horizontal)) * pivot
    return shape._replace(horizontal=shape.horizontal * _MOST_SLIDE / max(slide, _MOST_SLIDE))


def arm_shape(values: Parameters, side: int, wrist: Floats) -> Floats:
    """Return how far a wrist (out, up and forward of its shoulder) slides along an ellipse in each plane."""
    horizontal, vertical, sagittal = (
        (values.right_arm_horizontal, values.right_arm_vertical, values.right_arm_sagittal)
        if side
        else (values.left_arm_horizontal, values.left_arm_vertical, values.left_arm_sagittal)
    )
    out, up, forward = wrist
    out, forward = _slid(out, forward, horizontal)
    up, forward = _slid(up, forward, vertical)
    forward, up = _slid(forward, up, -sagittal)
    return np.asarray(np.array([out, up, forward]) - wrist)


def clear_of_shoulder(wrist: Floats, move: Floats) -> Floats:
    """Keep a wrist's move from going towards the head, or near or behind the shoulder, where the arm would flip."""
    moved = wrist + move
    raised = ease((wrist[1] + 0.3) / 0.2)
    moved[2] += raised * clamp(np.minimum(wrist[2], 0.5 * _CLEAR_OF_SHOULDER) - moved[2], 0.0)
    moved[0] += ease((wrist[1] + 0.1) / 0.3) * clamp(-move[0], 0.0)
    moved *= clamp(np.minimum(length(tuple(wrist)), _CLEAR_OF_SHOULDER) / length(tuple(moved)), 1.0)
    return np.asarray(moved - wrist)


def _slid(long: Num, short: Num, coefficient: float) -> tuple[Num, Num]:
    """Slide a point along an ellipse, from its short axis towards its long one."""
    if not coefficient:
        return long, short
    sine, cosine = sin(_ARM_SLIDE * coefficient), cos(_ARM_SLIDE * coefficient)
    return cosine * long + sine * _ELLIPSE * short, cosine * short - sine / _ELLIPSE * long
