"""Converts a camera's pixels to stage space. Distance is estimated only from how large somebody looks."""

import cv2
import numpy as np

from realact.messages.sensing import HeadDirection, Vec3
from realact.sensors.vision import poses
from realact.sensors.vision.nets import Floats, Image
from realact.sensors.vision.poses import SIDES, PoseLandmarks
from realact.sensors.vision.settings import CameraSettings

USUAL_HEIGHT = 1.4
TURNS = {90: cv2.ROTATE_90_CLOCKWISE, 180: cv2.ROTATE_180, 270: cv2.ROTATE_90_COUNTERCLOCKWISE}

LIMB_JOINTS = {
    "shoulder": poses.SHOULDER,
    "elbow": poses.ELBOW,
    "wrist": poses.WRIST,
    "hand_tip": poses.INDEX,
    "thumb": poses.THUMB,
    "hip": poses.HIP,
    "knee": poses.KNEE,
    "ankle": poses.ANKLE,
    "foot": poses.TOE,
}


def _both(*lefts: int) -> list[int]:
    return [left + side for left in lefts for side in (0, 1)]


# Joint: the landmarks that it is the mean of.
JOINT_LANDMARKS = {
    "spine_base": _both(poses.HIP),
    "spine_mid": _both(poses.HIP, poses.SHOULDER),
    "spine_shoulder": _both(poses.SHOULDER),
    "neck": _both(poses.SHOULDER, poses.EAR),
    "head": _both(poses.EAR),
    **{f"{side}_{name}": [left + i] for i, side in enumerate(SIDES) for name, left in LIMB_JOINTS.items()},
    **{f"{side}_hand": [poses.WRIST + i, poses.PINKY + i, poses.INDEX + i] for i, side in enumerate(SIDES)},
}
_MEANS = np.array([np.bincount(each, minlength=poses.LANDMARKS) / len(each) for each in JOINT_LANDMARKS.values()])


def straighten(image: Image, settings: CameraSettings) -> Image:
    """Return the image upright and unmirrored, so that no later code depends on how the camera is mounted."""
    if settings.rotate:
        image = cv2.rotate(image, TURNS[settings.rotate])
    return cv2.flip(image, 1) if settings.mirrored else image


class Lens:
    """A pinhole camera for pictures of one size. `scale` is always pixels to a metre, at the person."""

    def __init__(self, settings: CameraSettings, width: int, height: int) -> None:
        self._middle = width / 2, height / 2
        self._focal = settings.focal_pixels(width, height)
        self._to_stage = settings.to_stage(USUAL_HEIGHT)

    def locate(self, pixel: Floats, scale: float, nearer: float = 0.0) -> Vec3:
        """Return the point in stage space that a pixel shows.

        `nearer` is the metres by which the point is in front of the person's head. It is rough, so it is kept out of
        the other two coordinates, in which waves and pumps are measured.
        """
        x, y = pixel.tolist()
        return self._locate(x, y, scale, nearer)

    def _locate(self, x: float, y: float, scale: float, nearer: float) -> Vec3:
        distance = self._focal / scale
        depth = max(distance - nearer, distance / 4)
        return self._to_stage(((self._middle[0] - x) / scale, (self._middle[1] - y) / scale, depth))

    def direction(self, seen: HeadDirection, head: Vec3) -> HeadDirection:
        return self._to_stage.direction(seen, head)

    def joints(self, pose: PoseLandmarks, scale: float) -> dict[str, Vec3]:
        means = _MEANS @ np.column_stack([pose.points, pose.world[:, 2], pose.seen])
        joints = dict(zip(JOINT_LANDMARKS, means.tolist(), strict=True))
        head_depth = joints["head"][2]
        return {
            name: self._locate(x, y, scale, head_depth - depth)
            for name, (x, y, depth, seen) in joints.items()
            if seen >= 0.5
        }
