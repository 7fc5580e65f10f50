"""A second server for the participant's tablet. It has the participant's pages and no others."""

import re
import secrets
import socket
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

import segno

from realact.base.atomic_files import reporting_failure, write_file
from realact.base.errors import InputError
from realact.web.access import AccessControl
from realact.web.avatar import STATIC
from realact.web.files import served_files
from realact.web.listening import Interface
from realact.web.serving import Server

PARTICIPANT_PAGE = STATIC / "study" / "participant.html"
TOKEN_FILE = "tablet-token"
_ADDRESS = re.compile(r"(?P<host>\[[^\]]+\]|[^:\s/]+)(:(?P<port>\d{1,5}))?")


@dataclass(frozen=True, slots=True)
class Pairing:
    """A link that signs one browser in, once, and its QR code as a data URL. Both are empty once it is used."""

    url: str
    code: str
    type: Literal["pairing"] = "pairing"


class Tablet(Server):
    """The tablet's server. `address` is HOST or HOST:PORT. Whoever has been paired under `token` is let in."""

    def __init__(self, address: str, token: str) -> None:
        parts = _ADDRESS.fullmatch(address.strip())
        if parts is None or int(parts["port"] or 0) > 65535:
            raise InputError(f"--tablet {address}: give this machine's address on the tablet's network: 192.168.1.20.")
        host = parts["host"].strip("[]")
        gate = AccessControl([host], token, STATIC / "study" / "unpaired.html")
        try:
            super().__init__(Interface.named(host), int(parts["port"]) if parts["port"] else None, gate)
        except InputError as error:
            raise _as_a_flag(error) from error

    def listen(self) -> None:
        try:
            super().listen()
        except InputError as error:
            raise _as_a_flag(error) from error
        self.url = self.url.replace("//localhost:", f"//{socket.gethostname().removesuffix('.local')}.local:")

    def pairing(self) -> Pairing:
        """Return a new pairing link, which voids the one before it."""
        url = self.url + self.gate.one_time_sign_in_query()
        return Pairing(url, segno.make_qr(url).svg_data_uri(scale=6, light="white"))


def pairing_token(folder: Path, *, keep: bool) -> str:
    """Return a new secret for the tablet's pairing.

    With `keep`, return the last run's, so that an interrupted session needs no new scan.
    """
    file = folder / TOKEN_FILE
    with reporting_failure(file):
        if keep and file.is_file() and (token := file.read_text(encoding="ascii", errors="ignore")):
            return token
        file.touch(mode=0o600)
    write_file(file, token := secrets.token_urlsafe())
    return token


def participant_files() -> dict[str, Path]:
    folders = "/static/shared/", "/static/study/"
    return {
        "/": PARTICIPANT_PAGE,
        **{path: file for path, file in served_files(None).items() if path.startswith(folders)},
    }


def _as_a_flag(error: InputError) -> InputError:
    return InputError(str(error).replace("stage.host", "--tablet"))
