"""Which moments are drawn, what is written on them, and how they reach a file."""

import subprocess
import sys

import cv2
import numpy as np
import pytest

from realact.base.errors import InputError
from realact.bml.reader import read_blocks
from realact.character.affect import BASIC_EMOTIONS
from realact.engine.scenarios.rps.outputs import GameDisplay
from realact.motion.pose import MORPHS
from realact.realizers.stage import StageRealizer
from realact.realizers.stage.file_player import FilePlayer
from realact.runtime.virtual_time import run_virtual
from realact.site.loading import load_site
from realact.web.render.catalogue_sheet import emotion_shots
from realact.web.render.output import write_video
from realact.web.render.shots import Camera, SheetCamera, Shot
from realact.web.render.text_overlay import letter, words

SPEECH = '<bml id="b"><speech id="s" start="1" end="2"><text>Good game</text></speech></bml>'


def filmed(kind, pace, start=None, duration=None, seconds=3):
    stage = StageRealizer({})
    camera = kind(stage, pace, start, duration)
    run_virtual(FilePlayer(read_blocks(SPEECH), load_site().catalogue), [camera, stage], seconds)
    return camera.shots()


def test_a_video_has_the_part_asked_for_with_its_captions():
    shots = filmed(Camera, 0.5, start=0.25, duration=2.5)
    assert [(shot.t, bool(shot.caption)) for shot in shots] == [
        *[(0.25, False), (0.75, False), (1.25, True), (1.75, True), (2.25, False)]
    ]


@pytest.mark.parametrize("seconds", [3, 100, 7200])
def test_a_sheet_is_spread_over_a_run_of_any_length(seconds):
    times = [shot.t for shot in filmed(SheetCamera, 4, seconds=seconds)]
    assert times == pytest.approx([number * seconds / 4 for number in range(4)], abs=seconds / 25)


def test_a_start_after_the_end_is_refused():
    with pytest.raises(InputError, match=r"ends at 3\.0 s"):
        filmed(Camera, 0.5, start=10)


def test_each_emotion_has_its_own_face_and_open_eyes():
    faces = {shot.label: dict(zip(MORPHS, shot.pose.morphs[0], strict=True)) for shot in emotion_shots(load_site())}
    assert faces["happy"]["mouthSmileLeft"] > 0.3 > faces["calm"]["mouthSmileLeft"]
    assert faces["sad"]["mouthFrownLeft"] > 0.2 < faces["angry"]["browDownLeft"]
    assert max(face["eyeBlinkLeft"] for face in map(faces.get, BASIC_EMOTIONS)) < 0.5


def test_the_game_is_told_in_the_sites_own_words():
    texts = load_site().texts | {"visitor": "Du", "character": "Ich", "paper": "Papier"}
    texts["round"] = "Runde {round}/{rounds}"
    counting = GameDisplay("countdown", 2, 5, character_score=1, beats=(1.0, 2.0, 3.0, 4.0))
    assert words(Shot(None, t=2.5, display=counting), texts) == (["Du  0 : 1  Ich", "Runde 2/5"], ["Papier"])
    thrown = GameDisplay("round_won", character_hand="rock", visitor_hand="paper")
    assert words(Shot(None, caption="Oh!", display=thrown), texts) == (
        [],
        ["Du: Papier   Ich: Rock", "Your point!", "Oh!"],
    )


def test_a_question_is_written_once_while_it_is_spoken():
    asking = GameDisplay("", text="Shall we play?")
    assert words(Shot(None, caption="Shall we play?", display=asking), load_site().texts)[1] == ["Shall we play?"]


@pytest.mark.parametrize("caption", ["Schön, 你好", "W" * 300, "a few words " * 500])
def test_a_caption_of_any_length_stays_at_the_foot_of_the_picture(caption):
    picture = np.full((240, 180, 3), 90, np.uint8)
    letter(picture, Shot(None, caption=caption), {})
    assert picture[160:].max() > 200
    assert (picture[:160] == 90).all()
    assert picture[:, [0, -1]].max() <= 90


def test_a_video_that_is_cut_short_leaves_the_old_file_alone(tmp_path):
    def pictures(fail):
        yield from np.zeros((5, 32, 48, 3), np.uint8)
        if fail:
            raise KeyboardInterrupt

    path = tmp_path / "film.webm"
    write_video(path, pictures(fail=False), (48, 32), 10)
    complete = path.read_bytes()
    with pytest.raises(KeyboardInterrupt):
        write_video(path, pictures(fail=True), (48, 32), 20)
    assert [file.read_bytes() for file in tmp_path.iterdir()] == [complete]
    video = cv2.VideoCapture(str(path))
    assert (video.get(cv2.CAP_PROP_FRAME_COUNT), video.get(cv2.CAP_PROP_FPS)) == (5, 10)


def noise(count):
    return np.random.default_rng(0).integers(0, 255, (count, 64, 64, 3), np.uint8)


def test_a_video_may_have_any_name_in_any_folder(tmp_path):
    out = tmp_path / "Vidéos 100%d" / "挨拶.webm"
    out.parent.mkdir()
    write_video(out, noise(5), (64, 64), 25)
    assert list(out.parent.iterdir()) == [out]
    assert cv2.VideoCapture(str(out), cv2.CAP_FFMPEG).get(cv2.CAP_PROP_FRAME_COUNT) == 5


def test_a_video_for_which_there_is_no_room_is_not_passed_off_as_whole(tmp_path):
    resource = pytest.importorskip("resource")
    script = (
        "import pathlib, resource, numpy; from realact.web.render.output import write_video;"
        f"resource.setrlimit({resource.RLIMIT_FSIZE}, (20_000, 20_000));"
        "noise = numpy.random.default_rng(0).integers(0, 255, (60, 64, 64, 3), 'uint8');"
        "write_video(pathlib.Path('out.webm'), noise, (64, 64), 25)"
    )
    run = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True, check=False)
    assert "check that the disk has room" in run.stderr
    assert not list(tmp_path.iterdir())
