"""A camera that looks down from the ceiling, and finds people as what differs from the empty floor.

It gives positions only. The picture of the floor follows slow changes wherever nobody stands, and whatever
has not stirred for a minute, such as a bag or a moved bench, becomes part of it.
"""

import math
from dataclasses import dataclass
from itertools import count

import cv2
import numpy as np

from realact.messages.sensing import Body, Frame, Interest, Vec3
from realact.sensors.overhead_geometry import BODY_HEIGHT, HEAD_HEIGHT, USUAL_HEIGHT, looking_down
from realact.sensors.settings import SensorSettings
from realact.sensors.vision.lens import straighten
from realact.sensors.vision.nets import Floats, Image
from realact.sensors.vision.rates import WorkTimer

WIDTH = 160
LOOKS_PER_SECOND = 15
DIFFERENT = 24.0  # Of 255, in any colour.
DARKEST_SHADOW, SHADOW_TINT = 0.6, 0.06
LEARNING_SECONDS = 10.0
STILL_SECONDS = 60.0
SMALLEST_PERSON = 0.06  # Square metres: a small child from straight above.
MOST_OF_THE_VIEW = 0.6
FASTEST_WALK, TRACK_SLACK, TRACK_SECONDS = 2.5, 0.35, 1.0
SPECK, GAP = np.ones((3, 3), np.uint8), cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (9, 9))


@dataclass(frozen=True, slots=True)
class _Track:
    position: Vec3
    seen: float


class _Floor:
    """A background model of the empty floor."""

    def __init__(self, picture: Floats, time: float, different: float) -> None:
        self._empty, self._previous, self._time, self._different = picture.copy(), picture, time, different
        self._stirred = np.full(picture.shape[:2], time)

    def blobs(self, picture: Floats, time: float) -> list[tuple[Floats, int]]:
        """Return the centre and area, in pixels, of each region that differs from the floor."""
        # The camera's own exposure, or a cloud, changes the whole picture alike.
        light = np.median(((picture + 1) / (self._empty + 1))[::4, ::4], axis=(0, 1))
        evened = picture / light
        found, labels, boxes, centres = cv2.connectedComponentsWithStats(self._not_floor(evened))
        self._stirred[np.abs(evened - self._previous).max(axis=2) > self._different] = time
        taken = np.asarray(labels > 0)
        if taken.mean() > MOST_OF_THE_VIEW:
            self._empty, found = picture.copy(), 0
        blobs = []
        for label in range(1, found):
            inside = labels == label
            if time - self._stirred[inside].max() > STILL_SECONDS:
                self._empty[inside] = evened[inside]
            else:
                blobs.append((centres[label], int(boxes[label, cv2.CC_STAT_AREA])))
        share = min((time - self._time) / LEARNING_SECONDS, 1.0)
        self._empty += share * np.where(taken[..., None], self._empty * (light - 1), picture - self._empty)
        self._previous, self._time = evened, time
        return blobs

    def _not_floor(self, picture: Floats) -> Image:
        differs = np.abs(picture - self._empty).max(axis=2) > self._different
        ratios = (picture + 1) / (self._empty + 1)
        darkest, lightest = ratios.min(axis=2), ratios.max(axis=2)
        shadow = (darkest > DARKEST_SHADOW) & (lightest < 1) & (lightest - darkest < SHADOW_TINT)
        mask = cv2.morphologyEx((differs & ~shadow).astype(np.uint8), cv2.MORPH_OPEN, SPECK)
        return cv2.morphologyEx(mask, cv2.MORPH_CLOSE, GAP)


class OverheadTracker:
    """Finds and tracks people in an overhead camera's pictures, by background subtraction."""

    def __init__(self, settings: SensorSettings) -> None:
        self._settings, self._name = settings, settings.name
        self._to_stage = looking_down(settings).to_stage(USUAL_HEIGHT)
        self._pace = WorkTimer()
        self._floor: _Floor | None = None
        self._size = 0, 0
        self._tracks: dict[int, _Track] = {}
        self._numbers = count()

    def load(self) -> None:
        """Do nothing, since this tracker has no model to load."""

    def look(self, image: Image, time: float, interest: Interest) -> Frame | None:
        if not self._pace.due(time, LOOKS_PER_SECOND):
            return None
        shrink = WIDTH / max(image.shape)
        small = cv2.resize(image, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
        picture = straighten(small, self._settings).astype(np.float32)
        if self._floor is None or self._size != picture.shape[1::-1]:
            self._floor = _Floor(picture, time, DIFFERENT / self._settings.sensitivity)
            self._size = picture.shape[1], picture.shape[0]
        heads = [head for centre, area in self._floor.blobs(picture, time) if (head := self._person(centre, area))]
        had_anybody = bool(self._tracks)
        bodies = self._follow(heads, time)
        return Frame(self._name, time, bodies) if bodies or had_anybody else None

    def _person(self, pixel: Floats, area: int) -> Vec3 | None:
        """Return the head position above the point where this pixel's ray meets the middle of a body."""
        width, height = self._size
        focal = self._settings.focal_pixels(width, height)
        ray = ((width - 1) / 2 - pixel[0]) / focal, ((height - 1) / 2 - pixel[1]) / focal, 1.0
        x, y, z = (np.array(self._to_stage.rows) @ ray).tolist()
        across, up, out = self._to_stage.origin
        if y >= 0 or (depth := (BODY_HEIGHT - up) / y) <= 0 or area * (depth / focal) ** 2 < SMALLEST_PERSON:
            return None
        return round(across + depth * x, 3), HEAD_HEIGHT, round(out + depth * z, 3)

    def _follow(self, heads: list[Vec3], time: float) -> tuple[Body, ...]:
        """Assign a track to each head, matching the nearest pairs of old track and new head first."""
        tracks = {number: track for number, track in self._tracks.items() if time - track.seen < TRACK_SECONDS}
        pairs = sorted(
            (math.dist(track.position, head), number, head) for number, track in tracks.items() for head in heads
        )
        matched: dict[Vec3, int] = {}
        for metres, number, head in pairs:
            reach = TRACK_SLACK + FASTEST_WALK * (time - tracks[number].seen)
            if metres < reach and head not in matched and number not in matched.values():
                matched[head] = number
        bodies = tuple(Body(matched[head] if head in matched else next(self._numbers), head) for head in heads)
        self._tracks = tracks | {body.track: _Track(head, time) for body, head in zip(bodies, heads, strict=True)}
        return bodies
