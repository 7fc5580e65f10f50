"""The progress bar. It appears only on a terminal, and only if the work takes a while."""

import sys
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

QUIET_SECONDS = 1.0

T = TypeVar("T")


@contextmanager
def progress_bar(end: float | None, start: float = 0.0, unit: str = "") -> Iterator[Callable[[float], None]]:
    """Show a bar from `start` to `end`, if that is known. Call the yielded function with the point reached."""
    if not sys.stderr.isatty():
        yield lambda _: None
        return
    from rich import console, progress

    bar = progress.Progress(
        progress.BarColumn(),
        progress.TextColumn(f"{{task.completed:.0f}}{'' if end is None else ' of {task.total:.0f}'} {unit}"),
        progress.TimeRemainingColumn(),
        console=console.Console(stderr=True, soft_wrap=True),
        transient=True,
        refresh_per_second=4,
        redirect_stdout=sys.stdout.isatty(),
    )
    task = bar.add_task("", total=None if end is None else end - start)
    delay = threading.Timer(QUIET_SECONDS, bar.start)
    delay.start()
    try:
        yield lambda point: bar.update(task, completed=point - start)
    finally:
        delay.cancel()
        delay.join()
        bar.stop()


def track(items: Sequence[T], unit: str) -> Iterator[T]:
    """Yield the items, with a bar that counts them."""
    with progress_bar(len(items), unit=unit) as reach:
        for done, item in enumerate(items):
            reach(done)
            yield item
