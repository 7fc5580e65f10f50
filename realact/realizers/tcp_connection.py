"""An outgoing TCP connection that never makes its writer wait."""

import asyncio
import socket
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from realact.runtime.transport import Address, resolve

CONNECT_SECONDS = 3.0
FAREWELL_SECONDS = 0.3
DEAD_AFTER_MILLISECONDS = 15_000
# Left alone, the system would queue megabytes, which is many minutes of stale behaviour.
SEND_BUFFER_BYTES = 32 * 1024


class TcpConnection:
    """An open TCP connection whose writes are buffered and never block."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self.reader, self._transport = reader, writer.transport

    def write(self, data: bytes) -> None:
        if not self._transport.is_closing():
            self._transport.write(data)

    def unsent_bytes(self) -> int:
        return self._transport.get_write_buffer_size()


@asynccontextmanager
async def connect(peer: Address) -> AsyncIterator[TcpConnection]:
    """Open a TCP connection to `peer`. Raises OSError in plain words.

    When the run ends, the peer gets a moment to read what was written.
    """
    reader, writer = await _open(peer)
    try:
        connection = writer.get_extra_info("socket")
        connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, SEND_BUFFER_BYTES)
        if hasattr(socket, "TCP_USER_TIMEOUT"):
            connection.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, DEAD_AFTER_MILLISECONDS)
        yield TcpConnection(reader, writer)
    except asyncio.CancelledError:
        # Closing with unread replies would reset the connection, and could cost the peer the last blocks.
        with suppress(OSError):
            writer.write_eof()
            async with asyncio.timeout(FAREWELL_SECONDS):
                while await reader.read(2**16):
                    pass
        raise
    finally:
        writer.transport.abort()


async def _open(peer: Address) -> tuple[asyncio.StreamReader, asyncio.StreamWriter]:
    """Connect to the first of the peer's addresses that answers. If none does, raise the first one's failure."""
    nobody = f"nothing is listening on port {peer.port} of {peer.host}"
    failures = []
    for host in await resolve(peer):
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                reader, writer = await asyncio.open_connection(host, peer.port)
        except OSError as error:
            refused = isinstance(error, ConnectionRefusedError)
            failures.append(nobody if refused else f"{peer.host} does not answer on port {peer.port}")
            continue
        if writer.get_extra_info("sockname") != writer.get_extra_info("peername"):
            return reader, writer
        # After enough tries the system lends us the absent peer's own port, and TCP connects it to itself.
        writer.transport.abort()
        failures.append(nobody)
    raise ConnectionError(failures[0])
