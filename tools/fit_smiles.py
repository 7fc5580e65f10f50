"""Fits the smile model, and scores it on photos that it was not fitted on. Needs scikit-learn.

The photos are from the MPLab GENKI-4K Dataset, collected and labelled by the Machine Perception Laboratory,
UC San Diego. Nearly every one shows a different person. A face that is not found counts as wrong.
"""

import numpy as np
from fit_shared import Photo, as_classifier, parse_arguments, read_photos
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold
from sklearn.preprocessing import StandardScaler

from realact.sensors.vision.classifier import FITTED, Classifier
from realact.sensors.vision.faces import FaceLandmarks, judge_smile
from realact.sensors.vision.stills import face_views

LOOSENESS = 0.004


def fit(photos: list[Photo[FaceLandmarks]]) -> Classifier:
    features = np.array([view.features for photo in photos for view in photo.views])
    smiles = [photo.label == "smile" for photo in photos for _ in photo.views]
    scaler = StandardScaler().fit(features)
    model = LogisticRegression(C=LOOSENESS, max_iter=500).fit(scaler.transform(features), smiles)
    # The first class, no smile, keeps a logit of zero.
    return as_classifier(scaler, [model.coef_.T * (0, 1)], [model.intercept_ * (0, 1)])


def is_right(label: str, views: list[FaceLandmarks], classifier: Classifier) -> bool:
    return bool(views) and (judge_smile(views, classifier) >= 0.5) == (label == "smile")


def main() -> None:
    arguments = parse_arguments(__doc__, "smile")
    photos = read_photos(arguments.folder, arguments.cache, face_views)
    as_photo, at_one_look = [], []
    folds = StratifiedKFold(10, shuffle=True, random_state=0).split(photos, [photo.label for photo in photos])
    for known, held_out in folds:
        classifier = fit([photos[index] for index in known])
        as_photo += [is_right(photos[index].label, photos[index].views, classifier) for index in held_out]
        at_one_look += [is_right(photos[index].label, photos[index].views[:1], classifier) for index in held_out]
    print(f"{len(photos)} photos; a face was found in {np.mean([bool(photo.views) for photo in photos]):.1%}")
    print(f"held out, 10 folds: {np.mean(as_photo):.1%} right (target 93%)")
    print(f"the same from one look, as in video: {np.mean(at_one_look):.1%}")
    if arguments.write:
        fit(photos).write(FITTED / "smiles.npz")


if __name__ == "__main__":
    main()
