"""Checks that the manual's examples run, its commands and settings exist, and its links resolve."""

import re
import shlex
import shutil
import tomllib

import draw_states
import pytest
from support import ROOT, realact
from typer.main import get_command

import realact as package
from realact.cli.app import app
from realact.site.loading import SiteConfig

PAGES = [ROOT / "README.md", ROOT / "CONTRIBUTING.md", *sorted((ROOT / "docs").rglob("*.md"))]
COMMANDS = get_command(app)
# These need pytest or a running stage, and run in the tests of those.
NEEDS_MORE = re.compile("def test_|ws_connect|realact[.]connect")


def text(page):
    return page.read_text("utf-8")


def blocks(page, language):
    found = re.findall(r"^```(\w*)\n(.*?)^```", text(page), re.DOTALL | re.MULTILINE)
    return [code for written, code in found if written in language.split("|")]


def everywhere(language):
    # The examples in extending.md need their package installed, which test_extending.py does.
    pages = [page for page in PAGES if page.stem != "extending"]
    return [
        pytest.param(code, id=f"{page.stem}-{n}") for page in pages for n, code in enumerate(blocks(page, language))
    ]


def command_lines(script):
    lines = script.replace("\\\n", " ").splitlines()
    words = [shlex.split(re.split(r" [|>] ", line)[0], comments=True) for line in lines if line.startswith("realact ")]
    return [each[1:] for each in words]


def leaves(command=COMMANDS, path=()):
    if not hasattr(command, "commands"):
        return {path: command}
    return {at: leaf for name, each in command.commands.items() for at, leaf in leaves(each, (*path, name)).items()}


def assert_understood(words):
    path = next((each for each in leaves() if tuple(words[: len(each)]) == each), ())
    assert path or words[0].startswith("-") or words[0].endswith(".toml"), words
    if "--help" not in words and "--version" not in words:
        leaves()[path or ("run",)].make_context("realact", words[len(path) :])


@pytest.fixture
def clone(tmp_path, monkeypatch):
    """A folder like the one that the manual's reader stands in."""
    for folder in ("config", "scenarios", "behaviours", "bml", "sensors"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    shutil.copy(ROOT / "behaviours/goodbye.bvh", tmp_path / "wave.bvh")
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.mark.parametrize("code", [each for each in everywhere("python") if not NEEDS_MORE.search(each.values[0])])
def test_python_examples_print_or_write_something(code, clone, capsys):
    before = set(clone.iterdir())
    exec(code, {"__name__": "example"})
    assert capsys.readouterr().out or set(clone.iterdir()) - before


def test_every_public_name_is_documented():
    assert [name for name in package.__all__ if f"`{name}`" not in text(ROOT / "docs/python.md")] == []
    assert all(getattr(package, name) for name in package.__all__)


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_commands_are_understood(page):
    for words in command_lines("\n".join(blocks(page, "sh|"))):
        assert_understood(words)


@pytest.mark.parametrize("path", leaves(), ids=" ".join)
def test_every_commands_help_has_an_example(path):
    examples = re.findall(r"^\s*(?:Examples?: +)?(realact .*)", leaves()[path].help, re.MULTILINE)
    assert examples
    for words in command_lines("\n".join(examples)):
        assert_understood(words)


def test_every_command_is_in_the_reference():
    reference = text(ROOT / "docs/commands.md")
    assert [path for path in leaves() if not re.search(rf"`({path[0]} )?{path[-1]}\b", reference)] == []


@pytest.mark.parametrize("code", everywhere("toml"))
def test_settings_are_valid(code):
    table = tomllib.loads(code)
    assert table
    if table.keys() <= SiteConfig.model_fields.keys():
        SiteConfig.from_table(table, "the example")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for target, heading in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", text(page)):
        linked = page.parent / target if target else page
        assert linked.exists()
        if heading:
            titles = re.findall(r"^#+ (.*)", text(linked), re.MULTILINE)
            assert heading in [re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in titles], target


def test_the_state_diagrams_are_the_codes():
    assert draw_states.drawn(text(draw_states.PAGE)) == text(draw_states.PAGE)


def test_the_readmes_commands_work_in_turn(clone):
    """Those that wait for a person are cut short, and a scripted visitor takes the camera's place."""
    for words in command_lines("\n".join(blocks(ROOT / "README.md", "sh"))):
        if words[0].startswith("-"):
            realact(*words, "--sensor", "visitor", "--no-browser", "--port", 0, "--duration", 2)
        elif words[0] == "story":
            realact(*words, "--virtual")
        elif words[0] in ("replay", "simulate", "test", "init"):
            realact(*words)
    assert (clone / "visit.mcap").stat().st_size


def test_ci_runs_the_readmes_test_command():
    lines = "".join(blocks(ROOT / "README.md", "sh")).splitlines()
    (command,) = [line for line in lines if "pytest" in line]
    assert command in text(ROOT / ".ci/run").splitlines()
