"""Turns a camera's pictures into Frames: finds people, keeps their track ids, and shares out the budget.

The detector runs only when something moves that no known person explains, and now and then to be safe.
A picture on which no model ran gives no Frame.
"""

import itertools
import math

import numpy as np

from realact.messages.sensing import Body, Frame, Interest, Unseen
from realact.sensors.vision.change import ChangeDetector, Thumbnail
from realact.sensors.vision.faces import FaceReader
from realact.sensors.vision.hands import HandReader
from realact.sensors.vision.lens import Lens, straighten
from realact.sensors.vision.nets import Crop, Image, length
from realact.sensors.vision.person import Picture, Readers, TrackedPerson
from realact.sensors.vision.poses import EAR, PoseLandmarks, PoseReader, Sighting
from realact.sensors.vision.rates import EMPTY_ROOM_RATE, EVERY_FRAME, Rates, WorkTimer, rates_for
from realact.sensors.vision.settings import CameraSettings

IDLE_SEARCH_SECONDS = 10.0
CROWD_SEARCH_SECONDS = 3.0
"""Somebody who steps in right beside a known person moves only where that person might have."""
LOST_SECONDS = 2.0
UNCONFIRMED_SECONDS = 15.0
OWN_HEAD_METRES, STRIDE_METRES = 0.18, 1.0
SURE_SCORE = 0.65
"""A weaker sighting counts only where somebody just was, or the picture has changed."""


