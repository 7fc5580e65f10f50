"""Finds and moves the joints of a humanoid on many frames at once, without changing any bone's length."""

from dataclasses import dataclass, field

import numpy as np

from realact.motion.algebra import (
    Num,
    Quat,
    Vec,
    about,
    add,
    cross,
    dot,
    inverse,
    length,
    multiply,
    normalised,
    rotate,
    scale,
    subtract,
    unit,
)
from realact.motion.bvh_reader import BvhJoint
from realact.motion.mocap.channels import Channels
from realact.motion.mocap.roles import LIMBS, SIDES
from realact.motion.pose import Floats

UP = (0.0, 1.0, 0.0)
_USUAL_BEND = 0.3
"""How much a limb's usual hinge counts beside the plane that it is in now, which a straight limb does not have."""


@dataclass(frozen=True, slots=True)
class Axes:
    """A part's own left, up and forward. With `out` at -1, the first is its right instead."""

    left: Vec
    up: Vec
    forward: Vec

    @classmethod
    def of(cls, across: Vec, upward: Vec) -> "Axes":
        left, forward = unit(across), unit(cross(across, upward))
        return cls(left, cross(forward, left), forward)

    def measure(self, v: Vec, out: float = 1.0) -> Vec:
        return out * dot(v, self.left), dot(v, self.up), dot(v, self.forward)

    def place(self, v: Vec, out: float = 1.0) -> Vec:
        """Convert a vector from these axes back to the room, which is the reverse of `measure`."""
        return add(add(scale(self.left, out * v[0]), scale(self.up, v[1])), scale(self.forward, v[2]))


@dataclass(slots=True)
class ClipSkeleton:
    """A clip's analysed skeleton. `upright` and `unit` take the file's space to Y up and metres.

    `hinges` has the axis about which each limb bends, in its upper bone's frame.
    """

    joints: list[BvhJoint]
    channels: Channels
    roles: dict[str, int]
    upright: Quat = (0.0, 0.0, 0.0, 1.0)
    unit: float = 1.0
    hinges: dict[str, Vec] = field(default_factory=dict)

    def pose(self, rows: Floats) -> "PosedFigure":
        """Pose the skeleton by these frames of its file."""
        table = self.channels.table(rows)
        return PosedFigure(self, table, self.channels.rotations(table))


