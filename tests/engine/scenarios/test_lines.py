import pytest
from engine_harness import EngineHarness

from realact.bml.sent import SentBlock
from realact.engine.scenarios.responses import built_in
from realact.engine.scenarios.rps.game import RockPaperScissors
from realact.messages.inputs import Command
from realact.messages.outputs import Display
from realact.messages.sensing import Cue
from realact.messages.speech import SpeechBegan, VoiceReady, VoiceRequest
from realact.study.study import Study

OURS = built_in(RockPaperScissors.REPERTOIRE).lines["en"]
HANDS = {"W": "scissors", "L": "paper", "D": "rock", "?": None}


def visit(outcomes, personality="neutral", character=None, **table):
    game = {"policy": "sequence", "sequence": ["rock"], "rounds": max(5, len(outcomes))} | table.pop("game", {})
    play = EngineHarness(personality, character, game=game, **table)
    play.cue("arrive")
    for outcome in outcomes:
        play.round(HANDS[outcome])
    return play.wait(1)


def said(play, *occasions):
    lines = play.outputs(SpeechBegan)
    if occasions:
        return [each.text for each in lines if each.source.removeprefix("line.") in occasions]
    return [each.text for each in lines if each.source != "line.countdown"]


def ours(occasion, when):
    return {each.say for each in OURS[occasion] if each.when == when}


def test_a_visit_is_spoken_from_greeting_to_farewell():
    play = visit("WLDWW").wait(10)
    play.cue("leave")
    sources = [each.source.removeprefix("line.") for each in play.wait(3).outputs(SpeechBegan)]
    assert sources.count("countdown") == 20
    expected = ["greeting", "win", "loss", "draw", "win", "victory", "play_again", "farewell"]
    assert [each for each in sources if each not in ("countdown", "ready")] == expected


@pytest.mark.parametrize("beat", [0.3, 0.5, 1.1])
def test_each_word_of_the_countdown_falls_on_its_beat(beat):
    play = visit("W", game={"beat": beat})
    beats = next(each.beats for each in play.outputs(Display) if each.beats)
    starts = [t for t, each in play.log if isinstance(each, SpeechBegan) and each.source == "line.countdown"]
    assert said(play, "countdown") == ["Rock.", "Paper.", "Scissors.", "Shoot!"]
    assert all(0 <= moment - start < 0.25 for start, moment in zip(starts, beats, strict=True))


def test_a_word_that_waits_for_its_beat_is_not_counted_as_a_late_reaction():
    sent = [(t, each) for t, each in visit("W").log if isinstance(each, SentBlock) and each.source == "line.countdown"]
    assert [t - each.cause for t, each in sent] == [0, 0, 0, 0]


def test_a_pause_silences_the_countdown():
    play = visit("").until("go").wait(0.7)
    play.step(Command("pause", play.now))
    assert said(play.wait(5), "countdown") == ["Rock."]


def test_no_line_comes_twice_in_a_visit_and_the_next_visitor_hears_them_afresh():
    play = visit("WLD" * 12)
    assert len(said(play)) == len({*said(play)}) > 20
    play.cue("leave")
    play.wait(5).log.clear()
    play.cue("arrive")
    assert said(play.round("rock").wait(1), "draw")


def test_lines_follow_the_personality():
    leaning = {each.say: each.extraversion for lines in OURS.values() for each in lines}
    outgoing, shy = ([leaning[text] for text in said(visit("WLD" * 3, name))] for name in ("HEHS", "LEHS"))
    assert sum(outgoing) > 1 and sum(shy) < -1
    assert min(outgoing) > -0.5 and max(shy) < 0.5


def test_lines_follow_what_has_happened():
    assert said(visit("WW"), "win")[1] in ours("win", "streak")
    assert said(visit("DDD"), "draw")[2] in ours("draw", "long_streak")
    assert said(visit("?"), "unseen")[0] in ours("unseen", "")
    play = visit("").until("hands").wait(0.9)
    play.step(Cue("throw", play.now, "paper", confidence=0.9))
    assert said(play.wait(1), "loss")[0] in ours("loss", "late")


def test_the_line_for_a_round_was_asked_for_before_its_countdown():
    play = visit("")
    play.step(VoiceReady(True, play.now))
    asked = {each.line.text for each in play.until("go").outputs(VoiceRequest)}
    play.step(VoiceReady(False, play.now))
    assert {*said(play.round("paper").wait(1), "loss", "countdown")} <= asked
    assert said(play, "loss")


def test_a_site_replaces_the_lines_of_an_occasion_and_keeps_the_others():
    play = visit("WWL", character={"lines": {"en": {"win": "<b>Mine</b> & mine", "countdown": []}}})
    assert said(play, "win", "countdown") == ["<b>Mine</b> & mine"]
    assert said(play, "loss")


def test_a_site_in_another_language_gets_only_its_own_lines():
    german = {"stage": {"texts": {"language": "de-AT"}}}
    assert not visit("WL", **german).outputs(SpeechBegan)
    play = visit("WL", character={"lines": {"de": {"win": ["Ja!"]}, "en": {"loss": ["No!"]}}}, **german)
    assert [each.text for each in play.outputs(SpeechBegan)] == ["Ja!"]
    assert said(visit("W", stage={"texts": {"language": "en-GB"}}), "win")


STUDY = """
title = "Voice"
consent.text = "Yes?"
blocks = [{ name = "game", kind = "interaction" }]
[[factors]]
name = "voice"
levels = { silent = {}, speaking = { character.speaks = true } }
"""


@pytest.mark.parametrize(("language", "speaking"), [("en", True), ("de", False)])
def test_a_study_is_silent_unless_its_design_says_otherwise(tmp_path, language, speaking):
    (tmp_path / "study.toml").write_text(f'language = "{language}"{STUDY}')
    characters = [config.character.model_dump(mode="json") for config in Study(tmp_path / "study.toml").interactions()]
    assert [bool(visit("W", character=each).outputs(SpeechBegan)) for each in characters] == [False, speaking]
