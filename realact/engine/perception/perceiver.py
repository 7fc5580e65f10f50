"""Turns what sensors deliver into cues and a picture of the room.

People are passers-by until `arrival` finds that they have come to the screen. There is at most one visit at a time,
and each has exactly one arrive and one leave. What ends it:

- A tracked visitor leaves once no sensor has seen them for `absence` seconds, or when a newcomer takes over.
  If one who came with them stays or takes over, the visit goes on, with a `handover`.
- A visitor who arrived by an `arrive` cue stays until `leave`. A tracked person lends them a body meanwhile.
- A visitor who is only implied by a wave, smile or throw from nobody goes after a minute without any sign.
  If a sensor finds a person before that, the visit becomes that person's.
"""

import math
from dataclasses import dataclass, field, replace
from operator import attrgetter
from typing import Literal

from realact.engine.perception.answers import Answers
from realact.engine.perception.choice import Turn, has_waved, most_engaged, within_range
from realact.engine.perception.facing import FRESH_SECONDS as FACING_SECONDS
from realact.engine.perception.partner_cues import PartnerCues, SensorMotion, cues_in_photo, without_wild_joints
from realact.engine.perception.proxemics import Proximity, distance
from realact.engine.perception.room import MAX_PEOPLE, Person, Room
from realact.engine.perception.settings import PerceptionSettings
from realact.engine.perception.waves import Waves
from realact.messages.sensing import (
    HEAD_CUES,
    POINTING_CUES,
    THUMB_CUES,
    Body,
    Cue,
    Face,
    Followed,
    Frame,
    HeadDirection,
    Place,
    Sensing,
    Vec3,
)
from realact.messages.world import EMPTY_ROOM, Hint, Partner

CUES_OF_A_VISITOR = ("arrive", "wave", "smile", "throw", "too_close", *HEAD_CUES, *THUMB_CUES, *POINTING_CUES)
UNTRACKED_POSITION = EMPTY_ROOM.targets["visitor_body"]
IMPLIED_VISIT_SECONDS = 60.0
CUED_SMILE_SECONDS = 2.0
DISMISSAL_SECONDS = 5.0
TOGETHER_SECONDS = 10.0  # Whoever is there this soon after a visit begins shares its greeting.
OBSERVED_SECONDS = 1.0
TAKING_PART_DEGREES = 60.0

HEAD_MOVED = 0.04
HAND_MOVED = 0.08
OTHER_MOVED = 0.15
REPORT_SECONDS = 0.09
NOBODY = Followed()
_SENSOR_AND_ID = attrgetter("sensor", "id")


@dataclass(slots=True)
class Visit:
    """The present visit. The visitor was last noticed at `active`, and their face last read at `face_read`."""

    kind: Literal["tracked", "announced", "implied"]
    position: Vec3
    stance: Proximity
    active: float
    smiles_until: float | None = None
    began: float = 0.0
    face_read: float = -math.inf
    turn: Turn = field(default_factory=Turn)


@dataclass(slots=True)
class PerceptionState:
    """All that perception remembers, as plain data.

    `subject` is the number of the person who caused the last answer or passer-by's cue. `answers` are those of a
    body that has no position.
    """

    room: Room = field(default_factory=Room)
    visit: Visit | None = None
    partner_cues: PartnerCues = field(default_factory=PartnerCues)
    partner: Partner | None = None
    reported: float = 0.0
    others: tuple[Vec3, ...] = ()
    due: float | None = None
    followed: Followed = field(default_factory=Followed)
    subject: int | None = None
    answers: Answers = field(default_factory=Answers)


