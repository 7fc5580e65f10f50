"""Shows the progress of a run in virtual time."""

from collections.abc import Callable
from contextlib import ExitStack

from realact.base.progress import progress_bar
from realact.runtime.ports import Observer, Step


class Progress(Observer):
    """An observer that draws the progress bar, in engine seconds from `start` to `end`."""

    def __init__(self, end: float | None, start: float = 0.0) -> None:
        self._bar, self._stack = progress_bar(end, start, "s"), ExitStack()
        self._reach: Callable[[float], None] | None = None

    def observe(self, step: Step) -> None:
        # The bar opens at the first step, since only then is `close` sure to be called.
        self._reach = self._reach or self._stack.enter_context(self._bar)
        self._reach(step.t)

    def close(self, now: float) -> None:
        self._stack.close()
