import sys
from base64 import b64decode

import pytest
from analysis_data import BETWEEN, COMMENT, GAME, PAIRS, RATING, WITHIN, planted, rehearse, write_study
from lxml import etree, html

from realact.base.errors import RunError
from realact.study.analysis import report

MARKUP = '<script>alert("$x^$")</script> {{ 7 * 7 }} & <img src=x>'


def page_of(data, folder):
    report.write_report(data, "study.toml", folder / "report.html")
    return html.parse(folder / "report.html").getroot()


def rows_under(page, caption):
    (table,) = page.xpath("//table[starts-with(caption, $caption)]", caption=caption)
    return [[cell.text_content().strip() for cell in row] for row in table.xpath("tbody/tr")]


def test_the_page_stands_alone_and_users_text_stays_text(tmp_path):
    rating = RATING.replace('"Warm"', f"'{MARKUP}'")
    path = write_study(tmp_path, WITHIN.replace("slow", '"慢"'), BETWEEN, rating, PAIRS, COMMENT, title=MARKUP)
    edits = (
        ("UPDATE answers SET text = ? WHERE question = 'comment'", MARKUP),
        ("UPDATE participants SET status = 'excluded', note = ? WHERE id = 'SIM001'", MARKUP),
    )
    page = page_of(rehearse(path, 12, *edits), tmp_path)
    assert page.findtext(".//h1") == MARKUP
    assert page.findtext(".//title").startswith("SIMULATED")
    assert not page.xpath("//script | //link")
    assert [f"excluded by the experimenter: {MARKUP}", "1", "SIM001"] in rows_under(page, "Exclusions")
    assert {row[1] for row in rows_under(page, "comment")} == {MARKUP}
    assert {link[1:] for link in page.xpath("//@href")} <= set(page.xpath("//@id"))
    figures = [source.removeprefix("data:image/svg+xml;base64,") for source in page.xpath("//@src")]
    assert ["慢" in "".join(etree.fromstring(b64decode(each)).itertext()) for each in figures] == [True, True]


def test_a_game_study_shows_its_effect_and_its_throws(tmp_path):
    fixed = 'settings.game.policy = "fixed"\nsettings.game.outcomes = ["visitor", "draw"]\n'
    plan = "[analysis]\nprimary = ['warmth']\n[simulate]\nunseen = 0.3\nmisread = 0"
    path = write_study(tmp_path, WITHIN, GAME + fixed, RATING, plan, planted("warmth", 2, pace="quick"))
    correction = "UPDATE rounds SET corrected_visitor = 'rock', corrected_winner = winner WHERE winner = 'draw'"
    data = rehearse(path, 12, correction)
    page = page_of(data, tmp_path)
    ((outcome, effect, _, df, p, _, _, significant),) = rows_under(page, "Primary")
    assert (outcome, effect, df, significant) == ("warmth", "pace", "1, 11", "yes")
    assert float(p.removeprefix("< ")) < 0.01
    for condition, throws, unseen, corrected, _, *shares in rows_under(page, "Throws"):
        missed = sum(not each.visitor and data.blocks[each.block].condition == condition for each in data.rounds)
        assert (int(throws), int(unseen.split()[0]), int(corrected.split()[0])) == (24 + missed, missed, 12)
        assert shares == ["50%", "0%", "50%"]
    assert "outcomes of 24 games were fixed" in page.text_content()


@pytest.mark.parametrize(
    ("participants", "edit", "words"),
    [
        (1, "SELECT 1", "it takes at least 3"),
        (3, "UPDATE participants SET status = 'active'", "Nobody is included"),
        (6, "UPDATE answers SET value = iif(question = 'attention_check', value, 1)", "no variance"),
        (6, "DELETE FROM answers", "there are 0"),
        (6, "DELETE FROM blocks WHERE condition = 'slow-none'", "no data"),
    ],
)
def test_thin_data_gives_words_and_no_nan(tmp_path, participants, edit, words):
    path = write_study(tmp_path, WITHIN, BETWEEN, RATING, PAIRS, "[simulate]\ninattentive = 0")
    text = page_of(rehearse(path, participants, edit), tmp_path).find(".//main").text_content()
    assert words in text
    assert not {"nan", "inf", "None"} & set(text.replace(",", " ").replace("(", " ").replace(")", " ").split())


def test_without_the_extra_it_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "jinja2", None)
    with pytest.raises(RunError, match=r'needs jinja2.*pip install ".\[report\]"'):
        report.check_extra()
