"""Which analysis each design gets, who counts, and what is said when nothing can be tested."""

import pytest
from analysis_data import BETWEEN, PAIRS, RATING, WITHIN, finding, planted, rehearse, write_study

from realact.base.errors import InputError
from realact.study.analysis import overview
from realact.study.analysis.findings import findings_of

ONCE = RATING.replace("each_condition = true", "")
IS_SLOW = "(SELECT condition = 'slow' FROM blocks WHERE id = block)"
THEIR_BLOCKS = "block IN (SELECT id FROM blocks WHERE participant = '{}' AND condition LIKE '%{}')"


@pytest.mark.parametrize(
    ("parts", "method", "terms"),
    [
        ((WITHIN, RATING), "One-way repeated-measures ANOVA", [("pace",)]),
        ((BETWEEN, RATING), "One-way between-subjects ANOVA", [("brief",)]),
        ((WITHIN, BETWEEN, ONCE), "One-way between-subjects ANOVA", [("brief",)]),
        ((WITHIN, BETWEEN, RATING), "mixed-design ANOVA", [("brief",), ("pace",), ("brief", "pace")]),
        ((RATING,), "", []),
    ],
)
def test_the_analysis_fits_the_design(tmp_path, parts, method, terms):
    found = finding(rehearse(write_study(tmp_path, *parts), 12), "warmth")
    assert found.method.endswith(method)
    assert [result.test.term for result in found.results] == terms
    assert {cell.n for cell in found.cells} == {4 if BETWEEN in parts else 12}


def test_a_score_reverses_its_items_and_needs_them_all(tmp_path):
    data = rehearse(
        write_study(tmp_path, WITHIN, RATING),
        2,
        "UPDATE answers SET value = iif(question = 'warm', 6, 3)",
        "UPDATE answers SET value = NULL WHERE id = 1",
    )
    assert [each.value for each in data.ratings if each.kind == "score"] == [None, 5.5, 5.5, 5.5]


@pytest.mark.parametrize(
    ("parts", "participants", "edits", "words"),
    [
        ((WITHIN,), 2, [], "at least 3 participants"),
        ((BETWEEN,), 5, [], "has 1"),
        ((BETWEEN,), 9, ["UPDATE participants SET status = 'excluded' WHERE conditions = 'full'"], "full has 0"),
        ((WITHIN,), 6, ["DELETE FROM blocks WHERE condition = 'slow'"], "there are 0"),
        ((WITHIN,), 6, ["UPDATE answers SET value = 4"], "no variance"),
        ((WITHIN,), 6, ["UPDATE answers SET value = 0"], "no variance"),
        ((WITHIN,), 6, [f"UPDATE answers SET value = 2 + {IS_SLOW} / 3.0 * (id % 2)"], "no variance"),
    ],
)
def test_what_cannot_be_tested_is_said_and_has_no_p(tmp_path, parts, participants, edits, words):
    found = finding(rehearse(write_study(tmp_path, *parts, RATING), participants, *edits), "warmth")
    assert words in found.notes[0]
    assert not found.results


def test_gaps_bring_in_the_mixed_model(tmp_path):
    path = write_study(tmp_path, WITHIN, RATING, planted("warmth", 2, pace="quick"))
    found = finding(rehearse(path, 12, "DELETE FROM answers WHERE " + THEIR_BLOCKS.format("SIM002", "slow")), "warmth")
    assert (found.method, [cell.n for cell in found.cells]) == ("Linear mixed model", [11, 12])
    assert "1 of 12 participants" in found.notes[0]
    assert found.results[0].test.p < 0.001
    assert found.results[0].test.error_df == 10


