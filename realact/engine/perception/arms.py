"""Finds which hand plays, where it is, and the rhythm in which it pumps."""

import math
from dataclasses import dataclass, field
from typing import NamedTuple

from realact.engine.perception.strokes import Strokes
from realact.messages.sensing import Body, Hand, Vec3
from realact.messages.world import Pump

HANGING_SLOPE = 0.8  # The share of the forearm's length by which a hanging hand is below its elbow.
HANGING_DROP = 0.48  # Metres below the shoulder, where no elbow is seen.
CLEARLY_HIGHER = 0.06
LEAST_SHOULDER_WIDTH = 0.18  # Metres. Anything less is somebody seen from the side.
PUMP_STROKE = 0.04
PUMP_PERIODS = 0.25, 1.3
PUMP_LAPSES_AFTER = 1.75  # Periods.


class ArmJoints(NamedTuple):
    """The names of one arm's joints."""

    shoulder: str
    elbow: str
    wrist: str
    hand: str
    hand_tip: str


SIDES = LEFT, RIGHT = 0, 1
ARM_JOINTS = tuple(ArmJoints(*(f"{side}_{name}" for name in ArmJoints._fields)) for side in ("left", "right"))


@dataclass(slots=True)
class SeenArm:
    """What one sensor last saw of an arm. A hand that is not `hanging` could be playing."""

    hand: Vec3 | None = None
    hanging: bool = False
    bounce: Strokes = field(default_factory=Strokes)
    pump: Pump | None = None

    def see(self, time: float, joints: dict[str, Vec3], names: ArmJoints) -> None:
        self.hand = hand = joints.get(names.hand) or joints.get(names.wrist)
        if hand is None:
            self.hanging = False
            return
        shoulder = joints.get(names.shoulder)
        if elbow := joints.get(names.elbow):
            self.hanging = elbow[1] - hand[1] > HANGING_SLOPE * math.dist(elbow, hand)
        else:
            self.hanging = shoulder is not None and shoulder[1] - hand[1] > HANGING_DROP
        if shoulder is None or (self.hanging and self.pump is None and not self.bounce.turns):
            return
        # From the shoulder, so that a bobbing body is no pump.
        turned = self.bounce.follow(time, hand[1] - shoulder[1], PUMP_STROKE)
        if turned and not self.hanging and hand[1] < shoulder[1] + 2 * PUMP_STROKE:
            self._note_beat()
        elif self.hanging and time - self.bounce.turns[-1][0] > PUMP_PERIODS[1]:
            self.bounce.turns.clear()

    def _note_beat(self) -> None:
        """Update the pump's rhythm.

        A beat is known once the hand rises from it. It takes two, each after a fall, to give a rhythm.
        """
        turns = self.bounce.turns
        if len(turns) < 5 or turns[-1][1] < turns[-2][1]:
            return
        period = turns[-2][0] - turns[-4][0]
        if PUMP_PERIODS[0] <= period <= PUMP_PERIODS[1]:
            if self.pump and self.pump.last_beat == turns[-4][0]:
                period = (period + self.pump.period) / 2
            self.pump = Pump(turns[-2][0], period)

    @property
    def raised(self) -> bool:
        return self.hand is not None and not self.hanging


@dataclass(slots=True)
class Arms:
    """Both arms as one sensor sees them.

    `playing` is the side of the hand that pumps, or else of the higher one.
    """

    sides: tuple[SeenArm, SeenArm] = field(default_factory=lambda: (SeenArm(), SeenArm()))
    playing: int = RIGHT

    def see(self, time: float, body: Body) -> None:
        left, right = self.sides
        if isinstance(body.joints, dict):
            left.see(time, body.joints, ARM_JOINTS[LEFT])
            right.see(time, body.joints, ARM_JOINTS[RIGHT])
        for arm, look in (left, body.left_hand), (right, body.right_hand):
            if isinstance(look, Hand) and look.position and not (isinstance(body.joints, dict) and arm.hand):
                arm.hand = look.position
            if arm.pump and not 0 <= time - arm.pump.last_beat < PUMP_LAPSES_AFTER * arm.pump.period + 0.1:
                arm.pump = None
        if self.outplays(1 - self.playing):
            self.playing = 1 - self.playing

    def outplays(self, side: int) -> bool:
        """Return whether this hand is clearly likelier than the other to be the one that plays."""
        arm, other = self.sides[side], self.sides[1 - side]
        if arm.hand is None or arm.hanging:
            return False
        if other.hand is None or other.hanging:
            return True
        if (arm.pump is None) != (other.pump is None):
            return arm.pump is not None
        return arm.hand[1] > other.hand[1] + CLEARLY_HIGHER
