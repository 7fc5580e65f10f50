"""Semantic differentials, shuffled items and the Godspeed scales, from the design to the tables."""

import pytest
from analysis_data import read_table, rehearse, write_study

from realact.base.errors import InputError
from realact.study.analysis.export import export
from realact.study.analysis.report import write_report
from realact.study.study import Study

PAGE = '[[blocks]]\nname = "ask"\nquestionnaires = ["page"]\n[questionnaires.page]\n'
GODSPEED = (
    PAGE + 'based_on = "godspeed"\nshuffle = true\nquestions = [{ name = "remark", kind = "text", text = "Well?" }]'
)


def test_the_godspeed_scales_are_scored_explained_and_credited(tmp_path):
    data = rehearse(write_study(tmp_path, GODSPEED), 1, "UPDATE answers SET value = 4 WHERE value IS NOT NULL")
    page = data.design.questionnaires["page"]
    assert [len(items) for items in page.scores.values()] == [5, 6, 5, 5, 3]
    export(data, tmp_path)
    assert read_table(tmp_path / "participants.csv")[0]["likeability"] == "4"
    codebook = {row["value"]: row for row in read_table(tmp_path / "codebook.csv")}
    assert codebook["anthropomorphism1"]["coding"] == "1 = Fake; 5 = Natural"
    assert codebook["anthropomorphism1"]["description"] == "Fake \N{EN DASH} Natural"
    assert "Bartneck" in codebook["page"]["description"]
    write_report(data, "study.toml", tmp_path / "report.html")
    assert "Bartneck" in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_each_participant_has_an_order_of_their_own_and_the_tables_give_it(tmp_path):
    data = rehearse(write_study(tmp_path, GODSPEED), 2)
    export(data, tmp_path)
    answers = sorted(
        (row for row in read_table(tmp_path / "ratings.csv") if row["position"]), key=lambda row: int(row["position"])
    )
    orders = [[row["question"] for row in answers if row["participant"] == code] for code in data.participants]
    assert orders == [[each.name for each in data.design.questions_for(code, "page")] for code in data.participants]
    assert orders[0] != orders[1] and sorted(orders[0]) == sorted(data.design.questions)
    assert orders[0][-1] == orders[1][-1] == "remark"


@pytest.mark.parametrize("question", ["", ', poles = ["Cold"]', ', poles = ["Cold", "Warm"], kind = "number"'])
def test_a_question_needs_text_or_two_poles(tmp_path, question):
    with pytest.raises(InputError, match="poles"):
        Study(write_study(tmp_path, PAGE + f'questions = [{{ name = "warm"{question} }}]'))
