"""The shared base of the links that send OSC over UDP."""

import asyncio
import errno
import socket
from abc import abstractmethod
from functools import partial

from realact.realizers.settings import RealizerSettings
from realact.runtime.ports import Link, Port
from realact.runtime.transport import StatusReporter, keep_connected, resolve

UNCONFIRMED = "sending by UDP, which cannot tell whether anything is listening"
# macOS says ENOBUFS where the others would block.
FULL = (errno.EWOULDBLOCK, errno.ENOBUFS)


class DatagramLink(Link):
    """The base class for links that send UDP packets to one address."""

    def __init__(self, settings: RealizerSettings) -> None:
        self.settings = settings
        self._socket: socket.socket | None = None
        self._destination = "", 0
        self._failure = ""

    @abstractmethod
    async def stream(self, port: Port) -> None:
        """Run until cancelled. It is called once packets can be sent."""

    async def run(self, port: Port) -> None:
        self._health = StatusReporter(self.settings.address, port)
        await keep_connected(partial(self._converse, port), self._health)

    def send(self, packet: bytes) -> None:
        """Send a packet. One that cannot leave at once is dropped, as the network may do to any."""
        if self._socket is None:
            return
        failure = ""
        try:
            self._socket.sendto(packet, self._destination)
        except OSError as error:
            if error.errno not in FULL:
                failure = f"cannot send to {self.settings.peer.host} ({error.strerror}); check the network"
        if failure != self._failure:
            self._failure = failure
            asyncio.get_running_loop().call_soon(self._report)

    def _report(self) -> None:
        """Report the link's status.

        Never call it within `send`: it steps the engine, whose new packets would overtake older ones.
        """
        self._health.report(not self._failure, self._failure or UNCONFIRMED)

    async def _converse(self, port: Port) -> None:
        """Open the socket and stream. It is never connected or read, so an absent listener raises no error anywhere."""
        host = (await resolve(self.settings.peer))[0]
        with socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET, socket.SOCK_DGRAM) as udp:
            udp.setblocking(False)
            # Lighting networks are often addressed as a whole.
            udp.setsockopt(socket.SOL_SOCKET, socket.SO_BROADCAST, 1)
            self._socket, self._destination = udp, (host, self.settings.peer.port)
            asyncio.get_running_loop().call_soon(self._report)
            try:
                await self.stream(port)
            finally:
                self._socket = None
