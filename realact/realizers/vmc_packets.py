"""Encodes a pose in the Virtual Motion Capture protocol: OSC bundles, with Unity's left-handed space and names."""

import struct
from collections.abc import Iterable, Iterator

import numpy as np
from pythonosc.parsing.osc_types import IMMEDIATELY, write_date, write_int, write_string

from realact.motion.pose import JOINTS, MORPHS, Clip, Floats
from realact.motion.skeleton import Skeleton

# Fits one Ethernet frame, with room for a tunnel's headers.
MAX_PACKET_BYTES = 1400

_BONES = {"Spine1": "Chest", "Spine2": "UpperChest", "Arm": "UpperArm", "ForeArm": "LowerArm"}
_BONES |= {"UpLeg": "UpperLeg", "Leg": "LowerLeg", "ToeBase": "Toes"}
_BONES |= {
    f"Hand{finger}{n}": ("Little" if finger == "Pinky" else finger) + part
    for finger in ("Thumb", "Index", "Middle", "Ring", "Pinky")
    for n, part in enumerate(("Proximal", "Intermediate", "Distal"), 1)
}
# VRM 0's expressions, as sums of ARKit's shapes. Stand-ins, set by their meaning.
VRM_FACE: dict[str, dict[str, float]] = {
    "Blink_L": {"eyeBlinkLeft": 1.0},
    "Blink_R": {"eyeBlinkRight": 1.0},
    "A": {"jawOpen": 1.0},
    "I": {"mouthStretchLeft": 0.5, "mouthStretchRight": 0.5},
    "U": {"mouthPucker": 1.0},
    "O": {"mouthFunnel": 1.0},
    # Joy shuts the eyes of most avatars, so a smile is mainly Fun.
    "Fun": {"mouthSmileLeft": 0.5, "mouthSmileRight": 0.5},
    "Joy": {"cheekSquintLeft": 0.2, "cheekSquintRight": 0.2},
    "Angry": {"browDownLeft": 0.5, "browDownRight": 0.5, "browInnerUp": -0.6},
    "Sorrow": {"mouthFrownLeft": 0.5, "mouthFrownRight": 0.5},
}
_MIRROR = np.array([-1, 1, 1, 1, -1, -1, 1])
_BUNDLE = write_string("#bundle") + write_date(IMMEDIATELY)


class VmcEncoder:
    """Encodes the poses of one skeleton as VMC packets.

    Bones carry the skeleton's real offsets, because a receiver that gets zeros collapses the avatar.

    Travel over the floor goes in the root, which a receiver applies even when it ignores the bones' positions.
    """

    def __init__(self, skeleton: Skeleton, *, arkit: bool) -> None:
        self._offsets: Floats = np.array(skeleton.offsets)
        # Avatars made for ARKit's shapes spell them with a capital.
        face = {name[0].upper() + name[1:]: {name: 1.0} for name in MORPHS} if arkit else VRM_FACE
        self._mix = np.array([[shares.get(morph, 0.0) for morph in MORPHS] for shares in face.values()])
        self._bones = [_head("/VMC/Ext/Bone/Pos", "sfffffff", write_string(bone_name(joint))) for joint in JOINTS]
        self._shapes = [_head("/VMC/Ext/Blend/Val", "sf", write_string(name)) for name in face]
        self._root = _head("/VMC/Ext/Root/Pos", "sfffffff", write_string("root"))
        self._clock = _head("/VMC/Ext/T", "f")
        self._ending = [_head("/VMC/Ext/Blend/Apply", ""), _head("/VMC/Ext/OK", "i") + write_int(1)]

    def packets(self, pose: Clip, seconds: float) -> Iterator[bytes]:
        bones = np.hstack([self._offsets, pose.rotations[0]])
        x, _, z = pose.root[0] - self._offsets[0]
        bones[0, 1] = pose.root[0, 1]
        return _bundles(
            [
                self._clock + struct.pack(">f", seconds),
                self._root + struct.pack(">7f", -x, 0, z, 0, 0, 0, 1),
                *_filled(self._bones, bones * _MIRROR),
                *_filled(self._shapes, (self._mix @ pose.morphs[0]).clip(0, 1)),
                *self._ending,
            ]
        )


def bone_name(joint: str) -> str:
    """Return Unity's HumanBodyBones name for one of our joints."""
    part = joint.removeprefix("Left").removeprefix("Right")
    return joint.removesuffix(part) + _BONES.get(part, part)


def _head(address: str, types: str, arguments: bytes = b"") -> bytes:
    """Encode a message up to its trailing numbers, with the size that it will have in a bundle."""
    message = write_string(address) + write_string("," + types) + arguments
    return write_int(len(message) + 4 * len(types.lstrip("s"))) + message


def _filled(heads: list[bytes], rows: Floats) -> list[bytes]:
    numbers = rows.astype(">f4").tobytes()
    size = len(numbers) // len(heads)
    return [head + numbers[n * size : (n + 1) * size] for n, head in enumerate(heads)]


def _bundles(messages: Iterable[bytes]) -> Iterator[bytes]:
    bundle = _BUNDLE
    for message in messages:
        if len(bundle) + len(message) > MAX_PACKET_BYTES:
            yield bundle
            bundle = _BUNDLE
        bundle += message
    yield bundle
