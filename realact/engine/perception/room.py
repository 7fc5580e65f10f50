"""Tracks who is in the room, by joining the sensors' tracks into people.

People are held by where they are, and a track id only settles a close call, since trackers swap and reuse them.
A body that continues no track starts as a person of its own. It is then taken for somebody already known if
another sensor sees that person at the same spot, or if that person vanished nearby just as the track began.
That may be a passer-by who hid them, so whoever soon reappears on the very spot is given the identity back.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field

from realact.engine.perception.answers import Answers
from realact.engine.perception.arrival import Arrival
from realact.engine.perception.engagement import Engagement
from realact.engine.perception.facing import Facing
from realact.engine.perception.proxemics import distance
from realact.messages.sensing import Body, Vec3

MAX_PEOPLE = 32
MAX_SENSORS = 8
CONFIRM_SECONDS = 0.15  # A shorter track is a detector's slip.
SMOOTHING_SECONDS = 0.1
TOP_SPEED = 4.0  # Metres a second. A head that moves faster was misplaced.
FRESH_SECONDS = 0.5
SAME_SPOT = 0.6  # Two sensors' tracks join within this distance, and part at twice it.
RETURN_RADIUS = 0.7
WALKING_SPEED = 1.2
OVERLAP_SECONDS = 0.5  # A tracker may start a person's new track before it ends the old one.
LEAST_JITTER = 0.005
SAME_HEAD = 0.2  # From one look to the next a head stays within this, and what it could walk meanwhile.
JITTERS = 3.0
OWN_SPOT = 0.4
SPOT_KEPT_SECONDS = 3.0


@dataclass(slots=True)
class SensorTrack:
    """One sensor's view of a person. `time` is the capture time of the last look, `seen` the engine's.

    `position` is smoothed, and `head` is not.
    """

    sensor: str
    id: int
    position: Vec3
    time: float
    seen: float
    visible: bool = True
    has_joints: bool = False
    jitter: float = 0.03
    head: Vec3 | None = None

    def gap_to(self, body: Body, time: float) -> float:
        """Return how far the body is from continuing this track, in metres.

        A body with the track's own id is allowed a step and some jitter.
        """
        assert body.position is not None
        gap = math.dist(self.head or self.position, body.position)
        if body.track != self.id:
            return gap
        walked = WALKING_SPEED * abs(time - self.time) if self.visible else 0.0
        return gap - SAME_HEAD - walked - JITTERS * self.jitter

    def follow(self, head: Vec3, time: float) -> None:
        elapsed, self.time, self.head = abs(time - self.time), time, head
        error = math.dist(head, self.position)
        if error > 0:
            share = min(elapsed / (elapsed + SMOOTHING_SECONDS), TOP_SPEED * elapsed / error)
            x, y, z = self.position
            self.position = x + share * (head[0] - x), y + share * (head[1] - y), z + share * (head[2] - z)
        self.jitter += 0.05 * (error - self.jitter)


@dataclass(slots=True)
class Person:
    """One person in the room, joined from the sensors' tracks.

    `tracks` has at most one for each sensor, the longest held first.

    `spot` is where a track of theirs last broke off or jumped, and is kept for them until `spot_until`.
    Somebody `passed_over` lost their turn to another.
    """

    number: int
    since: float
    seen: float
    position: Vec3
    tracks: list[SensorTrack]
    is_partner: bool = False
    barred_until: float = 0.0
    engagement: Engagement = field(default_factory=Engagement)
    passed_over: bool = False
    spot: Vec3 | None = None
    spot_until: float = 0.0
    facing: Facing = field(default_factory=Facing)
    arrival: Arrival = field(default_factory=Arrival)
    answers: Answers = field(default_factory=Answers)

    @property
    def confirmed(self) -> bool:
        return self.seen - self.since >= CONFIRM_SECONDS

    @property
    def sensors(self) -> list[str]:
        """The sensors that had this person in their last frame."""
        return [track.sensor for track in self.tracks if track.visible]

    def keep_spot(self, now: float, head: Vec3) -> None:
        """Remember where a track broke off.

        A second break elsewhere may be a passer-by's, so it does not replace the first.
        """
        if self.spot is None or now > self.spot_until or math.dist(self.spot, head) < OWN_SPOT:
            self.spot, self.spot_until = head, now + SPOT_KEPT_SECONDS

    def watch(self, now: float, track: SensorTrack, body: Body) -> None:
        """Judge their engagement, by the longest-serving sensor that sees their joints, if any does."""
        self.facing.see(now, body, self.position)
        if len(self.tracks) > 1:
            fresh = [each for each in self.tracks if each.visible and now - each.seen < FRESH_SECONDS]
            if track is not max(fresh, key=lambda each: each.has_joints):
                return
        joints = body.joints if isinstance(body.joints, dict) else {}
        if track.sensor != self.engagement.sensor:
            self.arrival.change_sensor()
        self.engagement.see(now, track.sensor, track.position, joints, self.facing.turned or 0.0)
        self.arrival.follow(now, track.position, track.head or track.position, self.facing)
        if not self.is_partner:
            self.engagement.watch_for_wave(now, track.time, body)

    def locate(self) -> None:
        """Set `position` from the tracks.

        Steady sensors count for more than jittery ones, and only those that see joints know the height.
        """
        if len(self.tracks) == 1:
            self.position = self.tracks[0].position
            return
        fresh = [track for track in self.tracks if track.visible and self.seen - track.seen < FRESH_SECONDS]
        if fresh:
            jointed = [track for track in fresh if track.has_joints]
            self.position = _mean(fresh, 0), _mean(jointed or fresh, 1), _mean(fresh, 2)


@dataclass(slots=True)
class Room:
    """The people who are being tracked, in order of arrival."""

    people: list[Person] = field(default_factory=list)
    counted: int = 0

    def see(self, now: float, sensor: str, time: float, bodies: Sequence[Body]) -> None:
        """Take in all the placed bodies of one frame."""
        # Most frames only continue the one track of one person, which needs no matching.
        if len(bodies) == len(self.people) == 1 and len((person := self.people[0]).tracks) == 1:
            track, only = person.tracks[0], bodies[0]
            if track.sensor == sensor and track.id == only.track:
                self._update(person, track, only, now, time)
                return
        known = [(person, track) for person in self.people for track in person.tracks if track.sensor == sensor]
        unclaimed = {body.track: body for body in bodies}
        matched = _match([track for _, track in known], unclaimed, time)
        for (person, track), body in zip(known, matched, strict=True):
            self._update(person, track, body, now, time)
        for body in unclaimed.values():
            assert body.position is not None
            self._admit(self._restore_identity(SensorTrack(sensor, body.track, body.position, time, now)))
        if len(self.people) > 1:
            self._join(sensor)

    def forget(self, now: float, absence: float) -> list[Person]:
        """Drop whoever has not been seen for `absence` seconds, and return them."""
        for person in self.people:
            person.tracks = [track for track in person.tracks if now < track.seen + absence]
        gone = [person for person in self.people if not person.tracks]
        self.people = [person for person in self.people if person.tracks]
        return gone

    def next_forgetting(self, absence: float) -> float:
        oldest = math.inf
        for person in self.people:
            for track in person.tracks:
                if track.seen < oldest:
                    oldest = track.seen
        return oldest + absence

    def _restore_identity(self, new: SensorTrack) -> SensorTrack:
        """Swap in a new track that is on somebody's spot while their own has strayed. Return the spare one."""
        for person in self.people:
            if person.spot is None or new.seen > person.spot_until:
                continue
            gap = math.dist(person.spot, new.position)
            for index, held in enumerate(person.tracks):
                strayed = math.dist(person.spot, held.head or held.position)
                if held.sensor == new.sensor and held.visible and gap < min(OWN_SPOT, strayed / 2):
                    person.tracks[index], person.spot = new, None
                    person.locate()
                    return held
        return new

    def _admit(self, track: SensorTrack) -> None:
        """Add a person for the track. In a full room, the farthest bystander makes way for somebody nearer."""
        if len(self.people) >= MAX_PEOPLE:
            farthest = max(self.people, key=lambda person: (not person.is_partner, distance(person.position)))
            if distance(farthest.position) <= distance(track.position):
                return
            farthest.tracks = []
            self.people.remove(farthest)
        self.counted += 1
        self.people.append(Person(self.counted, track.seen, track.seen, track.position, [track]))

    def _update(self, person: Person, track: SensorTrack, body: Body | None, now: float, time: float) -> None:
        if not person.tracks:
            return
        if track.visible and (body is None or body.track != track.id or track.gap_to(body, time) > 0):
            person.keep_spot(now, track.head or track.position)
        if body is None or body.position is None:
            track.visible = False
            if not person.confirmed and not person.sensors:
                self.people.remove(person)
            return
        if now - person.seen > FRESH_SECONDS and not person.sensors:
            person.arrival.lose_sight()
        track.follow(body.position, time)
        track.id, track.visible, track.seen = body.track, True, now
        track.has_joints = track.has_joints or isinstance(body.joints, dict)
        first = person.tracks[0]
        if track is not first and first.visible and _apart(first.position, track.position) > 2 * SAME_SPOT:
            person.tracks.remove(track)
            self._admit(track)
            return
        person.seen = now
        person.locate()
        person.watch(now, track, body)

    def _join(self, sensor: str) -> None:
        """Merge people whom `sensor` sees into known ones whom it does not, nearest pair first."""
        seen = [person for person in self.people if sensor in person.sensors]
        if len(seen) == len(self.people):
            return
        unseen = [person for person in self.people if sensor not in person.sensors]
        pairs = [(new, known) for new in seen for known in unseen if _may_be_one(new, known)]
        joined: list[int] = []
        for new, known in sorted(pairs, key=lambda pair: _apart(pair[0].position, pair[1].position)):
            if new.number not in joined and known.number not in joined:
                joined += new.number, known.number
                self._merge(*sorted((new, known), key=lambda person: person.number))

    def _merge(self, older: Person, newer: Person) -> None:
        visible = [track for track in older.tracks + newer.tracks if track.visible]
        sensors = [track.sensor for track in visible]
        hidden = [track for track in older.tracks if track.sensor not in sensors]
        older.tracks = (visible + hidden)[:MAX_SENSORS]
        older.seen = max(older.seen, newer.seen)
        older.is_partner = older.is_partner or newer.is_partner
        older.arrival.is_visitor = older.arrival.is_visitor or newer.arrival.is_visitor
        older.locate()
        self.people.remove(newer)


