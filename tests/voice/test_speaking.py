"""The real voice: its sound, timing and prosody, recordings, and the worker's process."""

import asyncio
import json
import multiprocessing
import os
import wave
from dataclasses import replace

import numpy as np
import psutil
import pytest
import soundfile
from bench_voice import heard, recognise, timing_errors, word_errors
from scipy.signal import resample_poly
from support import need_program, realact

from realact.base.errors import InputError, RunError
from realact.character.affect import CALM, Affect
from realact.character.personality import Personality
from realact.character.prosody import prosody_of
from realact.character.style import style_of
from realact.messages.speech import Line, Prosody, Voicing
from realact.voice.availability import missing
from realact.voice.models import model_paths
from realact.voice.piper import HOP, Piper
from realact.voice.pitch import repitch, track
from realact.voice.settings import VoiceSettings
from realact.voice.synthesiser import Synthesiser
from realact.voice.worker import PATIENCE_SECONDS, VoiceWorker

LINE = Line("Mr. Brown, you won 12 games!")


@pytest.fixture(scope="module")
def voice(models):
    return Synthesiser(VoiceSettings(models=models))


def semitones(sound, rate=16000):
    hertz = track(sound, rate)
    return 12 * np.log2(hertz[hertz > 0])


def test_a_line_is_understood_and_its_timing_is_true(voice, models):
    voicing, sound = voice.voicing(LINE), heard(voice, LINE)
    assert word_errors("mister brown you won twelve games", recognise(sound, models)) <= 1
    assert [word.text for word in voicing.words] == LINE.text.split()
    assert all(word.start <= word.stress < word.end for word in voicing.words)
    assert len(sound) / 16000 - 0.4 == pytest.approx(voicing.seconds, abs=0.001)
    assert np.mean(np.abs(timing_errors(voicing, sound)) <= 0.05) > 0.8


def test_a_seed_fixes_the_sound(voice):
    first, again, other = (b"".join(voice.audio(Line("Hi.", seed=seed))) for seed in (1, 1, 2))
    assert first == again != other


def test_pieces_sound_as_the_whole_does(models):
    piper = Piper(model_paths("john", models)[0])
    plan = piper.plan("hello, maj frend.", 1.0, np.random.default_rng(0))
    pieces, whole = (list(piper.render(plan, np.random.default_rng(0), sizes)) for sizes in ((16, 24, 48), (999,)))
    assert len(pieces[0]) == 16 * HOP
    np.testing.assert_allclose(np.concatenate(pieces), whole[0], atol=1e-4)


def test_prosody_and_variants_are_heard(voice):
    lively, second = replace(LINE, prosody=Prosody(1.12, 2, 1, 3, 0.6)), replace(LINE, variant=1)
    usual, raised, other = (heard(voice, line) for line in (LINE, lively, second))
    assert len(raised) < 0.96 * len(usual)
    assert raised.std() > 1.2 * usual.std()
    assert np.median(semitones(raised)) > np.median(semitones(usual)) + 1
    assert np.median(semitones(other)) < np.median(semitones(usual)) - 1.5


@pytest.mark.parametrize(("shift", "spread"), [(2, 1.4), (-2, 0.6)])
def test_pitch_moves_as_asked_however_the_sound_is_cut(shift, spread):
    phase = 2 * np.pi * np.cumsum(150 * 2 ** np.linspace(-0.25, 0.25, 22050)) / 22050
    sound = (0.05 * sum(np.cos(n * phase) / n for n in range(1, 9))).astype(np.float32)
    whole, pieces = (
        np.concatenate(list(repitch(np.array_split(sound, count), len(sound), 22050, shift, spread, 150)))
        for count in (1, 40)
    )
    np.testing.assert_allclose(pieces, whole, atol=1e-5)
    before, after = (np.percentile(semitones(each, 22050), [15, 50, 85]) for each in (sound, whole))
    assert after[1] - before[1] == pytest.approx(shift, abs=0.3)
    assert np.ptp(after) / np.ptp(before) == pytest.approx(spread, abs=0.1)


def test_personality_and_emotion_set_the_prosody():
    def prosody(personality, affect=CALM):
        return prosody_of(style_of(Personality.parse(personality), affect))

    outgoing, reserved = prosody("HEHS"), prosody("LEHS")
    assert prosody("neutral") == Prosody()
    assert all(getattr(outgoing, key) > getattr(reserved, key) for key in ("rate", "pitch", "range", "loudness"))
    assert outgoing.pauses < reserved.pauses
    assert prosody("LELS").pitch > reserved.pitch
    happy, sad = (prosody("neutral", Affect.of({name: 1.0})) for name in ("happy", "sad"))
    assert all(getattr(happy, key) > getattr(sad, key) for key in ("rate", "pitch", "range", "loudness"))


