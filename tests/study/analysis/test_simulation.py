"""Planted effects are found, chance is not, and the power estimate is that of the whole pipeline."""

from collections import Counter

import numpy as np
import pytest
from analysis_data import BETWEEN, GAME, PAIRS, RATING, WITHIN, finding, planted, population_of, rehearse, write_study
from statsmodels.stats.power import TTestPower
from support import ROOT

from realact.base.errors import InputError
from realact.study.analysis.findings import findings_of
from realact.study.analysis.power import estimate_power, p_values
from realact.study.analysis.simulation import StudySimulation
from realact.study.store import Store
from realact.study.study import Study

MANY = 200
QUESTIONS = ", ".join(f'{{ name = "q{number}", text = "?" }}' for number in range(MANY))
# Questions are drawn independently, so each is a study of its own.
MANY_STUDIES = RATING.split("questions =")[0] + f"questions = [{QUESTIONS}]"


def significant_share(data):
    return np.mean([result.test.p < 0.05 for each in findings_of(data, "study.toml") for result in each.results])


def test_planted_effects_are_recovered(tmp_path):
    effects = (
        planted("warmth", -0.8, pace="quick"),
        planted("warmth", 1, brief="Full"),
        planted("warmer", 1, pace="slow"),
    )
    data = rehearse(write_study(tmp_path, WITHIN, BETWEEN, RATING, PAIRS, *effects), 240)
    differences = {each.pair[1:]: each.estimate.mean.value for each in finding(data, "warmth").comparisons}
    expected = {("none", "some"): 0, ("none", "full"): 1, ("some", "full"): 1, ("slow", "quick"): -0.8}
    assert differences == pytest.approx(expected, abs=0.3)
    assert finding(data, "warmer").comparisons[0].estimate.mean.high < -0.3


def test_a_planted_response_time_comes_through_the_engine(tmp_path):
    data = rehearse(write_study(tmp_path, WITHIN, GAME, planted("response_seconds", 0.2, pace="slow")), 16)
    assert finding(data, "response_seconds").comparisons[0].estimate.mean.value == pytest.approx(-0.2, abs=0.07)


def test_with_no_effect_about_five_percent_of_stored_studies_are_significant(tmp_path):
    assert 0.03 < significant_share(rehearse(write_study(tmp_path, WITHIN, BETWEEN, MANY_STUDIES), 18)) < 0.07


@pytest.mark.parametrize("name", ["rps", "smile", "videos"])
def test_with_no_effect_five_percent_of_each_shipped_study_are_significant(name):
    population, random = population_of(ROOT / f"config/study-{name}.toml"), np.random.default_rng(0)
    for outcome, _, _ in population.planted:
        for p in p_values(population.with_effects(), outcome, 24, random, 4000).values():
            assert np.mean(p < 0.05) == pytest.approx(0.05, abs=0.012)


def test_power_is_that_of_stored_studies(tmp_path):
    path = write_study(tmp_path, WITHIN, MANY_STUDIES, *(planted(f"q{n}", 0.8, pace="quick") for n in range(MANY)))
    population = population_of(path)
    (p,) = p_values(population, population.outcomes[0], 16, np.random.default_rng(0)).values()
    assert significant_share(rehearse(path, 16)) == pytest.approx(np.mean(p < 0.05), abs=0.08)


def test_power_agrees_with_the_noncentral_t(tmp_path):
    path = write_study(tmp_path, WITHIN, GAME, planted("distance_mean", 0.1, pace="slow"))
    (curve,) = estimate_power(population_of(path), 20, seed=0).curves
    dz = 0.1 / (0.2 * np.sqrt(2 * (0.7**2 + 0.7**2)))
    assert curve.power == pytest.approx({size: TTestPower().power(dz, size, 0.05) for size in curve.power}, abs=0.035)
    corrected = {size: TTestPower().power(dz, size, 0.05 / 4) for size in curve.power}
    assert curve.corrected == pytest.approx(corrected, abs=0.035)
    assert corrected[curve.enough] > 0.78, "the number that it advises is enough for the report's own verdict"


def test_power_covers_the_terms_that_an_effect_bears_on(tmp_path):
    def terms(*parts):
        power = estimate_power(population_of(write_study(tmp_path, *parts)), 1, seed=0)
        return power and [curve.term for curve in power.curves]

    assert terms(WITHIN, BETWEEN, RATING, planted("warmth", 3, pace="slow")) == ["pace"]
    assert len(terms(WITHIN, BETWEEN, RATING, planted("warmth", 3, pace="slow", brief="none"))) == 3
    assert terms(WITHIN, PAIRS) == ["pace: quick over slow"]
    assert terms(RATING) is None


def test_drop_outs_are_replaced_and_the_seed_repeats(tmp_path):
    path = write_study(tmp_path, WITHIN, BETWEEN, RATING, "[simulate]\ndrop_out = 0.4")
    first, again, other = (rehearse(path, 12, seed=seed, data=tmp_path / str(n)) for n, seed in enumerate((1, 1, 2)))
    assert len(first.participants) > 12
    assert list(Counter(who.conditions for who in first.included).values()) == [2] * 6
    answers = [[each.value for each in data.ratings] for data in (first, again, other)]
    assert answers[0] == answers[1] != answers[2]


def test_yoked_smiles_are_rehearsed(tmp_path):
    data = rehearse(ROOT / "config/study-smile.toml", 3, data=tmp_path)
    yoked = [block for block in data.blocks.values() if block.yoked_to]
    assert len(yoked) >= 2
    assert all(block.character_smiles == data.blocks[block.yoked_to].character_smiles > 0 for block in yoked)


def test_simulated_participants_cannot_enter_real_data(tmp_path):
    path = write_study(tmp_path, RATING)
    with Store(tmp_path, "real", create=True) as store, pytest.raises(ValueError, match="simulated"):
        StudySimulation(Study(path), store, population_of(path), 0)


@pytest.mark.parametrize(
    ("effect", "words"),
    [
        (planted("warmht", 1, pace="slow"), r"effects\[1\].outcome: .*did you mean 'warmth'"),
        (planted("warmth", 1, pase="slow"), r"effects\[1\].when: .*did you mean 'pace'"),
        (planted("warmth", 1, pace="quik"), "did you mean 'quick'"),
        ("[simulate]\ndrop_out = 10", "simulate.drop_out: 10 is out of range"),
    ],
)
def test_a_mistaken_effect_is_explained(tmp_path, effect, words):
    with pytest.raises(InputError, match=words):
        population_of(write_study(tmp_path, WITHIN, RATING, effect))
