"""From wrists to expressivity: each phrase's measures, less what is neutral for it, and the median of those.

What is neutral is, in order of preference: the measures of a reference clip; those of the very gesture, if it is
one of the character's own; and those of the calibration corpus.
"""

import math
from dataclasses import dataclass

import numpy as np

from realact.messages.expressivity import ACTIVATION_BASE, MEASURES_PER_UNIT, NEUTRAL_MEASURES, Expressivity
from realact.motion.expressivity.known_gestures import Repertoire
from realact.motion.expressivity.phrases import Phrase, find_phrases, median_of
from realact.motion.expressivity.wrists import RATE, Wrists

_AS_USUAL = 0.12


@dataclass(frozen=True, slots=True)
class Reading:
    """One phrase. `lexeme` is there if it was recognised."""

    phrase: Phrase
    expressivity: Expressivity
    lexeme: str | None = None


@dataclass(frozen=True, slots=True)
class Estimate:
    """`unbounded` may pass ±1. With no readings the arms did not move, and it is all zeros."""

    unbounded: Expressivity
    readings: list[Reading]

    @property
    def expressivity(self) -> Expressivity:
        return self.unbounded.bounded()


def estimate(wrists: Wrists, neutral: Expressivity = NEUTRAL_MEASURES, known: Repertoire | None = None) -> Estimate:
    """`neutral` has raw measures, such as `raw_measures` takes from a reference clip."""
    readings = []
    for phrase in find_phrases(wrists):
        lexeme, own = (known and known.recognise(phrase)) or (None, None)
        readings.append(Reading(phrase, _beyond(phrase.measures(), own.measures() if own else neutral), lexeme))
    if not readings:
        return Estimate(Expressivity(), [])
    phrases = [reading.phrase for reading in readings]
    activation = _beyond(Expressivity(activation=_activation(wrists, phrases)), neutral).activation
    telling = [each for each in readings if not (known and _is_usual_touch(each, known))] or readings
    typical = _typical([each.phrase for each in telling], [each.expressivity for each in telling], activation)
    return Estimate(typical, readings)


def raw_measures(wrists: Wrists) -> Expressivity | None:
    """None if the arms do not move."""
    phrases = find_phrases(wrists)
    return _typical(phrases, [each.measures() for each in phrases], _activation(wrists, phrases)) if phrases else None


def _is_usual_touch(reading: Reading, known: Repertoire) -> bool:
    """On the stage, a hand that touches the body goes there at any spatial extent, and so does not tell of it."""
    return reading.lexeme in known.touching and abs(reading.expressivity.spatial_extent) < _AS_USUAL


def _beyond(measures: Expressivity, neutral: Expressivity) -> Expressivity:
    return Expressivity(*((np.array(measures) - neutral) / MEASURES_PER_UNIT).tolist())


def _typical(phrases: list[Phrase], measures: list[Expressivity], activation: float) -> Expressivity:
    """The count of repeats is one that a phrase really has."""
    medians = Expressivity(*(median_of(phrases, list(column)) for column in zip(*measures, strict=True)))
    counts, weights = [each.repetition for each in measures], [phrase.weight for phrase in phrases]
    count = np.quantile(counts, 0.5, weights=weights, method="inverted_cdf")
    return medians._replace(repetition=float(count), activation=activation)


def _activation(wrists: Wrists, phrases: list[Phrase]) -> float:
    """The time spent gesturing against the time at rest."""
    busy = sum(phrase.stop - phrase.first for phrase in phrases if not phrase.swinging)
    return math.log((busy + RATE / 10) / (wrists.paths.shape[1] - busy + RATE / 10), ACTIVATION_BASE)
