"""The real voice between the engine and the stage."""

import asyncio
from contextlib import suppress

import pytest

from realact.app import voice
from realact.messages.speech import SpeechBegan
from realact.realizers.stage import StageRealizer
from realact.recording.reader import Recording
from realact.recording.recorder import Recorder
from realact.recording.replay import Replay
from realact.runtime.host import serve
from realact.runtime.ports import Link
from realact.site.loading import SiteConfig, load_site
from realact.web.actions import Say

LINE = "Fish & <chips> cost 5 pounds."


class Operator(Link):
    """Says a line, and notes how much of its sound the stage has when it begins."""

    def __init__(self, stage):
        self.stage, self.outputs, self.began = stage, [], asyncio.Event()

    async def run(self, port):
        port.submit(Say(do="say", text=LINE).as_input(port.now()))

    def observe(self, step):
        self.outputs += step.outputs
        if any(isinstance(each, SpeechBegan) for each in step.outputs):
            self.sound_at_start = self.stage.sound.playbacks[0].audio.seconds()
            self.began.set()


async def test_a_live_line_starts_with_its_sound_and_replays_with_no_model(models, monkeypatch, tmp_path):
    monkeypatch.setenv("REALACT_MODELS", str(models))
    monkeypatch.setattr("realact.engine.behaviours.voicings.LOADING_SECONDS", 120.0)
    site, stage = load_site(scenario="encounter", sensors=["none"]), StageRealizer({})
    engine, operator = site.engine(), Operator(stage)
    parts = [
        stage,
        *voice.open_live_voice(site.config, lambda: stage),
        operator,
        Recorder(tmp_path / "a.mcap", site, engine),
    ]
    host = asyncio.create_task(serve(engine, parts))
    await asyncio.wait_for(operator.began.wait(), 120)
    host.cancel()
    with suppress(asyncio.CancelledError):
        await host
    (began,) = [each for each in operator.outputs if isinstance(each, SpeechBegan)]
    assert (began.text, began.voiced) == (LINE, True)
    assert operator.sound_at_start > 0

    monkeypatch.setenv("REALACT_MODELS", str(tmp_path))
    assert [
        each for step in Replay(Recording(tmp_path / "a.mcap")).steps() for each in step.outputs
    ] == operator.outputs


@pytest.mark.parametrize(
    ("realizers", "wanted"),
    [
        (["stage", "smartbody://127.0.0.1/Brad"], True),
        (["stage", "greta://127.0.0.1"], False),
        (["stage", {"address": "tcp://127.0.0.1:9000", "speaks": False}], True),
        (["none"], False),
    ],
)
def test_the_stage_speaks_only_if_no_other_realizer_may(realizers, wanted):
    assert voice.is_wanted(SiteConfig.from_table({"realizers": realizers}, "test")) == wanted
