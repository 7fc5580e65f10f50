"""Keeps a list of the exports and reports that RealAct writes, so that they can be deleted with a participant."""

import hashlib
import os
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote, unquote_to_bytes

from realact.base.atomic_files import write_files
from realact.study.rows import CopyRow
from realact.study.store import DERIVED, Store

Writer = Callable[[Mapping[Path, bytes]], None]

# RealAct 0.1 kept no list, and wrote these.
_TABLES = ("participants", "blocks", "rounds", "ratings", "events")
_UNLISTED_TABLES = {f"{name}{suffix}" for name in _TABLES for suffix in (".csv", ".tsv")}
_REPORT_MARK = b" UTC by RealAct "


class Copies(NamedTuple):
    """The exported files, by state: `unchanged` since RealAct wrote them, `changed`, or `gone` from their place.

    The `earlier` ones were written before the participant came.
    """

    unchanged: list[Path]
    changed: list[Path]
    gone: list[Path]
    earlier: list[Path]


def write_copies(store: Store, contents: Mapping[Path, bytes]) -> None:
    """List the files and then write them, so that a kill leaves none unlisted.

    Those in the study's folder are listed by relative paths, so that the folder can move.
    """
    folder = store.folder.resolve()
    with store.transaction():
        for path, content in contents.items():
            place = path.resolve()
            place = place.relative_to(folder) if place.is_relative_to(folder) else place
            store.add(CopyRow(_as_stored(place), hashlib.sha256(content).hexdigest()))
    write_files(contents)


def find_copies(store: Store, code: str, since: str = "") -> Copies:
    """Find the copies that may hold the participant `code`, who consented at `since`. Raises OSError."""
    versions: defaultdict[Path, list[CopyRow]] = defaultdict(list)
    for row in store.rows(CopyRow):
        versions[store.folder.resolve() / _from_stored(row.path)].append(row)
    found = Copies([path for path in _unlisted(store, code) if path not in versions], [], [], [])
    for path, rows in versions.items():
        if all(row.at < since for row in rows):
            found.earlier.append(path)
        elif not path.is_file():
            found.gone.append(path)
        elif hashlib.sha256(path.read_bytes()).hexdigest() in {row.checksum for row in rows}:
            found.unchanged.append(path)
        else:
            found.changed.append(path)
    return found


def forget_deleted(store: Store, deleted: list[Path]) -> None:
    """Take files off the list, so that the next erasure does not name them as moved."""
    with store.transaction():
        for row in store.rows(CopyRow):
            if store.folder.resolve() / _from_stored(row.path) in deleted:
                store.query("DELETE FROM copies WHERE id = ?", row.id)


def _unlisted(store: Store, code: str) -> Iterator[Path]:
    results = (store.folder / DERIVED).resolve()
    for path in (*results.glob("*"), *results.glob("rehearsal/*")):
        mark = code.encode() if path.name in _UNLISTED_TABLES else _REPORT_MARK if path.name == "report.html" else None
        if mark and path.is_file() and mark in path.read_bytes():
            yield path


def _as_stored(path: Path) -> str:
    """Percent-encode a path, since SQLite refuses a name that is not UTF-8."""
    return quote(os.fsencode(path.as_posix()), safe="/: ")


def _from_stored(text: str) -> Path:
    return Path(os.fsdecode(unquote_to_bytes(text)))
