"""Decides a throw by a vote over readings of the hand. A hand that wins no vote is unseen, never guessed."""

from dataclasses import dataclass, field

from realact.engine.perception.arms import SIDES, Arms
from realact.messages.sensing import Body, Cue, Frame, Hand, Throw, Unseen

LEAST_LOOKS = 3
KEPT_LOOKS = 64
LEAST_SUPPORT = 1.5  # Summed confidence, so that doubtful looks must be more.
LEAST_SHARE = 0.75
AGAINST = 0.5  # The least weight of a look that disagrees.
STALE_SECONDS = 0.8
HOLD_SECONDS = 0.12  # A hand on its way to paper passes through scissors.
FIST_HOLD_SECONDS = 0.4  # Every throw begins as a fist, and people throw a little late.
UNPROMPTED_HOLD_SECONDS = 0.3

Look = tuple[float, Throw | None, float]
"""Time, shape and confidence."""


@dataclass(slots=True)
class ShapeReading:
    """One hand's recent looks, and the throw that it has been reported to show."""

    looks: list[Look] = field(default_factory=list)
    reported: Throw | None = None

    def cast(self, time: float, hand: Hand, prompted: bool) -> Cue | None:
        if self.looks and abs(time - self.looks[-1][0]) > STALE_SECONDS:
            self.looks, self.reported = [], None
        self.looks.append((time, hand.shape, hand.confidence))
        del self.looks[:-KEPT_LOOKS]
        if hand.shape == self.reported:
            return None
        hold = HOLD_SECONDS if prompted else UNPROMPTED_HOLD_SECONDS
        confidence = self._count(hand.shape, time - (FIST_HOLD_SECONDS if hand.shape == "rock" else hold))
        if confidence is None:
            return None
        self.reported = hand.shape
        if hand.shape is None:
            return None
        return Cue("throw", time, hand.shape, round(confidence, 3), held=round(time - self._formed(hand.shape), 3))

    def _formed(self, shape: Throw) -> float:
        """Return when the hand took this shape: the earliest look of it from which most looks agree."""
        formed, lead = self.looks[-1][0], 0
        for time, seen, _ in reversed(self.looks):
            lead += 1 if seen == shape else -1
            if seen == shape and lead > 0:
                formed = time
        return formed

    def _count(self, shape: Throw | None, since: float) -> float | None:
        """Return the confidence in `shape` over the fewest looks that reach back to `since`, if it has won them."""
        support = weight = 0.0
        agreeing = 0
        for count, (time, seen, confidence) in enumerate(reversed(self.looks), 1):
            if seen == shape:
                agreeing += 1
                support += confidence if shape else 1.0
                weight += confidence if shape else 1.0
            else:
                weight += max(confidence, AGAINST)
            if time <= since:
                if support < LEAST_SHARE * weight:
                    return None
                if agreeing >= LEAST_LOOKS and support >= LEAST_SUPPORT:
                    return support / count
        return None


@dataclass(slots=True)
class Vote:
    """A vote on which throw the partner shows.

    A `prompted` vote answers the character's throw, once. Otherwise each new shape is a throw.
    """

    prompted: bool
    ballots: tuple[ShapeReading, ShapeReading] = field(default_factory=lambda: (ShapeReading(), ShapeReading()))
    decided: bool = False

    def see(self, time: float, body: Body, arms: Arms) -> Cue | None:
        if self.decided:
            return None
        looks = body.left_hand, body.right_hand
        for side in SIDES:
            look = looks[side]
            if not isinstance(look, Hand) or arms.sides[side].hanging:
                continue
            if side != arms.playing and self._is_in_play(time, looks[arms.playing], arms):
                continue  # The idle hand, or the open palm that a fist pounds on.
            if cue := self.ballots[side].cast(time, look, self.prompted):
                self.decided = self.prompted
                return cue
        return None

    def _is_in_play(self, time: float, look: Hand | Unseen, arms: Arms) -> bool:
        """Return whether the likelier hand is up, and either pumps or can be read."""
        arm, earlier = arms.sides[arms.playing], self.ballots[arms.playing].looks
        read = isinstance(look, Hand) or (bool(earlier) and time - earlier[-1][0] < STALE_SECONDS)
        return arm.raised and (read or arm.pump is not None)


def throw_in_photo(photo: Frame) -> Cue | None:
    hands = [hand for body in photo.bodies for hand in (body.left_hand, body.right_hand)]
    throws = [hand for hand in hands if isinstance(hand, Hand) and hand.shape]
    best = max(throws, key=lambda hand: hand.confidence, default=None)
    return Cue("throw", photo.time, best.shape, round(best.confidence, 3)) if best else None
