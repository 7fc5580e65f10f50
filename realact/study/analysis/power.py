"""Estimates power by simulating many whole studies and testing each as the report would."""

import math
from collections import defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import NamedTuple

import numpy as np

from realact.study.analysis.anova import Test, anova
from realact.study.analysis.findings import MIN_IN_A_GROUP, MIN_PARTICIPANTS
from realact.study.analysis.layout import Floats, Ints, Layout, Levels
from realact.study.analysis.outcomes import POINTS, Outcome, tested_outcomes
from realact.study.analysis.population import Population, SimulatedSample, measure_range, range_of
from realact.study.analysis.settings import Effect
from realact.study.assignment import slots_to_balance

STUDIES = 2000
TARGET, CERTAIN = 0.8, 0.95
SIZES = (8, 12, 16, 20, 24, 32, 40, 48, 64, 96, 128, 192)
MAX_CELLS_A_STUDY = 5000
VALUES_AT_ONCE = 250_000
ASSUMED_POINTS = 0.5


class PowerCurve(NamedTuple):
    """One test's power by number of participants: for an uncorrected p, and `corrected` by Bonferroni's method.

    `false_alarms` is the share of uncorrected p that are significant with no effect, at the planned number.
    """

    outcome: str
    term: str
    power: dict[int, float]
    corrected: dict[int, float]
    false_alarms: float

    @property
    def enough(self) -> int | None:
        """The fewest participants that reach the target power after correction, if any number does.

        The report calls an effect significant only after correction, so a study must be planned for that.
        """
        return next((size for size, share in self.corrected.items() if share >= TARGET), None)


class Power(NamedTuple):
    """A power analysis: the planned number of participants, the curves, and their assumptions."""

    planned: int
    curves: list[PowerCurve]
    assumptions: list[str]


def estimate_power(population: Population, participants: int, seed: int) -> Power | None:
    """Estimate the power of each test that a planted effect bears on. Return None if there is nothing to test."""
    if not population.planted:
        population = population.with_effects(*_assumed_effects(population))
    alpha, random = population.design.analysis.alpha, np.random.default_rng(seed)
    outcomes = {each.label: each for each, _, _ in population.planted}
    terms = [(label, term) for label, each in outcomes.items() for term in _planted_terms(population, each)]
    if not terms:
        return None

    def drawn(people: Population, size: int) -> dict[str, dict[str, Floats]]:
        return {label: p_values(people, each, size, random) for label, each in outcomes.items()}

    def share(label: str, term: str, size: int, level: float) -> float:
        return float(np.mean(by_size[size][label][term] < level))

    strict = {label: alpha / _family_size(population, each) for label, each in outcomes.items()}
    planned, sizes = _sizes(population, participants)
    by_size = {planned: drawn(population, planned)}
    for size in sizes:
        by_size[size] = by_size.get(size) or drawn(population, size)
        if all(share(label, term, size, strict[label]) >= CERTAIN for label, term in terms):
            break
    chance = drawn(population.with_effects(), planned)
    curves = [
        PowerCurve(
            label,
            term,
            {size: share(label, term, size, alpha) for size in sorted(by_size)},
            {size: share(label, term, size, strict[label]) for size in sorted(by_size)},
            float(np.mean(chance[label][term] < alpha)),
        )
        for label, term in terms
    ]
    return Power(planned, curves, list(_assumptions(population)))


