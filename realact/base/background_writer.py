"""Keeps a slow disk or terminal from delaying a live step."""

import sys
import threading
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Generic, TypeVar

from realact.base.errors import RunError

T = TypeVar("T")

VIRTUAL_BATCH = 500
# About an hour of live steps. A file that is further behind than this has stopped working.
MAX_BACKLOG = 200_000


class BackgroundWriter(Generic[T]):
    """Hands items to `write` in batches: every `period` seconds from a thread, or in place if that is None.

    Live, a failure to write is announced, the show goes on, and `close` raises it. `explain` may word it.
    """

    def __init__(
        self,
        name: str,
        write: Callable[[list[T]], None],
        period: float | None,
        explain: Callable[[OSError], str] | None = None,
    ) -> None:
        self._name, self._write, self._explain = name, write, explain
        self._items: deque[T] = deque()
        self._failure: str | None = None
        self._closing = threading.Event()
        self._thread = threading.Thread(target=self._work, args=(period,), daemon=True) if period else None
        if self._thread:
            self._thread.start()

    @property
    def backlog(self) -> int:
        return len(self._items)

    def put(self, item: T) -> None:
        if self._failure:
            return
        self._items.append(item)
        if self._thread is None and len(self._items) >= VIRTUAL_BATCH:
            self.close()
        elif len(self._items) > MAX_BACKLOG:
            self._failure = f"{self._name}: it could not be written fast enough, so its end is missing."

    def close(self) -> None:
        """Write everything that has been put."""
        if self._thread:
            self._closing.set()
            self._thread.join()
        self._drain()
        if self._failure:
            raise RunError(self._failure)

    def _work(self, period: float) -> None:
        while not self._closing.wait(period) and not self._failure:
            self._drain()
        if self._failure:
            with suppress(OSError):  # Standard error may be a file on the same disk.
                print(f"realact: {self._failure} The character carries on.", file=sys.stderr)

    def _drain(self) -> None:
        batch = [self._items.popleft() for _ in range(len(self._items))]
        try:
            if batch:
                self._write(batch)
        except OSError as error:
            self._failure = self._explain(error) if self._explain else f"{self._name}: {error.strerror}."
            self._items.clear()
