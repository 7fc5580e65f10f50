"""Reads hands and faces in a depth camera's colour picture, in crops around the tracked joints."""

import math
from collections.abc import Callable

from realact.messages.sensing import Face, Hand, HeadDirection, Unseen, Vec3
from realact.sensors.vision.faces import FaceReader
from realact.sensors.vision.hands import HandReader
from realact.sensors.vision.head_direction import HeadFollower
from realact.sensors.vision.nets import Crop, Image, length

ToPixel = Callable[[Vec3], tuple[float, float]]

HAND_METRES, HAND_SEARCH_METRES = 0.32, 0.6
FACE_SEARCH_METRES = 0.5
FOLLOW_SECONDS = 0.25


class ColourReader:
    """Reads one person's hand shapes, smile and head direction in the colour picture, around the skeleton's joints.

    A model's own crop from the last picture is tighter than a joint's, so it is used while the two agree.
    """

    def __init__(self, to_pixel: ToPixel) -> None:
        self._to_pixel = to_pixel
        self._hands, self._faces = HandReader(), FaceReader()
        self._followed: dict[str, tuple[float, Crop]] = {}
        self._head = HeadFollower()

    def load(self, face: bool) -> None:
        self._hands.load()
        if face:
            self._faces.load()

    def hand(self, picture: Image, time: float, side: str, palm: Vec3, elbow: Vec3 | None) -> Hand | None:
        around = self._square(picture, palm, HAND_SEARCH_METRES)
        if around is None:
            return None
        crop = self._following(side, time, around)
        look = crop and self._hands.read(picture, crop)
        if not look:
            rough = self._forearm_crop(around, elbow)
            first = self._hands.read(picture, rough)
            crop = first.crop if first else _nearest(self._hands.find(picture, around), around)
            look = crop and self._hands.read(picture, crop)
        if not look or not _agree(look.crop, around):
            return None
        self._followed[side] = time, look.crop
        return Hand(look.shape, look.confidence, thumb=look.thumb)

    def face(self, picture: Image, time: float, head: Vec3) -> tuple[Face | Unseen, HeadDirection | None]:
        around = self._square(picture, head, FACE_SEARCH_METRES)
        if around is None:
            return Unseen.ABSENT, None
        crop = self._following("face", time, around) or _nearest(self._faces.find(picture, around), around)
        look = crop and self._faces.read(picture, crop)
        if not look:
            return Unseen.ABSENT, None
        self._followed["face"] = time, look.crop
        return Face(look.smile), self._head.see(time, look.points)

    def _square(self, picture: Image, centre: Vec3, metres: float) -> Crop | None:
        x, y = self._to_pixel(centre)
        # Measured toward the middle of the view, where a point is sure to have a pixel.
        beside = centre[0] - math.copysign(0.1, centre[0]), centre[1], centre[2]
        side = math.dist((x, y), self._to_pixel(beside)) * metres / 0.1
        height, width = picture.shape[:2]
        return Crop(x, y, side) if 0 <= x < width and 0 <= y < height and 0 < side < math.inf else None

    def _forearm_crop(self, around: Crop, elbow: Vec3 | None) -> Crop:
        side = around.side * HAND_METRES / HAND_SEARCH_METRES
        if elbow is None or not math.isfinite(sum(pixel := self._to_pixel(elbow))):
            return Crop(around.x, around.y, side)
        return Crop.upright(around.centre, 2 * around.centre - pixel, side)

    def _following(self, part: str, time: float, around: Crop) -> Crop | None:
        seen, crop = self._followed.pop(part, (-math.inf, around))
        return crop if time - seen < FOLLOW_SECONDS and _agree(crop, around) else None


def _agree(crop: Crop, around: Crop) -> bool:
    return around.is_near(crop, 1 / 3)


def _nearest(crops: list[Crop], around: Crop) -> Crop | None:
    return min(crops, key=lambda crop: length(crop.centre - around.centre), default=None)
