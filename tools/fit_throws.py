"""Fits the throw classifier, and scores it on photos that it was not fitted on. Needs scikit-learn.

The photos and labels are from rps-cv (Julien de la Bruère-Terreault), Roboflow's Rock Paper Scissors SXSW, and
HaGRID (Kapitanov et al., SberDevices). A hand that is not found counts as wrong.
"""

import csv
import warnings
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path, PurePosixPath

import numpy as np
from fit_shared import DATA, Photo, as_classifier, parse_arguments, read_photos
from fit_throws_synthetic import graft_hands
from sklearn.exceptions import ConvergenceWarning
from sklearn.model_selection import StratifiedGroupKFold
from sklearn.neural_network import MLPClassifier
from sklearn.preprocessing import StandardScaler

from realact.messages.sensing import Throw
from realact.sensors.vision.classifier import FITTED, Classifier
from realact.sensors.vision.hands import SHAPES, HandLandmarks, judge_throw, shape_features
from realact.sensors.vision.nets import Image
from realact.sensors.vision.stills import LIKELY_HAND, face_views, hand_views

HandPhoto = Photo[HandLandmarks]

MORE_SHAPES = {"call", "dislike", "like", "mute", "ok", "one", "rock", "three"}
"""HaGRID's classes among the photos of thumbs that are plainly no throw. Its "rock" is the sign of the horns."""
GRAFTED_HANDS = 6500
OTHER_SHAPE_WEIGHT = 2
HIDDEN_UNITS, PENALTY, EPOCHS = 64, 0.1, 25


def views(image: Image) -> list[HandLandmarks]:
    faces = face_views(image)
    return hand_views(image, faces[0].crop if faces else None)


def more_shapes(folder: Path, cache: Path | None) -> list[HandPhoto]:
    rows = csv.DictReader((folder / "labels.csv").read_text().splitlines())
    kinds = {row["file"]: row["source_class"] for row in rows if row["source_class"] in MORE_SHAPES}
    photos = read_photos(folder, cache and cache.with_suffix(".more"), views)
    return [
        replace(each, file=f"hagrid/none_{kinds[each.file]}_{at}", label="none")
        for at, each in enumerate(photos)
        if each.file in kinds
    ]


def shape(photo: HandPhoto) -> Throw | None:
    return next((each for each in SHAPES if each == photo.label), None)


def source(photo: HandPhoto) -> str:
    return PurePosixPath(photo.file).parts[0]


def recording(photo: HandPhoto) -> str:
    """SXSW names the recording. rps-cv is one table top, and each HaGRID photo is of somebody else."""
    by_source = {"sxsw": kind(photo), "rpscv": "rpscv"}
    return by_source.get(source(photo), photo.file)


def kind(photo: HandPhoto) -> str:
    """The middle of the file's name: a recording in SXSW, and a gesture in HaGRID."""
    return "_".join(PurePosixPath(photo.file).stem.split("_")[1:-1]) or source(photo)


def fit(photos: list[HandPhoto]) -> Classifier:
    # Landmarks of what is hardly a hand say nothing of its label.
    clear = [
        (view.both, SHAPES.index(shape(photo)))
        for photo in photos
        for view in photo.views * (1 if shape(photo) else OTHER_SHAPE_WEIGHT)
        if view.presence > LIKELY_HAND
    ]
    real, real_shapes = map(np.array, zip(*clear, strict=True))
    grafted, grafted_shapes = graft_hands(real, GRAFTED_HANDS, np.random.default_rng(0))
    features = shape_features(np.concatenate([real, grafted])).astype(np.float32)
    scaler = StandardScaler().fit(features)
    model = MLPClassifier([HIDDEN_UNITS], alpha=PENALTY, max_iter=EPOCHS, learning_rate_init=5e-4, random_state=0)
    model.fit(scaler.transform(features), np.concatenate([real_shapes, grafted_shapes]))
    return as_classifier(scaler, model.coefs_, model.intercepts_)


def validate(title: str, photos: list[HandPhoto], group: Callable[[HandPhoto], str]) -> None:
    groups = [group(photo) for photo in photos]
    folds = StratifiedGroupKFold(min(5, len(set(groups)))).split(photos, [photo.label for photo in photos], groups)
    called: dict[str, Throw | None] = {}
    for known, held_out in folds:
        classifier = fit([photos[index] for index in known])
        for photo in (photos[index] for index in held_out):
            called[photo.file] = judge_throw(photo.views, classifier)[0] if photo.views else None

    def right(among: list[HandPhoto]) -> float:
        return float(np.mean([called[photo.file] == shape(photo) for photo in among]))

    throws, others = [photo for photo in photos if shape(photo)], [photo for photo in photos if not shape(photo)]
    sources = sorted(set(map(source, throws)))
    each = ", ".join(f"{name} {right([p for p in throws if source(p) == name]):.1%}" for name in sources)
    print(f"{title}:\n  {len(throws)} throws: {right(throws):.1%} right (target 92%); {each}")
    print(f"  {len(others)} other shapes: {1 - right(others):.1%} taken for a throw (target at most 6%)")


def main() -> None:
    arguments = parse_arguments(__doc__, "rps")
    warnings.simplefilter("ignore", ConvergenceWarning)  # Stopping early is meant.
    photos = read_photos(arguments.folder, arguments.cache, views)
    if arguments.folder == DATA / "rps":
        photos += more_shapes(DATA / "thumbs", arguments.cache)
    validate("People and recordings held out", photos, recording)
    validate("Recordings and whole gestures held out", photos, kind)
    validate("Whole sources held out", photos, source)
    if arguments.write:
        fit(photos).write(FITTED / "throws.npz")


if __name__ == "__main__":
    main()
