"""Seeded random streams whose whole state is a name and a count, the same on every platform and Python."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import TypeVar

T = TypeVar("T")


@dataclass(slots=True)
class Dice:
    """A seeded stream of random numbers.

    Streams with different seeds are independent, so one controller's draws never shift another's.
    """

    seed: str
    draws: int = 0

    def uniform(self, low: float = 0.0, high: float = 1.0) -> float:
        self.draws += 1
        digest = blake2b(f"{self.seed}#{self.draws}".encode(), digest_size=6).digest()
        return low + (high - low) * int.from_bytes(digest) / 2**48

    def chance(self, probability: float) -> bool:
        return self.uniform() < probability

    def around(self, mean: float) -> float:
        """Return a random interval from half to one and a half times `mean`."""
        return self.uniform(0.5 * mean, 1.5 * mean)

    def choice(self, options: Sequence[T]) -> T:
        return options[int(self.uniform(0, len(options)))]

    def weighted(self, weights: Mapping[T, float]) -> T:
        left = self.uniform(0, sum(weights.values()))
        for option, weight in weights.items():
            left -= weight
            if left < 0:
                return option
        return max(weights, key=weights.__getitem__)
