"""A progress bar for work in virtual time. It appears only on a terminal, and only if the work takes a while."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from realact.messages.ports import Observer, Step

QUIET_SECONDS = 1.0


class Progress(Observer):
    """A progress bar that counts engine seconds from `start` to `total`."""

    def __init__(self, total: float | None, start: float = 0.0) -> None:
        from rich import console, progress

        self._bar = progress.Progress(
            progress.BarColumn(),
            progress.TextColumn("{task.completed:.0f} s"),
            progress.TimeRemainingColumn(),
            console=console.Console(stderr=True),
            transient=True,
            auto_refresh=False,
            redirect_stdout=False,
        )
        self._start = start
        self._task = self._bar.add_task("", total=None if total is None else total - start)
        self._next_draw = time.monotonic() + QUIET_SECONDS

    @classmethod
    def if_watched(cls, total: float | None, start: float = 0.0) -> list[Observer]:
        return [cls(total, start)] if sys.stderr.isatty() else []

    def observe(self, step: Step) -> None:
        self.reach(step.t)

    def reach(self, t: float) -> None:
        if (clock := time.monotonic()) >= self._next_draw:
            self._next_draw = clock + 0.2
            self._bar.start()
            self._bar.update(self._task, completed=t - self._start, refresh=True)

    def close(self, now: float) -> None:
        self._bar.stop()


@contextmanager
def showing_progress(start: float, end: float) -> Iterator[Callable[[float], None]]:
    """Show a progress bar for work that takes no steps. Call the yielded function with the engine time reached."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    bar = Progress(end, start)
    try:
        yield bar.reach
    finally:
        bar.close(end)
