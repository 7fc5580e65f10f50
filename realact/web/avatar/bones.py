"""Finds our joints among an avatar's bones, whichever of the usual tools named them."""

from realact.base.errors import InputError
from realact.motion.humanoid import match_names
from realact.motion.pose import JOINTS
from realact.web.avatar.gltf import Model

_ESSENTIAL = ("Hips", "Head", *(side + part for side in ("Left", "Right") for part in ("Arm", "ForeArm")))


def match_bones(model: Model) -> dict[str, int]:
    """Return the glTF node for each of our joints that the avatar has."""
    bones = match_names(model.humanoid.items() or [(name, node) for node, name in model.bones.items()])
    if lacking := [joint for joint in _ESSENTIAL if joint not in bones]:
        raise InputError(
            f"{model.path}: no bone found for {', '.join(lacking)}; "
            "rig the avatar as a humanoid with Mixamo's bone names, or export it as VRM."
        )
    return bones


def missing_bones(model: Model, bones: dict[str, int]) -> list[str]:
    missing = [joint for joint in JOINTS if joint not in bones]
    fingers = [joint for joint in missing if joint[-1].isdigit() and "Hand" in joint]
    eyes = [joint for joint in missing if joint.endswith("Eye")]
    notes = []
    if "RightHandIndex1" in fingers:
        notes.append("no finger bones, so rock, paper and scissors look alike.")
        missing = [joint for joint in missing if joint not in fingers]
    if eyes and not any(shape.casefold().startswith(("look", "eyelook")) for shape in model.shapes):
        notes.append("no eye bones, so only the head shows where it looks.")
    if others := [joint for joint in missing if joint not in eyes]:
        notes.append(f"no bone for {', '.join(others)}; the next bone along takes over the turn.")
    return notes
