"""Writes recordings."""

import os
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import BinaryIO

from mcap.records import Metadata

from realact.base.atomic_files import StreamedFile
from realact.base.background_writer import BackgroundWriter
from realact.base.errors import RunError
from realact.engine.core import Engine
from realact.messages.inputs import Reconfigure, Status
from realact.recording import entries
from realact.recording.entries import Entry, RecordedStep, Snapshot, read_site, site_json
from realact.recording.mcap_writer import McapWriter
from realact.recording.redaction import redact_input, redact_site
from realact.recording.seek_marks import SeekMark
from realact.runtime.ports import Observer, Step
from realact.site.loading import Site

SNAPSHOT_SECONDS = 60.0
FLUSH_SECONDS = 0.5
_REDACTED = frozenset((Status, Reconfigure))


class EntryEncoder:
    """Turns steps into a recording's entries. Make it between two steps, and show it every one that follows."""

    def __init__(self, site: Site, engine: Engine) -> None:
        self._engine, self._site = engine, site_json(site)
        self._first_state: bytes | None = engine.snapshot()
        self._snapshot_due = 0.0
        # Left to the writing thread, building these would hold up the first steps.
        entries.schemas()
        RecordedStep(0.0, []).message()

    def entries(self, step: Step, *, with_snapshot: bool = False) -> list[Entry]:
        made: list[Entry] = [RecordedStep.of(Step(step.t, self._engine.admitted_inputs, step.outputs))]
        if self._first_state:
            made.insert(0, Snapshot(step.t, self._first_state, self._site))
            self._first_state, self._snapshot_due = None, step.t + SNAPSHOT_SECONDS
        for message in step.inputs:
            if isinstance(message, Reconfigure):
                self._site, with_snapshot = site_json(message), True
        if with_snapshot or step.t >= self._snapshot_due:
            made.append(Snapshot(step.t, self._engine.snapshot(), self._site))
            self._snapshot_due = step.t + SNAPSHOT_SECONDS
        return made


class RecordingFile:
    """A recording that is being written.

    It takes ownership of `file`. Its first entry must be a snapshot. Every method but `abandon` may raise OSError.

    Viewers show MCAP's times as dates, so they count from `epoch`: nanoseconds since 1970 at engine time 0.
    """

    def __init__(self, file: BinaryIO, folder: Path, epoch: int, about: Mapping[str, str] = {}) -> None:
        self._file, self._epoch = file, max(0, epoch)
        self._site, self._site_offset = b"", 0
        described = {"format": str(entries.FORMAT_VERSION), "made_by": entries.MADE_BY, **about}
        self._mcap = McapWriter(file, folder, Metadata("realact", described), entries.schemas())

    @property
    def size(self) -> int:
        return self._mcap.size

    def add(self, entry: Entry) -> None:
        mcap, stamp = self._mcap, self._epoch + round(entry.t * 1e9)
        if isinstance(entry, RecordedStep):
            if not _REDACTED.isdisjoint(map(type, entry.inputs)):
                entry = replace(entry, inputs=list(map(redact_input, entry.inputs)))
            mcap.add("/step", stamp, entry.message())
            return
        mcap.end_chunk()
        if entry.site != self._site:
            self._site, self._site_offset = entry.site, mcap.size
            mcap.add("/site", stamp, site_json(redact_site(read_site(entry.site, "the recorded config"))))
            mcap.end_chunk()
        mcap.write(SeekMark(mcap.size, entry.t, self._site_offset).record())
        mcap.add("/snapshot", stamp, entry.message())

    def flush(self, *, to_disk: bool) -> None:
        self._mcap.end_chunk()
        self._file.flush()
        if to_disk:
            os.fsync(self._file.fileno())

    def finish(self) -> None:
        self._mcap.finish()
        self._mcap.release()
        self._file.close()

    def abandon(self) -> None:
        """Close the file after a failure. What did reach the disk reads as a recording that was cut short."""
        for close in self._mcap.release, self._file.close:
            with suppress(OSError):
                close()


def epoch_at(t: float) -> int:
    """Return the `epoch` of a live run whose engine time is now `t`."""
    return time.time_ns() - round(t * 1e9)


class Recorder(Observer):
    """Records a whole run in one file. Make it before the first step. `live` and `whole` are as in StreamedFile."""

    def __init__(self, path: Path, site: Site, engine: Engine, *, live: bool = False, whole: bool = False) -> None:
        self._path, self._live, self._entry_encoder = path, live, EntryEncoder(site, engine)
        self._output = StreamedFile(path, live=live, whole=whole)
        self._file: RecordingFile | None = None
        self._epoch = None if live else 0
        self._background_writer: BackgroundWriter[Entry] = BackgroundWriter(
            str(path), self._write, FLUSH_SECONDS if live else None, self._output.failure
        )

    def observe(self, step: Step) -> None:
        if self._epoch is None:
            self._epoch = epoch_at(step.t)
        for entry in self._entry_encoder.entries(step):
            self._background_writer.put(entry)

    def close(self, now: float) -> None:
        try:
            self._background_writer.close()
            if self._file:
                self._file.finish()
        except OSError as error:
            no_index = f"{self._path}: {error.strerror}, so it has no index; `realact recording repair` adds one."
            raise RunError(self._output.failure(error) if self._output.is_draft else no_index) from error
        finally:
            if self._file:
                self._file.abandon()
                self._file = None
            self._output.close()

    def _write(self, batch: Iterable[Entry]) -> None:
        self._file = self._file or RecordingFile(self._output.open(), self._path.parent, self._epoch or 0)
        for entry in batch:
            self._file.add(entry)
        self._file.flush(to_disk=self._live)
