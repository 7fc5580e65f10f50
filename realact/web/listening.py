"""Opens the pages' listening port, and opens the user's browser on it."""

import errno
import os
import socket
import subprocess
import sys
import threading
from dataclasses import dataclass
from ipaddress import IPv4Address, IPv6Address, ip_address
from typing import Self

from realact.base.errors import InputError, RunError
from realact.web.access import TOKEN_VARIABLE

USUAL_PORTS = range(8770, 8780)


@dataclass(frozen=True, slots=True)
class Interface:
    """The address of this machine on which the pages listen."""

    address: IPv4Address | IPv6Address

    @classmethod
    def named(cls, host: str) -> Self:
        try:
            found = socket.getaddrinfo(host, None, type=socket.SOCK_STREAM)
        except (OSError, UnicodeError) as error:
            raise InputError(
                f"stage.host: '{host}' is not an address of this machine; use 127.0.0.1, or 0.0.0.0 for all."
            ) from error
        return cls(min((ip_address(entry[4][0]) for entry in found), key=lambda address: address.version))

    def listen(self, port: int | None) -> socket.socket:
        """Return a socket listening on `port`. If that is None, use the first free usual port, or else any."""
        family = socket.AF_INET if self.address.version == 4 else socket.AF_INET6
        for candidate in (*USUAL_PORTS, 0) if port is None else (port,):
            try:
                return socket.create_server((str(self.address), candidate), family=family)
            except OSError as error:
                failure = error
        if failure.errno == errno.EADDRNOTAVAIL:
            raise InputError(f"stage.host: {self.address} is not an address of this machine.") from failure
        problem = "is taken by another program" if failure.errno == errno.EADDRINUSE else "cannot be used"
        raise RunError(f"port {candidate} {problem}; choose another with --port, or 0 for any.") from failure

    def url(self, port: int) -> str:
        """Return the URL at which a browser on this machine finds the pages."""
        if self.address.is_unspecified:
            return f"http://localhost:{port}/"
        return f"http://{self.address}:{port}/" if self.address.version == 4 else f"http://[{self.address}]:{port}/"


def has_desktop() -> bool:
    """Return whether a browser can be opened here."""
    return sys.platform in ("win32", "darwin") or any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "BROWSER")))


def open_browser(url: str) -> None:
    """Open `url` in the user's browser without waiting. Do nothing where there is no desktop."""
    if has_desktop():
        threading.Thread(target=_run_browser, args=(url,), daemon=True).start()


def _run_browser(url: str) -> None:
    # Without TERM, webbrowser offers no text browser. A session of its own keeps Ctrl-C from closing it.
    subprocess.run(
        [sys.executable, "-I", "-m", "webbrowser", url],
        env={name: value for name, value in os.environ.items() if name not in ("TERM", TOKEN_VARIABLE)},
        stdin=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
        check=False,
    )
