"""Helpers for fit_throws.py and fit_smiles.py that read labelled photos and turn a model into a Classifier."""

import argparse
import csv
import pickle
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Generic, TypeVar

import numpy as np
from sklearn.preprocessing import StandardScaler

from realact.base.progress import track
from realact.sensors.vision.classifier import Classifier
from realact.sensors.vision.files import read_photo
from realact.sensors.vision.nets import Floats, Image

T = TypeVar("T")
DATA = Path(__file__).resolve().parents[2] / "shared" / "data"


@dataclass(frozen=True, slots=True)
class Photo(Generic[T]):
    file: str
    label: str
    views: list[T]


def parse_arguments(description: str | None, folder: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=description, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=DATA / folder, help="photos and their labels.csv")
    parser.add_argument("--cache", type=Path, help="keep the landmarks in this file between runs")
    parser.add_argument("--write", action="store_true", help="replace the numbers that RealAct ships")
    return parser.parse_args()


def read_photos(folder: Path, cache: Path | None, views: Callable[[Image], list[T]]) -> list[Photo[T]]:
    if cache and cache.exists():
        return list(pickle.loads(cache.read_bytes()))
    rows = list(csv.DictReader((folder / "labels.csv").read_text().splitlines()))
    photos = [
        Photo(row["file"], row["label"], views(read_photo(folder / row["file"]))) for row in track(rows, "photos")
    ]
    if cache:
        cache.write_bytes(pickle.dumps(photos))
    return photos


def as_classifier(scaler: StandardScaler, weights: Sequence[Floats], biases: Sequence[Floats]) -> Classifier:
    """Folds the scaling of the features into the first layer."""
    first = weights[0] / scaler.scale_[:, None]
    weights, biases = [first, *weights[1:]], [biases[0] - scaler.mean_ @ first, *biases[1:]]
    return Classifier(tuple(np.vstack(layer) for layer in zip(weights, biases, strict=True)))
