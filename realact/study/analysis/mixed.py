"""The linear mixed model, for when some participants lack some cells and an ANOVA would have to drop them.

statsmodels's MixedLM can fail when a variance is estimated as zero, which is common in small studies. So the
restricted likelihood is maximised here, with zero as a bound.
"""

from typing import NamedTuple

import numpy as np
from scipy import optimize

from realact.study.analysis.anova import Test, contrasts, terms_of
from realact.study.analysis.layout import Floats, Layout, OutcomeSample

MAX_CELLS = 32
MAX_RATIO = 1e6
"""Of a random effect's variance to the residual's."""


class _Fit(NamedTuple):
    deviance: float
    effects: Floats
    covariance: Floats


def mixed_model(sample: OutcomeSample, layout: Layout, complete_cases: list[Test]) -> list[Test] | None:
    """Return Wald F tests after a REML fit, or None if there is no fit.

    Each participant has a random intercept and a random slope for each within-participant term but the highest,
    which is the residual. Infinite degrees of freedom would make p too small in small studies, so the tests keep
    those of the ANOVA of the `complete_cases`.
    """
    fixed = {
        between + within: np.kron(contrasts(layout.between, between), contrasts(layout.within, within))
        for between in terms_of(layout.between)
        for within in terms_of(layout.within)
    }
    by_group = np.hstack(list(fixed.values())).reshape(len(layout.groups), len(layout.cells), -1)
    random = [contrasts(layout.within, term) for term in terms_of(layout.within)][:-1]
    fit = _reml(sample.values, by_group[sample.groups], np.array([each @ each.T for each in random]))
    if fit is None:
        return None
    owners = [term for term, columns in fixed.items() for _ in columns.T]

    def retested(test: Test) -> Test:
        own = [index for index, term in enumerate(owners) if term == test.term]
        effects, covariance = fit.effects[own], fit.covariance[np.ix_(own, own)]
        return test._replace(f=np.asarray(effects @ np.linalg.solve(covariance, effects) / test.df))

    return [retested(test) for test in complete_cases]


def _reml(values: Floats, fixed: Floats, shapes: Floats) -> _Fit | None:
    """Fit the model by restricted maximum likelihood, or return None.

    `fixed` is participants by cells by effects, and `shapes` has each random effect's covariance over the cells.

    A gap becomes a row of zeros with a variance of its own, which adds nothing to the likelihood.
    """
    present, size = ~np.isnan(values), fixed.shape[-1]
    columns = np.dstack([fixed, np.nan_to_num(values)]) * present[..., None]
    both_present, df = present[:, :, None] & present[:, None, :], int(present.sum()) - size

    def fit(logs: Floats) -> _Fit:
        spread = np.eye(values.shape[1]) + both_present * np.tensordot(np.expm1(logs), shapes, 1)
        products = np.tensordot(columns, np.linalg.solve(spread, columns), ([0, 1], [0, 1]))
        information, evidence = products[:size, :size], products[:size, size]
        effects = np.linalg.solve(information, evidence)
        squares = products[size, size] - effects @ evidence
        deviance = np.linalg.slogdet(spread)[1].sum() + np.linalg.slogdet(information)[1] + df * np.log(squares)
        return _Fit(float(deviance), effects, np.linalg.inv(information) * squares / df)

    start, bounds = np.ones(len(shapes)), [(0, np.log(MAX_RATIO))] * len(shapes)
    try:
        with np.errstate(invalid="ignore", divide="ignore"):
            best = optimize.minimize(lambda logs: fit(logs).deviance, start, jac="3-point", bounds=bounds)
    except np.linalg.LinAlgError:
        return None
    return fit(best.x) if best.success and np.isfinite(best.fun) else None
