"""Lets another program use the stage as its BML realizer: it sends a block per message and gets feedback."""

import asyncio

from aiohttp import WSCloseCode, web

from realact.realizers.stage import StageRealizer
from realact.runtime.ports import Port
from realact.web.sockets import Sockets

MAX_UNREAD_FEEDBACK = 10_000


async def realize_for(socket: web.WebSocketResponse, sockets: Sockets, stage: StageRealizer, port: Port) -> None:
    feedback: asyncio.Queue[str] = asyncio.Queue(MAX_UNREAD_FEEDBACK)
    overflowed = asyncio.Event()

    def queue(xml: str) -> None:
        if feedback.full():
            overflowed.set()
        else:
            feedback.put_nowait(xml)

    async def perform(xml: str) -> None:
        client.perform(xml)

    async def send_feedback() -> None:
        while not overflowed.is_set():
            await socket.send_str(await feedback.get())
        await socket.close(code=WSCloseCode.POLICY_VIOLATION, message=b"Feedback was left unread and lost.")

    client = stage.connect(port, queue)
    try:
        await sockets.converse(socket, perform, send_feedback)
    finally:
        client.close()
