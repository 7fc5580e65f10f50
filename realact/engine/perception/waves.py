"""Finds waves in the movement of a raised hand. People wave in four ways:

- a swing of the whole arm, perhaps only once, which a fitted classifier tells from other actions;
- a wag of the forearm or the wrist, several times from side to side;
- a hail: the hand held up beside the head and turned to and fro, of which the joints show only a wobble;
- a rock of the open palm, which only a sensor that sees the fingers can find.

A hand that is seen to be closed does not wave. Lengths are in shoulder widths.
A hand that is down costs one comparison.
"""

import math
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from realact.engine.perception.arms import ARM_JOINTS, LEAST_SHOULDER_WIDTH, LEFT, SIDES
from realact.engine.perception.rocking import CLEAR_ROCK, ROCK_STROKE, FingerLook, FingerPath
from realact.engine.perception.strokes import Strokes, travel
from realact.engine.perception.swings import HandSample, Swing, describe, wave_odds
from realact.messages.sensing import Body, Hand, Vec3

SAMPLE_SECONDS = 0.055  # Every second frame at 30 Hz.
KEPT_SAMPLES = 48
GAP_SECONDS = 0.6
RAISED = -0.6
MIRRORED = -0.85  # Shoulders squarely the wrong way round come from a sensor that swaps left and right.
UNSEEN_FOREARM = 0.7  # An elbow that is out of the picture is below it.
UNSEEN_HAND = 0.1, -1.7
STILL_WAVING_SECONDS = 1.0
TRUNK_UNIT = 0.35  # Metres. Fixed, or a drifting shoulder width would read as travel.

SWING_STROKE = 0.2
SWING_HEIGHT = 0.35
SWING_RETURN = 0.5
SWING_SECONDS = 1.5
BOTH_ARMS, HELD_SECONDS = 0.5, 0.8

WAG_STROKE = 0.11
SMALL_WAG, WIDE_WAG = 0.15, 0.23
WAG_STROKES = 3
WAG_STROKE_SECONDS = 0.09, 0.8

HAIL_SECONDS = 0.6
HAIL_WOBBLE = 0.04
OTHER_HAND_DOWN = -0.2


