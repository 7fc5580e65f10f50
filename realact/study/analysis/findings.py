"""Picks the analysis that fits each outcome, and says so when the data allows none."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np

from realact.study.analysis import mixed
from realact.study.analysis.anova import (
    Estimate,
    Interval,
    Test,
    anova,
    difference,
    estimate,
    eta_squared_interval,
    mean_estimate,
)
from realact.study.analysis.dataset import Dataset, grouped
from realact.study.analysis.layout import Layout, LevelPair, Levels, OutcomeSample, observations, pairs_of, sample_of
from realact.study.analysis.outcomes import Outcome, tested_outcomes

MIN_IN_A_GROUP = 2
MIN_PARTICIPANTS = 3
MAX_COMPARED_LEVELS = 8
UNEQUAL_SIZES, UNEQUAL_VARIANCES = 1.5, 4


@dataclass(slots=True)
class EffectResult:
    """The test and the size of one effect.

    `holm` is p corrected for all the tests of its family: those of the primary outcomes, or all the others.
    """

    name: str
    test: Test
    size: Interval
    holm: float = np.nan


@dataclass(slots=True)
class Cell:
    """The number of values in one combination of levels, and their estimated mean."""

    levels: Levels
    n: int
    estimate: Estimate | None


@dataclass(slots=True)
class PairComparison:
    """A comparison of two levels of a factor.

    `votes` are the answers for the first level, for neither and for the second, if clips were compared.
    """

    pair: LevelPair
    n: int
    estimate: Estimate | None
    votes: tuple[int, ...] = ()


@dataclass(slots=True)
class Finding:
    """The analysis of one outcome: its method, means, comparisons, tests and notes."""

    outcome: Outcome
    layout: Layout
    sample: OutcomeSample
    primary: bool
    method: str = ""
    cells: list[Cell] = field(default_factory=list)
    comparisons: list[PairComparison] = field(default_factory=list)
    results: list[EffectResult] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def findings_of(data: Dataset, source: str) -> list[Finding]:
    """Analyse each tested outcome, and return the primary ones first. `source` names the design's file."""
    findings = []
    for outcome, primary in tested_outcomes(data.design, data.plan, source):
        layout = Layout.of(data.design, outcome)
        finding = Finding(outcome, layout, sample_of(data, outcome, layout), primary)
        if outcome.kind == "side":
            analyse_pairs(finding, observations(data, outcome, layout), data.plan.alpha)
        else:
            analyse(finding, data.plan.alpha)
        if len(finding.sample.values) or finding.primary or outcome.kind != "measure":
            findings.append(finding)
    for family in grouped(findings, lambda finding: finding.primary).values():
        _correct([result for finding in family for result in finding.results])
    return findings


def analyse(finding: Finding, alpha: float) -> None:
    layout, sample, complete = finding.layout, finding.sample, finding.sample.complete()
    for index, cell in enumerate(layout.cells):
        column = sample.column(index)
        for number, group in enumerate(layout.groups):
            values = column.values[column.groups == number, 0]
            finding.cells.append(Cell(group | cell, len(values), mean_estimate(values, alpha) if len(values) else None))
    if not layout.factors:
        finding.notes.append("There are no conditions to compare this in.")
        return
    if obstacle := too_few(complete, layout):
        finding.notes.append(obstacle)
        return
    finding.method = _anova_name(layout)
    tests = anova(complete.values, complete.groups, layout)[1:]
    if len(complete.values) < len(sample.values):
        tests = _with_gaps(finding, tests)
    _add_results(finding, ((test.named(), test) for test in tests), alpha)
    for pair in pairs_of({name: each for name, each in layout.factors.items() if len(each) <= MAX_COMPARED_LEVELS}):
        finding.comparisons.append(
            PairComparison(pair, len(complete.values), difference(complete, layout, pair, alpha))
        )
    _warn_of_unequal_groups(finding, complete)


