"""Finds the descriptors of sensors, realizers and scenarios by entry point. RealAct's own are found the same way."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from importlib.metadata import EntryPoint, entry_points
from typing import Generic, TypeVar

from realact.base.errors import InputError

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


def _package(point: EntryPoint) -> str:
    return point.dist.name if point.dist else point.module


def _is_own(point: EntryPoint) -> bool:
    return point.module.partition(".")[0] == "realact"
