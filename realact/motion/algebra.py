"""Vectors and xyzw quaternions as tuples, whose components are floats for one frame or arrays for many.

This is how one piece of code serves a live frame and a whole clip. On one frame, plain floats are twenty
times faster than NumPy; on a clip, the same expressions run once over all its frames.
"""

import math
from collections.abc import Callable, Sequence
from typing import Any, TypeAlias

import numpy as np
from numpy import ndarray

from realact.motion.pose import Floats

Num: TypeAlias = Any
"""A float, or an array with one for each frame."""
Vec: TypeAlias = tuple[Num, Num, Num]
Quat: TypeAlias = tuple[Num, Num, Num, Num]

_MOST_PAIRED = 600


def sin(angle: Num) -> Num:
    return np.sin(angle) if type(angle) is ndarray else math.sin(angle)


def cos(angle: Num) -> Num:
    return np.cos(angle) if type(angle) is ndarray else math.cos(angle)


def sin_cos(angle: Num) -> tuple[Num, Num]:
    return (np.sin(angle), np.cos(angle)) if type(angle) is ndarray else (math.sin(angle), math.cos(angle))


def tan(angle: Num) -> Num:
    return np.tan(angle) if type(angle) is ndarray else math.tan(angle)


def acos(cosine: Num) -> Num:
    return np.arccos(cosine) if type(cosine) is ndarray else math.acos(cosine)


def atan2(y: Num, x: Num) -> Num:
    return np.arctan2(y, x) if type(y) is ndarray or type(x) is ndarray else math.atan2(y, x)


def clamp(value: Num, low: float, high: float = math.inf) -> Num:
    if type(value) is ndarray:
        return np.minimum(np.maximum(value, low), high)
    return low if value < low else high if value > high else value


def ever(condition: Num) -> bool:
    """Return whether the condition holds on any frame."""
    return condition if type(condition) is bool else bool(condition.any() if type(condition) is ndarray else condition)


def ease(progress: Num) -> Num:
    """Ease from 0 to 1 with no jump in speed at either end (smoothstep)."""
    if type(progress) is ndarray:
        progress = clamp(progress, 0.0, 1.0)
    elif progress <= 0.0:
        return 0.0
    elif progress >= 1.0:
        return 1.0
    return progress * progress * (3.0 - 2.0 * progress)


def soft_limit(value: Num, limit: float) -> Num:
    """Limit `value` smoothly to ±`limit`, leaving it nearly unchanged while it is small."""
    share = value / limit
    square = share * share
    return value / (1.0 + square * square) ** 0.25


def soft_max(a: Num, b: Num, rounding: float) -> Num:
    """Return the larger of two values, with the corner rounded off."""
    gap = a - b
    return 0.5 * (a + b + (gap * gap + rounding * rounding) ** 0.5)


def add(a: Vec, b: Vec) -> Vec:
    return a[0] + b[0], a[1] + b[1], a[2] + b[2]


def subtract(a: Vec, b: Vec) -> Vec:
    return a[0] - b[0], a[1] - b[1], a[2] - b[2]


def scale(v: Vec, factor: Num) -> Vec:
    return v[0] * factor, v[1] * factor, v[2] * factor


def dot(a: Vec, b: Vec) -> Num:
    return a[0] * b[0] + a[1] * b[1] + a[2] * b[2]


def cross(a: Vec, b: Vec) -> Vec:
    return a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]


def length(v: Vec) -> Num:
    x, y, z = v
    return (x * x + y * y + z * z + 1e-18) ** 0.5


def unit(v: Vec) -> Vec:
    return scale(v, 1.0 / length(v))


def multiply(p: Quat, q: Quat) -> Quat:
    """Return the rotation `q` followed by `p`."""
    x, y, z, w = p
    a, b, c, d = q
    return (
        w * a + x * d + y * c - z * b,
        w * b - x * c + y * d + z * a,
        w * c + x * b - y * a + z * d,
        w * d - x * a - y * b - z * c,
    )


def inverse(q: Quat) -> Quat:
    return -q[0], -q[1], -q[2], q[3]


