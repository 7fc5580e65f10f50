"""The `asap://` link to AsapRealizer, over TCP or, given a topic or STOMP's port, over ActiveMQ."""

import asyncio
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from realact.bml.document import Block
from realact.messages.style import Catalogue
from realact.realizers.dialects.asap import AsapDialect, asap_document
from realact.realizers.dialects.dialect import original_id
from realact.realizers.dialects.motions import load_motions
from realact.realizers.settings import RealizerSettings
from realact.realizers.tcp import TcpLink
from realact.realizers.tcp_connection import connect
from realact.realizers.topics import Headers, TopicLink
from realact.realizers.translating import TranslatingLink
from realact.runtime.transport import resolve

CALL_BACK_SECONDS = 1.0


class _AsapLink(TranslatingLink):
    def __init__(self, settings: RealizerSettings, catalogue: Catalogue) -> None:
        super().__init__(settings, AsapDialect(load_motions("armandia", settings.motions), catalogue))

    def document(self, block: Block) -> str | None:
        """Translate a block into AsapRealizer's XML, or return None if nothing is left of it to send."""
        translation = self.translate(block)
        if translation.warnings and not (translation.content or block.interrupts):
            return None
        return asap_document(block, translation.content, self.run_suffix, self.settings.character)

    def our_id(self, theirs: str) -> str:
        return original_id(theirs.replace(self.run_suffix, "", 1))


class AsapTcpLink(_AsapLink, TcpLink):
    """A TCP link to AsapRealizer, which connects back for feedback and drops a client that is not yet listening."""

    async def converse(self) -> None:
        ours, theirs = await self._route()
        feedback_port = self.settings.feedback_port or self.peer.port % 65535 + 1
        called = asyncio.Event()
        calls: set[asyncio.StreamWriter] = set()
        take_call = partial(self._accept_feedback, theirs, called, calls)
        try:
            # Not serving yet: that waits, and a cancellation then would leave the port taken.
            server = await asyncio.start_server(take_call, ours, feedback_port, start_serving=False)
        except OSError as error:
            raise OSError(f"cannot listen for feedback on port {feedback_port}; it must be free") from error
        try:
            with closing(server):
                await server.start_serving()
                async with connect(replace(self.peer, host=theirs)) as self.wire:
                    with suppress(TimeoutError):
                        async with asyncio.timeout(CALL_BACK_SECONDS):
                            await called.wait()
                    if not self.wire.reader.at_eof():
                        self.found()
                        await self.read_feedback_stream(self.wire.reader)
                    elif not called.is_set():
                        raise ConnectionError(f"it hung up without calling back; is its feedbackport {feedback_port}?")
        finally:
            for call in calls:
                call.transport.abort()

    def send(self, block: Block, xml: str) -> None:
        if document := self.document(block):
            super().send(block, document)

    async def _route(self) -> tuple[str, str]:
        """Return our address toward the realizer, the only one to listen on, and its own. No packet is sent."""
        theirs = (await resolve(self.peer))[0]
        loop = asyncio.get_running_loop()
        finder, _ = await loop.create_datagram_endpoint(asyncio.DatagramProtocol, remote_addr=(theirs, self.peer.port))
        with closing(finder):
            return finder.get_extra_info("sockname")[0], theirs

    async def _accept_feedback(
        self,
        realizer: str,
        called: asyncio.Event,
        calls: set[asyncio.StreamWriter],
        reader: asyncio.StreamReader,
        writer: asyncio.StreamWriter,
    ) -> None:
        calls.add(writer)
        with closing(writer), suppress(OSError, asyncio.CancelledError):
            if writer.get_extra_info("peername")[0] in (realizer, writer.get_extra_info("sockname")[0]):
                called.set()
                await self.read_feedback_stream(reader)
        calls.discard(writer)


class AsapBrokerLink(_AsapLink, TopicLink):
    """A link to AsapRealizer through topics on an ActiveMQ broker."""

    def __init__(self, settings: RealizerSettings, catalogue: Catalogue) -> None:
        super().__init__(settings, catalogue)
        self.topic = self.peer.path or "asap.bml.request"
        self.feedback_topic = settings.feedback_topic or "asap.bml.feedback"

    def send(self, block: Block, xml: str) -> None:
        if document := self.document(block):
            self.request(document)

    def receive_feedback(self, headers: Headers, body: bytes) -> None:
        # The broker passes a text message on in UTF-8, whatever its XML declares.
        self.read_feedback_message(body, always_utf8=True)
