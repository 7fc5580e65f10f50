"""A photo as a sensor: one still Frame, with the main hand and the main face."""

import math
from pathlib import Path

from realact.messages.inputs import Input
from realact.messages.sensing import Body, Face, Frame, Hand, Unseen
from realact.runtime.ports import Source
from realact.sensors.vision.faces import judge_smile
from realact.sensors.vision.files import read_photo
from realact.sensors.vision.hands import judge_throw
from realact.sensors.vision.lens import straighten
from realact.sensors.vision.nets import Image
from realact.sensors.vision.settings import CameraSettings
from realact.sensors.vision.stills import face_views, hand_views


class PhotoFile(Source):
    """A sensor that delivers one still Frame from a photo."""

    finite = True

    def __init__(self, path: Path, settings: CameraSettings, *, face: bool) -> None:
        bodies = _examine(straighten(read_photo(path), settings), face)
        self._frames: list[Input] = [Frame(path.name, 0.0, bodies, still=True)]

    def next_due(self) -> float:
        return 0.0 if self._frames else math.inf

    def take(self, now: float) -> list[Input]:
        frames, self._frames = self._frames, []
        return frames


def _examine(image: Image, face: bool) -> tuple[Body, ...]:
    """Return the photo's main hand and face as a body. It has no position, since a photo may be cropped in any way."""
    faces = face_views(image) if face else []
    hands = hand_views(image, faces[0].crop if faces else None)
    if not faces and not hands:
        return ()
    no_face = Unseen.ABSENT if face else Unseen.NOT_EXAMINED
    hand = Hand(*judge_throw(hands)) if hands else Unseen.ABSENT
    return (Body(1, None, right_hand=hand, face=Face(judge_smile(faces)) if faces else no_face),)
