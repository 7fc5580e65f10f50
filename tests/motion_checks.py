"""Measures of a clip that share no code with the inverse kinematics: they look only at the joints."""

import numpy as np

from realact.messages.style import Style
from realact.motion.performer import Performer, Span
from realact.motion.pose import JOINTS
from realact.motion.skeleton import load_skeleton

SKELETONS = ("woman", "man")
SIDES = ("Left", "Right")
STYLES = {
    "neutral": Style(),
    "HEHS": Style(1.35, 1.25, 0.8, 0.0),
    "HELS": Style(1.35, 1.25, 0.8, 0.8),
    "LEHS": Style(0.72, 0.75, -0.8, 0.0),
    "LELS": Style(0.72, 0.75, -0.8, 0.8),
}
FPS = 30

# Degrees from the T-pose, by the end of the joint's name.
LIMITS = {
    "Spine": 30, "Spine1": 30, "Spine2": 35, "Neck": 45, "Head": 55, "Shoulder": 42, "ForeArm": 152, "Arm": 165,
    "Hand": 90, "UpLeg": 110, "Leg": 135, "Foot": 50, "ToeBase": 45, "Eye": 48, "1": 100, "2": 105, "3": 80,
}  # fmt: skip


def standing(style="neutral", skeleton="woman", files=None, seed=0):
    """A performer that is at rest by time 0."""
    performer = Performer(files, skeleton, seed)
    performer.rest(STYLES.get(style, style), Span(-3, -2))
    return performer


def sync_of(performer, lexeme, start=0.0, speed=1.0):
    return [start + time / speed for time in performer.catalogue[lexeme].sync.values()]


class Motion:
    """The joint positions of a clip, with measures of them."""

    def __init__(self, clip, skeleton="woman", fps=FPS):
        self.clip, self.fps = clip, fps
        self.positions = load_skeleton(skeleton).positions(clip)

    def __getitem__(self, joint):
        return self.positions[:, JOINTS.index(joint)]

    def fingertip(self, side, finger):
        return 2 * self[f"{side}Hand{finger}3"] - self[f"{side}Hand{finger}2"]

    def hand(self, side):
        """Its joints and fingertips: (points, frames, 3)."""
        joints = [self[joint] for joint in JOINTS if joint.startswith(side + "Hand")]
        return np.array(joints + [self.fingertip(side, finger) for finger in ("Index", "Middle", "Pinky")])

    def hands(self):
        return np.concatenate([self.hand(side) for side in SIDES])

    def past_limits(self):
        angles = np.degrees(2 * np.arccos(np.minimum(1, abs(self.clip.rotations[..., 3])))).max(0)
        return {
            joint: round(angle)
            for joint, angle in zip(JOINTS[1:], angles[1:], strict=True)
            if angle > next(limit for end, limit in LIMITS.items() if joint.endswith(end))
        }

    def turns(self):
        """Degrees that each joint but the eyes turns from frame to frame."""
        rotations = self.clip.rotations[:, [not joint.endswith("Eye") for joint in JOINTS]]
        return np.degrees(2 * np.arccos(np.minimum(1, abs((rotations[1:] * rotations[:-1]).sum(-1)))))

    def speeds(self):
        return np.linalg.norm(np.diff(self.positions, axis=0), axis=-1) * self.fps

    def jolts(self):
        """Metres by which each joint's step differs from its step before."""
        return np.linalg.norm(np.diff(self.positions, 2, axis=0), axis=-1)

    def head_clearance(self):
        """Of the hands, from the middle of the skull."""
        eyes = (self["LeftEye"] + self["RightEye"]) / 2
        return np.linalg.norm(self.hands() - (0.6 * eyes + 0.4 * self["Head"] + (0, 0.02, 0)), axis=-1).min(0)

    def trunk_clearance(self):
        """Of the hands, from the line that goes from the hips to between the shoulders."""
        low, high = self["Hips"], (self["LeftArm"] + self["RightArm"]) / 2
        offsets, axis = self.hands() - low, high - low
        along = np.clip((offsets * axis).sum(-1) / (axis * axis).sum(-1), 0, 1)
        return np.linalg.norm(offsets - along[..., None] * axis, axis=-1).min(0)

    def foot_slide(self, planted_within=0.02):
        """The furthest that an ankle or toe travels during one stay near the floor."""
        worst = 0.0
        for joint in (side + part for side in SIDES for part in ("Foot", "ToeBase")):
            path = self[joint]
            # In a short walk, one foot may be in the air for most of the frames.
            planted = path[:, 1] < np.quantile(path[:, 1], 0.2) + planted_within
            steps = np.linalg.norm(np.diff(path[:, ::2], axis=0), axis=1) * (planted[1:] & planted[:-1])
            worst = max(worst, np.bincount(np.cumsum(~planted)[1:], steps).max())
        return worst

    def assert_human(self):
        assert all(np.isfinite(each).all() for each in (self.clip.root, self.clip.rotations, self.clip.morphs))
        worst = self.past_limits(), self.turns().max() * self.fps, self.speeds().max(), self.jolts().max()
        assert worst[0] == {} and worst[1] < 750 and worst[2] < 5.3 and worst[3] < 0.115, worst
        least = self.head_clearance().min(), self.trunk_clearance().min()
        assert least[0] > 0.07 and least[1] > 0.09, least
        assert self.foot_slide() < 0.005, self.foot_slide()
