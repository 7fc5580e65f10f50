"""Handles the pages' WebSockets, and limits their number and the size and rate of their messages."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine
from typing import Any

from aiohttp import WSCloseCode, WSMsgType, web

MAX_SOCKETS = 64
MAX_MESSAGE_BYTES = 256 * 1024
MESSAGES_PER_SECOND = 200
BURST = 600
BYTES_PER_MESSAGE = 500
"""A longer message counts as several against the rate."""

Sender = Callable[[], Coroutine[Any, Any, None]]


def every(seconds: float, act: Callable[[], None]) -> Sender:
    """Return a sender that calls `act` every `seconds`, for work that is needed only while a socket is open."""

    async def repeat() -> None:
        while True:
            act()
            await asyncio.sleep(seconds)

    return repeat


class _TokenBucket:
    """A token bucket."""

    def __init__(self, clock: Callable[[], float]) -> None:
        self._clock = clock
        self._left, self._at = float(BURST), clock()

    def covers(self, text: str) -> bool:
        now = self._clock()
        self._left = min(BURST, self._left + (now - self._at) * MESSAGES_PER_SECOND)
        self._left -= 1 + len(text) / BYTES_PER_MESSAGE
        self._at = now
        return self._left >= 0


class Sockets:
    """The open WebSockets of one server."""

    def __init__(self) -> None:
        self._open: set[web.WebSocketResponse] = set()

    async def accept(self, request: web.Request) -> web.WebSocketResponse:
        if len(self._open) >= MAX_SOCKETS:
            raise web.HTTPServiceUnavailable(text=f"{MAX_SOCKETS} pages are open already; close one.")
        socket = web.WebSocketResponse(heartbeat=30, max_msg_size=MAX_MESSAGE_BYTES, compress=False)
        await socket.prepare(request)
        return socket

    async def converse(
        self, socket: web.WebSocketResponse, receive: Callable[[str], Awaitable[None]], *senders: Sender
    ) -> None:
        """Pass each text message to `receive` while `senders` run, until the peer leaves or exceeds a limit."""
        self._open.add(socket)
        try:
            async with asyncio.TaskGroup() as tasks:
                sending = [tasks.create_task(send()) for send in senders]
                await _listen(socket, receive)
                for task in sending:
                    task.cancel()
        except* ConnectionError:
            pass
        finally:
            self._open.remove(socket)


async def _listen(socket: web.WebSocketResponse, receive: Callable[[str], Awaitable[None]]) -> None:
    allowance = _TokenBucket(asyncio.get_running_loop().time)
    async for message in socket:
        if message.type is not WSMsgType.TEXT:
            await socket.close(code=WSCloseCode.UNSUPPORTED_DATA, message=b"Send text.")
            return
        if not allowance.covers(message.data):
            await socket.close(code=WSCloseCode.POLICY_VIOLATION, message=b"Too many messages; slow down.")
            return
        await receive(message.data)
        await asyncio.sleep(0)  # A backlog of messages must not hold up the engine.
