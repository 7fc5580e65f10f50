"""Tells when a process that leaks should be replaced: between visitors, or at once if it cannot wait."""

from collections.abc import Iterable
from contextlib import suppress

import psutil

MEGABYTE = 2**20
URGENT_FACTOR = 2


def megabytes_held(processes: Iterable[psutil.Process]) -> float:
    total = 0
    for process in processes:
        with suppress(psutil.Error):
            memory = process.memory_info()
            # Windows soon takes leaked pages out of the resident set.
            total += getattr(memory, "private", memory.rss)
    return total / MEGABYTE


class MemoryGrowth:
    """Detects a memory leak as growth since the first measurement.

    It sets no absolute limit, because what a healthy process needs differs widely by device and driver.
    """

    def __init__(self, allowed_megabytes: float) -> None:
        self._allowed = allowed_megabytes
        self._first: float | None = None

    def complaint(self, megabytes: float, *, busy: bool) -> str | None:
        if self._first is None:
            self._first = megabytes
        grown = megabytes - self._first
        return f"its memory grew by {grown:.0f} MB" if grown > self._allowed * (URGENT_FACTOR if busy else 1) else None
