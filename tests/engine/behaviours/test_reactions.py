from itertools import pairwise

import pytest
from engine_harness import EngineHarness, amounts, behaviours, lexemes

from realact.bml.document import FaceFacs, Gaze, Gesture, Locomotion, Posture
from realact.bml.sent import SentBlock
from realact.character.personality import NAMED_TYPES
from realact.messages.inputs import Feedback, Perform, SetPersonality
from realact.messages.outputs import Decision, Emotion, Traits
from realact.messages.sensing import Place
from realact.messages.world import World


def engaged(personality="neutral", **table):
    play = EngineHarness(personality, scenario="encounter", **table)
    play.cue("arrive")
    return play.until("engage")


@pytest.mark.parametrize("personality", NAMED_TYPES)
def test_a_wave_and_a_smile_are_returned_in_the_same_step(personality):
    play = engaged(personality)
    assert lexemes(play.cue("wave")) == ["WAVE"]
    assert max(amounts(play.cue("smile"), 12)) > 0.45


def test_it_does_not_wave_back_while_it_is_waving():
    play = engaged()
    play.cue("wave")
    assert lexemes(play.wait(1).cue("wave")) == []
    assert lexemes(play.wait(3).cue("wave")) == ["WAVE"]


def test_it_steps_back_from_somebody_close_and_toward_somebody_far():
    play = engaged()
    assert [each.target for each in behaviours(play.step(Place((0, 1.6, 0.2), play.now)), Locomotion)] == ["back"]
    for distance in 1.8, 6.0:
        play.wait(6).step(Place((0, 1.6, distance), play.now))
    play.wait(6).cue("leave")
    assert [each.target for each in play.wait(6).behaviours(Locomotion)] == ["back", "home", "forward", "home"]


def test_it_follows_with_the_torso_while_the_eyes_stay_nearly_frontal():
    play = engaged()
    outputs = play.step(Place((1.5, 1.6, 2.0), play.now))
    targets = next(each for each in outputs if isinstance(each, World)).targets
    aimed = {each.influence: targets[each.target] for each in behaviours(outputs, Gaze)}
    assert aimed["WAIST"][0] == 1.5
    assert 0 < aimed["HEAD"][0] < 0.3


def test_posture_shifts_thin_out_as_a_visit_goes_on():
    early = late = 0
    for seed in range(20):
        play = engaged("HEHS", seed=seed).wait(60)
        early += play.sources().count("idle.posture_shift")
        late += play.wait(600).sources(since=play.now - 60).count("idle.posture_shift")
    assert late < 0.7 * early


def test_an_idle_gesture_is_never_picked_twice_running():
    play = EngineHarness("HELS").wait(600)
    sent = [each for each in play.outputs(SentBlock) if each.source in ("idle.self_adaptor", "idle.posture_shift")]
    names = lexemes(sent)
    assert len(names) > 50
    assert all(one != other for one, other in pairwise(names))


def test_being_crowded_breaks_out_in_an_emblem():
    play = engaged("HELS")
    play.cue("too_close")
    assert "CLENCHED_FIST" in [each.lexeme for each in play.wait(3).behaviours(Gesture)]


def test_personality_can_change_while_running():
    play = engaged("HEHS").wait(10)
    outputs = play.step(SetPersonality(NAMED_TYPES["LELS"].ocean, play.now))
    assert Traits("character", (0, 0, -1, 0, 1)) in outputs
    assert [each.poses[0].lexeme for each in behaviours(outputs, Posture)] == ["LEAN_BACK"]
    assert play.wait(60).behaviours(Gesture, since=play.now - 50)[-1].style.speed < 0.9


@pytest.mark.parametrize(
    ("part", "sources"), [("gaze", "gaze."), ("gesture", "idle."), ("face", "face."), ("emotion", None)]
)
def test_a_part_that_is_switched_off_behaves_as_neutral_does(part, sources):
    def observed(personality, **affects):
        play = EngineHarness(personality, {"personality_affects": affects}).wait(120)
        if sources is None:
            return play.outputs(Emotion)
        return [each.block.behaviours for each in play.outputs(SentBlock) if each.source.startswith(sources)]

    # Emotion reaches every controller, so it is switched off too.
    assert observed("LELS", **{part: False} | {"emotion": False}) == observed("neutral")
    assert observed("LELS", emotion=part == "emotion") != observed("neutral")


def test_the_lean_of_the_thesis_text_is_a_setting():
    (posture,) = EngineHarness("HEHS", {"stable_leans": "back"}).behaviours(Posture)
    assert posture.poses[0].lexeme == "LEAN_BACK"


def test_a_new_trigger_is_a_line_of_config():
    play = engaged(emotion={"triggers": {"Applause": {"need": "esteem", "valence": 1}}, "internal": 0}).wait(60)
    play.cue("applause")
    assert play.wait(1).outputs(Emotion)[-1].valence > 0.3
    assert any("applause" in each.triggers for each in play.outputs(Emotion))
    assert amounts(play.outputs(SentBlock, since=play.now - 1), 12)


def test_only_the_first_realizers_feedback_corrects_the_scheduler():
    for realizer, waves_again in ("stage", ["WAVE"]), ("other", []):
        play = engaged()
        (wave,) = [each for each in play.cue("wave") if isinstance(each, SentBlock) and each.source == "wave"]
        play.wait(0.5).step(Feedback(realizer, f"{wave.block.id}:end", play.now))
        assert lexemes(play.wait(0.1).cue("wave")) == waves_again


def test_an_operators_block_waits_for_a_wave_and_its_faults_are_reported():
    play = engaged()
    play.cue("wave")
    outputs = play.step(Perform('<bml id="x"><gesture id="g" lexeme="CHEER"/><dance id="d"/></bml>', play.now))
    assert [each.decision for each in outputs if isinstance(each, Decision)] == ["held"]
    assert any(isinstance(each, Feedback) and each.warning for each in outputs)
    assert "CHEER" in [each.lexeme for each in play.wait(4).behaviours(Gesture)]


def test_every_amount_is_within_bml_range():
    play = engaged("HELS")
    for cue in ["smile", "wave"] * 5 + ["too_close"] * 5:
        play.wait(0.7).cue(cue)
    assert all(0 < each.amount <= 1 for each in play.wait(3).behaviours(FaceFacs))


def test_the_lean_waits_for_body_attention_unless_the_personality_has_changed():
    def attending():
        play = engaged("neutral").wait(5)
        for _ in range(6):
            play.cue("wave")
            play.cue("smile")
            play.wait(3)
        return play

    play = attending()
    assert "idle.lean" not in play.sources(since=play.now - 17.9)
    assert "idle.lean" in play.wait(2).sources(since=play.now - 2)
    play = attending()
    assert behaviours(play.step(SetPersonality(NAMED_TYPES["LELS"].ocean, play.now)), Posture)