class PosedFigure:
    """A skeleton's editable poses on many frames.

    Joints are given by role or by index. Positions and rotations are in the room, and worked out on demand.
    """

    def __init__(self, skeleton: ClipSkeleton, table: Floats, rotations: Floats) -> None:
        self._skeleton, self._table, self._rotations = skeleton, table, rotations
        self._positions: dict[int, Vec] = {-1: (0.0, 0.0, 0.0)}
        self._turns: dict[int, Quat] = {-1: skeleton.upright}

    def position(self, role: str | int) -> Vec:
        joint = self._index(role)
        if joint not in self._positions:
            parent, columns = self._skeleton.joints[joint].parent, self._skeleton.channels.positions[joint]
            offset: list[Num] = list(self._skeleton.joints[joint].offset)
            position = self.position(parent)
            if columns or any(offset) or parent < 0:
                for axis, column in columns.items():
                    offset[axis] = self._table[column]
                size = self._skeleton.unit if parent >= 0 else np.full(self._table.shape[1], self._skeleton.unit)
                position = add(position, rotate(self.rotation(parent), scale(tuple(offset), size)))
            self._positions[joint] = position
        return self._positions[joint]

    def rotation(self, role: str | int) -> Quat:
        joint = self._index(role)
        if joint not in self._turns:
            self._turns[joint] = multiply(self.rotation(self._skeleton.joints[joint].parent), self._local(joint))
        return self._turns[joint]

    def line(self, start: str, end: str) -> Vec:
        return subtract(self.position(end), self.position(start))

    def middle(self, joint: str) -> Vec:
        """Return the point half way between the left and the right joint of this name."""
        return scale(add(self.position("Left" + joint), self.position("Right" + joint)), 0.5)

    def trunk(self) -> Vec:
        return subtract(self.middle("Arm"), self.middle("UpLeg"))

    def chest(self) -> Axes:
        return Axes.of(self.line("RightArm", "LeftArm"), self.trunk())

    def limb_length(self, limb: str) -> Num:
        upper, middle, end = LIMBS[limb]
        return length(self.line(upper, middle)) + length(self.line(middle, end))

    def palm(self, side: str) -> Vec:
        """Return the direction that a palm faces. With no fingers, use the elbow's axis, as in a rig's rest pose."""
        hand, out = side + "Hand", SIDES[side]
        if {hand + "Index1", hand + "Middle1"} <= self._skeleton.roles.keys():
            return scale(
                unit(cross(self.line(hand, hand + "Middle1"), self.line(hand + "Middle1", hand + "Index1"))), out
            )
        return rotate(self.rotation(hand), scale(self._skeleton.hinges[hand], out))

    def orient(self, role: str | int, rotation: Quat) -> None:
        """Give a joint this rotation in the room. What hangs from it goes with it."""
        joint, joints = self._index(role), self._skeleton.joints
        self._rotations[:, joint] = multiply(inverse(self.rotation(joints[joint].parent)), rotation)
        self._turns[joint] = rotation
        self._forget_below(joint)

    def turn(self, role: str | int, turn: Quat) -> None:
        self.orient(role, multiply(turn, self.rotation(role)))

    def shift(self, move: Vec) -> None:
        """Move the whole body, if the file gives it a position."""
        skeleton = self._skeleton
        joint = skeleton.roles["Hips"]
        while joint >= 0 and not (len(skeleton.channels.positions[joint]) == 3 and joint <= skeleton.roles["Chest"]):
            joint = skeleton.joints[joint].parent
        if joint >= 0:
            local = rotate(inverse(self.rotation(skeleton.joints[joint].parent)), move)
            for axis, column in skeleton.channels.positions[joint].items():
                self._table[column] += local[axis] / skeleton.unit
            self._positions = {each: at for each, at in self._positions.items() if each < joint}

    def reach(self, limb: str, target: Vec, swivel: Num = None) -> None:
        """Bring a hand or foot as near to `target` as it goes. `swivel` turns the limb about the line to it."""
        root, middle, end = LIMBS[limb]
        upper, lower, way = self.line(root, middle), self.line(middle, end), subtract(target, self.position(root))
        usual = rotate(self.rotation(root), scale(self._skeleton.hinges[limb], _USUAL_BEND))
        hinge = unit(add(scale(cross(upper, lower), 1 / (length(upper) * length(lower))), usual))
        along = dot(upper, hinge) * dot(lower, hinge)
        cosine, sine = dot(upper, lower) - along, dot(upper, cross(hinge, lower))
        wanted = 0.5 * (dot(way, way) - dot(upper, upper) - dot(lower, lower)) - along
        flexion = np.arccos(np.clip(wanted / (np.hypot(cosine, sine) + 1e-12), -0.97, 1.0))
        bend = about(hinge, flexion + np.arctan2(sine, cosine))
        way = unit(way)
        swing = shortest_turn(unit(add(upper, rotate(bend, lower))), way)
        self.turn(middle, bend)
        self.turn(root, swing if swivel is None else multiply(about(way, swivel), swing))

    def rows(self) -> Floats:
        """Return the poses as frames of the file."""
        self._skeleton.channels.store(self._rotations, self._table)
        return self._table[:-1].T

    def _index(self, role: str | int) -> int:
        return self._skeleton.roles[role] if isinstance(role, str) else role

    def _local(self, joint: int) -> Quat:
        rotations = self._rotations
        return rotations[0, joint], rotations[1, joint], rotations[2, joint], rotations[3, joint]

    def _forget_below(self, joint: int) -> None:
        """Drop the cached positions and rotations of a joint's descendants, which come straight after it."""
        joints, below = self._skeleton.joints, joint + 1
        while below < len(joints) and joints[below].parent >= joint:
            self._positions.pop(below, None)
            self._turns.pop(below, None)
            below += 1


def shortest_turn(start: Vec, end: Vec) -> Quat:
    """Return the shortest rotation from one unit vector to another."""
    return normalised((*cross(start, end), 1.0 + 1e-12 + dot(start, end)))
