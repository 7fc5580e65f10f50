"""Hartmann's six parameters, and the scales on which both synthesis and measurement count them.

Wrists are placed as (out, up, forward) from the sacroiliac, on a body whose arms are ARM long.
"""

import math
from collections.abc import Iterable
from statistics import fmean
from typing import Any, NamedTuple

from realact.messages.style import GESTURE_SYNCS, GestureInfo, Style

MOST_REPEATS = 8
ARM = 0.5
"""Metres from shoulder to wrist. The sacroiliac is taken to be as far below the shoulders."""

# Stand-ins. The thesis has wrists at (2.3, 1.6, 1.25) for +1 and (0.3, 0.75, 0.75) for -1, and strokes 20% quicker
# or slower. Powers of one base add up when applied twice, and these span what real people do.
SPREAD = (2.0, 1.4, 1.25)
EXTENT_BASE = 1.6
TEMPO_BASE = 2.0
ACTIVATION_BASE = 2.5
OUTER_COUNTS = 2
"""Each frame counts toward spatial extent by this power of its radius, so the way there and back counts little."""
_WIDTH_COUNTS = 2.5
_REPEAT_SECONDS = 0.56
_REPEATED_KINDS = ("emblem", "beat", "deictic", "self_adaptor")


class Expressivity(NamedTuple):
    """Hartmann's six expressivity parameters.

    Each is in -1..1, except `repetition`, which counts extra strokes. Zeros leave a movement as it was.
    """

    spatial_extent: float = 0.0
    temporal_extent: float = 0.0
    repetition: float = 0.0
    power: float = 0.0
    fluidity: float = 0.0
    activation: float = 0.0

    @classmethod
    def parse(cls, text: str) -> "Expressivity":
        """Parse SPC,TMP,REP and up to three more numbers. Raises ValueError with the remedy."""
        try:
            numbers = [float(word) for word in text.split(",")]
        except ValueError:
            numbers = []
        if not 3 <= len(numbers) <= len(cls._fields):
            raise ValueError(f"'{text:.60}' is not SPC,TMP,REP or SPC,TMP,REP,PWR,FLT,OAC; write it as 0.5,-0.25,1.")
        given = cls(*numbers)
        for name, value, nearest in zip(cls._fields, given, given.bounded(), strict=True):
            if value != nearest:
                valid = f"a whole number from 0 to {MOST_REPEATS}" if name == "repetition" else "from -1 to 1"
                raise ValueError(f"{name} must be {valid}, not {value:g}.")
        return given

    def bounded(self) -> "Expressivity":
        signed = Expressivity(*[max(-1.0, min(1.0, value)) for value in self])
        return signed._replace(repetition=round(max(0.0, min(MOST_REPEATS, self.repetition))))


# From tools/fit_expressivity.py: the raw measures of our neutral gestures, and how far one unit moves each.
NEUTRAL_MEASURES = Expressivity(-0.657, 0.65, 0.0, -0.206, -1.358, 0.789)
MEASURES_PER_UNIT = Expressivity(1.0, 1.0, 1.0, 0.456, 0.484, 0.751)


def fitts_seconds(metres: float) -> float:
    """Return a movement's duration by Fitts's law: Equation 2.2 at a temporal extent of 0.

    With a = 0 and centimetres, a stroke takes the thesis's half second.
    """
    return 0.1 * math.log2(100 * metres + 1)


def radius(out: Any, up: Any, forward: Any) -> Any:
    """Return how much room a wrist takes, for floats or arrays. Spatial extent is its logarithm to EXTENT_BASE."""
    return ((_WIDTH_COUNTS * out) ** 2 + up * up + forward * forward + 1e-9) ** 0.5


def top_speed(speeds: Iterable[float]) -> float:
    """Return the mean of the fastest 7% of speeds, without the fastest 2% (section 3.4.2).

    Between samples, speeds are interpolated.
    """
    ranked = sorted(speeds)
    places = [divmod(percent / 100 * (len(ranked) - 1), 1) for percent in range(93, 99)]
    return fmean([(1 - past) * ranked[int(rank)] + past * ranked[int(rank) + bool(past)] for rank, past in places])


def pace(speed: float, span: float) -> float:
    """Return the raw measure of temporal extent: `speed` relative to Fitts's law for a movement of `span` metres."""
    return math.log(speed * fitts_seconds(span) / span + 1e-6, TEMPO_BASE)


def repeat_seconds(speed: float) -> float:
    """Return the duration of one stroke back and forth. An arm's rhythm follows its tempo only in part."""
    return _REPEAT_SECONDS / math.sqrt(speed)


def extra_strokes(kind: str, style: Style) -> int:
    return round(style.repetition) if kind in _REPEATED_KINDS else 0


def sync_times(info: GestureInfo, style: Style) -> list[float]:
    """Return a gesture's sync times in this Style: at its speed, with room for extra strokes before strokeEnd.

    Power shortens the stroke and lengthens the wind-up. Fluidity shortens the hold.
    """
    start, ready, wound, stroke, struck, relax, end = [info.sync[name] / style.speed for name in GESTURE_SYNCS]
    wound += max(ready - wound, 0.25 * style.power * (stroke - wound))
    repeats = extra_strokes(info.kind, style) * repeat_seconds(style.speed)
    later = repeats + (relax - struck) * (math.pow(2, -style.fluidity) - 1)
    return [start, ready, wound, stroke, struck + repeats, relax + later, end + later]
