"""Converts a cloned expressivity to movement parameters, and lets a character adopt its partner's."""

import math
from dataclasses import dataclass
from typing import NamedTuple, TypeVar

from realact.character.expressivity_scales import TEMPO_BASE, Expressivity, fitts_seconds
from realact.character.settings import ExpressivitySettings

# Stand-ins. The stage keeps its hands on the screen, so spatial extent is true near 0 and levels off toward the
# ends of a Style's extent and openness.
MOST_EXTENT, LEVELLING = 0.5, 1.6
USUAL_SPAN, SPAN_PER_UNIT = 0.4, 1.2
# With each of the partner's gestures, it goes this share of the way that is left.
ADOPTION_STEP = 0.25
REMEMBERED_GESTURES = 8


class Habits(NamedTuple):
    """The movement parameters that expressivity governs. `speed`, `extent` and `openness` are a Style's."""

    speed: float
    extent: float
    openness: float
    repetition: float = 0.0
    power: float = 0.0
    fluidity: float = 0.0
    activation: float = 0.0

    @property
    def expressivity(self) -> Expressivity:
        spatial = math.atanh((self.extent - 1) / MOST_EXTENT * math.tanh(LEVELLING)) / LEVELLING
        return Expressivity(spatial, math.log(self.speed * _longer(spatial), TEMPO_BASE), *self[3:])

    def cloning(self, given: dict[str, float]) -> "Habits":
        """Return a copy with the `given` expressivity values.

        A measured value already includes the person's own personality, so it replaces this one's and never adds to
        it.
        """
        if not given:
            return self
        spatial, temporal, *others = self.expressivity._replace(**given)
        room = math.tanh(LEVELLING * spatial) / math.tanh(LEVELLING)
        openness = room if "spatial_extent" in given else self.openness
        return Habits(math.pow(TEMPO_BASE, temporal) / _longer(spatial), 1 + MOST_EXTENT * room, openness, *others)


@dataclass(slots=True)
class Adoption:
    """The partner's expressivity so far, and the share of it that the character has taken on."""

    seen: Expressivity = Expressivity()  # noqa: RUF009 (a tuple)
    gestures: int = 0
    share: float = 0.0

    def learn(self, gesture: Expressivity, most: float) -> None:
        self.gestures = min(self.gestures + 1, REMEMBERED_GESTURES)
        self.seen = _between(self.seen, gesture, 1 / self.gestures)
        self.share += ADOPTION_STEP * (most - self.share)

    def forget(self) -> None:
        self.seen, self.gestures, self.share = Expressivity(), 0, 0.0

    def applied_to(self, own: Habits) -> Habits:
        if not self.share:
            return own
        spatial, temporal, *_ = self.seen.bounded()
        theirs = {"spatial_extent": spatial, "temporal_extent": temporal, "repetition": self.seen.repetition}
        return _between(own, own.cloning(theirs), self.share)


def cloned(settings: ExpressivitySettings) -> dict[str, float]:
    return {name: value for name in Expressivity._fields if (value := getattr(settings, name)) is not None}


def _longer(spatial_extent: float) -> float:
    """Return how many times longer a stroke takes at this spatial extent, by Fitts's law."""
    return fitts_seconds(USUAL_SPAN * math.pow(SPAN_PER_UNIT, spatial_extent)) / fitts_seconds(USUAL_SPAN)


_Values = TypeVar("_Values", Habits, Expressivity)


def _between(start: _Values, end: _Values, share: float) -> _Values:
    return type(start)(*[first + share * (last - first) for first, last in zip(start, end, strict=True)])
