"""Talks to the viewer's studio page in a hidden browser.

The page connects back over a WebSocket, so no browser driver is needed. The server listens on loopback, under
a path that only this browser is told, and has a thread of its own so that callers need no event loop.
"""

import asyncio
import secrets
import subprocess
import threading
from collections.abc import Coroutine, Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, TypeVar

from aiohttp import WSMsgType, web

from realact.base.errors import RunError
from realact.realizers.stage_look import PICTURE_TYPES
from realact.web.avatar import STATIC
from realact.web.browser import BROWSER_VARIABLE, headless

_SECONDS_TO_ANSWER = 180
_POLL_SECONDS = 0.05
_ANY_TYPE = "application/octet-stream"
_REMEDY = f"set {BROWSER_VARIABLE} to a recent Chrome, Chromium or Edge."

T = TypeVar("T")


class PageError(RunError):
    """An error raised when the page cannot do what it was asked."""


class RenderPage:
    """A blocking connection to the page that draws in a headless browser."""

    def __init__(self, loop: asyncio.AbstractEventLoop) -> None:
        self._loop = loop
        self._socket = web.WebSocketResponse(max_msg_size=0, compress=False)
        self._answers: asyncio.Queue[bytes | str | None] = asyncio.Queue()
        self._files: list[Path] = []

    def offer(self, file: Path) -> str:
        """Serve a file, and return the URL from which the page can fetch it."""
        self._files.append(file)
        return f"../../file/{len(self._files) - 1}"

    def offered(self, url: str) -> Path:
        return self._files[int(url.rpartition("/")[2])]

    def ask(self, **request: Any) -> bytes:
        return self._wait(self._ask(request))

    def _wait(self, work: Coroutine[None, None, T]) -> T:
        try:
            timed = asyncio.wait_for(work, _SECONDS_TO_ANSWER)
            return asyncio.run_coroutine_threadsafe(timed, self._loop).result()
        except TimeoutError as error:
            raise RunError(f"the browser did not answer in {_SECONDS_TO_ANSWER} s; {_REMEDY}") from error

    async def _ask(self, request: dict[str, Any]) -> bytes:
        answer = None
        if not self._socket.closed:
            await self._socket.send_json(request)
            answer = await self._answers.get()
        if answer is None:
            raise RunError("the browser ended while drawing; try a smaller size or a lower quality.")
        if isinstance(answer, str):
            raise PageError(answer)
        return answer

    async def _connected(self, browser: subprocess.Popen[bytes]) -> None:
        while not self._socket.prepared:
            # Status 0 may be a launcher that has handed over to the browser proper.
            if browser.poll():
                raise RunError(f"the browser ended at once with status {browser.returncode}; {_REMEDY}")
            await asyncio.sleep(_POLL_SECONDS)

    async def _listen(self, request: web.Request) -> web.WebSocketResponse:
        await self._socket.prepare(request)
        async for message in self._socket:
            if message.type in (WSMsgType.BINARY, WSMsgType.TEXT):
                self._answers.put_nowait(message.data)
        self._answers.put_nowait(None)
        return self._socket

    async def _file(self, request: web.Request) -> web.FileResponse:
        file = self.offered(request.path)
        # A browser draws SVG only under its own type.
        return web.FileResponse(file, headers={"Content-Type": PICTURE_TYPES.get(file.suffix.lower(), _ANY_TYPE)})

    async def _serve(self, secret: str) -> web.AppRunner:
        app = web.Application()
        app.router.add_get(f"/{secret}/socket", self._listen)
        app.router.add_get(rf"/{secret}/file/{{number:\d+}}", self._file)
        app.router.add_static(f"/{secret}/static", STATIC)
        app.on_response_prepare.append(_mark_scripts)
        runner = web.AppRunner(app, access_log=None, shutdown_timeout=1)
        await runner.setup()
        await web.TCPSite(runner, "127.0.0.1", 0).start()
        return runner

    @classmethod
    @contextmanager
    def open(cls) -> Iterator["RenderPage"]:
        with _loop_in_thread() as loop, ExitStack() as stack:
            page, secret = cls(loop), secrets.token_urlsafe()
            runner = page._wait(page._serve(secret))
            stack.callback(lambda: page._wait(runner.cleanup()))
            host, port = runner.addresses[0]
            browser = stack.enter_context(headless(f"http://{host}:{port}/{secret}/static/viewer/studio.html"))
            page._wait(page._connected(browser))
            yield page


async def _mark_scripts(request: web.Request, response: web.StreamResponse) -> None:
    """Set the content type of scripts, since Windows' registry can give them one that browsers refuse."""
    if request.path.endswith(".js"):
        response.content_type = "text/javascript"


@contextmanager
def _loop_in_thread() -> Iterator[asyncio.AbstractEventLoop]:
    loop = asyncio.SelectorEventLoop()
    thread = threading.Thread(target=loop.run_forever, name="studio", daemon=True)
    thread.start()
    try:
        yield loop
    finally:
        loop.call_soon_threadsafe(loop.stop)
        thread.join()
        loop.close()
