"""Finds the main hand, face and body in a photo. With one picture to go by, it pays to try hard.

A hand or face is read several times, a little turned, zoomed and flipped, and the classifier's answers are averaged.
"""

import itertools
import math
from dataclasses import replace

import cv2
import numpy as np

from realact.sensors.vision.faces import FaceLandmarks, FaceReader
from realact.sensors.vision.hands import FULL_MODEL, LITE_MODEL, HandLandmarks, HandReader
from realact.sensors.vision.nets import Crop, Image
from realact.sensors.vision.poses import WIDEST_VIEW_METRES, PoseLandmarks, PoseReader

# Each view is a turn in radians, a zoom and a flip.
FACE_VIEWS = ((0.0, 1.0, False), (0.0, 1.0, True), (0.1, 1.12, False), (-0.1, 0.92, True))
HAND_VIEWS = (
    *((FULL_MODEL, 0.0, 1.0, False), (FULL_MODEL, 0.0, 1.0, True)),
    *((FULL_MODEL, 0.4, 1.2, False), (FULL_MODEL, -0.4, 1.2, True)),
    *((LITE_MODEL, -0.4, 1.2, False), (LITE_MODEL, 0.4, 1.2, True)),
    *((LITE_MODEL, 0.4, 1.05, False), (LITE_MODEL, -0.4, 1.05, True)),
)
FAINT_DETECTION = 0.3
SQUEEZE, DOUBTFUL_VIEWS = 0.6, 4
SURE_HAND, CLEAR_HAND, UNLIKE_AN_EAR, LIKELY_HAND, MIN_HAND_PRESENCE = 0.95, 0.93, 0.78, 0.5, 0.02
CLOSE_UP_SHARE, PORTRAIT_SHARE = 0.3, 0.6
"""A face that fills less or more of a photo than these shows that it is no close-up of a hand."""
HANGING_FACES = 2.6
"""A hand this many face crops below the face hangs by the hip."""


def face_views(image: Image) -> list[FaceLandmarks]:
    """Return several readings of the largest face, or none if there is no face."""
    reader = FaceReader()
    for zoom_out, small in (1.3, False), (1.0, True), (2.0, True):
        crops = reader.find(image, Crop.whole(image, zoom_out), FAINT_DETECTION, small)[:3]
        faces = [reader.mark(image, reader.mark(image, crop).crop) for crop in crops]
        if faces := [face for face in faces if face.presence > 0.5]:
            crop = max(faces, key=lambda face: face.eye_span).crop
            return [reader.mark(image, _vary(crop, turn, zoom), flip) for turn, zoom, flip in FACE_VIEWS]
    return []


def hand_views(image: Image, face: Crop | None) -> list[HandLandmarks]:
    """Return several readings of the hand that is being shown, or none if there is no such hand."""
    portrait = face is not None and face.side > PORTRAIT_SHARE * max(image.shape)
    detected = _detected_hand(image, face, portrait)
    views = _look_closely(image, detected) if detected else []
    if portrait or (face and face.side < CLOSE_UP_SHARE * max(image.shape)):
        return views if _presence(views) > UNLIKE_AN_EAR else []
    if _presence(views) > CLEAR_HAND:
        return views
    guesses = _guess_at_close_up(image) + _guess_at_close_up(_stretch_colours(image), flipped=True)
    views += guesses + _look_closely(image, max(guesses, key=_prominence))
    views += _read_squeezed(image, 1, SQUEEZE, flipped=False) + _read_squeezed(image, SQUEEZE, 1, flipped=True)
    views = sorted(views, key=lambda view: view.presence)[-DOUBTFUL_VIEWS:]
    return views if _presence(views) > LIKELY_HAND else []


