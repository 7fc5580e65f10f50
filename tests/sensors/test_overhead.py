"""Mostly on drawn pictures: a tiled floor with sensor noise, and people as discs with shadows."""

import math

import cv2
import numpy as np
import pytest
from sensor_harness import played

from realact.engine.scenarios.focus import interest
from realact.sensors.overhead import OverheadTracker
from realact.sensors.settings import SensorSettings

WIDTH, HEIGHT = 320, 240
PIXELS_PER_METRE = 200 / math.tan(math.radians(45)) / (3.5 - 1.1)
KEYS = {"height": 3.5, "forward": 2.0, "field_of_view": 90}
RANDOM = np.random.default_rng(0)
FLOOR = cv2.resize(RANDOM.uniform(120, 150, (12, 16, 1)), (WIDTH, HEIGHT), interpolation=0)[..., None] * (0.9, 1, 1.1)
GRAIN = RANDOM.normal(0, 4, (7, HEIGHT, WIDTH, 3))


def picture(number, *people, light=1.0, radius=0.22):
    """The top of the picture is away from the screen."""
    image = FLOOR.copy()
    for x, z in people:
        centre = round(WIDTH / 2 - x * PIXELS_PER_METRE), round(HEIGHT / 2 - (z - 2) * PIXELS_PER_METRE)
        image[centre[1] - 10 : centre[1] + 10, centre[0] : centre[0] + 60] *= 0.72
        cv2.circle(image, centre, round(radius * PIXELS_PER_METRE), (90, 40, 30), -1)
    return (image * light + GRAIN[number % 7]).clip(0, 255).astype(np.uint8)


def watch(pictures, seconds=0.1):
    tracker = OverheadTracker(SensorSettings(address="overhead", **KEYS))
    frames = [tracker.look(image, n * seconds, interest("room")) for n, image in enumerate(pictures)]
    return [{body.track: body.position for body in frame.bodies} if frame else {} for frame in frames]


def test_two_who_pass_each_other_keep_their_tracks_and_shadows_do_not_move_them():
    walk = [picture(n, (n / 10 - 1, 1.5), (1 - n / 10, 2.6)) for n in range(21)]
    seen = watch([picture(0), *walk, picture(1)])
    assert seen[0] == seen[-1] == {} and len({track for bodies in seen for track in bodies}) == 2
    assert sorted(seen[-2].values()) == [pytest.approx(at, abs=0.04) for at in [(-1, 1.6, 2.6), (1, 1.6, 1.5)]]


def test_changing_light_and_small_things_are_nobody():
    lights = [1, 1, 1.4, 1.4, 0.5, 0.5, 1]
    assert not any(watch([picture(0), *(picture(n, (0, 2), light=x, radius=0.08) for n, x in enumerate(lights))]))


def test_somebody_who_sways_stays_and_a_bag_fades_into_the_floor():
    seen = watch([picture(0), *(picture(n, (0.8 + 0.03 * (n % 2), 2), (-0.8, 2)) for n in range(50))], seconds=2)
    assert len(seen[20]) == 2 and [round(head[0], 1) for head in seen[-1].values()] == [0.8]


def test_a_video_stands_in_for_the_camera(tmp_path):
    video = cv2.VideoWriter(str(tmp_path / "top.avi"), cv2.VideoWriter.fourcc(*"MJPG"), 10, (WIDTH, HEIGHT))
    for n in range(10):
        video.write(picture(n, *[(0.5, 3 - n / 10)][:n]))
    video.release()
    last = played(f"overhead:{tmp_path / 'top.avi'}", **KEYS)[-1]
    assert (last.sensor, last.bodies[0].position) == ("top.avi", pytest.approx((0.5, 1.6, 2.1), abs=0.04))


def test_a_real_rooms_three_visits_are_found_from_a_slant(data):
    frames = played(f"overhead:{data / 'video/room_visits_a.mp4'}", height=2.5, tilt=-35)
    seen = np.array([frame.time for frame in frames if frame.bodies])
    assert seen[0] > 5 and (np.diff(seen) > 2).sum() == 2
