import re

import pandas as pd
import pytest
from analysis_data import BETWEEN, COMMENT, GAME, PAIRS, RATING, WITHIN, read_table, rehearse, write_study
from hypothesis import example, given
from hypothesis import strategies as st

from realact.base.errors import InputError
from realact.study.analysis.export import FILES, FORMATS, as_text, export, format_named

AWKWARD = 'Très "bien", 很好;\nsecond line\t😀'
FIXED = 'settings.game.policy = "fixed"\nsettings.game.outcomes = ["visitor"]\n'


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    troubles = "[simulate]\nunseen = 0.3\nmisread = 0.3\ninterrupted = 0.5\ndrop_out = 0.3"
    path = write_study(
        tmp_path_factory.mktemp("study"), WITHIN, BETWEEN, GAME + FIXED, RATING, PAIRS, COMMENT, troubles
    )
    return rehearse(path, 9, ("UPDATE answers SET text = ? WHERE question = 'comment'", AWKWARD))


def exported(data, folder, form="comma"):
    export(data, folder, FORMATS[form])
    return {name: read_table(path, FORMATS[form].separator) for name, path in FORMATS[form].files(folder).items()}


@pytest.mark.parametrize("form", FORMATS.values())
def test_pandas_reads_every_format_alike(data, tmp_path, form):
    export(data, tmp_path, form)
    files = form.files(tmp_path)
    tables = {name: pd.read_csv(files[name], sep=form.separator, decimal=form.decimal_mark) for name in FILES}
    assert all(path.read_bytes().startswith(b"\xef\xbb\xbf") for path in files.values())
    assert list(tables["participants"].participant) == list(data.participants)
    assert set(tables["participants"].comment.dropna()) == {AWKWARD}
    assert tables["ratings"].value.sum() == pytest.approx(sum(each.value or 0 for each in data.ratings))
    assert tables["ratings"].value.min() == -1
    assert tables["blocks"].distance_mean.between(1, 3).sum() == (tables["blocks"].seconds > 0).sum() > 0


def test_every_table_has_its_keys_and_the_codebook_has_every_column(data, tmp_path):
    tables = exported(data, tmp_path)
    codebook = tables.pop("codebook")
    for name, rows in tables.items():
        if name in ("results", "replies"):  # A game has none; test_quiz.py and test_asking.py check them.
            assert not rows
            continue
        assert list(rows[0])[:3] == ["source", "participant", "condition"]
        assert {row["source"] for row in rows} == {"simulated"}
        listed = [row["column"] for row in codebook if row["file"] == f"{name}.csv" and not row["value"]]
        assert listed == ["", *rows[0]]
    explained = {row["value"]: row["description"] for row in codebook}
    assert {row["question"] for row in tables["ratings"]} - explained.keys() == {"attention_check"}
    assert explained["warmth"] == "Mean of warm, (8 - cold)"


def test_a_corrected_throw_keeps_both_values_and_troubles_are_flagged(data, tmp_path):
    tables = exported(data, tmp_path)
    rounds = tables["rounds"]
    for flag in ("corrected", "unseen", "resumed", "included"):
        assert {row[flag] for row in rounds} == {"0", "1"}
    for row in rounds:
        assert (row["visitor"] != row["sensed_visitor"]) == (row["corrected"] == "1")
        assert row["sensed_winner"] == ("" if row["unseen"] == "1" else "visitor")
        assert row["rigged"] == "1"
        assert row["included"] == "0" or (row["block_status"], row["unseen"]) == ("complete", "0")
    assert {row["rigged"] for row in tables["ratings"]} == {"0"}


def test_a_pair_says_which_level_was_chosen(data, tmp_path):
    for row in (row for row in exported(data, tmp_path)["ratings"] if row["question"] == "warmer"):
        side = {"-1": row["condition"], "0": "", "1": row["right_condition"]}[row["value"]]
        assert (row["compared"], row["chosen"]) == ("pace", side.split("-")[0])


def test_users_names_never_replace_a_fixed_column(tmp_path):
    path = write_study(tmp_path, WITHIN.replace("pace", "condition"), COMMENT.replace("comment", "participant"))
    tables = exported(rehearse(path, 1), tmp_path)
    (who,) = tables["participants"]
    assert (who["participant"], who["answer_participant"]) == ("SIM001", "A simulated answer.")
    assert "factor_condition" in tables["ratings"][0]


def test_free_text_never_becomes_a_formula(tmp_path):
    typed = "=SUM(A1:A9)"
    edits = ("UPDATE answers SET text = ?", typed), ("UPDATE participants SET status = 'dropped', note = ?", typed)
    tables = exported(rehearse(write_study(tmp_path, COMMENT), 1, *edits), tmp_path)
    assert tables["ratings"][0]["text"] == tables["participants"][0]["comment"] == f"'{typed}"


@pytest.mark.parametrize("text", ["2,-1", "3;-1;+2", "-1", "+0,5", "Good:\n- calm\n- kind!", "(so),-1"])
def test_numbers_and_lists_are_exported_as_typed(text):
    assert as_text(text) == text


@given(st.text("=+-@ ,;\t\r\n\"'a1(|\0"))
@example("a;-1,2+cmd|x")
@example('"=')
def test_no_separator_finds_a_formula_in_text(text):
    safe = as_text(text)
    assert not re.match(r'\s*"*[-=+@]', safe) or re.fullmatch("[-+][1,]+", safe)
    assert not re.search('[,;\t\r\n]"*([=@]|[-+].*[(|])', safe, re.DOTALL)
    assert safe.replace("'", "") == text.replace("'", "").replace("\0", " ")


def test_separators_by_name_or_sign():
    assert format_named(";") == format_named("Semicolon") == FORMATS["semicolon"]
    assert format_named("\\t") == format_named("\t") == FORMATS["tab"]
    with pytest.raises(InputError, match="comma, semicolon, tab"):
        format_named("|")
