import subprocess
import sys

import numpy as np
import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from motion_checks import FPS, Motion, standing, sync_of
from support import ROOT

from realact.base.errors import InputError
from realact.motion.catalogue import build_catalogue, read_gesture_files

SYNC = "sync = [0, 0.5, 0.5, 1, 1.2, 1.5, 2.2]\n"
RAISE = f'[RAISE]\n{SYNC}right = [{{ wrist = [0.25, 0.2, 0.2], palm = "forward", hand = "open" }}]\n'


def perform(files, lexeme, style="neutral"):
    performer = standing(style, files=files)
    sync = sync_of(performer, lexeme)
    performer.gesture(lexeme, sync)
    return Motion(performer.clip(np.arange(0, sync[-1] + 0.5, 1 / FPS)))


def test_the_built_in_catalogue_is_full_and_needs_no_numpy():
    catalogue = build_catalogue({})
    assert len(catalogue) >= 40
    assert catalogue["WAVE"].parts == ("right_arm",)
    assert catalogue["CLAP"].parts == ("left_arm", "right_arm")
    assert catalogue["HEAD_JERK"].parts == ("head",)
    script = "import sys, realact.motion.catalogue as c; c.build_catalogue({}); sys.exit('numpy' in sys.modules)"
    subprocess.run([sys.executable, "-c", script], check=True)


def test_the_manual_lists_every_built_in_gesture():
    manual = (ROOT / "docs" / "gestures.md").read_text(encoding="utf-8")
    assert [lexeme for lexeme in build_catalogue({}) if f"`{lexeme}`" not in manual] == []


@pytest.mark.parametrize("lexeme", ["SALUTE", "GOODBYE"])
@pytest.mark.parametrize("style", ["HELS", "LEHS"])
def test_the_examples_play(lexeme, style):
    motion = perform(read_gesture_files([ROOT / "behaviours"]), lexeme, style)
    motion.assert_human()
    assert motion["RightHand"][:, 1].max() > 1.25


def test_a_sites_gesture_replaces_the_built_in_one_in_any_letter_case():
    text = RAISE.replace("RAISE", "wave").replace("wrist", "Wrist").replace('"open"', '"OPEN"')
    np.testing.assert_array_equal(perform({"a": text}, "WAVE").positions, perform({"a": RAISE}, "RAISE").positions)


def test_a_gesture_written_for_the_left_arm_is_listed_and_played_for_the_right():
    left = {"a": RAISE.replace("right", "left") + "body = [{ head_tilt = 10 }]"}
    right = {"a": RAISE + "body = [{ head_tilt = -10 }]"}
    assert build_catalogue(left)["RAISE"].parts == ("right_arm",)
    np.testing.assert_array_equal(perform(left, "RAISE").positions, perform(right, "RAISE").positions)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("wrist", "wirst", "right[1].wirst: unknown key; did you mean 'wrist'?"),
        ('"open"', '"opne"', "right[1].hand: 'opne' is not a choice; did you mean 'open'?"),
        ('"forward"', '"up down"', "right[1].palm: this points nowhere"),
        ("0.25, 0.2, 0.2", "25, 20, 20", "right[1].wrist: give [out, up, forward] in metres"),
        ("wrist = [0.25, 0.2, 0.2]", "elbow = 3", "the first key must say where the hand is"),
        ("{ wrist", '{ touch = "chin", wrist', "either wrist or touch"),
        ("{ wrist", "{ at = 9, wrist", "right[1] is at 9 s"),
        ("}]", '}, { at = "ready" }]', "right[2] is at 0.5 s; keep keys in order"),
        (", 2.2]", "]", "sync: give 7 times in seconds, not 6"),
        ("1.2, 1.5", "1.5, 1.2", "never decrease"),
        (SYNC, "", "sync is required"),
        ("[RAISE]\n", "", "put this under a gesture's name"),
        ("[RAISE]", '["<b>"]', "only letters"),
        ("[RAISE]", RAISE.lower() + "[RAISE]", "given twice"),
        (SYNC, 'clip = "a.bvh"\n', "either keys"),
        ("]\n", "\n", "not valid TOML"),
    ],
)
def test_a_mistake_is_named_with_its_file_and_place(old, new, message):
    with pytest.raises(InputError) as error:
        build_catalogue({"mine.toml": RAISE.replace(old, new)})
    assert str(error.value).startswith("mine.toml: ")
    assert message in str(error.value)


def test_a_missing_clip_names_the_gesture_that_wants_it(tmp_path):
    (tmp_path / "a.toml").write_text('[BYE]\nclip = "gone.bvh"')
    with pytest.raises(InputError, match=r"a\.toml: BYE\.clip: .*gone\.bvh"):
        read_gesture_files([tmp_path])


def test_the_texts_are_enough_without_the_files_and_a_loose_clip_is_named_after_its_file(tmp_path):
    clip = (ROOT / "behaviours" / "goodbye.bvh").read_bytes()
    for name in ("named.bvh", "see you.BVH"):
        (tmp_path / name).write_bytes(clip)
    (tmp_path / "a.toml").write_text('[BYE]\nclip = "named.bvh"\nclip_start = 0.4')
    texts = read_gesture_files([tmp_path])
    for file in tmp_path.iterdir():
        file.unlink()
    catalogue = build_catalogue(texts)
    assert catalogue.keys() - build_catalogue({}).keys() == {"BYE", "SEE_YOU"}
    assert catalogue["SEE_YOU"].sync["end"] - catalogue["BYE"].sync["end"] == pytest.approx(0.4, abs=0.01)


places = st.lists(st.floats(-1, 1), min_size=3, max_size=3)
words = st.sampled_from(["up", "down", "in", "out", "forward", "back"])


@settings(max_examples=40)
@given(st.lists(st.tuples(places, words, words, st.integers(-20, 120)), min_size=1, max_size=3))
@example([([0, 0, 0], "up", "up", 0), ([0, 1, 1], "up", "in", 0)])
def test_any_keys_that_are_accepted_give_a_pose_with_sound_elbows_and_wrists(keys):
    rows = [
        f'{{ at = {0.5 + number / 2}, wrist = {place}, palm = "{palm}", fingers = "{fingers}", elbow = {elbow} }}'
        for number, (place, palm, fingers, elbow) in enumerate(keys)
    ]
    motion = perform({"a": f"[ODD]\n{SYNC}both = [{', '.join(rows)}]"}, "ODD", "HELS")
    assert np.isfinite(motion.positions).all()
    assert motion.past_limits().keys() <= {"LeftArm", "RightArm"}
