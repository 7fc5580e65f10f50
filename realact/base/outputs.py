"""Holds the rule that no output overwrites a file unasked."""

import os
from pathlib import Path

from realact.base.errors import InputError


def check_outputs(*outputs: Path | None, force: bool, inputs: tuple[Path | None, ...] = ()) -> None:
    """Raise InputError for an output that cannot be written, or that would overwrite a file without `force`.

    Call it before any work starts, so that nothing is lost and nothing is left half written.
    """
    taken = [path.resolve() for path in inputs if path]
    for path in outputs:
        if path is None or str(path) == "-":
            continue
        if path.resolve() in taken:
            raise InputError(f"{path}: this command already uses that file; name another.")
        if path.is_dir():
            raise InputError(f"{path}: this is a folder; name a file.")
        if not path.parent.is_dir():
            raise InputError(f"{path}: the folder {path.parent} does not exist.")
        if not os.access(path if path.exists() else path.parent, os.W_OK):
            raise InputError(f"{path}: you may not write here; name another place.")
        if path.is_file() and not force:
            raise InputError(f"{path}: this file exists; name another, or add --force to overwrite it.")
        taken.append(path.resolve())


def make_folder(folder: Path) -> None:
    """Make a folder for outputs, with its parents, unless it exists. Raises InputError."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: no folder can be made here ({error.strerror}); name another.") from error
