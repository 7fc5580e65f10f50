"""A skinned mesh of quads, and the material that it is drawn with."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import connected_components

from realact.motion.pose import Floats
from tools.build_character.geometry import Colour, Indices, Mask, unit


@dataclass(frozen=True)
class Mesh:
    """A skinned mesh of quads.

    positions: (vertices, 3). quads: (faces, 4). uvs: (faces, 4, 2), V down. weights: (vertices, bones).

    `morphs` are offsets of the positions. Vertices that no quad uses are left out of the file.
    """

    positions: Floats
    quads: Indices
    uvs: Floats
    weights: Floats
    morphs: dict[str, Floats] = field(default_factory=dict)

    @property
    def corners(self) -> Floats:
        return self.positions[self.quads]

    @property
    def centres(self) -> Floats:
        return np.asarray(self.corners.mean(axis=1))

    def only(self, faces: Mask) -> "Mesh":
        return replace(self, quads=self.quads[faces], uvs=self.uvs[faces])

    def moved(self, offsets: Floats) -> "Mesh":
        return replace(self, positions=self.positions + offsets)

    def showing(self, levels: dict[str, float]) -> "Mesh":
        offsets = [level * self.morphs[name] for name, level in levels.items() if name in self.morphs]
        return self.moved(sum(offsets, np.zeros(3)))

    def normals(self) -> Floats:
        corners = self.corners
        of_faces = np.cross(corners[:, 2] - corners[:, 0], corners[:, 3] - corners[:, 1])
        return unit(_averaging(self.quads, len(self.positions)).T @ of_faces)

    def smooth(self, values: Floats, rounds: int = 1) -> Floats:
        """Averages a value of each vertex with its neighbours'."""
        for _ in range(rounds):
            values = self._neighbours @ values
        return values

    def panels(self) -> Indices:
        """For each face, the number of its patch of the texture: a sleeve, a collar, a trouser leg."""
        places, corners = np.unique(self.uvs.reshape(-1, 2), axis=0, return_inverse=True)
        faces = _averaging(corners.reshape(-1, 4), len(places))
        return np.asarray(connected_components(faces @ faces.T)[1])

    def subdivided(self) -> "Mesh":
        """One round of Catmull-Clark, which rounds the outline. Corners of open borders stay where they are."""
        count = len(self.positions)
        sides = np.sort(np.stack([self.quads, np.roll(self.quads, -1, axis=1)], axis=-1).reshape(-1, 2))
        edges, edge_of_side, uses = np.unique(sides, axis=0, return_inverse=True, return_counts=True)
        edge_of_side = edge_of_side.reshape(-1, 4)
        middles, centres = _averaging(edges, count), _averaging(self.quads, count)
        beside_edge = _rows_to_one(_averaging(edge_of_side, len(edges)).T) @ centres
        on_edges = middles + sparse.diags_array(0.5 * (uses == 2)) @ (beside_edge - middles)
        valence = np.maximum(np.bincount(edges.ravel(), minlength=count), 1)
        inner = ~np.isin(np.arange(count), edges[uses != 2])
        stay = sparse.eye_array(count)
        pull = _rows_to_one(centres.T) @ centres + 2 * _rows_to_one(middles.T) @ middles - 3 * stay
        along_border = _rows_to_one(middles[uses == 1].T) @ middles[uses == 1] - stay
        on_border = (np.bincount(edges[uses == 1].ravel(), minlength=count) == 2) & (valence > 2)
        moves = sparse.diags_array(inner / valence) @ pull + sparse.diags_array(on_border / 2) @ along_border
        refine = sparse.vstack([stay + moves, on_edges, centres])

        face_points = count + len(edges) + np.arange(len(self.quads))[:, None]
        uv_middles = (self.uvs + np.roll(self.uvs, -1, axis=1)) / 2
        return Mesh(
            refine @ self.positions,
            _quarters(self.quads, count + edge_of_side, face_points),
            _quarters(self.uvs, uv_middles, self.uvs.mean(axis=1, keepdims=True)),
            refine @ self.weights,
            {name: refine @ offsets for name, offsets in self.morphs.items()},
        )

    @cached_property
    def _neighbours(self) -> Any:
        faces = _averaging(self.quads, len(self.positions))
        return _rows_to_one(faces.T @ faces + 1e-9 * sparse.eye_array(len(self.positions)))


@dataclass(frozen=True)
class Material:
    """A surface's colour and textures.

    Pictures are rows of RGB or RGBA in 0..255. `finish` tells the viewer how to light it.
    """

    name: str
    finish: str
    roughness: float
    colour: Colour = (255, 255, 255)
    picture: Floats | None = None
    bumps: Floats | None = None
    wrinkles: Floats | None = None
    two_sided: bool = False


@dataclass(frozen=True)
class Part:
    """A named mesh with its material.

    `shade` multiplies the colour at each vertex. `whole` is the mesh that this one was cut from.
    """

    name: str
    mesh: Mesh
    material: Material
    shade: Floats | None = None
    whole: Mesh | None = None


def _averaging(groups: Indices, count: int) -> Any:
    """The matrix that takes the mean of each row's members."""
    rows, size = groups.shape
    entries = np.full(groups.size, 1 / size), (np.repeat(np.arange(rows), size), groups.ravel())
    return sparse.csr_array(entries, shape=(rows, count))


def _rows_to_one(matrix: Any) -> Any:
    return sparse.diags_array(1 / np.maximum(matrix.sum(axis=1), 1e-12)) @ matrix


def _quarters(corners: Any, middles: Any, centres: Any) -> Any:
    quarters = np.broadcast_arrays(corners, middles, centres, np.roll(middles, 1, axis=1))
    return np.stack(quarters, axis=2).reshape(-1, *corners.shape[1:])
