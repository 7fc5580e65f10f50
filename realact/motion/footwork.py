"""Steps one foot out and back while the other stays, on top of the foot positions from walking."""

from dataclasses import replace

import numpy as np

from realact.motion.algebra import Num, add, clamp, ease, unstack
from realact.motion.pose import Floats
from realact.motion.tracks import Layer, Span, Track, held
from realact.motion.walking import Foot

_PLANTED: Floats = np.zeros(6)
"""How far the left ankle and the right are from their places."""
_LIFT, _ONLY_LIFTING = 0.06, 0.12
"""Metres at the top of a step, and the share at each end of it in which the foot only goes up or down."""


class Footwork(Layer):
    """A layer of single steps, which offset the ankles."""

    def __init__(self) -> None:
        super().__init__(_blend_with_lift)

    def place(self, feet: tuple[Foot, Foot], time: Num) -> tuple[Foot, Foot]:
        if not self._tracks:
            return feet
        moves, (left, right) = unstack(self.over(_PLANTED, time)), feet
        return replace(left, ankle=add(left.ankle, tuple(moves[:3]))), replace(
            right, ankle=add(right.ankle, tuple(moves[3:]))
        )


def step(side: int, stride: tuple[float, float], span: Span) -> Track:
    """Return the track of one foot's step. `stride` is metres to the body's left, and forward."""
    moves = _PLANTED.copy()
    moves[3 * side], moves[3 * side + 2] = stride
    return Track(span, held(moves))


def _blend_with_lift(under: Floats, over: Floats, weight: Num) -> Floats:
    """Blend foot offsets with a lift that follows the weight, so that a step cut short does not slide back."""
    change = over - under
    mixed: Floats = under + ease((weight - _ONLY_LIFTING) / (1 - 2 * _ONLY_LIFTING)) * change
    for x in (0, 3):
        way = (change[x] ** 2 + change[x + 2] ** 2) ** 0.5
        mixed[x + 1] += 4 * weight * (1 - weight) * _LIFT * clamp(way / 0.05, 0.0, 1.0)
    return mixed
