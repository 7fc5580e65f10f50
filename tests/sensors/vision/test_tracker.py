from collections import Counter
from itertools import islice

import cv2
import numpy as np
import pytest

from realact.engine.scenarios.focus import interest
from realact.messages.sensing import JOINTS, Face, Hand, Unseen
from realact.sensors.vision.files import Video
from realact.sensors.vision.nets import Net
from realact.sensors.vision.settings import CameraSettings
from realact.sensors.vision.tracker import Tracker


@pytest.fixture
def pictures(data):
    return lambda name, *span: [image for _, image in islice(Video(data / "video" / name), *span)]


@pytest.fixture
def runs(monkeypatch):
    """How often each model has run."""
    counts, run = Counter(), Net.run
    monkeypatch.setattr(Net, "run", lambda net, square: counts.update([net.name]) or run(net, square))
    return counts


def track(images, focus="everything", rate=30, face=True, partner=(), **keys):
    tracker = Tracker("camera", CameraSettings(**keys), face=face)
    frames = (tracker.look(image, number / rate, interest(focus, partner)) for number, image in enumerate(images))
    return [frame for frame in frames if frame]


def bodies(frames):
    return [body for frame in frames for body in frame.bodies]


def test_a_raised_right_hand_is_to_the_characters_left_and_above_its_elbow(pictures):
    (body,) = bodies(track(pictures("sign_yes.mkv", 30, 31)))
    joints = body.joints
    assert set(joints) <= set(JOINTS)
    assert joints["right_shoulder"][0] - joints["left_shoulder"][0] == pytest.approx(0.33, abs=0.07)
    assert joints["right_hand"][1] > joints["right_elbow"][1] > joints["left_hand"][1]
    assert "left_foot" not in joints
    assert (body.right_hand.shape, body.left_hand) == ("rock", Unseen.ABSENT)


@pytest.mark.parametrize(
    ("keys", "mount"),
    [({"mirrored": True}, lambda image: image[:, ::-1]), ({"rotate": 90}, np.rot90)],
    ids=["mirrored", "on its side"],
)
def test_how_the_camera_is_mounted_changes_nothing(pictures, keys, mount):
    images = pictures("sign_yes.mkv", 30, 32)
    assert track([mount(image).copy() for image in images], **keys) == track(images)


def test_the_placement_moves_everybody(pictures):
    images = pictures("sign_yes.mkv", 1)
    (level,), (moved,) = bodies(track(images, height=0.0)), bodies(track(images, height=2.0, offset=0.5))
    assert np.subtract(moved.position, level.position) == pytest.approx((0.5, 2.0, 0.0), abs=1e-3)


def test_somebody_half_the_size_is_twice_as_far(pictures):
    (near,) = pictures("sign_yes.mkv", 1)
    far = cv2.copyMakeBorder(cv2.resize(near, (320, 240)), 120, 120, 160, 160, cv2.BORDER_CONSTANT)
    near_z, far_z = (bodies(track([image] * 3, rate=2))[-1].position[2] for image in (near, far))
    assert far_z / near_z == pytest.approx(2, rel=0.12)


@pytest.mark.parametrize("face", [True, False])
@pytest.mark.parametrize("metres", [0.5, 0.7])
def test_head_and_shoulders_at_a_laptop_are_not_too_close(pictures, metres, face):
    """This man's eye corners are 48 pixels apart, and an adult's 9 cm. The lens spans 65 degrees."""
    zoom = 400 / np.tan(np.radians(65 / 2)) * 0.09 / metres / 48
    onto = np.array([[zoom, 0, 320 - 247 * zoom], [0, zoom, 200 - 92 * zoom]])
    images = [
        cv2.warpAffine(image, onto, (640, 480), borderMode=cv2.BORDER_REPLICATE) for image in pictures("face_a.mp4", 4)
    ]
    distances = [body.position[2] for body in bodies(track(images, "greeting", rate=2, face=face))]
    assert len(distances) == 4
    assert max(0.46, 0.85 * metres) < min(distances) <= max(distances) < 1.3 * metres


def test_two_people_keep_their_tracks_and_only_the_partner_is_read_closely(pictures):
    frames = track(pictures("two_faces.mp4", 36), "greeting", rate=12, partner=(("camera", 2),))
    assert {(body.track, body.position[0] > 0) for body in bodies(frames)} == {(1, False), (2, True)}
    together = [frame for frame in frames if len(frame.bodies) == 2]
    assert len(together) > 15
    assert {body.track for body in bodies(together) if isinstance(body.face, Face)} == {2}


