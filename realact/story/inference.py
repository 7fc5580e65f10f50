"""Infers a character's personality and emotions from the meanings of their body language.

Su et al. (2007) accumulate the adjectives and take the most frequent. The arithmetic here is a stand-in for theirs.
"""

import math
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from realact.character.affect import BasicEmotion
from realact.character.personality import Personality
from realact.messages.style import Catalogue
from realact.motion.stances import ARM_POSTURES
from realact.story.lexicon import OCEAN, Lexicon, Meaning

DILUTION = 0.25
"""A trait is its pulls over 1 + this times the votes, so a long part is no more extreme than a short one."""
FADING = 0.6
"""What is left of the other emotions after each whole vote for one."""
LEVEL_PER_VOTE = 0.6
FAINTEST_LEVEL = 0.1
SUITS_ABOVE, FEWEST_ADAPTORS = 0.2, 2


@dataclass(frozen=True, slots=True)
class Evidence:
    """One phrase, which may mean any of `meanings`. A negative `weight` says that it is not so.

    It comes before the step of index `step` in its `scene`. A cast list's has no scene.
    """

    line: int
    meanings: tuple[str, ...]
    weight: float
    scene: int | None = None
    step: int = 0


class Inference:
    """Infers one character's traits and emotions.

    Each phrase has one vote, shared among its meanings by how often each recurs in this character's part.
    """

    def __init__(self, evidence: Sequence[Evidence], meanings: Mapping[str, Meaning]) -> None:
        self._meanings = meanings
        frequency: defaultdict[str, float] = defaultdict(float)
        for each in evidence:
            for name in each.meanings:
                frequency[name] += abs(each.weight) / len(each.meanings)
        self._votes: list[tuple[Evidence, dict[str, float]]] = []
        self._totals: defaultdict[str, float] = defaultdict(float)
        for each in evidence:
            among = math.fsum(frequency[name] ** 2 for name in each.meanings)
            votes = {name: each.weight * frequency[name] ** 2 / among for name in each.meanings}
            self._votes.append((each, votes))
            for name, vote in votes.items():
                self._totals[name] += vote

    @property
    def meanings(self) -> list[str]:
        """The meanings that the evidence supports, the most frequent first."""
        return sorted((name for name, total in self._totals.items() if total > 0), key=lambda name: -self._totals[name])

    @property
    def traits(self) -> list[float]:
        scale = 1 + DILUTION * math.fsum(map(abs, self._totals.values()))
        pulls = [[total * pull for pull in self._meanings[name].pulls] for name, total in self._totals.items()]
        return [
            round(math.tanh(math.fsum(each[trait] for each in pulls) / scale), 2) + 0 for trait in range(len(OCEAN))
        ]

    def feelings(self) -> Iterator[tuple[Evidence, BasicEmotion, float]]:
        """Yield the strongest emotion after each phrase that shows one. Every scene begins afresh."""
        felt: defaultdict[BasicEmotion, float] = defaultdict(float)
        scene = None
        for evidence, votes in self._votes:
            if evidence.scene != scene:
                scene = evidence.scene
                felt.clear()
            if scene is None or evidence.weight < 0:
                continue
            shown = [
                (each.emotion, vote * each.level)
                for name, vote in votes.items()
                if (each := self._meanings[name]).emotion
            ]
            for emotion, amount in shown:
                for other in felt.keys() - {emotion}:
                    felt[other] *= FADING**amount
                felt[emotion] += amount
            if shown:
                strongest = max(felt, key=felt.__getitem__)
                if (level := round(1 - math.exp(-LEVEL_PER_VOTE * felt[strongest]), 2)) >= FAINTEST_LEVEL:
                    yield evidence, strongest, level


def habits_of(personality: Personality, lexicon: Lexicon, catalogue: Catalogue) -> tuple[str, ...]:
    """Return the gestures that say nothing or suit the personality. A warm man never idly folds his arms."""
    fits: dict[str, float] = {}
    for action in lexicon.actions.values():
        pulls = [zip(lexicon.meanings[name].pulls, personality.ocean, strict=True) for name in action.means]
        fit = math.fsum(pull * trait for each in pulls for pull, trait in each) / max(1, len(pulls))
        for lexeme in action.gesture, *(ARM_POSTURES.get(each, "") for each in action.posture):
            fits.setdefault(lexeme, fit)
    adaptors = [lexeme for lexeme, info in catalogue.items() if info.kind == "self_adaptor"]
    kept = sorted(adaptors, key=lambda lexeme: -fits.get(lexeme, 0.0))[:FEWEST_ADAPTORS]
    return tuple(
        lexeme
        for lexeme, info in catalogue.items()
        if lexeme in kept or info.parts == ("legs",) or (fits.get(lexeme, 1.0) > SUITS_ABOVE and not info.spacious)
    )
