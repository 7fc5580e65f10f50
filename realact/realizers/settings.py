"""A [[realizers]] table."""

import re
from typing import Any, Literal, NamedTuple, Self

from pydantic import Field, field_validator, model_validator

from realact.base.errors import suggest
from realact.base.settings import Settings, SitePath
from realact.messages.sensing import Vec3
from realact.runtime.transport import Address

STOMP_PORT = 61613
LOCAL = ("stage", "none")

# These travel in broker headers, selectors and space-separated commands, where there is no way to quote them.
NAME = r"[A-Za-z0-9_][A-Za-z0-9_.-]{0,99}"
_MQTT_TOPIC = r"[^#+\x00-\x1f]{1,200}"


class _Scheme(NamedTuple):
    form: str
    port: int | None = None
    path: str = ""
    keys: tuple[str, ...] = ()


SCHEMES = {
    "tcp": _Scheme("tcp://HOST:PORT"),
    "smartbody": _Scheme(
        "smartbody://HOST:PORT/CHARACTER", STOMP_PORT, NAME, ("motions", "scope", "delay", "units_per_metre", "origin")
    ),
    "asap": _Scheme(
        "asap://HOST:PORT[/TOPIC]", 7500, NAME, ("motions", "character", "feedback_port", "feedback_topic")
    ),
    "greta": _Scheme("greta://HOST:PORT[/TOPIC]", STOMP_PORT, NAME, ("motions", "feedback_topic")),
    "zmq": _Scheme("zmq://HOST:PORT", keys=("bind", "feedback_port")),
    "mqtt": _Scheme("mqtt://HOST:PORT[/TOPIC]", 1883, _MQTT_TOPIC, ("feedback_topic",)),
    "vmc": _Scheme("vmc://HOST:PORT", 39539, keys=("rate", "face")),
    "osc": _Scheme("osc://HOST:PORT"),
}


class RealizerSettings(Settings):
    """One realizer's settings. A bare string is the address. SCHEMES says which other keys each kind has."""

    address: str
    motions: SitePath | None = None
    character: str | None = Field(None, min_length=1, max_length=100)
    feedback_port: int | None = Field(None, ge=1, le=65535)
    feedback_topic: str | None = None
    scope: str = "DEFAULT_SCOPE"
    delay: float = Field(0.3, ge=0, le=2)
    units_per_metre: float = Field(1.0, ge=0.001, le=1000)
    origin: Vec3 = (0.0, 0.0, 0.0)
    bind: bool = True
    rate: float = Field(60.0, ge=1, le=240)
    face: Literal["vrm", "arkit"] = "vrm"

    @property
    def kind(self) -> str:
        """The kind of realizer, which is one of LOCAL or of SCHEMES."""
        return self.address.partition("://")[0]

    @property
    def peer(self) -> Address:
        return _parse(self.address)

    @model_validator(mode="before")
    @classmethod
    def _bare_address(cls, table: Any) -> Any:
        return {"address": table} if isinstance(table, str) else table

    @field_validator("address")
    @classmethod
    def _known_address(cls, written: str) -> str:
        kind, separator, rest = written.strip().partition("://")
        address = kind.lower() + separator + rest
        if address not in LOCAL:
            _parse(address)
        return address

    @model_validator(mode="after")
    def _keys_suit_the_kind(self) -> Self:
        for key, field in type(self).model_fields.items():
            owners = [kind for kind, scheme in SCHEMES.items() if key in scheme.keys]
            if owners and self.kind not in owners and getattr(self, key) != field.default:
                raise ValueError(f"'{key}' is only for {', '.join(owners)} realizers; remove it.")
        for key, name in ("scope", self.scope), ("feedback_topic", self.feedback_topic):
            pattern = _MQTT_TOPIC if (key, self.kind) == ("feedback_topic", "mqtt") else NAME
            if name is not None and not re.fullmatch(pattern, name):
                raise ValueError(f"{key} {name!r} is not a topic's name; use letters, digits, '_' and '.'.")
        return self


def _parse(address: str) -> Address:
    kind, separator, _ = address.partition("://")
    scheme = SCHEMES.get(kind)
    if scheme is None:
        name = kind.rpartition("@")[2]
        raise ValueError(f"'{name}' is no kind of realizer; {suggest(name, (*LOCAL, *SCHEMES))}")
    if not separator:
        raise ValueError(f"'{kind}' needs an address; write it as {scheme.form}.")
    peer = Address.parse(address, scheme.port)
    if "?" in address or (peer.path and not re.fullmatch(scheme.path, peer.path)):
        raise ValueError(f"'{address}' cannot end like that; write it as {scheme.form}, with a plain name.")
    if peer.host == "*":
        raise ValueError(f"'*' is not a host; write 0.0.0.0 to bind to every network, or the form {scheme.form}.")
    try:
        peer.host.encode("idna")
    except UnicodeError as error:
        raise ValueError(f"'{peer.host}' is not a host's name; write it as {scheme.form}.") from error
    return peer
