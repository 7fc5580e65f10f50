"""Reads the .skeleton files of NTU RGB+D (Shahroudy et al., 2016): Kinect v2 bodies at 30 Hz, in metres.

A file is a count of frames. Each frame is a count of bodies, and each body a line about itself, a count of
joints, and a line for each joint.
"""

import math
from array import array
from collections.abc import Iterator
from pathlib import Path

from realact.base.errors import InputError
from realact.messages.sensing import JOINTS
from realact.sensors.skeleton_rows import SkeletonRow, kinect_hand

BODY_VALUES, JOINT_VALUES = 10, 12


class NtuSkeletons:
    """Reads the rows of an NTU RGB+D .skeleton file."""

    unit: str | None = "m"
    tick: float | None = 1 / 30
    counts_frames = True

    def __init__(self, path: Path, lines: list[str]) -> None:
        self._path, self._lines, self._line = path, lines, 0

    def rows(self) -> Iterator[SkeletonRow]:
        self._line = 0
        try:
            for frame in range(self._count()):
                bodies = self._count()
                if not bodies:
                    yield SkeletonRow(self._line, frame, "", (), array("d"))
                for _ in range(bodies):
                    yield self._body(frame)
        except ValueError as error:
            raise InputError(
                f"{self._path}, line {self._line}: not an NTU RGB+D skeleton ({error!s:.100}); copy the file again."
            ) from error

    def _body(self, frame: int) -> SkeletonRow:
        track, _, left_sure, left, right_sure, right, *_ = self._values(BODY_VALUES)
        hands = kinect_hand(int(left), left_sure == "1"), kinect_hand(int(right), right_sure == "1")
        row = SkeletonRow(self._line, frame, track, JOINTS, array("d"), *hands)
        if self._count() != len(JOINTS):
            raise ValueError(f"a body should have {len(JOINTS)} joints")
        for _ in JOINTS:
            x, y, z, *_others, tracking = map(float, self._values(JOINT_VALUES))
            row.coordinates.extend((x, y, z if tracking and z else math.nan))
        return row

    def _count(self) -> int:
        return int(self._values(1)[0])

    def _values(self, expected: int) -> list[str]:
        values: list[str] = []
        while not values:
            if self._line == len(self._lines):
                raise ValueError("it ends too soon")
            values = self._lines[self._line].split()
            self._line += 1
        if len(values) != expected:
            raise ValueError(f"{len(values)} values where {expected} belong")
        return values
