"""Reads a face's 468 landmarks, and how much it smiles."""

from collections.abc import Sequence
from dataclasses import dataclass

import cv2
import numpy as np

from realact.sensors.vision.classifier import Classifier, fitted, spans
from realact.sensors.vision.nets import Crop, Detector, Floats, Image, Net, bearing, length, sigmoid

RIGHT_EYE_CORNER, LEFT_EYE_CORNER = 33, 263
MOUTH = [61, 291, 13, 14]
EXPRESSIVE = [
    *(*MOUTH, 0, 17, 78, 308, 40, 270, 91, 321, 81, 311, 178, 402),  # lips
    *(33, 263, 133, 362, 159, 386, 145, 374),  # eyes
    *(98, 327, 2, 152, 205, 425, 105, 334),  # nose, chin, cheeks and brows
]
EDGE_DIRECTIONS, EDGE_CELL = 8, 8


@dataclass(frozen=True, slots=True)
class FaceLandmarks:
    """The landmarks of one face.

    `points` are pixels with depth, `presence` is the confidence that this is a face, and `features` are the smile
    classifier's input.
    """

    points: Floats
    presence: float
    features: Floats

    @property
    def eye_span(self) -> float:
        """The distance in pixels between the eyes' outer corners, as if the face were turned to the camera."""
        return length(self.points[LEFT_EYE_CORNER] - self.points[RIGHT_EYE_CORNER])

    @property
    def crop(self) -> Crop:
        flat = self.points[:, :2]
        low, high = flat.min(axis=0), flat.max(axis=0)
        tilt = _tilt(flat[LEFT_EYE_CORNER] - flat[RIGHT_EYE_CORNER])
        return Crop.around((low + high) / 2, 1.5 * (high - low).max(), tilt)


@dataclass(frozen=True, slots=True)
class FaceReading:
    """The result of reading a face. `smile` is 0..1, `eye_span` is in pixels, and `crop` is where to look next.

    `points` is the mesh.
    """

    smile: float
    eye_span: float
    crop: Crop
    points: Floats


class FaceReader:
    """Finds faces in an image, and reads their landmarks and smiles."""

    def __init__(self) -> None:
        self._near = Detector(Net("face_detection_short_range", 128, -1.0), (8, 2), (16, 6))
        self._far = Detector(Net("face_detection_full_range_sparse", 192, -1.0), (4, 1))
        self._net = Net("face_landmark", 192)

    def load(self) -> None:
        self._net.load()

    def find(self, image: Image, within: Crop, threshold: float = 0.5, small: bool = False) -> list[Crop]:
        """Return crops that may hold a face, likeliest first. Set `small` to find those under a sixth of `within`."""
        faces = (self._far if small else self._near).detect(image, within, threshold)
        return [
            Crop.around(face.centre, 1.5 * face.side, _tilt(face.keypoints[1] - face.keypoints[0])) for face in faces
        ]

    def mark(self, image: Image, crop: Crop, flipped: bool = False) -> FaceLandmarks:
        square = crop.cut(image, self._net.pixels, flipped)
        points, logit = self._net.run(square)
        points = points.reshape(-1, 3)
        placed = self._net.place(points, crop, flipped)
        return FaceLandmarks(placed, float(sigmoid(logit[0])), _smile_features(square, points))

    def read(self, image: Image, crop: Crop) -> FaceReading | None:
        """Read the upright face that roughly fills `crop`. Return None if there is no face."""
        marks = self.mark(image, crop)
        if marks.presence < 0.5:
            return None
        return FaceReading(judge_smile([marks]), marks.eye_span, marks.crop, marks.points)


def judge_smile(views: Sequence[FaceLandmarks], classifier: Classifier | None = None) -> float:
    """Return the probability that one or more readings of a face show a smile."""
    features = np.mean([view.features for view in views], axis=0)
    return round(float((classifier or fitted("smiles")).chances(features)[1]), 3)


def _smile_features(square: Image, points: Floats) -> Floats:
    """The face's shape, and the edges around the mouth, which show the teeth and folds that landmarks miss."""
    eyes = points[LEFT_EYE_CORNER] - points[RIGHT_EYE_CORNER]
    crop = Crop.around(points[MOUTH].mean(axis=0), 1.15 * length(eyes), _tilt(eyes))
    around_mouth = crop.cut(cv2.cvtColor(square, cv2.COLOR_BGR2GRAY), 96)
    mouth = cv2.resize(around_mouth[16:80], (48, 32), interpolation=cv2.INTER_AREA)
    return np.concatenate([spans(points[EXPRESSIVE]) / (length(eyes) + 1e-6), _edges(mouth.astype(np.float32))])


def _edges(grey: Floats) -> Floats:
    """A histogram of gradient directions for each cell, which brightness and contrast leave alone."""
    turns = np.linspace(0, 2 * np.pi, EDGE_DIRECTIONS, endpoint=False)
    gradients = np.dstack([cv2.Sobel(grey, -1, 1, 0, ksize=1), cv2.Sobel(grey, -1, 0, 1, ksize=1)])
    energy = np.square((gradients @ np.array([np.cos(turns), np.sin(turns)], np.float32)).clip(min=0))
    cells = energy.reshape(len(grey) // EDGE_CELL, EDGE_CELL, -1, EDGE_CELL, EDGE_DIRECTIONS).mean(axis=(1, 3))
    strength = np.sqrt(cells.mean(axis=2, keepdims=True))
    histograms: Floats = np.sqrt(np.sqrt(cells) / (strength + strength.mean() + 1e-3)).ravel()
    return histograms


def _tilt(right_eye_to_left: Floats) -> float:
    return bearing(right_eye_to_left) - np.pi / 2
