"""What is found in an avatar's file, what is reported missing, and what is refused."""

import contextlib

import pytest
from avatar_files import VALID, VRM0, VRM1, named, read_contents, write_glb
from hypothesis import given, settings
from hypothesis import strategies as st

from realact.base.errors import InputError
from realact.motion.pose import JOINTS, MORPHS
from realact.realizers.stage_settings import BUILT_IN_AVATARS, StageSettings
from realact.web.avatar import open_avatar


def opened(avatar, **morphs):
    return open_avatar(StageSettings(avatar=avatar, morphs=morphs))


def bones_of(avatar):
    nodes = read_contents(avatar.file)["nodes"]
    joints = avatar.description["joints"]
    return {joint["name"]: nodes[joint["node"]]["name"] for joint in joints if joint["node"] is not None}


def face_of(avatar):
    return {shape["name"]: shape["targets"] for shape in avatar.description["shapes"] if shape["targets"]}


@pytest.mark.parametrize("name", BUILT_IN_AVATARS)
def test_a_built_in_character_lacks_nothing(name):
    avatar = opened(name)
    assert list(bones_of(avatar).items()) == [(joint, joint) for joint in JOINTS]
    assert list(face_of(avatar).items()) == [(shape, {shape: 1.0}) for shape in MORPHS]
    assert avatar.notes == ()


def test_a_valid_avatar_works_without_a_table(data):
    avatar = opened(data / "avatars" / VALID)
    assert bones_of(avatar) == {joint: joint for joint in JOINTS}
    assert list(face_of(avatar)["eyeBlinkLeft"]) == ["h_expressions.LeyeClose_h"]
    assert avatar.notes == ()


def test_vrm_0_thumbs_are_counted_as_ours_and_a_missing_face_is_reported(data):
    avatar = opened(data / "avatars" / VRM0)
    assert all(name.endswith(f":{joint}") for joint, name in bones_of(avatar).items())
    assert len(bones_of(avatar)) == len(JOINTS) - 2
    assert "no eye bones" in avatar.notes[0]
    assert "cannot smile" in avatar.notes[1]


def test_vrm_1_expressions_stand_in_for_shapes_and_missing_fingers_are_reported(data):
    avatar = opened(data / "avatars" / VRM1)
    assert bones_of(avatar)["RightForeArm"] == "LowerArm.R"
    assert list(face_of(avatar)["mouthSmileRight"]) == ["happy"]
    assert "rock, paper and scissors look alike" in avatar.notes[0]


def test_vrm_0_presets_are_known_by_their_vrm_1_names(tmp_path):
    groups = [{"name": "Fcl_Joy", "presetName": "joy"}, {"name": "Surprised", "presetName": "unknown"}]
    file = named(tmp_path / "a.vrm", extensions={"VRM": {"blendShapeMaster": {"blendShapeGroups": groups}}})
    face = face_of(opened(file))
    assert [*face["mouthSmileLeft"], *face["eyeWideLeft"]] == ["happy", "Surprised"]


@pytest.mark.parametrize(
    "names",
    [
        "mixamorig:Hips|mixamorig:Head|mixamorig:{side}Arm|mixamorig:{side}ForeArm|mixamorig:{side}HandThumb2",
        "mixamorig7Hips|mixamorig7Head|mixamorig7{side}Arm|mixamorig7{side}ForeArm|mixamorig7{side}HandThumb2",
        "pelvis|head|upperarm_{s}|lowerarm_{s}|thumb_02_{s}",
        "Bip01 Pelvis|Bip01 Head|Bip01 {S} UpperArm|Bip01 {S} Forearm|Bip01 {S} Finger01",
        "CC_Base_Hip|CC_Base_Head|CC_Base_{S}_Upperarm|CC_Base_{S}_Forearm|CC_Base_{S}_Thumb2",
        "J_Bip_C_Hips|J_Bip_C_Head|J_Bip_{S}_UpperArm|J_Bip_{S}_LowerArm|J_Bip_{S}_Thumb2",
        "hips|head|upper_arm.{S}|forearm.{S}|thumb.02.{S}",
    ],
)
def test_bones_are_found_under_the_names_of_the_usual_tools(tmp_path, names):
    expected = {
        joint.format(side=side): name.format(side=side, S=side[0], s=side[0].lower())
        for side in ("Left", "Right")
        for joint, name in zip(
            ("Hips", "Head", "{side}Arm", "{side}ForeArm", "{side}HandThumb2"), names.split("|"), strict=True
        )
    }
    assert bones_of(opened(named(tmp_path / "a.glb", expected.values()))) == expected


