"""A photo as a sensor: one still Frame, with the main hand, face and body."""

import math
from pathlib import Path

from realact.messages.inputs import Input
from realact.messages.sensing import Body, Face, Frame, Hand, Unseen, Vec3
from realact.runtime.ports import Source
from realact.sensors.vision.faces import judge_smile
from realact.sensors.vision.files import read_photo
from realact.sensors.vision.hands import HandReading
from realact.sensors.vision.head_direction import from_mesh
from realact.sensors.vision.lens import Lens, straighten
from realact.sensors.vision.nets import Image
from realact.sensors.vision.settings import CameraSettings
from realact.sensors.vision.stills import CLOSE_UP_SHARE, face_views, hand_views, main_pose


class PhotoFile(Source):
    """A sensor that delivers one still Frame from a photo."""

    finite = True

    def __init__(self, path: Path, settings: CameraSettings, *, face: bool) -> None:
        bodies = _examine(straighten(read_photo(path), settings), settings, face)
        self._frames: list[Input] = [Frame(path.name, 0.0, bodies, still=True)]

    def next_due(self) -> float:
        return 0.0 if self._frames else math.inf

    def take(self, now: float) -> list[Input]:
        frames, self._frames = self._frames, []
        return frames


def _examine(image: Image, settings: CameraSettings, face: bool) -> tuple[Body, ...]:
    """Return the photo's main person as a body. It has no position, since a photo may be cropped in any way."""
    faces = face_views(image) if face else []
    hands = hand_views(image, faces[0].crop if faces else None)
    look, (height, width) = HandReading.of(hands) if hands else None, image.shape[:2]
    sides = [each.crop.side for each in (look, *faces[:1]) if each]
    pose = main_pose(image, close_up=max(sides, default=0) > CLOSE_UP_SHARE * max(width, height))
    if not (faces or look or pose):
        return ()
    no_face = Unseen.ABSENT if face else Unseen.NOT_EXAMINED
    hand = Hand(look.shape, look.confidence, thumb=look.thumb) if look else Unseen.ABSENT
    joints: dict[str, Vec3] | Unseen = Unseen.ABSENT
    if pose:
        lens = Lens(settings, width, height)
        joints = lens.joints(pose, pose.scale)
        if look:
            hand = look.report("right", lambda pixel: lens.locate(pixel, pose.scale))
    if not faces:
        return (Body(1, None, joints, right_hand=hand, face=no_face),)
    direction = from_mesh([view.points for view in faces])
    return (Body(1, None, joints, right_hand=hand, face=Face(judge_smile(faces)), head_direction=direction),)
