"""Parses a sensor's address, and tells the kind of sensor from the text alone."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from realact.base.errors import suggest
from realact.runtime.transport import Address
from realact.sensors.descriptor import SENSORS, SensorType

MQTT_PORT = 1883
MQTT_TOPIC = "realact/sensor"


@dataclass(frozen=True, slots=True)
class SensorAddress:
    """A parsed sensor address.

    `kind` is its descriptor's scheme, and `text` is the address as RealAct spells it. At most one of `number`, `path`
    and `network` is set.
    """

    kind: str
    descriptor: SensorType
    text: str
    number: int | None = None
    path: Path | None = None
    network: Address | None = None

    @property
    def identity(self) -> object:
        """A value that is equal for two spellings of the same sensor."""
        return self.descriptor, self.number or 0, self.path and self.path.resolve(), self.network

    @property
    def is_stand_in(self) -> bool:
        """Whether it is a file or a script, and so sees nobody who is really there."""
        return self.path is not None or self.descriptor.scripted

    @classmethod
    def parse(cls, text: str, folder: Path = Path()) -> Self:
        """Parse an address, with file names relative to `folder`. Raises ValueError with the remedy."""
        text = text.strip()
        if "://" in text:
            return cls.on_network(text)
        word, colon, rest = text.partition(":")
        word = word.lower()
        if word not in SENSORS:
            kind, path = _kind_of_file(text), _beside(folder, text)
            return cls(kind, SENSORS[kind], str(path), path=path)
        described = SENSORS[word]
        if described.address == "network":
            raise ValueError(f"'{text}' needs an address; write it as {word}://HOST:PORT.")
        if rest.lower().endswith(described.suffixes):
            path = _beside(folder, rest)
            return cls(word, described, f"{word}:{path}", path=path)
        if described.address == "file":
            raise ValueError(f"'{text}' is not a sensor; name a file that ends in {', '.join(described.suffixes)}.")
        if not colon:
            return cls(word, described, word)
        if described.address != "numbered":
            raise ValueError(f"'{text}' is not a sensor; write just '{word}'.")
        if rest.isdecimal() and len(rest) <= 3:
            return cls(word, described, f"{word}:{int(rest)}", number=int(rest))
        raise ValueError(f"'{text}' needs the device's number after the colon, as in {word}:1.")

    @classmethod
    def on_network(cls, text: str) -> Self:
        """Parse a network address. Raises ValueError with the remedy."""
        scheme, separator, rest = text.partition("://")
        if not separator:
            raise ValueError(f"'{text}' is not an address; write it as in osc://HOST:PORT.")
        scheme = scheme.lower()
        if scheme not in SENSORS or SENSORS[scheme].address != "network":
            raise ValueError(f"{scheme}:// is no kind of sensor; {suggest(scheme, _schemes('network'))}")
        return cls(scheme, SENSORS[scheme], f"{scheme}://{rest}", network=Address.parse(text, SENSORS[scheme].port))


def _schemes(*forms: str) -> list[str]:
    return [scheme for scheme, described in SENSORS.working() if described.address in forms]


def _beside(folder: Path, name: str) -> Path:
    # Path.expanduser raises on a name like ~draft.csv.
    return folder / os.path.expanduser(name)  # noqa: PTH111


def _kind_of_file(text: str) -> str:
    suffix = Path(text).suffix.lower()
    for kind, described in SENSORS.working():
        if suffix in described.suffixes and described.address != "numbered":
            return kind
    if not suffix:
        words = _schemes("word", "numbered")
        raise ValueError(f"'{text}' is neither a sensor nor a file's name; {suggest(text, words)}")
    raise ValueError(
        f"'{text}' is not a kind of file that a sensor reads: name a video, a photo, a skeleton or EMG table "
        "(.csv) or a visitor's script (.toml). `realact recording import` helps with Kinect recordings."
    )
