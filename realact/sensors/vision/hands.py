"""Reads a hand's 21 landmarks, and the throw that they show."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from realact.messages.sensing import THROWS, Fingers, Hand, Throw, Thumb, Vec3
from realact.sensors.vision.classifier import Classifier, fitted, spans
from realact.sensors.vision.fingers import farthest_tip, read_fingers, read_thumb
from realact.sensors.vision.nets import Crop, Detector, Floats, Image, Net, bearing, rotation

LITE_MODEL, FULL_MODEL = "hand_landmark_lite", "hand_landmark_full"
WRIST, INDEX_KNUCKLE, MIDDLE_KNUCKLE, RING_KNUCKLE = 0, 5, 9, 13
PALM = [0, 5, 9, 13, 17]
PALM_AND_LOWER_JOINTS = [0, 1, 2, 3, 5, 6, 9, 10, 13, 14, 17, 18]
SHAPES: tuple[Throw | None, ...] = (*THROWS, None)
CLEAR_FINGERS_PIXELS = 40
MAX_OTHER_SHAPE_PROBABILITY = 0.35
"""The chance of another shape above which no throw is named: a replay is better than a wrong call."""
LEAST_THROW_PROBABILITY = 0.5


@dataclass(frozen=True, slots=True)
class HandLandmarks:
    """The landmarks of one hand.

    `points` are pixels with depth, `world` is in metres, and `presence` is the confidence that this is a hand.
    """

    points: Floats
    world: Floats
    presence: float

    @property
    def both(self) -> Floats:
        """`world` and `points` side by side. The model estimates them apart, and their errors differ."""
        return np.hstack([self.world, self.points])

    @property
    def crop(self) -> Crop:
        flat = self.points[:, :2]
        knuckles = (flat[INDEX_KNUCKLE] + flat[RING_KNUCKLE]) / 4 + flat[MIDDLE_KNUCKLE] / 2
        angle = bearing(knuckles - flat[WRIST])
        upright = flat[PALM_AND_LOWER_JOINTS] @ rotation(angle)
        low, high = upright.min(axis=0), upright.max(axis=0)
        centre = rotation(angle) @ ((low + high) / 2 - (0, 0.1 * (high - low)[1]))
        return Crop.around(centre, 2 * (high - low).max(), angle)


@dataclass(frozen=True, slots=True)
class HandReading:
    """The result of reading a hand.

    `shape` is None for a hand that shows no throw. `palm` is in pixels; `crop` is where to look next.
    """

    shape: Throw | None
    confidence: float
    thumb: Thumb | None
    palm: Floats
    crop: Crop
    marks: HandLandmarks

    @classmethod
    def of(cls, views: Sequence[HandLandmarks]) -> "HandReading":
        """Judge a hand by one or more sets of its landmarks. A fist with its thumb up or down is no rock."""
        thumb, marks = judge_thumb(views), max(views, key=lambda view: view.presence)
        shape, confidence = judge_throw(views)
        return cls(None if thumb else shape, confidence, thumb, marks.points[PALM, :2].mean(axis=0), marks.crop, marks)

    def fingers(self, side: str) -> Fingers | None:
        """Return how the fingers are held, if the hand is large enough to tell. The picture must not be mirrored."""
        if self.crop.side < CLEAR_FINGERS_PIXELS:
            return None
        return read_fingers(self.marks.points, self.marks.world, right=side == "right")

    def report(self, side: str, locate: Callable[[Floats], Vec3]) -> Hand:
        """Return the reading as a message. `locate` turns a pixel into a point in stage space."""
        fingers = self.fingers(side)
        tip = farthest_tip(self.marks.points, fingers)
        return Hand(self.shape, self.confidence, locate(self.palm), self.thumb, fingers, locate(tip))


class HandReader:
    """Finds hands in an image, and reads their landmarks and shapes."""

    def __init__(self, model: str = LITE_MODEL) -> None:
        self._detector = Detector(Net("palm_detection_lite", 192), (8, 2), (16, 6))
        self._net = Net(model, 224)

    def load(self) -> None:
        self._detector.net.load()
        self._net.load()

    def find(self, image: Image, within: Crop, threshold: float = 0.5) -> list[Crop]:
        """Return crops that may hold a hand, likeliest first."""
        crops = []
        for palm in self._detector.detect(image, within, threshold):
            angle = bearing(palm.keypoints[2] - palm.keypoints[0])
            crops.append(Crop.around(palm.centre + rotation(angle) @ (0, -palm.side / 2), 2.6 * palm.side, angle))
        return crops

    def mark(self, image: Image, crop: Crop, flipped: bool = False) -> HandLandmarks:
        points, presence, _, world = self._net.run(crop.cut(image, self._net.pixels, flipped))
        placed = self._net.place(points.reshape(-1, 3), crop, flipped)
        return HandLandmarks(placed, world.reshape(-1, 3), float(presence[0]))

    def read(self, image: Image, crop: Crop) -> HandReading | None:
        """Read the hand that roughly fills `crop`, fingers up. Return None if there is no hand."""
        marks = self.mark(image, crop)
        return HandReading.of([marks]) if marks.presence >= 0.5 else None


def shape_features(landmarks: Floats) -> Floats:
    """Return the classifier's features for (..., 21, 6) landmarks, as `HandLandmarks.both` gives them.

    They are the same for a left or right hand of any size, held any way.
    """
    each = spans(landmarks[..., :3]), spans(landmarks[..., 3:])
    return np.concatenate([distances / distances.mean(axis=-1, keepdims=True) for distances in each], axis=-1)


def judge_throw(views: Sequence[HandLandmarks], classifier: Classifier | None = None) -> tuple[Throw | None, float]:
    """Return the shape that one or more readings of a hand show, and its probability."""
    each = (classifier or fitted("throws")).chances(shape_features(np.array([view.both for view in views])))
    pooled = np.exp(np.average(np.log(each + 1e-3), axis=0, weights=[view.presence + 1e-6 for view in views]))
    *throws, other = (pooled / pooled.sum()).tolist()
    if other > MAX_OTHER_SHAPE_PROBABILITY or max(throws) < LEAST_THROW_PROBABILITY:
        return None, round(other, 3)
    return THROWS[throws.index(max(throws))], round(max(throws), 3)


def judge_thumb(views: Sequence[HandLandmarks]) -> Thumb | None:
    """Return the thumb that most readings of a hand show."""
    thumbs = [read_thumb(view.points, view.world) for view in views]
    return next((thumb for thumb in thumbs if thumb and 2 * thumbs.count(thumb) > len(thumbs)), None)
