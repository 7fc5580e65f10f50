"""`realact render`, as its user runs it."""

import json

import cv2
import pytest
from avatar_files import VRM0
from support import realact

from realact.site.loading import load_site

CHEAP = ("--quality", "low")

THROWS_AND_A_SMILE = """<bml id="loop" xmlns:ext="http://www.bml-initiative.org/bml/coreextensions-1.0">
  <gazeShift id="look" target="visitor" start="0" end="0.3"/>
  <ext:faceFacs id="lips" au="12" amount="0.85" start="0.8" attackPeak="1.1" relax="2.2" end="2.5"/>
  <ext:faceFacs id="cheeks" au="6" amount="0.6" start="0.8" attackPeak="1.1" relax="2.2" end="2.5"/>
  <gesture id="first" lexeme="ROCK" start="2.2"/>
  <gesture id="second" lexeme="PAPER" start="first:end"/>
  <gesture id="third" lexeme="SCISSORS" start="second:end"/>
</bml>"""


@pytest.mark.timeout(900)
@pytest.mark.parametrize("avatar", ["woman", "man"])
def test_our_own_vision_reads_the_characters_smile_and_throws(tmp_path, avatar, chromium):
    (tmp_path / "loop.bml").write_text(THROWS_AND_A_SMILE)
    video = tmp_path / "loop.webm"
    done = realact(
        "render", tmp_path / "loop.bml", "--avatar", avatar, "--fps", 8, "--duration", 9.5, "-o", video, *CHEAP
    )
    assert done.stderr == f"Wrote {video}.\n"
    cues = [json.loads(line) for line in realact("perceive", video).stdout.splitlines()]
    seen = [cue.get("hand", cue["cue"]) for cue in cues]
    assert seen == ["arrive", "smile", "rock", "paper", "scissors", "leave"]
    assert 0.8 < cues[1]["t"] < 2.5


def test_a_recording_is_drawn_as_its_simulation_was(tmp_path, chromium):
    sheet = ("--start", 4, "--duration", 6, "--tiles", 6, "--size", "90x120", *CHEAP)
    realact("render", "--seed", 3, "--record", tmp_path / "game.mcap", "-o", tmp_path / "first.png", *sheet)
    realact("render", tmp_path / "game.mcap", "-o", tmp_path / "ágain 100%.PNG", *sheet)
    first = cv2.imread(str(tmp_path / "first.png"))
    assert (tmp_path / "first.png").read_bytes() == (tmp_path / "ágain 100%.PNG").read_bytes()
    assert first.shape == (2 * (120 + 28), 3 * 90, 3)
    assert (first[:120, :90] != first[148:268, 180:]).mean() > 0.02


def test_a_sheet_of_every_gesture_also_reports_what_the_avatar_lacks(tmp_path, data, chromium):
    out = tmp_path / "gestures.jpg"
    done = realact("render", "gestures", "--avatar", data / "avatars" / VRM0, "--size", "40x52", "-o", out, *CHEAP)
    assert "cannot smile" in done.stderr
    sheet = cv2.imread(str(out))
    middles = sheet[26::80, 20::40].max(axis=-1)
    assert (middles > 40).sum() == len(load_site().catalogue)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("-o film.mp4", "name a .webm file"),
        ("-o kept.png", "add --force"),
        ("visit.mp4 -o a.png", "goes after --sensor"),
        ("absent.bml -o a.png", "absent.bml: No such file"),
        ("emotions -o a.webm", "drawn as a contact sheet"),
        ("gestures --scenario rps -o a.png", "--scenario does not apply to gestures"),
        ("-o a.png --size 9000x20", "from 32 to 4096"),
        ("-o a.png --avatar women", "did you mean 'woman'"),
        ("-o a.webm --duration 86400", "at most 108000 frames"),
    ],
)
def test_bad_input_is_refused_and_nothing_is_written(tmp_path, arguments, message):
    (tmp_path / "kept.png").write_text("mine")
    assert message in realact("render", *arguments.split(), status=2, cwd=tmp_path).stderr
    assert {file.name: file.read_text() for file in tmp_path.iterdir()} == {"kept.png": "mine"}
