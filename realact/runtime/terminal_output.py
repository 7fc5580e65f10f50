"""Prints a run's events on the terminal."""

import os
import sys
from contextlib import suppress

from realact.base.background_writer import BackgroundWriter
from realact.messages.inputs import Status
from realact.messages.outputs import Output, Phase, Result
from realact.messages.sensing import Cue
from realact.runtime.ports import Observer, Step

WRITE_SECONDS = 0.1


class TerminalPrinter(Observer):
    """Prints a line on standard error for each cue, result and change of health, as it happens.

    A service's standard error is kept in the system's log, so there it must say nothing of `visitors`.
    """

    def __init__(self, *, visitors: bool = True) -> None:
        is_service = "NOTIFY_SOCKET" in os.environ
        self._told = (Status, Phase, Cue, Result) if visitors and not is_service else (Status, Phase)
        self._closed = False
        self._background_writer = BackgroundWriter("standard error", self._write, WRITE_SECONDS)

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            if isinstance(output, self._told) and (line := self._describe(output)):
                self._background_writer.put(f"{step.t:8.1f} s  {line}")

    def close(self, now: float) -> None:
        self._background_writer.close()

    def _describe(self, output: Output) -> str | None:
        if not isinstance(output, Phase):
            return _describe(output)
        was_closed, self._closed = self._closed, output.phase == "closed"
        return None if was_closed == self._closed else "closed until opening time" if self._closed else "open"

    def _write(self, lines: list[str]) -> None:
        # On a full disk these lines are lost, and later ones come once there is room.
        with suppress(OSError):
            for line in lines:
                print(one_line(line), file=sys.stderr, flush=True)


def _describe(output: Output) -> str | None:
    match output:
        case Cue(cue=cue, hand=hand):
            return f"visitor: {cue} {hand or ''}".rstrip()
        case Result():
            return output.describe()
        case Status():
            return status_line(output)
    return None


def status_line(status: Status, failing: str = "not working") -> str:
    return f"{status.part}: {'working' if status.working else failing}{': ' + status.detail if status.detail else ''}"


def one_line(text: str) -> str:
    """Replace unprintable characters with spaces, so that a peer's text cannot forge a line or control the terminal."""
    return "".join(each if each.isprintable() else " " for each in text)
