"""The row type and the interface that all readers of skeleton files share."""

import math
from array import array
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import Protocol

from realact.messages.sensing import Hand, Throw, Unseen, Vec3

KINECT_SHAPES: dict[int, Throw] = {2: "paper", 3: "rock", 4: "scissors"}


@dataclass(slots=True)
class SkeletonRow:
    """One person at one moment, in the file's own units. Without joints, it is a moment with nobody.

    `coordinates` has an x, y and z for each of `names`. A joint that was not tracked has a NaN, or only zeros.
    """

    line: int
    stamp: float
    track: str
    names: tuple[str, ...]
    coordinates: "array[float]"
    left_hand: Hand | Unseen = Unseen.NOT_EXAMINED
    right_hand: Hand | Unseen = Unseen.NOT_EXAMINED

    def joints(self) -> dict[str, Vec3]:
        """Return the joints that were tracked."""
        numbers = iter(self.coordinates)
        points = zip(self.names, numbers, numbers, numbers, strict=True)
        return {name: (x, y, z) for name, x, y, z in points if _is_tracked(x, y, z)}

    def has_any(self, joints: Container[str]) -> bool:
        """Return whether any of these joints was tracked."""
        for index, name in enumerate(self.names):
            if name in joints and _is_tracked(*self.coordinates[3 * index : 3 * index + 3]):
                return True
        return False


def _is_tracked(x: float, y: float, z: float) -> bool:
    return bool(x or y or z) and math.isfinite(x + y + z)


class RowReader(Protocol):
    """The interface of a reader for one format of skeleton file."""

    unit: str | None
    """Of length, if the file says."""
    tick: float | None
    """Seconds in one unit of `Row.stamp`, if the file says."""
    counts_frames: bool

    def rows(self) -> Iterator[SkeletonRow]:
        """Yield the rows, from the start on every call. Raises InputError at a line that cannot be read."""


def kinect_hand(state: int, confident: bool) -> Hand | Unseen:
    """Convert a Kinect v2 hand state to a Hand. Its lasso, with two fingers out, counts as scissors."""
    shape = KINECT_SHAPES.get(state)
    return Hand(shape, 0.9 if confident else 0.4) if shape else Unseen.ABSENT
