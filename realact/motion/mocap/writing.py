"""Writes a BVH clip on the skeleton that it has."""

from collections.abc import Iterator
from pathlib import Path

import numpy as np

from realact.base.atomic_files import when_complete
from realact.motion.bvh_reader import Bvh, BvhJoint

_NUMBERS_AT_ONCE = 50_000


def write_bvh(path: Path, bvh: Bvh) -> None:
    """Write a BVH file, which appears only once it is complete."""
    count, width = bvh.values.shape
    row, step = b" ".join([b"%.6f"] * width) + b"\n", 1 + _NUMBERS_AT_ONCE // width
    header = [*hierarchy(bvh.joints), "MOTION", f"Frames: {count}", f"Frame Time: {_plain(bvh.frame_time)}", ""]
    with when_complete(path) as file:
        file.write("\n".join(header).encode())
        for first in range(0, count, step):
            rows = bvh.values[first : first + step]
            file.write(row * len(rows) % tuple(rows.ravel().tolist()))


def hierarchy(joints: list[BvhJoint]) -> Iterator[str]:
    """Yield the lines before MOTION. Each joint must be followed by all its descendants."""
    yield "HIERARCHY"
    inside: list[int] = []
    for index, joint in enumerate([*joints, None]):
        while inside and (joint is None or inside[-1] != joint.parent):
            inside.pop()
            yield "\t" * len(inside) + "}"
        if joint is not None:
            indent, is_joint = "\t" * len(inside), joint.name or joint.channels or not inside
            yield indent + (f"{'JOINT' if inside else 'ROOT'} {joint.name}" if is_joint else "End Site")
            yield f"{indent}{{\n{indent}\tOFFSET {' '.join(map(_plain, joint.offset))}"
            if is_joint:
                yield " ".join([f"{indent}\tCHANNELS {len(joint.channels)}", *map(str.capitalize, joint.channels)])
            inside.append(index)


def _plain(number: float) -> str:
    """Format a number exactly, and without the exponent that some readers refuse."""
    return np.format_float_positional(number, trim="0")
