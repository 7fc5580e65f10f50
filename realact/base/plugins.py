"""Finds the descriptors of sensors, realizers and scenarios by entry point. RealAct's own are found the same way."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Any, ClassVar, Generic, Self, TypeVar

from pydantic import ConfigDict, ModelWrapValidatorHandler, ValidationInfo, model_validator

from realact.base.errors import InputError, RunError
from realact.base.settings import Settings

T = TypeVar("T")


class PluginError(InputError, ValueError):
    """An entry point that cannot be used. It is a ValueError too, so that a settings file's key is named with it."""


class Plugins(Mapping[str, T], Generic[T]):
    """The descriptors in one entry-point group, by lower-case name.

    A descriptor is imported when it is first looked up, so a broken package raises PluginError only for those who
    name it. Where two packages use one name, RealAct's own wins, and otherwise the name is refused.
    """

    def __init__(self, group: str, descriptor: type[T]) -> None:
        self.group = group
        self._descriptor = descriptor
        self._loaded: dict[str, T] = {}

    @cached_property
    def _points(self) -> dict[str, list[EntryPoint]]:
        points: dict[str, list[EntryPoint]] = {}
        for point in sorted(entry_points(group=self.group), key=lambda each: (not _is_own(each), each.name)):
            points.setdefault(point.name.lower(), []).append(point)
        if not any(_is_own(first) for first, *_ in points.values()):
            raise RunError(f"this installation of RealAct lists no {self.group} entry points; pip install it again.")
        return points

    def __iter__(self) -> Iterator[str]:
        return iter(self._points)

    def __len__(self) -> int:
        return len(self._points)

    def __contains__(self, name: object) -> bool:
        return name in self._points

    def __getitem__(self, name: str) -> T:
        if name not in self._loaded:
            point, *rivals = self._points[name]
            if rivals and not _is_own(point):
                raise PluginError(f"'{name}' comes from both {_package(point)} and {_package(rivals[0])}; remove one.")
            self._loaded[name] = self._load(point)
        return self._loaded[name]

    def package(self, name: str) -> str | None:
        """Return the package that adds `name`, or None if it is RealAct's own."""
        point = self._points[name][0]
        return None if _is_own(point) else _package(point)

    def working(self) -> Iterator[tuple[str, T]]:
        """Yield each name and descriptor that loads, RealAct's own first. Each is imported only when it is reached."""
        for name in self:
            with suppress(PluginError):
                yield name, self[name]

    def added(self) -> Iterator[tuple[str, str, str | None]]:
        """Yield the name and package of each entry point that is not RealAct's own, and why it is unusable or None."""
        for name, points in self._points.items():
            for point in (each for each in points if not _is_own(each)):
                try:
                    self[name]
                    problem = f"'{name}' is built in, so this one is not used." if _is_own(points[0]) else None
                except PluginError as error:
                    problem = str(error)
                yield name, _package(point), problem

    def _load(self, point: EntryPoint) -> T:
        source = f"'{point.name}' from the package {_package(point)}"
        try:
            found = point.load()
        except (Exception, SystemExit) as error:
            raise PluginError(f"{source} cannot be loaded ({type(error).__name__}: {error}); reinstall it.") from error
        if not isinstance(found, self._descriptor):
            raise PluginError(f"{source} cannot be used: {point.value} is not a {self._descriptor.__name__}.")
        return found


class PartSettings(Settings):
    """The table of a sensor or a realizer, or just its address. It is read by the class that its descriptor names."""

    model_config = ConfigDict(polymorphic_serialization=True)

    recorded: ClassVar["type[PartSettings]"]
    """The subclass that stands for another package's part in a recording, so that it opens without that package."""

    address: str

    @classmethod
    def class_for(cls, address: str) -> "type[PartSettings] | None":
        """Return the settings class that the address's descriptor names, if any. Raises ValueError if it is bad."""
        raise NotImplementedError

    @property
    def added_by(self) -> str | None:
        """The package that the part comes from, or None if it is built in."""
        raise NotImplementedError

    def specialised(self) -> Self:
        """Return these settings as their descriptor's class, as they already are if they were read from a table."""
        if isinstance(self, self.class_for(self.address) or PartSettings):
            return self
        return self.from_table(self.model_dump(exclude_unset=True), self.address)

    @model_validator(mode="wrap")
    @classmethod
    def _read_as_declared(cls, table: Any, read: ModelWrapValidatorHandler[Self], info: ValidationInfo) -> Any:
        table = {"address": table} if isinstance(table, str) else table
        # A constructor has no context, and cannot return another class.
        if info.context is None or not isinstance(table, dict):
            return read(table)
        address = next((value for key, value in table.items() if key.strip().lower() == "address"), None)
        if not isinstance(address, str):
            return read(table)
        try:
            declared = cls.recorded if "recorded_from" in table else cls.class_for(address)
        except ValueError:  # The other keys cannot be judged without the descriptor.
            return read({"address": address})
        if declared is None or issubclass(cls, declared):
            return read(table)
        return declared.model_validate(table, context=info.context)


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module


def _is_own(point: EntryPoint) -> bool:
    return point.module.partition(".")[0] == "realact"
