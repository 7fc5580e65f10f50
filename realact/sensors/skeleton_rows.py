"""The row type and the interface that all readers of skeleton files share."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Protocol

from realact.messages.sensing import Hand, Throw, Unseen, Vec3

KINECT_SHAPES: dict[int, Throw] = {2: "paper", 3: "rock", 4: "scissors"}


@dataclass(slots=True)
class SkeletonRow:
    """One person at one moment, in the file's own units. Without joints, it is a moment with nobody."""

    line: int
    stamp: float
    track: str
    joints: dict[str, Vec3]
    left_hand: Hand | Unseen = Unseen.NOT_EXAMINED
    right_hand: Hand | Unseen = Unseen.NOT_EXAMINED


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
