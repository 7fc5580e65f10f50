"""Detects what the partner does, from every sensor that sees them."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from itertools import starmap

from realact.engine.perception.arms import Arms, SeenArm
from realact.engine.perception.pointing import pointing_arm, pointing_finger
from realact.engine.perception.proxemics import Approach
from realact.engine.perception.room import FRESH_SECONDS, MAX_SENSORS
from realact.engine.perception.smiles import BEGINS_AT, Smile
from realact.engine.perception.throws import Vote, throw_in_photo
from realact.engine.perception.thrusts import Thrusts
from realact.engine.perception.thumbs import thumb_cue
from realact.engine.perception.waves import Waves
from realact.messages.sensing import Body, Cue, Face, Frame, Hand, Sensing, StimulusKind, Unseen

WAVE_PAUSE_SECONDS = 2.0  # Waving that resumes sooner is the same wave.
STARTLE_PAUSE_SECONDS = 3.0
LATE_THROW_SECONDS = 1.5  # So long after a countdown or a pump, an arm that shoots out is still playing.
NO_HAND_SECONDS = 0.7
HINT_SECONDS = 4.0
MAX_JOINT_METRES = 1000.0


@dataclass(slots=True)
class SensorMotion:
    """The partner's movement as one sensor sees it.

    Sensors disagree by centimetres, so their readings are never mixed.
    """

    time: float
    arms: Arms = field(default_factory=Arms)
    waves: Waves = field(default_factory=Waves)
    approach: Approach = field(default_factory=Approach)
    thrusts: Thrusts = field(default_factory=Thrusts)


@dataclass(slots=True)
class PartnerCues:
    """Finds the partner's waves, smiles, throws and startling movements."""

    views: dict[str, SensorMotion] = field(default_factory=dict)
    smile: Smile = field(default_factory=Smile)
    vote: Vote | None = None
    waved: float | None = None
    startled: float | None = None
    played: float | None = None
    no_hand_since: float | None = None
    hand_missed: float | None = None

    def see(self, frame: Frame, body: Body, sensing: Sensing, usual_distance: float, face: bool) -> list[Cue]:
        time, cues = frame.time, []
        view = self._view(frame)
        view.arms.see(time, body)
        waving = False
        if isinstance(body.joints, dict):
            self._note_hands(time, sensing.hand_in_play)
            waving = view.waves.see(time, body.joints, sensing.hand_in_play)
        if view.waves.see_fingers(time, body) or waving:
            if not _within(self.waved, time, WAVE_PAUSE_SECONDS):
                cues.append(Cue("wave", time))
            self.waved = time
        if face and body.face is not Unseen.NOT_EXAMINED:
            look = body.face if isinstance(body.face, Face) else None
            if self.smile.see(frame.sensor, time, look):
                cues.append(Cue("smile", time))
        if self.vote and (throw := self.vote.see(time, body, view.arms)):
            cues.append(throw)
        if stimulus := self._stimulus(view, body, sensing, usual_distance):
            if not _within(self.startled, time, STARTLE_PAUSE_SECONDS):
                cues.append(Cue("startle", time, stimulus=stimulus))
            self.startled = time
        return cues

    def refocus(self, sensing: Sensing) -> None:
        """Open a vote when throws begin to count, and close it when they stop."""
        if not sensing.hands:
            self.vote = None
        elif self.vote is None or self.vote.prompted != sensing.hand_in_play:
            self.vote = Vote(prompted=sensing.hand_in_play)

    def playing_arm(self, now: float) -> SeenArm | None:
        """Return the arm that plays, from the longest-serving sensor that sees its hand."""
        for view in self.views.values():
            arm = view.arms.sides[view.arms.playing]
            if arm.hand and now - view.time < 2 * FRESH_SECONDS:
                return arm
        return None

    def is_waving(self, now: float) -> bool:
        return _within(self.waved, now, FRESH_SECONDS)

    def needs_hand_higher(self, now: float) -> bool:
        return _within(self.hand_missed, now, HINT_SECONDS)

    def _stimulus(self, view: SensorMotion, body: Body, sensing: Sensing, usual_distance: float) -> StimulusKind | None:
        time, (left, right) = view.time, view.arms.sides
        if sensing.hand_in_play or left.pump or right.pump:
            self.played = time
        thrust = isinstance(body.joints, dict) and view.thrusts.see(time, body.joints)
        if body.position and view.approach.is_sudden(time, body.position, usual_distance):
            return "lunge"
        return "arm" if thrust and not _within(self.played, time, LATE_THROW_SECONDS) else None

    def _view(self, frame: Frame) -> SensorMotion:
        view = self.views.get(frame.sensor)
        if view is None or frame.time < view.time:
            if view is None and len(self.views) >= MAX_SENSORS:
                del self.views[min(self.views, key=lambda sensor: self.views[sensor].time)]
            view = self.views[frame.sensor] = SensorMotion(frame.time)
        view.time = frame.time
        return view

    def _note_hands(self, time: float, playing: bool) -> None:
        if not playing and self.hand_missed is None:
            self.no_hand_since = None
        elif (arm := self.playing_arm(time)) and arm.raised:
            self.no_hand_since = self.hand_missed = None
        elif not playing or self.no_hand_since is None:
            self.no_hand_since = time
        elif time - self.no_hand_since >= NO_HAND_SECONDS:
            self.hand_missed = time


def cues_in_photo(photo: Frame, face: bool) -> Iterable[Cue]:
    """Yield the smile of a photo's first face, and its throw, thumb or pointing."""
    subject = next((body.face for body in photo.bodies if isinstance(body.face, Face)), None)
    if face and subject and subject.smile >= BEGINS_AT:
        yield Cue("smile", photo.time)
    if throw := throw_in_photo(photo):
        yield throw
    for body in photo.bodies[:1]:
        thumbs = (thumb_cue(hand) for hand in (body.left_hand, body.right_hand) if isinstance(hand, Hand))
        arm = pointing_arm(body.joints) if isinstance(body.joints, dict) else None
        if thumb := next(filter(None, thumbs), None):
            yield Cue(thumb, photo.time)
        elif pointing := arm or pointing_finger(body):
            yield Cue(pointing[0], photo.time)


def without_wild_joints(body: Body) -> Body:
    """Drop the joints that are far away, since some exporters write a huge number for one that they lost."""
    if not isinstance(body.joints, dict) or sum(starmap(math.hypot, body.joints.values())) < MAX_JOINT_METRES:
        return body
    return replace(body, joints={name: at for name, at in body.joints.items() if math.hypot(*at) < MAX_JOINT_METRES})


def _within(then: float | None, now: float, seconds: float) -> bool:
    return then is not None and now - then < seconds
