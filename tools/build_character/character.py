"""Puts one character together."""

import json
from dataclasses import dataclass, replace

import numpy as np

from realact.motion.pose import JOINTS
from tools.build_character import features
from tools.build_character.accessory import Fitter
from tools.build_character.clothes import dress
from tools.build_character.geometry import ramp
from tools.build_character.glb import write_glb
from tools.build_character.hair import hair
from tools.build_character.human import shape_human
from tools.build_character.mesh import Material, Mesh, Part
from tools.build_character.occlusion import openness
from tools.build_character.recipes import Recipe
from tools.build_character.rig import Rig, build_rig
from tools.build_character.skin import SkinPainter
from tools.build_character.sources import Sources

# Lids and lips are shaded half open, so that neither a blink nor a word uncovers a black patch.
_SHUT_EYES_OPEN_MOUTH = {"eyeBlinkLeft": 1.0, "eyeBlinkRight": 1.0, "jawOpen": 0.25}
_WARM_SHADOW = np.array([0.5, 0.7, 0.76])  # Light that has passed through skin is red.


@dataclass(frozen=True)
class Character:
    """A built character: its GLB file and its skeleton."""

    glb: bytes
    skeleton: str


def build(sources: Sources, recipe: Recipe) -> Character:
    human = shape_human(sources, recipe)
    fitter = Fitter(sources, human, build_rig(sources, human))
    dressed, eyes, hairstyle = (
        dress(fitter, recipe.outfit),
        features.eyes(fitter, recipe.iris),
        hair(fitter, recipe.hair),
    )
    worn = [dressed.top.mesh, dressed.trousers.mesh, dressed.skin]
    parts = [
        *_skin_parts(fitter, recipe, dressed.skin, [eyes.mesh, dressed.top.mesh, hairstyle.mesh]),
        eyes,
        *features.mouth(fitter),
        features.brows(fitter, recipe),
        features.lashes(fitter, recipe),
        hairstyle,
        _shaded(dressed.top, worn),
        _shaded(dressed.trousers, worn),
        dressed.buttons,
        dressed.shoes,
    ]
    return Character(write_glb(fitter.rig, parts), _skeleton_json(fitter.rig))


def _skin_parts(fitter: Fitter, recipe: Recipe, skin: Mesh, blockers: list[Mesh]) -> list[Part]:
    """The head is a mesh of its own, so that the GPU does not apply face shapes to the hands."""
    painter = SkinPainter(fitter, skin)
    picture = painter.colours(recipe)
    material = Material("Skin", "skin", 0.52, picture=picture, wrinkles=painter.wrinkles())
    neck = fitter.rig.at("Neck")[1]
    near = [each.only(each.centres[:, 1] > neck - 0.15) for each in blockers]
    poses = skin, skin.showing(_SHUT_EYES_OPEN_MOUTH)
    light = np.mean([openness(pose, [pose, *near], cell=0.002) for pose in poses], axis=0)
    shade = np.clip(1.12 * light, 0.15, 1)[:, None] ** _WARM_SHADOW
    head = (skin.centres[:, 1] > neck - 0.2) & (abs(skin.centres[:, 0]) < 0.15)
    return [
        Part("Face", skin.only(head), material, shade, whole=skin),
        Part("Hands", replace(skin.only(~head), morphs={}), material, shade, whole=skin),
    ]


def _shaded(part: Part, blockers: list[Mesh]) -> Part:
    light = 0.3 + 0.7 * ramp(openness(part.mesh, blockers, cell=0.006), 0, 1.1)
    return replace(part, shade=light[:, None] * np.ones(3))


def _skeleton_json(rig: Rig) -> str:
    def line(name: str) -> str:
        bone = rig.bones[name]
        offset = [number + 0.0 for number in bone.offset.round(5).tolist()]  # Adding 0.0 turns -0.0 into 0.0.
        return f'  "{name}": {json.dumps({"parent": bone.parent, "offset": offset})}'

    return "{\n" + ",\n".join(map(line, JOINTS)) + "\n}\n"
