from collections import Counter
from itertools import pairwise

import pytest
from engine_harness import EngineHarness, amounts, lexemes

from realact.bml.document import Gaze, Gesture
from realact.bml.sent import SentBlock
from realact.engine.scenarios.rps.outputs import GameDisplay, Round
from realact.messages.inputs import Command
from realact.messages.outputs import Display, Emotion
from realact.messages.sensing import THROWS

ALWAYS_ROCK = {"policy": "sequence", "sequence": ["Rock"]}
ROUND = ["ready", "go", "hands", "result"]


def visited(personality="neutral", **table):
    play = EngineHarness(personality, **table)
    play.cue("arrive")
    return play


def test_an_encounter_runs_its_course():
    play = visited(scenario="encounter").wait(20)
    assert lexemes(play.cue("leave"))[0] == "WAVE"
    assert play.wait(5).phases == ["attract", "notice", "greet", "engage", "farewell", "attract"]


def test_somebody_who_only_passes_gets_no_farewell():
    play = visited().wait(0.3)
    play.cue("leave")
    assert play.phases == ["attract", "notice", "attract"]


def test_a_game_has_five_rounds_and_the_next_must_be_asked_for():
    play = visited(game=ALWAYS_ROCK)
    for hand in "rock", "paper", "scissors", "paper", "paper":
        play.round(hand)
    assert [each.winner for each in play.outputs(Round)] == ["draw", "visitor", "character", "visitor", "visitor"]
    assert play.wait(30).phases[4:] == [*ROUND, "wait"] * 4 + [*ROUND, "finish", "engage"]
    finish = next(each for each in play.outputs(Display) if each.prompt == "game_won")
    assert (finish.character_score, finish.visitor_score) == (1, 3)
    play.cue("wave")
    assert play.outputs(Display)[-1] == GameDisplay("ready", round=1, rounds=5)


def test_an_unseen_throw_is_played_again_and_three_end_the_game_kindly():
    play = visited()
    for hand in None, None, "rock", None, None, None:
        play.round(hand)
    rounds = play.outputs(Round)
    assert [each.round for each in rounds] == [1, 1, 1, 2, 2, 2]
    assert [each.visitor is None and each.winner is None for each in rounds] == [True, True, False, True, True, True]
    assert play.until("finish").outputs(Display)[-1].prompt == "gave_up"
    assert "face.smile" in play.sources(since=play.now)


def test_the_fair_policy_is_uniform_and_blind_to_the_visitor():
    def throws(visitors_hand):
        play = visited(game={"rounds": 300})
        for _ in range(300):
            play.until("ready").cue("throw", visitors_hand)
            play.until("result")
        assert {each.visitor for each in play.outputs(Round)} == {visitors_hand}
        shown = [each.lexeme.lower() for each in play.behaviours(Gesture) if each.lexeme.lower() in THROWS]
        assert shown == [each.character for each in play.outputs(Round)]
        return shown

    assert throws("rock") == throws("scissors")
    assert all(75 < count < 125 for count in Counter(throws("paper")).values())


def test_the_counter_policy_learns_from_finished_rounds():
    play = visited(game={"policy": "counter", "rounds": 30})
    for _ in range(30):
        play.round("rock")
    assert sum(each.winner == "character" for each in play.outputs(Round)) > 22


def test_a_throw_that_comes_too_late_is_not_used_for_the_next_round():
    play = visited().round(None)
    play.cue("throw", "rock")
    assert play.round(None).outputs(Round)[-1].visitor is None


@pytest.mark.parametrize("personality", ["HELS", "LEHS"])
def test_the_fist_and_the_throw_land_on_the_countdown(personality):
    play = visited(personality).until("hands")
    beats = next(each.beats for each in play.outputs(Display) if each.beats)
    blocks = [(t, each) for t, each in play.log if isinstance(each, SentBlock) and each.source.startswith("game.")]
    sent = {each.source: (t, each.block.behaviours[0].sync) for t, each in blocks}
    (pump_at, pump), (throw_at, throw) = sent["game.countdown"], sent["game.throw"]
    landings = [pump_at + pump[name] for name in ("strokeStart", "stroke", "strokeEnd")]
    assert [*landings, throw_at + throw["stroke"]] == pytest.approx(beats)
    assert play.now == beats[-1]


def test_the_default_is_brisk_and_the_thesis_pace_is_a_setting():
    def round_seconds(**game):
        play = visited(game=game).round("rock")
        began = play.now
        return play.round("rock").now - began

    assert round_seconds() < 7.5
    assert round_seconds(pace="thesis") > 20
    assert round_seconds(wait=5) == pytest.approx(round_seconds() + 4)


def test_it_glances_at_the_hand_and_the_score_and_comes_back():
    play = visited(game={"rounds": 40})
    for _ in range(40):
        play.round("rock")
    targets = [each.target for each in play.behaviours(Gaze)]
    assert 10 < targets.count("visitor_hand") < 30
    assert 10 < targets.count("score") < 30
    assert all(after == "visitor" for each, after in pairwise(targets) if each == "score")


@pytest.mark.parametrize(("agreeableness", "signal"), [(1, "face.glad_for_you"), (-1, "face.grudging")])
def test_agreeableness_decides_how_it_takes_the_visitors_win(agreeableness, signal):
    def after_losing(agreeable):
        return visited(f"0,0,0,{agreeable},0", game=ALWAYS_ROCK, emotion={"internal": 0}).round("paper").wait(1)

    play, indifferent = after_losing(agreeableness), after_losing(0)
    assert signal in play.sources() and signal not in indifferent.sources()
    assert (play.outputs(Emotion)[-1].valence - indifferent.outputs(Emotion)[-1].valence) * agreeableness > 0.1


@pytest.mark.parametrize(("personality", "expected"), [("HEHS", "face.rally"), ("LELS", "gaze.withdraw")])
def test_a_losing_streak_is_coped_with(personality, expected):
    play = visited(personality, game=ALWAYS_ROCK).round("paper").wait(3)
    assert "coping" not in play.sources()
    coping = [each for each in play.round("paper").wait(3).outputs(SentBlock) if each.source == "coping"]
    assert lexemes(coping) and expected in play.sources()


def test_leaving_in_any_phase_ends_the_game_and_the_next_visitor_starts_afresh():
    for phase in (*ROUND, "wait"):
        play = visited().round("rock").until(phase)
        play.cue("leave")
        play.wait(1).cue("arrive")
        assert play.until("ready").outputs(Display)[-1] == GameDisplay("ready", round=1, rounds=5)


def test_an_operator_can_hurry_the_game_but_not_invent_a_visitor():
    play = EngineHarness()
    play.step(Command("arrive", 0), Command("nonsense", 0))
    assert play.phases == ["attract"]
    play.cue("arrive")
    outputs = play.until("go").step(Command("proceed", play.now))
    assert play.phases[-1] == "hands"
    assert lexemes(outputs)[0].lower() in THROWS


def test_contingent_smiles_answer_the_visitor_and_others_do_not():
    def smiles(mode, visitor_smiles):
        play = visited(scenario="mimicry", mimicry={"smiles": mode}).until("engage")
        for _ in range(10):
            play.wait(7)
            if visitor_smiles:
                play.cue("smile")
        return [(t, amounts([each], 12)) for t, each in play.log if amounts([each], 12)], play.sources()

    assert smiles("contingent", True)[1].count("face.smile") == 10
    assert smiles("contingent", False)[1].count("face.smile") == 0
    assert smiles("non-contingent", True) == smiles("non-contingent", False)
    assert smiles("non-contingent", False)[1].count("face.smile") >= 5
