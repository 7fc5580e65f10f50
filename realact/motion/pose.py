"""The one pose format that Python computes, and that pages, files and game engines receive.

Metres, Y up, facing +Z, the character's left at +X. Rotations are xyzw quaternions relative to the parent
joint, and all-identity is a T-pose with palms down.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

_FINGERS = tuple(f"Hand{finger}{n}" for finger in ("Thumb", "Index", "Middle", "Ring", "Pinky") for n in "123")
_SIDED = ("Shoulder", "Arm", "ForeArm", "Hand", *_FINGERS, "UpLeg", "Leg", "Foot", "ToeBase", "Eye")
JOINTS = (
    *("Hips", "Spine", "Spine1", "Spine2", "Neck", "Head"),
    *(side + joint for side in ("Left", "Right") for joint in _SIDED),
)
"""Mixamo's 52 joints and two eyes. Parents come before their children."""

_PAIRED_MORPHS = (
    *("browDown", "browOuterUp", "cheekSquint", "eyeBlink", "eyeLookDown", "eyeLookIn", "eyeLookOut"),
    *("eyeLookUp", "eyeSquint", "eyeWide", "jaw", "mouth", "mouthDimple", "mouthFrown", "mouthLowerDown"),
    *("mouthPress", "mouthSmile", "mouthStretch", "mouthUpperUp", "noseSneer"),
)
MORPHS = (
    *("browInnerUp", "cheekPuff", "jawForward", "jawOpen", "mouthClose", "mouthFunnel", "mouthPucker"),
    *("mouthRollLower", "mouthRollUpper", "mouthShrugLower", "mouthShrugUpper", "tongueOut"),
    *(morph + side for morph in _PAIRED_MORPHS for side in ("Left", "Right")),
)
"""ARKit's 52 face shapes."""


@dataclass(frozen=True, slots=True)
class Clip:
    """A sequence of poses at n moments. A live frame is a clip of one.

    root: (n, 3), the position of Hips. rotations: (n, JOINTS, 4). morphs: (n, MORPHS).
    """

    root: Floats
    rotations: Floats
    morphs: Floats

    def __len__(self) -> int:
        return len(self.root)

    def frame_bytes(self, index: int) -> bytes:
        """Encode one pose for the pages: root, rotations and morphs as little-endian float32."""
        parts = self.root[index], self.rotations[index].ravel(), self.morphs[index]
        return np.concatenate(parts).astype("<f4").tobytes()
