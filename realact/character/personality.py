"""Defines personality as five continuous traits, and interpolates RealAct's tables between its named types."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from realact.base.errors import suggest

TRAITS = ("openness", "conscientiousness", "extraversion", "agreeableness", "neuroticism")


@dataclass(frozen=True)
class Personality:
    """The five OCEAN traits, each in -1..1. Neuroticism is the opposite of RealAct's emotional stability."""

    openness: float = 0.0
    conscientiousness: float = 0.0
    extraversion: float = 0.0
    agreeableness: float = 0.0
    neuroticism: float = 0.0

    def __post_init__(self) -> None:
        for trait, value in zip(TRAITS, self.ocean, strict=True):
            if not -1 <= value <= 1:
                nearest = -1 if value < 0 else 1
                raise ValueError(f"{trait} {value:g} is outside -1..1; the nearest valid value is {nearest}.")

    @classmethod
    def parse(cls, text: str) -> "Personality":
        """Parse a plain name or a type's code in any letter case, or O,C,E,A,N. Raises ValueError with the remedy."""
        names = {plain: NAMED_TYPES[code] for plain, code in PLAIN_NAMES.items()} | NAMED_TYPES
        for name, personality in names.items():
            if name.casefold() == text.strip().casefold():
                return personality
        try:
            openness, conscientiousness, extraversion, agreeableness, neuroticism = map(float, text.split(","))
        except ValueError:
            raise ValueError(
                f"'{text}' is neither five numbers O,C,E,A,N nor a named type; {suggest(text, names)}"
            ) from None
        return cls(openness, conscientiousness, extraversion, agreeableness, neuroticism)

    @property
    def ocean(self) -> tuple[float, float, float, float, float]:
        return self.openness, self.conscientiousness, self.extraversion, self.agreeableness, self.neuroticism

    @property
    def dominance(self) -> float:
        """The personality's dominance, by Mehrabian's (1996) regression on the traits."""
        o, c, e, a, _ = self.ocean
        return 0.25 * o + 0.17 * c + 0.60 * e - 0.32 * a

    @cached_property
    def type_shares(self) -> "ByType":
        """The share of each named type in this personality. The shares are never negative, and sum to 1."""
        reach = max(abs(self.extraversion), abs(self.neuroticism))
        if reach == 0:
            return ByType(1.0, 0.0, 0.0, 0.0, 0.0)
        outgoing, unstable = (1 + self.extraversion / reach) / 2, (1 + self.neuroticism / reach) / 2
        return ByType(
            neutral=1 - reach,
            hels=reach * outgoing * unstable,
            hehs=reach * outgoing * (1 - unstable),
            lels=reach * (1 - outgoing) * unstable,
            lehs=reach * (1 - outgoing) * (1 - unstable),
        )


class ByType(NamedTuple):
    """A row of one of RealAct's tables. HELS is high extraversion with low stability, and so on."""

    neutral: float
    hels: float
    hehs: float
    lels: float
    lehs: float

    def at(self, personality: Personality) -> float:
        """Return the row's value for any personality: exact at the named types, and interpolated elsewhere."""
        share = personality.type_shares
        corners = self.hels * share.hels + self.hehs * share.hehs + self.lels * share.lels + self.lehs * share.lehs
        return self.neutral * share.neutral + corners


NEUTRAL = Personality()
NAMED_TYPES = {
    "HEHS": Personality(extraversion=1.0, neuroticism=-1.0),
    "HELS": Personality(extraversion=1.0, neuroticism=1.0),
    "LEHS": Personality(extraversion=-1.0, neuroticism=-1.0),
    "LELS": Personality(extraversion=-1.0, neuroticism=1.0),
    "neutral": NEUTRAL,
}
PLAIN_NAMES = {"outgoing": "HEHS", "excitable": "HELS", "reserved": "LEHS", "shy": "LELS"}
