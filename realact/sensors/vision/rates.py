"""Turns the engine's Interest into how often each model runs. Nearly all saved CPU is saved here."""

import math
from dataclasses import dataclass, fields, replace
from functools import lru_cache

from realact.messages.sensing import Sensing

POINTING_RATE, ANSWERING_HANDS_RATE = 7.5, 15.0


@dataclass(frozen=True, slots=True)
class Rates:
    """The most times a second that each model may run. All but the last two rates are for the partner.

    pose: a body that moves. raised: the same with a hand up. swinging: the same while that hand goes sideways.
    hand: one raised hand; `hands`: both together. new_throw: a hand that has just opened to paper or scissors.
    rocking: open palms at shoulder height, together, whose waves can be too small and quick for the pose to show.
    palm: the search for a hand that is not where the pose says.
    posing: takes the place of the first two while the hand model follows a hand.
    bystander: anybody else who moves, with their hands down.
    search: for newcomers, while something moves where nobody is known to be.
    """

    pose: float
    raised: float = 10.0
    swinging: float = 15.0
    face: float = 0.0
    hand: float = 0.0
    hands: float = 0.0
    new_throw: float = 0.0
    rocking: float = 30.0
    palm: float = 0.0
    posing: float = 0.0
    bystander: float = 4.0
    search: float = 1.0

    def each_hand(self, raised: int) -> float:
        return min(self.hand, self.hands / max(raised, 1))


@lru_cache
def rates_for(sensing: Sensing) -> Rates:
    """Return the models' rates that deliver what the engine asked for."""
    pose, hands = sensing.pose, sensing.hands
    if sensing.pointing:
        pose = max(pose, POINTING_RATE)
    if sensing.thumbs or sensing.pointing:
        hands = max(hands, ANSWERING_HANDS_RATE)
    rates = Rates(
        pose, max(pose, 15 if sensing.hand_in_play else 10), max(pose, 15), sensing.face, search=sensing.search
    )
    if not hands:
        return rates
    if sensing.hand_in_play:  # The hand comes first, so the bodies get less.
        rates = replace(rates, swinging=0, rocking=0, posing=3, palm=4, bystander=2)
        return replace(rates, hand=hands / 2, hands=hands * 2 / 3, new_throw=hands)
    return replace(rates, hand=hands * 2 / 3, hands=hands, new_throw=2 * hands, posing=pose, palm=0.5)


EVERY_FRAME = Rates(*[math.inf for _ in fields(Rates)])

OTHER_HAND_RATE = 5.0
"""Takes the place of `rocking` for the hands that showed no open palm."""
STILL_RATE = 2.0
"""For a body whose pixels have not changed."""
EMPTY_ROOM_RATE = 10.0
"""For searching, while something moves and nobody is in view."""

EARLY_SECONDS = 0.022


@dataclass(slots=True)
class WorkTimer:
    """Limits how often one kind of work is done."""

    last: float = -math.inf

    def due(self, time: float, rate: float) -> bool:
        """Return whether to do the work on the picture taken at `time`. If so, count it as done."""
        if rate <= 0:
            return False
        # A picture that comes a little early is better than the next one, which would come late.
        if time - self.last < max(1 / rate - EARLY_SECONDS, 0.6 / rate):
            return False
        self.last = time
        return True
