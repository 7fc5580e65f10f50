"""The small networks that tools/fit_throws.py and tools/fit_smiles.py fit on top of the landmarks."""

from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Self

import numpy as np

from realact.sensors.vision.nets import Floats

FITTED = Path(__file__).parent / "fitted"


@dataclass(frozen=True, slots=True)
class Classifier:
    """A network of dense layers, with ReLU between them and softmax after. A layer's last row is its bias."""

    layers: tuple[Floats, ...]

    @classmethod
    def read(cls, path: Path) -> Self:
        with np.load(path) as stored:
            return cls(tuple(stored.values()))

    def write(self, path: Path) -> None:
        np.savez_compressed(path, *(layer.astype(np.float32) for layer in self.layers))

    def chances(self, features: Floats) -> Floats:
        """Return the probability of each class, for one row of features or for many."""
        values = features
        for layer in self.layers[:-1]:
            values = np.maximum(values @ layer[:-1] + layer[-1], 0)
        logits = values @ self.layers[-1][:-1] + self.layers[-1][-1]
        odds = np.exp(logits - logits.max(axis=-1, keepdims=True))
        chances: Floats = odds / odds.sum(axis=-1, keepdims=True)
        return chances


@cache
def fitted(name: str) -> Classifier:
    return Classifier.read(FITTED / f"{name}.npz")


def spans(points: Floats) -> Floats:
    """Return the pairwise distances of (..., N, D) points, which describe a shape however it is placed or mirrored."""
    first, second = _pairs(points.shape[-2])
    distances: Floats = np.linalg.norm(points[..., first, :] - points[..., second, :], axis=-1)
    return distances


@cache
def _pairs(count: int) -> tuple[np.ndarray, ...]:
    return np.triu_indices(count, 1)
