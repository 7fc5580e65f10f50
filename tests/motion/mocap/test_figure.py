"""One motion, written down in all the ways that BVH is found, is one figure."""

from dataclasses import replace
from itertools import permutations

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from realact.base.errors import InputError
from realact.messages.style import Effort
from realact.motion.algebra import add, length, scale, subtract
from realact.motion.bvh_reader import Bvh, BvhJoint, parse_bvh
from realact.motion.laban.clips import Mover, perform
from realact.motion.mocap.channels import Channels
from realact.motion.mocap.figure import Figure, read_figure
from realact.motion.mocap.roles import LIMBS
from realact.motion.mocap.writing import write_bvh

ORDERS = ["".join(order) for order in permutations("xyz")]
SLASH = Mover(Effort(-1, 1, 1, -1))
PARTS = ("Arm", "ForeArm", "Hand", "UpLeg", "Leg", "Foot")
NAMINGS = {
    "Unreal": "upperarm_{s} lowerarm_{s} hand_{s} thigh_{s} calf_{s} foot_{s}",
    "SMPL": "m_avg_{S}_Shoulder m_avg_{S}_Elbow m_avg_{S}_Wrist m_avg_{S}_Hip m_avg_{S}_Knee m_avg_{S}_Ankle",
    "Biped": "Bip01_{S}_UpperArm Bip01_{S}_Forearm Bip01_{S}_Hand Bip01_{S}_Thigh Bip01_{S}_Calf Bip01_{S}_Foot",
    "Kinect": "Shoulder{Side} Elbow{Side} Wrist{Side} Hip{Side} Knee{Side} Ankle{Side}",
    "Rigify": "upper_arm.{S} forearm.{S} hand.{S} thigh.{S} shin.{S} foot.{S}",
    "MakeHuman": "upperarm01.{S} lowerarm01.{S} wrist.{S} upperleg01.{S} lowerleg01.{S} foot.{S}",
    "Acclaim": "{s}humerus {s}radius {s}wrist {s}femur {s}tibia {s}foot",
    "Rokoko": "{Side}Arm {Side}ForeArm {Side}Hand {Side}Leg {Side}Shin {Side}Foot",
}


@pytest.fixture(scope="module")
def walk(data):
    bvh = read_figure(data / "bvh" / "cmu_02_01_walk.bvh").bvh
    return Bvh(bvh.joints, 4 * bvh.frame_time, bvh.values[2::4])


def wrists_and_ankles(figure):
    return figure.trace(figure.times, lambda pose: [each for limb in LIMBS for each in pose.line("Hips", limb)])


def renamed(bvh, names):
    return replace(bvh, joints=[replace(joint, name=names(joint.name) if joint.name else "") for joint in bvh.joints])


def rewritten(bvh, order, axes, unit):
    """With other rotation channels, in a room and a rest pose that are turned by `axes`, and in another unit."""
    rotations = Channels(bvh, "test").rotations(Channels.table(bvh.values)).T
    joints, columns = [], [axes.apply(bvh.values[:, :3]) * unit]
    for index, joint in enumerate(bvh.joints):
        channels = [each for each in joint.channels if "position" in each]
        if joint.channels:
            channels += [axis + "rotation" for axis in order]
            turn = axes * Rotation.from_quat(rotations[:, index]) * axes.inv()
            columns.append(turn.as_euler(order.upper(), degrees=True))
        joints.append(replace(joint, offset=(axes.apply(joint.offset) * unit).tolist(), channels=channels))
    return Bvh(joints, bvh.frame_time, np.hstack(columns))


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.sampled_from(ORDERS), st.tuples(*[st.floats(-700, 700) | st.sampled_from([0, 90, -90, 180])] * 3))
def test_angles_become_the_right_rotation_and_come_back(order, angles):
    bvh = Bvh([BvhJoint("Root", -1, channels=[axis + "rotation" for axis in order])], 1.0, np.array([angles], float))
    channels = Channels(bvh, "test")
    rotations = channels.rotations(table := channels.table(bvh.values))
    channels.store(rotations, table)
    for written in angles, table[:3, 0]:
        expected = Rotation.from_euler(order.upper(), written, degrees=True)
        assert (Rotation.from_quat(rotations[:, 0, 0]) * expected.inv()).magnitude() < 1e-7
    if abs(np.cos(np.radians(angles[1]))) > 0.01:
        assert table[:3, 0] == pytest.approx(angles, abs=1e-6)


