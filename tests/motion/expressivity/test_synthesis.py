"""What `express` does to a clip, seen in its joints and not through the estimators."""

import numpy as np
import pytest
from fit_expressivity import motion
from hypothesis import given
from hypothesis import strategies as st
from scipy.signal import find_peaks

from realact.character.expressivity_scales import Expressivity, fitts_seconds
from realact.motion.bvh_reader import Bvh
from realact.motion.expressivity.synthesis import express
from realact.motion.mocap.figure import Figure, read_figure

EXTREMES = Expressivity(1, 1, 2, 1, -1, 1), Expressivity(-1, -1, 1, -1, 1, -1)


@pytest.fixture(scope="module")
def stop():
    return motion(["STOP"], "woman", 0)


def track(figure, role):
    return figure.trace(figure.times, lambda pose: pose.position(role)).T


def test_zeros_leave_a_clip_as_it_was(stop):
    assert express(stop, Expressivity()) is stop


def test_spatial_extent_moves_the_gesture_and_leaves_the_rest_and_the_legs(stop):
    small, large = (express(stop, Expressivity(level)) for level in (-0.5, 0.5))
    hands = [track(each, "RightHand")[len(each.times) // 2] for each in (small, stop, large)]
    assert -np.diff(hands, axis=0)[:, 0].max() > 0.035
    assert np.linalg.norm(np.diff(hands, axis=0), axis=1).min() > 0.05
    for role in "RightHand", "LeftHand", "LeftFoot":
        assert track(large, role)[0] == pytest.approx(track(stop, role)[0], abs=0.003)


def test_a_larger_stroke_takes_longer_by_fitts_law(stop):
    assert fitts_seconds(0.31) == pytest.approx(0.5)
    small, large = (express(stop, Expressivity(level), corrections=0) for level in (-1, 1))
    assert small.duration < stop.duration < large.duration < 1.15 * stop.duration


@pytest.mark.parametrize("level", [-1, 1])
def test_temporal_extent_about_doubles_or_halves_the_tempo(stop, level):
    assert stop.duration / express(stop, Expressivity(0, level)).duration == pytest.approx(2**level, rel=0.2)


@pytest.mark.parametrize("count", [1, 3])
def test_each_extra_stroke_is_one_more_push(stop, count):
    def pushes(figure):
        return len(find_peaks(track(figure, "RightHand")[:, 2], prominence=0.05)[0])

    assert pushes(express(stop, Expressivity(0, 0, count))) == pushes(stop) + count


def test_a_push_keeps_its_stroke_at_the_largest_extent(stop):
    large = express(stop, Expressivity(1, 0, 2))
    reach = np.linalg.norm(track(large, "RightHand") - track(large, "RightArm"), axis=1)
    middle = reach[len(reach) * 2 // 5 : len(reach) * 3 // 5]
    assert np.ptp(middle) > 0.03


@pytest.mark.parametrize("name", ["bandai_bye_normal", "zeggs_talk_happy", "cmu_12_01_walk", "mixamo_beta_walk"])
@pytest.mark.parametrize("wanted", EXTREMES)
def test_the_skeleton_and_the_feet_are_kept(data, name, wanted):
    source = read_figure(data / "bvh" / f"{name}.bvh")
    styled = express(source, wanted)
    assert styled.bvh.joints == source.bvh.joints
    assert styled.frame_time == source.frame_time
    assert np.isfinite(styled.bvh.values).all()
    arms = [np.mean(each.pose(each.times).limb_length("RightHand")) for each in (source, styled)]
    assert arms[1] == pytest.approx(arms[0], rel=1e-3)
    fine = source.trace(np.linspace(0, source.duration, 3000), lambda pose: pose.position("LeftFoot")).T
    assert np.linalg.norm(track(styled, "LeftFoot")[::3, None] - fine, axis=2).min(1).max() < 0.005


@pytest.mark.parametrize("frames", [1, 2, 4, 9, 30])
@pytest.mark.parametrize("first", [0, 25])
def test_a_scrap_of_a_clip_is_styled_too(stop, frames, first):
    scrap = Figure(Bvh(stop.bvh.joints, stop.frame_time, stop.bvh.values[first : first + frames]), "scrap")
    for wanted in EXTREMES:
        values = express(scrap, wanted).bvh.values
        assert len(values)
        assert np.isfinite(values).all()


@given(st.text("0123456789.,-+ enaif", max_size=16))
def test_text_is_refused_or_in_range(text):
    try:
        parsed = Expressivity.parse(text)
    except ValueError as error:
        assert "SPC,TMP,REP" in str(error) or "must be" in str(error)
    else:
        assert parsed == parsed.bounded()


@pytest.mark.parametrize(
    ("text", "remedy"), [("0,0", "SPC,TMP,REP"), ("2,0,0", "-1 to 1"), ("0,nan,0", "-1 to 1"), ("0,0,1.5", "whole")]
)
def test_a_mistake_is_explained(text, remedy):
    with pytest.raises(ValueError, match=remedy):
        Expressivity.parse(text)
