"""A study's data: one SQLite file, with each participant's recordings in a folder beside it.

Real, pilot and simulated data each have a folder of their own, and the file says which it holds. Every write is
on the disk when it returns, unless it is inside a `transaction`.
"""

import errno
import json
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import closing, contextmanager, nullcontext
from dataclasses import fields, replace
from itertools import count
from pathlib import Path
from typing import Any, Literal, Self, TypeVar

from realact.base.disk import lock
from realact.base.errors import InputError, RunError
from realact.study.assignment import assign
from realact.study.design import Design
from realact.study.rows import DesignRow, EventRow, ParticipantRow, Row

SCHEMA_VERSION = 4
APPLICATION_ID = int.from_bytes(b"RAct")
SCHEMA = Path(__file__).with_name("schema.sql")
FILE_NAME = "study.sqlite"
DERIVED = "results"
"""The folder beside the database for exports and reports."""

Kind = Literal["real", "pilot", "simulated"]
KINDS: dict[Kind, str] = {"real": "P", "pilot": "PILOT", "simulated": "SIM"}
"""What the participants' codes begin with."""
R = TypeVar("R", bound=Row)


def data_folder(study_file: Path, given: Path | None) -> Path:
    return given or study_file.with_name(f"{study_file.stem}-data")


class Store:
    """A study's database, in its `data` folder. Without `create`, a missing one is an InputError.

    One of an older schema is migrated. An archive that cannot be written is `read_only`: it is left as it is, and a
    copy in memory is used.
    """

    def __init__(self, data: Path, kind: Kind, *, create: bool = False, read_only: bool = False) -> None:
        self.kind, self.folder = kind, data / kind
        self.path = self.folder / FILE_NAME
        if not create and not self.exists(data, kind):
            raise InputError(f"{data}: there is no {kind} data here; name the study's folder with --data.")
        writable = create or all(os.access(each, os.W_OK) for each in (self.folder, self.path))
        self.read_only = read_only or not writable
        try:
            self.folder.mkdir(parents=True, exist_ok=True)
            self._db = _copy_in_memory(self.path) if self.read_only else _connect(self.path)
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"{self.folder}: data cannot be kept here ({error}); choose another --data.") from error
        self._db.row_factory = sqlite3.Row
        try:
            self._prepare()
        except BaseException:
            self.close()
            raise

    @staticmethod
    def exists(data: Path, kind: Kind) -> bool:
        return (data / kind / FILE_NAME).is_file()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._db.close()

    @contextmanager
    def sole_use(self) -> Iterator[None]:
        """Lock the data against another run and against erasing."""
        if self.read_only:
            raise InputError(f"{self.folder}: this data is read-only; make the folder and its files writable first.")
        try:
            held = lock(self.folder / "lock")
        except OSError as error:
            busy = "`realact study run` is using this data; stop it first"
            raise RunError(f"{self.folder}: {busy if error.errno == errno.EBUSY else error.strerror}.") from error
        with closing(held):
            yield

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Commit all of the enclosed writes or none. An inner transaction is part of the outer."""
        if self._db.in_transaction:
            yield
            return
        self.query("BEGIN IMMEDIATE")
        try:
            yield
            self.query("COMMIT")
        finally:
            self._db.rollback()

    def query(self, sql: str, *values: object) -> list[sqlite3.Row]:
        try:
            return self._db.execute(sql, values).fetchall()
        except sqlite3.Error as error:
            raise RunError(f"{self.path}: {error}.") from error

    def add(self, row: R) -> R:
        """Insert the row, and return it with its id."""
        values = {field.name: getattr(row, field.name) for field in fields(row)}
        values["id"] = values["id"] or None
        names, marks = ", ".join(values), ", ".join("?" * len(values))
        self.query(f"INSERT INTO {row.table} ({names}) VALUES ({marks})", *values.values())
        given: dict[str, Any] = {"id": values["id"] or self.query("SELECT last_insert_rowid()")[0][0]}
        return replace(row, **given)

    def add_all(self, rows: Iterable[Row]) -> None:
        with self.transaction():
            for row in rows:
                self.add(row)

    def update(self, row: R, **changes: Any) -> R:
        settings = ", ".join(f"{name} = ?" for name in changes)
        self.query(f"UPDATE {row.table} SET {settings} WHERE id = ?", *changes.values(), row.id)  # type: ignore[attr-defined]
        return replace(row, **changes)

    def rows(self, kind: type[R], **equal: object) -> list[R]:
        """Return the rows whose columns match `equal`, in the order added. Flags come back as 0 and 1."""
        where = " AND ".join(f"{name} IS ?" for name in equal) or "1"
        found = self.query(f"SELECT * FROM {kind.table} WHERE {where} ORDER BY rowid", *equal.values())
        return [kind(**row) for row in found]

    def latest_design(self) -> DesignRow | None:
        return next(reversed(self.rows(DesignRow)), None)

    def design(self, version: int | None = None) -> Design:
        """Return the design of that version, or as it was last run."""
        row = self.rows(DesignRow, id=version)[0] if version else self.latest_design()
        if row is None:
            raise InputError(f"{self.path}: the study has not been run yet.")
        return Design.from_table(json.loads(row.design)["design"], str(self.path))

    def enrol(self, design: Design, *, video_consent: bool = False) -> ParticipantRow:
        """Add a participant who has consented, in the first slot that nobody holds."""
        with self.transaction():
            self.query("UPDATE study SET enrolled = enrolled + 1")
            number, version = self.query("SELECT enrolled, (SELECT max(id) FROM designs) FROM study")[0]
            slot = self._free_slot()
            name = f"{KINDS[self.kind]}{number:03}"
            return self.add(ParticipantRow(name, slot, " ".join(assign(design, slot)), version, video_consent))

    def erase(self, participant: str) -> None:
        """Delete the participant's rows, and rewrite the database so that no free page holds them."""
        with self.transaction():
            self.query("DELETE FROM participants WHERE id = ?", participant)
            self.add(EventRow(None, None, "erased", "A participant's data was erased."))
        self.query("VACUUM")
        if self.query("PRAGMA wal_checkpoint(TRUNCATE)")[0][0]:
            raise RunError(f"{self.path}: another program has it open; old pages remain until that one closes it.")

    def _free_slot(self) -> int:
        holding = "FROM participants WHERE status IN ('active', 'complete')"
        held, highest = self.query(f"SELECT count(DISTINCT slot), ifnull(max(slot), -1) {holding}")[0]
        if held == highest + 1:
            return int(held)
        taken = {row[0] for row in self.query(f"SELECT slot {holding}")}
        return next(slot for slot in count() if slot not in taken)

    def _prepare(self) -> None:
        try:
            if not self._db.execute("SELECT 1 FROM sqlite_master").fetchone():
                self._db.executescript(
                    f"PRAGMA journal_mode = WAL; BEGIN; {SCHEMA.read_text(encoding='utf-8')} "
                    f"INSERT INTO study (kind) VALUES ('{self.kind}'); PRAGMA application_id = {APPLICATION_ID}; "
                    f"PRAGMA user_version = {SCHEMA_VERSION}; COMMIT"
                )
            self._db.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA secure_delete = ON"
            )
        except sqlite3.Error as error:
            raise InputError(f"{self.path}: it cannot be used as a study's database ({error}).") from error
        if self.query("PRAGMA application_id")[0][0] != APPLICATION_ID:
            raise InputError(f"{self.path}: not a RealAct study's database; choose another --data.")
        if (version := self.query("PRAGMA user_version")[0][0]) > SCHEMA_VERSION:
            raise InputError(f"{self.path}: its schema is version {version}, from a newer RealAct; upgrade this one.")
        if (kind := self.query("SELECT kind FROM study")[0][0]) != self.kind:
            raise InputError(f"{self.path}: it holds {kind} data, which must not pass for {self.kind}; move it back.")
        for old in range(version, SCHEMA_VERSION):
            self._migrate_from(old)

    def _migrate_from(self, version: int) -> None:
        script = SCHEMA.with_stem(f"schema-{version}-to-{version + 1}").read_text(encoding="utf-8")
        # A run of the older RealAct would fail on the new columns, so it must not be going on.
        with nullcontext() if self.read_only else self.sole_use(), self.transaction():
            for statement in script.split(";"):
                self.query(statement)
            self.query(f"PRAGMA user_version = {version + 1}")


def _connect(path: Path | str) -> sqlite3.Connection:
    return sqlite3.connect(path, isolation_level=None, timeout=10)


def _copy_in_memory(path: Path) -> sqlite3.Connection:
    """Reads a database with its write-ahead log, which SQLite cannot do in a folder that it may not write to."""
    memory = _connect(":memory:")
    with tempfile.TemporaryDirectory() as folder:
        for file in (path, path.with_name(f"{path.name}-wal")):
            if file.exists():
                shutil.copyfile(file, Path(folder, file.name))
        with closing(_connect(Path(folder, path.name))) as copy:
            copy.backup(memory)
    return memory
