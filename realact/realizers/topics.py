"""Publishes and subscribes to topics on an ActiveMQ broker, over STOMP.

stomp.py writes and reads the frames. Its connections are not used, because they block when a broker hangs.
"""

import asyncio
import math
from abc import abstractmethod
from collections.abc import AsyncIterator, Iterable, Mapping
from contextlib import suppress
from typing import Any

from stomp.utils import Frame, convert_frame, parse_frame

from realact.bml.limits import MAX_BLOCK_BYTES
from realact.realizers.link import READ_BYTES, BmlLink
from realact.realizers.tcp_connection import CONNECT_SECONDS, TcpConnection, connect
from realact.runtime.transport import REFUSED_LOGIN, broker_login

HEARTBEAT_SECONDS = 2
MISSED_HEARTBEATS = 5
SILENCE_SECONDS = 3.0

Headers = Mapping[str, str]


class StompLink(BmlLink):
    """The base class for links that reach their realizer through a STOMP broker."""

    wire: TcpConnection

    @abstractmethod
    async def begin(self) -> None:
        """Subscribe after logging in, and run for as long as needed. It is cancelled when the connection ends."""

    @abstractmethod
    def receive(self, headers: Headers, body: bytes) -> None: ...

    async def converse(self) -> None:
        async with connect(self.peer) as self.wire:
            patience = await self._log_in()
            beginning = asyncio.create_task(self.begin())
            try:
                async for frame in self._frames(patience):
                    if frame.cmd == "ERROR":
                        raise ConnectionError("the broker refused a message or a subscription; see its log")
                    if frame.cmd == "MESSAGE":
                        self.receive(frame.headers, frame.body)
            finally:
                if not beginning.cancel():
                    beginning.result()

    def subscribe(self, topic: str, selector: str | None = None) -> None:
        self._write("SUBSCRIBE", {"id": topic, "destination": f"/topic/{topic}", "ack": "auto", "selector": selector})

    def publish(self, topic: str, text: str, **headers: str) -> None:
        """Publish a text message. A content-length would make it a bytes message, which the realizers cannot read."""
        self._write("SEND", {"destination": f"/topic/{topic}", **headers}, text)

    def unsent_bytes(self) -> int:
        return self.wire.unsent_bytes()

    def _write(self, command: str, headers: Mapping[str, str | None], body: str = "") -> None:
        self.wire.write(b"".join(convert_frame(Frame(command, headers, body))))

    async def _log_in(self) -> float | None:
        """Log in, and return the seconds of silence after which the broker counts as lost, if it sends heartbeats.

        The broker's reply is never quoted, as it can hold the login.
        """
        user, password = broker_login()
        terms = {"accept-version": "1.0,1.1,1.2", "host": self.peer.host, "heart-beat": f"0,{HEARTBEAT_SECONDS}000"}
        self._write("CONNECT", {**terms, "login": user, "passcode": password})
        reply = b""
        with suppress(TimeoutError, EOFError, asyncio.LimitOverrunError):
            async with asyncio.timeout(CONNECT_SECONDS):
                reply = (await self.wire.reader.readuntil(b"\0")).lstrip()
        if reply.startswith(b"ERROR"):
            raise ConnectionError(REFUSED_LOGIN)
        if not reply.startswith(b"CONNECTED"):
            raise ConnectionError(
                f"port {self.peer.port} does not answer in STOMP; give the broker's STOMP port, usually 61613"
            )
        offered = _parsed([reply])[0].headers.get("heart-beat", "").partition(",")[0].strip()
        milliseconds = int(offered) if offered.isdecimal() else 0
        return MISSED_HEARTBEATS * max(HEARTBEAT_SECONDS, milliseconds / 1000) if milliseconds else None

    async def _frames(self, patience: float | None) -> AsyncIterator[Any]:
        unfinished = b""
        while True:
            try:
                async with asyncio.timeout(patience):
                    data = await self.wire.reader.read(READ_BYTES)
            except TimeoutError as error:
                raise ConnectionError("the broker has stopped answering") from error
            if not data:
                return
            *finished, unfinished = (unfinished + data).split(b"\0")
            unfinished = unfinished.lstrip()[:MAX_BLOCK_BYTES]
            for frame in _parsed(finished):
                yield frame
            await asyncio.sleep(0)


class TopicLink(StompLink):
    """A link to a realizer that reads one topic and answers on another, but has no presence check.

    Its feedback may not be wired up, so blocks are sent whether it answers or not. When it answers after a silence or
    a lost broker, it may have missed some, and gets the current state.
    """

    topic: str
    feedback_topic: str

    _connected_before = _has_answered = _may_have_missed = False
    _unanswered_since = math.inf

    @abstractmethod
    def receive_feedback(self, headers: Headers, body: bytes) -> None: ...

    async def begin(self) -> None:
        self._may_have_missed, self._connected_before = self._connected_before, True
        self._unanswered_since = math.inf
        self.subscribe(self.feedback_topic)
        self.found()

    def request(self, document: str) -> None:
        self.publish(self.topic, document)
        now = self.port.now()
        self._unanswered_since = min(self._unanswered_since, now)
        if now > self._unanswered_since + SILENCE_SECONDS:
            self._may_have_missed = True
            self.health.report(not self._has_answered, f"the broker takes blocks, but {self.feedback_topic} is silent")

    def receive(self, headers: Headers, body: bytes) -> None:
        self._has_answered, self._unanswered_since = True, math.inf
        if self._may_have_missed:
            self._may_have_missed = False
            self.found()
        self.receive_feedback(headers, body)


def _parsed(frames: Iterable[bytes]) -> list[Any]:
    return [frame for frame in map(parse_frame, frames) if frame is not None]
