"""Moves the feet for a reflex or a clip and brings them back, on top of the foot positions from walking."""

from functools import partial

import numpy as np

from realact.motion.algebra import Num, add, clamp, ease, unstack
from realact.motion.pose import Floats
from realact.motion.tracks import Layer, Movement, Signal, Span, Track, held
from realact.motion.walking import Foot

STEPS_IN, STEPS_OUT = 0.9, 1.0
"""The least seconds in which both feet go to a clip's stance, one after the other, and come back from it."""

_PLANTED: Floats = np.zeros(5)
"""How far a foot is from its place, as a FootPose."""
_TO_THE_TOES = 0.15
_LIFT, _ONLY_LIFTING = 0.06, 0.12
"""Metres at the top of a step, and the share at each end of it in which the foot only goes up or down."""


class Footwork:
    """A layer for each foot, left first, of offsets from where it stands."""

    def __init__(self) -> None:
        self._layers = Layer(_blend_with_lift), Layer(_blend_with_lift)

    def step(self, side: int, stride: tuple[float, float], span: Span) -> Movement:
        """Step out with one foot, and back. `stride` is metres to the body's left, and forward."""
        return self._layers[side].add(Track(span, held(np.array([stride[0], 0.0, stride[1], 0.0, 0.0]))))

    def follow(self, feet: Signal, span: Span) -> Movement:
        """Follow a signal with both feet's poses. They go to it and come back in turn, even if it is cut short."""
        rising, falling = (span.start + span.full) / 2, (span.release + span.end) / 2
        left = Track(Span(span.start, rising, span.release, falling), lambda time: feet(time)[:5])
        right = Track(Span(rising, span.full, falling, span.end), lambda time: feet(time)[5:])
        first, second = self._layers[0].add(left), self._layers[1].add(right)
        return first + Movement((partial(_stop_later, second, rising, falling - span.release),))

    def forget(self, before: float) -> None:
        for layer in self._layers:
            layer.forget(before)

    def place(self, feet: tuple[Foot, Foot], time: Num) -> tuple[Foot, Foot]:
        return _moved(feet[0], self._layers[0], time), _moved(feet[1], self._layers[1], time)


def _stop_later(movement: Movement, start: float, delay: float, at: float) -> None:
    movement.stop(at + delay if at > start else at)


def _moved(foot: Foot, layer: Layer, time: Num) -> Foot:
    if layer.is_empty or (offsets := layer.over(_PLANTED, time)) is _PLANTED:
        return foot
    *move, yaw, pitch = unstack(offsets)
    return Foot(add(foot.ankle, tuple(move)), foot.yaw + yaw, foot.pitch + pitch)


def _blend_with_lift(under: Floats, over: Floats, weight: Num) -> Floats:
    """Blend foot offsets with a lift that follows the weight, so that a step cut short does not slide back."""
    change = over - under
    mixed: Floats = under + ease((weight - _ONLY_LIFTING) / (1 - 2 * _ONLY_LIFTING)) * change
    way = (change[0] ** 2 + change[2] ** 2 + (_TO_THE_TOES * change[3]) ** 2) ** 0.5
    mixed[1] += 4 * weight * (1 - weight) * _LIFT * clamp(way / 0.01, 0.0, 1.0)
    return mixed