def test_a_recording_gets_its_own_word_times(voice, models, tmp_path):
    """The actor is the same voice, lower and slower, after a second of silence, in stereo at another rate."""
    acted = Line(LINE.text, Prosody(rate=0.8, pauses=1.6), seed=5, variant=1)
    sound = np.pad(resample_poly(heard(voice, acted), 3, 1), (38400, 0))
    soundfile.write(tmp_path / "won.flac", np.stack([sound, sound], axis=1), 48000)
    recordings = {"mr brown you won 12 games": tmp_path / "won.flac"}
    truth = [1 + word.start for word in voice.voicing(acted).words]
    for folder, tolerance in ((models, 0.12), (tmp_path, 0.35)):
        site = Synthesiser(VoiceSettings(models=folder, recordings=recordings))
        assert [word.start for word in site.voicing(LINE).words] == pytest.approx(truth, abs=tolerance)
        assert (site.rate(LINE), len(b"".join(site.audio(LINE)))) == (48000, 2 * len(sound))


def test_a_voice_from_a_file_speaks_its_language_through_espeak(models, tmp_path):
    need_program("espeak-ng")
    model, config = model_paths("john", models)
    (tmp_path / "de.onnx").write_bytes(model.read_bytes())
    (tmp_path / "de.onnx.json").write_text(json.dumps(json.loads(config.read_bytes()) | {"espeak": {"voice": "de"}}))
    settings = VoiceSettings.from_table({"name": "de.onnx"}, "site.toml", tmp_path)
    assert missing(settings, language="de") is None
    voicing = Synthesiser(settings, language="de").voicing(Line("Ich habe 21 Äpfel."))
    assert "ç" in [phone.symbol for phone in voicing.phones]
    assert max(voicing.words, key=lambda word: word.end - word.start).text == "21"


def test_what_cannot_be_spoken_says_why(models, tmp_path):
    assert "realact download" in missing(VoiceSettings())
    assert "only English" in missing(VoiceSettings(models=models), language="de")
    (tmp_path / "cut.onnx").write_bytes(b"half a file")
    with pytest.raises(InputError, match="needs this file beside it"):
        Synthesiser(VoiceSettings(name=str(tmp_path / "cut.onnx"))).load()
    (tmp_path / "cut.onnx.json").write_bytes(model_paths("john", models)[1].read_bytes())
    with pytest.raises(InputError, match="not a whole Piper voice"):
        Synthesiser(VoiceSettings(name=str(tmp_path / "cut.onnx"))).load()
    with pytest.raises(InputError, match="not WAV, FLAC"):
        Synthesiser(VoiceSettings(recordings={"Hi": tmp_path / "cut.onnx"})).load()
    with pytest.raises(InputError, match="split this one"):
        Synthesiser(VoiceSettings()).voicing(Line("word " * 1000))
    with pytest.raises(InputError, match="did you mean 'john'"):
        VoiceSettings.from_table({"name": "jon"}, "site.toml")


@pytest.mark.parametrize("fault", ["kill", "suspend"])
async def test_the_worker_abandons_a_line_and_outlives_its_process(voice, models, fault):
    worker, others = VoiceWorker(VoiceSettings(models=models)), set(multiprocessing.active_children())
    try:
        await worker.start()
        assert isinstance(await anext(worker.speak(Line("This one is cut short. " * 3))), Voicing)
        voicing, *sounds = [each async for each in worker.speak(Line("Hi."))]
        assert voicing == voice.voicing(Line("Hi."))
        assert b"".join(each.pcm for each in sounds) == b"".join(voice.audio(Line("Hi.")))
        [process] = set(multiprocessing.active_children()) - others
        speaking = worker.speak(LINE)
        await anext(speaking)
        getattr(psutil.Process(process.pid), fault)()
        with pytest.raises(RunError, match="stopped answering"):
            async with asyncio.timeout(PATIENCE_SECONDS / 2):
                [each async for each in speaking]
        assert await anext(worker.speak(Line("Hi."))) == voicing
    finally:
        worker.close()


def test_say_writes_a_wav_and_a_trace(models, tmp_path):
    assert "realact download" in realact("say", "Hi", "--out", "hi.wav", cwd=tmp_path, status=1).stderr
    environment = os.environ | {"REALACT_MODELS": str(models)}
    done = realact("say", "Hi there", "--out", "hi.wav", "--trace", "-", cwd=tmp_path, env=environment)
    line = json.loads(done.stdout)
    assert (line["type"], [word for word, _, _ in line["words"]]) == ("speech", ["Hi", "there"])
    with wave.open(str(tmp_path / "hi.wav")) as sound:
        assert (sound.getnchannels(), sound.getsampwidth()) == (1, 2)
        assert line["words"][-1][2] <= sound.getnframes() / sound.getframerate()
