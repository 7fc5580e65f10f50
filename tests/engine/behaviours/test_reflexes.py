"""The five steps of a spontaneous reaction, and what sets one off, as the engine reports them."""

import json
import math
import re
import tomllib
from dataclasses import replace

import pytest
from engine_harness import CATALOGUE, EngineHarness, behaviours, lexemes
from fake_people import AT_THE_WAIST, dot, person, sway
from support import ROOT, realact

from realact.bml.document import Gaze, Gesture
from realact.bml.reader import read_block
from realact.bml.sent import SentBlock
from realact.engine.behaviours.actor import Actor, ActorState
from realact.engine.behaviours.reflex import Stimulus, react
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.outputs import Decision
from realact.messages.reflex import Reflex
from realact.messages.sensing import Cue, Frame
from realact.site.loading import SiteConfig


def engaged(personality="neutral", **table):
    play = EngineHarness(personality, scenario="encounter", **table)
    play.cue("arrive")
    return play.until("engage").wait(3)


def startle(play, stimulus="noise", side=None):
    return play.step(Cue("startle", play.now, stimulus=stimulus, side=side))


def reflex_in(outputs):
    (reflex,) = [each for each in outputs if isinstance(each, Reflex)]
    return reflex


def film(play, seconds, body):
    for frame in range(round(30 * seconds)):
        play.wait(1 / 30).step(Frame("kinect", play.now, (body(frame / 30),)))


def reaching(hand, after=1.0, seconds=0.25):
    """A right arm that goes from before the chest to `hand`, out from the shoulder, and straightens on the way."""

    def body(t):
        share = min(1, max(0, (t - after) / seconds))
        somebody = person()
        shoulder = somebody.joints["right_shoulder"]
        joints = {}
        for name, bent, part in ("elbow", (0, -0.27, 0.03), 0.5), ("wrist", (0, -0.1, 0.22), 1):
            out, up, forward = (a + share * (part * b - a) for a, b in zip(bent, hand, strict=True))
            joints[f"right_{name}"] = shoulder[0] + out, shoulder[1] + up, shoulder[2] - forward
        return replace(somebody, joints=somebody.joints | joints | {"right_hand": joints["right_wrist"]})

    return body


PUNCH = (0, 0, 0.55)


@pytest.mark.parametrize(("side", "direction"), [("left", "LEFT"), ("right", "RIGHT"), ("above", "UP")])
def test_it_turns_to_the_stimulus_and_then_back_to_the_visitor(side, direction):
    look, back = behaviours(startle(engaged(), "ball", side), Gaze)
    assert (look.offset_direction, look.sync["start"]) == (direction, 0) and look.offset_angle > 40
    assert (back.target, back.shift, back.sync["start"]) == ("visitor", True, look.sync["relax"])


@pytest.mark.parametrize("stimulus", ["ball", "noise", "lunge", "arm", "touch"])
@pytest.mark.parametrize(
    ("personality", "reaction"),
    [("HEHS", "intercept"), ("LEHS", "avoid"), ("0,-1,1,0,-1", "avoid"), ("HELS", "protect"), ("LELS", "protect")],
)
def test_the_tree_chooses_and_all_goes_through_the_high_queue_in_the_same_step(personality, reaction, stimulus):
    outputs = startle(engaged(personality), stimulus)
    assert reflex_in(outputs).reaction == reaction
    assert lexemes(outputs)[0] == reaction.upper()
    sent = {each.source: each.priority for each in outputs if isinstance(each, SentBlock)}
    assert [sent[source] for source in ("gaze.startle", f"reflex.{reaction}", f"face.{reaction}")] == ["high"] * 3


def test_it_cuts_into_a_wave():
    play = engaged("LELS")
    play.cue("wave")
    decisions = [(each.source, each.decision) for each in startle(play.wait(0.3)) if isinstance(each, Decision)]
    assert ("wave", "interrupted") in decisions and ("reflex.protect", "sent") in decisions


def test_a_site_replaces_the_tree():
    tree = {"trait": "Openness", "above": 75, "high": "Protect", "low": "intercept"}
    for openness, reaction in (0.5, "intercept"), (0.52, "protect"):
        play = engaged(f"{openness},0,0,0,0", character={"reflex_tree": tree})
        assert reflex_in(startle(play)).reaction == reaction


def test_the_bml_tells_any_realizer_where_the_ball_will_be_at_the_stroke():
    play = engaged("HEHS")
    outputs = startle(play, "ball", "left")
    (sent,) = [each for each in outputs if isinstance(each, SentBlock) and each.source == "reflex.intercept"]
    reading, ball = read_block(sent.xml), reflex_in(outputs).ball
    catch = reading.block.behaviours[0]
    assert not reading.warnings and catch.mode == "LEFT_HAND"
    assert catch.threat.at == pytest.approx(ball.position(ball.meets), abs=0.002)
    assert play.now + catch.sync["stroke"] == pytest.approx(ball.meets, abs=0.002)


