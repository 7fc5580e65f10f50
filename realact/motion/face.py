"""Computes the face's ARKit shapes from action units, eyelids, automatic blinks and lips."""

from bisect import bisect_left, bisect_right, insort
from collections.abc import Mapping, Sequence
from math import floor
from typing import Literal

import numpy as np

from realact.motion.algebra import Num, ease, ever, stack, transform, unstack
from realact.motion.gaze import EYE_PITCH, EYE_YAW
from realact.motion.lips import LEAD, SHAPES, TAIL, Mouth, Phone, Word, spelled
from realact.motion.pose import MORPHS, Floats
from realact.motion.tracks import Layer, Movement, Signal, Span, Track, held, on_demand, strongest

FaceSide = Literal["left", "right", "both"]
Amount = float | tuple[float, float]
"""From 0 to 1, for both sides or for left and right."""

BLINK = 45
ACTION_UNITS: dict[int, dict[str, float]] = {
    1: {"browInnerUp": 1},
    2: {"browOuterUp": 1},
    4: {"browDown": 1.25},
    5: {"eyeWide": 1},
    6: {"cheekSquint": 1},
    7: {"eyeSquint": 1},
    9: {"noseSneer": 1},
    10: {"mouthUpperUp": 0.8},
    11: {"mouthUpperUp": 0.3, "cheekSquint": 0.2},
    12: {"mouthSmile": 1},
    13: {"mouthSmile": 0.5, "cheekPuff": 0.2},
    14: {"mouthDimple": 1},
    15: {"mouthFrown": 1},
    16: {"mouthLowerDown": 0.7},
    17: {"mouthShrugLower": 1, "mouthShrugUpper": 0.3},
    18: {"mouthPucker": 1},
    20: {"mouthStretch": 1},
    22: {"mouthFunnel": 1},
    23: {"mouthPress": 0.8, "mouthPucker": 0.2, "mouthRollLower": 0.25, "mouthRollUpper": 0.25},
    24: {"mouthPress": 1},
    25: {"mouthLowerDown": 0.6, "mouthUpperUp": 0.55, "jawOpen": 0.17},
    26: {"jawOpen": 0.45},
    27: {"jawOpen": 0.9},
    28: {"mouthRollLower": 1, "mouthRollUpper": 1},
    29: {"jawForward": 1},
    33: {"cheekPuff": 0.6, "mouthFunnel": 0.3},
    34: {"cheekPuff": 1},
    41: {"eyeBlink": 0.4},
    42: {"eyeBlink": 0.6},
    43: {"eyeBlink": 1},
    44: {"eyeSquint": 1},
    BLINK: {"eyeBlink": 1},
    46: {"eyeBlink": 1, "cheekSquint": 0.4},
}
"""Each FACS unit at full strength. The weights were set by eye; no FACS coder has checked them."""

_BLINK_SLOT, _BLINK_CLOSING, _BLINK_OPENING, _BLINKS_OVERDUE = 3.6, 0.08, 0.17, 20.0
_QUICKEST, _QUICKEST_LIDS = 0.1, 0.05
_BLANK = np.zeros(len(MORPHS))


def shapes(weights: Mapping[str, float], side: FaceSide = "both") -> Floats:
    """Return morph weights from shape names without their side. A shape with no sides is halved for one side."""
    morphs = _BLANK.copy()
    for name, weight in weights.items():
        if name in MORPHS:
            morphs[MORPHS.index(name)] += weight if side == "both" else weight / 2
            continue
        for suffix in ("Left", "Right") if side == "both" else (side.title(),):
            morphs[MORPHS.index(name + suffix)] += weight
    return morphs


_SIDES: tuple[FaceSide, ...] = ("left", "right")
_UNIT_INDEX = {unit: index for index, unit in enumerate(ACTION_UNITS)}
_UNIT_SHAPES = np.array([shapes(weights, side) for weights in ACTION_UNITS.values() for side in _SIDES]).T
_RELAXED = np.zeros(2 * len(ACTION_UNITS))
_LID_SHAPES = np.array(
    [
        shapes({"eyeLookOut": 0.8}, "left") + shapes({"eyeLookIn": 0.8}, "right"),
        shapes({"eyeLookIn": 0.8}, "left") + shapes({"eyeLookOut": 0.8}, "right"),
        shapes({"eyeLookUp": 0.9}),
        shapes({"eyeLookDown": 0.9}),
        shapes({"eyeBlink": 1}),
    ]
).T
_SHAPES = np.hstack([_UNIT_SHAPES, _LID_SHAPES])
_MOST = 1.0 + shapes({"browDown": 0.25, "mouthSmile": -0.15})
"""The brows can go further than 1, and a smile creases badly before it."""
_CLOSED = slice(MORPHS.index("eyeBlinkLeft"), MORPHS.index("eyeBlinkRight") + 1)
_OPEN_LIDS = np.flatnonzero(shapes({"eyeWide": 1, "eyeLookUp": 1, "eyeLookDown": 1})).reshape(-1, 2)

