"""Finds ARKit's face shapes among an avatar's own, or the nearest thing that it has."""

import re
from collections.abc import Mapping

from realact.base.errors import InputError, suggest
from realact.motion.pose import MORPHS
from realact.web.avatar.gltf import Model

Face = dict[str, dict[str, float]]
"""For each ARKit shape, the avatar's shapes that show it, and how strongly."""

# What stands in for a shape: the first that the avatar has. In a name, {side} is left or right and {s} is l
# or r. The names are Autodesk Character Generator's (the VALID library), Ready Player Me's, VRM's and VRChat's.
_STAND_INS = {
    "mouthSmile": {"{s}smileClose_h": 1.3, "mouthSmile": 1.0, "happy": 0.7, "relaxed": 1.0},
    "mouthFrown": {"{s}mouthSad_h": 1.0, "sad": 1.0},
    "browDown": {"{s}browDown_h": 1.0, "angry": 0.8},
    "browInnerUp": {"Lsad_h Rsad_h": 1.0},
    "browOuterUp": {"{s}{s}browUp_h": 1.0},
    "eyeWide": {"{s}eyeOpen_h": 1.0, "surprised": 0.8},
    "eyeBlink": {"{s}eyeClose_h": 1.0, "blink{side}": 1.0, "vrc_blink_{side}": 1.0, "eyesClosed": 1.0, "blink": 1.0},
    "eyeSquint": {"{s}lowLid_h": 0.7},
    "cheekSquint": {"{s}squint_h": 0.4},
    "noseSneer": {"{s}disgust_h": 0.8},
    "jawOpen": {"MouthOpen_h t_MouthOpen_h": 1.6, "mouthOpen": 1.3, "aa": 1.6, "viseme_aa": 1.6, "vrc_v_aa": 1.6},
    "mouthPucker": {"Kiss_h": 0.7, "ou": 1.0, "viseme_U": 1.0, "vrc_v_ou": 1.0},
    "mouthFunnel": {"UH_OO_h": 1.0, "oh": 1.0, "viseme_O": 1.0, "vrc_v_oh": 1.0},
    "mouthStretch": {"{s}lipSide_h": 0.6, "ih": 0.6, "viseme_I": 0.6, "vrc_v_ih": 0.6},
    "mouthPress": {"MPB_Up_h MPB_Down_h": 1.0, "viseme_PP": 1.0, "vrc_v_pp": 1.0},
    "mouthRollLower": {"FV_h": 1.0, "viseme_FF": 1.0, "vrc_v_ff": 1.0},
    "tongueOut": {"OutMiddle_tg_h": 0.5, "viseme_TH": 1.0, "vrc_v_th": 1.0},
    "mouthUpperUp": {"{s}lipUp_h": 0.7},
    "mouthLowerDown": {"{s}lipDown_h": 0.7, "ee": 0.6, "viseme_E": 0.6, "vrc_v_e": 0.6},
    "mouthShrugLower": {"Chin_h": 1.0},
}  # fmt: skip
_NEEDED_TO = {
    "smile": "mouthSmileLeft",
    "blink": "eyeBlinkLeft",
    "frown": "browDownLeft",
    "look sad": "mouthFrownLeft",
    "look surprised": "eyeWideLeft",
    "open its mouth": "jawOpen",
}


def match_face(model: Model, table: Mapping[str, str]) -> Face:
    """Map each ARKit shape to the avatar's shapes that show it.

    `table` holds the user's overrides: the avatar's own name for an ARKit shape, or "" to leave that shape out.
    """
    spellings: dict[str, list[str]] = {}
    for name in model.shapes:
        spellings.setdefault(_plain(name), []).append(name)
    face = {shape: _nearest(shape, spellings) for shape in MORPHS}
    for written, name in table.items():
        if name and _plain(name) not in spellings:
            remedy = suggest(name, map(_short, model.shapes)) if model.shapes else "it has none at all."
            raise InputError(f"{model.path}: stage.morphs.{written}: no face shape '{name}'; {remedy}")
        for shape in _shapes_meant(written):
            face[shape] = dict.fromkeys(spellings[_plain(name)], 1.0) if name else {}
    return {shape: targets for shape, targets in face.items() if targets}


def missing_shapes(face: Face) -> list[str]:
    lacking = {action: shape for action, shape in _NEEDED_TO.items() if shape not in face}
    if not lacking:
        return []
    shapes = ", ".join(shape.removesuffix("Left") for shape in lacking.values())
    return [f"it cannot {', '.join(lacking)}; under [stage.morphs], name its shapes for {shapes}."]


def _nearest(shape: str, spellings: dict[str, list[str]]) -> dict[str, float]:
    both = shape.removesuffix("Left").removesuffix("Right")
    side = shape.removeprefix(both)
    for pattern, weight in {shape: 1.0, **_STAND_INS.get(both, {})}.items():
        names = pattern.format(side=side, s=side[:1]).split()
        if found := [own for name in names for own in spellings.get(_plain(name), ())]:
            return dict.fromkeys(found, weight)
    return {}


def _shapes_meant(written: str) -> list[str]:
    """Return the ARKit shapes that a name refers to. A name without Left or Right means both sides."""
    meant = [shape for shape in MORPHS if _plain(shape) in {_plain(written + end) for end in ("", "Left", "Right")}]
    if not meant:
        raise InputError(f"stage.morphs.{written}: not an ARKit face shape; {suggest(written, MORPHS)}")
    return meant


def _short(name: str) -> str:
    """Strip the mesh or deformer name that exporters put in front."""
    return re.sub(r"^.*[.:](?=[A-Za-z].)", "", name)


def _plain(name: str) -> str:
    """Normalise a name, so that mouthSmileLeft, MouthSmile_L and blendShape1.mouth_smile_left are equal."""
    sided = re.sub(r"[_.]r$", "right", re.sub(r"[_.]l$", "left", _short(name).casefold()))
    return re.sub(r"[\s_-]", "", sided)
