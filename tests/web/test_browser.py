"""Finding the user's browser, and what is said when it is absent or broken."""

import os

import pytest

from realact.base.errors import InputError, RunError
from realact.web import browser
from realact.web.render import Studio

pytestmark = pytest.mark.skipif(os.name == "nt", reason="the stand-in programs are shell scripts")


@pytest.fixture
def install(tmp_path, monkeypatch):
    """A machine with no browser, and a way to put a program on it."""
    for variable in ("PATH", "HOME", "ProgramFiles(x86)"):
        monkeypatch.setenv(variable, str(tmp_path))
    monkeypatch.delenv(browser.BROWSER_VARIABLE, raising=False)
    if os.uname().sysname == "Darwin":
        pytest.skip("a real browser in /Applications would be found")

    def install(place):
        program = tmp_path / place
        program.parent.mkdir(parents=True, exist_ok=True)
        program.write_text("#!/bin/sh\nexit 3\n")
        program.chmod(0o755)
        return str(program)

    return install


@pytest.mark.parametrize(
    "place",
    [
        "google-chrome",
        "Microsoft/Edge/Application/msedge.exe",
        "Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    ],
)
def test_the_usual_places_of_each_system_are_searched(install, place):
    assert install(place) == browser.find_browser()


def test_the_variable_comes_first_and_must_name_a_program(install, monkeypatch):
    install("chromium")
    monkeypatch.setenv("REALACT_BROWSER", own := install("opt/brave"))
    assert browser.find_browser() == own
    monkeypatch.setenv("REALACT_BROWSER", "firefx")
    with pytest.raises(InputError, match="'firefx' is not a program"):
        browser.find_browser()


def test_no_browser_gets_the_remedy(install):
    with pytest.raises(RunError, match="install one, or set REALACT_BROWSER"), Studio():
        pass


def test_a_browser_that_fails_to_start_is_reported(install):
    install("chromium")
    with pytest.raises(RunError, match="ended at once with status 3"), Studio():
        pass
