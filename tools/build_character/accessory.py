"""Fits one of MakeHuman's accessories (clothes, hair, brows, teeth) onto a shaped body."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from realact.motion.pose import Floats
from tools.build_character.geometry import Indices
from tools.build_character.human import Human
from tools.build_character.mesh import Mesh
from tools.build_character.pictures import read_picture
from tools.build_character.rig import Rig
from tools.build_character.sources import Sources

# three.js JSON 3.1 lists each quad as its flags, four vertices, a material and four UVs.
_QUAD_FIELDS, _QUAD_FLAGS = 10, 0b1011


@dataclass(frozen=True)
class Accessory:
    """An accessory fitted to a body. `covers` are the vertices of the skin that it hides."""

    mesh: Mesh
    covers: Indices
    pictures: dict[str, Path]

    def picture(self, kind: str = "Diffuse") -> Floats:
        return read_picture(self.pictures[f"map{kind}"])


@dataclass(frozen=True)
class Fitter:
    """Fits accessories onto one shaped and rigged body."""

    sources: Sources
    human: Human
    rig: Rig

    def fit(self, name: str, on_face: bool = False) -> Accessory:
        """Each vertex hangs on three of the body's, and follows their bones and, `on_face`, their shapes."""
        path = self.sources.accessory(name)
        asset = json.loads(path.read_bytes())
        anchors, shares, offsets = (np.array(asset[key]) for key in ("ref_vIdxs", "weights", "offsets"))

        def carried(values: Floats) -> Floats:
            return np.asarray(np.einsum("va,vac->vc", shares, values[anchors]))

        # The conversion lost the scale of the offsets, so it is taken from how the accessory itself grew.
        anchored, authored = carried(self.human.positions), np.reshape(asset["vertices"], (-1, 3))
        scale = usual = np.full(3, self.human.scale)
        for _ in range(3):
            grown = (anchored + offsets * scale).std(axis=0) / authored.std(axis=0)
            scale = np.clip(grown, 0.8 * usual, 1.2 * usual)

        faces = np.reshape(asset["faces"], (-1, _QUAD_FIELDS))
        if (faces[:, 0] != _QUAD_FLAGS).any():
            raise ValueError(f"{name} is not made of quads")
        mesh = Mesh(
            anchored + offsets * scale,
            faces[:, 1:5],
            (np.reshape(asset["uvs"][0], (-1, 2)) * (1, -1) + (0, 1))[faces[:, 6:]],
            np.maximum(carried(self.rig.weights), 0),
            {shape: carried(moves) for shape, moves in self.human.morphs.items() if on_face},
        )
        maps = {key: file for key, file in asset["materials"][0].items() if str(file).endswith(".png")}
        covers = np.flatnonzero(asset["metadata"].get("deleteVerts") or [])
        return Accessory(mesh, covers, {key: path.parent / file for key, file in maps.items()})