LONGEST_LIP_DELAY = 1.5
"""The most seconds by which the lips can follow a page's sound behind the rest of the body."""
_SPEECH_SHAPES = np.array([shapes({shape: 1}) for shape in SHAPES]).T
_PUCKER = SHAPES.index("mouthPucker")
_OPENING = ("jawOpen", "mouthLowerDown", "mouthUpperUp", "mouthFunnel")
# The share of an expression that gives way: to rounded lips, to a contact of the lips, and to any speech.
_GIVES_WAY = np.array(
    [
        shapes({"mouthSmile": 0.6, "mouthStretch": 1, "mouthDimple": 0.6, "mouthUpperUp": 0.8, "mouthLowerDown": 0.8}),
        shapes(dict.fromkeys(_OPENING, 1) | {"mouthSmile": 0.35, "mouthStretch": 0.8, "noseSneer": 0.6}),
        shapes(dict.fromkeys((*_OPENING, "mouthPress", "mouthRollLower", "mouthRollUpper", "mouthPucker"), 0.75))
        + shapes({"mouthSmile": 0.2, "mouthStretch": 0.4, "mouthShrugLower": 0.7, "cheekPuff": 1}),
    ]
).T
_SILENT = np.zeros(len(SHAPES) + 2)


class FaceRig:
    """The layers of the face, which mix expressions, speech and blinks into morph weights."""

    def __init__(self, seed: int) -> None:
        self._seed = seed % 1009
        self._blinks: list[float] = []
        self.layers = self._shifts, self._units = Layer(), Layer(strongest)
        self._lips = Layer(strongest)

    def show(self, units: Mapping[int, Amount], span: Span) -> Movement:
        levels = _RELAXED.copy()
        for unit, amount in units.items():
            index = 2 * _UNIT_INDEX[unit]
            levels[index : index + 2] = amount
        if BLINK in units:
            insort(self._blinks, span.start)
        track = Track(span.at_least(_QUICKEST_LIDS if BLINK in units else _QUICKEST), held(levels.clip(0.0, 1.0)))
        return (self._shifts if span.release == np.inf else self._units).add(track)

    def speak(self, words: Sequence[Word], phones: Sequence[Phone] = ()) -> Movement:
        """Move the lips to the phones, or with none to the words' spelling."""
        if not (timed := phones or words):
            return Movement()
        start, end = timed[0][1], timed[-1][2]

        def prepare() -> Signal:
            mouth = Mouth(phones or spelled(words))
            return lambda time: np.concatenate([channels := mouth(time), np.ones_like(channels[:1])])

        return self._lips.add(Track(Span(start - LEAD, start - 0.03, end + 0.03, end + TAIL), on_demand(prepare)))

    def forget(self, before: float) -> None:
        self._lips.forget(before - LONGEST_LIP_DELAY)
        del self._blinks[: bisect_left(self._blinks, before - _BLINKS_OVERDUE - _BLINK_SLOT)]

    def morphs(self, time: Num, eye_yaw: Num, eye_pitch: Num, lip_delay: float = 0.0) -> Floats:
        """Return the morph weights. The lips are those of `lip_delay` earlier, for sound that is heard that late."""
        units = self._units.over(self._shifts.over(_RELAXED, time), time)
        left, up = 0.5 * eye_yaw / EYE_YAW, 0.5 * eye_pitch / EYE_PITCH
        lids = abs(left) + left, abs(left) - left, abs(up) + up, abs(up) - up, self._automatic_blink(time)
        morphs = transform(_SHAPES, np.concatenate([units, stack(lids, time)]))
        morphs = np.minimum(morphs.T, _MOST).T
        if (speech := self._lips.over(_SILENT, time - lip_delay)) is not _SILENT:
            for column, weight in enumerate((speech[_PUCKER], speech[-2], speech[-1])):
                morphs *= 1.0 - np.multiply.outer(_GIVES_WAY[:, column], weight)
            morphs = np.minimum((morphs + _SPEECH_SHAPES @ speech[:-2]).T, _MOST).T
        left, right = unstack(morphs[_CLOSED])
        if ever(left + right > 0.0):
            morphs[_OPEN_LIDS] *= 1.0 - morphs[_CLOSED]
        return morphs

    def _automatic_blink(self, time: Num) -> Num:
        """Return the weight of the automatic blink: one in each slot of time, unless blinks are being requested."""
        if not isinstance(time, np.ndarray):
            start: Num = self._blink_start(floor(time / _BLINK_SLOT))
        else:
            slots, frames = np.unique(time // _BLINK_SLOT, return_inverse=True)
            start = np.array([self._blink_start(int(slot)) for slot in slots])[frames]
        since = time - start - _BLINK_CLOSING
        return ease(1.0 + since / _BLINK_CLOSING) * ease(1.0 - since / _BLINK_OPENING)

    def _blink_start(self, slot: int) -> float:
        scatter = (slot + self._seed) ** 2 * 7919 % 1013 / 1013
        start = (slot + 0.25 + 0.65 * scatter) * _BLINK_SLOT
        asked = bisect_right(self._blinks, start)
        return start - _BLINK_SLOT if asked and start - self._blinks[asked - 1] < _BLINKS_OVERDUE else start
