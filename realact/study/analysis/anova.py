"""Factorial ANOVA for any mix of between- and within-participant factors, and the estimates that go with it.

statsmodels has no ANOVA with both kinds of factor, and estimating power takes thousands at once. So this is the
textbook multivariate route: each within-participant term turns a row into contrast scores, which are then compared
between groups. Sums of squares are of type III, and every term has its own error.
"""

from collections.abc import Iterator
from functools import reduce
from itertools import combinations
from typing import NamedTuple

import numpy as np
from scipy import linalg, optimize, special

from realact.study.analysis.layout import Factors, Floats, Ints, Layout, LevelPair, Levels, OutcomeSample

Term = tuple[str, ...]
NO_VARIANCE = 1e-20
"""An error sum of squares below this share of the data's is rounding."""


class Test(NamedTuple):
    """The F test of a term. Each number has the leading axes of the values; `f` is NaN if nothing varies.

    `epsilon` is Greenhouse and Geisser's, by which `p` scales both degrees of freedom.
    """

    term: Term
    f: Floats
    df: int
    error_df: int
    epsilon: Floats

    def named(self, *subject: str) -> str:
        return " \N{MULTIPLICATION SIGN} ".join([*subject, *self.term])

    @property
    def p(self) -> Floats:
        return np.asarray(special.fdtrc(self.df * self.epsilon, self.error_df * self.epsilon, self.f))

    @property
    def partial_eta_squared(self) -> float:
        return float(self.f * self.df / (self.f * self.df + self.error_df))


class Interval(NamedTuple):
    """An estimate with its confidence limits, which are NaN if the data cannot give any."""

    value: float
    low: float
    high: float


class Estimate(NamedTuple):
    """An estimated mean with its confidence interval.

    `sd` is that of the participants' own values, pooled over groups. `p` tests the mean against 0.
    """

    mean: Interval
    sd: float
    p: float

    @property
    def standardised(self) -> float:
        return self.mean.value / self.sd if self.sd else np.nan


def terms_of(factors: Factors) -> Iterator[Term]:
    """Yield every term, from the empty one, which is the grand mean, to the highest interaction."""
    return (term for size in range(len(factors) + 1) for term in combinations(factors, size))


def contrasts(factors: Factors, term: Term) -> Floats:
    """Return orthonormal columns that span the term, with a row for each combination of levels."""
    parts = [
        linalg.helmert(len(levels), full=True)[slice(1, None) if name in term else slice(1)].T
        for name, levels in factors.items()
    ]
    start: Floats = np.ones((1, 1))
    return reduce(lambda product, part: np.kron(product, part), parts, start)


def anova(values: Floats, groups: Ints, layout: Layout) -> list[Test]:
    """Return the F test of every term, with the grand mean's first.

    `values` is (..., participants, cells) without gaps, and no group is empty.
    """
    counts = np.bincount(groups, minlength=len(layout.groups))
    averaging = np.eye(len(counts))[groups].T / counts[:, None]
    error_df, rounding = len(groups) - len(counts), NO_VARIANCE * (values**2).sum(axis=(-2, -1))
    tests = []
    for within in terms_of(layout.within):
        scores = values @ contrasts(layout.within, within)
        means, size = averaging @ scores, scores.shape[-1]
        residuals = scores - means[..., groups, :]
        spread = residuals.mT @ residuals
        error = np.linalg.trace(spread)
        error = np.where(error > rounding, error, np.nan)
        epsilon = error**2 / (size * (spread**2).sum(axis=(-2, -1)))
        for between in terms_of(layout.between):
            weights = contrasts(layout.between, between).T
            effects, df = weights @ means, len(weights) * size
            squares = (effects * (np.linalg.inv(weights / counts @ weights.T) @ effects)).sum(axis=(-2, -1))
            f = squares / df / (error / (error_df * size))
            tests.append(Test(between + within, f, df, error_df * size, epsilon))
    return sorted(tests, key=lambda test: len(test.term))


def eta_squared_interval(test: Test, alpha: float) -> Interval:
    """Return partial eta squared with its confidence interval, from the noncentral F.

    The level is 1 - 2 alpha: F is one-sided, so this is the interval that agrees with the test.
    """
    df, error_df, f = float(test.df * test.epsilon), float(test.error_df * test.epsilon), float(test.f)

    def limit(probability: float) -> float:
        def excess(noncentrality: float) -> float:
            return float(np.nan_to_num(special.ncfdtr(df, error_df, noncentrality, f))) - probability

        noncentrality = optimize.brentq(excess, 0, 100 * (f * df + 10)) if excess(0) > 0 else 0.0
        return float(noncentrality / (noncentrality + error_df))

    return Interval(test.partial_eta_squared, limit(1 - alpha), limit(alpha))


def estimate(scores: Floats, groups: Ints, weights: Floats, alpha: float) -> Estimate:
    """Estimate a weighted sum of the groups' mean scores, by Student's t. No group may be empty."""
    counts = np.bincount(groups, minlength=len(weights))
    means = np.bincount(groups, scores, len(weights)) / counts
    value, df, squares = float(weights @ means), len(scores) - len(weights), ((scores - means[groups]) ** 2).sum()
    if df < 1 or squares <= NO_VARIANCE * max((scores**2).sum(), 1):
        return Estimate(Interval(value, np.nan, np.nan), 0.0 if df else np.nan, np.nan)
    sd = float(np.sqrt(squares / df))
    error = sd * np.sqrt((weights**2 / counts).sum())
    margin = float(error * special.stdtrit(df, 1 - alpha / 2))
    return Estimate(Interval(value, value - margin, value + margin), sd, 2 * special.stdtr(df, -abs(value) / error))


def mean_estimate(values: Floats, alpha: float) -> Estimate:
    return estimate(values, np.zeros(len(values), dtype=np.intp), np.ones(1), alpha)


def difference(sample: OutcomeSample, layout: Layout, pair: LevelPair, alpha: float) -> Estimate:
    """Estimate the second level less the first, averaged over the other factors."""

    def weights(combined: list[Levels]) -> Floats:
        signs = {pair.first: -1.0, pair.second: 1.0, None: 1.0}
        unscaled = np.array([signs.get(levels.get(pair.factor), 0.0) for levels in combined])
        return np.asarray(unscaled / np.count_nonzero(unscaled > 0))

    return estimate(sample.values @ weights(layout.cells), sample.groups, weights(layout.groups), alpha)
