"""A folder of rotating files, and the ledger that says which of them are ours and how old they are.

A file is ours only if it begins with the token that it was given. The ledger lists each name and token. A token also
ends in a digest of the file's path, by which our files are found again if the ledger is lost.

Ages are kept on the ledger's own clock, which adds up engine time, so setting the wall clock deletes nothing during a
run. Only the wall clock can tell how long RealAct was not running. It is believed at each start, up to a year.
"""

import hashlib
import os
import re
import secrets
import shutil
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from pydantic import BaseModel, ConfigDict, Field

from realact.base.disk import MB, lock, replace_whole
from realact.site.storage import StorageSettings

DAY = 86400.0
# A longer closure is more likely a clock that is wrong, and a deletion cannot be undone.
LONGEST_CLOSURE = 366 * DAY
SAVE_SECONDS = 600.0
HEAD_BYTES = 1024
ROTATED_STEM = re.compile(r"\d{6,}_\d{4}-\d\d-\d\d_\d\d-\d\d-\d\d", re.ASCII)


class Item(BaseModel):
    """One file. It was `closed` by the ledger's clock and `written` by the wall clock; both are None while open."""

    name: str = Field(pattern=r"^\d+_[\d_-]+\.\w+$")
    token: str = Field(pattern=r"^[0-9a-f]{32}$")
    size: int = 0
    closed: float | None = None
    written: float | None = None


class _Ledger(BaseModel):
    model_config = ConfigDict(allow_inf_nan=False)

    clock: float = 0.0
    wall: float | None = None
    keep_days: float | None = Field(None, ge=0.0001, le=1e5)
    made: int = Field(0, ge=0)
    files: list[Item] = []


