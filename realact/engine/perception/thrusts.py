"""Finds an arm thrown out at the screen: a punch, a shove, or the end of an overarm throw.

The arm straightens quickly, and ends pointing at the screen. So a wave, which swings across, is none, and nor is a
sign or a rock-paper-scissors throw, which keep the elbow bent. Lengths are in arms, from shoulder to wrist.
"""

import math
from dataclasses import dataclass, field

from realact.engine.perception.arms import ARM_JOINTS, ArmJoints
from realact.messages.sensing import Vec3

# Chosen on the punches and pushes of MSR Action3D and UTKinect, against their other actions.
ENDS_AHEAD, STRAIGHTENS_BY, ADVANCES_BY = 0.88, 0.22, 0.3
SPEED = 1.0
MOST_ACROSS = 1.2  # For each unit forward.
QUICKEST_SECONDS, SLOWEST_SECONDS = 0.1, 0.46  # Anything quicker is the tracker's jump.
SAMPLE_SECONDS = 0.03
HANGING_METRES = 0.4
SHORTEST_ARM_METRES = 0.2


@dataclass(slots=True)
class Thrust:
    """A detector of one arm's thrusts. `ways` has recent times, each with the vector from shoulder to wrist."""

    ways: list[tuple[float, Vec3]] = field(default_factory=list)

    def see(self, time: float, joints: dict[str, Vec3], names: ArmJoints) -> bool:
        shoulder, wrist = joints.get(names.shoulder), joints.get(names.wrist)
        if not (shoulder and wrist) or shoulder[1] - wrist[1] > HANGING_METRES:
            self.ways.clear()
            return False
        elbow = joints.get(names.elbow)
        arm = math.dist(shoulder, elbow) + math.dist(elbow, wrist) if elbow else 0.0
        if not SHORTEST_ARM_METRES < arm < math.inf or (self.ways and time - self.ways[-1][0] < SAMPLE_SECONDS):
            return False
        way = (wrist[0] - shoulder[0]) / arm, (wrist[1] - shoulder[1]) / arm, (shoulder[2] - wrist[2]) / arm
        while self.ways and time - self.ways[0][0] > SLOWEST_SECONDS:
            del self.ways[0]
        thrown = way[2] > ENDS_AHEAD and any(_is_thrust(before, way, time - then) for then, before in self.ways)
        self.ways.append((time, way))
        return thrown


@dataclass(slots=True)
class Thrusts:
    """A detector of thrusts by either arm."""

    sides: tuple[Thrust, Thrust] = field(default_factory=lambda: (Thrust(), Thrust()))

    def see(self, time: float, joints: dict[str, Vec3]) -> bool:
        return self.sides[0].see(time, joints, ARM_JOINTS[0]) | self.sides[1].see(time, joints, ARM_JOINTS[1])


def _is_thrust(before: Vec3, after: Vec3, seconds: float) -> bool:
    advance = after[2] - before[2]
    return (
        seconds > QUICKEST_SECONDS
        and advance > max(ADVANCES_BY, SPEED * seconds)
        and math.hypot(*after) - math.hypot(*before) > STRAIGHTENS_BY
        and math.dist(before[:2], after[:2]) < MOST_ACROSS * advance
    )
