"""The live voice stops work that nobody will hear, and mends its process between lines."""

import asyncio
import multiprocessing
from types import SimpleNamespace

from realact.app.voice import VoiceLink, voice_settings
from realact.messages.inputs import Status
from realact.messages.speech import Line, SpeechEnded, VoiceReply, VoiceRequest
from realact.runtime.sound import Soundtrack
from realact.site.loading import load_site


async def test_a_hushed_line_gives_way_and_a_dead_process_is_replaced_unasked(models, monkeypatch):
    monkeypatch.setenv("REALACT_MODELS", str(models))
    stage, inputs, others = SimpleNamespace(sound=Soundtrack()), asyncio.Queue(), multiprocessing.active_children()
    link = VoiceLink(load_site().config, lambda: stage)
    running = asyncio.create_task(link.run(SimpleNamespace(submit=inputs.put_nowait, now=lambda: 0.0)))

    async def coming(kind):
        async with asyncio.timeout(120):
            while not isinstance(message := await inputs.get(), kind):
                pass
        return message

    try:
        long, short = Line("This goes on for a long while. " * 3), Line("Hi.")
        link.observe(SimpleNamespace(outputs=[VoiceRequest(long)]))
        await coming(VoiceReply)
        stage.sound.play(long.key, 0.0)(0.1)
        link.observe(SimpleNamespace(outputs=[VoiceRequest(short)]))
        assert (await coming(VoiceReply)).voicing.line == short
        assert not stage.sound.has(long.key)

        link.observe(SimpleNamespace(outputs=[VoiceRequest(long)]))
        next_line = Line("Yes.")
        link.observe(SimpleNamespace(outputs=[SpeechEnded("a", "b1", long.text, "dropped"), VoiceRequest(next_line)]))
        assert (await coming(VoiceReply)).voicing.line == next_line

        (process,) = set(multiprocessing.active_children()) - set(others)
        process.kill()
        assert [(await coming(Status)).working for _ in range(2)] == [False, True]

        # A line that comes before the next check must not hide a death from the staff.
        (process,) = set(multiprocessing.active_children()) - set(others)
        process.kill()
        process.join()
        link.observe(SimpleNamespace(outputs=[VoiceRequest(Line("No."))]))
        assert [(await coming(Status)).working for _ in range(2)] == [False, True]
    finally:
        running.cancel()
        link.close(0.0)


def test_only_an_edit_of_the_voice_restarts_it(tmp_path):
    def settings(text):
        (tmp_path / "site.toml").write_text(text)
        return voice_settings(load_site(tmp_path / "site.toml").config)

    assert settings("") == settings('scenario = "encounter"\nstage.texts.hello = "Hi"')
    assert settings("") not in map(settings, ['stage.avatar = "man"', 'voice.name = "john"', "voice.enabled = false"])
