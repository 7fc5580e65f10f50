"""The [staff] table: the daily summary, the privacy sign, and reports to a broker."""

import re
import socket
from pathlib import Path
from typing import Annotated, Literal

from pydantic import AfterValidator, Field, StringConstraints, field_validator

from realact.base.settings import Settings, SitePath
from realact.character.repertoire import language_code
from realact.runtime.transport import Address
from realact.sensors.addresses import MQTT_PORT

DEFAULT_TOPIC = "realact/sites"
# A broker hangs up on a topic that has a wildcard or a control character.
_NOT_IN_A_TOPIC = re.compile(r"[#+\x00-\x1f\x7f-\x9f\ufdd0-\ufdef\ufffe\uffff]")

Words = Annotated[str, StringConstraints(strip_whitespace=True, max_length=500)]


class StaffSettings(Settings):
    """`operator` and `contact` go on the privacy sign. Without a `summary` file, figures end with the run.

    `sign` translates the sign's sentences, by language and then by their English.

    The health page doubts a network sensor that has sent nothing for `silence_seconds`.
    """

    name: Annotated[Words, Field(max_length=80)] = ""
    operator: Words = ""
    contact: Words = ""
    sign: dict[Annotated[str, AfterValidator(language_code), AfterValidator(str.lower)], dict[Words, Words]] = Field(
        default_factory=dict
    )
    summary: SitePath | None = None
    separator: Literal["comma", "semicolon", "tab"] = "comma"
    mqtt: Words | None = None
    report_seconds: float = Field(60, ge=1, le=86400)
    silence_seconds: float = Field(30, ge=1, le=1e7)

    @property
    def site_name(self) -> str:
        return self.name or socket.gethostname()

    @property
    def broker(self) -> Address | None:
        """The broker's address, with this site's own topic as its path, or None."""
        if self.mqtt is None:
            return None
        where = Address.parse(self.mqtt, MQTT_PORT)
        return Address("mqtt", where.host, where.port, f"{where.path.strip('/') or DEFAULT_TOPIC}/{self.site_name}")

    @field_validator("name")
    @classmethod
    def _fits_a_topic(cls, name: str) -> str:
        if found := _NOT_IN_A_TOPIC.search(name) or re.search("/", name):
            raise ValueError(f"the name is also an MQTT topic, so it cannot hold {found[0]!r}; leave that out.")
        return name

    @field_validator("summary", mode="before")
    @classmethod
    def _is_a_table(cls, file: object) -> object:
        if file is None or (isinstance(file, str | Path) and re.fullmatch(r"(?i)[^\x00-\x1f]+\.[ct]sv", str(file))):
            return file
        raise ValueError('name a .csv file in quotes, such as "data/daily.csv", or leave the key out to keep none.')

    @field_validator("mqtt")
    @classmethod
    def _is_a_broker(cls, written: str | None) -> str | None:
        if written is None:
            return None
        if not written.lower().startswith("mqtt://"):
            raise ValueError("write the broker as mqtt://HOST:PORT or mqtt://HOST:PORT/TOPIC.")
        if _NOT_IN_A_TOPIC.search(Address.parse(written, MQTT_PORT).path):
            raise ValueError("one cannot publish to a topic with + or #; name a single topic.")
        return written
