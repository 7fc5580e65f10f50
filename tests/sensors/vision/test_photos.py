"""These photos helped to fit the classifiers, so this guards the wiring; the fitting scripts measure accuracy."""

import csv

import cv2
import pytest
from sensor_harness import played

from realact.messages.sensing import Face, Hand, Unseen
from realact.sensors.vision.faces import FaceReader
from realact.sensors.vision.hands import HandReader
from realact.sensors.vision.nets import Crop


def sample(folder, step):
    rows = list(csv.DictReader((folder / "labels.csv").read_text().splitlines()))
    return [(folder / row["file"], row["label"]) for row in rows[::step]]


def shape(path):
    (frame,) = played(path)
    return next((body.right_hand.shape for body in frame.bodies if isinstance(body.right_hand, Hand)), None) or "none"


def smiles(path):
    (frame,) = played(path)
    return any(isinstance(body.face, Face) and body.face.smile >= 0.5 for body in frame.bodies)


def test_throws_are_named_and_other_shapes_are_not(data):
    right = [shape(path) == label for path, label in sample(data / "rps", 33)]
    assert sum(right) >= 0.8 * len(right)


def test_smiles_are_told_from_other_faces(data):
    right = [smiles(path) == (label == "smile") for path, label in sample(data / "smile", 50)]
    assert sum(right) >= 0.85 * len(right)


def test_a_large_grey_upside_down_photo_still_shows_its_throw(data, tmp_path):
    grey = cv2.imread(str(data / "rps/hagrid/scissors_peace_00.jpg"), cv2.IMREAD_GRAYSCALE)
    cv2.imwrite(str(tmp_path / "big.png"), cv2.resize(grey[::-1], (3000, 3000)))
    assert shape(tmp_path / "big.png") == "scissors"


def test_a_standing_person_throws_with_the_raised_hand_only(data, tmp_path):
    video = cv2.VideoCapture(str(data / "video/sign_yes.mkv"))
    images = [video.read()[1] for _ in range(31)]
    for name, image in ("hanging.png", images[-1][:, 250:]), ("raised.png", images[-1]):
        cv2.imwrite(str(tmp_path / name), image)
    assert (shape(tmp_path / "hanging.png"), shape(tmp_path / "raised.png")) == ("none", "rock")


def test_with_face_input_off_a_face_is_not_examined(data):
    (frame,) = played(data / "rps/hagrid/rock_fist_00.jpg", face=False)
    assert [body.face for body in frame.bodies] == [Unseen.NOT_EXAMINED]


@pytest.mark.parametrize("mirror", [1, -1])
def test_the_readers_take_a_kinects_colour_image_and_a_rough_hint(data, mirror):
    video = cv2.VideoCapture(str(data / "video/wave_close.mp4"))
    video.set(cv2.CAP_PROP_POS_FRAMES, 36)
    image = cv2.cvtColor(video.read()[1][:, ::mirror].copy(), cv2.COLOR_BGR2BGRA)
    hand, face, wall = (Crop(427 + mirror * x, y, 260) for x, y in ((-165, 200), (175, 180), (-320, 60)))
    assert HandReader().read(image, hand).shape == "paper"
    assert FaceReader().read(image, face).smile > 0.5
    assert FaceReader().read(image, wall) is None
