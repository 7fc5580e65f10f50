"""The `zmq://` link, which publishes each block as one BML 1.0 frame and may take feedback on a second port."""

import asyncio

import zmq
import zmq.asyncio

from realact.bml.document import Block
from realact.bml.limits import MAX_BLOCK_BYTES
from realact.realizers.link import BmlLink
from realact.realizers.tcp_connection import FAREWELL_SECONDS, SEND_BUFFER_BYTES
from realact.runtime.transport import resolve, stop

# A subscriber that was waiting for us tries again every 0.1 to 0.2 s.
SUBSCRIBER_WAIT_SECONDS = 0.3
MOST_QUEUED_BLOCKS = 200
KEEPALIVE_SECONDS = 5
SUBSCRIBED = b"\x01"


class ZmqLink(BmlLink):
    """A link that publishes on an XPUB socket, which reports subscribers coming and going. A slow one loses blocks."""

    failures = (zmq.ZMQError,)

    async def converse(self) -> None:
        context = zmq.asyncio.Context()
        context.setsockopt(zmq.MAXMSGSIZE, MAX_BLOCK_BYTES)
        context.setsockopt(zmq.SNDHWM, MOST_QUEUED_BLOCKS)
        context.setsockopt(zmq.SNDBUF, SEND_BUFFER_BYTES)
        # Or a socket that connects would queue blocks for a peer that is away.
        context.setsockopt(zmq.IMMEDIATE, 1)
        # A subscriber never writes, so it would wait for ever on a publisher whose machine lost power.
        context.setsockopt(zmq.TCP_KEEPALIVE, 1)
        context.setsockopt(zmq.TCP_KEEPALIVE_IDLE, KEEPALIVE_SECONDS)
        context.setsockopt(zmq.TCP_KEEPALIVE_INTVL, KEEPALIVE_SECONDS)
        self._blocks, feedback = context.socket(zmq.XPUB), context.socket(zmq.SUB)
        work: list[asyncio.Task[None]] = []
        try:
            self._blocks.setsockopt(zmq.XPUB_VERBOSE, 1)
            await self._attach(self._blocks, self.peer.port)
            if self.settings.feedback_port:
                feedback.subscribe(b"")
                await self._attach(feedback, self.settings.feedback_port)
            work = [asyncio.create_task(self._count_subscribers()), asyncio.create_task(self._listen(feedback))]
            await asyncio.gather(*work)
        finally:
            await stop(*work)
            self.ready = False
            self._blocks.close(linger=int(1000 * FAREWELL_SECONDS))
            feedback.close(linger=0)
            # It waits for a slow subscriber, and the run may be going on.
            await asyncio.to_thread(context.term)

    def send(self, block: Block, xml: str) -> None:
        self._blocks.send(xml.encode(), zmq.NOBLOCK)

    async def _attach(self, end: zmq.asyncio.Socket, port: int) -> None:
        host = (await resolve(self.peer))[0]
        end.setsockopt(zmq.IPV6, ":" in host)
        endpoint = f"tcp://[{host}]:{port}" if ":" in host else f"tcp://{host}:{port}"
        if not self.settings.bind:
            end.connect(endpoint)
            return
        try:
            end.bind(endpoint)
        except zmq.ZMQError as error:
            raise OSError(f"cannot listen on {endpoint}; if the realizer listens there, set bind = false") from error

    async def _count_subscribers(self) -> None:
        await asyncio.sleep(SUBSCRIBER_WAIT_SECONDS)
        # The end of a subscription is reported only when its prefix has no subscriber left.
        prefixes: set[bytes] = set()
        while True:
            joined = False
            while await self._blocks.poll(0):
                news = await self._blocks.recv()
                joined |= news.startswith(SUBSCRIBED)
                (prefixes.add if news.startswith(SUBSCRIBED) else prefixes.discard)(news[1:])
            if not prefixes:
                self.lost("nothing has subscribed")
            elif joined:
                self.found()
            await self._blocks.poll()

    async def _listen(self, feedback: zmq.asyncio.Socket) -> None:
        while True:
            self.read_feedback_message((await feedback.recv_multipart())[-1])
            await asyncio.sleep(0)
