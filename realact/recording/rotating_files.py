"""Decides, for rotating recordings and logs, when to begin a file, when to stop writing and when to retry."""

import errno
import math
import time
from abc import ABC, abstractmethod
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from realact.base.background_writer import BackgroundWriter
from realact.base.disk import MB
from realact.messages.inputs import Input, Status
from realact.recording.retention import Item, RetentionFolder
from realact.runtime.ports import Source, Step
from realact.site.storage import StorageSettings

T = TypeVar("T")
T_contra = TypeVar("T_contra", contravariant=True)

WRITE_SECONDS = 0.5
HOUSEKEEPING_SECONDS = 2.0
# Some minutes of steps. Beyond that a disk has hung, and memory matters more.
MAX_BACKLOG = 10_000


class RotatingFile(Protocol[T_contra]):
    """The interface of one open recording or log file."""

    @property
    def size(self) -> int: ...

    def add(self, entry: T_contra, /) -> None: ...

    def flush(self, *, to_disk: bool) -> None: ...

    def finish(self) -> None: ...

    def abandon(self) -> None: ...


class StepEntries(NamedTuple, Generic[T]):
    """One step's entries. `wall` is the wall clock at `t`."""

    t: float
    wall: float
    entries: list[T]
    after_gap: bool


class RotatingFiles(Source, ABC, Generic[T]):
    """The base of rotating recordings and logs.

    A disk error never stops the run: it is reported as a Status, and writing resumes by itself.

    `observe`, `take` and `_entries` run in the engine's thread, and the rest in the background writer's.
    """

    PART: ClassVar[str]
    SUFFIX: ClassVar[str]

    def __init__(self, folder: Path, settings: StorageSettings, *, live: bool) -> None:
        self._folder, self._settings, self._live = folder, settings, live
        self._retention: RetentionFolder | None = None
        self._current_file: RotatingFile[T] | None = None
        self._item: Item | None = None
        self._began = self._retry_due = self._housekeeping_due = -math.inf
        self._may_write = self._overrun = False
        self._state: tuple[bool, str] | None = None
        self._news: deque[tuple[bool, str]] = deque()
        self._background_writer: BackgroundWriter[StepEntries[T]] = BackgroundWriter(
            str(folder), self._write, WRITE_SECONDS if live else None
        )

    def next_due(self) -> float:
        return 0.0 if self._news else math.inf

    def take(self, now: float) -> list[Input]:
        news = [self._news.popleft() for _ in range(len(self._news))]
        return [Status(self.PART, working, now, detail) for working, detail in news]

    def observe(self, step: Step) -> None:
        if not (entries := self._entries(step)) and step.t < self._housekeeping_due:
            return
        if self._background_writer.backlog >= (1 if self._overrun else MAX_BACKLOG):
            self._overrun = True
            self._tell(False, f"{self._folder}: the disk does not keep up")
            return
        self._background_writer.put(StepEntries(step.t, time.time(), entries, self._overrun))
        self._overrun, self._housekeeping_due = False, step.t + HOUSEKEEPING_SECONDS

    def close(self, now: float) -> None:
        self._background_writer.close()
        with suppress(OSError):
            self._end_file()
        if self._retention:
            self._retention.tidy(now)
        self._let_go()

    @abstractmethod
    def _entries(self, step: Step) -> list[T]: ...

    @abstractmethod
    def _store(self, parcel: StepEntries[T]) -> None:
        """Add its entries to `_current_file`, after `_begin_file` if `_wants_file`. Called even while nothing
        is written.
        """

    @abstractmethod
    def _wrap_file(self, file: BinaryIO, token: str, parcel: StepEntries[T]) -> RotatingFile[T]: ...

    def _flushed(self) -> None:
        """Note that everything added so far is on the disk."""

    def _wants_file(self, t: float) -> bool:
        settings = self._settings
        # At least two files must fit, or each would be deleted as soon as it was closed.
        largest = min(settings.rotate_mb, settings.keep_mb / 2) * MB
        return self._may_write and (
            self._current_file is None
            or self._current_file.size >= largest
            or t - self._began >= settings.rotate_hours * 3600
        )

    def _begin_file(self, parcel: StepEntries[T]) -> RotatingFile[T]:
        assert self._retention, "there is one whenever it may write"
        self._end_file()
        self._retention.tidy(parcel.t)
        file, self._item = self._retention.begin(parcel.wall)
        self._current_file, self._began = self._wrap_file(file, self._item.token, parcel), parcel.t
        return self._current_file

    def _write(self, parcels: list[StepEntries[T]]) -> None:
        t, left = parcels[-1].t, deque(parcels)
        try:
            if t >= self._retry_due:
                self._look_at_disk(parcels[0].t)
            while left:
                if left[0].after_gap:
                    self._end_file()
                self._store(left.popleft())
            if self._current_file and self._item:
                self._current_file.flush(to_disk=self._live)
                self._item.size = self._current_file.size
                self._flushed()
                self._tell(True, "")
            if self._retention:
                self._retention.tidy(t)
        except OSError as error:
            self._let_go()
            self._retry_due = t + HOUSEKEEPING_SECONDS
            if error.errno == errno.ENOSPC:
                self._tell_of_full_disk()
            else:
                self._tell(False, f"{self._folder}: {error.strerror}; nothing is stored until that is put right")
            for parcel in left:
                self._store(parcel)

    def _look_at_disk(self, t: float) -> None:
        if self._item and not (self._folder / self._item.name).exists():
            self._let_go()  # Somebody has taken the file, or the whole folder.
        self._retention = self._retention or RetentionFolder(self._folder, self.SUFFIX, self._settings, t)
        stopped = not self._may_write and self._state is not None
        self._may_write = self._retention.free_mb() >= (self._resume_mb() if stopped else self._settings.min_free_mb)
        if not self._may_write:
            self._end_file()
            self._tell_of_full_disk()

    def _resume_mb(self) -> float:
        """Return the free space at which writing resumes. It is above the minimum, so that writing does not flap."""
        floor = self._settings.min_free_mb
        return floor + max(1.0, floor / 20)

    def _tell_of_full_disk(self) -> None:
        self._tell(
            False, f"{self._folder}: the disk is too full; storing resumes when {self._resume_mb():g} MB are free"
        )

    def _end_file(self) -> None:
        if self._current_file and self._item and self._retention:
            self._current_file.flush(to_disk=self._live)
            self._current_file.finish()
            self._flushed()
            self._retention.end(self._item)
            self._current_file = self._item = None

    def _let_go(self) -> None:
        """Abandon the open file as it is, and release the folder, which may be another one by the next try."""
        if self._current_file:
            self._current_file.abandon()
        if self._retention:
            if self._item:
                (self._retention.end if self._item.size else self._retention.discard)(self._item)
            self._retention.close()
        self._current_file = self._item = self._retention = None
        self._may_write = False

    def _tell(self, working: bool, detail: str) -> None:
        if self._state != (working, detail):
            self._state = working, detail
            self._news.append(self._state)
