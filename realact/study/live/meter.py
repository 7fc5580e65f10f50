"""Measures the participant during an interaction, and only while a sensor really observes them.

The meter keeps the time series, in which a value is None while it was not observed, and sums the measures from it.
"""

import math
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean
from typing import NamedTuple

from realact.bml.sent import SentBlock
from realact.engine.perception.proxemics import distance
from realact.messages.outputs import Emotion, Phase
from realact.messages.sensing import Cue, Followed, Vec3
from realact.messages.world import EMPTY_ROOM, World
from realact.runtime.ports import Observer, Step
from realact.study.rows import SampleRow

LEAST_SHARE = 0.25
"""Somebody who was followed for less than this share of the followed time is not the participant."""
SAME_PLACE_METRES = 0.6


@dataclass(frozen=True, slots=True)
class Measures:
    """The behavioural measures of one interaction."""

    seconds: float
    distance_mean: float | None
    distance_min: float | None
    smiling_seconds: float | None
    visitor_smiles: int | None
    character_smiles: int
    distance_observed_seconds: float
    smile_observed_seconds: float
    partner_changes: int
    facing_seconds: float | None
    facing_observed_seconds: float


class _State(NamedTuple):
    person: int = 0
    metres: float | None = None
    smiling: bool | None = None
    valence: float | None = None
    arousal: float | None = None
    phase: str | None = None
    facing: bool | None = None


class Meter(Observer):
    """An observer that measures the participant during an interaction.

    Weighs each moment by its length, and leaves out pauses. What no sensor examined is None, never zero.

    If several people were followed, the participant is the one who stood nearest, and the others' time is unobserved.
    Set `paused` for a pause that the engine does not know of.
    """

    def __init__(self) -> None:
        self.paused, self.partner_changes = False, 0
        self._world, self._followed = EMPTY_ROOM, Followed()
        self._person, self._people = 0, dict[int, int]()
        self._bystanders: tuple[Vec3, ...] = ()
        self._feeling: tuple[float | None, float | None] = None, None
        self._phase: str | None = None
        self._timeline, self._end = [(0.0, _State())], 0.0
        self._smiles: Counter[int] = Counter()
        self._character_smiles = 0

    def observe(self, step: Step) -> None:
        before, smiles, answers = self._followed, 0, 0
        for output in step.outputs:
            match output:
                case World():
                    self._world = output
                case Followed():
                    self._followed = output
                case Emotion():
                    self._feeling = round(output.valence, 3), round(output.arousal, 3)
                case Phase():
                    self._phase = output.phase
                case Cue(cue="smile"):
                    smiles += 1
                case SentBlock(source="face.smile"):
                    answers += 1
        self._identify(before)
        state, self._end = self._state(), step.t
        if state != self._timeline[-1][1]:
            self._timeline.append((step.t, state))
        if state.phase != "paused":
            self._smiles[self._person] += smiles
            self._character_smiles += answers

    def samples(self, block: int) -> list[SampleRow]:
        """Return the time series: a row for each change, and one at the end."""
        return self._series(self._participant(), block)

    def measures(self) -> Measures:
        person = self._participant()
        spans = _spans(self._series(person))
        placed = _distances(spans)
        faced = [(row.smiling, seconds) for row, seconds in spans if row.smiling is not None]
        turned = [(row.facing, seconds) for row, seconds in spans if row.facing is not None]
        return Measures(
            _total(spans),
            round(_mean(placed), 3) if placed else None,
            min((metres for metres, _ in placed), default=None),
            _total([span for span in faced if span[0]]) if faced else None,
            self._smiles[person] if faced or self._smiles[person] else None,
            self._character_smiles,
            _total(placed),
            _total(faced),
            self.partner_changes,
            _total([span for span in turned if span[0]]) if turned else None,
            _total(turned),
        )

    def _identify(self, before: Followed) -> None:
        """Decide which person is being followed.

        Whoever is found after a loss is the same person, unless a bystander stood in that place.
        """
        number, partner = self._followed.person, self._world.partner
        if number is None or partner is None:
            return
        if number not in self._people:
            stood_by = any(math.dist(partner.position, each) < SAME_PLACE_METRES for each in self._bystanders)
            is_other = bool(self._people) and (before.person is not None or stood_by)
            self._people[number] = max(self._people.values()) + 1 if is_other else self._person
        self.partner_changes += self._people[number] != self._person
        self._person = self._people[number]
        if self._followed.placed:
            self._bystanders = self._world.others

    def _state(self) -> _State:
        partner, followed = self._world.partner, self._followed
        metres = round(distance(partner.position), 3) if partner and followed.placed else None
        smiling = partner.smiling if partner and followed.face else None
        phase = "paused" if self.paused else self._phase
        return _State(self._person, metres, smiling, *self._feeling, phase, followed.facing if partner else None)

    def _participant(self) -> int:
        if not self.partner_changes:
            return 0
        placed = {person: _distances(_spans(self._series(person))) for person in self._people.values()}
        times = [_total(spans) for spans in placed.values()]
        least = min(LEAST_SHARE * sum(times), max(times))
        followed = [person for person, spans in placed.items() if spans and _total(spans) >= least]
        return min(followed, key=lambda person: _mean(placed[person]), default=0)

    def _series(self, person: int, block: int = 0) -> list[SampleRow]:
        # Of several steps at one moment, the last stands.
        states = dict([*self._timeline, (self._end, self._timeline[-1][1])])
        shown = {
            t: each if each.person == person else each._replace(metres=None, smiling=None, facing=None)
            for t, each in states.items()
        }
        return [SampleRow(block, t, *state[1:]) for t, state in shown.items()]


def _spans(series: list[SampleRow]) -> list[tuple[SampleRow, float]]:
    """Return each sample outside a pause, with the seconds for which it holds."""
    return [(row, following.t - row.t) for row, following in pairwise(series) if row.phase != "paused"]


def _distances(spans: list[tuple[SampleRow, float]]) -> list[tuple[float, float]]:
    return [(row.distance, seconds) for row, seconds in spans if row.distance is not None]


def _total(spans: Sequence[tuple[object, float]]) -> float:
    return round(math.fsum(seconds for _, seconds in spans), 3)


def _mean(spans: Sequence[tuple[float, float]]) -> float:
    return fmean([value for value, _ in spans], [seconds for _, seconds in spans])
