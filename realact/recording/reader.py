"""Reads recordings, in constant memory and always in file order: a writer that is killed leaves no index."""

import math
from collections.abc import Generator, Iterator
from contextlib import closing, contextmanager, suppress
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO

from realact.base.errors import InputError
from realact.recording import seek_marks
from realact.recording.entries import (
    FORMAT_VERSION,
    MAX_SECONDS,
    STEP,
    Entry,
    RecordedStep,
    Snapshot,
    read_site,
)
from realact.recording.mcap_reader import CUT, DAMAGED, DamageError, McapReader, Message
from realact.recording.seek_marks import SeekMark
from realact.site.loading import Site

MAX_OPENING_MESSAGES = 100
# Each that is tried and found unreadable costs a search, and a file may hold nothing else.
MAX_SEEK_MARKS_TRIED = 100


class Recording:
    """A recording file, opened for reading.

    `site` is the one at `start`, the engine time at which it begins. `epoch` is 0 unless the run was live.

    After a reading has run out, `damage` says why it ended early, if it did, and `resume_mark` is the next place
    after the damage from which the file might be read again.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.damage: str | None = None
        self.resume_mark: SeekMark | None = None
        with self._file() as file:
            reader, opening, problem = McapReader(file), dict[str, tuple[int, bytes]](), CUT
            try:
                for topic, _, stamp, data in islice(reader.messages(), MAX_OPENING_MESSAGES):
                    opening[topic] = stamp, data
                    if topic == "/snapshot":
                        break
            except DamageError as error:
                problem = str(error)
        self.format, self.made_by = self._check_format(reader, problem)
        if not opening.keys() >= {"/site", "/snapshot"}:
            raise InputError(f"{path}: {problem}, and the recording ends before its first step.")
        (_, site), (stamp, state) = opening["/site"], opening["/snapshot"]
        try:
            first = Snapshot.from_message(state, site)
        except ValueError:
            first = None
        if first is None or not 0 <= first.t < MAX_SECONDS:
            raise InputError(f"{path}: the recording's first snapshot is damaged.")
        self.start, self._first_site, self.site = first.t, site, self._read_site(site)
        self.epoch = stamp - round(first.t * 1e9)

    def site_at(self, snapshot: Snapshot) -> Site:
        return self.site if snapshot.site == self._first_site else self._read_site(snapshot.site)

    def _read_site(self, json: bytes) -> Site:
        try:
            return read_site(json, str(self.path))
        except InputError as error:
            remedy = f"That is in the config that the recording holds. Use the version that made it: {self.made_by}."
            raise InputError(f"{error!s:.1000}\n{remedy}") from error
        except ValueError as error:
            raise InputError(f"{self.path}: the recording's config is damaged.") from error

    def steps(self) -> Iterator[RecordedStep]:
        return (entry for entry in self.entries() if isinstance(entry, RecordedStep))

    def entries(self, at: SeekMark | None = None) -> Generator[Entry, None, None]:
        """Yield the entries from a seek mark, or from the beginning. The first is a snapshot."""
        self.damage = self.resume_mark = None
        with self._file() as file:
            reader = McapReader(file)
            try:
                yield from _parse(_messages_from(reader, at))
            except DamageError as error:
                self.damage = str(error)
                self.resume_mark = seek_marks.first_between(
                    file, max(reader.offset, at.offset if at else 0) + 1, reader.size
                )
                # In the middle of a file, a length that reaches past the end is no cut.
                self.damage = DAMAGED if self.resume_mark and self.damage == CUT else self.damage

    def seek_mark_before(self, t: float) -> SeekMark | None:
        """Return the seek mark to read from so as to get every step from `t` on. None means the beginning."""
        with self._file() as file:
            size = McapReader(file).size
            for _ in range(MAX_SEEK_MARKS_TRIED):
                if (found := seek_marks.last_before(file, t, size)) is None:
                    break
                with suppress(DamageError):
                    if next(_parse(_messages_from(McapReader(file), found)), None):
                        return found
                size = found.offset
        return None

    def end(self) -> float:
        """Return the time of the last step."""
        with closing(self.entries(self.seek_mark_before(math.inf))) as last_minute:
            return max((entry.t for entry in last_minute), default=self.start)

    @contextmanager
    def _file(self) -> Iterator[BinaryIO]:
        try:
            with self.path.open("rb") as file:
                yield file
        except OSError as error:
            raise InputError(f"{self.path}: {error.strerror or 'it cannot be read as a file'}.") from error

    def _check_format(self, reader: McapReader, problem: str) -> tuple[int, str]:
        if (about := reader.metadata.get("realact")) is None:
            header = reader.header
            if problem == CUT and (header is None or header.library.startswith("realact")):
                raise InputError(f"{self.path}: {CUT}, and the recording ends before its first step.")
            but = " but a ROS bag" if header and header.profile.startswith("ros") else ""
            raise InputError(
                f"{self.path}: not a RealAct recording{but}. Make one with --record or `realact recording import`."
            )
        made_by = "".join(filter(str.isprintable, about.get("made_by", "an unknown program")[:200]))
        if not (version := about.get("format", "")[:9]).isdecimal():
            raise InputError(f"{self.path}: {DAMAGED} where it names its format.")
        if not 1 <= int(version) <= FORMAT_VERSION:
            raise InputError(
                f"{self.path}: it is in recording format {version}, from {made_by}. This RealAct "
                f"reads up to format {FORMAT_VERSION}; upgrade it."
            )
        return int(version), made_by


def _messages_from(reader: McapReader, at: SeekMark | None) -> Iterator[Message]:
    if at is None:
        return reader.messages()
    # The topics are described before the first message.
    next(reader.messages(), None)
    site = list(islice(reader.messages(at.site_offset), 1))
    return chain(site, reader.messages(at.offset))


def _parse(messages: Iterator[Message]) -> Iterator[Entry]:
    read_step = STEP.validator.validate_json
    site, latest, begun, number = b"", 0.0, False, None
    for topic, sequence, _, data in messages:
        entry: Entry
        try:
            if topic == "/step":
                entry = read_step(data)
                if not begun or (number is not None and sequence != (number + 1) % 2**32):
                    raise DamageError("some of its steps are missing")
                number = sequence
            elif topic == "/snapshot":
                entry, begun = Snapshot.from_message(data, site), True
            else:
                site = data if topic == "/site" else site
                continue
        except ValueError as error:
            raise DamageError("a step is unreadable") from error
        if not latest <= entry.t < MAX_SECONDS:
            raise DamageError("a step is out of order")
        latest = entry.t
        yield entry
