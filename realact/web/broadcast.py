"""Passes messages from the engine to the pages.

The engine's side publishes and never waits. Each page reads what is new since its last read, at its own pace, so a
page that stalls has no queue to fill: it misses what was replaced or has dropped out of the history.
"""

import asyncio
from collections import deque
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from itertools import takewhile
from typing import NamedTuple

from realact.messages.outputs import Output

HISTORY_LENGTH = 2000


class PageUpdate(NamedTuple):
    """A published message, with its serial number and engine time."""

    serial: int
    t: float
    message: Output


class Broadcast:
    """The latest message of each type and a bounded history, which each page reads at its own pace."""

    def __init__(self) -> None:
        self._serial = 0
        self._latest: dict[str, PageUpdate] = {}
        self._history: deque[PageUpdate] = deque(maxlen=HISTORY_LENGTH)
        self._readers: dict[asyncio.Event, Collection[str]] = {}

    def publish_update(self, t: float, message: Output, *, keep: bool = False) -> None:
        """Publish a message, replacing the last of its type. With `keep`, it also stays in the history."""
        self._serial += 1
        self._latest[message.type] = notice = PageUpdate(self._serial, t, message)
        if keep:
            self._history.append(notice)
        for news, types in self._readers.items():
            if message.type in types:
                news.set()

    def latest(self, kind: str) -> Output | None:
        return notice.message if (notice := self._latest.get(kind)) else None

    def since(self, serial: int, types: Collection[str]) -> list[PageUpdate]:
        """Return the updates of these types that came after `serial`, oldest first."""
        recent = takewhile(lambda notice: notice.serial > serial, reversed(self._history))
        by_serial = {
            notice.serial: notice
            for notice in (*recent, *self._latest.values())
            if notice.serial > serial and notice.message.type in types
        }
        return sorted(by_serial.values())

    @contextmanager
    def reader(self, types: Collection[str]) -> Iterator[asyncio.Event]:
        """Yield an event that is set at first, and again by every new message of these types."""
        news = asyncio.Event()
        news.set()
        self._readers[news] = types
        try:
            yield news
        finally:
            del self._readers[news]
