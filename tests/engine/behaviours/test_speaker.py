"""Lines in the engine: their queue, their timing by a voice, and what goes with their words."""

import re

import pytest
from engine_harness import CATALOGUE, EngineHarness

from realact.bml import document as bml
from realact.bml.sent import SentBlock
from realact.bml.speech import Utterance
from realact.bml.timing import estimate
from realact.engine.core import Engine
from realact.engine.scenarios.encounter import Encounter
from realact.messages.inputs import Command, ExternalBlock, Perform
from realact.messages.speech import (
    Line,
    Phone,
    SpeechBegan,
    SpeechEnded,
    SpokenWord,
    VoiceReady,
    VoiceReply,
    VoiceRequest,
    Voicing,
)
from realact.testing.events import TraceEvent
from realact.testing.phrases import mask_spoken, read_event

TALK = (
    "Welcome to our museum. This painting shows everything that the artist loved, but it was never finished. "
    "What do you think happened? Maybe the answer hangs over there, beside the enormous window."
)


def voicing_of(line):
    """Gives each word 0.4 s at the usual rate, with its stress 0.1 s in."""
    step = 0.4 / line.prosody.rate
    words = tuple(
        SpokenWord(word, n * step, (n + 0.9) * step, n * step + 0.1) for n, word in enumerate(line.text.split())
    )
    return Voicing(line, step * len(words), words, tuple(Phone("AA1", word.start, word.end) for word in words))


class Host(Encounter):
    """Runs whatever a test gives it within a step, and notes the lines that end."""

    todo, heard = None, None

    def command(self, name):
        Host.todo(self)

    def on_speech_end(self, line):
        Host.heard.append((round(self.actor.now, 3), line.text, line.outcome))


class Talking(EngineHarness):
    """An engine whose voice answers only when it is told to."""

    def __init__(self, personality="neutral", *, voice=True, seed=0):
        super().__init__(personality, scenario="encounter", seed=seed)
        self.config = self.config.model_copy(update={"scenario": "host.py"})
        self.engine, self.answered, Host.heard = Engine(self.config, CATALOGUE, "stage", own_scenario=Host), 0, []
        self.step(VoiceReady(voice, 0.0))

    def do(self, action):
        Host.todo = action
        return self.step(Command("test", self.now))

    def answer(self):
        asked, outputs = self.outputs(VoiceRequest)[self.answered :], []
        self.answered += len(asked)
        for request in asked:
            outputs += self.step(VoiceReply(request.line.key, voicing_of(request.line), self.now))
        return outputs

    def began(self):
        return [(round(t, 3), each.text, each.voiced) for t, each in self.log if isinstance(each, SpeechBegan)]

    def moves(self, source):
        sent = [(t, each) for t, each in self.log if isinstance(each, SentBlock) and each.source == source]
        return [(t, each.block.behaviours[0]) for t, each in sent]


def speech(text, more="", root=""):
    return f'<bml id="x" {root}><speech id="s"><text>{text}</text></speech>{more}</bml>'


def test_lines_wait_for_their_timing_and_their_turn_and_the_scenario_hears_of_their_ends():
    play = Talking()
    play.do(lambda host: [host.say(f"Line {n}") for n in range(8)])
    assert not play.wait(0.2).began()
    play.answer()
    play.wait(10)
    assert play.began() == [(pytest.approx(0.2 + 0.8 * n), f"Line {n}", True) for n in range(8)]
    assert Host.heard == [(pytest.approx(1 + 0.8 * n), f"Line {n}", "finished") for n in range(8)]
    assert play.outputs(SpeechBegan)[0].words == (("Line", 0, 0.36), ("0", 0.4, 0.76))


def test_a_prepared_line_starts_in_the_same_step_even_after_a_change_of_voice():
    play = Talking(voice=False)
    play.do(lambda host: host.prepare("Hello there"))
    play.step(VoiceReady(True, 0.0))
    play.answer()
    play.wait(1).do(lambda host: host.say("Hello  there"))
    assert play.began() == [(1, "Hello there", True)]


def test_a_voice_that_is_missing_fails_or_hangs_leaves_a_caption():
    play = Talking(voice=False)
    play.do(lambda host: host.say("One"))
    play.step(VoiceReady(True, 0.0))
    play.wait(20).do(lambda host: host.say("Two"))
    play.step(VoiceReply(play.outputs(VoiceRequest)[-1].line.key, None, play.now))
    play.wait(1).do(lambda host: host.say("Two"))
    assert play.wait(10).began() == [(0, "One", False), (20, "Two", False), (25, "Two", False)]


def test_an_interruption_stops_the_line_its_gestures_and_those_that_wait():
    play = Talking()
    play.do(lambda host: (host.say(TALK), host.say("Next"), host.prepare("Oh")))
    play.answer()
    play.wait(1).do(lambda host: host.say("Oh", interrupt=True))
    play.wait(15)
    assert sorted(Host.heard) == [(1, "Next", "dropped"), (1, TALK, "interrupted"), (1.4, "Oh", "finished")]
    assert any(play.outputs(SpeechEnded)[1].id in each.block.interrupts for each in play.outputs(SentBlock))
    assert not [t for t, _ in play.moves("speech.gesture") if t > 1]


