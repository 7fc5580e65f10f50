import asyncio
from types import SimpleNamespace

import numpy as np
import pytest
import soundfile
from page_harness import until
from sensor_harness import listening
from stand_ins.scene import Scene
from support import ROOT

from realact.app.hearing import Hearing
from realact.base.errors import RunError
from realact.messages.inputs import Status
from realact.messages.sensing import Cue, Interest, Listening, Sensing
from realact.runtime.ports import Step
from realact.sensors.microphone import NoiseDetector, decibels
from realact.site.loading import SiteConfig

RATE = 16_000
TIME = np.arange(8 * RATE) / RATE


def noise(loudness):
    return np.random.default_rng(0).normal(size=len(TIME)) * (0.002 + loudness)


def bang(at, peak=0.4):
    return peak * np.exp(-np.abs(TIME - at) / 0.05) * (at <= TIME)


def startles(sound, sensitivity=1.0):
    watch = NoiseDetector(sensitivity)
    return [n / 100 for n, block in enumerate(sound.reshape(-1, RATE // 100)) if watch.startles(decibels(block))]


@pytest.mark.parametrize(
    ("loudness", "expected"),
    [
        (bang(2.0) + bang(6.0), [2.0, 6.0]),
        (bang(3.0) + bang(3.5), [3.0]),
        (bang(3.0099), [3.01]),
        (bang(0.2), []),
        (bang(3.0, peak=0.03), []),
        (0.5 * np.clip(TIME - 3, 0, 1), []),
        (sum(bang(beat / 2) for beat in range(16)), []),
    ],
    ids=["two bangs", "an echo", "across blocks", "switching on", "a tap", "a swell", "a drumbeat"],
)
def test_only_a_sudden_loud_and_unusual_noise_startles(loudness, expected):
    assert startles(noise(loudness)) == pytest.approx(expected, abs=0.011)


def test_sensitivity_and_a_constant_offset():
    assert startles(noise(bang(3.0, peak=0.03)) + 0.5, sensitivity=5) == [3.0]


async def test_the_microphone_reports_a_bang_then_muting_then_unplugging(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests/stand_ins")
    Scene(sound=np.append(noise(bang(2.0)), np.zeros(6 * RATE))).show(tmp_path, monkeypatch)
    async with listening("microphone") as heard:
        await heard.until(Status, lambda status: "plug it in" in status.detail)
    (working,), (cue,), (muted,), *_ = heard.steps
    assert working.working and cue == Cue("startle", cue.time) and "unmute" in muted.detail


async def test_without_portaudio_start_up_stops_with_the_remedy(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "tests/stand_ins")
    Scene(has_driver=False).show(tmp_path, monkeypatch)
    with pytest.raises(RunError, match="libportaudio2"):
        async with listening("microphone:1"):
            pass


async def test_hearing_takes_answers_from_a_microphone_of_the_computer(tmp_path, monkeypatch, models, data):
    monkeypatch.syspath_prepend(ROOT / "tests/stand_ins")
    Scene(sound=np.pad(soundfile.read(min((data / "speech/no").iterdir()))[0], RATE)).show(tmp_path, monkeypatch)
    table = {"hearing": {"enabled": True, "microphone": "Microphone:1"}, "voice": {"models": str(models)}}
    hearing, got = Hearing(SiteConfig.from_table(table, "test"), lambda: None), []
    hearing.observe(Step(0, [], [Interest("custom", (), Sensing(listening=Listening.to(["yes", "no"])))]))
    running = asyncio.create_task(hearing.run(SimpleNamespace(now=lambda: 100.0, submit=got.append)))
    await until(lambda: any("plug it in" in each.detail for each in got if isinstance(each, Status)))
    running.cancel()
    await asyncio.wait([running])
    hearing.close(0)
    assert [each.answer for each in got if isinstance(each, Cue) and each.cue == "heard"] == ["no"]
