import contextlib
import io

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from motion_checks import FPS, SKELETONS, Motion, standing, sync_of
from scipy.spatial.transform import Rotation
from support import ROOT

from realact.base.errors import InputError
from realact.motion.bvh_reader import parse_bvh
from realact.motion.bvh_writer import BvhWriter
from realact.motion.catalogue import build_catalogue, read_gesture_files
from realact.motion.mocap.channels import Channels
from realact.motion.mocap.posing import ClipSkeleton
from realact.motion.pose import JOINTS

EXAMPLE = (ROOT / "behaviours" / "goodbye.bvh").read_text()
STICK = """HIERARCHY
ROOT a
{
  OFFSET 5 5 5
  CHANNELS 6 Xposition Yposition Zposition %s
  End Site
  {
    OFFSET 1 2 3
  }
}
MOTION
Frames: 1
Frame Time: 0.04
10 0 0 30 50 70
"""


def exported(clip, skeleton="woman"):
    file = io.BytesIO()
    writer = BvhWriter(file, skeleton, FPS)
    writer.write(clip)
    writer.finish()
    return file.getvalue().decode()


def positions_in(bvh):
    pose = ClipSkeleton(bvh.joints, Channels(bvh, "test"), {}).pose(bvh.values)
    return np.array([pose.position(joint) for joint in range(len(bvh.joints))]).transpose(2, 0, 1)


def perform(files, lexeme, skeleton="woman"):
    performer = standing(skeleton=skeleton, files=files)
    sync = sync_of(performer, lexeme)
    performer.gesture(lexeme, sync)
    return Motion(performer.clip(np.arange(0, sync[-1], 1 / FPS)), skeleton)


@pytest.mark.parametrize("order", ["XYZ", "XZY", "YXZ", "YZX", "ZXY", "ZYX"])
def test_rotations_are_read_in_the_order_given_and_positions_replace_offsets(order):
    positions = positions_in(parse_bvh(STICK % " ".join(axis + "rotation" for axis in order), "a.bvh"))
    expected = Rotation.from_euler(order, (30, 50, 70), degrees=True).apply((1, 2, 3))
    np.testing.assert_allclose(positions[0], [(10, 0, 0), expected + np.array((10, 0, 0))], atol=1e-9)


@pytest.mark.parametrize("skeleton", SKELETONS)
def test_an_export_reads_back_as_the_same_motion_in_centimetres(skeleton):
    performer = standing("HELS", skeleton)
    performer.gesture("SCRATCH_HEAD", sync_of(performer, "SCRATCH_HEAD"))
    performer.walk((1.5, 0, -1), 0, 4)
    clip = performer.clip(np.arange(120) / FPS)
    bvh = parse_bvh(exported(clip, skeleton), "out.bvh")
    names = [joint.name for joint in bvh.joints]
    assert bvh.frame_time == pytest.approx(1 / FPS)
    positions = positions_in(bvh)[:, [names.index(joint) for joint in JOINTS]]
    np.testing.assert_allclose(positions, 100 * Motion(clip, skeleton).positions, atol=0.02)


def test_an_export_is_exact_at_gimbal_lock():
    clip = standing().clip([0, 1])
    clip.rotations[:, 5] = Rotation.from_euler("ZXY", [(20, 90, 35), (-50, -90, 10)], degrees=True).as_quat()
    channels = Channels(bvh := parse_bvh(exported(clip), "out.bvh"), "test")
    read = channels.rotations(channels.table(bvh.values))[:, 5].T
    np.testing.assert_allclose(abs((read * clip.rotations[:, 5]).sum(1)), 1, atol=1e-8)


