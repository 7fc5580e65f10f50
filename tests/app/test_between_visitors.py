import pytest
from engine_harness import EngineHarness

from realact.bml.document import Gesture
from realact.messages.outputs import Display, Emotion


def test_with_nobody_there_it_beckons_now_and_then():
    play = EngineHarness("HEHS").wait(400)
    assert 4 <= [each.lexeme for each in play.behaviours(Gesture)].count("BECKON") <= 20
    assert "attract" not in EngineHarness("LEHS").wait(400).sources()


@pytest.mark.parametrize("gap", [1.0, 4.0])
def test_the_next_visitor_inherits_nothing(gap):
    def met_after(*upsets):
        play = EngineHarness("HELS", emotion={"internal": 0})
        play.cue("arrive")
        play.round("rock")
        for cue in upsets:
            play.wait(0.5).cue(cue)
        play.cue("leave")
        play.wait(gap).cue("arrive")
        play.wait(1)
        return play.outputs(Emotion)[-1], play.until("ready").outputs(Display)[-1]

    (calm, _), (upset, display) = met_after(), met_after(*["too_close"] * 6)
    assert (upset.valence, upset.arousal, upset.mood) == pytest.approx(
        (calm.valence, calm.arousal, calm.mood), abs=0.02
    )
    assert (display.round, display.character_score, display.visitor_score) == (1, 0, 0)
