"""Reads a table of joint positions: a row for each frame, or a row for each joint."""

import math
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import accumulate, groupby, islice
from pathlib import Path

from realact.base.errors import InputError, suggest
from realact.base.table import Table, fold, split
from realact.messages.sensing import JOINTS
from realact.sensors.skeleton_columns import AXES, Columns, joint_named, read_headings
from realact.sensors.skeleton_rows import SkeletonRow, kinect_hand

MAX_JOINT_ROWS = 1000
HAND_STATES = {"open": 2, "closed": 3, "lasso": 4}  # By name only: as a number, 2 also means "tracked".
HEADINGS_REMEDY = (
    "Name the columns like t, head_x, head_y, head_z, right_hand_x, or map the file's names to these "
    "with `columns` (--column or --map of `realact recording import`)."
)


class NoJointsError(InputError):
    """An error that says a table names no joints, and so is some other kind of table."""


class SkeletonTable:
    """Reads the rows of a skeleton table, such as a CSV file."""

    def __init__(self, path: Path, lines: list[str], renamed: Mapping[str, str]) -> None:
        self._renamed = {fold(theirs): fold(ours) for theirs, ours in renamed.items()}
        for theirs, ours in renamed.items():
            if not joint_named(ours, {}) and read_headings([ours], {}) == Columns():
                choice = suggest(ours, ("t", "frame", "track", *JOINTS))
                raise InputError(f"the column map turns '{theirs}' into '{ours}', which is no joint; {choice}")
        for reading in map(_with_axes_below, Table.readings(path, lines)):
            columns = read_headings(reading.headings, self._renamed)
            if columns.row_per_joint or sum(map(len, columns.axes.values())) >= len(AXES):
                break
        else:
            raise NoJointsError(f"{path}: no line at the top names any joints. {HEADINGS_REMEDY}")
        if problem := _problem_with(columns):
            raise reading.error(reading.start, problem)
        self._table, self._columns = reading, columns
        joints = [columns.roles] if columns.row_per_joint else columns.axes.values()
        self._coordinates = [joint[axis] for joint in joints for axis in AXES]
        self._names = tuple(columns.axes)
        self._clock = columns.roles.get("time", columns.roles.get("frame"))
        self.unit = next(iter(columns.units), None)
        self.tick = columns.tick
        self.counts_frames = "time" not in columns.roles

    def rows(self) -> Iterator[SkeletonRow]:
        rows = (self._row(*record) for record in self._table.stamped(self._clock))
        if not self._columns.row_per_joint:
            yield from rows
            return
        for _, parts in groupby(rows, key=lambda row: (row.stamp, row.track)):
            whole, *rest = islice(parts, MAX_JOINT_ROWS)
            for part in rest:
                whole.names += part.names
                whole.coordinates += part.coordinates
            yield whole

    def _row(self, stamp: float, line: int, cells: list[str]) -> SkeletonRow:
        columns, roles = self._columns, self._columns.roles
        names = self._names
        if columns.row_per_joint:
            named = joint_named(cells[roles["joint"]], self._renamed)
            names = (named,) if named else ()
        track = cells[roles["track"]].strip() if "track" in roles else ""
        numbers = self._table.numbers(line, cells, self._coordinates) if names else []
        row = SkeletonRow(line, stamp, track, names, array("d", numbers))
        for joint, column in columns.states.items():
            state = fold(cells[column])
            if joint in ("left_hand", "right_hand"):
                setattr(row, joint, kinect_hand(HAND_STATES.get(state, 0), confident=True))
            elif state in ("0", "nottracked") and joint in names:
                row.coordinates[3 * names.index(joint)] = math.nan
        return row


def _with_axes_below(table: Table) -> Table:
    """Joins headings on two lines, where each joint's name stands over its X, Y and Z."""
    axes = split("".join(table.lines[table.start : table.start + 1]), table.separator)
    if sum(fold(axis) in AXES for axis in axes) <= len(AXES):
        return table
    names = accumulate(table.headings + [""] * len(axes), _spanning)
    return replace(table, start=table.start + 1, headings=[f"{a} {b}" for a, b in zip(names, axes, strict=False)])


def _spanning(last: str, heading: str) -> str:
    return heading.strip() or last


def _problem_with(columns: Columns) -> str | None:
    if columns.repeated:
        return f"the column '{columns.repeated[0]}' is there twice; remove one."
    if len(columns.units) > 1:
        return f"the columns mix {' and '.join(sorted(columns.units))}; use one unit."
    if columns.row_per_joint and not {"time", "frame"} & set(columns.roles):
        return "a row for each joint needs a column named t or frame; add one."
    for joint, axes in columns.axes.items():
        if missing := [axis for axis in AXES if axis not in axes]:
            return f"{joint} has no {missing[0]} column. {HEADINGS_REMEDY}"
    return None
