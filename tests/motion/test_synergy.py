"""The whole body joins in a gesture, and no two performances are alike."""

import numpy as np
import pytest
from measure_joining_in import FLOORS, joining_in
from motion_checks import FPS, SKELETONS, STYLES, Motion, standing, sync_of

from realact.motion.performer import Performer, Span

OWN = """
[HAIL]
sync = [0.0, 0.5, 0.5, 0.8, 1.0, 1.5, 2.2]
right = [{ at = "ready", wrist = [0.25, 0.0, 0.25], palm = "forward" }, { wrist = [0.3, 0.3, 0.15], hand = "open" }]
"""


def norm(vectors):
    return np.linalg.norm(vectors, axis=-1)


def performed(performer, lexeme, start=0.0, hand=None, skeleton="woman", speed=1.0):
    sync = sync_of(performer, lexeme, start, speed)
    performer.gesture(lexeme, sync, hand)
    return Motion(performer.clip(start + np.arange(int((sync[-1] - start) * FPS)) / FPS), skeleton)


def short_of(motion):
    return {name: round(value, 1) for name, value in joining_in(motion.positions).items() if value < FLOORS[name]}


@pytest.mark.parametrize("skeleton", SKELETONS)
@pytest.mark.parametrize("lexeme", ["WAVE", "POINT", "FIST_PUMP", "THUMBS_UP", "STOP", "BECKON", "PAPER", "HAIL"])
def test_a_large_gesture_of_one_arm_moves_the_rest_of_the_body(lexeme, skeleton):
    for seed, hand in enumerate(("left", "right")):
        performer = standing("neutral", skeleton, {"own.toml": OWN}, seed)
        assert short_of(performed(performer, lexeme, hand=hand, skeleton=skeleton)) == {}


@pytest.mark.parametrize("style", STYLES)
def test_every_type_joins_in_a_wave_and_in_pointing(style):
    assert short_of(performed(standing(style), "WAVE", speed=STYLES[style].speed)) == {}
    performer = standing(style)
    performer.point((1.5, 1.5, 2.0), sync := sync_of(performer, "POINT"))
    assert short_of(Motion(performer.clip(np.arange(0, sync[-1], 1 / FPS)))) == {}


def test_a_gesture_can_leave_the_body_out():
    performer = standing(files={"own.toml": OWN + "joining_in = 0"})
    motion = performed(performer, "HAIL")
    np.testing.assert_allclose(motion["Hips"], standing().clip(np.arange(len(motion.clip)) / FPS).root, atol=1e-9)


@pytest.mark.parametrize(("hand", "away"), [("right", 1), ("left", -1)])
def test_the_weight_goes_against_the_arm_and_settles_after_it(hand, away):
    performer, times = standing(), np.arange(0, 3.5, 1 / FPS)
    performer.gesture("WAVE", sync := sync_of(performer, "WAVE"), hand)
    shift = away * (performer.clip(times).root - standing().clip(times).root)[:, 0]
    assert shift.max() > 0.035
    assert shift[times > sync[-1] - 0.3].max() > 0.01
    assert abs(shift[times > sync[-1] + 0.75]).max() < 1e-9


def test_a_body_that_is_on_that_leg_already_keeps_its_balance():
    performer = standing()
    performer.posture("WEIGHT_LEFT", Span(-2, -1))
    motion = performed(performer, "WAVE")
    assert motion["Hips"][:, 0].max() < 0.075 < motion["LeftFoot"][0, 0]
    assert norm(motion["Hips"] - motion["Hips"][0]).max() > 0.03


def test_hands_that_rest_on_the_body_do_not_swing():
    performer = standing()
    performer.posture("ARMS_AKIMBO", Span(-2, -1))
    motion = performed(performer, "WAVE")
    assert np.ptp(norm(motion["LeftHand"] - motion["LeftUpLeg"])) < 0.025


@pytest.mark.parametrize("lexeme", ["WAVE", "CHEER", "ROCK"])
def test_performances_differ_and_a_seed_repeats_them(lexeme):
    def wrist(seed, start, variation=1.0):
        motion = performed(Performer(seed=seed, variation=variation), lexeme, start)
        return motion["RightHand"] - motion["RightArm"]

    def apart(variation):
        paths = [wrist(0, start, variation) for start in (0, 1, 2, 3)]
        return np.mean([norm(one - other).max() for one in paths for other in paths if one is not other])

    assert apart(1.0) > max(0.02, 1.5 * apart(0.0))
    np.testing.assert_array_equal(wrist(3, 2.0), wrist(3, 2.0))


def test_a_performance_does_not_depend_on_those_before_it():
    busy = standing()
    busy.gesture("CHEER", sync_of(busy, "CHEER"))
    np.testing.assert_allclose(
        performed(busy, "WAVE", 5).positions, performed(standing(), "WAVE", 5).positions, atol=1e-9
    )


def test_two_arms_are_not_mirror_images():
    def lopsided(seed):
        motion = performed(standing(seed=seed), "CHEER")
        left, right = (motion[side + "Hand"] - motion[side + "Arm"] for side in ("Left", "Right"))
        return abs(left[:, 1] - right[:, 1]).max()

    assert np.median([lopsided(seed) for seed in range(5)]) > 0.025
