import numpy as np
import pytest
from motion_checks import FPS, Motion, standing
from scipy.spatial.transform import Rotation

from realact.motion.performer import ACTION_UNITS, Span
from realact.motion.pose import JOINTS, MORPHS

ASIDE = (1.2, 1.57, 2.0)
CHEST = ("Hips", "Spine", "Spine1", "Spine2")
HEAD = (*CHEST, "Neck", "Head")
EYE = (*HEAD, "LeftEye")


def ahead(clip, chain):
    """Where the last joint of the chain faces, on each frame."""
    turn = Rotation.identity()
    for joint in chain:
        turn = turn * Rotation.from_quat(clip.rotations[:, JOINTS.index(joint)])
    return turn.apply((0, 0, 1))


def yaw(clip, chain):
    x, _, z = ahead(clip, chain).T
    return np.degrees(np.arctan2(x, z))


def eye_error(clip, target):
    wanted = target - Motion(clip)["LeftEye"]
    return np.degrees(
        np.arcsin(np.linalg.norm(np.cross(ahead(clip, EYE), wanted), axis=1) / np.linalg.norm(wanted, axis=1))
    )


def morph(clip, name):
    return clip.morphs[:, MORPHS.index(name)]


def blinks(performer, start, end):
    closed = morph(performer.clip(np.arange(start, end, 0.02)), "eyeBlinkLeft") > 0.8
    return int((closed[1:] & ~closed[:-1]).sum())


@pytest.mark.parametrize(
    ("influence", "head", "chest"), [("eyes", 0, 0), ("head", 31, 0), ("shoulder", 31, 14), ("waist", 31, 26)]
)
def test_the_influence_says_which_joints_turn(influence, head, chest):
    performer = standing()
    performer.gaze(ASIDE, Span(0, 0.5), influence)
    clip = performer.pose(1.5)
    assert yaw(clip, HEAD) == pytest.approx(head, abs=4)
    assert yaw(clip, CHEST) == pytest.approx(chest, abs=4)
    assert eye_error(clip, ASIDE) < (3.5 if influence == "eyes" else 0.5)


def test_the_eyes_lead_and_stay_on_target_through_the_turn_and_a_nod():
    performer, target = standing(), (0.7, 1.57, 2.0)
    performer.gaze(target, Span(0, 0.6))
    performer.move_head("NOD", 1, 1.25, 2, repetition=2)
    clip = performer.clip(np.arange(0.13, 2.5, 0.02))
    assert yaw(clip, HEAD)[0] < 5
    assert eye_error(clip, target).max() < 1


def test_the_torso_keeps_following_while_the_head_looks_elsewhere():
    performer = standing()
    performer.gaze("visitor_body", Span(0, 0.5), "waist")
    performer.gaze("visitor", Span(0.05, 0.5), "head")
    performer.move_targets({"visitor_body": (-1.5, 1.6, 2)}, 2)
    clip = performer.clip([1.9, 4])
    assert yaw(clip, CHEST) == pytest.approx([0, -31], abs=4)
    assert yaw(clip, HEAD) == pytest.approx([0, 0], abs=4)


def test_a_gaze_with_an_end_returns_to_the_last_shift_and_offsets_are_the_characters_own():
    performer = standing()
    performer.gaze(ASIDE, Span(0, 0.5))
    performer.gaze("visitor", Span(1, 1.5, 2, 2.5), "head", offset=(-20, 0))
    clip = performer.clip([1.9, 3])
    assert yaw(clip, EYE) == pytest.approx([-21, 31], abs=1.5)


def test_a_target_that_passes_behind_is_no_reason_to_spin():
    performer = standing()
    performer.gaze("visitor", Span(0, 0.5), "whole")
    for frame in range(240):
        performer.move_targets({"visitor": (np.sin(frame / 30), 1.6, np.cos(frame / 30))}, frame / FPS)
    Motion(performer.clip(np.arange(240) / FPS)).assert_human()


def test_the_lids_go_with_the_eyes():
    performer = standing()
    performer.gaze((0.8, 0.8, 2), Span(0, 0.1), "eyes")
    clip = performer.pose(0.5)
    assert min(morph(clip, name) for name in ("eyeLookDownLeft", "eyeLookOutLeft", "eyeLookInRight")) > 0.3
    assert morph(clip, "eyeLookUpLeft") == morph(clip, "eyeLookInLeft") == 0


@pytest.mark.parametrize(("lexeme", "axis", "peaks"), [("NOD", 1, 3), ("SHAKE", 0, 6)])
def test_head_moves_repeat_and_peak_on_their_stroke(lexeme, axis, peaks):
    performer, times = standing(), np.arange(0, 2, 0.01)
    still = ahead(performer.clip(times), HEAD)
    performer.move_head(lexeme, 0, 0.8, 1.8, repetition=3)
    size = abs(ahead(performer.clip(times), HEAD) - still)[:, axis]
    tops = times[1:-1][(size[1:-1] > size[:-2]) & (size[1:-1] >= size[2:]) & (size[1:-1] > 0.08)]
    assert len(tops) == peaks
    assert abs(tops - 0.8).min() < 0.02


@pytest.mark.parametrize("unit", ACTION_UNITS)
def test_every_action_unit_shows_and_goes(unit):
    performer = standing()
    blank = performer.clip([0.4, 0.8]).morphs
    performer.face({unit: 1}, Span(0, 0.2, 0.5, 0.7))
    assert abs(performer.clip([0.4, 0.8]).morphs - blank).max(1).round(1).clip(0, 0.3).tolist() == [0.3, 0]


def test_the_strongest_request_shows_sides_are_apart_and_a_shift_replaces_a_shift():
    performer = standing()
    performer.face({2: 0.3, 9: 1}, Span(0, 0.2))
    performer.face({2: (0.8, 0.1)}, Span(1, 1.2, 2, 2.2))
    performer.face({2: 0.5}, Span(3, 3.2))
    clip = performer.clip([0.5, 1.5, 2.5, 4])
    assert morph(clip, "browOuterUpLeft") == pytest.approx([0.3, 0.8, 0.3, 0.5])
    assert morph(clip, "browOuterUpRight") == pytest.approx([0.3, 0.3, 0.3, 0.5])
    assert morph(clip, "noseSneerLeft") == pytest.approx([1, 1, 1, 0])


def test_it_blinks_by_itself_only_when_nobody_asks():
    performer = standing()
    performer.face({45: 1}, Span(60, 60.08, 60.1, 60.25))
    assert 15 <= blinks(performer, 0, 59.9) <= 18
    assert blinks(performer, 59.9, 80) == 1
    assert blinks(performer, 80, 100) >= 4


@pytest.mark.parametrize("text", ["papa", "папа", "你好", "1234"])
def test_lips_move_during_words_and_close_in_pauses(text):
    performer, times = standing(), np.arange(0, 3, 0.02)
    performer.speak([(text, 0.2, 0.8), ("...", 0.8, 0.9), (text, 1.8, 2.4)])
    mouth = performer.clip(times).morphs[:, [name.startswith(("jaw", "mouth")) for name in MORPHS]].max(1)
    assert min(mouth[(times > 0.2) & (times < 0.8)].max(), mouth[(times > 1.8) & (times < 2.4)].max()) > 0.15
    assert mouth[(times < 0.04) | (abs(times - 1.35) < 0.28) | (times > 2.6)].max() == 0
