"""Blocks sleep and screen blanking. It changes no setting, so all is as before once RealAct ends, however it ends.

The page holds a wake lock too, but that lapses while a browser is replaced, and a screen that has seen no
input for days would blank at once.
"""

import asyncio
import logging
import threading
from collections.abc import Callable

from wakepy import keep

from realact.app.kiosk import x11
from realact.runtime.ports import Link, Port
from realact.runtime.transport import StatusReporter

NUDGE_SECONDS = 20.0
NO_WAY = "nothing here blocks sleep; switch off sleep and screen blanking in the desktop's settings"


class KeepAwake(Link):
    """A link that blocks sleep and screen blanking while it runs, and reports the status "sleep"."""

    async def run(self, port: Port) -> None:
        health, loop, over = StatusReporter("sleep", port), asyncio.get_running_loop(), threading.Event()

        def report(blocked: bool) -> None:
            if not over.is_set():
                loop.call_soon_threadsafe(health.report, blocked, "sleep is blocked" if blocked else NO_WAY)

        # A thread, because asking the desktop can take seconds.
        threading.Thread(target=_stay_awake, args=(report, over), daemon=True).start()
        try:
            await asyncio.Event().wait()
        finally:
            over.set()


def _stay_awake(report: Callable[[bool], None], over: threading.Event) -> None:
    """Block sleep until `over` is set. Retry if refused, since at boot the desktop may not be listening yet."""
    logging.getLogger("wakepy").setLevel(logging.CRITICAL)
    while not over.is_set():
        with keep.running(on_fail="pass"), keep.presenting(on_fail="pass") as presenting:
            while True:
                # A bare window manager has nobody to ask, but X11 can be nudged.
                report(x11.reset_screen_saver() or bool(presenting.active))
                if over.wait(NUDGE_SECONDS) or not presenting.active:
                    break
