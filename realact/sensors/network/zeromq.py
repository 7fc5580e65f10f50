"""The zmq:// sensor, which connects to a publisher."""

import asyncio
from contextlib import closing
from functools import partial

import zmq
import zmq.asyncio
from zmq.utils.monitor import parse_monitor_message

from realact.base.errors import InputError
from realact.runtime.ports import Port
from realact.runtime.transport import Address, keep_connected
from realact.sensors.network import schema
from realact.sensors.network.receiving import NetworkSensor, Receiver, read_json

# ZeroMQ hangs up on anything larger, before it is in memory.
HANG_UP_BYTES = 2**22
QUEUED_MESSAGES = 64
HEARTBEAT_MILLISECONDS = 2000
PATIENCE_SECONDS = 2.0


def endpoint(address: Address) -> str:
    host = f"[{address.host}]" if ":" in address.host else address.host
    return f"tcp://{host}:{address.port}"


class ZmqSensor(NetworkSensor):
    """A sensor that subscribes to a ZeroMQ publisher's JSON messages."""

    async def open(self) -> None:
        schema.reader()
        with zmq.Context() as context, context.socket(zmq.SUB) as socket:
            try:
                socket.connect(endpoint(self._address))
            except zmq.ZMQError as error:
                raise InputError(
                    f"{self._settings.name}: cannot connect there ({error.strerror}); "
                    "give the name or address of the machine that publishes."
                ) from error

    async def run(self, port: Port) -> None:
        intake = self._start_receiver(port)
        with zmq.asyncio.Context() as context, closing(intake):
            context.linger = 0
            await keep_connected(partial(self._subscribe, context, intake), intake.condition, zmq.ZMQError)

    async def _subscribe(self, context: zmq.asyncio.Context, intake: Receiver) -> None:
        """Receive messages until the publisher is lost. ZeroMQ does not reconnect to a peer that it disconnected."""
        events = zmq.EVENT_HANDSHAKE_SUCCEEDED | zmq.EVENT_DISCONNECTED
        with context.socket(zmq.SUB) as socket, socket.get_monitor_socket(events) as monitor:
            socket.ipv6 = ":" in self._address.host
            socket.maxmsgsize, socket.rcvhwm = HANG_UP_BYTES, QUEUED_MESSAGES
            socket.heartbeat_ivl, socket.heartbeat_timeout = (
                HEARTBEAT_MILLISECONDS,
                3 * HEARTBEAT_MILLISECONDS,
            )
            socket.subscribe(self._address.path)
            socket.connect(endpoint(self._address))
            reading = asyncio.create_task(self._read(socket, intake))
            try:
                if not await monitor.poll(int(1000 * PATIENCE_SECONDS)):
                    intake.condition.report(False, "nothing publishes there; start the sender")
                while parse_monitor_message(await monitor.recv_multipart())["event"] != zmq.EVENT_DISCONNECTED:
                    intake.condition.report(True)
                while socket.get(zmq.EVENTS) == zmq.POLLIN and not reading.done():  # noqa: ASYNC110
                    await asyncio.sleep(0)  # A sender's last words still count.
            finally:
                reading.cancel()
                socket.disable_monitor()

    async def _read(self, socket: zmq.asyncio.Socket, intake: Receiver) -> None:
        topic = self._address.path.encode()
        while True:
            *envelope, packet = await socket.recv_multipart()
            intake.receive(packet if envelope else packet.removeprefix(topic), read_json)
            await asyncio.sleep(0)  # With messages waiting, receiving never yields.