def test_each_exclusion_has_its_reason(tmp_path):
    plan = "[analysis]\nresumed = 'Exclude'\nexclude.sim001 = 'knew the aim'\n[simulate]\ninattentive = 0"
    data = rehearse(
        write_study(tmp_path, WITHIN, PAIRS, plan),
        7,
        "UPDATE participants SET status = 'dropped', note = 'felt ill' WHERE id = 'SIM002'",
        "UPDATE participants SET status = 'active' WHERE id = 'SIM003'",
        "UPDATE blocks SET resumed = 1 WHERE participant = 'SIM004'",
        "UPDATE answers SET value = 0 WHERE question = 'attention_check' AND block = 5",
    )
    assert data.exclusions == {
        "SIM001": "excluded by the analysis plan: knew the aim",
        "SIM002": "dropped out: felt ill",
        "SIM003": "has not finished",
        "SIM004": "resumed after a break-off",
        "SIM005": "failed attention checks",
    }
    assert finding(data, "warmer").comparisons[0].n == 2


def test_drop_outs_can_be_kept_and_broken_off_attempts_never_count(tmp_path):
    plan = "[analysis]\nunfinished = 'keep'\n[simulate]\ndrop_out = 0.5\ninterrupted = 0.3"
    data = rehearse(write_study(tmp_path, WITHIN, RATING, plan), 16, seed=1)
    assert {who.status for who in data.included} == {"complete", "dropped"}
    assert set(data.exclusions.values()) == {"finished no block"}
    found = finding(data, "warmth")
    assert found.method == "Linear mixed model"
    assert sum(cell.n for cell in found.cells) == sum(block.status == "complete" for block in data.blocks.values())


def test_a_preference_follows_the_level_and_not_the_side(tmp_path):
    path = write_study(tmp_path, WITHIN, PAIRS, "[simulate]\ninattentive = 0")
    answers = "UPDATE answers SET value = {} WHERE question = 'warmer'"
    quick = "(SELECT iif(right_condition = 'quick', 1, -1) FROM trials WHERE id = trial)"
    always_quick = finding(rehearse(path, 10, answers.format(quick), data=tmp_path / "a"), "warmer")
    assert always_quick.comparisons[0].votes == (0, 0, 20)
    assert "no variance" in always_quick.notes[0]
    always_right = finding(rehearse(path, 40, answers.format(1), data=tmp_path / "b"), "warmer")
    assert always_right.results[0].test.p > 0.05
    assert always_right.results[0].test.error_df == 39


def test_holm_corrects_primary_and_exploratory_tests_apart(tmp_path):
    path = write_study(tmp_path, WITHIN, RATING, "[analysis]\nprimary = ['Warm', 'rating.cold']")
    warm, cold, warmth = (each.results[0] for each in findings_of(rehearse(path, 10), "study.toml"))
    least = min(warm, cold, key=lambda result: result.test.p)
    assert least.holm == pytest.approx(min(1, 2 * least.test.p))
    assert warmth.holm == pytest.approx(warmth.test.p)


def test_an_unknown_primary_outcome_is_named(tmp_path):
    path = write_study(tmp_path, WITHIN, RATING, "[analysis]\nprimary = ['warmht']")
    with pytest.raises(InputError, match=r"study.toml: analysis.primary: .*did you mean 'warmth'"):
        findings_of(rehearse(path, 1), "study.toml")


def test_answers_on_an_earlier_scale_are_not_pooled(tmp_path):
    rehearse(write_study(tmp_path, WITHIN, RATING), 4)
    data = rehearse(write_study(tmp_path, WITHIN, RATING + "points = 5"), 6)
    assert [cell.n for cell in finding(data, "warmth").cells] == [6, 6]
    assert any("rescaled: 16" in caution for caution in overview.cautions(data))


def test_participants_of_removed_conditions_are_left_out(tmp_path):
    rehearse(write_study(tmp_path, WITHIN, RATING), 2)
    data = rehearse(write_study(tmp_path, WITHIN, BETWEEN, RATING), 6)
    assert list(data.exclusions) == ["SIM001", "SIM002"]
    assert len(finding(data, "warmth").sample.values) == 6
