"""`realact run --kiosk` with the real Chromium, on a virtual screen. The stage has no character, which is quicker."""

import os
import queue
import signal
import subprocess
import sys
import threading
import time
from contextlib import contextmanager, suppress

import psutil
import pytest
from desktop import descendants, desktop, living, meddle, shown_windows, started
from study_harness import written
from support import REALACT, need_program, realact

from realact.base.errors import InputError
from realact.site.kiosk import KioskSettings

SIZE = 640, 400
PATIENCE_SECONDS = 120
BARE = ["--kiosk", "--sensor", "none", "--realizer", "none", "--port", "0"]

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="needs a virtual X screen")


def until(condition):
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (result := condition()):
        assert time.monotonic() < deadline
        time.sleep(0.25)
    return result


class Kiosk:
    def __init__(self, process):
        self.process, self._lines = process, queue.Queue()
        self.said = ""
        threading.Thread(target=self._listen).start()

    def _listen(self):
        with suppress(ValueError):  # The test may close the pipe first.
            for line in self.process.stderr:
                self.said += line
                self._lines.put(line)
        self._lines.put("")

    def says(self, *texts):
        for text in texts:
            while text not in (line := self._lines.get(timeout=PATIENCE_SECONDS)):
                assert line, f"it ended before it said '{text}'"

    def signal(self, kind, number):
        victims = descendants(self.process.pid, kind)
        for process in victims:
            process.send_signal(number)
        return victims


@pytest.fixture(scope="module")
def screen():
    need_program("chromium")
    need_program("xprop")
    with desktop(*SIZE) as environment:
        yield environment


@contextmanager
def kiosk(folder, environment, settings=""):
    (folder / "site.toml").write_text(f"[kiosk]\n{settings}")
    command = [*REALACT, "run", folder / "site.toml", *BARE]
    with started(command, env=environment, stderr=subprocess.PIPE, text=True) as process:
        yield Kiosk(process)


@on_linux
def test_it_stays_full_screen_through_every_mishap_and_ends_with_realact(screen, tmp_path, tmp_path_factory):
    profiles = tmp_path_factory.mktemp("p", numbered=False)
    left_by_power_cut, somebody_elses = profiles / "realact-kiosk-99999999-x", profiles / "realact-kiosk-notes-x"
    left_by_power_cut.mkdir()
    somebody_elses.mkdir()

    def full_window():
        return until(lambda: list((shown := shown_windows(screen)).values()) == [SIZE] and next(iter(shown)))

    with kiosk(tmp_path, screen | {"XDG_RUNTIME_DIR": str(profiles)}, "patience = 5") as run:
        run.says("browser: working: drawing")
        until(lambda: "display: working" in run.said)
        meddle(screen, "minimise", full_window())
        run.says("the window was hidden", "display: working")
        meddle(screen, "shrink", full_window())
        run.says("the window was moved")
        full_window()

        run.signal("renderer", signal.SIGKILL)
        run.says("its page crashed", "browser: working: drawing")
        meddle(screen, "close", full_window())
        run.says("it was closed", "browser: working: drawing")
        hung = run.signal("browser", signal.SIGSTOP)
        run.says(" s; starting it again", "browser: working: drawing")
        assert hung
        assert not living(hung)
        run.signal("renderer", signal.SIGSTOP)
        run.says("it drew no frame for 5 s", "browser: working: drawing")
        full_window()

        family = psutil.Process(run.process.pid).children(recursive=True)
        run.signal("browser", signal.SIGSTOP)
        run.process.kill()
        until(lambda: not living(family))
    assert list(profiles.glob("realact-*")) == [somebody_elses]


@on_linux
def test_a_missing_display_is_reported_and_an_old_browser_is_renewed(screen, tmp_path):
    """The window is private, as Edge's kiosk always is."""
    with kiosk(tmp_path, screen, "display = 2\nrenew_hours = 0.003\nflags = ['--incognito']") as run:
        run.says("display 2 is missing")
        until(lambda: shown_windows(screen))
        run.says("browser: working: it has run for 0.003 hours", "browser: working: drawing")


@on_linux
def test_a_browser_that_never_starts_is_tried_again_while_the_run_goes_on(screen, tmp_path):
    broken = tmp_path / "browser"
    broken.write_text(f'#!/bin/sh\necho "$REALACT_TOKEN" >> "{tmp_path}/tries"\n')
    broken.chmod(0o755)
    with kiosk(
        tmp_path, screen | {"REALACT_BROWSER": str(broken), "REALACT_TOKEN": "a secret of enough length"}
    ) as run:
        run.says("it ended before it drew anything")
        until(lambda: (tmp_path / "tries").read_text().count("\n") >= 2)
        assert run.process.poll() is None
    assert "secret" not in (tmp_path / "tries").read_text()


@on_linux
def test_a_study_gets_the_kiosk_too(screen, tmp_path):
    command = [*REALACT, "study", "run", written(tmp_path).path, "--pilot", *BARE]
    with started(command, env=screen):
        until(lambda: list(shown_windows(screen).values()) == [SIZE])


def test_only_a_kiosk_with_a_browser_needs_one(monkeypatch):
    monkeypatch.setenv("REALACT_BROWSER", "no-such-browser")
    assert "REALACT_BROWSER" in realact("run", *BARE, "--duration", 0.1, status=2).stderr
    assert "browser:" not in realact("run", *BARE, "--duration", 0.5, "--no-browser").stderr


@pytest.mark.parametrize(
    ("table", "said"),
    [
        ({"display": 0}, "nearest valid value is 1"),
        ({"flags": ["https://example.org"]}, "not a browser's flag"),
        ({"flags": ["--user-data-dir=/home/me"]}, "sets --user-data-dir itself"),
    ],
)
def test_bad_settings_are_explained(table, said):
    with pytest.raises(InputError, match=said):
        KioskSettings.from_table(table, "site.toml")


@on_linux
def test_a_snap_gets_its_profile_where_it_may_write(tmp_path):
    snap = tmp_path / "snap/bin/chromium"
    snap.parent.mkdir(parents=True)
    snap.write_text('#!/bin/sh\necho "$1" >&4\n')
    snap.chmod(0o755)
    command = [sys.executable, "-m", "realact.app.kiosk.browser_launcher", snap]
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(command, env=os.environ | {"HOME": str(tmp_path)}, text=True, **pipes) as chaperone:
        assert chaperone.stdout.read().startswith(f"--user-data-dir={tmp_path}/snap/chromium/common/")
    assert not list((tmp_path / "snap/chromium/common").iterdir())


@on_linux
def test_a_services_journal_says_nothing_of_visitors(tmp_path, monkeypatch):
    (tmp_path / "guest.toml").write_text('actions = [{ after = 0.1, do = "arrive" }]')
    run = "run", "--sensor", tmp_path / "guest.toml", "--realizer", "none", "--duration", 0.5
    assert "arrive" in realact(*run).stderr
    monkeypatch.setenv("NOTIFY_SOCKET", str(tmp_path / "nobody"))
    assert "arrive" not in realact(*run).stderr
