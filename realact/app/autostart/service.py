"""Describes a service and its installer, on any operating system."""

import re
from dataclasses import dataclass
from pathlib import PurePath

from realact.base.errors import InputError

LAUNCHER = "realact.cli.unattended"


@dataclass(frozen=True)
class Service:
    """A site to start at login. The paths are absolute. `user` is the login account, which only Windows needs."""

    name: str
    python: PurePath
    site: PurePath
    kiosk: bool
    user: str

    def __post_init__(self) -> None:
        if not re.fullmatch(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}", self.name):
            raise InputError(f"--name: {self.name!r} will not do; use up to 64 letters, digits, - and _.")
        for path in (self.python, self.site):
            if re.search(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]", str(path)):
                raise InputError(f"{str(path)!r}: no service can name a path with a control character; rename it.")

    @property
    def flags(self) -> list[str]:
        return ["--kiosk" if self.kiosk else "--no-browser"]


@dataclass(frozen=True)
class Installer:
    """A service's files by name, and the shell commands that install it (run from their folder) and stop it."""

    files: dict[str, bytes]
    install: list[str]
    stop: str
