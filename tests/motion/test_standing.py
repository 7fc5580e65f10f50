import numpy as np
import pytest
from motion_checks import FPS, SKELETONS, STYLES, Motion, standing

from realact.messages.style import Style
from realact.motion.performer import Span


def watch(performer, seconds, skeleton="woman", start=0):
    return Motion(performer.clip(np.arange(start, start + seconds, 1 / FPS)), skeleton)


def knee(motion, side):
    thigh, shin = motion[side + "Leg"] - motion[side + "UpLeg"], motion[side + "Foot"] - motion[side + "Leg"]
    return np.degrees(np.arctan2(np.linalg.norm(np.cross(thigh, shin), axis=1), (thigh * shin).sum(1)))


def heading(motion, joint):
    x, _, z = (motion["Left" + joint] - motion["Right" + joint]).T
    return np.degrees(np.arctan2(-z, x))


def feet_heading(motion):
    x, _, z = sum(motion[side + "ToeBase"] - motion[side + "Foot"] for side in ("Left", "Right")).T
    return np.degrees(np.arctan2(x, z))


@pytest.mark.parametrize(("style", "skeleton"), list(zip(STYLES, SKELETONS * 3, strict=False)))
def test_the_weight_goes_from_leg_to_leg_and_only_the_free_foot_steps(style, skeleton):
    motion = watch(standing(style, skeleton, seed=len(skeleton)), 100, skeleton)
    motion.assert_human()
    left, right = motion["LeftFoot"], motion["RightFoot"]
    over = (motion["Hips"] - (left + right) / 2)[:, 0]
    softer = knee(motion, "Right") - knee(motion, "Left")
    assert 4 < np.median(softer[over > 0.018]) < 11
    assert 4 < np.median(-softer[over < -0.018]) < 11
    for foot, other_side in (left, -1), (right, 1):
        lifted = foot[:, 1] > foot[:, 1].min() + 0.02
        assert 0 < lifted.mean() < 0.03
        assert (other_side * over[lifted]).min() > 0
    assert np.ptp(np.minimum(left[:, 1], right[:, 1])) < 1e-6
    assert 0.005 < np.ptp(np.linalg.norm(left - right, axis=1)) < 0.06


def test_an_extravert_stands_wider_and_moves_more_with_its_hands_down():
    bold, shy = watch(standing("HEHS"), 120), watch(standing("LEHS"), 120)
    widths = [(each["LeftFoot"] - each["RightFoot"])[:, 0].mean() for each in (bold, shy)]
    assert widths[0] > widths[1] + 0.06
    for joint in "Hips", "Neck":
        travelled = [np.linalg.norm(np.diff(each[joint], axis=0), axis=1).sum() for each in (bold, shy)]
        assert travelled[0] > 1.5 * travelled[1]
    assert np.linalg.norm(bold["LeftHand"] - bold["LeftUpLeg"], axis=1).max() < 0.24


@pytest.mark.parametrize(("target", "influence"), [("visitor_body", "waist"), ("bystander", "whole")])
@pytest.mark.parametrize("side", [1, -1])
def test_the_feet_step_round_to_somebody_at_the_side_and_back(target, influence, side):
    performer = standing()
    performer.move_targets({target: (2 * side, 1.6, 2)}, 0)
    performer.gaze(target, Span(1, 2), influence)
    performer.gaze("room", Span(6, 7), influence)
    motion = watch(performer, 10)
    motion.assert_human()
    for angle in feet_heading(motion), heading(motion, "Foot"):
        assert angle[[FPS, 5 * FPS, -1]] == pytest.approx([0, 27 * side, 0], abs=13)
    assert heading(motion, "Arm")[[5 * FPS, -1]] == pytest.approx([43 * side, 0], abs=9)


def test_hands_hang_by_the_thighs_however_open_and_elated_the_body_is():
    motion = watch(standing(Style(1.4, 1.5, 1, horizontal=1, vertical=1)), 30)
    assert np.linalg.norm(motion["LeftHand"] - motion["LeftUpLeg"], axis=1).max() < 0.17


def test_a_glance_or_a_look_from_the_waist_leaves_the_feet():
    performer = standing()
    performer.gaze((2, 1.6, 2), Span(0, 1, 1.5, 2), "whole")
    performer.gaze((2, 1.6, 2), Span(2, 3), "waist")
    assert np.ptp(watch(performer, 6)["LeftFoot"], axis=0).max() < 1e-6


@pytest.mark.parametrize("lexeme", ["SITTING", "WEIGHT_LEFT"])
def test_a_held_posture_of_the_legs_stops_the_shifts_until_it_is_given_up(lexeme):
    performer = standing()
    performer.posture(lexeme, Span(0, 1))
    performer.posture("STANDING", Span(60, 61) if lexeme == "SITTING" else Span(5, 6))
    performer.posture("LEGS_STRAIGHT", Span(5, 6) if lexeme == "SITTING" else Span(60, 61))
    held, free = watch(performer, 58, start=2), watch(performer, 60, start=60)
    assert np.ptp(held["RightFoot"], axis=0).max() < 1e-6 < np.ptp(free["RightFoot"], axis=0).min()
    assert np.ptp(held["Hips"][:, 0]) < 0.04 < np.ptp(free["Hips"][:, 0])


def test_seeds_stand_differently_and_one_seed_always_the_same():
    one, again, other = (watch(standing(seed=seed), 45).positions for seed in (1, 1, 2))
    assert (one == again).all()
    assert abs(one - other).max() > 0.03


@pytest.mark.parametrize("skeleton", SKELETONS)
@pytest.mark.parametrize("lexeme", ["WAVE", "SCRATCH_HEAD", "CLAP"])
def test_a_hand_comes_round_the_side_from_behind_the_back(lexeme, skeleton):
    performer = standing(skeleton=skeleton)
    performer.posture("HANDS_BEHIND", Span(0, 1.2))
    performer.gesture(lexeme, [2 + time for time in performer.catalogue[lexeme].sync.values()])
    motion = watch(performer, 8, skeleton)
    motion.assert_human()
    assert (motion["RightHand"] - motion["Hips"])[[2 * FPS, -1], 2].max() < -0.12
