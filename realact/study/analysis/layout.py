"""Arranges an outcome's values for testing: a row for each participant, a column for each cell."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from itertools import combinations, product
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from realact.study.analysis.dataset import Dataset
from realact.study.analysis.outcomes import Outcome
from realact.study.design import Design

Floats = NDArray[np.float64]
Ints = NDArray[np.intp]
Levels = dict[str, str]
Factors = dict[str, tuple[str, ...]]


class LevelPair(NamedTuple):
    """Two levels of a factor. A difference or a preference is positive if `second` has more."""

    factor: str
    first: str
    second: str

    @property
    def preference(self) -> str:
        return f"{self.factor}: {self.second} over {self.first}"


@dataclass(frozen=True)
class Layout:
    """The factors by which an outcome is tested.

    `groups` combine the levels that vary between participants, and `cells` those that vary within.
    """

    between: Factors
    within: Factors

    @classmethod
    def of(cls, design: Design, outcome: Outcome) -> Self:
        between = {factor.name: tuple(factor.levels) for factor in design.factors_that_vary("between")}
        within = {factor.name: tuple(factor.levels) for factor in design.factors_that_vary("within")}
        return cls(between, within if outcome.in_conditions else {})

    @property
    def factors(self) -> Factors:
        return self.between | self.within

    @cached_property
    def groups(self) -> list[Levels]:
        return _combined(self.between)

    @cached_property
    def cells(self) -> list[Levels]:
        return _combined(self.within)

    @cached_property
    def pairs(self) -> list[LevelPair]:
        """The pairs of levels that are compared side by side."""
        return pairs_of(self.within)

    def group_of(self, levels: Mapping[str, str]) -> int:
        return self.groups.index({name: levels[name] for name in self.between})

    def cell_of(self, levels: Mapping[str, str]) -> int:
        return self.cells.index({name: levels[name] for name in self.within})

    def pair_of(self, left: Levels, right: Levels) -> tuple[int, int]:
        """Return the column of two clips that differ in one factor, and a sign.

        The sign is 1 if the factor's second level is on the right, else -1.
        """
        factor = next(name for name in self.within if left[name] != right[name])
        first, second = sorted((left[factor], right[factor]), key=self.within[factor].index)
        return self.pairs.index(LevelPair(factor, first, second)), 1 if right[factor] == second else -1


class OutcomeSample(NamedTuple):
    """The values of one outcome.

    `values` is participants by cells (or by pairs), with NaN for gaps. `groups` has each participant's group.
    """

    values: Floats
    groups: Ints

    def rows(self, chosen: NDArray[np.bool_]) -> "OutcomeSample":
        return OutcomeSample(self.values[chosen], self.groups[chosen])

    def complete(self) -> "OutcomeSample":
        return self.rows(~np.isnan(self.values.sum(axis=1)))

    def column(self, index: int) -> "OutcomeSample":
        return OutcomeSample(self.values[:, [index]], self.groups).complete()


def pairs_of(factors: Factors) -> list[LevelPair]:
    return [LevelPair(name, *two) for name, levels in factors.items() for two in combinations(levels, 2)]


def observations(data: Dataset, outcome: Outcome, layout: Layout) -> Iterable[tuple[str, int, float]]:
    """Yield the participant, column and value of everything that counts.

    A side becomes a vote for the pair's second level.
    """

    def levels(condition: str | None) -> Levels:
        return data.design.conditions[condition].levels if condition in data.design.conditions else {}

    taken = (
        [
            (block, block.condition, None, data.measure(block, outcome.name))
            for block in data.counted_blocks
            if block.name == outcome.block.name
        ]
        if outcome.kind == "measure"
        else [
            (each.block, each.condition, each.trial.right_condition if each.trial else None, each.value)
            for each in data.counted_ratings[outcome.block.name, outcome.name]
        ]
    )
    for block, condition, right, value in taken:
        if value is None or (layout.within and not levels(condition)):
            continue
        if outcome.kind == "side":
            column, sign = layout.pair_of(levels(condition), levels(right))
            yield block.participant, column, sign * value
        else:
            yield block.participant, layout.cell_of(levels(condition)), value


def sample_of(data: Dataset, outcome: Outcome, layout: Layout) -> OutcomeSample:
    """Return an outcome's values, with a row for each participant who has any.

    Several clips in one cell are averaged, since the participant is the unit.
    """
    row_of = {who.id: row for row, who in enumerate(data.included)}
    shape = len(row_of), len(layout.pairs if outcome.kind == "side" else layout.cells)
    totals, counts = np.zeros(shape), np.zeros(shape)
    for participant, column, value in observations(data, outcome, layout):
        totals[row_of[participant], column] += value
        counts[row_of[participant], column] += 1
    groups = [layout.group_of(data.design.conditions[who.order[0]].levels) for who in data.included]
    means = np.divide(totals, counts, out=np.full(shape, np.nan), where=counts > 0)
    return OutcomeSample(means, np.array(groups, dtype=np.intp)).rows(counts.sum(axis=1) > 0)


def _combined(factors: Factors) -> list[Levels]:
    return [dict(zip(factors, levels, strict=True)) for levels in product(*factors.values())]
