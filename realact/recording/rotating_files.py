"""What rotating recordings and logs share: when to begin a file, when to stop writing, and when to try again."""

import errno
import math
import time
from abc import ABC, abstractmethod
from collections import deque
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO, ClassVar, Generic, NamedTuple, Protocol, TypeVar

from realact.base.background_writer import Spool
from realact.base.disk import MB
from realact.messages.inputs import Input, Status
from realact.messages.ports import Source, Step
from realact.recording.retention import Item, Shelf
from realact.site.storage import StorageSettings

T = TypeVar("T")
T_contra = TypeVar("T_contra", contravariant=True)

WRITE_SECONDS = 0.5
CHORE_SECONDS = 2.0
# Some minutes of steps. Beyond that a disk has hung, and memory matters more.
MAX_BACKLOG = 10_000


class Volume(Protocol[T_contra]):
    """One open file."""

    @property
    def size(self) -> int: ...

    def add(self, entry: T_contra, /) -> None: ...

    def flush(self, *, to_disk: bool) -> None: ...

    def finish(self) -> None: ...

    def abandon(self) -> None: ...


class Parcel(NamedTuple, Generic[T]):
    """One step's entries. `wall` is the wall clock at `t`."""

    t: float
    wall: float
    entries: list[T]
    after_gap: bool


class Store(Source, ABC, Generic[T]):
    """No trouble with the disk reaches the show. It is told as a Status, and writing resumes by itself.

    `observe`, `take` and `_entries` run in the engine's thread, and the rest in the spool's.
    """

    PART: ClassVar[str]
    SUFFIX: ClassVar[str]

    def __init__(self, folder: Path, settings: StorageSettings, *, live: bool) -> None:
        self._folder, self._settings, self._live = folder, settings, live
        self._shelf: Shelf | None = None
        self._volume: Volume[T] | None = None
        self._item: Item | None = None
        self._began = self._retry_due = self._chore_due = -math.inf
        self._may_write = self._overrun = False
        self._state: tuple[bool, str] | None = None
        self._news: deque[tuple[bool, str]] = deque()
        self._spool: Spool[Parcel[T]] = Spool(str(folder), self._write, WRITE_SECONDS if live else None)

    def next_due(self) -> float:
        return 0.0 if self._news else math.inf

    def take(self, now: float) -> list[Input]:
        news = [self._news.popleft() for _ in range(len(self._news))]
        return [Status(self.PART, working, now, detail) for working, detail in news]

    def observe(self, step: Step) -> None:
        if not (entries := self._entries(step)) and step.t < self._chore_due:
            return
        if self._spool.backlog >= (1 if self._overrun else MAX_BACKLOG):
            self._overrun = True
            self._tell(False, f"{self._folder}: the disk does not keep up")
            return
        self._spool.put(Parcel(step.t, time.time(), entries, self._overrun))
        self._overrun, self._chore_due = False, step.t + CHORE_SECONDS

    def close(self, now: float) -> None:
        self._spool.close()
        with suppress(OSError):
            self._end_file()
        if self._shelf:
            self._shelf.tidy(now)
        self._let_go()

    @abstractmethod
    def _entries(self, step: Step) -> list[T]: ...

    @abstractmethod
    def _store(self, parcel: Parcel[T]) -> None:
        """Add its entries to `_volume`, after `_begin_file` if `_wants_file`. Called even while nothing is written."""

    @abstractmethod
    def _volume_in(self, file: BinaryIO, token: str, parcel: Parcel[T]) -> Volume[T]: ...

    def _flushed(self) -> None:
        """All that was added is on the disk."""

    def _wants_file(self, t: float) -> bool:
        settings = self._settings
        # At least two files must fit, or each would be deleted as soon as it was closed.
        largest = min(settings.rotate_mb, settings.keep_mb / 2) * MB
        return self._may_write and (
            self._volume is None or self._volume.size >= largest or t - self._began >= settings.rotate_hours * 3600
        )

    def _begin_file(self, parcel: Parcel[T]) -> Volume[T]:
        assert self._shelf, "there is one whenever it may write"
        self._end_file()
        self._shelf.tidy(parcel.t)
        file, self._item = self._shelf.begin(parcel.wall)
        self._volume, self._began = self._volume_in(file, self._item.token, parcel), parcel.t
        return self._volume

    def _write(self, parcels: list[Parcel[T]]) -> None:
        t, left = parcels[-1].t, deque(parcels)
        try:
            if t >= self._retry_due:
                self._look_at_disk(parcels[0].t)
            while left:
                if left[0].after_gap:
                    self._end_file()
                self._store(left.popleft())
            if self._volume and self._item:
                self._volume.flush(to_disk=self._live)
                self._item.size = self._volume.size
                self._flushed()
                self._tell(True, "")
            if self._shelf:
                self._shelf.tidy(t)
        except OSError as error:
            self._let_go()
            self._retry_due = t + CHORE_SECONDS
            if error.errno == errno.ENOSPC:
                self._tell_of_full_disk()
            else:
                self._tell(False, f"{self._folder}: {error.strerror}; nothing is stored until that is put right")
            for parcel in left:
                self._store(parcel)

    def _look_at_disk(self, t: float) -> None:
        if self._item and not (self._folder / self._item.name).exists():
            self._let_go()  # Somebody has taken the file, or the whole folder.
        self._shelf = self._shelf or Shelf(self._folder, self.SUFFIX, self._settings, t)
        stopped = not self._may_write and self._state is not None
        self._may_write = self._shelf.free_mb() >= (self._resume_mb() if stopped else self._settings.min_free_mb)
        if not self._may_write:
            self._end_file()
            self._tell_of_full_disk()

    def _resume_mb(self) -> float:
        """More than the floor, so that it does not stop and start at the brink."""
        floor = self._settings.min_free_mb
        return floor + max(1.0, floor / 20)

    def _tell_of_full_disk(self) -> None:
        self._tell(
            False, f"{self._folder}: the disk is too full; storing resumes when {self._resume_mb():g} MB are free"
        )

    def _end_file(self) -> None:
        if self._volume and self._item and self._shelf:
            self._volume.flush(to_disk=self._live)
            self._volume.finish()
            self._flushed()
            self._shelf.end(self._item)
            self._volume = self._item = None

    def _let_go(self) -> None:
        """Of the file as it is, and of the folder, which may be another one by the next try."""
        if self._volume:
            self._volume.abandon()
        if self._shelf:
            if self._item:
                (self._shelf.end if self._item.size else self._shelf.discard)(self._item)
            self._shelf.close()
        self._volume = self._item = self._shelf = None
        self._may_write = False

    def _tell(self, working: bool, detail: str) -> None:
        if self._state != (working, detail):
            self._state = working, detail
            self._news.append(self._state)
