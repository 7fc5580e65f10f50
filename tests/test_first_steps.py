"""Checks what a newcomer meets first: the help, the names, a simulation's account, the tutorial and the settings."""

import shlex

import pytest
import write_settings
from support import ROOT, realact
from test_docs import blocks
from typer.main import get_command

from realact.app.account import MAX_LINES, VisitAccount
from realact.character.personality import Personality
from realact.cli.app import GROUPS, app
from realact.messages.outputs import Traits
from realact.messages.sensing import Cue
from realact.runtime.ports import Step

TUTORIAL = ROOT / "docs/tutorial.md"


def test_the_help_has_every_command_in_one_group():
    assert sorted(name for names in GROUPS.values() for name in names) == sorted(get_command(app).commands)
    assert "Set up an installation:\n  init " in realact("--help").stdout


@pytest.mark.parametrize(
    ("name", "code"), [("outgoing", "HEHS"), ("Excitable", "HELS"), (" reserved", "LEHS"), ("SHY", "LELS")]
)
def test_a_plain_name_is_its_type(name, code):
    assert Personality.parse(name) == Personality.parse(code)


def test_a_misspelt_name_is_corrected():
    with pytest.raises(ValueError, match="did you mean 'outgoing'"):
        Personality.parse("outgiong")


def test_an_account_tells_one_visit_and_counts_them_all():
    told = realact("simulate", "--personality", "LELS", "--duration", 90).stderr
    assert told.startswith("The character is shy.")
    assert (told.count("A visitor arrives."), told.count("Round 5: it throws")) == (1, 1)
    assert "In 90.0 s it had 2 visits" in told


def test_an_account_is_bounded_and_a_cues_name_cannot_control_the_terminal(capsys):
    account = VisitAccount()
    account.observe(Step(0.0, [], [Traits("character", (0, 0, 0.5, 0, 0)), *[Cue("a\x1b[2J\nb", 0.0)] * 1000]))
    account.close(1.0)
    told = capsys.readouterr().err
    assert told.count("a [2J b") == MAX_LINES
    assert "The visit goes on" in told
    assert "extraversion 0.5." in told


def test_the_tutorial_works_as_it_is_written(tmp_path):
    (_, gesture, site), (account, expected) = blocks(TUTORIAL, "toml"), blocks(TUTORIAL, "text")
    for name, text in {"tada.toml": gesture, "mine.toml": site, "mine.expect": expected}.items():
        (tmp_path / name).write_text(text, "utf-8")
    commands = [shlex.split(line)[1:] for line in "".join(blocks(TUTORIAL, "sh")).splitlines()]
    simulate, test = (words for words in commands if words[0] in ("simulate", "test"))
    assert realact(*simulate, cwd=tmp_path).stderr.startswith(account)
    realact(*test, cwd=tmp_path)
    (tmp_path / "mine.toml").write_text(site.replace("weight = 100", "weight = 0"), "utf-8")
    realact(*test, cwd=tmp_path, status=1)


def test_the_page_of_settings_is_the_codes():
    page = write_settings.PAGE.read_text("utf-8")
    assert write_settings.written(page) == page, "run python tools/write_settings.py"
    assert write_settings.unexplained(page) == []
    assert write_settings.written(page.replace("| `rounds` | `5`", "| `rounds` | `6`")) == page
