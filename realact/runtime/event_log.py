"""Writes the log for staff: one dated line for each event. It holds nothing about anybody's body."""

import os
from collections import Counter
from contextlib import suppress
from datetime import datetime
from typing import BinaryIO

from realact import __version__
from realact.messages.inputs import Hours, Status
from realact.messages.outputs import Output, Result
from realact.messages.sensing import Cue
from realact.runtime.ports import Step
from realact.runtime.terminal_output import one_line, status_line

MAX_LINE_LENGTH = 2000
USUAL_ORDER = ("won", "lost", "drawn")


def log_line(wall: float, t: float, text: str) -> bytes:
    """Format one line of the log. It includes the engine time `t`, for use with `realact replay --from`."""
    date = datetime.fromtimestamp(wall).astimezone().isoformat(" ", "seconds")
    return f"{date} {t:10.1f} s  {one_line(text[:MAX_LINE_LENGTH])}\n".encode()


class EventLogger:
    """Turns each step into the notes to log."""

    def __init__(self) -> None:
        self._arrived: float | None = None
        self._outcomes: Counter[str] = Counter()

    def notes(self, step: Step) -> list[str]:
        hours = ["opened" if each.open else "closed" for each in step.inputs if isinstance(each, Hours)]
        return hours + [note for output in step.outputs if (note := self._note(step.t, output))]

    def _note(self, t: float, output: Output) -> str | None:
        match output:
            case Status():
                return status_line(output, "NOT WORKING")
            case Result():
                self._outcomes[output.outcome()] += 1
            case Cue(cue="arrive"):
                self._arrived, self._outcomes = t, Counter(dict.fromkeys(USUAL_ORDER, 0))
                return "a visitor arrived"
            case Cue(cue="leave"):
                stay = "" if self._arrived is None else f" after {t - self._arrived:.0f} s"
                rounds = ", ".join(f"{count} {word}" for word, count in self._outcomes.items() if count)
                return f"the visitor left{stay}{'; rounds: ' + rounds if rounds else ''}"
        return None


class LogFile:
    """One open log file. It takes ownership of `file`."""

    def __init__(self, file: BinaryIO, token: str) -> None:
        self.size = self._synced = 0
        self._file = file
        self.add(f"# RealAct {__version__} log {token}: date, seconds since the start, event\n".encode())

    def add(self, line: bytes) -> None:
        self.size += self._file.write(line)

    def flush(self, *, to_disk: bool) -> None:
        self._file.flush()
        if to_disk and self.size > self._synced:
            os.fsync(self._file.fileno())
            self._synced = self.size

    def finish(self) -> None:
        self._file.close()

    def abandon(self) -> None:
        with suppress(OSError):
            self._file.close()