def analyse_pairs(finding: Finding, votes: Iterable[tuple[str, int, float]], alpha: float) -> None:
    """Test each participant's mean vote against 0, since one person's answers are not independent."""
    groups_only, by_column = Layout(finding.layout.between, {}), grouped(votes, lambda vote: vote[1])
    finding.method = "One-sample test of each participant's mean preference"
    for index, pair in enumerate(finding.layout.pairs):
        column, given = finding.sample.column(index), [vote for _, _, vote in by_column[index]]
        comparison = PairComparison(pair, len(column.values), None, tuple(given.count(side) for side in (-1, 0, 1)))
        finding.comparisons.append(comparison)
        if obstacle := too_few(column, groups_only):
            finding.notes.append(obstacle)
            continue
        evenly = np.full(len(groups_only.groups), 1 / len(groups_only.groups))
        comparison.estimate = estimate(column.values[:, 0], column.groups, evenly, alpha)
        tests = anova(column.values, column.groups, groups_only)
        _add_results(finding, ((test.named(pair.preference), test) for test in tests), alpha)


def too_few(complete: OutcomeSample, layout: Layout) -> str | None:
    """Return a note if there are too few participants to test, or else None."""
    counts = np.bincount(complete.groups, minlength=len(layout.groups))
    who = "participants with a value in every condition" if layout.within else "participants"
    if len(complete.groups) < MIN_PARTICIPANTS:
        return f"Not tested: it takes at least {MIN_PARTICIPANTS} {who}, and there are {len(complete.groups)}."
    if counts.min() < MIN_IN_A_GROUP:
        group = "-".join(layout.groups[counts.argmin()].values())
        return f"Not tested: each group needs at least {MIN_IN_A_GROUP} {who}, and {group} has {counts.min()}."
    return None


def _anova_name(layout: Layout) -> str:
    shape = " \N{MULTIPLICATION SIGN} ".join(str(len(each)) for each in layout.factors.values())
    kind = "between-subjects" if not layout.within else "mixed-design" if layout.between else "repeated-measures"
    return f"{shape if len(layout.factors) > 1 else 'One-way'} {kind} ANOVA"


def _with_gaps(finding: Finding, tests: list[Test]) -> list[Test]:
    sample, layout = finding.sample, finding.layout
    whole = len(sample.complete().values)
    gaps = f"{len(sample.values) - whole} of {len(sample.values)} participants lack a value in some condition"
    can_fit = len(layout.cells) <= mixed.MAX_CELLS and all(np.isfinite(test.f) for test in tests)
    refitted = mixed.mixed_model(sample, layout, tests) if can_fit else None
    if refitted is None:
        finding.notes.append(f"{gaps}, and no mixed model could be fitted, so the tests use only the other {whole}.")
        return tests
    finding.method = "Linear mixed model"
    finding.notes.append(f"{gaps}. The model uses all that they gave; the differences use only the other {whole}.")
    return refitted


def _add_results(finding: Finding, tests: Iterable[tuple[str, Test]], alpha: float) -> None:
    for name, test in tests:
        if np.isfinite(test.f):
            finding.results.append(EffectResult(name, test, eta_squared_interval(test, alpha)))
        else:
            finding.notes.append(f"{name} is not tested: participants do not differ in it, so there is no variance.")


def _warn_of_unequal_groups(finding: Finding, complete: OutcomeSample) -> None:
    groups = [complete.values[complete.groups == number] for number in range(len(finding.layout.groups))]
    sizes, variances = [len(each) for each in groups], [each.var(axis=0, ddof=1).mean() for each in groups]
    if max(sizes) >= UNEQUAL_SIZES * min(sizes) and max(variances) > UNEQUAL_VARIANCES * min(variances):
        finding.notes.append("The groups differ much in both size and variance, so these p values are not reliable.")


def holm(p: Sequence[float]) -> list[float]:
    """Correct a family of p values by Holm's step-down method, keeping their order."""
    order = np.argsort(p)
    stepped = np.maximum.accumulate(np.sort(p) * np.arange(len(p), 0, -1))
    return [min(1.0, float(each)) for each in stepped[np.argsort(order)]]


def _correct(family: Sequence[EffectResult]) -> None:
    for result, p in zip(family, holm([float(result.test.p) for result in family]), strict=True):
        result.holm = p
