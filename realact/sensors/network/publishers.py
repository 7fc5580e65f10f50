"""Publishes what local sensors deliver as sensor messages, for `realact sense`."""

import asyncio
import socket
from abc import abstractmethod
from collections.abc import Callable, Mapping
from contextlib import closing, suppress

import aiomqtt
import zmq
from pythonosc.osc_message_builder import build_msg

from realact.base.errors import InputError, RunError
from realact.messages.inputs import Input, Status
from realact.messages.sensing import Frame
from realact.runtime.ports import Link, Port, Step
from realact.runtime.transport import Address, keep_connected, mqtt_connection, stop
from realact.sensors.addresses import MQTT_TOPIC
from realact.sensors.network import schema, zeromq
from realact.sensors.network.drop_status import DropStatus
from realact.sensors.network.osc_packets import JSON_ADDRESS
from realact.sensors.network.translation import to_message

STATUS_SECONDS = 2.0
QUEUED_MESSAGES = 64
FINAL_FLUSH_SECONDS = 0.5


class Publisher(Link):
    """The base class of links that send sensor messages.

    `names` maps each sensor to the name that receivers should use. It is empty if there is only one sensor.
    """

    def __init__(self, part: str, names: Mapping[str, str]) -> None:
        self._part, self._names = part, names
        self._statuses: dict[str, Status] = {}

    @abstractmethod
    def _send(self, text: str) -> None:
        """Send one message without blocking. Raises OSError if the message is lost."""

    async def _stay_connected(self) -> None:
        await asyncio.get_running_loop().create_future()

    async def run(self, port: Port) -> None:
        self._port, self._condition = port, DropStatus(self._part, port)
        repeating = asyncio.create_task(self._repeat_statuses())
        with closing(self._condition):
            try:
                await self._stay_connected()
            finally:
                repeating.cancel()

    def observe(self, step: Step) -> None:
        for message in step.inputs:
            if not isinstance(message, Status):
                self._publish(message, message.sensor if isinstance(message, Frame) else "", message.time)
            elif message.part != self._part:
                self._statuses[message.part] = message

    async def _repeat_statuses(self) -> None:
        """Resend each Status regularly, so that a receiver can start late and can detect silence."""
        while True:
            await asyncio.sleep(STATUS_SECONDS)
            for part, status in list(self._statuses.items()):
                self._publish(status, part, self._port.now())

    def _publish(self, message: Input, sensor: str, time: float) -> None:
        try:
            self._send(schema.to_json(to_message(message, self._port.now() - time, self._names.get(sensor))))
        except (schema.BadMessageError, OSError) as error:
            self._condition.drop(str(error))


class Printer(Publisher):
    """A publisher that prints each message to standard output."""

    def _send(self, text: str) -> None:
        try:
            print(text, flush=True)
        except OSError as error:  # On Windows a closed pipe is no BrokenPipeError.
            raise RunError("the program that read the messages has ended.") from error


class OscPublisher(Publisher):
    """A publisher that sends each message as JSON in an OSC datagram."""

    def __init__(self, part: str, names: Mapping[str, str], address: Address) -> None:
        super().__init__(part, names)
        try:
            # An osc:// sensor listens on IPv4 unless its address is IPv6, whatever `localhost` resolves to first.
            family = socket.AF_INET6 if ":" in address.host else socket.AF_INET
            self._peer = socket.getaddrinfo(address.host, address.port, family, socket.SOCK_DGRAM)[0][4]
        except (OSError, UnicodeError) as error:
            raise InputError(f"{part}: no machine has this name; give its IP address.") from error
        self._socket = socket.socket(family, socket.SOCK_DGRAM)
        self._socket.setblocking(False)

    def _send(self, text: str) -> None:
        self._socket.sendto(build_msg(JSON_ADDRESS, text).dgram, self._peer)

    def close(self, now: float) -> None:
        self._socket.close()


class ZmqPublisher(Publisher):
    """A publisher that binds a ZeroMQ PUB socket."""

    def __init__(self, part: str, names: Mapping[str, str], address: Address) -> None:
        super().__init__(part, names)
        self._address = address
        self._envelope = [address.path.encode()] if address.path else []
        self._context = zmq.Context()
        self._socket = self._context.socket(zmq.PUB)

    async def open(self) -> None:
        self._socket.sndhwm, self._socket.ipv6 = QUEUED_MESSAGES, ":" in self._address.host
        try:
            # ZeroMQ binds to addresses and interfaces, and knows no host names.
            self._socket.bind(zeromq.endpoint(self._address).replace("//localhost:", "//127.0.0.1:"))
        except zmq.ZMQError as error:
            raise RunError(
                f"{self._part}: cannot publish there ({error.strerror}). Give a free port and an IP address of "
                "this machine, or 0.0.0.0 for all of them."
            ) from error

    def _send(self, text: str) -> None:
        self._socket.send_multipart([*self._envelope, text.encode()])

    def close(self, now: float) -> None:
        self._context.destroy(linger=int(1000 * FINAL_FLUSH_SECONDS))


class MqttPublisher(Publisher):
    """A publisher that sends to an MQTT topic. When its queue is full, it drops the oldest message."""

    def __init__(self, part: str, names: Mapping[str, str], address: Address) -> None:
        super().__init__(part, names)
        self._address, self._topic = address, address.path or MQTT_TOPIC
        if {"+", "#"} & set(self._topic):
            raise InputError(f"{part}: one cannot publish to a topic with + or #; name a single topic.")
        self._waiting: asyncio.Queue[tuple[float, str]] = asyncio.Queue(QUEUED_MESSAGES)

    def _send(self, text: str) -> None:
        if self._waiting.full():
            self._waiting.get_nowait()
            self._waiting.task_done()
        self._waiting.put_nowait((self._port.now(), text))

    async def _stay_connected(self) -> None:
        await keep_connected(self._forward, self._condition)

    async def _forward(self) -> None:
        async with mqtt_connection(self._address) as broker:
            self._condition.report(True)
            passing = asyncio.create_task(self._pass_on(broker))
            try:
                async for _ in broker.messages:  # None come, but this is what notices a lost broker at once.
                    pass
            except asyncio.CancelledError:
                with suppress(TimeoutError):
                    await asyncio.wait_for(self._waiting.join(), FINAL_FLUSH_SECONDS)
                raise
            finally:
                await stop(passing)

    async def _pass_on(self, broker: aiomqtt.Client) -> None:
        while True:
            queued, text = await self._waiting.get()
            try:
                if self._port.now() - queued < schema.MAX_AGE_SECONDS:
                    await broker.publish(self._topic, text)
            except aiomqtt.MqttError as error:
                self._condition.drop(str(error))
            finally:
                self._waiting.task_done()


PUBLISHERS: dict[str, Callable[[str, Mapping[str, str], Address], Publisher]] = {
    "osc": OscPublisher,
    "zmq": ZmqPublisher,
    "mqtt": MqttPublisher,
}
