"""A whole session in real time, with a video as the camera, and the real models and filming."""

import asyncio
from contextlib import suppress

import cv2
import numpy as np
import pytest
from analysis_data import read_table
from study_harness import HEAD, LIKING, written
from typer.testing import CliRunner

from realact.cli.app import app
from realact.runtime.host import serve
from realact.runtime.ports import Link
from realact.sensors.vision.files import Video
from realact.site.loading import load_site
from realact.study.live import actions
from realact.study.live.pages import ServingOptions
from realact.study.live.screens import screen
from realact.study.live.setup import RunOptions, open_study

EMPTY_SECONDS, FPS = 2, 8
DESIGN = f"""{HEAD}consent.video = "May we film?"
analysis.min_observed = 0.5

[[blocks]]
name = "game"
kind = "interaction"
questionnaires = ["liking"]

[blocks.settings.game]
rounds = 1
ready = 0.3
beat = 0.3
hands = 5
result = 1
policy = "sequence"
sequence = ["rock"]

{LIKING}"""


def film_a_participant(data, path):
    """An empty room, and then a man who smiles and holds up an open hand."""
    waving = cv2.VideoCapture(str(data / "video/wave_close.mp4"))
    waving.set(cv2.CAP_PROP_POS_FRAMES, 30)
    man = cv2.resize(waving.read()[1], (640, 360))
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"MJPG"), FPS, (640, 360))
    for frame in range(60 * FPS):
        video.write(man if frame >= EMPTY_SECONDS * FPS else np.full_like(man, 110))
    video.release()
    return man


class Participant(Link):
    """Taps through each page as it comes, and notes when the interaction began."""

    def __init__(self, procedure):
        self._procedure, self._page = procedure, None
        self.began, self.done = None, asyncio.Event()

    async def run(self, port):
        while not self.done.is_set():
            self._take_page()
            port.submit()
            await asyncio.sleep(0.05)

    def observe(self, step):
        if self._procedure.interaction and self.began is None:
            self.began = step.t

    def _take_page(self):
        procedure = self._procedure
        page, self._page = self._page, screen(procedure).page
        if page == self._page:
            return
        if procedure.session:
            self._tap("proceed", answers={question.name: 5 for question in procedure.session.stop.questions.values()})
        elif procedure.interlude == "consent":
            self._tap("consent", agrees=True, video=True)
        else:
            self.done.set()

    def _tap(self, do, **fields):
        self._procedure.ask(actions.PARTICIPANT_ACTIONS.validate_python({"do": do, "page": self._page, **fields}))


@pytest.mark.asyncio
async def test_a_session_before_a_camera_is_awaited_played_filmed_and_measured(data, tmp_path):
    man, study = film_a_participant(data, tmp_path / "camera.avi"), written(tmp_path, DESIGN)
    site = load_site(sensors=[str(tmp_path / "camera.avi")], realizers=["none"])
    with open_study(study, site, RunOptions(tmp_path / "study-data", "pilot"), ServingOptions(port=0)) as opened:
        participant = Participant(opened.procedure)
        running = asyncio.create_task(serve(opened.procedure, [*opened.parts, participant]))
        finishing = asyncio.create_task(participant.done.wait())
        await asyncio.wait([running, finishing], return_when=asyncio.FIRST_COMPLETED)
        for task in (finishing, running):
            task.cancel()
            with suppress(asyncio.CancelledError):
                await task
    assert participant.done.is_set(), "the video ended before the session"
    assert participant.began >= EMPTY_SECONDS

    arguments = ["study", "export", str(study.path), "--rate", "5", "--out", str(tmp_path)]
    CliRunner().invoke(app, arguments, catch_exceptions=False)
    (block,), (who,) = read_table(tmp_path / "blocks.csv"), read_table(tmp_path / "participants.csv")
    (throw,) = (row for row in read_table(tmp_path / "rounds.csv") if row["included"] == "1")
    assert (who["status"], block["nice"], who["video_consent"]) == ("complete", "5", "1")
    assert (throw["character"], throw["visitor"], throw["winner"]) == ("rock", "paper", "visitor")
    assert 0.8 < float(block["distance_min"]) <= float(block["distance_mean"]) < 2.5
    observed = float(block["smile_observed_seconds"])
    assert 0.7 * observed < float(block["smiling_seconds"]) <= observed <= float(block["seconds"])
    assert (block["partner_changes"], block["not_working"]) == ("0", "")
    series = read_table(tmp_path / "series.csv")
    assert len(series) == pytest.approx(5 * float(block["seconds"]), abs=2)
    distances = [float(row["distance"]) for row in series if row["distance"]]
    assert np.mean(distances) == pytest.approx(float(block["distance_mean"]), abs=0.05)

    _, filmed = next(Video(tmp_path / "study-data/pilot" / block["video"]).since(float(throw["t"])))
    assert cv2.absdiff(filmed, man).mean() < 3
