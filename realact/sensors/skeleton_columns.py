"""Interprets the headings of a skeleton table, however they are spelled."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from realact.base.table import fold
from realact.messages.sensing import JOINTS

AXES = ("x", "y", "z")
LENGTH_UNITS = {
    **dict.fromkeys(("m", "meter", "meters", "metre", "metres"), "m"),
    **dict.fromkeys(("cm", "centimeters", "centimetres"), "cm"),
    **dict.fromkeys(("mm", "millimeters", "millimetres"), "mm"),
}
TIME_UNITS = {
    **dict.fromkeys(("s", "sec", "secs", "second", "seconds"), 1.0),
    **dict.fromkeys(("ms", "msec", "millis", "milliseconds"), 1e-3),
    **dict.fromkeys(("us", "usec", "microseconds"), 1e-6),
    **dict.fromkeys(("ns", "nsec", "nanoseconds"), 1e-9),
    "ticks": 1e-7,
}
ROLES = {
    **dict.fromkeys(("t", "time", "timestamp", "relativetime", "elapsed", "elapsedtime", "datetime"), "time"),
    **dict.fromkeys(("frame", "frameid", "frameno", "framenumber", "frameindex", "framenum"), "frame"),
    **dict.fromkeys(("track", "trackid", "trackingid", "body", "bodyid", "person", "personid"), "track"),
    **dict.fromkeys(("joint", "jointname", "jointtype"), "joint"),
    **{axis: axis for axis in AXES},
}
OTHER_NAMES = {
    "spine_base": ("hipcenter", "hipcentre", "centerhip", "pelvis", "hips"),
    "spine_mid": ("spine", "torso", "spinenavel", "midspine"),
    "spine_shoulder": ("shouldercenter", "shouldercentre", "centershoulder"),
    "head": ("nose",),
}
"""Kinect v1, Azure Kinect, OpenNI and MediaPipe. A column with our own name for the joint comes first."""
FILLERS = ("position", "pos", "joint", "type", "k4abt", "coord")


def _spellings() -> dict[str, str]:
    spellings = {other: joint for joint, others in OTHER_NAMES.items() for other in others}
    for joint in JOINTS:
        side, _, part = joint.partition("_")
        part = part.replace("_", "")
        spellings[side + part] = joint
        if side in ("left", "right"):
            spellings |= dict.fromkeys((part + side, side[0] + part, part + side[0]), joint)
    return spellings


SPELLINGS = _spellings()
_FILLER = re.compile("|".join(FILLERS))


def joint_named(name: str, renamed: Mapping[str, str]) -> str | None:
    """Return the joint that a name refers to, or None. `renamed` is the user's column map, after `fold`."""
    name = fold(name)
    return SPELLINGS.get(_FILLER.sub("", renamed.get(name, name)))


@dataclass(slots=True)
class Columns:
    """The column numbers of a skeleton table.

    `roles` has time, frame and track. In a table with a row per joint, it also has joint, x, y and z.
    """

    roles: dict[str, int] = field(default_factory=dict)
    axes: dict[str, dict[str, int]] = field(default_factory=dict)
    states: dict[str, int] = field(default_factory=dict)
    units: set[str] = field(default_factory=set)
    tick: float | None = None
    repeated: list[str] = field(default_factory=list)

    @property
    def row_per_joint(self) -> bool:
        return not self.axes and all(role in self.roles for role in ("joint", *AXES))


def read_headings(headings: Sequence[str], renamed: Mapping[str, str]) -> Columns:
    """Return the columns that the headings name. Unknown headings are ignored."""
    columns, seen = Columns(), set()
    for number, heading in sorted(enumerate(headings), key=lambda each: "nose" in each[1].casefold()):
        name = renamed.get(fold(heading), fold(heading))
        if not name.isdigit() and _take(columns, number, name, renamed):
            if name in seen:
                columns.repeated.append(heading.strip())
            seen.add(name)
    return columns


def _take(columns: Columns, number: int, name: str, renamed: Mapping[str, str]) -> bool:
    if name in ROLES:
        columns.roles.setdefault(ROLES[name], number)
        return True
    for unit, tick in TIME_UNITS.items():
        if name.endswith(unit) and ROLES.get(name.removesuffix(unit).removesuffix("in") or "t") == "time":
            if columns.roles.setdefault("time", number) == number:
                columns.tick = tick
            return True
    if name.endswith("state") and (joint := joint_named(name[:-5].removesuffix("tracking"), renamed)):
        columns.states[joint] = number
        return False
    for unit in ("", *LENGTH_UNITS):
        if name.endswith(unit) and _take_coordinate(columns, number, name.removesuffix(unit), renamed):
            columns.units |= {LENGTH_UNITS[unit]} if unit else set()
            return True
    return False


def _take_coordinate(columns: Columns, number: int, name: str, renamed: Mapping[str, str]) -> bool:
    if (axis := _FILLER.sub("", name)) in AXES:
        columns.roles.setdefault(axis, number)
        return True
    for axis, stem in (name[-1:], name[:-1]), (name[:1], name[1:]):
        if axis in AXES and (joint := joint_named(stem, renamed)):
            columns.axes.setdefault(joint, {}).setdefault(axis, number)
            return True
    return False