def test_a_spine_counted_from_one_ends_at_the_chest(tmp_path):
    others = [joint for joint in JOINTS if not joint.startswith("Spine")]
    bones = bones_of(opened(named(tmp_path / "a.glb", [*others, "spine_01", "spine_02", "spine_03"])))
    assert [bones[joint] for joint in ("Spine", "Spine1", "Spine2")] == ["spine_01", "spine_02", "spine_03"]


def test_a_mesh_called_head_is_not_taken_for_the_bone(tmp_path):
    file = named(tmp_path / "a.glb", ["Head", *JOINTS], skins=[{"joints": list(range(1, len(JOINTS) + 1))}])
    assert opened(file).description["joints"][JOINTS.index("Head")]["node"] == 1 + JOINTS.index("Head")


@pytest.mark.parametrize("name", ["MouthSmileLeft", "mouthSmile_L", "blendShape1.mouth_smile_left", "mouthSmile.L"])
def test_arkit_names_match_however_they_are_spelled(tmp_path, name):
    assert face_of(opened(named(tmp_path / "a.glb", shapes=[name]))) == {"mouthSmileLeft": {name: 1.0}}


def test_the_users_table_names_both_sides_at_once_and_can_leave_a_shape_out(tmp_path):
    file = named(tmp_path / "a.glb", shapes=["Face.Grin", "にこり", "jawOpen"])
    face = face_of(opened(file, mouthsmile="grin", eyeSquintLeft="にこり", jawOpen=""))
    grin = {"Face.Grin": 1.0}
    assert face == {"mouthSmileLeft": grin, "mouthSmileRight": grin, "eyeSquintLeft": {"にこり": 1.0}}


@pytest.mark.parametrize(
    ("table", "message"),
    [({"mouthSmile": "Grim"}, "no face shape 'Grim'; did you mean 'Grin'"), ({"jawOpne": "Grin"}, "mean 'jawOpen'")],
)
def test_a_mistake_in_the_table_gets_the_nearest_name(tmp_path, table, message):
    with pytest.raises(InputError, match=message):
        opened(named(tmp_path / "a.glb", shapes=["Grin"]), **table)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda path: None, "No such file"),
        (lambda path: path.write_bytes(b""), "not a GLB"),
        (lambda path: path.write_text('{"asset": {"version": "2.0"}}'), "binary glTF"),
        (lambda path: path.write_bytes(named(path).read_bytes()[:100]), "cut off"),
        (lambda path: write_glb(path, {"nodes": [{"name": []}]}), r"damaged at nodes\.0\.name"),
        (lambda path: named(path, ["Cube"]), "no bone found for Hips, Head"),
        (lambda path: named(path, extensionsRequired=["KHR_draco_mesh_compression"]), "Draco"),
        (lambda path: named(path, images=[{"uri": "skin.png"}]), "refers to 'skin.png'"),
    ],
)
def test_an_unusable_file_is_named_with_its_fault(tmp_path, make, message):
    make(tmp_path / "me.glb")
    with pytest.raises(InputError, match=rf"me\.glb: .*{message}"):
        opened(tmp_path / "me.glb")


KEYS = st.sampled_from(
    ["nodes", "meshes", "extras", "targetNames", "name", "VRM", "VRMC_vrm", "humanoid", "humanBones"]
)
ANYTHING = st.recursive(
    st.none() | st.integers() | st.text(max_size=8),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=3),
    max_leaves=8,
)


@settings(max_examples=150)
@given(st.dictionaries(st.sampled_from(["extensions", "meshes", "skins", "images"]), ANYTHING), st.lists(st.text()))
def test_any_contents_open_or_are_refused_plainly(tmp_path, contents, names):
    with contextlib.suppress(InputError):
        avatar = opened(named(tmp_path / "a.glb", [*JOINTS, *names], names, **contents))
        assert [joint["name"] for joint in avatar.description["joints"]] == list(JOINTS)
