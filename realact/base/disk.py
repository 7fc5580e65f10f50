"""Files that outlast a crash, and locks that do not."""

import errno
import sqlite3
from pathlib import Path

from realact.base.atomic_files import replacing

MB = 1_000_000


def replace_whole(path: Path, content: bytes) -> None:
    """After a power cut the file is the old one or the new one. A link stays a link. Raises OSError."""
    with replacing(path) as file:
        file.write(content)


def lock(path: Path) -> sqlite3.Connection:
    """Close it to let go. It is SQLite's, so it ends with the process on any system. Raises OSError: EBUSY if held."""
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
