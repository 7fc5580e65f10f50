"""Writes files that survive a crash, and takes locks that a crash releases."""

import errno
import sqlite3
from pathlib import Path

from realact.base.atomic_files import replacing

MB = 1_000_000


def replace_whole(path: Path, content: bytes) -> None:
    """Replace a file atomically, so that a power cut leaves the old or the new one.

    A link stays a link. Raises OSError.
    """
    with replacing(path) as file:
        file.write(content)


def lock(path: Path) -> sqlite3.Connection:
    """Take an exclusive lock, and return a connection that releases it when closed.

    The lock is SQLite's, so it ends with the process on any system. Raises OSError, with EBUSY if it is held.
    """
    held = None
    try:
        held = sqlite3.connect(path, isolation_level=None, timeout=0, check_same_thread=False)
        held.execute("PRAGMA journal_mode = OFF")
        held.execute("BEGIN EXCLUSIVE")
    except sqlite3.Error as error:
        if held:
            held.close()
        if error.sqlite_errorcode == sqlite3.SQLITE_BUSY:
            raise OSError(errno.EBUSY, "another RealAct is storing there") from error
        raise OSError(errno.EIO, f"{path.name}: {error}") from error
    return held