def normalised(q: Quat) -> Quat:
    x, y, z, w = q
    size = (x * x + y * y + z * z + w * w) ** 0.5
    return x / size, y / size, z / size, w / size


def twice(q: Quat) -> Quat:
    x, y, z, w = q
    double = w + w
    return double * x, double * y, double * z, double * w - 1.0


def mirror(q: Quat) -> Quat:
    """Return the same rotation on the other side of the body."""
    return q[0], -q[1], -q[2], q[3]


def rotate(q: Quat, v: Vec) -> Vec:
    x, y, z, w = q
    a, b, c = v
    i, j, k = y * c - z * b, z * a - x * c, x * b - y * a
    i, j, k = i + i, j + j, k + k
    return a + w * i + y * k - z * j, b + w * j + z * i - x * k, c + w * k + x * j - y * i


def add_rotated(origin: Vec, q: Quat, v: Vec) -> Vec:
    """Return `origin` plus `v` rotated by `q`."""
    x, y, z, w = q
    a, b, c = v
    i, j, k = 2.0 * (y * c - z * b), 2.0 * (z * a - x * c), 2.0 * (x * b - y * a)
    ox, oy, oz = origin
    return ox + a + w * i + y * k - z * j, oy + b + w * j + z * i - x * k, oz + c + w * k + x * j - y * i


def about(axis: Vec, angle: Num) -> Quat:
    half = 0.5 * angle
    sine = sin(half)
    return axis[0] * sine, axis[1] * sine, axis[2] * sine, cos(half)


def euler(pitch: Num, yaw: Num, roll: Num) -> Quat:
    """Return the quaternion for roll about Z, then pitch about X, then yaw about Y, each under a half turn.

    On an upright body they tip it to its right, bow it forward and turn it to its left.
    """
    tangent: Num = math.tan if type(pitch) is type(yaw) is type(roll) is float else tan
    x, y, z = tangent(0.5 * pitch), tangent(0.5 * yaw), tangent(0.5 * roll)
    size = ((1.0 + x * x) * (1.0 + y * y) * (1.0 + z * z)) ** 0.5
    return (x + y * z) / size, (y - x * z) / size, (z - x * y) / size, (1.0 + x * y * z) / size


def stack(values: Sequence[Num], time: Num) -> Floats:
    """Stack channels into one array: (channels,) at one time, (channels, frames) at many."""
    if type(time) is not ndarray:
        return np.fromiter(values, float, len(values))
    stacked = np.empty((len(values), len(time)))
    for row, value in zip(stacked, values, strict=True):
        row[:] = value
    return stacked


def unstack(channels: Floats) -> list[Num]:
    return list(channels) if channels.ndim > 1 else channels.tolist()


def on_both_sides(
    solve: Callable[[list[Num]], list[Num]], left: list[Num], right: list[Num], time: Num
) -> tuple[list[Num], list[Num]]:
    """Apply `solve` to both sides, in one pass on a short clip, where NumPy's calls cost more than its arithmetic."""
    if type(time) is not ndarray or len(time) > _MOST_PAIRED:
        return solve(left), solve(right)
    count = len(time)
    paired = stack([each for pair in zip(left, right, strict=True) for each in pair], time)
    solved = solve(list(paired.reshape(len(left), 2 * count)))
    first, second = (
        [each[half] if type(each) is ndarray else each for each in solved] for half in (np.s_[:count], np.s_[count:])
    )
    return first, second


def spread(channels: Floats, time: Num) -> Floats:
    """Reshape constant channels so that they broadcast with those at `time`."""
    return channels[:, None] if type(time) is ndarray else channels


def transform(matrix: Floats, channels: Floats) -> Floats:
    """Return `matrix @ channels`, skipping zero channels, in pieces too small for BLAS to start threads."""
    if channels.ndim == 1:
        return np.asarray(matrix.dot(channels))
    used = channels.any(1)
    matrix, channels = matrix[:, used], channels[used]
    result, width = np.empty((len(matrix), channels.shape[1])), 200_000 // (matrix.size + 1)
    for first in range(0, channels.shape[1], width):
        result[:, first : first + width] = matrix @ channels[:, first : first + width]
    return result
