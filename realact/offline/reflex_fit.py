"""Fits a reflex tree to observed people with C4.5 (Quinlan 1993), at the settings that Weka's J48 has by default.

It splits by gain ratio, with Release 8's charge for choosing a threshold, keeps two people to a leaf, and prunes
by the pessimistic error at 25% confidence, replacing and raising subtrees.
"""

import math
from dataclasses import dataclass
from statistics import NormalDist
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from realact.character.personality import TRAITS
from realact.character.reflex_tree import REACTIONS, Split, Tree

CONFIDENCE = 0.25
SMALLEST_LEAF = 2
DEEPEST = 12
FOLDS = 10
# With few people, one deal of the folds says little. It is repeated until about this many have been judged.
ENOUGH_JUDGED, MOST_REPEATS = 2000, 10

_Z = NormalDist().inv_cdf(1 - CONFIDENCE)
_SIMPLER_WINS_WITHIN = 0.1


@dataclass(frozen=True, slots=True)
class ObservedPeople:
    """The training data: each person's five `scores` from 0 to 100, and the index in REACTIONS of what they did."""

    scores: NDArray[np.float64]
    reactions: NDArray[np.int64]

    def __len__(self) -> int:
        return len(self.reactions)

    def __getitem__(self, chosen: NDArray[np.bool_]) -> "ObservedPeople":
        return ObservedPeople(self.scores[chosen], self.reactions[chosen])

    def counts(self) -> NDArray[np.int64]:
        return np.bincount(self.reactions, minlength=len(REACTIONS))

    def divided(self, trait: str, above: float) -> tuple["ObservedPeople", "ObservedPeople"]:
        """Split the people into those who score above a threshold on a trait, and the rest."""
        high = self.scores[:, TRAITS.index(trait)] > above
        return self[high], self[~high]


class _Cut(NamedTuple):
    ratio: float
    gain: float
    trait: str
    above: float


def fit(people: ObservedPeople) -> Tree:
    return _pruned(_grown(people, DEEPEST), people)


def count_right(tree: Tree, people: ObservedPeople) -> int:
    if not isinstance(tree, Split):
        return int(people.counts()[REACTIONS.index(tree)])
    high, low = people.divided(tree.trait, tree.above)
    return count_right(tree.high, high) + count_right(tree.low, low)


def cross_validate(people: ObservedPeople, seed: int = 0) -> float:
    """Return the accuracy of stratified cross-validation: the share of held-out people who are predicted right."""
    random, right = np.random.default_rng(seed), 0
    repeats = min(MOST_REPEATS, math.ceil(ENOUGH_JUDGED / len(people)))
    for _ in range(repeats):
        dealt = np.lexsort((random.random(len(people)), people.reactions))
        folds = np.argsort(dealt) % FOLDS
        right += sum(count_right(fit(people[folds != fold]), people[folds == fold]) for fold in np.unique(folds))
    return right / (repeats * len(people))


def _grown(people: ObservedPeople, depth: int) -> Tree:
    leaf = _leaf(people)
    cuts = [cut for trait in TRAITS if depth and (cut := _best_cut(people, trait))]
    if not cuts:
        return leaf
    average = sum(cut.gain for cut in cuts) / len(cuts)
    _, _, trait, above = max((cut for cut in cuts if cut.gain >= average - 1e-3), key=lambda cut: cut.ratio)
    high, low = (_grown(part, depth - 1) for part in people.divided(trait, above))
    tree = Split.model_validate({"trait": trait, "above": above, "high": high, "low": low})
    return tree if count_right(tree, people) > count_right(leaf, people) else leaf


def _best_cut(people: ObservedPeople, trait: str) -> _Cut | None:
    """Return the threshold with the most gain, or None if that is less than the penalty for choosing among many."""
    count, column = len(people), people.scores[:, TRAITS.index(trait)]
    order = column.argsort()
    scores, below = column[order], np.eye(len(REACTIONS))[people.reactions[order]].cumsum(0)
    fewest = min(25, max(SMALLEST_LEAF, 0.1 * count / len(REACTIONS)))
    sizes = np.arange(1, count)
    (places,) = np.nonzero((scores[1:] > scores[:-1]) & (sizes >= fewest) & (count - sizes >= fewest))
    if not len(places):
        return None
    gains = _bits(below[-1]) - _bits(below[places]) - _bits(below[-1] - below[places])
    best = places[gains.argmax()]
    gain = float(gains.max() - math.log2(len(places))) / count
    spread = float(_bits(np.array([best + 1.0, count - best - 1.0]))) / count
    # C4.5 keeps the highest score that somebody had on the low side.
    return _Cut(gain / spread, gain, trait, float(scores[best])) if gain > 1e-9 else None


def _bits(counts: NDArray[np.float64]) -> NDArray[np.float64]:
    """The entropy of each row of counts, times their sum."""
    total = counts.sum(-1)
    bits: NDArray[np.float64] = total * np.log2(total) - (counts * np.log2(np.maximum(counts, 1))).sum(-1)
    return bits


def _leaf(people: ObservedPeople) -> Tree:
    return REACTIONS[people.counts().argmax()]


def _pruned(tree: Tree, people: ObservedPeople) -> Tree:
    if not isinstance(tree, Split):
        return _leaf(people) if len(people) else tree
    high, low = people.divided(tree.trait, tree.above)
    tree = tree.model_copy(update={"high": _pruned(tree.high, high), "low": _pruned(tree.low, low)})
    busier = tree.high if len(high) > len(low) else tree.low
    as_it_is, as_a_leaf, raised = (_expected_errors(each, people) for each in (tree, _leaf(people), busier))
    if as_a_leaf <= min(as_it_is, raised) + _SIMPLER_WINS_WITHIN:
        return _leaf(people)
    return _pruned(busier, people) if raised <= as_it_is + _SIMPLER_WINS_WITHIN else tree


def _expected_errors(tree: Tree, people: ObservedPeople) -> float:
    """Return the tree's pessimistic error count, with each leaf predicting its commonest reaction."""
    if isinstance(tree, Split):
        high, low = people.divided(tree.trait, tree.above)
        return _expected_errors(tree.high, high) + _expected_errors(tree.low, low)
    return pessimistic_errors(len(people), len(people) - int(people.counts().max()))


def pessimistic_errors(count: int, errors: int) -> float:
    """Return the upper confidence limit on how many of `count` a leaf gets wrong, having got `errors` wrong."""
    if errors == 0:
        return count and count * (1 - math.pow(CONFIDENCE, 1 / count))
    rate, square = (errors + 0.5) / count, _Z * _Z / count
    margin = math.sqrt(square * (rate * (1 - rate) + square / 4))
    return count * (rate + square / 2 + margin) / (1 + square)


def describe_fit(tree: Tree, people: ObservedPeople, scale: str) -> list[str]:
    """Return sentences on whom the tree was fitted to, and how accurate it is."""
    counts = people.counts()
    seen = ", ".join(f"{count} {reaction}" for count, reaction in zip(counts, REACTIONS, strict=True))
    return [
        f"Fitted with C4.5 to {len(people)} people ({seen}), scored {scale}.",
        f"Right for {count_right(tree, people)} of those {len(people)}.",
        f"Cross-validated accuracy: {cross_validate(people):.0%}. "
        f"Always guessing the commonest reaction: {counts.max() / len(people):.0%}.",
    ]
