"""Adds extra strokes, power and fluidity to the stage's gestures, by warping the time of their keys."""

from collections.abc import Callable, Sequence

import numpy as np

from realact.character.expressivity_scales import extra_strokes, repeat_seconds
from realact.messages.style import Style
from realact.motion.tracks import Curve, Signal, on_demand

FADES_BY_POWER = 0.25
"""The lateness of the way up and down at full power."""

_QUICKEST_REPEAT = 0.28
_LATE_BY_POWER = 0.12
"""At full power, the hand is half way through the stroke this much later than at half time."""
_PAUSE = 0.2
"""At the least fluidity, the hand waits for this share of the stroke's time before it sets off."""
_FAR = 1000.0

Prepare = Callable[[Sequence[float]], Signal]


def expressive(prepare: Prepare, sync: Sequence[float], kind: str, style: Style) -> Signal:
    """Return the signal that `prepare` makes, retimed for this Style. The first stroke stays on its sync point.

    Extra strokes come between stroke and strokeEnd, as many as there is time for.
    """
    return on_demand(lambda: _reclocked(prepare, sync, kind, style))


def _reclocked(prepare: Prepare, sync: Sequence[float], kind: str, style: Style) -> Signal:
    _, ready, wound, stroke, struck, *_ = sync
    count = min(extra_strokes(kind, style), int((struck - stroke) / _QUICKEST_REPEAT))
    swing = stroke - wound
    if swing < 0.05 or not (count or style.power or style.fluidity < 0):
        return prepare(sync)
    repeats = min(count * repeat_seconds(style.speed), struck - stroke)
    signal = prepare([*sync[:4], *(time - repeats for time in sync[4:])])
    sets_off = wound + _PAUSE * max(0.0, -style.fluidity) * swing
    half_way = sets_off + (0.5 + _LATE_BY_POWER * style.power) * (stroke - sets_off)
    knots = {wound - _FAR: wound - _FAR, wound: wound, sets_off: wound, half_way: wound + swing / 2, stroke: stroke}
    for turn in range(1, 2 * count + 1):
        knots[stroke + repeats * turn / (2 * count)] = ready if turn % 2 else stroke
    # A knot close by brings the clock back to its own rate at once.
    knots |= {stroke + repeats + after: stroke + after for after in (0.1, 0.2, _FAR)}
    knots |= {wound - 0.1: wound - 0.1, wound - 0.2: wound - 0.2}
    times = sorted(knots)
    clock = Curve(times, np.array([[knots[time]] for time in times]))
    return lambda time: signal(clock(time)[0])
