"""Finds people and reads their 33 BlazePose landmarks."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import cv2
import numpy as np

from realact.sensors.vision.nets import Crop, Detector, Floats, Image, Net, bearing, length, sigmoid

Side = Literal["left", "right"]
SIDES: tuple[Side, ...] = ("left", "right")

# BlazePose's landmark numbers. Each is the left one, and the right one follows it.
NOSE, EAR, MOUTH, SHOULDER, ELBOW, WRIST, PINKY, INDEX, THUMB = 0, 7, 9, 11, 13, 15, 17, 19, 21
HIP, KNEE, ANKLE, TOE = 23, 25, 27, 31
LEFT_EYE, RIGHT_EYE = 2, 5
LANDMARKS = 33
OUT_OF_SIGHT, OVERHEAD_LIFT = -1.0, 1.5

HAND_CROP_METRES = 0.34
FACE_CROP_METRES = 0.28
SAME_PLACE_METRES = 0.15
WIDEST_VIEW_METRES = 8.0
"""In a picture wider than this, a person is too small to be told from a table's foot."""
HEAD_METRES, GREY = 0.14, (128, 128, 128)


@dataclass(frozen=True)
class PoseLandmarks:
    """The landmarks of one person's pose.

    `points` are pixels. `world` has the same landmarks in metres, for a person of average size.

    `seen` says which are in the picture and not hidden. `scale` is pixels to a metre, and `crop` is where to
    look next time.
    """

    points: Floats
    world: Floats
    seen: list[bool]
    scale: float
    crop: Crop

    def point(self, landmark: int, side: Side) -> Floats:
        point: Floats = self.points[landmark + SIDES.index(side)]
        return point

    def between(self, landmark: int) -> Floats:
        """Return the point midway between a left landmark and its right counterpart."""
        point: Floats = (self.points[landmark] + self.points[landmark + 1]) / 2
        return point

    def same_person(self, other: "PoseLandmarks") -> bool:
        """Return whether two poses lie on one spine. The model can also fit a small person onto a tall one's legs."""
        mine, theirs = ([pose.between(part) for part in (EAR, SHOULDER, HIP, KNEE)] for pose in (self, other))
        apart = min(length(one - another) for one in mine for another in theirs)
        return apart < SAME_PLACE_METRES * max(self.scale, other.scale)

    def sees(self, landmark: int, side: Side) -> bool:
        return self.seen[landmark + SIDES.index(side)]

    def palm(self, side: Side) -> Floats:
        return (self.point(WRIST, side) + self.point(PINKY, side) + self.point(INDEX, side)) / 3

    def lift(self, side: Side) -> float:
        """Return how far a hand is raised: 0 at the hips, 1 at the shoulders, or OUT_OF_SIGHT."""
        return self._lifts[side]

    @cached_property
    def _lifts(self) -> dict[Side, float]:
        in_sight = [side for side in SIDES if self.sees(WRIST, side) or self.sees(INDEX, side)]
        return {side: self.height_of(self.palm(side)) if side in in_sight else OUT_OF_SIGHT for side in SIDES}

    @cached_property
    def box(self) -> Floats:
        """The two corners of a box around the visible landmarks, with a margin for movement."""
        points, margin = self.points[self.seen], 0.25 * self.scale
        return np.array([points.min(axis=0) - margin, points.max(axis=0) + margin])

    def may_wave(self, side: Side, least_lift: float) -> bool:
        """Return whether a hand is this high, and clear of the chest and face, where people sign and fidget."""
        if self.lift(side) <= least_lift:
            return False
        (middle, _), (shoulder, _) = self.between(SHOULDER), self.point(SHOULDER, side)
        return self.lift(side) > OVERHEAD_LIFT or bool(abs(self.palm(side)[0] - middle) > abs(shoulder - middle) / 2)

    def height_of(self, pixel: Floats) -> float:
        hips, shoulders = self.between(HIP)[1], self.between(SHOULDER)[1]
        return float((hips - pixel[1]) / max(hips - shoulders, 1.0))

    def hand_crop(self, side: Side) -> Crop:
        knuckles = (self.point(PINKY, side) + self.point(INDEX, side)) / 2
        pointing = knuckles - self.point(WRIST, side)
        # A hand held out toward a near camera is larger than the rest of the body foretells.
        size = max(HAND_CROP_METRES * self.scale, 2.7 * length(pointing))
        return Crop.upright(knuckles, knuckles + pointing, size)

    def face_crop(self) -> Crop:
        eyes = (self.points[LEFT_EYE] + self.points[RIGHT_EYE]) / 2
        centre = (eyes + self.between(MOUTH) + self.between(EAR)) / 3
        level = bearing(self.points[LEFT_EYE] - self.points[RIGHT_EYE]) - np.pi / 2
        return Crop.around(centre, FACE_CROP_METRES * self.scale, level)

    def faces_camera(self) -> bool:
        """Return whether the person faces the camera. From behind, their left is on the picture's left."""
        return self.seen[NOSE] and bool(self.points[EAR, 0] > self.points[EAR + 1, 0])


