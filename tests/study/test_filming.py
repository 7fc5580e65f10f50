import cv2
import numpy as np
import pytest
from study_harness import SMALL, lab_of, written

from realact.messages.inputs import Status
from realact.sensors.child import FilmRequest
from realact.sensors.vision.filming import FPS, FilmWriter
from realact.study.rows import BlockRow, EventRow, ParticipantRow

ASKING = SMALL.replace("consent.text", 'consent.video = "May we film?"\nconsent.text')


def shades(path):
    video, found = cv2.VideoCapture(str(path)), []
    while (frame := video.read())[0]:
        found.append(round(frame[1].mean() / 50))
    return found


def test_the_video_keeps_the_blocks_time_however_pictures_come(tmp_path):
    filming, film = FilmWriter(), FilmRequest(tmp_path / "block.avi", began=10.0)
    for order, taken, shade in [(None, 9.0, 5), (film, 9.99, 5), (film, 10.0, 1), (film, 10.01, 5), (film, 11.0, 2)]:
        filming.take(order, taken, np.full((90, 160, 3), 50 * shade, np.uint8))
    filming.take(None, 12.0, np.full((90, 160, 3), 250, np.uint8))
    assert shades(film.path) == [1] * FPS + [2]


@pytest.mark.parametrize(
    ("text", "sensor", "agrees", "filmed"),
    [
        (ASKING, "webcam", True, True),
        (ASKING, "webcam", False, False),
        (SMALL, "webcam", True, False),
        (ASKING, "none", True, False),
    ],
    ids=["agreed", "refused", "not asked", "no camera"],
)
def test_only_a_participant_who_was_asked_and_agreed_is_filmed(tmp_path, monkeypatch, text, sensor, agrees, filmed):
    orders = []

    def film(_camera, path):
        orders.append(path)
        if path:
            path.touch()

    monkeypatch.setattr("realact.sensors.child.ChildSensor.film", film)
    with lab_of(written(tmp_path, text), sensor=sensor) as lab:
        lab.begin(video=agrees)
        lab.steer("start_now")
        lab.steer("drop", participant="P001")
        (block,), (participant,) = lab.store.rows(BlockRow), lab.store.rows(ParticipantRow)
    assert block.recording and participant.video_consent == filmed
    assert orders == ([lab.store.folder / block.video, None] if filmed else [])


def test_the_data_says_that_the_camera_was_away_before_a_block_began(tmp_path):
    with lab_of(written(tmp_path, ASKING), sensor="webcam") as lab:
        lab.submit(Status("webcam", False, 0.0, "unplugged"))
        lab.begin(video=True)
        lab.steer("drop", participant="P001")
        (block,), (event,) = lab.store.rows(BlockRow), lab.store.rows(EventRow, event="not_working")
    assert (event.block, event.detail, block.video) == (block.id, "webcam", None)
