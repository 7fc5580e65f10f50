"""Runs one kiosk browser, over a DevTools pipe. Unlike a debugging port, nobody else can reach a pipe."""

import asyncio
import itertools
import json
import os
import subprocess
import sys
import threading
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

import psutil

from realact.sensors.memory_growth import megabytes_held
from realact.web.browser import OWN_BROWSER_FLAGS

UNWANTED_FEATURES = (
    *("Translate", "MediaRouter", "OverscrollHistoryNavigation", "CalculateNativeWinOcclusion"),
    *("WebUIOmniboxPopup", "WebUIOmniboxAimPopup"),  # A process for an address bar that is never seen.
)
FLAGS = (
    *OWN_BROWSER_FLAGS,
    *("--kiosk", "--remote-debugging-pipe", "--autoplay-policy=no-user-gesture-required"),
    # No bars, bubbles or dialogs. As a test, it does not warn of these very flags.
    *("--test-type", "--noerrdialogs", "--disable-infobars", "--disable-hang-monitor", "--deny-permission-prompts"),
    *("--disable-search-engine-choice-screen", "--disable-breakpad", "--disable-default-apps"),
    f"--disable-features={','.join(UNWANTED_FEATURES)}",
    *("--disable-pinch", "--force-dark-mode", "--disk-cache-size=1"),
    "--disable-renderer-backgrounding",
    # It uses whatever GPU there is, and never gives up on WebGL.
    *("--ignore-gpu-blocklist", "--disable-domain-blocking-for-3d-apis", "--disable-gpu-process-crash-limit"),
)
ANSWER_SECONDS = 4.0
SECONDS_TO_QUIT = 10.0


class NoAnswerError(Exception):
    """An error raised when the browser refuses a DevTools command, or does not answer it."""


class Browser:
    """A running kiosk browser, controlled through DevTools. `news` is set when it ends or its page crashes."""

    def __init__(self, program: str, url: str, flags: Sequence[str]) -> None:
        self.ended = self.page_crashed = False
        self.window_class = f"realact-kiosk-{os.getpid()}"
        self.news = asyncio.Event()
        self._numbers = itertools.count(1)
        self._waiting: dict[int, asyncio.Future[dict[str, Any]]] = {}
        command = [program, *FLAGS, f"--class={self.window_class}", *flags, url]
        self._launcher = subprocess.Popen(
            [sys.executable, "-P", "-m", f"{__package__}.browser_launcher", *command],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.DEVNULL,
            bufsize=0,
            env={name: value for name, value in os.environ.items() if not name.startswith(("REALACT_", "NOTIFY_"))},
            start_new_session=True,  # So that it is still there to clean up when RealAct's whole group is killed.
        )
        # A thread, because the selector loop on Windows cannot wait on a pipe.
        threading.Thread(target=self._listen, args=[asyncio.get_running_loop()], daemon=True).start()

    async def ask(self, method: str, session: str | None = None, **params: Any) -> dict[str, Any]:
        assert self._launcher.stdin
        number = next(self._numbers)
        order = {"id": number, "method": method, "params": params} | ({"sessionId": session} if session else {})
        answer: asyncio.Future[dict[str, Any]] = asyncio.get_running_loop().create_future()
        self._waiting[number] = answer
        try:
            self._launcher.stdin.write(json.dumps(order).encode() + b"\0")
            async with asyncio.timeout(ANSWER_SECONDS):
                return await answer
        except OSError as error:
            raise NoAnswerError(method) from error
        finally:
            del self._waiting[number]

    async def answers(self) -> bool:
        try:
            await self.ask("Browser.getVersion")
        except NoAnswerError:
            return False
        return True

    def megabytes(self) -> float:
        try:
            return megabytes_held(psutil.Process(self._launcher.pid).children(recursive=True))
        except psutil.Error:
            return 0.0

    async def close(self) -> None:
        assert self._launcher.stdin
        with suppress(OSError):
            self._launcher.stdin.close()
        try:
            await asyncio.to_thread(self._launcher.wait, SECONDS_TO_QUIT)
        except subprocess.TimeoutExpired:
            self._launcher.terminate()

    def _listen(self, loop: asyncio.AbstractEventLoop) -> None:
        assert self._launcher.stdout
        unfinished = b""
        with self._launcher.stdout as answers, suppress(RuntimeError):  # The loop may have closed first.
            while more := answers.read(65536):
                *messages, unfinished = (unfinished + more).split(b"\0")
                for message in messages:
                    loop.call_soon_threadsafe(self._hear, json.loads(message))
            loop.call_soon_threadsafe(self._end)

    def _hear(self, message: dict[str, Any]) -> None:
        if message.get("method") == "Inspector.targetCrashed":
            self.page_crashed = True
            self.news.set()
        elif (answer := self._waiting.get(message.get("id", 0))) and not answer.done():
            if "result" in message:
                answer.set_result(message["result"])
            else:
                answer.set_exception(NoAnswerError(message.get("error", {}).get("message")))

    def _end(self) -> None:
        self.ended = True
        self.news.set()
