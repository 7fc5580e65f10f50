"""Writes clips as BVH: Y up, centimetres, Mixamo's joint names, and a T-pose when all angles are zero."""

from typing import BinaryIO

import numpy as np

from realact.motion.algebra import Vec, scale, unit
from realact.motion.bvh_reader import BvhJoint
from realact.motion.mocap.channels import euler_angles
from realact.motion.mocap.writing import hierarchy
from realact.motion.pose import JOINTS, Clip
from realact.motion.skeleton import Skeleton, load_skeleton

_CENTIMETRES = 100.0
_ZXY, _TURNS = (2, 0, 1), ["zrotation", "xrotation", "yrotation"]
_ROOT = BvhJoint(JOINTS[0], -1, channels=["xposition", "yposition", "zposition", *_TURNS])
_TIP_LENGTH = 0.02
_TIPS = {"ToeBase": (0.0, 0.0, 0.07), "Eye": (0.0, 0.0, _TIP_LENGTH)}
_CARRY_THE_FEET = ("Hips", "Leg", "Foot")
"""These get more decimals, or rounding would make a planted foot tremble."""
_FRAMES = b"Frames: %-10d\n"


class BvhWriter:
    """Streams BVH frames to a seekable file, so that a run of any length takes no memory."""

    def __init__(self, file: BinaryIO, skeleton: str, fps: float) -> None:
        joints = _joints(load_skeleton(skeleton))
        names = [joint.name for joint in joints if joint.name]
        self._file, self._frames, self._order = file, 0, [JOINTS.index(name) for name in names]
        file.write("\n".join([*hierarchy(joints), "MOTION", ""]).encode())
        formats = ["%.6f" if name.endswith(_CARRY_THE_FEET) else "%.3f" for name in ("Hips", *names) for _ in range(3)]
        self._row = " ".join(formats) + "\n"
        self._count_at = file.tell()
        file.write(_FRAMES % 0 + f"Frame Time: {1 / fps:.9f}\n".encode())

    def write(self, clip: Clip) -> None:
        angles = euler_angles(clip.rotations[:, self._order].T, _ZXY).T.reshape(len(clip), 3 * len(JOINTS))
        for row in np.hstack([clip.root * _CENTIMETRES, angles]):
            self._file.write((self._row % tuple(row.tolist())).encode())
        self._frames += len(clip)

    def finish(self) -> None:
        """Fill in the number of frames. More may be written afterwards."""
        end = self._file.tell()
        self._file.seek(self._count_at)
        self._file.write(_FRAMES % self._frames)
        self._file.seek(end)


def _joints(skeleton: Skeleton) -> list[BvhJoint]:
    """List the joints depth first, with an End Site after each that has no children."""
    joints: list[BvhJoint] = []

    def add(joint: int, parent: int) -> None:
        name, offset, index = JOINTS[joint], skeleton.offsets[joint], len(joints)
        # Readers differ on whether the root's offset adds to its position, so it has none.
        joints.append(BvhJoint(name, parent, _centimetres(offset), _TURNS) if joint else _ROOT)
        children = [child for child, above in enumerate(skeleton.parents) if above == joint]
        for child in children:
            add(child, index)
        if not children:
            tip = _TIPS.get(name.removeprefix("Left").removeprefix("Right"), scale(unit(offset), _TIP_LENGTH))
            joints.append(BvhJoint("", index, _centimetres(tip)))

    add(0, -1)
    return joints


def _centimetres(metres: Vec) -> list[float]:
    return [round(each * _CENTIMETRES, 4) for each in metres]