class Perceiver:
    """Follows the people in the room, chooses the partner among them, and reports what the partner does."""

    def __init__(self, settings: PerceptionSettings, state: PerceptionState) -> None:
        self._settings, self._state = settings, state

    @property
    def partner(self) -> Partner | None:
        """The partner, if any. It stays the same object until something about it changes noticeably."""
        return self._state.partner

    @property
    def others(self) -> tuple[Vec3, ...]:
        """The heads of everybody else, newest arrival last. The same object until one of them moves."""
        return self._state.others

    @property
    def subject(self) -> int | None:
        """The index in `others` of whoever gave the last answer or passer-by's cue, unless that was the partner."""
        return next((at for at, each in enumerate(self._bystanders()) if each.number == self._state.subject), None)

    @property
    def head_direction(self) -> HeadDirection | None:
        """The last reading of where the partner's head points. `followed.facing` is None once it is stale."""
        person = self._person()
        return person.facing.direction if person else None

    def companions(self, now: float) -> list[int]:
        """Return the indices in `others` of the partner's group: visitors who stand near, turned to the screen."""
        return [
            at
            for at, each in enumerate(self._bystanders())
            if each.arrival.is_visitor and self._takes_part(now, each) and not each.engagement.is_motionless(now)
        ]

    @property
    def followed(self) -> Followed:
        return self._state.followed

    @property
    def partner_tracks(self) -> tuple[tuple[str, int], ...]:
        person = self._person()
        return tuple(map(_SENSOR_AND_ID, person.tracks)) if person else ()

    def next_due(self) -> float:
        """Return when `advance` could next give a cue, or change what is reported, without any new input."""
        return math.inf if self._state.due is None else self._state.due

    def advance(self, now: float) -> list[Cue]:
        state = self._state
        if state.due is None or now < state.due:
            return []
        gone = state.room.forget(now, self._settings.absence)
        cues = [Cue("passed", now) for person in gone if person.arrival.has_passed]
        if visit := state.visit:
            if visit.smiles_until is not None and now >= visit.smiles_until:
                visit.smiles_until = None
            lost = visit.kind == "tracked" and self._person() is None
            if lost and (successor := self._successor(now, visit)):
                cues += self._hand_over(now, now, visit, successor)
            elif lost or (visit.kind == "implied" and now >= visit.active + IMPLIED_VISIT_SECONDS):
                cues += self._end_visit(now, Cue("leave", now))
        self._report(now, at_once=True)
        return cues

    def perceive(self, now: float, message: Frame | Cue | Place, sensing: Sensing, *, held: bool = False) -> list[Cue]:
        """Return the cues that follow from one input. A cue from nobody brings a visitor with it.

        While the partner is `held`, nobody can take their visit from them.
        """
        cues = self.advance(now)
        self._state.partner_cues.refocus(sensing)
        match message:
            case Frame(still=False):
                cues += self._see(now, self._settings.admit(message), sensing, held)
            case Frame():
                cues += cues_in_photo(message, self._settings.face)
            case Cue():
                cues += self._hear(now, message)
            case Place(position) if (
                (visit := self._state.visit) and not self._person() and math.isfinite(sum(position))
            ):
                visit.active = now
                cues += self._move(visit, now, position, message.time)
        self._report(now, at_once=isinstance(message, Place))
        return cues

    def _see(self, now: float, frame: Frame, sensing: Sensing, held: bool) -> list[Cue]:
        state = self._state
        placed: list[Body] = []
        unplaced: list[Body] = []
        for body in frame.bodies:
            (placed if body.position else unplaced).append(without_wild_joints(body))
        if len(placed) > MAX_PEOPLE:
            placed = sorted(placed, key=lambda body: distance(body.position or UNTRACKED_POSITION))[:MAX_PEOPLE]
        state.room.see(now, frame.sensor, frame.time, placed)

        answers = self._answers(now, frame, placed, sensing) if sensing.asks else []
        cues = self._judge_arrivals(now, frame.time) + self._choose_partner(now, frame.time, held)
        if state.visit:
            cues += answers
        person, own = self._person(), None
        if person and (visit := state.visit):
            cues += self._move(visit, now, person.position, frame.time)
            own = _body_of(person, frame.sensor, placed)
        if own is None:
            if not unplaced:
                return cues
            own = unplaced[0]
        usual = state.visit.stance.usual if state.visit else 0.0
        found = state.partner_cues.see(frame, own, sensing, usual, self._settings.face)
        if own.position is None and sensing.asks:
            found += state.answers.see(frame.sensor, frame.time, own, sensing)
        if found and state.visit is None:
            cues.append(self._begin_visit("implied", now, frame.time, UNTRACKED_POSITION))
        if visit := state.visit:
            visit.active = now
            if isinstance(own.face, Face):
                visit.face_read = now
            if person:
                self._note_signals(now, visit, person, found, sensing)
        return cues + found

    def _answers(self, now: float, frame: Frame, bodies: list[Body], sensing: Sensing) -> list[Cue]:
        """Return the answers of the partner and of their group. To answer is to join that group."""
        cues = []
        for person in self._state.room.people:
            body = _body_of(person, frame.sensor, bodies)
            # Nobody else is watched, so that a sign that is held while they come up still counts once they stand.
            if body is None or not (person.is_partner or self._takes_part(now, person)):
                continue
            if found := person.answers.see(frame.sensor, frame.time, body, sensing):
                person.arrival.is_visitor, self._state.subject = True, person.number
                person.engagement.note_activity(now)
                cues += found
        return cues

    def _takes_part(self, now: float, person: Person) -> bool:
        return (
            now >= person.engagement.walking_until
            and person.facing.is_within(TAKING_PART_DEGREES)
            and bool(person.sensors and within_range([person], self._settings.too_far))
        )

    def _judge_arrivals(self, now: float, time: float) -> list[Cue]:
        """Find who has become a visitor, and return the cues of those who have not."""
        cues = []
        for person in self._state.room.people:
            arrival = person.arrival
            if arrival.is_visitor or not (person.confirmed and person.sensors):
                continue
            if person.is_partner or arrival.has_come(self._settings.too_far, waved=has_waved(now, person)):
                arrival.is_visitor = True
            elif cue := arrival.news(person.facing):
                cues.append(Cue(cue, time))
                self._state.subject = person.number
        return cues

    def _bystanders(self) -> list[Person]:
        return [each for each in self._state.room.people if not each.is_partner and each.confirmed]

    def _note_signals(self, now: float, visit: Visit, person: Person, found: list[Cue], sensing: Sensing) -> None:
        """Note the partner's engagement. A hand that is up when asked for counts, even if its shape is unread."""
        partner_cues = self._state.partner_cues
        if found:
            person.engagement.note_activity(now)
        threw = bool(found) and any(cue.cue == "throw" for cue in found)
        if sensing.hand_in_play and (threw or ((arm := partner_cues.playing_arm(now)) and arm.raised)):
            visit.turn.played = person.engagement.signalled = now
            person.engagement.note_activity(now)
        elif threw or partner_cues.is_waving(now):
            person.engagement.signalled = now

    def _hear(self, now: float, cue: Cue) -> list[Cue]:
        state, cues = self._state, []
        state.subject = None
        if cue.cue == "leave":
            return self._end_visit(now, cue) if state.visit else []
        if cue.cue == "ball":
            return [replace(cue, cue="startle", stimulus="ball")]
        if cue.cue == "smile" and not self._settings.face:
            return []
        if state.visit is None and cue.cue in CUES_OF_A_VISITOR:
            cues.append(self._begin_visit("implied", now, cue.time, UNTRACKED_POSITION))
        if visit := state.visit:
            if cue.cue in CUES_OF_A_VISITOR:
                visit.active = now
            if cue.cue == "arrive" and visit.kind == "implied":
                visit.kind = "announced"
            if cue.cue == "smile":
                visit.smiles_until = now + CUED_SMILE_SECONDS
        return cues if cue.cue == "arrive" else [*cues, cue]

    def _person(self) -> Person | None:
        for person in self._state.room.people:
            if person.is_partner:
                return person
        return None

    def _candidates(self, now: float) -> list[Person]:
        """List who could become the partner. A figure that lost its turn, such as a poster, has to move first."""
        return [
            each
            for each in self._state.room.people
            if not each.is_partner
            and each.arrival.is_visitor
            and each.sensors
            and now >= each.barred_until
            and not (each.passed_over and each.engagement.is_motionless(now))
        ]

    def _successor(self, now: float, visit: Visit) -> Person | None:
        """Return who follows a partner who has gone, unless that person gave way to this visit earlier."""
        near = within_range(self._candidates(now), self._settings.too_far)
        earlier = visit.began - TOGETHER_SECONDS
        return most_engaged(now, [each for each in near if not (each.passed_over and each.since < earlier)])

    def _choose_partner(self, now: float, time: float, held: bool) -> list[Cue]:
        visit, partner = self._state.visit, self._person()
        if visit and partner and len(self._state.room.people) == 1:
            visit.turn.rival = None
            return []
        others = self._candidates(now)
        if visit is None or partner is None:
            person = most_engaged(now, others)
            return self._follow(now, time, person) if person else []
        # An announced visit goes on whoever lends it a body, so only that body's own play holds it.
        tracked = visit.kind == "tracked"
        rivals = [] if held and tracked else within_range(others, self._settings.too_far)
        person = visit.turn.successor(now, partner, rivals, keeps_credit=tracked)
        if person is None:
            return []
        partner.is_partner, partner.passed_over = False, tracked
        return self._hand_over(now, time, visit, person)

    def _hand_over(self, now: float, time: float, visit: Visit, person: Person) -> list[Cue]:
        """Make another person the partner. For a newcomer, that begins a new visit."""
        self._state.partner_cues = PartnerCues()
        if visit.kind != "tracked":
            return self._follow(now, time, person)
        if person.since <= visit.began + TOGETHER_SECONDS:
            return [Cue("handover", time), *self._follow(now, time, person)]
        return self._end_visit(now, Cue("leave", time)) + self._follow(now, time, person)

    def _follow(self, now: float, time: float, person: Person) -> list[Cue]:
        """Make this person the partner, and report the wave with which they asked for it."""
        state, cues = self._state, []
        person.is_partner, person.passed_over = True, False
        if (visit := state.visit) is None:
            cues.append(self._begin_visit("tracked", now, time, person.position))
        else:
            visit.position, visit.stance.usual, visit.turn = person.position, distance(person.position), Turn()
            visit.face_read = -math.inf
            if visit.kind == "implied":
                visit.kind, visit.began = "tracked", now
        if sensor := person.engagement.sensor:  # A wave that is under way carries on.
            state.partner_cues.views[sensor] = SensorMotion(time, waves=person.engagement.waves)
            person.engagement.waves = Waves()
        if has_waved(now, person):
            cues.append(Cue("wave", time))
            state.partner_cues.waved, person.engagement.waved = time, -math.inf
        return cues

    def _begin_visit(self, kind: Literal["tracked", "implied"], now: float, time: float, head: Vec3) -> Cue:
        self._state.visit = Visit(kind, head, Proximity(distance(head), now), now, began=now)
        return Cue("arrive", time)

    def _end_visit(self, now: float, leave: Cue) -> list[Cue]:
        if person := self._person():
            person.is_partner, person.barred_until = False, now + DISMISSAL_SECONDS
        self._state.visit, self._state.partner_cues = None, PartnerCues()
        return [leave]

    def _move(self, visit: Visit, now: float, head: Vec3, time: float) -> list[Cue]:
        visit.position = head
        return [Cue("too_close", time)] if visit.stance.move(now, head, self._settings) else []

    def _report(self, now: float, at_once: bool) -> None:
        """Bring `partner`, `others`, `followed` and `next_due` up to date."""
        state = self._state
        due = state.room.next_forgetting(self._settings.absence)
        if visit := state.visit:
            self._report_partner(visit, now, at_once)
            due = min(due, self._report_followed(visit, now))
            if visit.kind == "implied":
                due = min(due, visit.active + IMPLIED_VISIT_SECONDS)
            if visit.smiles_until is not None:
                due = min(due, visit.smiles_until)
        else:
            state.partner, state.followed = None, NOBODY
        state.due = None if due == math.inf else due
        others = [each.position for each in self._bystanders()]
        if len(others) != len(state.others) or (others and max(map(math.dist, others, state.others)) > OTHER_MOVED):
            state.others = tuple(others)

    def _report_followed(self, visit: Visit, now: float) -> float:
        """Update `followed`, and return when it would next change without input."""
        person, old = self._person(), self._state.followed
        placed_until = person.seen + OBSERVED_SECONDS if person else -math.inf
        face_until = visit.face_read + OBSERVED_SECONDS
        number, placed, face = person.number if person else None, now < placed_until, now < face_until
        facing_until = person.facing.read + FACING_SECONDS if person else -math.inf
        facing = person.facing.looking if person and now < facing_until else None
        if (number, placed, face, facing) != (old.person, old.placed, old.face, old.facing):
            self._state.followed = Followed(number, placed, face, facing)
        due = math.inf
        for until in placed_until, face_until, facing_until:
            if now < until < due:
                due = until
        return due

    def _report_partner(self, visit: Visit, now: float, at_once: bool) -> None:
        state, zone = self._state, visit.stance.zone
        arm = state.partner_cues.playing_arm(now)
        hand, pump = (arm.hand, arm.pump) if arm else (None, None)
        smiling = visit.smiles_until is not None or state.partner_cues.smile.is_showing(now)
        hint: Hint | None = None
        if zone != "near":
            hint = "step_back" if zone == "close" else "come_closer"
        elif state.partner_cues.needs_hand_higher(now):
            hint = "hand_higher"
        old = state.partner
        if old and (zone, smiling, pump, hint) == (old.zone, old.smiling, old.pump, old.hint):
            if not at_once and now - state.reported < REPORT_SECONDS:
                return
            if not (_moved(old.position, visit.position, HEAD_MOVED) or _moved(old.hand, hand, HAND_MOVED)):
                return
        state.partner, state.reported = Partner(visit.position, zone, hand, smiling, pump, hint), now


def _body_of(person: Person, sensor: str, bodies: list[Body]) -> Body | None:
    for track in person.tracks:
        if track.sensor == sensor and track.visible:
            for body in bodies:
                if body.track == track.id:
                    return body
    return None


def _moved(before: Vec3 | None, after: Vec3 | None, noticeable: float) -> bool:
    return math.dist(before, after) > noticeable if before and after else before is not after
