"""Writes a file so that it appears only once it is whole. A failure, a kill or a power cut leaves the earlier file.

The new content goes into a draft in the same folder, which is then renamed. On Linux the draft has no name until
then, so a killed process leaves nothing. Elsewhere it leaves a visible `realact-unfinished-...` file, which the next
process to write in that folder deletes.
"""

import os
import platform
import secrets
import shutil
import sys
import zlib
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from typing import BinaryIO

from realact.base.errors import RunError


def write_file(path: Path, content: bytes | str) -> None:
    """Replace a file in one step. Text is written as UTF-8. Raises RunError."""
    write_files({path: content})


def write_files(contents: Mapping[Path, bytes | str]) -> None:
    """Replace several files, none of them until all are on the disk. Raises RunError."""
    with ExitStack() as stack:
        for path, content in contents.items():
            file = stack.enter_context(when_complete(path))
            file.write(content.encode(errors="replace") if isinstance(content, str) else content)
            file.flush()


@contextmanager
def when_complete(path: Path) -> Iterator[BinaryIO]:
    """Do as `replacing` does, but raise RunError."""
    with reporting_failure(path), replacing(path) as file:
        yield file


@contextmanager
def reporting_failure(path: Path) -> Iterator[None]:
    """Turn an OSError from replacing `path` into a RunError."""
    try:
        yield
    except OSError as error:
        raise RunError(f"{path}: {error.strerror}{_earlier_file_note(path)}.") from error


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """Give a file that replaces `path` if the block succeeds. The block may close it. Raises OSError."""
    if path.exists() and not path.is_file():
        # A pipe or a device, such as /dev/stdout, has no content to lose.
        with path.open("wb") as file:
            yield file
        return
    with draft_of(path) as draft, _opened_without_name(draft) as file:
        yield file


class StreamedFile:
    """A run's output, written as the run goes on. It is made at the first `open`, so a failed start leaves nothing.

    A `live` run cannot be repeated, so it writes in place, where a kill leaves all that was written. Any other
    replaces an earlier file only when it has succeeded. With `whole`, it never leaves part of a new file either.
    """

    def __init__(self, path: Path, *, live: bool, whole: bool = False) -> None:
        self.path, self._live, self._whole = path, live, whole
        self.is_draft = False
        self._file: BinaryIO | None = None
        self._stack, self._earlier_error = ExitStack(), sys.exception()

    def open(self) -> BinaryIO:
        """Give the file, which the caller may close. Raises OSError."""
        if self._file is None:
            self.is_draft = self._whole or (not self._live and self.path.is_file())
            self._file = self._stack.enter_context(replacing(self.path) if self.is_draft else self.path.open("wb"))
        return self._file

    def close(self) -> None:
        """Finish the file, or drop the draft if an error is ending the run. Raises RunError."""
        if (error := sys.exception()) is not self._earlier_error and error:
            with suppress(OSError):
                self._stack.__exit__(type(error), error, error.__traceback__)
            return
        try:
            self._stack.close()
        except OSError as failed:
            raise RunError(self.failure(failed)) from failed

    def failure(self, error: OSError) -> str:
        """Return the message for a failed write, which says what was lost."""
        if not self.is_draft:
            return f"{self.path}: {error.strerror}, so its end is missing."
        return f"{self.path}: {error.strerror}{_earlier_file_note(self.path)}."


@contextmanager
def draft_of(path: Path, suffix: str = ".part") -> Iterator[Path]:
    """Give an ASCII file name that replaces `path` if the block succeeds, for a library that needs a name.

    A link stays a link, and permissions stay as they were. Raises OSError.
    """
    path = Path(os.path.realpath(path))
    _delete_abandoned_drafts(path.parent)
    # From a temporary folder, on Windows, it would keep permissions for its owner alone.
    draft = path.with_name(f"{_draft_prefix()}{os.getpid()}-{secrets.token_hex(4)}{suffix}")
    try:
        yield draft
        # Some file systems have no permissions, and there may be no earlier file.
        with suppress(OSError):
            shutil.copymode(path, draft)
        draft.replace(path)
    finally:
        with suppress(OSError):
            draft.unlink()


@contextmanager
def _opened_without_name(draft: Path) -> Iterator[BinaryIO]:
    """Give a file that is on the disk as `draft` after the block. Where the system allows, it has no name before."""
    unnamed = _open_unnamed(draft.parent)
    with draft.open("xb") if unnamed is None else os.fdopen(unnamed, "wb") as kept:
        with os.fdopen(os.dup(kept.fileno()), "wb") as file:
            yield file
        os.fsync(kept.fileno())
        if unnamed is not None:
            # Only with a descriptor does Python call linkat, which follows the link. An absolute path ignores it.
            os.link(f"/proc/self/fd/{unnamed}", draft, src_dir_fd=unnamed)


def _open_unnamed(folder: Path) -> int | None:
    if sys.platform == "linux" and Path("/proc/self/fd").is_dir():
        with suppress(OSError):  # FAT and network file systems refuse.
            return os.open(folder, os.O_TMPFILE | os.O_WRONLY, 0o666)
    return None


def _earlier_file_note(path: Path) -> str:
    return "; the earlier file is unchanged" if os.path.isfile(path) else ""  # noqa: PTH113 (never raises)


def _draft_prefix() -> str:
    """Return this machine's prefix for drafts. In a shared folder, another machine's process id means nothing."""
    return f"realact-unfinished-{zlib.crc32(os.fsencode(platform.node())):08x}-"


@cache
def _delete_abandoned_drafts(folder: Path) -> None:
    for draft in folder.glob(f"{_draft_prefix()}*-*"):
        import psutil

        writer = draft.name.removeprefix(_draft_prefix()).partition("-")[0]
        with suppress(OSError, ValueError, OverflowError):
            if not psutil.pid_exists(int(writer)):
                draft.unlink()
