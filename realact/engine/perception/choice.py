"""Chooses the partner: the most engaged person, who keeps their turn until somebody else clearly wants it more."""

import math
from dataclasses import dataclass

from realact.engine.perception.engagement import SIGNAL_SECONDS
from realact.engine.perception.proxemics import distance
from realact.engine.perception.room import Person

PUBLIC_DISTANCE = 3.66  # Hall. Nobody from farther away takes a turn from somebody else.
LEAD_METRES = 0.5
LEAD_SECONDS = 1.5
ASKED_METRES = 1.0  # What remains of the partner's wave or throw, so that an idle neighbour never undoes it.
PLAYING_SECONDS = 6.0


@dataclass(slots=True)
class Turn:
    """One person's time as the partner.

    `played` is when they last had a hand up for a countdown or a throw. `rival` is the number of the person
    who has been more engaged ever since `rival_since`.
    """

    played: float = -math.inf
    rival: int | None = None
    rival_since: float = 0.0

    def successor(self, now: float, partner: Person, others: list[Person], *, keeps_credit: bool) -> Person | None:
        """Return who becomes the partner now, if anybody: at once if they waved, or else after leading a while."""
        credit = ASKED_METRES if keeps_credit and partner.engagement.signalled > -math.inf else 0.0
        to_beat = partner.engagement.score(now, partner.position, credit) + LEAD_METRES
        best = most_engaged(now, others) if now - self.played > PLAYING_SECONDS else None
        if best is None or best.engagement.score(now, best.position) <= to_beat:
            self.rival = None
            return None
        if best.number != self.rival:
            self.rival, self.rival_since = best.number, now
        return best if has_waved(now, best) or now - self.rival_since >= LEAD_SECONDS else None


def most_engaged(now: float, people: list[Person]) -> Person | None:
    return max(people, key=lambda person: person.engagement.score(now, person.position), default=None)


def has_waved(now: float, person: Person) -> bool:
    """Return whether the person has a recent wave that was not answered."""
    return now - person.engagement.waved < SIGNAL_SECONDS


def within_range(people: list[Person], too_far: float) -> list[Person]:
    limit = max(PUBLIC_DISTANCE, too_far + 1)
    return [person for person in people if distance(person.position) < limit]
