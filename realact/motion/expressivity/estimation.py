"""Estimates expressivity from wrists, as the median of each phrase's measures less their neutral values.

What is neutral is, in order of preference: the measures of a reference clip; those of the very gesture, if it is
one of the character's own; and those of the calibration corpus.
"""

import math
from dataclasses import dataclass

import numpy as np

from realact.character.expressivity_scales import ACTIVATION_BASE, MEASURES_PER_UNIT, NEUTRAL_MEASURES, Expressivity
from realact.motion.expressivity.known_gestures import KnownGestures
from realact.motion.expressivity.phrases import Phrase, find_phrases, median_of
from realact.motion.expressivity.wrists import RATE, Wrists

_AS_USUAL = 0.12


@dataclass(frozen=True, slots=True)
class PhraseMeasures:
    """The expressivity of one phrase, with its `lexeme` if it was recognised."""

    phrase: Phrase
    expressivity: Expressivity
    lexeme: str | None = None


@dataclass(frozen=True, slots=True)
class ExpressivityEstimate:
    """A clip's estimated expressivity. `unbounded` may pass ±1.

    With no readings the arms did not move, and it is all zeros.
    """

    unbounded: Expressivity
    readings: list[PhraseMeasures]

    @property
    def expressivity(self) -> Expressivity:
        return self.unbounded.bounded()


def estimate(
    wrists: Wrists, neutral: Expressivity = NEUTRAL_MEASURES, known: KnownGestures | None = None
) -> ExpressivityEstimate:
    """Estimate the expressivity of wrist paths. `neutral` has raw measures, as `raw_measures` gives for a reference."""
    readings = []
    for phrase in find_phrases(wrists):
        lexeme, own = (known and known.recognise(phrase)) or (None, None)
        readings.append(PhraseMeasures(phrase, _beyond(phrase.measures(), own.measures() if own else neutral), lexeme))
    if not readings:
        return ExpressivityEstimate(Expressivity(), [])
    phrases = [reading.phrase for reading in readings]
    activation = _beyond(Expressivity(activation=_activation(wrists, phrases)), neutral).activation
    telling = [each for each in readings if not (known and _is_usual_touch(each, known))] or readings
    typical = _typical([each.phrase for each in telling], [each.expressivity for each in telling], activation)
    return ExpressivityEstimate(typical, readings)


def raw_measures(wrists: Wrists) -> Expressivity | None:
    """Return the wrists' typical measures with no neutral subtracted, or None if the arms do not move."""
    phrases = find_phrases(wrists)
    return _typical(phrases, [each.measures() for each in phrases], _activation(wrists, phrases)) if phrases else None


def _is_usual_touch(reading: PhraseMeasures, known: KnownGestures) -> bool:
    """Return whether a phrase is a known gesture that touches the body, at about its usual extent.

    On the stage, such a hand goes to the body at any spatial extent, and so does not reveal it.
    """
    return reading.lexeme in known.touching and abs(reading.expressivity.spatial_extent) < _AS_USUAL


def _beyond(measures: Expressivity, neutral: Expressivity) -> Expressivity:
    return Expressivity(*((np.array(measures) - neutral) / MEASURES_PER_UNIT).tolist())


def _typical(phrases: list[Phrase], measures: list[Expressivity], activation: float) -> Expressivity:
    """Return the weighted median of each measure. The count of repeats is one that a phrase really has."""
    medians = Expressivity(*(median_of(phrases, list(column)) for column in zip(*measures, strict=True)))
    counts, weights = [each.repetition for each in measures], [phrase.weight for phrase in phrases]
    count = np.quantile(counts, 0.5, weights=weights, method="inverted_cdf")
    return medians._replace(repetition=float(count), activation=activation)


def _activation(wrists: Wrists, phrases: list[Phrase]) -> float:
    """Return the raw measure of activation: the time spent gesturing against the time at rest."""
    busy = sum(phrase.stop - phrase.first for phrase in phrases if not phrase.swinging)
    return math.log((busy + RATE / 10) / (wrists.paths.shape[1] - busy + RATE / 10), ACTIVATION_BASE)
