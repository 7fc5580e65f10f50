"""Recordings and logs that rotate, as the [storage] table asks."""

import time
from collections import deque
from pathlib import Path
from typing import BinaryIO

from realact.engine.core import Engine
from realact.recording.entries import Entry, Snapshot
from realact.recording.recorder import EntryEncoder, RecordingFile
from realact.recording.rotating_files import RotatingFiles, StepEntries
from realact.runtime.event_log import EventLogger, LogFile, log_line
from realact.runtime.ports import Observer, Step
from realact.site.loading import Site
from realact.site.storage import StorageSettings

MAX_WAITING_LINES = 1000


def open_storage(site: Site, engine: Engine, *, live: bool = True) -> list[Observer]:
    """Open the rotating recordings and logs that the site asks for.

    Call it between two steps. Unless `live`, the files are written synchronously, as virtual time needs.
    """
    settings = site.config.storage
    recordings = [Recordings(settings.recordings, site, engine, live=live)] if settings.recordings else []
    return [*recordings, *([Log(settings.logs, settings, live=live)] if settings.logs else [])]


class Recordings(RotatingFiles[Entry]):
    """A rotating series of recordings.

    A file can begin only at a snapshot, which only the engine's thread can take, so the writer asks it for one.
    """

    PART, SUFFIX = "recordings", ".mcap"

    def __init__(self, folder: Path, site: Site, engine: Engine, *, live: bool) -> None:
        self._entry_encoder = EntryEncoder(site, engine)
        self._asks_for_snapshot = False
        self._just_before: Snapshot | None = None
        super().__init__(folder, site.config.storage, live=live)

    def _entries(self, step: Step) -> list[Entry]:
        if asked := self._asks_for_snapshot:
            self._asks_for_snapshot = False
        return self._entry_encoder.entries(step, with_snapshot=asked)

    def _store(self, parcel: StepEntries[Entry]) -> None:
        if parcel.after_gap:
            self._just_before = None
        for entry in parcel.entries:
            # A snapshot waits for the step after it, so that no file is begun that holds no step.
            snapshot, self._just_before = self._just_before, entry if isinstance(entry, Snapshot) else None
            if isinstance(entry, Snapshot):
                continue
            if snapshot and self._wants_file(parcel.t):
                self._begin_file(parcel)
            if self._current_file:
                for each in (snapshot, entry) if snapshot else (entry,):
                    self._current_file.add(each)
        self._asks_for_snapshot = self._wants_file(parcel.t) and not self._just_before

    def _wrap_file(self, file: BinaryIO, token: str, parcel: StepEntries[Entry]) -> RecordingFile:
        epoch = round((parcel.wall - parcel.t) * 1e9) if self._live else 0
        return RecordingFile(file, self._folder, epoch, {"file_id": token})


class Log(RotatingFiles[bytes]):
    """A rotating event log. Lines wait in memory while they cannot be written, so that the outage is logged too."""

    PART, SUFFIX = "log", ".log"

    def __init__(self, folder: Path, settings: StorageSettings, *, live: bool) -> None:
        self._event_logger = EventLogger()
        self._opening = ["the log begins"]
        self._waiting: deque[bytes] = deque(maxlen=MAX_WAITING_LINES)
        self._unflushed: list[bytes] = []
        super().__init__(folder, settings, live=live)

    def close(self, now: float) -> None:
        if not self._opening:
            self._background_writer.put(
                StepEntries(now, time.time(), [log_line(time.time(), now, "the log ends")], False)
            )
        super().close(now)

    def _entries(self, step: Step) -> list[bytes]:
        notes, self._opening = self._opening + self._event_logger.notes(step), []
        return [log_line(time.time(), step.t, note) for note in notes]

    def _store(self, parcel: StepEntries[bytes]) -> None:
        if self._current_file is None:
            self._waiting, self._unflushed = deque([*self._unflushed, *self._waiting], MAX_WAITING_LINES), []
        self._waiting += parcel.entries
        if self._wants_file(parcel.t):
            self._begin_file(parcel)
        while self._current_file and self._waiting:
            self._unflushed.append(self._waiting.popleft())
            self._current_file.add(self._unflushed[-1])

    def _flushed(self) -> None:
        self._unflushed = []

    def _wrap_file(self, file: BinaryIO, token: str, parcel: StepEntries[bytes]) -> LogFile:
        return LogFile(file, token)