class RetentionFolder:
    """A folder whose files of one `suffix` are deleted by age and total size.

    Creating it locks those files, at engine time `t`, and may raise OSError.
    """

    def __init__(self, folder: Path, suffix: str, settings: StorageSettings, t: float) -> None:
        self.folder, self._suffix, self._settings = folder, suffix, settings
        self._path = _ledger_path(folder, suffix)
        folder.mkdir(parents=True, exist_ok=True)
        self._lock = lock(self._path.with_suffix(".lock"))
        try:
            self._ledger = ledger = _read(self._path)
            self._refresh_ledger()
            self._add_closure()
        except OSError:
            self._lock.close()
            raise
        ledger.keep_days = settings.keep_days
        self._zero, self._saved = ledger.clock - t, ledger.clock

    def free_mb(self) -> float:
        return shutil.disk_usage(self.folder).free / MB

    def begin(self, wall: float) -> tuple[BinaryIO, Item]:
        """Create a file, which the caller must begin with the item's token. Its number gives the order, not its
        date.
        """
        ledger, date = self._ledger, time.strftime("%Y-%m-%d_%H-%M-%S", time.localtime(wall))
        ledger.made += 1
        while os.path.lexists(self.folder / (name := f"{ledger.made:06}_{date}{self._suffix}")):
            ledger.made += 1
        ledger.files.append(item := Item(name=name, token=self._token(name, secrets.token_hex(8))))
        try:
            self._save()
            return (self.folder / name).open("xb"), item
        except OSError:
            ledger.files.pop()
            raise

    def end(self, item: Item) -> None:
        item.closed, item.written = self._ledger.clock, time.time()
        with suppress(OSError):
            item.size = self._size_if_ours(item) or 0

    def discard(self, item: Item) -> None:
        """Delete a file that `begin` has just made, and that could not be written."""
        with suppress(OSError):
            (self.folder / item.name).unlink()
            self._ledger.files.remove(item)

    def tidy(self, t: float) -> None:
        """Delete the files that are too old, and then the oldest until the rest fit. The open file always stays."""
        ledger, settings = self._ledger, self._settings
        ledger.clock = self._zero + t
        expiry, room = ledger.clock - settings.keep_days * DAY, settings.keep_mb * MB

        def is_surplus(item: Item) -> bool:
            return item.closed is not None and (item.closed <= expiry or sum(each.size for each in ledger.files) > room)

        if ledger.files and is_surplus(ledger.files[0]):
            self._refresh_ledger()
            for item in ledger.files.copy():
                if not is_surplus(item):
                    break
                # Windows keeps a file that somebody is looking at. Its turn comes again.
                with suppress(OSError):
                    if self._size_if_ours(item) is not None:
                        (self.folder / item.name).unlink()
                    ledger.files.remove(item)
        if ledger.clock >= self._saved + SAVE_SECONDS:
            self._save_if_possible()

    def close(self) -> None:
        self._save_if_possible()
        self._lock.close()

    def _add_closure(self) -> None:
        """Age the files by the time since the last run, and list again any of ours that the ledger lacks."""
        ledger, now = self._ledger, time.time()
        stopped = ledger.clock
        ledger.clock += 0.0 if ledger.wall is None else _believed(now - ledger.wall)
        listed = {item.name: item for item in ledger.files}
        for path in _rotated_files(self.folder, self._suffix):
            with suppress(OSError):
                if (item := listed.get(path.name)) is None:
                    if (item := self._recognise(path)) is None:
                        continue
                    ledger.files.append(item)
                    ledger.made = max(ledger.made, int(path.name.partition("_")[0]))
                elif item.closed is None:  # Its run was killed, some time after the ledger was last saved.
                    item.closed = min(ledger.clock, stopped + SAVE_SECONDS)
                if item.written is None:
                    item.written = path.stat().st_mtime
                # The calendar also knows of time that the machine slept.
                by_calendar = ledger.clock - _believed(now - item.written, self._settings.keep_days * DAY)
                item.closed = by_calendar if item.closed is None else min(item.closed, by_calendar)
        for item in ledger.files:
            item.closed = ledger.clock if item.closed is None else item.closed
        ledger.files.sort(key=lambda item: item.closed or 0.0)

    def _recognise(self, path: Path) -> Item | None:
        with path.open("rb") as file:
            head = file.read(HEAD_BYTES).decode("latin-1")
        tokens = re.findall(r"(?=([0-9a-f]{32}))", head)
        ours = next((token for token in tokens if token == self._token(path.name, token[:16])), None)
        return Item(name=path.name, token=ours, size=path.stat().st_size) if ours else None

    def _token(self, name: str, salt: str) -> str:
        return salt + hashlib.sha256(salt.encode() + os.fsencode(self.folder.resolve() / name)).hexdigest()[:16]

    def _refresh_ledger(self) -> None:
        """Forgets files that somebody has moved or replaced. One that a backup or a virus scanner holds stays ours."""
        for item in self._ledger.files.copy():
            with suppress(OSError):
                if (size := self._size_if_ours(item)) is not None:
                    item.size = size
                else:
                    self._ledger.files.remove(item)

    def _size_if_ours(self, item: Item) -> int | None:
        """Return a file's size, or None if it is not ours. Raises OSError if that cannot be told just now."""
        path = self.folder / item.name
        if not path.is_file() or path.is_symlink():
            return None
        with path.open("rb") as file:
            return path.stat().st_size if item.token.encode() in file.read(HEAD_BYTES) else None

    def _save_if_possible(self) -> None:
        with suppress(OSError):
            self._save()

    def _save(self) -> None:
        self._ledger.wall, self._saved = time.time(), self._ledger.clock
        replace_whole(self._path, self._ledger.model_dump_json(indent=1).encode())


def stored_files(folder: Path, suffix: str, *, in_use: bool) -> tuple[list[float], float | None]:
    """Give the wall time at which each rotated file was last written, ours or not, and the ledger's `keep_days`.

    It takes no lock and changes nothing. In a folder that is `in_use`, the open file counts as written now.
    Raises OSError.
    """
    ledger = _read(_ledger_path(folder, suffix))
    known = {item.name: time.time() if in_use and item.closed is None else item.written for item in ledger.files}
    written = []
    for path in _rotated_files(folder, suffix):
        with suppress(FileNotFoundError):
            written.append(known.get(path.name) or path.stat().st_mtime)
    return written, ledger.keep_days


def _rotated_files(folder: Path, suffix: str) -> list[Path]:
    named = (path for path in folder.iterdir() if path.suffix == suffix and ROTATED_STEM.fullmatch(path.stem))
    return sorted(path for path in named if path.is_file() and not path.is_symlink())


def _believed(seconds: float, allowance: float = 0.0) -> float:
    return seconds if 0 < seconds <= LONGEST_CLOSURE + allowance else 0.0


def _ledger_path(folder: Path, suffix: str) -> Path:
    return folder / f".realact{suffix}.json"


def _read(path: Path) -> _Ledger:
    try:
        return _Ledger.model_validate_json(path.read_bytes())
    except (FileNotFoundError, ValueError):
        return _Ledger()
