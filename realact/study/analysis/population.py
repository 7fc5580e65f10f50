"""Models simulated participants, one at a time for a simulated study and in bulk for power analysis.

An answer is the middle of its scale, plus any planted effect, plus three normal deviates: the person's own leaning,
their impression of this condition, and noise. The questions of a score share the first two. It is then rounded and
kept within the scale, which makes a large effect come out a little smaller than it was planted.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from realact.base.errors import InputError, suggest
from realact.study.analysis.layout import Floats, Ints, Levels
from realact.study.analysis.outcomes import POINTS, Outcome, outcomes_named, outcomes_of
from realact.study.analysis.settings import Effect, SimulateSettings
from realact.study.design import Design, StudyBlock
from realact.study.questions import Question

STEPS = 6
"""Of the seven-point scale in which spreads are given."""
INDIFFERENCE = 0.5
"""Two clips whose impressions are closer than this, in points, are judged equal."""
GAME_SECONDS = 35.0


class Range(NamedTuple):
    """The lowest and highest value of an answer or a measure."""

    low: float
    high: float

    @property
    def point(self) -> float:
        return (self.high - self.low) / STEPS


def range_of(question: Question) -> Range:
    if question.kind != "number":
        return Range(1, question.points)
    low = question.low if question.low is not None else min(0, (question.high or 1) - 1)
    return Range(low, question.high if question.high is not None else low + 100)


def measure_range(block: StudyBlock, name: str) -> Range:
    """Return the range of a simulated measure. The ranges are assumed, not measured."""
    return {
        "distance_mean": Range(1.3, 2.5),
        "distance_min": Range(0.7, 1.3),
        "smiling_seconds": Range(0, 0.3 * (block.seconds or GAME_SECONDS)),
        "facing_seconds": Range(0.4 * (block.seconds or GAME_SECONDS), block.seconds or GAME_SECONDS),
        "answer_seconds": Range(1.0, 4.0),
        "response_seconds": Range(0.05, 0.65),
    }[name]


class Population:
    """A model of simulated participants, with planted `effects` that it checks against the design.

    `source` names the design's file.
    """

    def __init__(self, design: Design, settings: SimulateSettings, source: str) -> None:
        self.design, self.settings, self.source = design, settings, source
        self.outcomes = outcomes_of(design)
        self.planted: list[tuple[Outcome, Levels, float]] = []
        for number, effect in enumerate(settings.effects, 1):
            place = f"{source}: simulate.effects[{number}]"
            for outcome in outcomes_named(self.outcomes, effect.outcome, f"{place}.outcome"):
                if outcome.name == POINTS:
                    raise InputError(f"{place}: {POINTS} come from playing, so no effect can be planted on them.")
                self.planted.append((outcome, self._levels(effect, outcome, f"{place}.when"), effect.shift))
        self.traits = {
            item.question.name: (outcome.name, -1 if item.reversed else 1)
            for outcome in self.outcomes
            if outcome.kind == "score"
            for item in outcome.items
        }

    def with_effects(self, *effects: Effect) -> "Population":
        return Population(self.design, self.settings.model_copy(update={"effects": effects}), self.source)

    def shift(self, block: StudyBlock, name: str, levels: Levels) -> float:
        """Return the planted shift of one question or measure. An effect on a score moves each of its questions."""
        total = 0.0
        for outcome, when, shift in self.planted:
            if outcome.block.name == block.name and when.items() <= levels.items():
                signs = {item.question.name: -1 if item.reversed else 1 for item in outcome.items}
                total += shift * (signs or {outcome.name: 1}).get(name, 0)
        return total

    def _levels(self, effect: Effect, outcome: Outcome, place: str) -> Levels:
        factors, levels = {factor.name: factor for factor in self.design.factors}, {}
        for name, level in effect.when.items():
            if name not in factors:
                raise InputError(f"{place}: there is no factor '{name}'; {suggest(name, factors)}")
            known = {each.lower(): each for each in factors[name].levels}
            if level not in known:
                raise InputError(f"{place}: {name} has no level '{level}'; {suggest(level, known.values())}")
            if factors[name].varies == "within" and not outcome.in_conditions:
                raise InputError(f"{place}: {outcome.label} is asked only once, so it cannot differ by {name}.")
            levels[name] = known[level]
        return levels


class SimulatedSample:
    """A random sample of simulated participants, for each of `studies` studies.

    `groups` has each person's group, and every answer is an array of studies by people. Wherever a method takes
    `levels`, those are the factors' levels as each group meets them.
    """

    def __init__(self, population: Population, random: np.random.Generator, groups: Ints, studies: int = 1) -> None:
        self._population, self._settings, self._random = population, population.settings, random
        self._groups, self._shape = groups, (studies, len(groups))
        self._deviates: dict[tuple[str, ...], Floats] = {}

    def rate(self, block: StudyBlock, question: Question, levels: Sequence[Levels]) -> Floats:
        span = range_of(question)
        decimals = 3 if question.kind == "number" and span.point < 1 else 0
        return np.clip(self._within(span, block, question.name, levels).round(decimals), *span)

    def behave(self, block: StudyBlock, measure: str, levels: Sequence[Levels]) -> Floats:
        return self._within(measure_range(block, measure), block, measure, levels)

    def compare(self, block: StudyBlock, question: Question, left: Sequence[Levels], right: Sequence[Levels]) -> Floats:
        lead = self._impression(block, question.name, right, 1) - self._impression(block, question.name, left, 1)
        return np.asarray(np.sign(lead) * (np.abs(lead) > INDIFFERENCE))

    def _within(self, span: Range, block: StudyBlock, name: str, levels: Sequence[Levels]) -> Floats:
        return np.clip((span.low + span.high) / 2 + self._impression(block, name, levels, span.point), *span)

    def _impression(self, block: StudyBlock, name: str, levels: Sequence[Levels], point: float) -> Floats:
        settings, (trait, sign) = self._settings, self._population.traits.get(name, (name, 1))
        own = settings.participant_sd * self._deviate(trait)
        own = own + settings.occasion_sd * self._deviate(trait, block.name, *map(str, sorted(levels[0].items())))
        noise = settings.answer_sd * self._random.standard_normal(self._shape)
        shifts = np.array([self._population.shift(block, name, each) for each in levels])
        return np.asarray(point * (sign * own + noise) + shifts[self._groups])

    def _deviate(self, *key: str) -> Floats:
        if key not in self._deviates:
            self._deviates[key] = self._random.standard_normal(self._shape)
        return self._deviates[key]
