"""Lets other programs on this machine use the stage as their realizer, over TCP.

They write BML blocks one after another, and read a line of XML for each piece of feedback. There is no token,
so it listens on loopback only. Programs elsewhere use the pages' WebSocket.
"""

import asyncio
import codecs
import socket
import sys
from contextlib import closing, suppress
from functools import partial

from realact.base.errors import RunError
from realact.bml.feedback import PARSING_FAILURE, BmlWarning, write_feedback
from realact.bml.framing import TooLargeError, XmlFramer
from realact.realizers.stage.realizer import Client, StageRealizer
from realact.runtime.ports import Link, Port
from realact.runtime.transport import stop

HOST = "127.0.0.1"
MAX_CLIENTS = 64
MAX_UNREAD_BYTES = 8 * 2**20
"""Feedback past this is dropped, since many programs send blocks and never read."""
READ_BYTES = 2**16
LINGER_POLL_SECONDS = 0.1


class BmlServer(Link):
    """A TCP server that takes BML for the stage. A `port` of 0 picks a free one, which `port` has once open."""

    def __init__(self, stage: StageRealizer, port: int) -> None:
        self.port = port
        self._stage = stage
        self._listener: socket.socket | None = None
        self._conversations: set[asyncio.Task[None]] = set()

    async def open(self) -> None:
        try:
            self._listener = socket.create_server((HOST, self.port))
        except OSError as error:
            remedy = "stop the program that has it, or choose another bml_port"
            raise RunError(f"cannot take BML on port {self.port}; {remedy}.") from error
        self.port = self._listener.getsockname()[1]
        print(f"BML:     tcp://{HOST}:{self.port}", file=sys.stderr)

    async def run(self, port: Port) -> None:
        server = await asyncio.start_server(partial(self._accept, port), sock=self._listener, start_serving=False)
        try:
            await server.start_serving()
            await asyncio.Event().wait()
        finally:
            server.close()
            await stop(*self._conversations)

    def close(self, now: float) -> None:
        if self._listener:
            self._listener.close()

    def _accept(self, port: Port, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        conversation = asyncio.create_task(self._converse(port, reader, writer))
        self._conversations.add(conversation)
        conversation.add_done_callback(self._conversations.discard)

    async def _converse(self, port: Port, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        send = partial(_send, writer)
        with closing(writer), closing(self._stage.connect(port, send)) as client, suppress(OSError):
            try:
                if len(self._conversations) > MAX_CLIENTS:
                    send(_closing_warning(f"{MAX_CLIENTS} programs are connected already"))
                elif problem := await _perform_all(reader, client):
                    send(_closing_warning(problem))
                else:
                    # One that has only closed its sending side, as netcat does, still gets its feedback.
                    while client.busy and not writer.is_closing():  # noqa: ASYNC110 (there is no event for either)
                        await asyncio.sleep(LINGER_POLL_SECONDS)
            except asyncio.CancelledError:
                # Closing waits for unread feedback, so one that never reads would keep its connection for good.
                writer.transport.abort()
                raise


async def _perform_all(reader: asyncio.StreamReader, client: Client) -> str | None:
    """Perform blocks until the stream ends, or return the reason why the rest of it is not read."""
    framer = XmlFramer()
    opened = False
    while data := await reader.read(READ_BYTES):
        if not opened and (first := data.lstrip(codecs.BOM_UTF8 + b" \t\r\n")[:1]):
            # Any web page can POST to a loopback port, with BML for a body. It cannot start with '<'.
            if first != b"<":
                return "this port takes BML as UTF-8 XML, and not HTTP"
            opened = True
        try:
            for message in framer.messages(data):
                client.perform(message.xml)
                # A burst of blocks must not keep the engine or the page waiting.
                await asyncio.sleep(0)
        except TooLargeError as error:
            return str(error)
    if rest := framer.unfinished():
        client.perform(rest.xml)
    return None


def _send(writer: asyncio.StreamWriter, xml: str) -> None:
    if not writer.is_closing() and writer.transport.get_write_buffer_size() < MAX_UNREAD_BYTES:
        writer.write(xml.encode() + b"\n")


def _closing_warning(problem: str) -> str:
    return write_feedback(BmlWarning("bml", PARSING_FAILURE, f"{problem}; the connection is closed."))