@pytest.mark.parametrize("lexeme", ["WAVE", "SCISSORS", "OFFER"])
def test_a_retargeted_export_is_the_gesture_again(lexeme):
    original = perform({}, lexeme)
    sync = list(build_catalogue({})[lexeme].sync.values())
    files = {
        "a.toml": f'[AGAIN]\nclip = "a.bvh"\nsync = {[0, 0.1, *sync[2:5], sync[6], sync[6]]}',
        "a.toml::a.bvh": exported(original.clip),
    }
    again, held = perform(files, "AGAIN"), slice(round(sync[3] * FPS), round(sync[5] * FPS))
    for joint in ("RightForeArm", "RightHand", "RightHandIndex3", "RightHandPinky3"):
        assert np.linalg.norm(again[joint] - original[joint], axis=1)[held].mean() < 0.06, joint


def test_every_sample_clip_becomes_a_gesture_within_the_joints_limits(data):
    files = read_gesture_files([data / "bvh"])
    assert len(files) >= 20
    for name, text in files.items():
        (lexeme,) = build_catalogue({name: text}).keys() - build_catalogue({}).keys()
        motion = perform({name: text}, lexeme, "man")
        assert motion.past_limits() == {}, name
        assert motion.turns().max() < 40, name
        assert motion.foot_slide() < 0.001, name
        assert motion.trunk_clearance().min() > (0.075 if "bow" in name else 0.09), name


def test_clips_of_other_skeletons_keep_what_they_show(data):
    def played(name):
        return perform(read_gesture_files([data / "bvh" / f"{name}.bvh"]), name.upper())

    wave = played("bandai_wave_right_hand_normal")
    assert wave["RightHand"][:, 1].max() > wave["Head"][:, 1].max() > 1.4 > 1 > wave["LeftHand"][:, 1].max()
    assert np.ptp(played("bandai_bow_normal")["Head"][:, 2]) > 0.2
    assert played("zeggs_talk_speech")["LeftHand"][:, 1].max() > 1.3
    assert abs(played("cmu_12_01_walk")["LeftHand"][:, 0]).max() < 0.35, "its T-pose must be left out"


def test_an_unknown_skeleton_is_told_how_to_name_its_joints():
    foreign = EXAMPLE.replace("JOINT LeftForeArm", "JOINT coude g")
    with pytest.raises(InputError, match=r"are LeftForeArm\. .*joints = \{ LeftForeArm = "):
        build_catalogue({"a.bvh": foreign})
    files = {"a.toml": '[A]\nclip = "a.bvh"\njoints = { LeftForeArm = "coude g" }', "a.toml::a.bvh": foreign}
    assert build_catalogue(files)["A"] == build_catalogue({"a.bvh": EXAMPLE})["A"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("MOTION", "", "no MOTION section"),
        ("5 5 5", "5 5,5 5", "line 4: expected a number"),
        ("Xposition", "Wposition", "line 5: expected a channel"),
        ("  }\n", "", "a ROOT or a } is missing"),
        ("0.04", "0", "line 12: expected 'Frames: N'"),
        ("Frames: 1", "Frames: 90", "has 1 of its 90 frames"),
        (" 70", "", "line 14: 5 numbers for 6 channels"),
        (" 70", " nan", "line 14: a number is not finite"),
        (" 70", " 7,5", "line 14: "),
        ("End Site", "JOINT b { }\n" * 2000, "more than the limit of 1000 joints"),
        ("End Site", "JOINT b {\n" * 300, "nested more than the limit of 200 deep"),
    ],
)
def test_a_broken_file_is_refused_with_its_line(old, new, message):
    with pytest.raises(InputError) as error:
        parse_bvh((STICK % "Zrotation Xrotation Yrotation").replace(old, new), "a.bvh")
    assert str(error.value).startswith("a.bvh: ")
    assert message in str(error.value)


@settings(max_examples=80)
@given(
    st.integers(0, EXAMPLE.index("MOTION") + 1500),
    st.integers(0, 60),
    st.sampled_from(["", "}", "{", " 0 ", "\n", " 1e8 ", "JOINT x {", "End Site"]),
)
def test_a_damaged_clip_is_refused_or_plays(place, removed, inserted):
    with contextlib.suppress(InputError):
        motion = perform({"a.bvh": EXAMPLE[:place] + inserted + EXAMPLE[place + removed :]}, "A")
        assert np.isfinite(motion.positions).all()
