"""Sends the run's heartbeat to systemd or, where there is none, to a timer that ends a hung process."""

import asyncio
import faulthandler
import os
import socket
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta

from realact.runtime.ports import Link, Port, Step

WATCHDOG_SECONDS = 180
"""Longer than it takes to give up on a browser and start another, so that the lighter cure comes first."""
TIMER_VARIABLE = "REALACT_WATCHDOG"
FEED_SECONDS = 1.0
GRACE_SECONDS = 5
STANDARD_ERROR = 2

_timers: list[threading.Timer] = []


def open_watchdog(is_showing: Callable[[float], bool]) -> list["Watchdog"]:
    """Return the watchdog in a list, which is empty unless a service started the run."""
    if address := os.environ.get("NOTIFY_SOCKET"):
        return [Watchdog(lambda state: _notify(address, state), is_showing)]
    if os.environ.get(TIMER_VARIABLE):
        return [Watchdog(lambda _state: restart_watchdog_timer(), is_showing)]
    return []


def restart_watchdog_timer() -> None:
    """Restart the watchdog timer. If it expires, the process prints its stacks and exits, even from a deadlock."""
    while _timers:
        _timers.pop().cancel()
    timer = threading.Timer(WATCHDOG_SECONDS, _end_process)
    timer.daemon = True
    timer.start()
    _timers.append(timer)
    # This one reads the stacks without the GIL, and can crash or hang while Python runs. So it is only for
    # a deadlock that holds the GIL, where the other timer gets no turn.
    faulthandler.dump_traceback_later(WATCHDOG_SECONDS + GRACE_SECONDS, exit=True, file=STANDARD_ERROR)


def _end_process() -> None:
    with suppress(OSError):
        os.write(STANDARD_ERROR, f"Timeout ({timedelta(seconds=WATCHDOG_SECONDS)})!\n".encode())
        faulthandler.dump_traceback(STANDARD_ERROR)
    os._exit(1)


class Watchdog(Link):
    """A link that sends a heartbeat only while the engine steps and `is_showing` is true at the engine's time."""

    def __init__(self, tell: Callable[[str], None], is_showing: Callable[[float], bool]) -> None:
        self._tell, self._is_showing = tell, is_showing
        self._has_stepped = False

    async def run(self, port: Port) -> None:
        self._tell("READY=1")
        while True:
            await asyncio.sleep(FEED_SECONDS)
            if self._has_stepped and self._is_showing(port.now()):
                self._tell("WATCHDOG=1")
            self._has_stepped = False

    def observe(self, step: Step) -> None:
        self._has_stepped = True


def _notify(address: str, state: str) -> None:
    """Send a state to systemd, as in sd_notify(3). A leading @ stands for Linux's abstract namespace."""
    if sys.platform == "win32":
        return
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager, suppress(OSError):
        manager.setblocking(False)
        manager.sendto(state.encode(), "\0" + address[1:] if address.startswith("@") else address)
