"""Holds a site to its `keep_days`, in the folders where it stores now and in those where it once did.

A site's folders are listed in a hidden file beside its config, so that one which is taken out of the config is not
forgotten while it still holds files.
"""

import os
import time
from contextlib import closing, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from pydantic import BaseModel, Field, ValidationError

from realact.base.disk import replace_whole
from realact.recording.retention import DAY, RetentionFolder, stored_files
from realact.site.storage import StorageSettings

Suffix = Literal[".mcap", ".log"]
# A file is not overdue just because the wall clock has been corrected a little.
GRACE = 1.02


class Holding(NamedTuple):
    """The rotated files of one kind in one folder. `overdue` counts those that should have been deleted."""

    folder: Path
    suffix: Suffix
    keep_days: float
    in_use: bool
    overdue: int


class _Folder(BaseModel, frozen=True):
    path: Path
    suffix: Suffix
    keep_days: float = Field(gt=0, le=1e5)


class _Folders(BaseModel):
    format: Literal[1] = 1
    folders: list[_Folder] = []


class Retention:
    """Without a `site_file`, folders are remembered only until the run ends."""

    def __init__(self, site_file: Path | None) -> None:
        self._base = site_file.absolute().parent if site_file else Path.cwd()
        self._list = site_file and self._base / f".{site_file.name}.storage.json"
        self._saved = _Folders()
        if self._list:
            with suppress(OSError, ValidationError):
                self._saved = _Folders.model_validate_json(self._list.read_bytes())
        self._folders = self._saved.folders

    def enforce(self, settings: StorageSettings) -> list[Holding]:
        """Delete what is too old in former folders, and say which folders hold files. It waits for the disk."""
        named: dict[Suffix, Path | None] = {".mcap": settings.recordings, ".log": settings.logs}
        current = [
            _Folder(path=self._relative(path), suffix=suffix, keep_days=settings.keep_days)
            for suffix, path in named.items()
            if path
        ]
        places = set(map(self._place, current))
        former = [each for each in self._folders if self._place(each) not in places]
        holdings = []
        for folder in [*current, *former]:
            # A folder that is missing may be on a disk that will come back, so it stays on the list.
            with suppress(OSError):
                if holding := self._inspect(folder, in_use=folder in current):
                    holdings.append(holding)
                elif folder in former:
                    former.remove(folder)
        self._remember([*current, *former])
        return holdings

    def _inspect(self, listed: _Folder, *, in_use: bool) -> Holding | None:
        folder, suffix = self._place(listed)
        written, promised_days = stored_files(folder, suffix, in_use=in_use)
        # Another site may have taken a former folder over, with a promise of its own.
        keep_days = listed.keep_days if in_use else promised_days or listed.keep_days
        if not in_use and any(time.time() - each > keep_days * DAY for each in written):
            by_age_alone = StorageSettings(keep_days=keep_days, keep_mb=1e9)
            with suppress(OSError), closing(RetentionFolder(folder, suffix, by_age_alone, 0.0)) as shelf:
                shelf.tidy(0.0)
            written, _ = stored_files(folder, suffix, in_use=False)
        overdue = sum(time.time() - each > GRACE * keep_days * DAY for each in written)
        return Holding(folder, suffix, keep_days, in_use, overdue) if written else None

    def _remember(self, folders: list[_Folder]) -> None:
        self._folders = folders
        if self._list and folders != self._saved.folders:
            with suppress(OSError):  # It is tried again at the next look.
                replace_whole(self._list, _Folders(folders=folders).model_dump_json(indent=1).encode())
                self._saved = _Folders(folders=folders)

    def _relative(self, path: Path) -> Path:
        """Relative to the site where possible, so that the site can be moved or copied."""
        path = path.absolute()
        return path.relative_to(self._base) if path.is_relative_to(self._base) else path

    def _place(self, folder: _Folder) -> tuple[Path, Suffix]:
        return Path(os.path.realpath(self._base / folder.path)), folder.suffix
