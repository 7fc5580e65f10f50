import pytest
from engine_harness import EngineHarness, behaviours

from realact.bml.document import Posture
from realact.bml.sent import SentBlock


def rests(outputs):
    return [pose.lexeme for each in behaviours(outputs, Posture) for pose in each.poses if pose.part == "ARMS"]


def test_an_extravert_rests_its_hands_in_several_ways_and_mostly_open_ones():
    chosen = rests(EngineHarness("HEHS", scenario="encounter").wait(900).outputs(SentBlock))
    assert {"ARMS_AKIMBO", "HANDS_BEHIND", "ARMS_DOWN"} <= set(chosen)
    assert chosen.count("ARMS_AKIMBO") > 2 * (chosen.count("ARMS_CROSSED") + chosen.count("HANDS_CLASPED"))


@pytest.mark.parametrize("rest", ["ARMS_CROSSED", "HANDS_BEHIND"])
def test_a_closed_rest_ends_as_a_visitor_arrives_and_is_not_taken_up_before_them(rest):
    play = EngineHarness("neutral", scenario="encounter")
    while rests(play.outputs(SentBlock))[-1:] != [rest]:
        assert play.wait(3).now < 900
    assert rests(play.cue("arrive")) == ["ARMS_DOWN"]
    before = len(play.outputs(SentBlock))
    assert rest not in rests(play.wait(200).outputs(SentBlock)[before:])


@pytest.mark.parametrize(("personality", "takes_it"), [("HEHS", True), ("LEHS", False)])
def test_only_an_open_character_plays_with_its_free_hand_on_the_hip(personality, takes_it):
    play = EngineHarness(personality, scenario="rps")
    play.cue("arrive")
    assert ("HAND_ON_HIP" in rests(play.wait(40).outputs(SentBlock))) == takes_it
