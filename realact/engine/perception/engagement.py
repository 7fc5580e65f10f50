"""Scores how much each person seems to want the character's attention.

The score is in metres, so that it can be weighed against distance: somebody who is turned away counts as standing
a metre farther off. The weights are our own choice, and are fitted to no data.
"""

import math
from dataclasses import dataclass, field

from realact.engine.perception.proxemics import distance
from realact.engine.perception.waves import Waves
from realact.messages.sensing import Body, Vec3

SIGNAL_METRES, SIGNAL_SECONDS = 4.0, 10.0
TURNED_AWAY_METRES = 1.0
WALKING_METRES = 1.5
MOTIONLESS_METRES = 1.0

STRIDE, STRIDE_SECONDS = 0.3, 0.7
HEAD_MOVEMENT, HAND_MOVEMENT = 0.1, 0.2
MOTIONLESS_SECONDS = 60.0
NEWCOMER_SECONDS = 5.0  # For so long, somebody who has never moved is not taken for a picture.


@dataclass(slots=True)
class Engagement:
    """What one sensor has seen a person do. Times are the engine's.

    `signalled` is when they last waved or played, and `waved` when they last waved without being the partner.
    `rest` has their head and wrists as they were after their last movement, and `stood` their head after the
    last stride. `facing` is 1 for somebody who faces the screen, and 0 from the side or behind.
    """

    sensor: str | None = None
    waves: Waves = field(default_factory=Waves)
    rest: dict[str, Vec3] = field(default_factory=dict)
    stood: Vec3 | None = None
    facing: float = 1.0
    active_until: float = -math.inf
    walking_until: float = -math.inf
    signalled: float = -math.inf
    waved: float = -math.inf

    def see(self, now: float, sensor: str, head: Vec3, joints: dict[str, Vec3], turned: float) -> None:
        self.facing = max(0.0, math.cos(math.radians(turned)))
        if self.sensor is None:
            self.active_until = now + NEWCOMER_SECONDS
        if sensor != self.sensor:  # Sensors disagree by centimetres, which is no movement.
            self.sensor, self.waves, self.rest, self.stood = sensor, Waves(), {}, None
        if self.stood is None:
            self.stood = head
        elif _moved(self.stood, head) > STRIDE:
            self.stood, self.walking_until = head, now + STRIDE_SECONDS
        self._note_movement(now, "head", head, HEAD_MOVEMENT)
        for wrist in "left_wrist", "right_wrist":
            if at := joints.get(wrist):
                self._note_movement(now, wrist, at, HAND_MOVEMENT)

    def watch_for_wave(self, now: float, captured: float, body: Body) -> None:
        """Look for a bystander's wave. The partner's are found with their other cues."""
        by_arm = isinstance(body.joints, dict) and self.waves.see(captured, body.joints, playing=False)
        if self.waves.see_fingers(captured, body) or by_arm:
            self.signalled = self.waved = now
            self.note_activity(now)

    def note_activity(self, now: float) -> None:
        self.active_until = now + MOTIONLESS_SECONDS

    def is_motionless(self, now: float) -> bool:
        return now > self.active_until

    def score(self, now: float, head: Vec3, least_signal: float = 0.0) -> float:
        """Return the engagement in metres; higher is more engaged.

        The credit for a wave or a throw fades, but never to less than `least_signal` metres.
        """
        signal = max(least_signal, SIGNAL_METRES * (1 - (now - self.signalled) / SIGNAL_SECONDS))
        return (
            signal
            - distance(head)
            - TURNED_AWAY_METRES * (1 - self.facing)
            - WALKING_METRES * (now < self.walking_until)
            - MOTIONLESS_METRES * self.is_motionless(now)
        )

    def _note_movement(self, now: float, part: str, at: Vec3, noticeable: float) -> None:
        if _moved(self.rest.setdefault(part, at), at) > noticeable:
            self.rest[part] = at
            self.note_activity(now)


def _moved(a: Vec3, b: Vec3) -> float:
    """Return the distance between two points. Depth counts half, because a camera can only estimate it."""
    return math.hypot(a[0] - b[0], a[1] - b[1], (a[2] - b[2]) / 2)
