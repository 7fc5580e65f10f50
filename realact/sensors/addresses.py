"""Parses a sensor's address, and tells the kind of sensor from the text alone."""

import os
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, Self

from realact.base.errors import suggest
from realact.runtime.transport import Address
from realact.sensors.skeleton_settings import SKELETON_SUFFIXES
from realact.sensors.vision.settings import PHOTO_SUFFIXES, VIDEO_SUFFIXES

Kind = Literal[
    "none", "visitor", "webcam", "kinect", "azure", "overhead", "microphone",
    "osc", "zmq", "mqtt", "video", "photo", "table",
]  # fmt: skip

MQTT_PORT = 1883
MQTT_TOPIC = "realact/sensor"

_FILES: dict[str, Kind] = {
    **dict.fromkeys(VIDEO_SUFFIXES, "video"),
    **dict.fromkeys(PHOTO_SUFFIXES, "photo"),
    **dict.fromkeys(SKELETON_SUFFIXES, "table"),
    ".toml": "visitor",
}
_WORDS: dict[str, Kind] = {
    "webcam": "webcam",
    "kinect": "kinect",
    "azure-kinect": "azure",
    "femto": "azure",
    "overhead": "overhead",
    "microphone": "microphone",
    "visitor": "visitor",
    "none": "none",
}
_NUMBERED: tuple[Kind, ...] = ("webcam", "azure", "overhead", "microphone")
_SCHEMES: dict[str, Kind] = {"osc": "osc", "zmq": "zmq", "mqtt": "mqtt"}


@dataclass(frozen=True, slots=True)
class SensorAddress:
    """A parsed sensor address.

    `text` is the address as RealAct spells it. At most one of `number`, `path` and `network` is set.
    """

    kind: Kind
    text: str
    number: int | None = None
    path: Path | None = None
    network: Address | None = None

    @property
    def identity(self) -> object:
        """A value that is equal for two spellings of the same sensor."""
        return self.kind, self.number or 0, self.path and self.path.resolve(), self.network

    @classmethod
    def parse(cls, text: str, folder: Path = Path()) -> Self:
        """Parse an address, with file names relative to `folder`. Raises ValueError with the remedy."""
        text = text.strip()
        if "://" in text:
            return cls.on_network(text)
        word, colon, rest = text.partition(":")
        word = word.lower()
        kind = _WORDS.get(word)
        if kind is None:
            path = _beside(folder, text)
            return cls(_kind_of_file(text), str(path), path=path)
        if not colon:
            return cls(kind, word)
        if kind not in _NUMBERED:
            raise ValueError(f"'{text}' is not a sensor; write just '{word}'.")
        if rest.isdecimal() and len(rest) <= 3:
            return cls(kind, f"{word}:{int(rest)}", number=int(rest))
        if kind == "overhead" and rest.lower().endswith(VIDEO_SUFFIXES):
            path = _beside(folder, rest)
            return cls(kind, f"{word}:{path}", path=path)
        raise ValueError(f"'{text}' needs the device's number after the colon, as in {word}:1.")

    @classmethod
    def on_network(cls, text: str) -> Self:
        scheme, separator, rest = text.partition("://")
        if not separator:
            raise ValueError(f"'{text}' is not an address; write it as in osc://HOST:PORT.")
        scheme = scheme.lower()
        if scheme not in _SCHEMES:
            raise ValueError(f"{scheme}:// is no kind of sensor; {suggest(scheme, _SCHEMES)}")
        address = Address.parse(text, MQTT_PORT if scheme == "mqtt" else None)
        return cls(_SCHEMES[scheme], f"{scheme}://{rest}", network=address)


def _beside(folder: Path, name: str) -> Path:
    # Path.expanduser raises on a name like ~draft.csv.
    return folder / os.path.expanduser(name)  # noqa: PTH111


def _kind_of_file(text: str) -> Kind:
    suffix = Path(text).suffix.lower()
    if suffix in _FILES:
        return _FILES[suffix]
    if not suffix:
        raise ValueError(f"'{text}' is neither a sensor nor a file's name; {suggest(text, _WORDS)}")
    raise ValueError(
        f"'{text}' is not a kind of file that a sensor reads: name a video, a photo, a skeleton or EMG table "
        "(.csv) or a visitor's script (.toml). `realact recording import` helps with Kinect recordings."
    )
