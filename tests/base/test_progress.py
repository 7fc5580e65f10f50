"""The progress bar, on a terminal and in a pipe."""

import io
import sys
import threading
import time

import pytest

from realact.base import progress


class Terminal(io.StringIO):
    def isatty(self):
        return True


@pytest.fixture(autouse=True)
def capable_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm")


def test_a_terminal_sees_how_far_slow_work_is_and_gets_its_cursor_back_after_an_error(monkeypatch):
    monkeypatch.setattr(sys, "stderr", terminal := Terminal())
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    with pytest.raises(KeyError), progress.progress_bar(160, start=100, unit="s") as reach:
        reach(115)
        deadline = time.monotonic() + 10
        while "15 of 60 s" not in terminal.getvalue() and time.monotonic() < deadline:
            time.sleep(0.01)
        raise KeyError
    assert "15 of 60 s" in terminal.getvalue()
    assert terminal.getvalue().rfind("\x1b[?25h") > terminal.getvalue().rfind("\x1b[?25l")


@pytest.mark.parametrize(("stream", "quiet"), [(Terminal, 3600), (io.StringIO, 0)])
def test_quick_work_and_pipes_get_no_bar_and_no_thread_is_left(monkeypatch, stream, quiet):
    monkeypatch.setattr(sys, "stderr", errors := stream())
    monkeypatch.setattr(progress, "QUIET_SECONDS", quiet)
    threads = set(threading.enumerate())
    assert list(progress.track("abc", "letters")) == ["a", "b", "c"]
    assert errors.getvalue() == ""
    assert set(threading.enumerate()) <= threads
