"""Hearing on real speech: answers, free text, the character's own voice, and whole files."""

import json
from functools import cache

import numpy as np
import pytest
import soundfile
from bench_voice import heard
from scipy.signal import fftconvolve
from support import realact

from realact.messages.sensing import Listening
from realact.messages.speech import Line
from realact.runtime.sound import OwnLine
from realact.voice.answers import AnswerScorer
from realact.voice.listener import Listener
from realact.voice.recogniser import RATE, Recogniser
from realact.voice.settings import VoiceSettings
from realact.voice.synthesiser import Synthesiser

YES_OR_NO = Listening.to(["yes", "no"])
QUESTION = "Would you like a tour? Just say yes."


@pytest.fixture(scope="module")
def listener(models):
    return Listener(models)


@pytest.fixture(scope="module")
def say(models):
    voice = Synthesiser(VoiceSettings(models=models))
    return cache(lambda text, who="man": heard(voice, Line(text, voice=who))[RATE // 5 : -RATE // 5])


def room(seconds, *sounds):
    """Mix sounds, each with its start, into a quiet room."""
    mixed = np.random.default_rng(0).normal(0, 3e-4, round(seconds * RATE))
    for start, sound in sounds:
        mixed[round(start * RATE) :][: len(sound)] += sound
    return mixed.astype(np.float32)


def echo_of(sound):
    """A hall in which the reverberation is stronger than the direct sound."""
    response = np.random.default_rng(1).normal(0, 0.06, RATE // 2) * 10 ** (-3 * np.arange(RATE // 2) / (RATE / 2))
    response[0] = 1
    return 0.3 * fftconvolve(sound, response)


def cues(listener, sound, listening=YES_OR_NO, own=None):
    listener.reset()
    listener.listen_for(listening, 0.0)
    if own is not None:
        listener.echo.tell(OwnLine(0.5, 0.5 + len(own) / RATE, RATE, (own * 32767).astype("<i2").tobytes()))
    return listener.hear(sound, len(sound) / RATE)


def answers(found):
    return [cue.answer for cue in found if cue.cue == "heard"]


@pytest.mark.parametrize(
    ("said", "expected"),
    [("Yes.", "yes"), ("No, thank you.", "no"), ("Well, yes, I would love to.", "yes"), ("Nobody knows.", None)],
)
def test_an_answer_is_understood_or_said_to_be_unsure(listener, say, said, expected):
    began, *_, ended, answer = cues(listener, room(4, (0.5, say(said))))
    assert (began.cue, ended.cue, answer.cue) == ("speech_began", "speech_ended", "heard")
    assert (answer.answer, answer.text) == (expected, None)
    assert 0.4 < began.time < 0.7 < answer.time < 0.7 + len(say(said)) / RATE


@pytest.mark.parametrize(("said", "expected"), [("Yes, please.", "yes"), ("No, thank you.", "no")])
def test_a_polite_answer_is_reported_as_soon_as_a_bare_one(listener, say, said, expected):
    speech = say(said, "woman")
    assert answers(cues(listener, room(0.8 + len(speech) / RATE, (0.5, speech)))) == [expected]


def test_a_remark_counts_only_if_it_holds_one_answer_and_no_doubt(models):
    scorer = AnswerScorer(Recogniser(models), Listening.to(["yes", "no", "room_12", "tour"]))
    remarks = {
        "Um, room twelve I think.": "room_12",
        "Of course not!": "no",
        "No, I don't want to.": "no",
        **dict.fromkeys(["Yes or no?", "Not the tour.", "I have no idea.", "I'm not sure.", "A tourist", ""]),
    }
    assert {remark: scorer.answer_in(remark) for remark in remarks} == remarks


def test_nothing_is_heard_outside_a_question_or_in_noise(listener, say):
    assert cues(listener, room(2, (0.5, say("Yes."))), None) == []
    clap = np.random.default_rng(2).normal(0, 0.3, 3000) * np.exp(-np.arange(3000) / 500)
    assert answers(cues(listener, room(2, (0.5, clap)))) in ([], [None])


def test_free_text_is_transcribed_and_has_places_for_nods(listener, say):
    speech = say("We came here by train this morning, and the children want to see the garden.")
    found = cues(listener, room(7, (0.5, speech)), Listening(free_text=True))
    assert "by train this morning" in found[-1].text
    nods = [cue.time for cue in found if cue.cue == "speech_paused"]
    assert nods and nods[0] > 1.5 and all(np.diff(nods) > 1.5)


@pytest.mark.parametrize("delay", [0.05, 0.7])
def test_its_own_voice_is_no_answer_and_the_next_one_is(listener, say, delay):
    own = say(QUESTION, "woman")
    end = 0.5 + delay + len(own) / RATE
    sound = room(end + 2, (0.5 + delay, echo_of(own)), (end + 0.2, 0.5 * say("No.")))
    found = cues(listener, sound, own=own)
    assert answers(found) == ["no"] and found[0].time > end


def test_with_the_echo_cancelled_a_visitor_can_speak_over_it(listener, say):
    found = cues(listener, room(4, (1.5, say("No."))), own=say(QUESTION, "woman"))
    assert answers(found) == ["no"] and found[0].time == pytest.approx(1.5, abs=0.15)


def test_perceive_hears_people_in_files_and_goes_on_after_a_bad_one(models, data, tmp_path, monkeypatch):
    monkeypatch.setenv("REALACT_MODELS", str(models))
    yes, no, bird = (min((data / "speech" / word).iterdir()) for word in ("yes", "no", "bird"))
    soundfile.write(tmp_path / "NO.WAV", np.repeat(soundfile.read(no)[0], 3)[:, None] * [0.1, 0.1], 48000)
    soundfile.write(tmp_path / "empty.wav", np.zeros(0), 8000)
    (tmp_path / "bad.wav").write_text("RIFF")
    files = [tmp_path / "bad.wav", yes, tmp_path / "NO.WAV", bird, tmp_path / "empty.wav"]
    run = realact("perceive", *files, "--answers", "yes, no", status=2)
    lines = [line for line in map(json.loads, run.stdout.splitlines()) if line["cue"] == "heard"]
    assert [line.get("answer") for line in lines] == ["yes", "no", None, None]
    assert "bad.wav: this is not WAV" in run.stderr
