"""Fits head direction to the face mesh, and scores it on people whom it was not fitted on.

The photos and their labels are from the Pointing'04 Head Pose Image Database (Gourier, Hall and Crowley, INRIA)
and the MPLab GENKI-4K Dataset (UC San Diego). A face that is not found counts as looking straight ahead.
"""

import argparse
import csv
import pickle
from pathlib import Path

import numpy as np

from realact.base.progress import track
from realact.sensors.vision.files import read_photo
from realact.sensors.vision.head_direction import WEIGHTS, from_mesh, mesh_features
from realact.sensors.vision.nets import Floats
from realact.sensors.vision.stills import face_views

DATA = Path(__file__).resolve().parents[2] / "shared" / "data" / "head-pose"
RIDGE, SMALL_ERROR, FOLDS = 0.1, 2.0, 5


def fit(meshes: list[list[Floats]], angles: Floats) -> Floats:
    """Fit a ridge regression, reweighted toward the least absolute error, since some labels are far off."""
    views = [(mesh_features(points), label) for each, label in zip(meshes, angles, strict=True) for points in each]
    features = np.array([row for (row, _, _), _ in views])
    targets = np.array([(mirror * yaw, pitch) for (_, mirror, _), (yaw, pitch) in views])
    penalty = np.diag([RIDGE] * (features.shape[1] - 1) + [0.0])
    columns = []
    for target in targets.T:
        trust = np.ones(len(target))
        for _ in range(5):
            weighted = features.T * (trust / trust.mean())
            column = np.linalg.solve(weighted @ features + penalty, weighted @ target)
            trust = 1 / np.maximum(abs(features @ column - target), SMALL_ERROR)
        columns.append(column)
    return np.column_stack(columns)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", nargs="?", type=Path, default=DATA, help="photos and their labels.csv")
    parser.add_argument("--cache", type=Path, help="keep the landmarks in this file between runs")
    parser.add_argument("--write", action="store_true", help="replace the numbers that RealAct ships")
    arguments = parser.parse_args()
    rows = list(csv.DictReader((arguments.folder / "labels.csv").read_text().splitlines()))
    if arguments.cache and arguments.cache.exists():
        meshes = pickle.loads(arguments.cache.read_bytes())
    else:
        photos = (read_photo(arguments.folder / row["file"]) for row in track(rows, "photos"))
        meshes = [[view.points for view in face_views(photo)] for photo in photos]
        if arguments.cache:
            arguments.cache.write_bytes(pickle.dumps(meshes))
    angles = np.array([(float(row["yaw"]), float(row["pitch"])) for row in rows])
    people = [row["person"] or row["file"] for row in rows]
    folds = np.unique(people, return_inverse=True)[1] % FOLDS
    found = np.zeros((2, len(rows), 2))
    for fold in range(FOLDS):
        weights = fit([meshes[index] for index in np.flatnonzero(folds != fold)], angles[folds != fold])
        for index in np.flatnonzero(folds == fold):
            for way, views in enumerate((meshes[index], meshes[index][:1]) if meshes[index] else ()):
                direction = from_mesh(views, weights)
                found[way, index] = direction.yaw, direction.pitch
    as_photo, at_one_look = abs(found - angles).mean(axis=1)
    print(f"{len(rows)} photos; a face was found in {np.mean([bool(each) for each in meshes]):.1%}")
    print(f"mean error, people held out: yaw {as_photo[0]:.2f} (target 5), pitch {as_photo[1]:.2f} (target 8.5)")
    print(f"the same from one look, as in video: yaw {at_one_look[0]:.2f}, pitch {at_one_look[1]:.2f}")
    if arguments.write:
        np.save(WEIGHTS, fit(meshes, angles))


if __name__ == "__main__":
    main()
