"""Finds pointing to the left or right: with a straight arm, a bent one, an arm across the chest, or a finger.

Lengths are in shoulder widths, and depth is left out, because a camera can only estimate it. Somebody who faces the
screen has their right toward +X, whichever way round a sensor names their arms.
"""

import math
from dataclasses import dataclass, field

from realact.engine.perception.arms import ARM_JOINTS, LEAST_SHOULDER_WIDTH, SIDES
from realact.engine.perception.holding import HeldPosture
from realact.messages.sensing import Body, Cue, Hand, Sensing, Vec3

HOLD_SECONDS = 0.4
STILL_METRES = 0.1
LEAST_SQUARENESS = 0.6

STRAIGHT_REACH, STRAIGHT_SLOPES = 0.95, (-30.0, 40.0)
BENT_REACH, FOREARM_REACH, FOREARM_SLOPES = 0.55, 0.45, (-20.0, 35.0)
LOWEST_HAND, HIGHEST_BENT_HAND = -1.1, 0.5
PAST_FAR_SHOULDER = 0.1
FINGER_METRES, FINGER_CLEAR_METRES, FINGER_SLOPES = 0.07, 0.15, (-30.0, 35.0)
OTHER_ARM_OUT, OTHER_ARM_UP = 0.6, 0.5


@dataclass(slots=True)
class Pointing:
    """A detector of one person's pointing, as one sensor sees it. An arm that sweeps past is not pointing.

    `rest` is where the pointing hand came to rest.
    """

    held: HeldPosture = field(default_factory=HeldPosture)
    rest: Vec3 | None = None
    finger_seen: float = -math.inf

    def see(self, time: float, body: Body, sensing: Sensing) -> list[Cue]:
        if not sensing.pointing:
            return []
        found = pointing_finger(body)
        if found:
            self.finger_seen = time
        elif 0 <= time - self.finger_seen < HOLD_SECONDS / 2:
            return []  # Hands and joints are read by turns, and the finger says more.
        elif isinstance(body.joints, dict):
            found = pointing_arm(body.joints)
        else:
            return []
        if found and (self.rest is None or math.dist(found[1][:2], self.rest[:2]) > STILL_METRES):
            self.rest = found[1]
            self.held.restart(time)
        return self.held.see(time, found[0] if found else None, HOLD_SECONDS)


def pointing_finger(body: Body) -> tuple[str, Vec3] | None:
    """Return the cue for an index finger that points sideways and away from its owner, and where its hand is."""
    if not (isinstance(body.left_hand, Hand) or isinstance(body.right_hand, Hand)):
        return None
    head = body.position or (body.joints.get("head") if isinstance(body.joints, dict) else None)
    found = {}
    for hand in body.left_hand, body.right_hand:
        if head and isinstance(hand, Hand) and hand.fingers == "index" and hand.tip and hand.position:
            across = hand.tip[0] - hand.position[0]
            away = (hand.tip[0] - head[0]) * math.copysign(1, across) > FINGER_CLEAR_METRES
            if away and abs(across) > FINGER_METRES and _is_level(hand.position, hand.tip, FINGER_SLOPES):
                found[_cue(across)] = hand.position
    return found.popitem() if len(found) == 1 else None


def pointing_arm(joints: dict[str, Vec3]) -> tuple[str, Vec3] | None:
    """Return the cue for an arm that points sideways, and where its hand is.

    Arms spread to both sides are a shrug or a stretch, and so is one arm out with the other overhead.
    """
    left, right = ARM_JOINTS
    if not ((first := joints.get(left.shoulder)) and (second := joints.get(right.shoulder))):
        return None
    shoulders, width = (first, second), math.dist(first, second)
    if abs(first[0] - second[0]) < max(LEAST_SQUARENESS * width, LEAST_SHOULDER_WIDTH):
        return None
    hands = joints.get(left.wrist) or joints.get(left.hand), joints.get(right.wrist) or joints.get(right.hand)
    for side in SIDES:
        hand, other, far = hands[side], hands[1 - side], shoulders[1 - side]
        if not hand or abs(hand[0] - shoulders[side][0]) < BENT_REACH * width:
            continue
        if not (way := _direction(shoulders[side], far, joints.get(ARM_JOINTS[side].elbow), hand, width)):
            continue
        if other:
            out, up = way * (far[0] - other[0]) / width, (other[1] - far[1]) / width
            if (out > OTHER_ARM_OUT and up > LOWEST_HAND) or up > OTHER_ARM_UP:
                continue
        return _cue(way), hand
    return None


def _direction(shoulder: Vec3, far_shoulder: Vec3, elbow: Vec3 | None, hand: Vec3, width: float) -> float:
    """Return the sign of x toward which one arm points, or 0."""
    way = math.copysign(1, hand[0] - shoulder[0])
    outward = way * (shoulder[0] - far_shoulder[0]) > 0
    reach, up = abs(hand[0] - shoulder[0]) / width, (hand[1] - shoulder[1]) / width
    if elbow is None:
        return way if reach > (STRAIGHT_REACH if outward else 1.3) and _is_level(shoulder, hand, STRAIGHT_SLOPES) else 0
    if way * (hand[0] - elbow[0]) < FOREARM_REACH * width:
        return 0
    if outward and reach > STRAIGHT_REACH and all(_is_level(at, hand, STRAIGHT_SLOPES) for at in (shoulder, elbow)):
        return way
    far_enough = reach > (BENT_REACH if outward else 1 + PAST_FAR_SHOULDER)
    return way if far_enough and LOWEST_HAND < up < HIGHEST_BENT_HAND and _is_level(elbow, hand, FOREARM_SLOPES) else 0


def _is_level(start: Vec3, end: Vec3, slopes: tuple[float, float]) -> bool:
    return slopes[0] < math.degrees(math.atan2(end[1] - start[1], abs(end[0] - start[0]))) < slopes[1]


def _cue(x: float) -> str:
    return "point_right" if x > 0 else "point_left"
