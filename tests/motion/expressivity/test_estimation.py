"""Synthesis and estimation together, on gestures that the calibration left out, and on real clips."""

import numpy as np
import pytest
from fit_expressivity import CALIBRATION, HELD_OUT, measured, motion, through_a_kinect

from realact.character.expressivity_scales import NEUTRAL_MEASURES, Expressivity
from realact.motion.expressivity.estimation import estimate
from realact.motion.expressivity.known_gestures import known_gestures_for
from realact.motion.expressivity.repeats import find_repeats
from realact.motion.expressivity.synthesis import express
from realact.motion.expressivity.wrists import RATE, Wrists, sensed_wrists, wrists_of
from realact.motion.mocap.figure import read_figure

CELLS = [Expressivity(s, t, (3 * i + j) % 3) for i, s in enumerate((-1, 0.25, 1)) for j, t in enumerate((-1, -0.25, 1))]


@pytest.fixture(scope="module")
def neutral():
    return motion(HELD_OUT[:9], "man", 7)


@pytest.fixture(scope="module")
def grid(neutral):
    return [express(neutral, cell) for cell in CELLS]


def errors(estimates):
    return np.abs(np.subtract([each.expressivity for each in estimates], CELLS)).mean(0)[:3]


def test_the_calibration_is_that_of_the_present_gestures():
    assert measured(motion(CALIBRATION, "woman", 0))[:2] == pytest.approx(NEUTRAL_MEASURES[:2], abs=0.05)


@pytest.mark.parametrize("rate", [None, 30, 15])
def test_the_grid_is_recovered_against_a_reference(neutral, grid, rate):
    random, reference = np.random.default_rng(3), measured(neutral)
    views = [through_a_kinect(each, rate, random) if rate else wrists_of(each) for each in grid]
    spatial, temporal, repetition = errors(estimate(view, reference) for view in views)
    assert max(spatial, temporal) <= 0.07
    assert repetition == 0


def test_with_no_reference_it_is_no_worse_than_the_thesis(grid):
    spatial, temporal, repetition = errors(estimate(wrists_of(each)) for each in grid)
    assert spatial <= 0.14
    assert temporal <= 0.15
    assert repetition == 0


@pytest.mark.parametrize(("lexeme", "skeleton"), [("WAVE", "woman"), ("BEAT", "man"), ("STOP", "woman")])
def test_a_lone_gesture_of_the_characters_is_compared_with_itself(lexeme, skeleton):
    figure = motion([lexeme], skeleton, 2)
    for wanted in Expressivity(), Expressivity(0.75, -0.5, 2), Expressivity(-0.5, 0.75, 1):
        styled = express(figure, wanted)
        found = estimate(wrists_of(styled), known=known_gestures_for(styled))
        assert [reading.lexeme for reading in found.readings] == [lexeme]
        assert found.expressivity[:3] == pytest.approx(wanted[:3], abs=0.1)


@pytest.mark.parametrize("name", ["power", "fluidity", "activation"])
def test_the_other_three_are_recovered(neutral, name):
    for level in -0.75, 0.75:
        found = estimate(wrists_of(express(neutral, Expressivity(**{name: level}))), measured(neutral)).expressivity
        assert getattr(found, name) == pytest.approx(level, abs=0.3)
        assert found[:3] == pytest.approx((0, 0, 0), abs=0.15)


def test_real_clips_order_as_people_would(data):
    def of(name):
        return estimate(wrists_of(read_figure(data / "bvh" / f"{name}.bvh"))).expressivity

    assert of("zeggs_talk_speech").spatial_extent > of("zeggs_talk_neutral").spatial_extent + 0.5
    assert of("bandai_guide_active").temporal_extent > of("bandai_guide_not_confident").temporal_extent + 0.5
    assert of("bandai_wave_right_hand_normal").repetition > 2
    assert of("bandai_guide_normal").repetition == 0


@pytest.mark.parametrize("name", ["bandai_bye_sad", "bandai_guide_normal", "zeggs_talk_speech"])
def test_mocap_changes_by_what_was_asked(data, name):
    figure = read_figure(data / "bvh" / f"{name}.bvh")
    for wanted in Expressivity(-0.75, 0.5, 1), Expressivity(0.25, -0.5, 2):
        found = estimate(wrists_of(express(figure, wanted)), measured(figure)).expressivity
        assert found[:3] == pytest.approx(wanted[:3], abs=0.07)


@pytest.mark.parametrize("repeats", [0, 1, 2, 5])
def test_repeats_are_counted_when_each_is_quicker_than_the_last_and_a_hold_is_none(repeats):
    heights = [0.0, 0.5, *[0.35, 0.5] * repeats, 0.5, 0.0]
    seconds = [0.6, *(0.35 * 0.85 ** (turn // 2) for turn in range(2 * repeats)), 2.0, 0.7]
    times = np.arange(0, sum(seconds), 1 / RATE)
    path = np.outer(np.interp(times, np.cumsum([0, *seconds]), heights), [0, 1, 0])
    assert find_repeats(path + np.random.default_rng(0).normal(0, 0.002, path.shape), times, 0.5).count == repeats


def test_hands_that_never_come_down_are_measured_in_pieces():
    turn = np.arange(120 * RATE) / RATE
    path = np.transpose([0.25 + 0.1 * np.sin(3 * turn), 0.4 + 0.1 * np.sin(1.3 * turn), np.full(len(turn), 0.25)])
    readings = estimate(Wrists(np.array([path, path]), 0.17)).readings
    assert len(readings) >= 6
    assert sum(each.phrase.stop - each.phrase.first for each in readings) == len(turn)


def test_hands_that_wait_at_the_waist_make_separate_gestures():
    times = np.arange(16 * RATE) / RATE
    lift = np.sin(np.pi * np.minimum(times % 4, 1.5) / 1.5) ** 2
    path = np.array([0.1, 0.2, 0.2]) + np.outer(lift, [0.15, 0.25, 0.1])
    found = estimate(Wrists(np.array([path, path]), 0.17))
    assert (len(found.readings), found.expressivity.repetition) == (4, 0)


def test_a_wrist_that_is_out_of_sight_makes_no_gesture():
    times = np.arange(150) / 30
    wrist = np.tile([0.3, 1.5, 0.2], (len(times), 1))
    wrist[75:] = 0.1, 1.2, 0.3
    wrist[20:130] = np.nan
    joints = {"LeftArm": np.tile([0.18, 1.4, 0], (150, 1)), "RightArm": np.tile([-0.18, 1.4, 0], (150, 1))}
    found = estimate(sensed_wrists(times, joints | {"LeftHand": wrist}))
    assert all(reading.phrase.swinging for reading in found.readings)
