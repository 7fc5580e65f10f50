"""Erases a participant from all that RealAct wrote, and names the files that only the user can judge."""

from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from realact.base.errors import RunError
from realact.study.copies import find_copies, forget_deleted
from realact.study.rows import BlockRow, ParticipantRow
from realact.study.store import DERIVED, Store

RECORDING_SUFFIXES = (".mcap", ".avi")


class Erasure(NamedTuple):
    """The files that an erasure deletes, and those `left` with the reason for each."""

    files: list[Path]
    left: dict[Path, str]


def plan_erasure(store: Store, who: ParticipantRow) -> Erasure:
    """Find the participant's recordings and videos, and the exports and reports made since they consented."""
    folder = store.folder.resolve()
    blocks = store.rows(BlockRow, participant=who.id)
    # By name too, since a kill can leave a file that the database does not list.
    stems = {f"{block.position:02}-{block.name}-{block.id}" for block in blocks}
    stems |= {Path(block.recording).stem for block in blocks if block.recording}
    try:
        copies = find_copies(store, who.id, who.consented_at)
        nearby = [path for name in (who.id, DERIVED) for path in sorted((folder / name).rglob("*")) if path.is_file()]
    except OSError as error:
        raise RunError(f"{error.filename}: {error.strerror}; let RealAct read it, or delete it.") from error
    own = [
        path
        for path in nearby
        if path.parent == folder / who.id and path.stem in stems and path.suffix in RECORDING_SUFFIXES
    ]
    files = [*own, *copies.unchanged]
    left = {path: "it may be your own" for path in nearby if path not in (*files, *copies.earlier)}
    left |= dict.fromkeys(copies.changed, "it has been changed since RealAct wrote it")
    left |= dict.fromkeys(copies.gone, "RealAct wrote it, but it has been moved or deleted")
    return Erasure(files, left)


def erase(store: Store, who: ParticipantRow) -> Erasure:
    """Erase a participant's files and rows. Files go first, so that an interrupted erasure can be run again."""
    with store.sole_use():
        erasure = plan_erasure(store, who)
        delete_files(erasure.files)
        with suppress(OSError):  # It stays if it holds a file of the user's.
            (store.folder / who.id).rmdir()
        forget_deleted(store, erasure.files)
        store.erase(who.id)
    return erasure


def delete_files(files: list[Path]) -> None:
    for path in files:
        try:
            path.unlink(missing_ok=True)
        except OSError as error:
            remedy = "close whatever has it open, or delete it yourself, and run this again"
            raise RunError(f"{path}: {error.strerror}; {remedy}.") from error
