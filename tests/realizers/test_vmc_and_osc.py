import asyncio
import errno
import socket

import numpy as np
import pytest
from link_harness import WAVING, hosting, sent, until
from pythonosc.osc_packet import OscPacket

from realact.engine.scenarios.rps.outputs import Round
from realact.messages.outputs import Emotion, Phase
from realact.messages.sensing import Cue
from realact.motion.pose import JOINTS
from realact.motion.skeleton import forward_kinematics, load_skeleton
from realact.realizers.stage import StageRealizer
from realact.realizers.vmc_packets import VmcEncoder, bone_name
from realact.runtime.ports import Step

SKELETON = load_skeleton("woman")
FINGERS = [
    f"{finger}{part}"
    for finger in ("Thumb", "Index", "Middle", "Ring", "Little")
    for part in ("Proximal", "Intermediate", "Distal")
]
LIMBS = ["Shoulder", "UpperArm", "LowerArm", "Hand", "UpperLeg", "LowerLeg", "Foot", "Toes", "Eye", *FINGERS]
HUMAN_BODY_BONES = {"Hips", "Spine", "Chest", "UpperChest", "Neck", "Head"}
HUMAN_BODY_BONES |= {side + limb for side in ("Left", "Right") for limb in LIMBS}


@pytest.fixture
def receiver():
    with socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(("127.0.0.1", 0))
        udp.setblocking(False)
        yield udp


def decode(packet):
    return [(each.message.address, *each.message.params) for each in OscPacket(packet).messages]


async def receive(udp):
    return decode(await asyncio.get_running_loop().sock_recv(udp, 65536))


def frame_of(content, *, arkit=False, at=1.0):
    stage = StageRealizer({})
    stage.observe(Step(0.0, [], [sent(content)]))
    pose = stage.pose(at)
    packets = list(VmcEncoder(SKELETON, arkit=arkit).packets(pose, at))
    assert max(map(len, packets)) <= 1400
    return pose, [message for packet in packets for message in decode(packet)]


def rebuilt(messages, *, bone_positions=True):
    """Where a receiver puts each joint."""
    (root,) = [message[2:] for message in messages if message[0] == "/VMC/Ext/Root/Pos"]
    bones = {message[1]: message[2:] for message in messages if message[0] == "/VMC/Ext/Bone/Pos"}
    assert bones.keys() == HUMAN_BODY_BONES
    assert (root[1], *root[3:]) == (0, 0, 0, 0, 1)
    local = np.array([[bones[bone_name(joint)] for joint in JOINTS]])
    offsets = local[..., :3] if bone_positions else np.array([SKELETON.offsets]) * [-1, 1, 1]
    return forward_kinematics(SKELETON.parents, offsets, local[..., 3:])[0] + root[:3]


@pytest.mark.parametrize("bone_positions", [True, False])
def test_a_walk_crosses_the_floor_whether_or_not_the_receiver_uses_bone_positions(bone_positions):
    pose, messages = frame_of('<locomotion id="l" target="bystander" start="0" end="4"/>', at=4.0)
    assert min(abs(pose.root[0, ::2])) > 0.1
    theirs = rebuilt(messages, bone_positions=bone_positions)
    assert theirs[..., ::2] == pytest.approx(SKELETON.positions(pose)[..., ::2] * [-1, 1], abs=1e-4)


def test_a_receiver_rebuilds_our_pose_mirrored_into_unitys_space():
    pose, messages = frame_of(WAVING)
    theirs = rebuilt(messages)
    assert theirs == pytest.approx(SKELETON.positions(pose) * [-1, 1, 1], abs=1e-4)
    x, y, _ = theirs[0, JOINTS.index("RightHand")]
    assert x > 0.1
    assert y > 1.2


@pytest.mark.parametrize(
    ("arkit", "smile", "blink"), [(False, "Fun", "Blink_L"), (True, "MouthSmileLeft", "EyeBlinkLeft")]
)
def test_the_face_is_set_and_then_applied(arkit, smile, blink):
    held = 'amount="1" start="0" attackPeak="0.5" relax="2" end="3"'
    _, messages = frame_of(
        f'<faceFacs id="a" au="12" {held}/><faceFacs id="b" au="45" side="LEFT" {held}/>', arkit=arkit
    )
    shapes = {message[1]: message[2] for message in messages if message[0] == "/VMC/Ext/Blend/Val"}
    assert min(shapes[smile], shapes[blink]) > 0.6
    assert shapes[blink.replace("Left", "Right").replace("_L", "_R")] < 0.5
    assert messages[-2:] == [("/VMC/Ext/Blend/Apply",), ("/VMC/Ext/OK", 1)]


async def test_vmc_streams_frames_and_gives_feedback_under_its_own_address(receiver):
    address = f"vmc://localhost:{receiver.getsockname()[1]}"
    async with hosting(address, rate=20) as host:
        host.show(sent('<head id="h" lexeme="NOD" start="0" end="0.3"/>'))
        clocks = []
        while len(clocks) < 2:
            clocks += [message[1] for message in await receive(receiver) if message[0] == "/VMC/Ext/T"]
        await until(lambda: (address, "b1:end") in [(each.realizer, each.id) for each in host.feedback])
    assert clocks[0] < clocks[1]


async def test_packets_that_cannot_be_sent_are_reported_until_they_can(receiver, monkeypatch):
    def unreachable(*_):
        raise OSError(errno.ENETUNREACH, "Network is unreachable")

    async with hosting(f"vmc://127.0.0.1:{receiver.getsockname()[1]}", rate=20) as host:
        await host.working()
        with monkeypatch.context() as patch:
            patch.setattr(socket.socket, "sendto", unreachable)
            assert "Network is unreachable" in (await host.working(False)).detail
        await host.working()
    assert len(host.statuses) == 3


async def test_osc_tells_emotion_phase_cues_and_rounds_from_the_first_step(receiver):
    async with hosting(f"osc://127.0.0.1:{receiver.getsockname()[1]}") as host:
        host.show(Phase("attract"), Emotion("character", 0.5, -0.25))
        await host.working()
        host.show(Cue("wave", 0.0), Cue("throw", 0.0, "rock"), Round(1, "paper", None, None), sent(WAVING))
        assert [(await receive(receiver))[0] for _ in range(5)] == [
            ("/realact/phase", "attract"),
            ("/realact/emotion", 0.5, -0.25),
            ("/realact/cue", "wave"),
            ("/realact/cue", "throw", "rock"),
            ("/realact/round", "paper", "unseen", "none"),
        ]
