"""A [[realizers]] table."""

import re
from typing import Literal, Self

from pydantic import Field, field_validator, model_validator

from realact.base.errors import suggest
from realact.base.plugins import PartSettings
from realact.base.settings import SitePath
from realact.messages.sensing import Vec3
from realact.realizers.descriptor import NAME, REALIZERS, RealizerType
from realact.runtime.transport import Address

LOCAL = ("stage", "none")
"""The realizers that are not links."""


class RealizerSettings(PartSettings):
    """One realizer's settings. Its descriptor says which of the optional keys it takes."""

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
    speaks: bool | None = None

    @property
    def kind(self) -> str:
        """The scheme of the realizer's descriptor."""
        return self.address.partition("://")[0]

    @property
    def descriptor(self) -> RealizerType:
        return REALIZERS[self.kind]

    @property
    def may_speak(self) -> bool:
        """Whether it may speak the character's lines in a voice of its own."""
        return self.descriptor.speaks if self.speaks is None else self.speaks

    @property
    def added_by(self) -> str | None:
        return REALIZERS.package(self.kind)

    @property
    def peer(self) -> Address:
        return Address.parse(self.address, self.descriptor.port)

    @classmethod
    def class_for(cls, address: str) -> type[PartSettings] | None:
        return REALIZERS[_checked(address).partition("://")[0]].settings

    @field_validator("address")
    @classmethod
    def _known_address(cls, written: str) -> str:
        return written if cls is RecordedRealizer else _checked(written)

    @model_validator(mode="after")
    def _keys_suit_the_kind(self) -> Self:
        for key, field in RealizerSettings.model_fields.items():
            if key not in ("address", "speaks", *self.descriptor.keys) and getattr(self, key) != field.default:
                owners = [kind for kind, described in REALIZERS.working() if key in described.keys]
                raise ValueError(f"'{key}' is only for {', '.join(owners)} realizers; remove it.")
        topic = self.descriptor.path or NAME
        for key, name, pattern in ("scope", self.scope, NAME), ("feedback_topic", self.feedback_topic, topic):
            if name is not None and not re.fullmatch(pattern, name):
                raise ValueError(f"{key} {name!r} is not a topic's name; use letters, digits, '_' and '.'.")
        return self


class RecordedRealizer(RealizerSettings):
    """What a recording keeps of another package's realizer: its address, and none of its keys, which may be secret."""

    recorded_from: str

    @property
    def descriptor(self) -> RealizerType:
        return REALIZERS["none"]

    @property
    def added_by(self) -> str:
        return self.recorded_from


RealizerSettings.recorded = RecordedRealizer


def _checked(written: str) -> str:
    """Return an address as RealAct spells it. Raises ValueError with the remedy."""
    kind, separator, rest = written.strip().partition("://")
    kind = kind.lower()
    if kind not in REALIZERS:
        name = kind.rpartition("@")[2]
        raise ValueError(f"'{name}' is no kind of realizer; {suggest(name, REALIZERS)}")
    scheme = REALIZERS[kind]
    if not scheme.form:
        if separator:
            raise ValueError(f"'{kind}' has no address; write just '{kind}'.")
        return kind
    address, form = f"{kind}://{rest}", f"{kind}://{scheme.form}"
    if not separator:
        raise ValueError(f"'{kind}' needs an address; write it as {form}.")
    peer = Address.parse(address, scheme.port)
    if "?" in address or (peer.path and not re.fullmatch(scheme.path, peer.path)):
        raise ValueError(f"'{address}' cannot end like that; write it as {form}, with a plain name.")
    if peer.host == "*":
        raise ValueError(f"'*' is not a host; write 0.0.0.0 to bind to every network, or the form {form}.")
    try:
        peer.host.encode("idna")
    except UnicodeError as error:
        raise ValueError(f"'{peer.host}' is not a host's name; write it as {form}.") from error
    return address
