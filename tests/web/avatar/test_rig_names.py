"""An avatar's bones are found under the same names as a BVH file's joints."""

import pytest
from avatar_files import named

from realact.web.avatar.bones import match_bones
from realact.web.avatar.gltf import read_model

SIDED = "Shoulder", "Arm", "ForeArm", "Hand", "HandThumb1", "HandIndex2", "UpLeg", "Leg", "Foot"
PARTS = "Hips", "Spine", "Spine1", "Spine2", "Neck", "Head", *["{Side}" + part for part in SIDED]
# A rig's names for PARTS, and after the bar those of its other bones.
RIGS = {
    "SMPL": "pelvis spine1 spine2 spine3 neck head {side}_collar {side}_shoulder {side}_elbow {side}_wrist "
    "{side}_thumb1 {side}_index2 {side}_hip {side}_knee {side}_ankle | root {side}_hand",
    "Daz": "hip abdomenLower chestLower chestUpper neckLower head {s}Collar {s}ShldrBend {s}ForearmBend {s}Hand "
    "{s}Thumb1 {s}Index2 {s}ThighBend {s}Shin {s}Foot | pelvis abdomenUpper neckUpper {s}ShldrTwist {s}ThighTwist",
    "MakeHuman": "root spine04 spine02 spine01 neck01 head clavicle.{S} upperarm01.{S} lowerarm01.{S} wrist.{S} "
    "finger1-1.{S} finger2-2.{S} upperleg01.{S} lowerleg01.{S} foot.{S} | spine05 spine03 pelvis.{S} shoulder01.{S} "
    "upperarm02.{S}",
    "Unity": "Hips Spine Chest UpperChest Neck Head {Side}Shoulder {Side}UpperArm {Side}LowerArm {Side}Hand "
    "{Side}ThumbProximal {Side}IndexIntermediate {Side}UpperLeg {Side}LowerLeg {Side}Foot |",
}


@pytest.mark.parametrize("rig", RIGS)
def test_the_rigs_of_bvh_files_are_known_for_avatars_too(tmp_path, rig):
    expected, others = {}, []
    for side in "Left", "Right":
        own, rest = RIGS[rig].format(Side=side, side=side.lower(), S=side[0], s=side[0].lower()).split("|")
        expected |= zip([part.format(Side=side) for part in PARTS], own.split(), strict=True)
        others += rest.split()
    if rig == "Unity":
        expected |= {f"{side}HandThumb2": f"{side}ThumbIntermediate" for side in ("Left", "Right")}
    model = read_model(named(tmp_path / "a.glb", [*others, *expected.values()]))
    assert {joint: model.bones[node] for joint, node in match_bones(model).items()} == expected
