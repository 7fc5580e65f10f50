"""Writes a calibration into a site's TOML file, and keeps its comments, order, spelling and line ends."""

import shutil
from collections.abc import Mapping, MutableMapping
from itertools import count
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.items import AoT

from realact.base.atomic_files import draft_of
from realact.base.errors import RunError
from realact.base.settings import read_text
from realact.sensors.addresses import SensorAddress
from realact.sensors.settings import SensorSettings

Table = MutableMapping[str, Any]


class SiteFile:
    """A site's TOML file that is being edited.

    `text` is the file as it will be saved. `backup` is the old file's copy, made if any value is replaced.
    """

    def __init__(self, path: Path) -> None:
        self.path = path
        self.backup: Path | None = None
        self._document = tomlkit.parse(read_text(path) if path.exists() else "")
        self._replaces = self._saved = False

    @property
    def text(self) -> str:
        return tomlkit.dumps(self._document)

    def set_sensor(self, sensor: SensorSettings, keys: Mapping[str, float]) -> None:
        key = _spelled(self._document, "sensors")
        if key not in self._document:
            self._document[key] = tomlkit.aot()
        sensors = self._document[key]
        wanted = sensor.where.identity
        index = next((index for index, entry in enumerate(sensors) if self._names(entry) == wanted), len(sensors))
        if index == len(sensors):
            sensors.append(tomlkit.table() if isinstance(sensors, AoT) else tomlkit.inline_table())
            sensors[index]["address"] = self._address_here(sensor.where)
        elif isinstance(address := sensors[index], str):
            sensors[index] = tomlkit.inline_table()
            sensors[index]["address"] = str(address)
        self._update(sensors[index], keys)

    def set_screen(self, keys: Mapping[str, float]) -> None:
        table: Table = self._document
        for name in ("stage", "screen"):
            key = _spelled(table, name)
            if key not in table:
                # A heading would swallow the lines that follow a table written with dots or braces.
                table[key] = tomlkit.table() if name == "stage" else tomlkit.inline_table()
            table = table[key]
        self._update(table, keys)

    def save(self) -> None:
        target = self.path.resolve()
        try:
            before = target.read_bytes() if target.exists() else None
            if self._replaces and not self._saved:
                names = (self.path.with_name(f"{self.path.name}.{number}.bak") for number in count(1))
                self.backup = Path(shutil.copy2(target, next(name for name in names if not name.exists())))
            with draft_of(target) as draft:
                draft.write_text(self.text, "utf-8", newline="\r\n" if before and b"\r\n" in before else "\n")
                if before is not None:
                    shutil.copymode(target, draft)
            self._saved = True
        except OSError as error:
            raise RunError(f"{self.path}: {error.strerror}; copy the values above into it by hand.") from error

    def _update(self, table: Table, keys: Mapping[str, float]) -> None:
        for name, value in keys.items():
            key = _spelled(table, name)
            self._replaces |= table.get(key, value) != value
            table[key] = value

    def _names(self, entry: str | Table) -> object:
        address = entry if isinstance(entry, str) else entry[_spelled(entry, "address")]
        return SensorAddress.parse(str(address), self.path.parent).identity

    def _address_here(self, where: SensorAddress) -> str:
        if where.path is None:
            return where.text
        file, folder = where.path.resolve(), self.path.parent.resolve()
        here = file.relative_to(folder) if file.is_relative_to(folder) else file
        return where.text.removesuffix(str(where.path)) + here.as_posix()


def _spelled(table: Table, name: str) -> str:
    return next((key for key in table if key.lower().replace("-", "_") == name), name)
