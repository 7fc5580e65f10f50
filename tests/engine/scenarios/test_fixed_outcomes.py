import pytest
from engine_harness import EngineHarness, lexemes

from realact.bml.sent import SentBlock
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.outputs import Display

OUTCOMES = ["visitor", "character", "draw", "character"]


def rigged(personality="neutral", seed=0):
    play = EngineHarness(personality, seed=seed, game={"rounds": 4, "policy": "fixed", "outcomes": OUTCOMES})
    play.cue("arrive")
    return play


@pytest.mark.parametrize(("personality", "read_after"), [("HEHS", 0.05), ("LELS", 0.7), ("HELS", 0.4), ("LEHS", 0.0)])
def test_outcomes_and_delay_are_the_same_whoever_plays_and_however_soon_the_hand_is_read(personality, read_after):
    play = rigged(personality)
    for hand in ("rock", "scissors", "paper", "paper"):
        play.until("hands")
        beat, began = play.outputs(Display)[-1].beats[-1], play.now
        play.wait(read_after).cue("throw", hand)
        play.until("result")
        ((sent_at, throw),) = [
            (t, sent)
            for t, sent in play.log
            if t >= began and isinstance(sent, SentBlock) and sent.source == "game.throw"
        ]
        assert lexemes([throw]) == [play.outputs(Round)[-1].character.upper()]
        assert sent_at + throw.block.behaviours[0].sync["stroke"] - beat == pytest.approx(1.0)
        shown_at = next(t for t, each in play.log if t >= began and isinstance(each, Display) and each.character_hand)
        assert (shown_at - beat, play.now - beat) == pytest.approx((1.0, 1.4))
    assert [played.winner for played in play.outputs(Round)] == OUTCOMES


def test_a_hand_that_comes_after_the_choice_is_unseen_and_costs_no_outcome():
    play = rigged().until("hands").wait(0.9)
    play.cue("throw", "rock")
    play.until("result").round("rock")
    assert [played.winner for played in play.outputs(Round)] == [None, "visitor"]