def main_pose(image: Image, close_up: bool) -> PoseLandmarks | None:
    """Return the pose of the clearest person. Unless the photo is a `close_up`, look for a distant one too."""
    reader, (height, width) = PoseReader(), image.shape[:2]
    tiles = itertools.product((0.5, 0.25, 0.75), (0.5, 0.3, 0.7))
    windows = [] if close_up else [Crop(x * width, y * height, max(width, height) / 2) for x, y in tiles]
    for window in Crop.whole(image), *windows:
        widest = WIDEST_VIEW_METRES * max(width, height) / window.side
        for sighting in reader.find(image, window)[:1]:
            rough = reader.read(image, sighting.crop, widest)
            if (pose := rough and reader.read(image, rough.crop, widest)) and pose.faces_camera():
                return pose
    return None


def _detected_hand(image: Image, face: Crop | None, portrait: bool) -> HandLandmarks | None:
    """Return the most prominent hand. The palm detector needs a medium-sized hand, so try several zooms."""
    windows = [Crop.whole(image, zoom_out) for zoom_out in ((1.0, 2.0) if portrait else (1.0, 2.0, 3.2))]
    if face and 5 * face.side < max(image.shape):
        windows.insert(0, Crop(face.x, face.y + face.side, 4.5 * face.side))
    reader, found = HandReader(FULL_MODEL), []
    for window in windows:
        for crop in reader.find(image, window, FAINT_DETECTION)[:2]:
            hanging = face is not None and crop.y - face.y > HANGING_FACES * face.side
            if not hanging and (rough := reader.mark(image, crop)).presence > MIN_HAND_PRESENCE:
                found.append(reader.mark(image, rough.crop))
        if any(hand.presence > SURE_HAND for hand in found):
            break
    return max(found, key=_prominence, default=None)


def _guess_at_close_up(image: Image, flipped: bool = False) -> list[HandLandmarks]:
    """Read a hand that fills the photo, using the whole photo as the crop at eight rotations."""
    reader = HandReader(FULL_MODEL)
    crops = [Crop.whole(image, 1.4 if eighth % 2 else 1.1, eighth * math.pi / 4) for eighth in range(8)]
    likeliest = sorted((reader.mark(image, crop, flipped) for crop in crops), key=_prominence)[-3:]
    return likeliest + [reader.mark(image, hand.crop) for hand in likeliest]


def _read_squeezed(image: Image, across: float, down: float, *, flipped: bool) -> list[HandLandmarks]:
    """Read a close-up at other proportions, which finds a hand that is foreshortened or was stretched to fit."""
    image = cv2.resize(image, (math.ceil(image.shape[1] * across), math.ceil(image.shape[0] * down)))
    reader = HandReader(FULL_MODEL)
    rough = [reader.mark(image, Crop.whole(image, 1.4, eighth * math.pi / 4), flipped) for eighth in range(8)]
    likeliest = sorted(rough, key=lambda hand: hand.presence)[-2:]
    best = max((reader.mark(image, hand.crop) for hand in likeliest), key=lambda hand: hand.presence)
    return [reader.mark(image, _vary(best.crop, *view[1:3]), view[3]) for view in HAND_VIEWS[:DOUBTFUL_VIEWS]]


def _look_closely(image: Image, hand: HandLandmarks) -> list[HandLandmarks]:
    return [HandReader(model).mark(image, _vary(hand.crop, turn, zoom), flip) for model, turn, zoom, flip in HAND_VIEWS]


def _stretch_colours(image: Image) -> Image:
    """Undoes a colour cast or poor exposure."""
    low, high = np.percentile(image, [1, 99], axis=(0, 1))
    stretched: Image = ((image - low) * (255 / np.maximum(high - low, 1))).clip(0, 255).astype(np.uint8)
    return stretched


def _presence(views: list[HandLandmarks]) -> float:
    return sum(view.presence for view in views) / max(len(views), 1)


def _prominence(hand: HandLandmarks) -> tuple[float, float]:
    """Return a hand's rank. Of two confident hands, the one being shown is nearer the camera and higher."""
    return min(hand.presence, SURE_HAND), hand.crop.side - hand.crop.y / 2


def _vary(crop: Crop, turn: float, zoom: float) -> Crop:
    return replace(crop, angle=crop.angle + turn, side=crop.side * zoom)