@pytest.mark.parametrize(
    ("order", "axis", "degrees", "unit"),
    list(zip(ORDERS, "xxzxzx", (0, 90, 90, -90, -90, 180), (0.0564, 5.64, 56.4, 1, 1000, 0.01), strict=True)),
)
def test_order_up_axis_and_unit_change_nothing(walk, order, axis, degrees, unit):
    other = rewritten(walk, order, Rotation.from_euler(axis, degrees, degrees=True), unit)
    expected, found = (wrists_and_ankles(perform(Figure(each, "test"), SLASH)) for each in (walk, other))
    np.testing.assert_allclose(found, expected, atol=1e-5)


@pytest.mark.parametrize("naming", NAMINGS)
def test_common_namings_are_recognised(walk, naming):
    names = {
        side + part: theirs.format(Side=side, S=side[0], s=side[0].lower())
        for side in ("Left", "Right")
        for part, theirs in zip(PARTS, NAMINGS[naming].split(), strict=True)
    }
    for prefix in "", "Actor7_":
        figure = Figure(
            renamed(walk, lambda name, prefix=prefix: prefix + names.get(name, name.replace("Shoulder", "Collar"))),
            "test",
        )
        assert {role: walk.joints[figure.joints[role]].name for role in names} == {role: role for role in names}


def test_an_unknown_skeleton_is_told_how_to_name_its_joints(walk):
    german = renamed(walk, lambda name: name.replace("LeftForeArm", "Unterarm").replace("RightUpLeg", "Schenkel"))
    with pytest.raises(InputError, match=r"a\.bvh: .*LeftForeArm, RightUpLeg.*--joint LeftForeArm=.*Unterarm"):
        Figure(german, "a.bvh")
    named = {"leftforearm": "Unterarm", "RightUpLeg": "Schenkel"}
    assert Figure(german, "a.bvh", named).joints == Figure(walk, "a.bvh").joints
    with pytest.raises(InputError, match="joints of one limb"):
        Figure(german, "a.bvh", named | {"leftforearm": "Head"})


def test_a_limb_reaches_its_target_and_goes_no_further_than_its_length(walk):
    figure = Figure(walk, "test")
    for limb, (root, _, _) in LIMBS.items():
        pose = figure.pose(figure.times)
        reach, way = pose.limb_length(limb), pose.line(root, limb)
        pose.reach(limb, target := add(pose.position(root), add(scale(way, 0.6), (0.1, 0.0, 0.1))), 0.3)
        assert length(subtract(pose.position(limb), target)).max() < 1e-6
        pose.reach(limb, add(pose.position(root), scale(way, 3.0)))
        np.testing.assert_allclose(length(pose.line(root, limb)), reach, atol=0.002)


@pytest.mark.parametrize("frames", [1, 2, 3, 4, 9])
@pytest.mark.parametrize("still", [True, False])
def test_the_shortest_and_stillest_clips_are_styled(walk, frames, still):
    values = np.zeros_like(walk.values[:frames]) if still else walk.values[:frames]
    styled = perform(Figure(replace(walk, values=values), "test"), SLASH).bvh.values
    assert np.isfinite(styled).all() and min(frames, 2) <= len(styled) <= frames


def test_a_clip_without_a_position_or_a_head_keeps_its_legs(walk):
    joints = [replace(walk.joints[0], channels=walk.joints[0].channels[3:]), *walk.joints[1:]]
    bare = Figure(
        renamed(Bvh(joints, walk.frame_time, walk.values[:, 3:]), lambda name: name.replace("Head", "Kopf")), "test"
    )
    before, after = (wrists_and_ankles(each) for each in (bare, perform(bare, Mover(Effort(weight=1), speed=1))))
    assert np.abs(after - before)[3:6, [0, -1]].max() < 1e-9 < 0.02 < np.abs(after - before)[:3].max()


def test_pieces_join_and_what_is_written_reads_back(walk, tmp_path):
    long = Figure(replace(walk, values=np.tile(np.vstack([walk.values, walk.values[::-1]]), (15, 1))), "test")
    write_bvh(tmp_path / "out.bvh", (styled := perform(long, Mover(Effort(1, -1, -1, -1)))).bvh)
    again = parse_bvh((tmp_path / "out.bvh").read_text(), "out.bvh")
    assert (again.joints, again.frame_time) == (walk.joints, walk.frame_time)
    np.testing.assert_allclose(again.values, styled.bvh.values, atol=1e-6)
    steps = [np.abs(np.diff(wrists_and_ankles(each))).max() for each in (long, styled)]
    assert steps[1] < steps[0]