def p_values(
    population: Population, outcome: Outcome, size: int, random: np.random.Generator, studies: int = STUDIES
) -> dict[str, Floats]:
    """Return each term's p in each of many simulated studies with `size` included participants."""
    layout = Layout.of(population.design, outcome)
    groups, at_once = np.arange(size) % len(layout.groups), max(1, VALUES_AT_ONCE // (size * len(layout.cells)))
    batches = defaultdict(list)
    for done in range(0, studies, at_once):
        crowd = SimulatedSample(population, random, groups, min(at_once, studies - done))
        for name, test in _tests(_values(crowd, outcome, layout), groups, outcome, layout):
            batches[name].append(test.p)
    return {name: np.concatenate(each) for name, each in batches.items()}


def _family_size(population: Population, outcome: Outcome) -> int:
    """Return the number of tests in the family within which the report corrects this outcome's."""
    design = population.design
    tested = tested_outcomes(design, design.analysis, population.source)
    tested = [(each, primary) for each, primary in tested if primary or each.name != POINTS]
    layouts = [(each, Layout.of(design, each)) for each, primary in tested if primary == ((outcome, True) in tested)]
    counts = (
        len(layout.pairs) * 2 ** len(layout.between) if each.kind == "side" else 2 ** len(layout.factors) - 1
        for each, layout in layouts
    )
    return max(1, sum(counts))


def _assumptions(population: Population) -> Iterator[str]:
    for outcome, when, shift in population.planted:
        where = " and ".join(f"{factor} is {level}" for factor, level in when.items())
        yield f"{outcome.label} shifts by {shift:g} where {where}."
    settings = population.settings
    yield (
        f"Standard deviations, in points of seven: {settings.participant_sd:g} between participants, "
        f"{settings.occasion_sd:g} between one participant's conditions, {settings.answer_sd:g} between answers."
    )


def _values(crowd: SimulatedSample, outcome: Outcome, layout: Layout) -> Floats:
    """Draw an array of studies by participants by cells or pairs, averaged over clips as `sample_of` does."""
    block, clips = outcome.block, range(max(1, len(outcome.block.items)))

    def met(cell: Levels) -> list[Levels]:
        return [group | cell for group in layout.groups]

    def draw(cell: Levels) -> Iterator[Floats]:
        if outcome.kind == "measure":
            yield crowd.behave(block, outcome.name, met(cell))
        for question, is_reversed in (item for _ in clips for item in outcome.items):
            given = crowd.rate(block, question, met(cell))
            yield question.points + 1 - given if is_reversed else given

    if outcome.kind == "side":
        columns = [
            [crowd.compare(block, outcome.question, met(left), met(right)) for left, right in shown for _ in clips]
            for shown in _shown_pairs(layout)
        ]
    else:
        columns = [list(draw(cell)) for cell in layout.cells]
    return np.stack([np.mean(column, axis=0) for column in columns], axis=-1)


def _shown_pairs(layout: Layout) -> list[list[tuple[Levels, Levels]]]:
    """Return, for each of the layout's pairs, the pairs of cells that differ in only that."""
    shown: list[list[tuple[Levels, Levels]]] = [[] for _ in layout.pairs]
    for first, second in combinations(layout.cells, 2):
        if len(first.items() - second.items()) == 1:
            shown[layout.pair_of(first, second)[0]].append((first, second))
    return shown


def _tests(values: Floats, groups: Ints, outcome: Outcome, layout: Layout) -> Iterator[tuple[str, Test]]:
    if outcome.kind != "side":
        yield from ((test.named(), test) for test in anova(values, groups, layout)[1:])
        return
    for index, pair in enumerate(layout.pairs):
        tests = anova(values[..., [index]], groups, Layout(layout.between, {}))
        yield from ((test.named(pair.preference), test) for test in tests)


def _planted_terms(population: Population, outcome: Outcome) -> list[str]:
    """Return the terms that the planted effects bear on.

    They are those with an F above zero when each group is two people whose errors cancel.
    """
    layout = Layout.of(population.design, outcome)

    def shift(levels: Levels) -> float:
        planted = population.planted
        return sum(by for each, when, by in planted if each.label == outcome.label and when.items() <= levels.items())

    def row(group: Levels) -> list[float]:
        if outcome.kind != "side":
            return [shift(group | cell) for cell in layout.cells]
        return [sum(shift(group | b) - shift(group | a) for a, b in shown) for shown in _shown_pairs(layout)]

    means = np.array([row(group) for group in layout.groups])
    errors = np.random.default_rng(0).standard_normal(means.shape) * np.abs(means).max()
    tests = _tests(np.vstack([means + errors, means - errors]), np.tile(np.arange(len(means)), 2), outcome, layout)
    return [name for name, test in tests if test.f > 1e-12]


def _sizes(population: Population, participants: int) -> tuple[int, list[int]]:
    """Return the planned number, within what can be tested and simulated, and numbers that balance the design."""
    design = population.design
    groups = math.prod(len(factor.levels) for factor in design.factors_that_vary("between"))
    least, cycle = max(MIN_PARTICIPANTS, MIN_IN_A_GROUP * groups), slots_to_balance(design)
    most = max(least, MAX_CELLS_A_STUDY * groups // len(design.conditions))
    planned = min(max(participants, least), most)
    balanced = {math.ceil(size / cycle) * cycle for size in SIZES}
    return planned, sorted(size for size in balanced if least <= size <= most)


def _assumed_effects(population: Population) -> Iterator[Effect]:
    """Yield the effects to assume if the design names none.

    They are half a point on the first outcome that can differ, for each factor's last level.
    """
    design = population.design
    for outcome, _ in tested_outcomes(design, design.analysis, population.source):
        if outcome.name == POINTS:
            continue
        layout = Layout.of(design, outcome)
        span = range_of(outcome.question) if outcome.items else measure_range(outcome.block, outcome.name)
        shift, name = float(f"{ASSUMED_POINTS * span.point:.2g}"), f"{outcome.block.name}.{outcome.name}"
        if factors := layout.factors:
            yield from (Effect(outcome=name, when={each: factors[each][-1]}, shift=shift) for each in factors)
            return