def test_a_stressed_vowel_falls_on_its_beat():
    play = Talking()
    play.do(lambda host: [host.actor.say(word, stress_at=beat) for word, beat in (("One", 1), ("Two", 1.3))])
    play.answer()
    assert play.wait(3).began() == [(0.9, "One", True), (1.2, "Two", True)]


def test_a_snapshot_in_mid_sentence_carries_on_exactly():
    play = Talking("HEHS")
    play.do(lambda host: (host.say(TALK), host.say("Goodbye")))
    play.answer()
    copy = Engine(play.wait(2).config, CATALOGUE, "stage", play.engine.snapshot(), Host)
    while (now := play.engine.next_due()) < 20:
        assert copy.step(now) == play.engine.step(now)


@pytest.mark.parametrize("external", [False, True])
def test_no_idle_gesture_starts_or_goes_on_in_mid_sentence(external):
    play = Talking("HELS", voice=False)
    while not any(source.startswith("idle.self") for source in play.sources()):
        play.wait(0.1)
    idle, start = next(each for each in play.outputs(SentBlock) if each.source.startswith("idle.self")), play.now
    play.step(ExternalBlock("a", speech(TALK), start) if external else Perform(speech(TALK), start))
    play.wait(play.outputs(SpeechBegan)[0].seconds)
    assert any(idle.block.id in each.block.interrupts for each in play.outputs(SentBlock))
    assert not [each for each in play.sources(start + 0.01) if re.match(r"idle\.(self|posture|twitch)", each)]


def test_strokes_come_just_before_stressed_vowels_and_extraverts_make_more_and_wider():
    made = {"HEHS": [], "LEHS": []}
    for personality, gestures in made.items():
        for seed in range(4):
            play = Talking(personality, seed=seed)
            play.do(lambda host: host.say(TALK))
            play.answer()
            stresses = [word.stress for word in voicing_of(play.outputs(VoiceRequest)[0].line).words]
            for t, gesture in play.wait(20).moves("speech.gesture"):
                assert any(0 < stress - t - gesture.sync["stroke"] <= 0.1 for stress in stresses)
                gestures.append(gesture)
            assert {"NOD", "SHAKE"} <= {head.lexeme for _, head in play.moves("speech.head")}
            assert play.moves("speech.brows")
            assert play.moves("speech.gaze")[-1][1].offset_direction is None
    assert len(made["HEHS"]) > 1.5 * len(made["LEHS"]) > 0
    assert made["HEHS"][0].style.extent > made["LEHS"][0].style.extent


def test_what_the_author_gave_wins():
    play = Talking("HEHS", voice=False)
    play.step(Perform(speech(TALK, '<gesture id="g" lexeme="WAVE"/>'), 0.0))
    assert play.wait(20).moves("speech.head")
    assert not play.moves("speech.gesture")


def test_another_programs_blocks_keep_their_order_while_one_waits_for_the_voice():
    play, nod = Talking(), '<bml id="y" composition="APPEND"><head id="h" lexeme="NOD"/></bml>'
    play.step(ExternalBlock("a", speech("Hi you"), 0.0), ExternalBlock("a", nod, 0.0), ExternalBlock("b", nod, 0.0))
    play.answer()
    passed = [(each.client, bool(each.voicings)) for each in play.outputs(ExternalBlock)]
    assert passed == [("b", False), ("a", True), ("a", False)]
    play.do(lambda host: host.say("Mine"))
    play.answer()
    assert play.wait(3).began() == [(0, "Hi you", True), (0.8, "Mine", True)]


def test_speech_that_is_given_too_little_time_is_asked_for_faster():
    play = Talking()
    play.step(Perform(speech("a b c d e").replace('id="s"', 'id="s" start="0" end="1.5"'), 0.0))
    play.answer()
    play.answer()
    assert play.outputs(SpeechBegan)[0].seconds == 1.5


def test_marks_have_the_words_real_times_and_the_sound_pauses_at_a_late_one():
    said = bml.Speech(id="s", text="Look at that", marks=(bml.Mark("m", 8),), voicing=voicing_of(Line("Look at that")))
    assert estimate(bml.Block("b", (said,)), CATALOGUE).times["s"] == pytest.approx({"start": 0, "m": 0.8, "end": 1.2})
    held = Utterance(said, {"start": 10.0, "m": 12.0, "end": 12.4})
    assert [pytest.approx(piece) for piece in held.pieces] == [(10, 10.8, 0), (12, 12.4, 0.8)]
    assert [phone.start for phone in held.phones()] == pytest.approx([10, 10.4, 12])


def test_a_short_caption_stays_until_it_can_be_read():
    short = Utterance(bml.Speech(id="s", text="Hi!"), {"start": 0.0, "end": 0.4})
    assert [short.caption(t) for t in (1.1, 1.3)] == ["Hi!", ""]


def test_an_expectation_finds_words_that_would_be_keywords():
    said = TraceEvent(b'{"t":1,"type":"speech","text":"Best of three, or never again?"}')
    assert read_event(mask_spoken('the character says "Three, or never"')).matches(said)
    assert not read_event(mask_spoken('the character says "four"')).matches(said)