def test_the_ball_is_the_same_for_everybody_until_it_arrives():
    balls = [reflex_in(startle(engaged(each), "ball", "right")).ball for each in ("HEHS", "LEHS", "LELS")]
    assert len({(ball.arcs[0], ball.meets) for ball in balls}) == 1
    assert len({ball.position(ball.meets + 0.3) for ball in balls}) == 3
    assert all(ball.position(ball.ends - 0.001)[1] < 0.05 and not ball.position(ball.ends) for ball in balls)


def alone(personality, **table):
    config = SiteConfig.from_table({"character": {"personality": personality}, **table}, "test")
    state = ActorState.fresh(config.character, config.fuzzy, seed=0)
    return Actor(config.character, config.emotion, config.fuzzy, CATALOGUE, state, [])


def test_emotion_rises_by_the_matrix_and_decays():
    levels = {}
    for neuroticism in 0, 1:
        actor = alone(f"0,0,0,0,{neuroticism}")
        assert react(actor, Stimulus("lunge", (0, 1.6, 1))).emotion == "fear"
        levels[neuroticism] = actor.emotion.at(0).named
    assert levels[1]["fear"] / levels[0]["fear"] == pytest.approx(1.5)
    assert levels[1]["fear"] > 5 * levels[1]["angry"] > 0
    assert 0.2 < actor.emotion.at(7).named["fear"] / levels[1]["fear"] < 0.6
    assert not actor.emotion.at(70).named


def test_a_site_replaces_a_row_of_the_matrix():
    actor = alone("1,0,0,0,0", emotion={"influence": {"Sadness": [10, 0, 0, 0, 0]}})
    assert react(actor, Stimulus("arm", (0, 1.6, 1))).emotion == "sad"
    assert actor.emotion.at(0).named["sad"] == 1


@pytest.mark.parametrize("personality", ["HEHS", "LEHS", "LELS"])
@pytest.mark.parametrize("metres", [0, 0.25, 0.6])
def test_a_ball_from_too_near_still_gives_a_gesture_that_can_be_played(personality, metres):
    actor = alone(personality)
    react(actor, Stimulus("ball", (0, 1.4, metres)))
    times = list(behaviours(actor.state.scheduler.dispatch(0, {}), Gesture)[0].sync.values())
    assert times == sorted(times)


@pytest.mark.parametrize(
    ("personality", "stimulus", "emotion", "shown"),
    [
        ("HEHS", "ball", "happy", {"HEAD_UP"}),
        ("LEHS", "noise", "surprise", {"HEAD_BACK", "HAND_TO_CHEST"}),
        ("0,0,0.5,-1,0", "arm", "angry", {"HEAD_ERECT", "HAND_CLENCHING"}),
        ("neutral", "lunge", "fear", {"SHOULDERS_RAISED", "ARM_AGAINST_CHEST"}),
    ],
)
def test_the_free_parts_show_the_emotion(personality, stimulus, emotion, shown):
    outputs = startle(engaged(personality), stimulus)
    posture, *others = behaviours(outputs, Gesture)
    assert reflex_in(outputs).emotion == emotion
    assert {each.lexeme for each in others} == shown
    assert [each.mode for each in others if each.mode] in ([], ["LEFT_HAND"]) and posture.mode == "RIGHT_HAND"


def test_a_strong_emotion_takes_the_arms_once_the_posture_lets_go():
    play = engaged("LELS")
    until = reflex_in(startle(play, "lunge")).until
    ((t, aftermath),) = [
        (t, each) for t, each in play.wait(4).log if isinstance(each, SentBlock) and each.source == "reflex.aftermath"
    ]
    assert t == pytest.approx(until) and "ARM_AGAINST_CHEST" in lexemes([aftermath])


def test_repeats_fade_to_a_look_until_another_kind_time_or_a_new_visitor():
    def habituated():
        play = engaged("LELS")
        return play, [startle(play.wait(4)) for _ in range(9)]

    play, repeats = habituated()
    strengths = [reflex_in(each).strength for each in repeats]
    assert strengths[0] == 1 and strengths == sorted(set(strengths), reverse=True)
    assert behaviours(repeats[3], Gesture)[0].threat.amount == pytest.approx(strengths[3], abs=0.001)
    assert reflex_in(repeats[-1]).reaction is None and not lexemes(repeats[-1]) and behaviours(repeats[-1], Gaze)
    assert reflex_in(startle(play.wait(4), "lunge")).strength == 1
    assert reflex_in(startle(play.wait(600))).strength > 0.9

    play, _ = habituated()
    play.cue("leave")
    play.until("attract").cue("arrive")
    assert reflex_in(startle(play.wait(4))).strength == 1


