"""Reads OSC datagrams as sensor messages."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any

from pythonosc import osc_message
from pythonosc.parsing import osc_types

from realact.base.errors import suggest
from realact.messages.sensing import JOINTS
from realact.sensors.network import schema
from realact.sensors.network.osc_bodies import FrameAssembler
from realact.sensors.network.schema import BadMessageError, BodyPart, FrameMessage, Message

PREFIX = "/realact/"
JSON_ADDRESS = f"{PREFIX}json"
MAX_MESSAGES = 256
MAX_NESTING = 4
RELEASE_SECONDS = 0.3
"""Some buttons send no release, so one that is silent for this long has been let go."""

_BUNDLE = b"#bundle\0"
_BUNDLE_HEADER_BYTES = 16
_PLAIN_TYPES = re.compile(",[ihfdsTFN]*")
_USAGE = {
    "cue": "NAME [HAND or SIDE]",
    "smile": "LEVEL",
    "place": "X Y Z",
    "body": f"TRACK, then X Y Z of the head or of all {len(JOINTS)} joints",
    "nobody": "no arguments",
    "emg": "RATE SAMPLE...",
    "json": "one string",
}


@dataclass(frozen=True, slots=True)
class _Button:
    cue: schema.CueMessage
    down: bool


class OscReader:
    """Reads the datagrams of one port. `drop` is told why a message was left out of a bundle that is otherwise read."""

    def __init__(self, clock: Callable[[], float], drop: Callable[[str], None]) -> None:
        self._clock, self._drop = clock, drop
        self._bodies = FrameAssembler()
        self._held: dict[str, float] = {}

    def read(self, datagram: bytes) -> list[Message]:
        """Return the datagram's messages. A bundle's time tag is ignored: its clock is not ours."""
        now = self._clock()
        self._held = {button: time for button, time in self._held.items() if now - time < RELEASE_SECONDS}
        messages: list[Message] = []
        bodies: dict[int, BodyPart] = {}
        for element in self._read_elements(datagram):
            match element:
                case BodyPart():
                    bodies[element.track] = element
                case _Button():
                    messages += [element.cue] if self._is_press(element, now) else []
                case FrameMessage():
                    self._bodies.clear()
                    messages.append(element)
                case _:
                    messages.append(element)
        return messages + self._frames(list(bodies.values()), now)

    def _read_elements(self, datagram: bytes) -> list[Message | BodyPart | _Button]:
        """Return the datagram's usable elements. Raise BadMessageError only if none can be used."""
        usable, mistakes = [], []
        for element in _our_elements(datagram):
            try:
                usable.append(_read_element(element))
            except BadMessageError as error:
                mistakes.append(str(error))
        if mistakes and not usable:
            raise BadMessageError(mistakes[0])
        for mistake in mistakes:
            self._drop(mistake)
        return usable

    def _is_press(self, button: _Button, now: float) -> bool:
        name = schema.to_json(button.cue)
        was_down = self._held.pop(name, None) is not None
        if button.down:
            self._held[name] = now
        return button.down and not was_down

    def _frames(self, bodies: list[BodyPart], now: float) -> list[Message]:
        """Build a frame from a datagram's bodies. Several are a whole frame; a single one may be one of many."""
        if len(bodies) > 1:
            self._bodies.clear()
        everybody = self._bodies.add(bodies[0], now) if len(bodies) == 1 else bodies
        return [FrameMessage(bodies=everybody)] if everybody else []


def _our_elements(datagram: bytes) -> list[bytes]:
    """Return the elements addressed to RealAct. If there are none, return the first, so that it is reported."""
    elements = list(_elements(datagram, MAX_NESTING))
    ours = [each for each in elements if each[: len(PREFIX)].lower() == PREFIX.encode()]
    if len(ours) > MAX_MESSAGES:
        raise BadMessageError(f"more than {MAX_MESSAGES} messages in a bundle")
    return ours or elements[:1]


def _elements(packet: bytes, nesting_left: int) -> Iterator[bytes]:
    # python-osc's own bundle reader never returns from a negative size.
    if not packet.startswith(_BUNDLE):
        yield packet
        return
    if nesting_left == 0:
        raise BadMessageError(f"bundles nested more than {MAX_NESTING} deep")
    at = _BUNDLE_HEADER_BYTES
    while at < len(packet):
        start, end = at + 4, at + 4 + int.from_bytes(packet[at : at + 4])
        if end > len(packet):
            raise BadMessageError("a bundle that is cut short")
        yield from _elements(packet[start:end], nesting_left - 1)
        at = end


def _parse(element: bytes) -> tuple[str, list[Any]]:
    try:
        address, at = osc_types.get_string(element, 0)
        # python-osc would log a line for each type that it does not know.
        if at < len(element) and not _PLAIN_TYPES.fullmatch(osc_types.get_string(element, at)[0]):
            raise BadMessageError("arguments other than numbers and strings")
        return address.lower(), osc_message.OscMessage(element).params
    except (osc_types.ParseError, osc_message.ParseError, UnicodeDecodeError):
        raise BadMessageError("not an OSC message") from None


def _read_element(element: bytes) -> Message | BodyPart | _Button:
    """Return a whole message, one body of a frame, or the state of a button."""
    address, arguments = _parse(element)
    if not address.startswith(PREFIX):
        raise BadMessageError(f"the address {address[:40]!r} does not begin with {PREFIX}")
    verb, *words = address.removeprefix(PREFIX).split("/")
    match verb, words, arguments:
        case "cue", [], [str(), *_]:
            return _cue([word for text in arguments if isinstance(text, str) for word in text.split()])
        case "cue", [_, *_], []:
            return _cue(words)
        case "cue", [_, *_], [int() | float() as level]:
            return _Button(_cue(words), level != 0)
        case "smile", [], [level]:
            return schema.from_fields(type="smile", level=level)
        case "place", [], [_, _, _]:
            return schema.from_fields(type="place", position=arguments)
        case "body", [], [track, x, y, z]:
            return schema.part(BodyPart, track=track, position=(x, y, z))
        case "body", [], [track, *numbers] if len(numbers) == 3 * len(JOINTS):
            points = {name: numbers[3 * index : 3 * index + 3] for index, name in enumerate(JOINTS)}
            return schema.part(BodyPart, track=track, joints={name: xyz for name, xyz in points.items() if any(xyz)})
        case "nobody", [], _:
            return schema.from_fields(type="frame", bodies=[])
        case "emg", [], [rate, *samples]:
            return schema.from_fields(type="emg", rate=rate, zygomaticus=samples)
        case "json", [], [str(text)]:
            return schema.from_json(text)
    if verb in _USAGE:
        raise BadMessageError(f"{PREFIX}{verb} takes {_USAGE[verb]}")
    raise BadMessageError(f"{verb[:40]!r} after {PREFIX} means nothing; {suggest(verb[:40], _USAGE)}")


def _cue(words: list[str]) -> schema.CueMessage:
    name = words[0] if words else ""
    hand = words[1] if len(words) > 1 and name.lower() == "throw" else None
    side = words[1] if len(words) > 1 and name.lower() == "ball" else None
    return schema.part(schema.CueMessage, cue=name, hand=hand, side=side)
