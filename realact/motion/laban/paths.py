"""Models an effector's path as Kochanek-Bartels splines through Via keys, and finds how Effort moves it."""

import numpy as np

from realact.motion.algebra import Num, clamp, soft_limit
from realact.motion.laban.parameters import Parameters
from realact.motion.laban.timing import GoalKeys
from realact.motion.pose import Floats

_SPANS = 4
"""A segment between Goal keys has Via keys that cut it into this many equal lengths."""
_VIA = np.linspace(0, 1, _SPANS + 1)
_IMAGINED = 2
"""Keys reflected through each end, along which a hand anticipates and overshoots."""
_LONGEST_LEAD = 0.08
"""Metres."""
_NEIGHBOURS = np.arange(-1, 3)


def kochanek_bartels(keys: Floats, at: Floats, tension: Num, continuity: Num) -> Floats:
    """Evaluate the spline through `keys` (axes, keys) at fractional key numbers, from 1 to the last but one."""
    index = np.minimum(at.astype(np.intp), keys.shape[1] - 3)
    u = at - index
    previous, start, end, following = keys.take(np.add.outer(_NEIGHBOURS, index), 1).swapaxes(0, 1)
    before, across, after = start - previous, end - start, following - end
    own, other = (1 - tension) * (1 - continuity) / 2, (1 - tension) * (1 + continuity) / 2
    leave, arrive = other * before + own * across, own * across + other * after
    cubic = leave + arrive - 2 * across
    return np.asarray(start + u * (leave + u * (across - leave - cubic + u * cubic)))


def detour(goals: GoalKeys, lead: Floats, styled: Parameters, neutral: Parameters) -> Floats:
    """Return the effector's offset on each frame to its place on the styled spline with this lead: (3, frames)."""
    ends = goals.travelled[goals.keys]
    distances = ends[:-1, None] + (ends[1:] - ends[:-1])[:, None] * _VIA
    via = np.array([np.interp(distances, goals.travelled, axis) for axis in goals.path])
    before, after = 2 * via[..., :1] - via[..., _IMAGINED:0:-1], 2 * via[..., -1:] - via[..., -2 : -2 - _IMAGINED : -1]
    keys = np.concatenate([before, via, after], axis=-1)
    first = goals.segment * keys.shape[-1] + _IMAGINED
    keys, lengths = keys.reshape(3, -1), goals.lengths + 1e-9
    progress = (goals.travelled - ends[goals.segment]) / lengths
    led = clamp(progress + soft_limit(lead * lengths, _LONGEST_LEAD) / lengths, -0.99 / _SPANS, 1 + 0.99 / _SPANS)
    at = first + _SPANS * np.array([led, progress])
    tension, continuity = np.array([[[each.tension], [each.continuity]] for each in (styled, neutral)]).swapaxes(0, 1)
    both = kochanek_bartels(keys, at, tension, continuity)
    return np.asarray(both[:, 0] - both[:, 1])