class Tracker:
    """Finds and tracks the people in one camera's pictures."""

    def __init__(self, sensor: str, settings: CameraSettings, *, face: bool) -> None:
        self._sensor, self._settings = sensor, settings
        self._readers = Readers(PoseReader(), HandReader(), FaceReader() if face else None)
        self._people: list[TrackedPerson] = []
        self._tracks = itertools.count(1)
        self._lookout, self._search_timer, self._found_somebody = ChangeDetector(), WorkTimer(), False
        self._lens: tuple[tuple[int, ...], Lens] | None = None

    def load(self) -> None:
        """Load every model now, so that no live picture waits for one."""
        for reader in self._readers.pose, self._readers.hand, self._readers.face:
            if reader:
                reader.load()

    def look(self, image: Image, time: float, interest: Interest) -> Frame | None:
        """Process a picture, and return a Frame if any model ran. Call it with every picture, in order of time."""
        picture = self._prepare(image, time)
        rates = EVERY_FRAME if self._settings.every_frame else rates_for(interest.sensing)
        partner = self._partner(interest)
        followed = [person.follow(picture, rates, partner=person is partner) for person in self._people]
        self._forget(picture, partner)
        searched = self._search_is_due(picture, rates)
        if searched:
            self._search(picture)
        partner = self._partner(interest)
        # Anybody may answer a question.
        anybody = interest.sensing.asks
        examined = (person.examine(picture, rates if anybody or person is partner else None) for person in self._people)
        bodies = tuple(filter(None, examined))
        if searched or any(followed) or any(map(_has_news, bodies)):
            return Frame(self._sensor, time, bodies)
        return None

    def _prepare(self, image: Image, time: float) -> Picture:
        image = straighten(image, self._settings)
        if self._lens is None or self._lens[0] != image.shape:
            self._lens = image.shape, Lens(self._settings, image.shape[1], image.shape[0])
            self._people.clear()
        return Picture(image, Thumbnail.of(image), self._lens[1], time)

    def _partner(self, interest: Interest) -> TrackedPerson | None:
        """Return the person whom the engine names as the partner, or else the nearest."""
        return max(
            self._people,
            key=lambda person: ((self._sensor, person.track) in interest.partner, not person.lost, person.scale),
            default=None,
        )

    def _forget(self, picture: Picture, partner: TrackedPerson | None) -> None:
        kept: list[TrackedPerson] = []
        for person in sorted(self._people, key=lambda person: person is not partner):
            gone = person.lost and picture.time - person.seen_at > LOST_SECONDS
            if not (gone or _is_among(person.pose, kept) or self._is_furniture(picture, person)):
                kept.append(person)
        self._people = sorted(kept, key=lambda person: person.track)

    def _is_furniture(self, picture: Picture, person: TrackedPerson) -> bool:
        """Return whether the detector finds nobody at a pose. The pose model can keep tracking an empty chair."""
        if picture.time - person.confirmed_at < UNCONFIRMED_SECONDS:
            return False
        person.confirmed_at = picture.time
        around = Crop.around(person.head, min(2.5 * person.pose.scale, 1.5 * max(picture.image.shape)))
        sightings = self._readers.pose.find(picture.image, around)
        return not any(_is_at(sighting, person.pose) for sighting in sightings)

    def _search_is_due(self, picture: Picture, rates: Rates) -> bool:
        in_view = [person for person in self._people if not person.lost]
        if len(in_view) >= self._settings.people:
            return False
        if rates.search == math.inf:
            rate = math.inf
        elif len(in_view) < len(self._people):
            rate = EMPTY_ROOM_RATE if not in_view else max(rates.search, 2)
        elif self._found_somebody:
            rate = rates.search
        elif self._lookout.notices(picture.time, picture.thumbnail, (person.pose.box for person in in_view)):
            rate = rates.search if in_view else EMPTY_ROOM_RATE
        else:
            rate = min(rates.search, 1 / CROWD_SEARCH_SECONDS) if in_view else 1 / IDLE_SEARCH_SECONDS
        return self._search_timer.due(picture.time, rate)

    def _search(self, picture: Picture) -> None:
        in_view = [person for person in self._people if not person.lost]
        known = len(in_view)
        poses = [person.pose for person in in_view]
        for sighting in self._readers.pose.find(picture.image, Crop.whole(picture.image), hiding=poses):
            if len(in_view) < self._settings.people and (pose := self._confirm(picture, sighting, in_view)):
                in_view.append(self._admit(picture, pose))
        self._found_somebody = len(in_view) > known
        self._lookout.searched(picture.time, picture.thumbnail, in_vain=not in_view)

    def _confirm(self, picture: Picture, sighting: Sighting, known: list[TrackedPerson]) -> PoseLandmarks | None:
        """The pose of a newcomer. The second pass, on the model's own crop, drops most false alarms."""
        if any(_is_at(sighting, person.pose, OWN_HEAD_METRES) for person in known):
            return None
        around_head = sighting.head + np.array([[-1], [1]]) * sighting.crop.side / 8
        expected = any(_is_at(sighting, person.pose) for person in self._people)
        if not (expected or sighting.score > SURE_SCORE or self._lookout.saw_change(picture.thumbnail, around_head)):
            return None
        rough = self._readers.pose.read(picture.image, sighting.crop)
        pose = rough and self._readers.pose.read(picture.image, rough.crop)
        return pose if pose and _is_at(sighting, pose) and not _is_among(pose, known) else None

    def _admit(self, picture: Picture, pose: PoseLandmarks) -> TrackedPerson:
        def metres_away(person: TrackedPerson) -> float:
            return length(person.head - pose.between(EAR)) / pose.scale

        nearest = min((person for person in self._people if person.lost), key=metres_away, default=None)
        if nearest and metres_away(nearest) < STRIDE_METRES:
            nearest.take(picture, pose)
            return nearest
        self._people.append(TrackedPerson(next(self._tracks), self._readers, picture, pose))
        return self._people[-1]


def _is_among(pose: PoseLandmarks, people: list[TrackedPerson]) -> bool:
    return any(pose.same_person(person.pose) for person in people if not person.lost)


def _is_at(sighting: Sighting, pose: PoseLandmarks, metres: float = 0.35) -> bool:
    return length(sighting.head - pose.between(EAR)) < metres * pose.scale


def _has_news(body: Body) -> bool:
    return any(part is not Unseen.NOT_EXAMINED for part in (body.left_hand, body.right_hand, body.face))