def test_the_tenth_ball_is_still_caught_but_hardly_felt():
    play = engaged("HEHS")
    tenth = [reflex_in(startle(play.wait(4), "ball")) for _ in range(10)][-1]
    assert tenth.reaction == "intercept" and tenth.strength < 0.3


def test_a_bang_with_a_lunge_is_one_event():
    play = engaged()
    startle(play, "lunge")
    startle(play.wait(0.2), "noise")
    assert len(play.outputs(Reflex)) == 1


@pytest.mark.parametrize(
    ("body", "stimuli"),
    [
        (lambda t: dot(z=max(1.0, min(3.0, 5.5 - 2.5 * t))), ["lunge"]),
        (reaching(PUNCH), ["arm"]),
        (reaching(PUNCH, seconds=1.5), []),
        (reaching((0.55, 0, 0)), []),
        (reaching((0, 0.55, 0)), []),
        (lambda t: person(right=(0.15 + sway(t, 2, 0.15), 0.25, 0.2)), []),
    ],
    ids=["lunge", "punch", "slow reach", "arm to the side", "arm up", "wave"],
)
def test_what_a_sensor_must_see_to_startle(body, stimuli):
    play = EngineHarness(scenario="encounter")
    film(play, 3, body)
    assert [each.stimulus for each in play.outputs(Reflex)] == stimuli


def test_a_throw_does_not_startle_though_the_arm_shoots_out():
    play = EngineHarness(scenario="rps")
    while "go" not in play.phases:
        film(play, 0.1, reaching(PUNCH, after=math.inf))
    film(play, 2.5, reaching(PUNCH))
    assert "hands" in play.phases and not play.outputs(Reflex)


def test_nor_does_a_throw_that_follows_the_visitors_own_pumping():
    play = EngineHarness(scenario="encounter")
    film(play, 2, lambda t: person(right=(0, AT_THE_WAIST[1] + 0.1 + sway(t, 2, 0.08), 0.3)))
    film(play, 1, reaching(PUNCH, after=0.2))
    assert not play.outputs(Reflex)


@pytest.mark.parametrize("stimulus", ["ball", "noise"])
@pytest.mark.parametrize("personality", ["HEHS", "LEHS", "LELS"])
@pytest.mark.parametrize(("phase", "seconds"), [("ready", 0.1), ("go", 0.5), ("hands", 0.0)])
def test_a_reflex_and_a_round_never_cut_each_other_short(phase, seconds, personality, stimulus):
    play = EngineHarness(personality, scenario="rps")
    play.cue("arrive")
    startle(play.until(phase).wait(seconds), stimulus, "right")
    play.cue("throw", "rock")
    # The answer to the round may end a throw that has been on show.
    decisions = [each for each in play.wait(4).outputs(Decision) if "game.throw_end" not in each.reason]
    cut = {each.source for each in decisions if each.decision in ("interrupted", "dropped")}
    assert play.outputs(Reflex)[0].reaction and play.outputs(Round)
    assert not [source for source in cut if source.startswith(("reflex", "game.throw", "gaze.startle"))]


def test_reflexes_replay_exactly_and_another_personality_answers_the_same_stimuli(tmp_path):
    (tmp_path / "visitor.toml").write_text("""actions = [
        { after = 1, do = "arrive" }, { after = 2, do = "ball", side = "Above" }, { after = 3, do = "startle" },
        { after = 3, do = "startle", stimulus = "lunge" }, { after = 3, do = "ball", side = "left" },
        { after = 3, do = "leave" },
    ]""")
    options = "--personality", "HEHS", "--sensor", "visitor.toml", "--record", "a.mcap", "--trace", "-"
    trace = realact("simulate", *options, cwd=tmp_path).stdout
    assert realact("replay", "a.mcap", cwd=tmp_path).stdout == trace
    changed = realact("replay", "a.mcap", "--personality", "LELS", cwd=tmp_path).stdout
    for text, reaction in (trace, "intercept"), (changed, "protect"):
        lines = [line for line in map(json.loads, text.splitlines()) if line["type"] == "reflex"]
        assert [line["stimulus"] for line in lines] == ["ball", "noise", "lunge", "ball"]
        assert {line["reaction"] for line in lines} == {reaction}


def test_the_manual_gives_the_default_tree_and_matrix():
    _, tree, matrix = re.findall(r"```toml\n(.*?)```", (ROOT / "docs" / "reflexes.md").read_text("utf-8"), re.DOTALL)
    written, default = (SiteConfig.from_table(tomllib.loads(text), "manual") for text in (tree + matrix, ""))
    assert written.character.reflex_tree == default.character.reflex_tree
    assert written.emotion.influence == default.emotion.influence