@dataclass(slots=True)
class RaisedHand:
    """One hand's path since it was last raised. `outward` is the sign of x on its side of the body."""

    outward: int
    samples: list[HandSample] = field(default_factory=list)
    swings: Strokes = field(default_factory=Strokes)
    wags: Strokes = field(default_factory=Strokes)
    turned: bool = False
    played: bool = False
    waved: float | None = None
    fingers: FingerPath = field(default_factory=FingerPath)

    def add(self, sample: HandSample) -> None:
        self.samples.append(sample)
        del self.samples[:-KEPT_SAMPLES]
        self.swings.follow(sample.time, sample.out, SWING_STROKE)
        self.turned = self.wags.follow(sample.time, sample.tip_out, WAG_STROKE)

    def is_waving(self) -> bool:
        time = self.samples[-1].time
        if self.waved is not None and time - self.waved < STILL_WAVING_SECONDS:
            waving = self.turned
        else:
            waving = not self.fingers.is_closed(time) and (self.is_wagging() or self.is_hailing() or self.is_swinging())
        if waving:
            self.waved = time
        return waving

    def rocks(self, time: float, hand: Hand, width: float) -> bool:
        """Add a reading of the fingers, and return whether they wave. Both hands at the chest are a sign."""
        if not (hand.position and hand.tip):
            return False
        last, (x, y, _), (tip_x, tip_y, _) = self.samples[-1], hand.position, hand.tip
        out, up = (x - last.shoulder_x * TRUNK_UNIT) * self.outward / width, (y - last.shoulder_y * TRUNK_UNIT) / width
        upright = (tip_y - y) / max(math.hypot(tip_x - x, tip_y - y), 1e-6)
        self.fingers.add(FingerLook(time, hand.fingers, out, up, tip_x / width, tip_y / width, upright))
        if self.waved is not None and time - self.waved < STILL_WAVING_SECONDS:
            waving = self.fingers.turned
        else:
            alone_or_clear = last.other_up < -0.5 or (out > 0.1 and up > 0)
            waving = alone_or_clear and self.fingers.is_rocking(CLEAR_ROCK if self.played else ROCK_STROKE)
        if waving:
            self.waved = time
        return waving

    def is_swinging(self) -> bool:
        swing = self.swing()
        return swing is not None and wave_odds(swing) > 0

    def swing(self) -> Swing | None:
        """Return the swing that the hand is on its way back from, if it turned above the shoulder."""
        turns, last = self.swings.turns, self.samples[-1]
        if len(turns) < 3 or turns[-1][0] != last.time or last.up < RAISED / 2:
            return None
        (_, start), (turned, apex), _ = turns[-3:]
        if abs(last.out - apex) < SWING_RETURN * abs(start - apex) or last.time - turned > SWING_SECONDS:
            return None
        turn = next((index for index, each in enumerate(self.samples) if each.time == turned), 0)
        if not turn or self.samples[turn].up <= SWING_HEIGHT:
            return None
        swing = describe(self.samples, turn, len(turns) - 3)
        return None if self._only_raises_both_arms(swing, apex) else swing

    def _only_raises_both_arms(self, swing: Swing, apex: float) -> bool:
        """Return whether both arms are on their first way up, or were held there, as in a cheer or a stretch."""
        if swing.both_hands < BOTH_ARMS:
            return False
        at_apex = [
            each.time
            for each in takewhile(lambda each: each.time >= self.swings.turns[-3][0], reversed(self.samples))
            if abs(each.out - apex) < SWING_STROKE / 2
        ]
        return bool(swing.only_out_and_back) or max(at_apex) - min(at_apex) > HELD_SECONDS

    def is_wagging(self) -> bool:
        """Return whether the hand wags from side to side.

        Signs and gestures also repeat, but in front of the body, or with both hands, or up and down.
        """
        turns = self.wags.turns[-WAG_STROKES - 2 : -1]
        if not self.turned or len(turns) <= WAG_STROKES:
            return False
        # The first stroke may be the one that raised the hand.
        if not all(WAG_STROKE_SECONDS[0] < b[0] - a[0] < WAG_STROKE_SECONDS[1] for a, b in pairwise(turns[1:])):
            return False
        path = [each for each in self.samples if each.time >= turns[1][0]]
        _, out, up, ahead, tip_out, forearm, _, other_up, x, _, _, squareness = zip(*path, strict=True)
        height, aside, sideways = sum(up) / len(path), sum(out) / len(path), travel(tip_out)
        widths = [abs(b[1] - a[1]) for a, b in pairwise(turns[1:])]
        clear_of_the_face = aside > (0.2 if height > 0.45 else -0.1)
        too_wide_for_a_sign = min(widths) > WIDE_WAG and (aside > -0.2 or height > 0.5)
        held_upright = height > (-0.35 if aside > 0.1 else -0.2) and sum(forearm) / len(path) > 0.45
        alone_or_high = max(other_up) < -0.7 or height > 0.3
        side_to_side = travel(up) < 0.7 * sideways and max(ahead) - min(ahead) < 0.55 + 0.1 * sideways
        facing_still = max(x) - min(x) < 0.3 * sideways and min(squareness) > 0.7
        return bool(
            sum(widths) / len(widths) > SMALL_WAG
            and (clear_of_the_face or too_wide_for_a_sign)
            and held_upright
            and alone_or_high
            and side_to_side
            and facing_still
        )

    def is_hailing(self) -> bool:
        last = self.samples[-1]
        if self.played or self.waved is not None or not _is_beside_head(last):
            return False
        if self.fingers.is_still(last.time):
            return False
        outs = []
        for each in reversed(self.samples):
            if each.other_up > OTHER_HAND_DOWN:
                return False
            if not _is_beside_head(each) or abs(each.out - last.out) > 0.3 or abs(each.up - last.up) > 0.4:
                return False
            outs.append(each.tip_out)
            if last.time - each.time >= HAIL_SECONDS:
                there_and_back = travel(outs) - abs(outs[0] - outs[-1])
                return max(outs) - min(outs) > HAIL_WOBBLE and there_and_back > HAIL_WOBBLE
        return False


