"""The `mqtt://` link, which publishes each block as one BML 1.0 message.

Nothing is retained, so nothing stale is delivered.
"""

import asyncio
import socket
from contextlib import suppress

import aiomqtt

from realact.bml.document import Block
from realact.realizers.link import BmlLink
from realact.realizers.tcp_connection import CONNECT_SECONDS, FAREWELL_SECONDS, SEND_BUFFER_BYTES
from realact.runtime.transport import mqtt_connection, stop

DEFAULT_TOPIC = "realact/bml"
MOST_QUEUED_FEEDBACK = 10_000
SMALL_SEND_BUFFER = socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES


class MqttLink(BmlLink):
    """A link that publishes blocks to an MQTT broker and subscribes to feedback.

    A broker does not say who is subscribed, so a realizer asks for the current state by a message to TOPIC/hello.
    """

    async def converse(self) -> None:
        topic = self.peer.path or DEFAULT_TOPIC
        self._outbox: asyncio.Queue[str] = asyncio.Queue()
        self._unsent = 0
        async with mqtt_connection(
            self.peer, [SMALL_SEND_BUFFER], timeout=CONNECT_SECONDS, max_queued_incoming_messages=MOST_QUEUED_FEEDBACK
        ) as broker:
            hello = f"{topic}/hello"
            await broker.subscribe([(self.settings.feedback_topic or f"{topic}/feedback", 0), (hello, 0)])
            work = [asyncio.create_task(self._publish(broker, topic)), asyncio.create_task(self._listen(broker, hello))]
            try:
                self.found()
                done, _ = await asyncio.wait(work, return_when=asyncio.FIRST_COMPLETED)
                done.pop().result()
            except asyncio.CancelledError:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._outbox.join(), FAREWELL_SECONDS)
                raise
            finally:
                await stop(*work)

    def send(self, block: Block, xml: str) -> None:
        self._unsent += len(xml)
        self._outbox.put_nowait(xml)

    def unsent_bytes(self) -> int:
        return self._unsent

    async def _publish(self, broker: aiomqtt.Client, topic: str) -> None:
        while True:
            xml = await self._outbox.get()
            await broker.publish(topic, xml)
            self._unsent -= len(xml)
            self._outbox.task_done()

    async def _listen(self, broker: aiomqtt.Client, hello: str) -> None:
        async for message in broker.messages:
            if message.retain:
                continue
            if message.topic.value == hello:
                self.found()
            else:
                self.read_feedback_message(message.payload)
