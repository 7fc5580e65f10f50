"""Builds the skeleton and the skin weights.

The mesh stays in its A-pose, while the skeleton is written in a T-pose with no rotations. The bind matrices
make up the difference.
"""

import json
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation

from realact.motion.pose import JOINTS, Floats
from tools.build_character.geometry import X, Y, Z, basis, ramp
from tools.build_character.human import Human
from tools.build_character.sources import Sources

SIDES = ("Left", "Right")

TWIST_LAG = 0.6
TWIST_BONES = {f"{side}{limb}Twist": side + limb for side in SIDES for limb in ("Arm", "ForeArm")}
"""Each carries the near end of a limb and lags behind its roll, so shoulders and elbows keep their volume."""

BONES = (*JOINTS, *TWIST_BONES)

_FINGER_SHARPNESS = 1.8


@dataclass(frozen=True)
class Bone:
    """One bone. `head` and `rotation` place it in the A-pose. `offset` is from its parent in the T-pose."""

    parent: str | None
    head: Floats
    rotation: Floats
    offset: Floats


@dataclass(frozen=True)
class Rig:
    """A skeleton's bones, and the weights that bind the skin to them."""

    bones: dict[str, Bone]
    weights: Floats

    def at(self, bone: str) -> Floats:
        return self.bones[bone].head


def rigid(bone: str, vertices: int) -> Floats:
    """The weights of something that follows one bone only."""
    return np.tile(np.eye(len(BONES))[BONES.index(bone)], (vertices, 1))


def build_rig(sources: Sources, human: Human) -> Rig:
    folder = sources.body / "rigs/standard"
    stock = _unprefixed(json.loads((folder / "rig.mixamo.json").read_bytes())["bones"])
    parents = {name: bone["parent"].removeprefix("mixamorig:") or None for name, bone in stock.items()}
    heads = _symmetric({name: _locate(human, bone["head"]) for name, bone in stock.items()})
    tails = _symmetric({name: _locate(human, bone["tail"]) for name, bone in stock.items()})
    for side in SIDES:
        parents[f"{side}Eye"] = "Head"
        heads[f"{side}Eye"] = human.centre_of(f"helper-{side[0].lower()}-eye")

    bones: dict[str, Bone] = {}
    for name in JOINTS:
        parent = parents[name]
        above = bones[parent] if parent else Bone(None, np.zeros(3), np.eye(3), np.zeros(3))
        rotation = _t_pose_to_a_pose(name, heads, tails, above.rotation)
        bones[name] = Bone(parent, heads[name], rotation, above.rotation.T @ (heads[name] - above.head))
    # Legs that stand apart are longer once they are put together.
    ankle = sum(bones[name].offset[1] for name in ("Hips", "LeftUpLeg", "LeftLeg", "LeftFoot"))
    bones["Hips"].offset[1] += heads["LeftFoot"][1] - ankle
    bones |= {name: _twist_bone(bones, limb) for name, limb in TWIST_BONES.items()}

    weights = _read_weights(json.loads((folder / "weights.mixamo.json").read_bytes())["weights"], human)
    _share_with_twist_bones(weights, human, heads, tails)
    return Rig(bones, weights)


def _unprefixed(table: dict[str, Any]) -> dict[str, Any]:
    return {name.removeprefix("mixamorig:"): value for name, value in table.items()}


def _locate(human: Human, end: dict[str, Any]) -> Floats:
    if end["strategy"] == "CUBE":
        return human.centre_of(end["cube_name"])
    return np.asarray(human.positions[end.get("vertex_indices") or [end["vertex_index"]]].mean(axis=0))


def _symmetric(points: dict[str, Floats]) -> dict[str, Floats]:
    """The stock rig is up to a centimetre askew, and a mirrored gesture must land on the mirrored spot."""

    def twin(name: str) -> str:
        return name.replace("Left", "Right") if "Left" in name else name.replace("Right", "Left")

    return {name: (point + points[twin(name)] * (-1, 1, 1)) / 2 for name, point in points.items()}


def _t_pose_to_a_pose(name: str, heads: dict[str, Floats], tails: dict[str, Floats], above: Floats) -> Floats:
    side = "Right" if name.startswith("Right") else "Left"
    outward = X if side == "Left" else -X

    def span(start: str, end: str) -> Floats:
        return heads[side + end] - heads[side + start]

    def turn(was: tuple[Floats, Floats], now: tuple[Floats, Floats]) -> Floats:
        return basis(*now) @ basis(*was).T

    knuckles = span("HandPinky1", "HandIndex1")
    match name.removeprefix(side):
        case "Arm":
            elbow_axis = np.cross(span("Arm", "ForeArm"), span("ForeArm", "Hand"))
            return turn((outward, np.cross(outward, Z)), (span("Arm", "ForeArm"), elbow_axis))
        case "ForeArm":
            return turn((outward, Z), (span("ForeArm", "Hand"), knuckles))
        case "Hand":
            return turn((outward, Z), (span("Hand", "HandMiddle1"), knuckles))
        case thumb if "Thumb" in thumb:
            back_of_hand = _t_pose_to_a_pose(f"{side}Hand", heads, tails, above) @ Y
            return turn((outward + Z, Y), (tails[name] - heads[name], back_of_hand))
        case finger if finger.startswith("Hand"):
            # The shortest turn only, or the finger would pick up a false twist.
            was, now = above @ outward, tails[name] - heads[name]
            return turn((was, np.cross(was, now)), (now, np.cross(was, now))) @ above
        case "UpLeg" | "Leg" as part:
            down = span(part, "Leg" if part == "UpLeg" else "Foot")
            return turn((down[2] / np.linalg.norm(down) * Z - Y, Z), (down, Z))
        case "Foot":
            return np.eye(3)
    return above


def _twist_bone(bones: dict[str, Bone], name: str) -> Bone:
    limb = bones[name]
    x, _, _, w = Rotation.from_matrix(bones[str(limb.parent)].rotation.T @ limb.rotation).as_quat(True)
    lag = Rotation.from_rotvec(-TWIST_LAG * 2 * np.arctan2(x, w) * X).as_matrix()
    return Bone(name, limb.head, limb.rotation @ lag, np.zeros(3))


def _read_weights(table: dict[str, Any], human: Human) -> Floats:
    weights = np.zeros((len(human.positions), len(BONES)))
    for name, rows in _unprefixed(table).items():
        if name in BONES and rows:
            vertices, amounts = zip(*rows, strict=True)
            weights[list(vertices), BONES.index(name)] = amounts
    # The stock weights spread each knuckle's bend along the finger, which makes it look like rubber.
    fingers = [index for index, name in enumerate(BONES) if "Hand" in name and name[-1] in "23"]
    weights **= 1 + (_FINGER_SHARPNESS - 1) * ramp(weights[:, fingers].sum(axis=1), 0, 0.3)[:, None]
    return np.asarray(weights / np.maximum(weights.sum(axis=1, keepdims=True), 1e-9))


def _share_with_twist_bones(weights: Floats, human: Human, heads: dict[str, Floats], tails: dict[str, Floats]) -> None:
    for name, limb in TWIST_BONES.items():
        axis = tails[limb] - heads[limb]
        near_end = ramp((human.positions - heads[limb]) @ axis / (axis @ axis), 0.85, 0.15)
        weights[:, BONES.index(name)] = weights[:, BONES.index(limb)] * near_end
        weights[:, BONES.index(limb)] *= 1 - near_end
