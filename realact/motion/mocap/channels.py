"""Converts between a BVH file's rows of numbers and its joints' offsets and quaternions, for all joints at once."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from realact.base.errors import InputError
from realact.motion.bvh_reader import Bvh
from realact.motion.pose import Floats

_NO_COLUMN = -1


@dataclass(frozen=True, slots=True)
class _Order:
    """The joints that turn about the same three axes in the same order. `columns` is (3, joints)."""

    axes: tuple[int, ...]
    joints: NDArray[np.intp]
    columns: NDArray[np.intp]


class Channels:
    """The layout of a BVH file's channels.

    Tables are (channels + 1, frames). The extra row of zeros serves every channel that a joint lacks.
    """

    def __init__(self, bvh: Bvh, source: str) -> None:
        self._count = len(bvh.joints)
        self.positions: list[dict[int, int]] = []
        """For each joint, the column of each axis that has a position channel."""
        orders: dict[tuple[int, ...], list[list[int]]] = {}
        column = 0
        for index, joint in enumerate(bvh.joints):
            if len(set(joint.channels)) < len(joint.channels):
                raise InputError(f"{source}: joint {joint.name} has a channel twice; export it with X, Y and Z once.")
            moves: dict[int, int] = {}
            turns: dict[int, int] = {}
            for channel in joint.channels:
                (moves if channel.endswith("position") else turns)["xyz".index(channel[0])] = column
                column += 1
            self.positions.append(moves)
            if turns:
                turns |= {axis: _NO_COLUMN for axis in range(3) if axis not in turns}
                orders.setdefault(tuple(turns), []).append([index, *turns.values()])
        grouped = {axes: np.array(rows).T for axes, rows in orders.items()}
        self._orders = [_Order(axes, rows[0], rows[1:]) for axes, rows in grouped.items()]

    @staticmethod
    def table(rows: Floats) -> Floats:
        table = np.zeros((rows.shape[1] + 1, len(rows)))
        table[:-1] = rows.T
        return table

    def rotations(self, table: Floats) -> Floats:
        """Return every joint's local rotation as quaternions: (4, joints, frames)."""
        rotations = np.zeros((4, self._count, table.shape[1]))
        rotations[3] = 1.0
        for order in self._orders:
            (first, second, third), joints, sign = order.axes, order.joints, _parity(order.axes)
            a, b, c = np.tan(table[order.columns] * (np.pi / 360))
            size = ((1 + a * a) * (1 + b * b) * (1 + c * c)) ** -0.5
            rotations[first, joints] = (a + sign * b * c) * size
            rotations[second, joints] = (b - sign * a * c) * size
            rotations[third, joints] = (c + sign * a * b) * size
            rotations[3, joints] = (1 - sign * a * b * c) * size
        return rotations

    def store(self, rotations: Floats, table: Floats) -> None:
        """Write the angles into `table`. Of all that give a rotation, take the nearest to those that are there."""
        for order in self._orders:
            angles, before = euler_angles(rotations[:, order.joints], order.axes), table[order.columns]
            other = angles + 180.0
            other[1] = 180.0 - angles[1]
            near, far = _wrapped(angles - before), _wrapped(other - before)
            table[order.columns] = before + np.where((near * near).sum(0) <= (far * far).sum(0), near, far)
            table[_NO_COLUMN] = 0.0


def euler_angles(rotations: Floats, axes: tuple[int, ...]) -> Floats:
    """Convert quaternions, whose components come first, to degrees about `axes` in BVH's order."""
    x, y, z, w, sign = rotations[axes[0]], rotations[axes[1]], rotations[axes[2]], rotations[3], _parity(axes)
    z = sign * z
    # Half the sum and half the difference of the outer angles, which stay exact in gimbal lock.
    plus, minus = np.arctan2(x + z, w + y), np.arctan2(x - z, w - y)
    middle = 2 * np.arctan2(np.sqrt((w + y) ** 2 + (x + z) ** 2), np.sqrt((w - y) ** 2 + (x - z) ** 2))
    return _wrapped(np.degrees([plus + minus, middle - np.pi / 2, sign * (plus - minus)]))


def _parity(axes: tuple[int, ...]) -> float:
    return 1.0 if (axes[1] - axes[0]) % 3 == 1 else -1.0


def _wrapped(degrees: Floats) -> Floats:
    return np.asarray(degrees - 360.0 * np.rint(degrees / 360.0))
