"""Computes each vertex's ambient occlusion. Baked in, it gives soft shadows at no cost to the viewer."""

from collections.abc import Sequence

import numpy as np

from realact.motion.pose import Floats
from tools.build_character.geometry import Indices, basis
from tools.build_character.mesh import Mesh

_DIRECTIONS = 96
_GOLDEN_ANGLE = np.pi * (3 - np.sqrt(5))
_POINTS_PER_CELL = 3


def openness(mesh: Mesh, blockers: Sequence[Mesh], cell: float) -> Floats:
    """From 0 in a crease to 1 in the open, by a depth map for each direction, with cells of `cell` metres."""
    obstacles = _scatter(np.concatenate([each.corners for each in blockers]), cell)
    normals, used = mesh.normals(), np.unique(mesh.quads)
    probes = (mesh.positions + 1.2 * cell * normals)[used]
    points = np.concatenate([probes, obstacles])
    seen, possible = np.zeros(len(used)), np.zeros(len(used))
    for direction in _directions():
        local = points @ basis(direction, (0.1, 1, 0.2))
        cells, height = _cells(local[:, 1:] / cell), local[:, 0]
        highest = np.full(cells.max() + 1, -np.inf)
        np.maximum.at(highest, cells[len(used) :], height[len(used) :])
        facing = np.maximum(normals[used] @ direction, 0)
        seen += facing * (height[: len(used)] > highest[cells[: len(used)]] - cell)
        possible += facing
    result = np.ones(len(mesh.positions))
    result[used] = seen / np.maximum(possible, 1e-9)
    return mesh.smooth(result)


def _scatter(corners: Floats, cell: float) -> Floats:
    areas = np.linalg.norm(np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1]), axis=1) / 2
    faces = np.repeat(corners, np.ceil(_POINTS_PER_CELL * areas / cell**2).astype(int), axis=0)
    u, v = np.random.default_rng(0).random((2, len(faces)))
    return np.asarray(np.einsum("kn,nkc->nc", [(1 - u) * (1 - v), u * (1 - v), u * v, (1 - u) * v], faces))


def _directions() -> Floats:
    number = np.arange(_DIRECTIONS)
    y, around = 1 - 2 * (number + 0.5) / _DIRECTIONS, number * _GOLDEN_ANGLE
    return np.stack([np.sqrt(1 - y**2) * np.cos(around), y, np.sqrt(1 - y**2) * np.sin(around)], axis=1)


def _cells(places: Floats) -> Indices:
    column, row = (places - places.min(axis=0)).astype(np.intp).T
    return np.asarray(column * (row.max() + 1) + row)
