"""What the bodies do about a ball or a fright, from the engine through BML to the joints."""

import math
from functools import cache
from itertools import combinations

import numpy as np
import pytest
from measure_reflexes import FPS, SIDES, SKELETONS, WHO, ReflexTrial, ball_from, catch_at_random
from motion_checks import Motion, standing, sync_of

from realact.bml.sent import SentBlock
from realact.messages.inputs import Feedback
from realact.messages.reflex import Threat

both_characters = pytest.mark.parametrize("skeleton", SKELETONS)
every_side = pytest.mark.parametrize("side", SIDES)


@cache
def thrown_at(reaction, side, skeleton):
    return ReflexTrial(WHO[reaction], ball_from(side), skeleton=skeleton)


@both_characters
@every_side
def test_three_personalities_react_differently_and_humanly_to_the_same_ball(side, skeleton):
    runs = {reaction: thrown_at(reaction, side, skeleton) for reaction in WHO}
    for reaction, run in runs.items():
        assert run.reflex.reaction == reaction
        assert not [each for each in run.outputs if isinstance(each, Feedback) and each.warning]
        Motion(run.clip, skeleton).assert_human()
        assert run.head_to_ball() > (0.3 if reaction == "avoid" else 0.14)
    assert min(one.differs_from(other) for one, other in combinations(runs.values(), 2)) > 0.25
    assert runs["intercept"].palm_to_ball() < 0.05


@both_characters
@pytest.mark.parametrize(("side", "hand", "sign"), [("left", "LeftHand", 1), ("right", "RightHand", -1)])
def test_the_posture_follows_the_side(side, hand, sign, skeleton):
    catching, dodging, covering = (thrown_at(reaction, side, skeleton) for reaction in WHO)
    frame = catching.arrival
    assert math.dist(catching[hand][frame], catching.ball()[frame]) < 0.15
    across = (catching["LeftEye"] - catching["RightEye"])[frame]
    assert -sign * across[2] > 0.7 * np.linalg.norm(across), "the face is turned to the ball"
    assert sign * (dodging["Head"][frame] - dodging["Head"][0])[0] < -0.05
    assert sign * (covering[hand] - covering["Head"])[frame, 0] > 0.1
    assert covering[hand][frame, 1] > covering["Neck"][frame, 1]


@both_characters
def test_both_arms_go_over_the_head_under_a_falling_ball(skeleton):
    run = thrown_at("protect", "above", skeleton)
    assert min(run[hand][run.arrival, 1] for hand in ("LeftHand", "RightHand")) > run["Head"][run.arrival, 1]


def test_the_step_is_scaled_to_the_body():
    def stride(skeleton):
        run = thrown_at("avoid", "front", skeleton)
        return max(np.ptp(run[foot][:, 0]) for foot in ("LeftFoot", "RightFoot")), run["Hips"][0, 1]

    (short, low), (long, high) = stride("woman"), stride("man")
    assert long / short == pytest.approx(high / low, abs=0.02) and long > short + 0.02


@both_characters
@every_side
def test_in_a_game_the_left_hand_catches_from_any_side(side, skeleton):
    arrive = {"after": 0.5, "do": "arrive", "position": (0, 1.6, 2)}
    run = ReflexTrial("HEHS", arrive, ball_from(side, after=5), skeleton=skeleton, scenario="rps")
    assert run.palm_to_ball() < 0.05
    assert math.dist(run["LeftHand"][run.arrival], run.ball()[run.arrival]) < 0.15
    Motion(run.clip, skeleton).assert_human()


@pytest.mark.parametrize("seed", range(20))
def test_any_interceptor_catches_at_any_moment(seed):
    run = catch_at_random(seed)
    assert run.reflex.reaction == "intercept" and run.palm_to_ball() < 0.05


@both_characters
@pytest.mark.parametrize("lexeme", ["INTERCEPT", "AVOID", "PROTECT"])
@pytest.mark.parametrize("origin", [(0, 1.6, 1), (2, 0.3, 0), (-1, 1.5, -2), (0, 1.5, -2), (0, 4, 0), (0, 0, 0)])
def test_a_fright_from_anywhere_is_human_and_ends_at_rest(origin, lexeme, skeleton):
    performer, times = standing(skeleton=skeleton), np.arange(0, 3.5, 1 / FPS)
    performer.react(lexeme, sync_of(performer, lexeme), None, Threat(origin))
    motion, rest = Motion(performer.clip(times), skeleton), Motion(standing(skeleton=skeleton).clip(times), skeleton)
    motion.assert_human()
    away = np.linalg.norm(motion.positions - rest.positions, axis=-1).max(1)
    assert away.max() > 0.2 and away[-1] < 0.01


def at(after, do, x, z):
    return {"after": after, "do": do, "position": (x, 1.6, z)}


@pytest.mark.parametrize(
    ("actions", "answer"),
    [
        ([ball_from("above"), at(0.05, "arrive", -1.5, 2)], "gaze.follow"),
        ([at(0.5, "arrive", 1.2, 2), ball_from("above", 4), at(0.05, "move", -1.5, 2)], "gaze.follow"),
        ([at(0.5, "arrive", 0, 2), at(4, "move", 0, 4), ball_from("above", 1.45)], "distance.forward"),
    ],
    ids=["arrives", "moves aside", "has stepped back"],
)
def test_the_visitor_is_attended_to_once_the_ball_is_caught(actions, answer):
    run = ReflexTrial("HEHS", *actions)
    sources = [each.source for each in run.outputs if isinstance(each, SentBlock)]
    assert run.palm_to_ball() < 0.05 and answer in sources[sources.index("reflex.intercept") :]
