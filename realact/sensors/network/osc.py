"""The osc:// sensor, which listens on a UDP port."""

import asyncio
import socket
from contextlib import closing
from typing import Any

from realact.base.errors import RunError
from realact.runtime.ports import Port
from realact.runtime.transport import Address
from realact.sensors.network import schema
from realact.sensors.network.osc_packets import OscReader
from realact.sensors.network.receiving import NetworkSensor, Receiver
from realact.sensors.settings import SensorSettings


class _Datagrams(asyncio.DatagramProtocol):
    def __init__(self, intake: Receiver, port: Port) -> None:
        self._intake, self._reader = intake, OscReader(port.now, intake.condition.drop)

    def datagram_received(self, data: bytes, addr: tuple[str | Any, int]) -> None:
        self._intake.receive(data, self._reader.read, addr)


class OscSensor(NetworkSensor):
    """A sensor that receives OSC datagrams on a UDP port."""

    def __init__(self, settings: SensorSettings, address: Address, face: bool) -> None:
        super().__init__(settings, address, face)
        self._socket: socket.socket | None = None

    async def open(self) -> None:
        schema.reader()
        family = socket.AF_INET6 if ":" in self._address.host else socket.AF_INET
        self._socket = socket.socket(family, socket.SOCK_DGRAM)
        try:
            self._socket.bind((self._address.host, self._address.port))
        except OSError as error:
            self._socket.close()
            raise RunError(
                f"{self._settings.name}: cannot listen there ({error.strerror}). Close the program that has "
                "the port or choose another, and name an address of this machine."
            ) from error

    async def run(self, port: Port) -> None:
        loop = asyncio.get_running_loop()
        intake = self._start_receiver(port)
        transport, _ = await loop.create_datagram_endpoint(lambda: _Datagrams(intake, port), sock=self._socket)
        with closing(transport), closing(intake):
            intake.condition.report(True)
            await loop.create_future()

    def close(self, now: float) -> None:
        if self._socket:
            self._socket.close()
