"""Recordings and logs that rotate, as the [storage] table asks."""

import time
from collections import deque
from pathlib import Path
from typing import BinaryIO

from realact.engine.core import Engine
from realact.messages.ports import Observer, Step
from realact.recording.entries import Entry, Snapshot
from realact.recording.recorder import RecordingFile, Scribe
from realact.recording.rotating_files import Parcel, Store
from realact.runtime.event_log import Diarist, LogFile, log_line
from realact.site.loading import Site
from realact.site.storage import StorageSettings

MAX_WAITING_LINES = 1000


def open_storage(site: Site, engine: Engine, *, live: bool = True) -> list[Observer]:
    """Call it between two steps. Unless `live`, the files are written in place, as virtual time needs."""
    settings = site.config.storage
    recordings = [Recordings(settings.recordings, site, engine, live=live)] if settings.recordings else []
    return [*recordings, *([Log(settings.logs, settings, live=live)] if settings.logs else [])]


class Recordings(Store[Entry]):
    """A file can begin only at a snapshot, which only the engine's thread can take. So the writer asks for one."""

    PART, SUFFIX = "recordings", ".mcap"

    def __init__(self, folder: Path, site: Site, engine: Engine, *, live: bool) -> None:
        self._scribe = Scribe(site, engine)
        self._asks_for_snapshot = False
        self._just_before: Snapshot | None = None
        super().__init__(folder, site.config.storage, live=live)

    def _entries(self, step: Step) -> list[Entry]:
        if asked := self._asks_for_snapshot:
            self._asks_for_snapshot = False
        return self._scribe.entries(step, with_snapshot=asked)

    def _store(self, parcel: Parcel[Entry]) -> None:
        if parcel.after_gap:
            self._just_before = None
        for entry in parcel.entries:
            # A snapshot waits for the step after it, so that no file is begun that holds no step.
            snapshot, self._just_before = self._just_before, entry if isinstance(entry, Snapshot) else None
            if isinstance(entry, Snapshot):
                continue
            if snapshot and self._wants_file(parcel.t):
                self._begin_file(parcel)
            if self._volume:
                for each in (snapshot, entry) if snapshot else (entry,):
                    self._volume.add(each)
        self._asks_for_snapshot = self._wants_file(parcel.t) and not self._just_before

    def _volume_in(self, file: BinaryIO, token: str, parcel: Parcel[Entry]) -> RecordingFile:
        epoch = round((parcel.wall - parcel.t) * 1e9) if self._live else 0
        return RecordingFile(file, self._folder, epoch, {"file_id": token})


class Log(Store[bytes]):
    """Its lines wait in memory while they cannot be written, so that it can tell of that very trouble later."""

    PART, SUFFIX = "log", ".log"

    def __init__(self, folder: Path, settings: StorageSettings, *, live: bool) -> None:
        self._diarist = Diarist()
        self._opening = ["the log begins"]
        self._waiting: deque[bytes] = deque(maxlen=MAX_WAITING_LINES)
        self._unflushed: list[bytes] = []
        super().__init__(folder, settings, live=live)

    def close(self, now: float) -> None:
        if not self._opening:
            self._spool.put(Parcel(now, time.time(), [log_line(time.time(), now, "the log ends")], False))
        super().close(now)

    def _entries(self, step: Step) -> list[bytes]:
        notes, self._opening = self._opening + self._diarist.notes(step), []
        return [log_line(time.time(), step.t, note) for note in notes]

    def _store(self, parcel: Parcel[bytes]) -> None:
        if self._volume is None:
            self._waiting, self._unflushed = deque([*self._unflushed, *self._waiting], MAX_WAITING_LINES), []
        self._waiting += parcel.entries
        if self._wants_file(parcel.t):
            self._begin_file(parcel)
        while self._volume and self._waiting:
            self._unflushed.append(self._waiting.popleft())
            self._volume.add(self._unflushed[-1])

    def _flushed(self) -> None:
        self._unflushed = []

    def _volume_in(self, file: BinaryIO, token: str, parcel: Parcel[bytes]) -> LogFile:
        return LogFile(file, token)
