"""The paper's own numbers."""

from itertools import product

import numpy as np
import pytest

from realact.character.effort import effort_of
from realact.character.personality import Personality
from realact.messages.style import Effort
from realact.motion.laban.parameters import NEUTRAL, TABLE_IV, Parameters, beyond_neutral, parameters, playback_rate
from realact.motion.laban.paths import detour, kochanek_bartels
from realact.motion.laban.shapes import shape_during
from realact.motion.laban.timing import GoalKeys, timing_curve

TIME = np.linspace(0, 1, 2001)


def test_the_worked_example_through_to_parameters():
    effort = effort_of(Personality(extraversion=1, agreeableness=1))
    assert effort == pytest.approx((-0.894, -1, -0.01, -1))
    values = parameters(effort)
    assert values.speed == pytest.approx(0.558 - 0.001 - 0.0047 - 0.001)
    assert values.rising_peak == pytest.approx(-0.027 + 0.035 * 0.894 + 0.965 + 0.00035)
    assert (values.anticipation_velocity, values.head_rotation, values.extra_goals) == (0, 0.8, 1)


def test_there_are_39_parameters_and_each_keeps_within_its_clamp():
    assert Parameters._fields == tuple(TABLE_IV) and len(TABLE_IV) == 39
    for effort, seconds in product(product((-1, 0, 1), repeat=4), (0.3, 1.625, 60)):
        values = parameters(Effort(*effort), seconds)
        assert all(low <= value <= high for value, (_, _, (low, high)) in zip(values, TABLE_IV.values(), strict=True))
        assert values.anticipation_time < values.inflection_time < values.overshoot_time


def test_a_longer_movement_has_more_flourishes_and_no_longer_anticipation():
    short, long = (parameters(Effort(weight=1, flow=-1), seconds) for seconds in (1.625, 6.5))
    assert long.torso_frequency == pytest.approx(4 * short.torso_frequency)
    assert long.anticipation_time == pytest.approx(short.anticipation_time / 4)
    assert 1 - long.overshoot_time == pytest.approx((1 - short.overshoot_time) / 4)


def test_neutral_has_no_amplitude_and_time_spans_twice_the_speed():
    values = beyond_neutral(Effort())
    assert values.wrist_bend == values.torso_rotation == values.head_rotation == values.breath == 0
    assert not any(values[values._fields.index("spreading_start") : -1])
    assert playback_rate(Effort()) == 1
    assert playback_rate(Effort(time=1)) / playback_rate(Effort(time=-1)) == pytest.approx(2, abs=0.05)


@pytest.mark.parametrize(
    ("shape", "quarters", "extremes"),
    [
        ((0, 0, 0.5, 1, 0), (0.125, 0.5, 0.875), (0, 1)),
        ((0.031, 0.223, 0.525, 0.93, 0.344), (0.0817, 0.5064, 0.9587), (-0.0079, 1.0204)),
    ],
)
def test_the_timing_curve(shape, quarters, extremes):
    curve = timing_curve(TIME, *shape)
    assert curve[::500] == pytest.approx((0, *quarters, 1), abs=1e-4)
    assert (curve.min(), curve.max()) == pytest.approx(extremes, abs=1e-4)


def test_splines_pass_through_their_keys_and_tension_straightens_them():
    keys, at = np.array([[0.0, 0, 1, 1, 2], [0, 1, 1, 2, 2]]), np.linspace(1, 3, 21)
    for tension, continuity in (0, 0), (1, 0), (-0.5, 0.7):
        np.testing.assert_allclose(kochanek_bartels(keys, at, tension, continuity)[:, ::10], keys[:, 1:4], atol=1e-12)
    catmull_rom = (9 * (keys[:, 1] + keys[:, 2]) - keys[:, 0] - keys[:, 3]) / 16
    np.testing.assert_allclose(kochanek_bartels(keys, at, 0, 0)[:, 5], catmull_rom)
    for tight_or_cornered in (1, 0), (0, -1):
        np.testing.assert_allclose(kochanek_bartels(keys, at, *tight_or_cornered)[1, :11], 1)


def test_shape_goes_by_its_inflection():
    values = parameters(Effort(weight=1))
    _, rising, _ = shape_during(values, np.array([0, values.shape_time / 2, values.shape_time, 1]), 2.0)
    assert rising == pytest.approx([0, -0.496, -0.992, -0.683])


def reach_along_x(*speeds):
    x = np.cumsum(np.concatenate(speeds)) / 100
    return np.array([x, 0 * x, 0 * x])


def test_goals_are_stops_and_extra_goals_are_dips():
    bell, rest = np.sin(np.linspace(0, np.pi, 100)), np.zeros(50)
    wavering = np.concatenate([bell[:50], 0.85 + 0.15 * np.cos(np.linspace(0, 2 * np.pi, 100)), bell[50:]])
    path = reach_along_x(rest, bell, -wavering, rest)
    assert GoalKeys(path, 0.01, extra_goals=False).keys == pytest.approx([0, 50, 150, 350, 399], abs=3)
    assert GoalKeys(path, 0.01, extra_goals=True).keys == pytest.approx([0, 50, 150, 250, 350, 399], abs=3)
    assert 100 in GoalKeys(path, 0.01, extra_goals=False, pinned=[100]).keys


def test_strong_anticipates_and_free_overshoots_and_both_keep_their_goals():
    path = reach_along_x(np.sin(np.linspace(0, np.pi, 100)) ** 2)
    goals = GoalKeys(path, 0.01, extra_goals=True)

    def styled(**effort):
        values = parameters(Effort(**effort))
        return path[0] + detour(goals, goals.lead(values, NEUTRAL), values, NEUTRAL)[0]

    assert styled(weight=1).min() < -0.005 and styled(weight=-1).min() > -0.001
    assert styled(flow=-1).max() > path.max() + 0.02 and styled(flow=1).max() < path.max() + 0.001
    np.testing.assert_allclose(styled(weight=1, flow=-1)[goals.keys], path[0, goals.keys], atol=1e-9)
    np.testing.assert_allclose(styled(), path[0], atol=1e-12)