@dataclass(slots=True)
class Waves:
    """A detector of one person's waves, with either hand."""

    hands: list[RaisedHand | None] = field(default_factory=lambda: [None, None])
    shoulder_width: float | None = None
    sampled: float = -SAMPLE_SECONDS

    def see(self, time: float, joints: dict[str, Vec3], playing: bool) -> bool:
        """Return whether a hand is waving. One that was held up while `playing` is a throw, and no hail."""
        for hand in self.follow(time, joints):
            hand.played = hand.played or playing
            if hand.is_waving():
                return True
        return False

    def see_fingers(self, time: float, body: Body) -> bool:
        """Return whether a raised palm rocks. A sensor may read hands in Frames that have no joints."""
        waving = False
        if not any(self.hands):
            return False
        for raised, look in zip(self.hands, (body.left_hand, body.right_hand), strict=True):
            if raised and isinstance(look, Hand) and time - raised.samples[-1].time < GAP_SECONDS:
                waving = raised.rocks(time, look, max(self.shoulder_width or 0, LEAST_SHOULDER_WIDTH)) or waving
        return waving

    def follow(self, time: float, joints: dict[str, Vec3]) -> list[RaisedHand]:
        """Sample the hands and return those that are up. Return none if it is too soon for another sample."""
        if 0 <= time - self.sampled < SAMPLE_SECONDS:
            return []
        left, right = joints.get("left_shoulder"), joints.get("right_shoulder")
        if left is None or right is None:
            return []
        self.sampled, span = time, math.dist(left, right)
        self.shoulder_width = width = 0.95 * (self.shoulder_width or span) + 0.05 * span
        width = max(width, LEAST_SHOULDER_WIDTH)
        raised = []
        for side in SIDES:
            names, hand = ARM_JOINTS[side], self.hands[side]
            palm = joints.get(names.hand) or joints.get(names.wrist)
            if palm is None:
                continue
            if not palm[1] - joints[names.shoulder][1] > RAISED * width:
                self.hands[side] = None
                continue
            if hand is None or time - hand.samples[-1].time > GAP_SECONDS:
                mirrored = right[0] - left[0] < MIRRORED * span
                hand = self.hands[side] = RaisedHand(-1 if (side == LEFT) != mirrored else 1)
            hand.add(_sample(time, joints, side, hand.outward, palm, width))
            raised.append(hand)
        return raised


def _sample(time: float, joints: dict[str, Vec3], side: int, direction: int, palm: Vec3, width: float) -> HandSample:
    names, others = ARM_JOINTS[side], ARM_JOINTS[1 - side]
    shoulder, far_shoulder = joints[names.shoulder], joints[others.shoulder]
    outward = direction / width
    elbow, tip = joints.get(names.elbow), joints.get(names.hand_tip, palm)
    other_out, other_up = UNSEEN_HAND
    if other := joints.get(others.hand) or joints.get(others.wrist):
        other_out, other_up = (far_shoulder[0] - other[0]) * outward, (other[1] - far_shoulder[1]) / width
    x, y, z = shoulder
    return HandSample(
        time,
        (palm[0] - x) * outward,
        (palm[1] - y) / width,
        (z - palm[2]) / width,
        (tip[0] - x) * outward,
        (palm[1] - elbow[1]) / width if elbow else UNSEEN_FOREARM,
        other_out,
        other_up,
        x / TRUNK_UNIT,
        y / TRUNK_UNIT,
        z / TRUNK_UNIT,
        abs(x - far_shoulder[0]) / max(math.dist(shoulder, far_shoulder), 1e-6),
    )


def _is_beside_head(hand: HandSample) -> bool:
    """Return whether the hand is beside the head.

    The elbow must be bent and below the shoulder, unlike that of a hand that reaches for something.
    """
    beside = 0.36 < hand.out < 1.1 and hand.up > 0.15 and hand.out + hand.up > 0.68
    return beside and hand.forearm > max(0.55, hand.up + 0.1)
