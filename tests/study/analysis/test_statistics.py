"""The statistics against R, statsmodels and SciPy."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from statsmodels.formula.api import ols
from statsmodels.stats.anova import AnovaRM, anova_lm

from realact.base.dice import Dice
from realact.study.analysis.anova import anova, difference, eta_squared_interval, mean_estimate
from realact.study.analysis.layout import Layout, LevelPair, OutcomeSample
from realact.study.analysis.mixed import mixed_model

G, U, V = {"g": ("a", "b", "c")}, {"u": ("x", "y")}, {"v": ("p", "q", "r")}
MIXED = Layout(G, U | V)

# R 4.2.2, afex 1.2.1: aov_ez("id", "y", d, between = "g", within = c("u", "v"), anova_table = list(es = "pes"))
AFEX = {
    "g": (2, 18, 0.35078394, 0.037513853, 0.70884354111),
    "u": (1, 18, 23.81206718, 0.569502270, 0.00012051933),
    "g:u": (2, 18, 2.15566104, 0.193234720, 0.14478540866),
    "v": (1.4724269, 26.503684, 2.30323412, 0.113441736, 0.13140754673),
    "g:v": (2.9448537, 26.503684, 0.59685601, 0.062192869, 0.61969871982),
    "u:v": (1.5242184, 27.435931, 0.93386785, 0.049322614, 0.38162430934),
    "g:u:v": (3.0484368, 27.435931, 0.32623070, 0.034979909, 0.80940758349),
}
# lme4 1.1.31 with lmerTest: F and p of anova(lmer(y ~ g * u * v + (1 | id) + (1 | id:u) + (1 | id:v), d), type = 3)
LMER = {
    "g": (0.31225770, 0.73566288),
    "u": (25.50242291, 0.000096714879),
    "v": (3.12423496, 0.056003582),
    "g:u": (1.63338521, 0.22431451),
    "g:v": (0.64425859, 0.63447718),
    "u:v": (2.21825068, 0.12588745),
    "g:u:v": (0.99118686, 0.42706000),
}


@pytest.fixture
def sample():
    """Unequal groups, and no sphericity."""
    dice, groups = Dice("reference"), np.repeat([0, 1, 2], [5, 7, 9])
    own = np.array([[dice.uniform(-1, 1) for _ in range(10)] for _ in groups])
    u, v = np.divmod(np.arange(6), 3)
    values = 4 + own[:, :6] + own[:, [6]] + own[:, [7]] * u + own[:, [8]] * v + 0.5 * u + 0.2 * np.outer(groups, v)
    return OutcomeSample(values.round(3), groups)


def by_term(tests):
    return {":".join(test.term): test for test in tests if test.term}


def long(sample, layout):
    return pd.DataFrame(
        {"id": row, **layout.groups[group], **cell, "y": sample.values[row, column]}
        for row, group in enumerate(sample.groups)
        for column, cell in enumerate(layout.cells)
    )


def test_a_mixed_design_agrees_with_afex(sample):
    tests = by_term(anova(*sample, MIXED))
    assert tests.keys() == AFEX.keys()
    for term, test in tests.items():
        ours = test.df * test.epsilon, test.error_df * test.epsilon, test.f, test.partial_eta_squared, test.p
        assert list(map(float, ours)) == pytest.approx(AFEX[term], rel=1e-6)


def test_the_mixed_model_agrees_with_lmer(sample):
    sample.values.flat[::17] = np.nan
    tests = by_term(mixed_model(sample, MIXED, anova(*sample.complete(), MIXED)[1:]))
    for term, (f, p) in LMER.items():
        assert tests[term].f == pytest.approx(f, rel=1e-3)
        assert p - 0.06 < tests[term].p < p + 0.04
        assert p > 0.2 or tests[term].p >= p


def test_the_mixed_model_fits_variances_of_zero_and_keeps_its_false_alarms_down():
    random, layout, ps = np.random.default_rng(0), Layout({}, U | {"w": ("m", "n")}), []
    for _ in range(200):
        values = random.standard_normal((24, 1)) * random.integers(2) + random.standard_normal((24, 4))
        values[random.random(values.shape) < 0.1] = np.nan
        gappy = OutcomeSample(values, np.zeros(24, dtype=np.intp))
        ps += [test.p for test in mixed_model(gappy, layout, anova(*gappy.complete(), layout)[1:])]
    assert 0.015 < np.mean(np.array(ps) < 0.05) < 0.065


def test_repeated_measures_agree_with_statsmodels(sample):
    layout, one_group = Layout({}, U | V), OutcomeSample(sample.values, 0 * sample.groups)
    theirs = AnovaRM(long(one_group, layout), "y", "id", ["u", "v"]).fit().anova_table
    for term, test in by_term(anova(*one_group, layout)).items():
        assert [float(test.f), test.df, test.error_df] == pytest.approx(list(theirs.loc[term])[:3])


def test_unequal_groups_agree_with_statsmodels(sample):
    layout, people = Layout(G | U, {}), OutcomeSample(sample.values[:, :1], np.arange(21) % 6)
    theirs = anova_lm(ols("y ~ C(g, Sum) * C(u, Sum)", long(people, layout)).fit(), typ=3).iloc[1:4]
    ours = anova(*people, layout)[1:]
    assert [float(test.f) for test in ours] == pytest.approx(list(theirs["F"]))
    assert [float(test.p) for test in ours] == pytest.approx(list(theirs["PR(>F)"]))


def test_differences_and_intervals_agree_with_scipy(sample):
    first, second = sample.values[:, 0], sample.values[:, 3]
    in_two = (sample.groups == 2).astype(np.intp)
    pair = LevelPair("u", "x", "y")
    paired = difference(OutcomeSample(sample.values[:, [0, 3]], 0 * in_two), Layout({}, U), pair, 0.05)
    apart = difference(OutcomeSample(sample.values[:, :1], in_two), Layout(U, {}), pair, 0.05)
    for ours, theirs in (
        (paired, stats.ttest_rel(second, first)),
        (apart, stats.ttest_ind(first[in_two == 1], first[in_two == 0])),
        (mean_estimate(first, 0.05), stats.ttest_1samp(first, 0)),
    ):
        assert ours.mean[1:] == pytest.approx(tuple(theirs.confidence_interval()))
    assert paired.standardised == pytest.approx((second - first).mean() / (second - first).std(ddof=1))


def test_the_interval_of_eta_squared_leaves_zero_just_when_the_test_is_significant(sample):
    test = by_term(anova(*sample, MIXED))["u"]
    critical = stats.f.isf(0.05, 1, 18)
    assert eta_squared_interval(test._replace(f=critical * 0.99), 0.05).low == 0
    assert eta_squared_interval(test._replace(f=critical * 1.01), 0.05).low > 0
    for f in (0, 1e-9, 24, 1e5, 1e13):
        size = eta_squared_interval(test._replace(f=np.float64(f)), 0.05)
        assert 0 <= size.low <= size.high <= 1
    high = eta_squared_interval(test, 0.05).high
    assert stats.ncf.cdf(test.f, 1, 18, 18 * high / (1 - high)) == pytest.approx(0.05)


def test_many_studies_at_once_give_what_each_gives_alone(sample):
    studies = np.stack([sample.values, sample.values[::-1] ** 2])
    together = anova(studies, sample.groups, MIXED)
    for index, values in enumerate(studies):
        alone = anova(values, sample.groups, MIXED)
        assert [test.p[index] for test in together] == pytest.approx([float(test.p) for test in alone])
