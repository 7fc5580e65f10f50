"""Reads BVH as it is found: any rotation order, position channels on any joint, any unit and up axis."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, field

import numpy as np

from realact.base.errors import InputError
from realact.motion.pose import Floats

MOST_JOINTS = 1000
MAX_DEPTH = 200

_MOTION = re.compile(r"^[ \t]*MOTION\b", re.IGNORECASE | re.MULTILINE)
_COUNTS = re.compile(r"\s*Frames\s*:\s*(\d{1,12})\s+Frame\s*Time\s*:\s*(\d*\.?\d+(?:e-?\d+)?)\s", re.IGNORECASE)


@dataclass(slots=True)
class BvhJoint:
    """A joint of a BVH hierarchy. An End Site has no name and no channels. The root's parent is -1."""

    name: str
    parent: int
    offset: list[float] = field(default_factory=lambda: [0.0, 0.0, 0.0])
    channels: list[str] = field(default_factory=list)


@dataclass(frozen=True, slots=True)
class Bvh:
    """A parsed BVH file. `values` is (frames, channels), in the file's own units and axes."""

    joints: list[BvhJoint]
    frame_time: float
    values: Floats


def parse_bvh(text: str, source: str) -> Bvh:
    """Parse the text of a BVH file. Raises InputError, naming `source` and the line."""
    motion = _MOTION.search(text)
    if not motion:
        raise InputError(f"{source}: no MOTION section; this is not a whole BVH file.")
    joints = _Hierarchy(text[: motion.start()], source).read()
    counts = _COUNTS.match(text, motion.end())
    if not counts or not 1e-4 <= float(counts[2]) <= 10:
        line = text.count("\n", 0, motion.end()) + 2
        raise InputError(f"{source}: line {line}: expected 'Frames: N' and 'Frame Time: SECONDS' after MOTION.")
    width, first_line = sum(len(joint.channels) for joint in joints), text.count("\n", 0, counts.end()) + 1
    values = _read_frames(text[counts.end() :].split("\n"), width, first_line, source)
    if not len(values) or len(values) < int(counts[1]) - 1:
        raise InputError(f"{source}: has {len(values)} of its {counts[1]} frames; export it again.")
    return Bvh(joints, float(counts[2]), values)


def _read_frames(lines: list[str], width: int, first_line: int, source: str) -> Floats:
    rows = []
    for number, line in enumerate(lines, first_line):
        if not (words := line.split()):
            continue
        try:
            row = np.array(words, dtype=float)
        except ValueError as error:
            raise InputError(f"{source}: line {number}: {error!s:.80}; write numbers such as -1.5.") from error
        if len(row) != width:
            raise InputError(f"{source}: line {number}: {len(row)} numbers for {width} channels; export it again.")
        if not np.abs(row).max() < 1e9:
            raise InputError(f"{source}: line {number}: a number is not finite, or is huge; export it again.")
        rows.append(row)
    return np.array(rows)


class _Hierarchy:
    def __init__(self, text: str, source: str) -> None:
        self._source, self._line = source, 1
        self._words = self._split(text)

    def read(self) -> list[BvhJoint]:
        joints: list[BvhJoint] = []
        inside, depth = -1, 0
        for word in self._words:
            keyword = word.upper()
            if keyword in ("JOINT", "END") if inside >= 0 else keyword == "ROOT":
                if len(joints) >= MOST_JOINTS:
                    raise self._error(f"more than the limit of {MOST_JOINTS} joints")
                if (depth := depth + 1) > MAX_DEPTH:
                    raise self._error(f"joints are nested more than the limit of {MAX_DEPTH} deep")
                name = " ".join(iter(self._next, "{"))
                joints.append(BvhJoint("" if keyword == "END" else name, inside))
                inside = len(joints) - 1
            elif inside < 0:
                if keyword != "HIERARCHY":
                    raise self._error(f"expected ROOT, not {word[:40]!r}")
            elif keyword == "}":
                inside, depth = joints[inside].parent, depth - 1
            elif keyword == "OFFSET":
                joints[inside].offset = [self._number() for _ in range(3)]
            elif keyword == "CHANNELS":
                joints[inside].channels = [self._channel() for _ in range(int(self._number()))]
            else:
                raise self._error(f"expected OFFSET, CHANNELS, JOINT, End Site or }}, not {word[:40]!r}")
        if inside >= 0 or not joints:
            raise self._error("the hierarchy is not complete; a ROOT or a } is missing")
        return joints

    def _split(self, text: str) -> Iterator[str]:
        for number, line in enumerate(text.split("\n"), 1):
            self._line = number
            yield from re.findall(r"[{}]|[^\s{}]+", line)

    def _next(self) -> str:
        if word := next(self._words, None):
            return word
        raise self._error("the hierarchy ends too soon")

    def _number(self) -> float:
        word = self._next()
        try:
            number = float(word)
        except ValueError:
            number = math.nan
        if not abs(number) < 1e9:
            raise self._error(f"expected a number such as -1.5, not {word[:40]!r}")
        return number

    def _channel(self) -> str:
        word = self._next()
        if not re.fullmatch("[xyz](position|rotation)", word.lower()):
            raise self._error(f"expected a channel such as Xrotation, not {word[:40]!r}")
        return word.lower()

    def _error(self, problem: str) -> InputError:
        return InputError(f"{self._source}: line {self._line}: {problem}.")
