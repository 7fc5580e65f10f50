"""Takes the sound of a stage page's microphone. It is passed on as it comes, and never kept."""

import asyncio
import binascii
from base64 import b64decode
from collections.abc import Callable

from aiohttp import WSCloseCode, web

from realact.web.sockets import Sockets

CHECK_SECONDS = 0.2
MOST_BYTES = 32_000
PROBLEMS = {
    "refused": "the stage page may not use the microphone; allow that in the browser, on localhost or over HTTPS",
    "failed": "the stage page cannot open a microphone; plug one in",
}


class PageMicrophone:
    """Has one page at a time open its microphone, and only while there is a `listener`.

    The page is sent "on" and "off". It answers with base64 of 16-bit mono at 16 kHz, or with a key of PROBLEMS.
    The listener gets the samples, or the problem in words.
    """

    def __init__(self, sockets: Sockets) -> None:
        self.listener: Callable[[bytes | str], None] | None = None
        self._sockets = sockets
        self._pages: list[web.WebSocketResponse] = []

    async def join(self, request: web.Request) -> web.WebSocketResponse:
        socket = await self._sockets.accept(request)

        def is_heard() -> bool:
            return self.listener is not None and self._pages[0] is socket

        async def switch() -> None:
            is_on = False
            while True:
                if is_heard() != is_on:
                    is_on = not is_on
                    await socket.send_str("on" if is_on else "off")
                await asyncio.sleep(CHECK_SECONDS)

        async def receive(text: str) -> None:
            if (sound := PROBLEMS.get(text) or _samples(text)) is None:
                await socket.close(code=WSCloseCode.UNSUPPORTED_DATA, message=b"Send at most a second of sound.")
            elif self.listener and is_heard():
                self.listener(sound)

        self._pages.append(socket)
        try:
            await self._sockets.converse(socket, receive, switch)
        finally:
            self._pages.remove(socket)
        return socket


def _samples(text: str) -> bytes | None:
    try:
        pcm = b64decode(text.encode(errors="replace"), validate=True)
    except binascii.Error:
        return None
    return pcm if len(pcm) <= MOST_BYTES and len(pcm) % 2 == 0 else None
