"""The built-in skeletons, and forward kinematics for any skeleton."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from realact.motion.algebra import Vec, add, multiply, rotate
from realact.motion.pose import JOINTS, Clip, Floats


@dataclass(frozen=True, slots=True)
class Skeleton:
    """A joint hierarchy: for each of JOINTS, its parent's index (-1 for Hips) and its offset from it in the T-pose."""

    parents: tuple[int, ...]
    offsets: tuple[Vec, ...]

    def offset(self, joint: str) -> Vec:
        return self.offsets[JOINTS.index(joint)]

    def rest_position(self, joint: str) -> Vec:
        parent = self.parents[JOINTS.index(joint)]
        return self.offset(joint) if parent < 0 else add(self.rest_position(JOINTS[parent]), self.offset(joint))

    def positions(self, clip: Clip) -> Floats:
        """Return every joint's position in the room: (frames, JOINTS, 3)."""
        offsets: Floats = np.tile(self.offsets, (len(clip), 1, 1))
        offsets[:, 0] = clip.root
        return forward_kinematics(self.parents, offsets, clip.rotations)[0]


@cache
def load_skeleton(name: str) -> Skeleton:
    joints = json.loads((Path(__file__).with_name("skeletons") / f"{name}.json").read_bytes())
    parents = [joints[joint]["parent"] for joint in JOINTS]
    return Skeleton(
        tuple(-1 if parent is None else JOINTS.index(parent) for parent in parents),
        tuple(tuple(joints[joint]["offset"]) for joint in JOINTS),
    )


def forward_kinematics(parents: Sequence[int], offsets: Floats, rotations: Floats) -> tuple[Floats, Floats]:
    """Compute world positions and rotations from local ones, all shaped (frames, joints, 3 or 4)."""
    positions, turns = offsets.transpose(1, 2, 0).copy(), rotations.transpose(1, 2, 0).copy()
    for joint, parent in enumerate(parents):
        if parent >= 0:
            above = tuple(turns[parent])
            positions[joint] = positions[parent] + rotate(above, tuple(positions[joint]))
            turns[joint] = multiply(above, tuple(turns[joint]))
    return positions.transpose(2, 0, 1), turns.transpose(2, 0, 1)
