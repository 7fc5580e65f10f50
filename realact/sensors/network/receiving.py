"""Handles every network sensor's packets: rate limits, parsing, conversion to stage space, and submission."""

import asyncio
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass

from realact.messages.inputs import Input
from realact.messages.sensing import Body, Cue, Frame, Place
from realact.runtime.ports import Link, Port
from realact.runtime.transport import Address
from realact.sensors.crowd import nearest
from realact.sensors.emg.smiles import SmileMeter, smiling
from realact.sensors.network import schema
from realact.sensors.network.drop_status import DropStatus
from realact.sensors.network.rate_limit import RateLimit
from realact.sensors.network.schema import BadMessageError
from realact.sensors.network.translation import to_body
from realact.sensors.settings import SensorSettings

PER_SECOND = {
    "bytes": 2_000_000,
    "frames": 250,
    "cues": 100,
    "cues of one name": 25,
    "status messages": 2,
    "seconds of EMG": 5,
}
BURST_SECONDS = 2
SMALLEST_PACKET_BYTES = 500  # A packet costs time however short it is.
MAX_SENSORS = 8
STATUS_PATIENCE_SECONDS = 10.0


@dataclass(slots=True)
class _Sender:
    """One of the sensors behind an address."""

    name: str
    latest: float = 0.0
    trouble: str = ""
    silence: asyncio.TimerHandle | None = None
    meter: SmileMeter | None = None

    def frame(self, time: float, bodies: tuple[Body, ...]) -> Frame:
        self.latest = max(time, self.latest + 1e-6)
        return Frame(self.name, self.latest, bodies)


class NetworkSensor(Link):
    """A sensor that receives another program's messages."""

    def __init__(self, settings: SensorSettings, address: Address, face: bool) -> None:
        self._settings, self._address, self._face = settings, address, face
        self._intake: Receiver | None = None

    @property
    def heard_at(self) -> float | None:
        """The engine time of the last usable message. An open socket alone says nothing of the sender."""
        return self._intake.heard_at if self._intake else None

    def _start_receiver(self, port: Port) -> "Receiver":
        self._intake = Receiver(self._settings, self._face, port)
        return self._intake


class Receiver:
    """Turns one network sensor's packets into engine inputs, and counts those that it drops."""

    def __init__(self, settings: SensorSettings, face: bool, port: Port) -> None:
        self.condition = DropStatus(settings.name, port)
        self.heard_at: float | None = None
        self._settings, self._face, self._port = settings, face, port
        self._to_stage = settings.to_stage(usual_height=0.0)
        self._senders: dict[str | None, _Sender] = {}
        self._allowances = {what: RateLimit(rate, BURST_SECONDS * rate) for what, rate in PER_SECOND.items()}

    def receive(self, packet: bytes, read: Callable[[bytes], list[schema.Message]], peer: Hashable = None) -> None:
        """Read a packet and submit its inputs. One packet causes at most one step of the engine."""
        now = self._port.now()
        try:
            if len(packet) > schema.MAX_BYTES:
                raise BadMessageError(f"longer than {schema.MAX_BYTES} bytes")
            self._spend("bytes", peer, now, max(len(packet), SMALLEST_PACKET_BYTES))
            inputs = [each for message in read(packet) for each in self._inputs(message, now)]
        except BadMessageError as error:
            self.condition.drop(str(error))
            return
        self.heard_at = now
        if inputs:
            self._port.submit(*inputs)

    def close(self) -> None:
        self.condition.close()
        for sender in self._senders.values():
            if sender.silence:
                sender.silence.cancel()

    def _spend(self, what: str, key: Hashable, now: float, amount: float = 1.0) -> None:
        if not self._allowances[what].spend(key, now, amount):
            raise BadMessageError(f"more than {PER_SECOND[what]} {what} a second")

    def _inputs(self, message: schema.Message, now: float) -> Iterator[Input]:
        time = max(0.0, now - message.age)
        if isinstance(message, schema.CueMessage):
            self._spend("cues of one name", message.cue, now)
            self._spend("cues", None, now)
            yield Cue(
                message.cue,
                time,
                message.hand,
                message.confidence,
                message.stimulus,
                message.side,
                answer=message.answer,
            )
            return
        sender = self._sender(message.sensor)
        match message:
            case schema.StatusMessage():
                self._spend("status messages", sender.name, now)
                self._note_status(sender, message)
            case schema.FrameMessage():
                self._spend("frames", sender.name, now)
                yield sender.frame(time, nearest(to_body(body, self._to_stage, self._face) for body in message.bodies))
            case schema.PlaceMessage():
                self._spend("frames", sender.name, now)
                yield Place(self._to_stage(message.position), time)
            case schema.SmileMessage() if self._face:
                self._spend("frames", sender.name, now)
                yield sender.frame(time, smiling(message.level))
            case schema.EmgMessage() if self._face:
                self._spend("seconds of EMG", sender.name, now, len(message.zygomaticus) / message.rate)
                yield from self._smiles(sender, message, time)

    def _sender(self, name: str | None) -> _Sender:
        if name not in self._senders:
            if len(self._senders) == MAX_SENSORS:
                raise BadMessageError(f"more than {MAX_SENSORS} sensors behind one address")
            address = self._settings.name
            self._senders[name] = _Sender(f"{address}#{name}" if name else address)
        return self._senders[name]

    def _smiles(self, sender: _Sender, message: schema.EmgMessage, time: float) -> Iterator[Frame]:
        """Yield Frames with the smile levels of an EMG message. `time` is that of its last sample."""
        electrodes = [each for each in (message.zygomaticus, message.corrugator) if each is not None]
        meter = sender.meter
        if meter is None or (meter.rate, meter.electrodes) != (message.rate, len(electrodes)):
            settings = self._settings
            meter = sender.meter = SmileMeter(message.rate, len(electrodes), settings.emg, settings.sensitivity)
        for index, sample in enumerate(zip(*electrodes, strict=True), 1 - len(message.zygomaticus)):
            if (level := meter.add(sample)) is not None:
                yield sender.frame(time + index / message.rate, smiling(level))

    def _note_status(self, sender: _Sender, message: schema.StatusMessage) -> None:
        if sender.silence:
            sender.silence.cancel()
        sender.silence = asyncio.get_running_loop().call_later(
            STATUS_PATIENCE_SECONDS, self._note_trouble, sender, "the sender has gone quiet; check that it runs"
        )
        self._note_trouble(sender, "" if message.working else message.detail or "the sender is not working")

    def _note_trouble(self, sender: _Sender, trouble: str) -> None:
        sender.trouble = trouble
        troubles = [each.trouble for each in self._senders.values() if each.trouble]
        self.condition.report(not troubles, "; ".join(troubles))


def read_json(packet: bytes) -> list[schema.Message]:
    return [schema.from_json(packet)]