def _match(tracks: list[SensorTrack], unclaimed: dict[int, Body], time: float) -> list[Body | None]:
    """Return the body that continues each track, nearest pair first. Those bodies are taken out of `unclaimed`."""
    matched: list[Body | None] = []
    for track in tracks:
        own = unclaimed.get(track.id)
        matched.append(unclaimed.pop(track.id) if own and track.gap_to(own, time) <= 0 else None)
    pairs = [
        (gap, index, body.track)
        for body in unclaimed.values()
        for index, track in enumerate(tracks)
        if matched[index] is None and ((gap := track.gap_to(body, time)) < OWN_SPOT or body.track == track.id)
    ]
    for _, index, key in sorted(pairs):
        if matched[index] is None:
            matched[index] = unclaimed.pop(key, None)
    return matched


def _may_be_one(new: Person, known: Person) -> bool:
    apart = _apart(new.position, known.position)
    if sensors := known.sensors:
        return apart < SAME_SPOT and not any(sensor in sensors for sensor in new.sensors)
    gap = new.since - known.seen
    could_reach = min(RETURN_RADIUS + WALKING_SPEED * gap, 2 * RETURN_RADIUS) if gap >= 0 else SAME_SPOT / 2
    return gap > -OVERLAP_SECONDS and apart < could_reach


def _apart(a: Vec3, b: Vec3) -> float:
    """Return the distance over the floor. Depth counts half, because a camera can only estimate it."""
    return math.hypot(a[0] - b[0], (a[2] - b[2]) / 2)


def _mean(tracks: list[SensorTrack], axis: int) -> float:
    weights = [max(track.jitter, LEAST_JITTER) ** -2 for track in tracks]
    # Plain sum() rounds differently from Python 3.12 on, and a replay must give the same digits.
    return math.fsum(w * track.position[axis] for w, track in zip(weights, tracks, strict=True)) / math.fsum(weights)