@dataclass(frozen=True, slots=True)
class Sighting:
    """Somebody whom the detector found: where the head is, and where to look closer."""

    score: float
    head: Floats
    crop: Crop


class PoseReader:
    """Finds people in an image, and reads their poses."""

    def __init__(self) -> None:
        self._detector = Detector(Net("pose_detection", 224, -1.0), (8, 2), (16, 2), (32, 6))
        self._net = Net("pose_landmark_lite", 256)

    def load(self) -> None:
        self._detector.net.load()
        self._net.load()

    def find(self, image: Image, within: Crop, hiding: Sequence[PoseLandmarks] = ()) -> list[Sighting]:
        """Detect people, after painting out the heads of the known poses in `hiding`.

        The detector seldom reports a second person beside a clear first.
        """
        if hiding:
            image = image.copy()
        for pose in hiding:
            cv2.circle(image, pose.between(EAR).astype(int).tolist(), int(HEAD_METRES * pose.scale), GREY, -1)
        found = self._detector.detect(image, within)
        return [Sighting(each.score, each.centre, _body_crop(*each.keypoints[:2])) for each in found]

    def read(self, image: Image, crop: Crop, widest: float = WIDEST_VIEW_METRES) -> PoseLandmarks | None:
        # Shrunk to a third, a picture gains nothing from blending neighbours, which takes four times as long.
        marks, score, world = self._net.run(crop.cut(image, self._net.pixels, blend=crop.side < 3 * self._net.pixels))
        if score[0] < 0.5:
            return None
        marks, world = marks.reshape(-1, 5), world.reshape(-1, 3)[:LANDMARKS]
        placed = self._net.place(marks[:, :2], crop)
        points = placed[:LANDMARKS]
        inside = ((points >= 0) & (points <= image.shape[1::-1])).all(axis=1)
        sureness = sigmoid(marks[:LANDMARKS, 3]) * inside
        seen = (sureness > 0.5).tolist()
        if not any(seen[: SHOULDER + 2]):
            return None
        scale = _pixels_per_metre(points, world, sureness)
        if scale * widest < max(image.shape):
            return None
        return PoseLandmarks(points, world, seen, scale, _body_crop(placed[LANDMARKS], placed[LANDMARKS + 1]))


def _body_crop(hips: Floats, above_head: Floats) -> Crop:
    return Crop.upright(hips, above_head, 2.5 * length(above_head - hips))


def _pixels_per_metre(points: Floats, world: Floats, sureness: Floats) -> float:
    """Compares the trunk's spread in the picture with its spread in metres, so turning does not shrink it."""
    trunk = [NOSE, EAR, EAR + 1, SHOULDER, SHOULDER + 1, HIP, HIP + 1]
    weights = sureness[trunk] + 1e-3

    def spread(of: Floats) -> float:
        return math.sqrt(weights @ np.square(of - weights @ of / weights.sum()).sum(axis=1))

    return spread(points[trunk]) / spread(world[trunk, :2])