def test_every_face_is_read_while_an_answer_is_looked_for(pictures):
    seen = bodies(track(pictures("two_faces.mp4", 36), rate=12, partner=(("camera", 2),)))
    faces = [body for body in seen if isinstance(body.face, Face)]
    assert {body.track for body in faces} == {1, 2}
    assert not any(body.head_direction.rough for body in faces)


def test_people_caps_the_tracks(pictures):
    assert {body.track for body in bodies(track(pictures("two_faces.mp4", 15), rate=12, people=1))} == {1}


def test_a_track_survives_a_moment_out_of_sight(pictures):
    images = pictures("sign_yes.mkv", 0, 20, 2)
    frames = track([*images[:3], *[np.zeros_like(images[0])] * 5, *images[3:]], "standing", rate=10)
    assert any(not frame.bodies for frame in frames)
    assert [body.track for body in frames[-1].bodies] == [1]


def test_with_face_input_off_no_face_model_runs(pictures, runs):
    seen = bodies(track(pictures("wave_close.mp4", 8), face=False))
    assert {body.face for body in seen} == {Unseen.NOT_EXAMINED}
    assert not [name for name in runs if "face" in name]


def test_a_fist_is_read_in_every_second_picture_of_a_throw_and_seldom_otherwise(pictures):
    images = pictures("sign_yes.mkv", 25, 41)
    assert sum(isinstance(body.right_hand, Hand) for body in bodies(track(images, "throw"))) in (8, 9)
    assert sum(isinstance(body.right_hand, Hand) for body in bodies(track(images, "standing"))) <= len(images) / 3


def test_a_later_throw_is_read_at_once_too(pictures):
    tracker, read = Tracker("camera", CameraSettings(), face=False), []
    for number, image in enumerate(pictures("sign_yes.mkv", 20, 52)):
        frame = tracker.look(image, number / 30, interest("standing" if 5 <= number < 22 else "throw"))
        read.append(bool(frame) and isinstance(frame.bodies[0].right_hand, Hand))
    assert any(read[22:24])
    assert sum(read[24:]) == len(read[24:]) / 2


def test_a_hand_that_has_just_opened_is_read_in_every_picture_of_a_throw(data, pictures):
    (image,) = pictures("face_a.mp4", 1)
    image[110:, 30:190] = cv2.resize(cv2.imread(str(data / "rps/hagrid/scissors_peace_02.jpg")), (160, 160))
    shapes = [body.right_hand.shape for body in bodies(track([image] * 6, "throw"))]
    assert shapes == ["scissors"] * 6


def test_a_hand_is_found_though_its_arm_is_out_of_the_picture(data, pictures):
    (image,) = pictures("face_a.mp4", 1)
    hand = cv2.imread(str(data / "rps/hagrid/scissors_peace_02.jpg"))
    image[110:, 30:190] = cv2.resize(hand, (160, 160))
    shapes = [
        hand.shape
        for body in bodies(track([image] * 6, "throw"))
        for hand in (body.left_hand, body.right_hand)
        if isinstance(hand, Hand)
    ]
    assert shapes[-3:] == ["scissors"] * 3


def test_skipped_joints_are_not_examined_and_never_repeated(pictures, runs):
    seen = bodies(track(pictures("sign_yes.mkv", 25, 40), "throw"))
    posed = [body for body in seen if body.joints is not Unseen.NOT_EXAMINED]
    assert len(posed) == runs["pose_landmark_lite"] - 1 < len(seen) / 3


def test_an_empty_room_is_hardly_searched_though_the_camera_is_noisy(pictures, runs):
    (room,), random = pictures("room_empty.mp4", 1), np.random.default_rng(0)
    noisy = [cv2.add(room, random.normal(0, 5, room.shape), dtype=cv2.CV_8U) for _ in range(5)]
    assert not bodies(track(noisy * 30, "room"))
    assert runs["pose_detection"] == 1


def test_a_flickering_screen_stops_being_news(pictures, monkeypatch):
    (room,), searches = pictures("room_empty.mp4", 1), []
    lit = [cv2.rectangle(room.copy(), (20, 20), (120, 90), (level,) * 3, -1) for level in (0, 120, 240)]
    monkeypatch.setattr("realact.sensors.vision.poses.PoseReader.find", lambda *_, **__: searches.append(1) or [])
    track(lit * 200, "room", rate=10)
    assert 40 < len(searches) < 120
