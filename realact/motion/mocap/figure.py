"""Interprets a BVH clip as a human body: Y up, in the metres of a standard body, and without its T-pose."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from copy import copy
from pathlib import Path
from types import MappingProxyType

import numpy as np

from realact.base.errors import InputError
from realact.base.settings import read_text
from realact.motion.algebra import Num, Vec, add, cross, inverse, length, rotate, scale, subtract, unit
from realact.motion.bvh_reader import Bvh, parse_bvh
from realact.motion.mocap.channels import Channels
from realact.motion.mocap.posing import UP, ClipSkeleton, PosedFigure, shortest_turn
from realact.motion.mocap.roles import LIMBS, SIDES, find_roles
from realact.motion.pose import Floats

MAX_CLIP_BYTES = 2 * 2**30
_LEG_AND_TRUNK = 1.32
"""Metres from ankle to shoulder in a body of 1.7 m."""
_ANALYSED_FRAMES = 120
_PIECE = 60_000
"""Joints times frames that are posed at once: few enough to stay in the processor's cache."""
_GUESSED: Mapping[str, str] = MappingProxyType({})


class Figure:
    """A humanoid BVH clip. `joints` has the file's names for roles that cannot be guessed. Errors name `source`."""

    def __init__(self, bvh: Bvh, source: str, joints: Mapping[str, str] = _GUESSED) -> None:
        self.bvh, self.source, self.frame_time = bvh, source, bvh.frame_time
        self.joints = find_roles(bvh, joints, source)
        self._skeleton = ClipSkeleton(bvh.joints, Channels(bvh, source), self.joints)
        self._first = 0
        self.across_foot: dict[str, Vec] = {}
        """By side, the body's left in the foot's own frame."""
        self._analyse()
        self.unit = self._skeleton.unit

    @property
    def times(self) -> Floats:
        return np.arange(len(self.bvh.values) - self._first, dtype=np.float64) * self.frame_time

    @property
    def duration(self) -> float:
        return (len(self.bvh.values) - self._first - 1) * self.frame_time

    def has_position(self) -> bool:
        """Return whether the file has channels for the body's position."""
        return any(len(columns) == 3 for columns in self._skeleton.channels.positions[: self.joints["Hips"] + 1])

    def pose(self, times: Floats) -> PosedFigure:
        """Return the poses at any times, between frames too. For many times, use `trace` or `edited`."""
        values, channels = self.bvh.values[self._first :], self._skeleton.channels
        frames = np.clip(times / self.frame_time, 0, len(values) - 1)
        nearest = np.rint(frames).astype(np.intp)
        table = channels.table(values[nearest])
        rotations = channels.rotations(table)
        share = np.abs(frames - nearest)
        if share.max() > 1e-6:
            other = channels.table(values[nearest + np.sign(frames - nearest).astype(np.intp)])
            turns = channels.rotations(other)
            rotations *= 1 - share
            rotations += turns * np.copysign(share, np.einsum("cjf,cjf->jf", rotations, turns))
            rotations /= np.sqrt(np.einsum("cjf,cjf->jf", rotations, rotations))
            moves = [column for columns in channels.positions for column in columns.values()]
            table[moves] += share * (other[moves] - table[moves])
        return PosedFigure(self._skeleton, table, rotations)

    def trace(self, times: Floats, measure: Callable[[PosedFigure], Sequence[Num]]) -> Floats:
        """Return what `measure` takes from the pose at each time: (channels, times)."""
        return np.hstack([np.array(measure(self.pose(times[part]))) for part in self._pieces(len(times))])

    def edited(self, times: Floats, edit: Callable[[PosedFigure, slice], None]) -> "Figure":
        """Return a clip with a frame for each of `times`, changed by `edit`. The slice says which times a pose has."""
        values = np.empty((self._first + len(times), self.bvh.values.shape[1]))
        values[: self._first] = self.bvh.values[: self._first]
        for part in self._pieces(len(times)):
            edit(pose := self.pose(times[part]), part)
            values[self._first :][part] = pose.rows()
        figure = copy(self)
        figure.bvh = Bvh(self.bvh.joints, self.frame_time, values)
        return figure

    def _pieces(self, count: int) -> Iterator[slice]:
        size = max(500, _PIECE // len(self.bvh.joints))
        return (slice(first, first + size) for first in range(0, count, size))

    def _analyse(self) -> None:
        """Find the size, the up axis, the limbs' hinges and a leading T-pose, from frames all through the clip."""
        skeleton, count = self._skeleton, len(self.bvh.values)
        frames = np.concatenate([[0, 1, 2], np.arange(1, count, 1 + count // _ANALYSED_FRAMES)])
        pose = self.pose(frames * self.frame_time)
        trunk, chest = length(pose.trunk()), pose.chest()
        size = float(np.mean(trunk + pose.limb_length("LeftFoot")))
        for limb, (root, middle, end) in LIMBS.items():
            upper, lower = pose.line(root, middle), pose.line(middle, end)
            if min(length(upper).min(), length(lower).min(), trunk.min()) < 1e-3 * size or size < 1e-6:
                raise InputError(f"{self.source}: a bone from {root} to {end} has no length; check the OFFSETs.")
            # A limb that is straight throughout bends as knees and elbows do on a body that stands.
            natural = scale(chest.left, 0.02 if limb.endswith("Foot") else -0.02)
            hinge = add(cross(unit(upper), unit(lower)), natural)
            skeleton.hinges[limb] = unit(mean(rotate(inverse(pose.rotation(root)), hinge)))
        hips = unit(pose.line("RightUpLeg", "LeftUpLeg"))
        for side in SIDES:
            self.across_foot[side] = unit(mean(rotate(inverse(pose.rotation(side + "Foot")), hips)))
        self._first = int(count > 2 and starts_with_calibration_pose(pose.position, self.frame_time))
        x, y, z = mean(subtract(pose.middle("Arm"), pose.middle("Foot")))
        # Nearly all files are Y up or Z up, so a clip that is mostly lying down is taken for one of those.
        if abs(z) > 2 * abs(y) or abs(x) > 4 * max(abs(y), abs(z)):
            up = (0.0, 0.0, np.sign(z)) if 4 * abs(z) > abs(x) else (np.sign(x), 0.0, 0.0)
            skeleton.upright = shortest_turn(up, UP)
        elif y < -0.5 * size:
            skeleton.upright = (1.0, 0.0, 0.0, 0.0)
        skeleton.unit = _LEG_AND_TRUNK / size


def read_figure(path: Path, joints: Mapping[str, str] = _GUESSED) -> Figure:
    return Figure(parse_bvh(read_text(path, MAX_CLIP_BYTES), str(path)), str(path), joints)


def mean(v: Vec) -> Vec:
    x, y, z = np.mean(v, axis=1).tolist()
    return x, y, z


def starts_with_calibration_pose(position: Callable[[str], Vec], frame_time: float) -> bool:
    """Return whether a clip opens with a calibration pose, further from the next frame than any hand can go.

    `position` gives a joint's on the first three frames, at least.
    """
    arms, hands, hips = (
        np.array([position(side + joint) for side in SIDES])[..., :3] for joint in ("Arm", "Hand", "UpLeg")
    )
    trunk = np.linalg.norm((arms - hips).mean(0)[:, 0])
    first, second = np.linalg.norm(np.diff(hands - hips.mean(0)), axis=1).max(0)
    return bool(first > max(0.25 * trunk, 4 * second, 8 * trunk * frame_time))
