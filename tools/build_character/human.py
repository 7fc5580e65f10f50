"""Shapes MakeHuman's base mesh into one person, who stands in an A-pose, in metres, facing +Z."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from realact.motion.pose import MORPHS, Floats
from tools.build_character.geometry import Indices, Y
from tools.build_character.mesh import Mesh
from tools.build_character.recipes import Recipe
from tools.build_character.sources import Sources

SOLE = 0.02
_VERTICES = 19158
_IDEAL_PROPORTIONS = 0.7
# The stock shapes are made for close-ups. These are enlarged until they read from across a room.
_EMPHASIS = {
    "browInnerUp": 1.55,
    "browOuterUp": 1.4,
    "browDown": 1.1,
    "eyeWide": 1.4,
    "noseSneer": 1.3,
    "mouthSmile": 1.24,
    "mouthFrown": 2.0,
    "mouthStretch": 1.3,
    "cheekSquint": 1.2,
}
_SMOOTHING = {"mouthSmile": 3, "cheekSquint": 2}  # Rounds. Without them a broad smile dents the cheeks.


@dataclass(frozen=True)
class Human:
    """A shaped body. Besides the skin, `positions` has the hidden helpers that carry joints and accessories.

    `scale` is the metres in one of MakeHuman's units.
    """

    positions: Floats
    quads: Indices
    uvs: Floats
    morphs: dict[str, Floats]
    groups: dict[str, Indices]
    scale: float

    def centre_of(self, group: str) -> Floats:
        return np.asarray(self.positions[self.groups[group]].mean(axis=0))


def shape_human(sources: Sources, recipe: Recipe) -> Human:
    positions, quads, uvs = _read_skin(sources.body / "3dobjs/base.obj")
    for name, amount in _targets(recipe).items():
        for sided in sorted({name.replace("*", side) for side in "lr"}):
            positions += amount * _read_offsets(sources.body / f"targets/{sided}.target.gz")
    heights = positions[quads, 1]
    scale = recipe.height / float(np.ptp(heights))
    positions = (positions - heights.min() * Y) * scale + SOLE * Y

    stock = {name: _read_offsets(sources.face_shapes / f"{name}.target") * scale for name in MORPHS}
    skin = Mesh(positions, quads, uvs, weights=np.empty(0))
    for name in MORPHS:
        shape = name.removesuffix("Left").removesuffix("Right")
        stock[name] = _EMPHASIS.get(shape, 1) * skin.smooth(stock[name], _SMOOTHING.get(shape, 0))
    for name, level in recipe.resting_face.items():
        for shape in (each for each in MORPHS if each.startswith(name)):
            positions += level * stock[shape]
            stock[shape] *= 1 - level  # So that the full shape still ends where it should.
    ranges = json.loads((sources.body / "mesh_metadata/basemesh_vertex_groups.json").read_bytes())
    groups = {
        name: np.concatenate([np.arange(first, last + 1) for first, last in spans]) for name, spans in ranges.items()
    }
    return Human(positions, quads, uvs, stock, groups, scale)


def _targets(recipe: Recipe) -> dict[str, float]:
    """The base mesh is nobody until origin, sex and age are mixed in, with amounts that sum to 1."""
    targets = {}
    for sex, of_sex in (("female", recipe.female), ("male", 1 - recipe.female)):
        for origin, of_origin in recipe.origins.items():
            for age, of_age in (("young", 1 - recipe.child), ("child", recipe.child)):
                targets[f"macrodetails/{origin}-{sex}-{age}"] = of_sex * of_origin * of_age
        ideal = f"macrodetails/proportions/{sex}-young-averagemuscle-averageweight-idealproportions"
        targets[ideal] = of_sex * _IDEAL_PROPORTIONS
    return targets | recipe.shape


def _read_offsets(path: Path) -> Floats:
    rows = np.loadtxt(path, ndmin=2)
    offsets = np.zeros((_VERTICES, 3))
    offsets[rows[:, 0].astype(int)] = rows[:, 1:]
    return offsets


def _read_skin(path: Path) -> tuple[Floats, Indices, Floats]:
    positions, uvs, corners, group = [], [], [], ""
    for line in path.read_text(encoding="utf-8").splitlines():
        match line.split():
            case ["v", *position]:
                positions.append(position)
            case ["vt", u, v]:
                uvs.append((float(u), 1 - float(v)))
            case ["g", name]:
                group = name
            case ["f", *face] if group == "body":
                corners.append([corner.split("/")[:2] for corner in face])
    indices = np.array(corners, dtype=np.intp) - 1
    return np.array(positions, dtype=float), indices[..., 0], np.array(uvs)[indices[..., 1]]
