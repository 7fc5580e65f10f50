"""Tells how long the program behind each network sensor has been silent."""

from typing import NamedTuple, Protocol, runtime_checkable

from realact.messages.sensing import Frame


@runtime_checkable
class NetworkSensor(Protocol):
    """A sensor that knows when it last heard from its sender."""

    @property
    def heard_at(self) -> float | None: ...


class Silence(NamedTuple):
    """A sender that `streams` reports even an empty room, so its silence is a failure. Another may just be idle."""

    seconds: float
    ever_heard: bool
    streams: bool


class Senders:
    def __init__(self) -> None:
        self._receivers: dict[str, tuple[NetworkSensor, float]] = {}
        self._empty_frames: dict[str, int] = {}

    def follow(self, name: str, receiver: NetworkSensor, now: float) -> None:
        """Follow a sensor that starts at `now`, in place of an earlier one of that name."""
        self._receivers[name] = receiver, now

    def note(self, frame: Frame) -> None:
        """One empty frame only says that a visitor has left. Two in a row show a stream."""
        name = frame.sensor.partition("#")[0]
        if name in self._receivers and (count := self._empty_frames.get(name, 0)) < 2:
            self._empty_frames[name] = 0 if frame.bodies else count + 1

    def silences(self, now: float) -> dict[str, Silence]:
        return {
            name: Silence(
                now - (since if receiver.heard_at is None else receiver.heard_at),
                receiver.heard_at is not None,
                self._empty_frames.get(name) == 2,
            )
            for name, (receiver, since) in self._receivers.items()
        }
