"""A spoken answer on its way from a stage page's microphone to the engine."""

import asyncio
from base64 import b64encode

import aiohttp
import numpy as np
import soundfile
from page_harness import page_socket, theatre, until
from playwright.async_api import async_playwright

from realact.app.hearing import Hearing
from realact.messages.inputs import Status
from realact.messages.sensing import Cue, Interest, Listening, Sensing
from realact.runtime.ports import Step
from realact.site.loading import SiteConfig
from realact.web.browser import HEADLESS_FLAGS


async def test_one_page_at_a_time_is_heard_and_only_while_hearing_runs(tmp_path):
    async with theatre(tmp_path, with_stage=False) as show, page_socket(show, "stage/microphone") as first:
        got = []
        await first.send_str(b64encode(b"no").decode())
        async with page_socket(show, "stage/microphone") as second:
            show.pages.microphone.listener = got.append
            assert await first.receive_str() == "on"
            await second.send_str(b64encode(b"22").decode())
            for text in b64encode(b"11").decode(), "refused", "not sound":
                await first.send_str(text)
            assert (await first.receive()).type is aiohttp.WSMsgType.CLOSE
            assert await second.receive_str() == "on"
            show.pages.microphone.listener = None
            assert await second.receive_str() == "off"
    assert got[0] == b"11" and "allow that in the browser" in got[1] and len(got) == 2


async def test_a_browser_hears_an_answer_once_it_may(tmp_path, chromium, models, data):
    word, rate = soundfile.read(min((data / "speech/yes").iterdir()))
    soundfile.write(tmp_path / "yes.wav", np.pad(word, rate), rate)
    flags = ["--use-fake-device-for-media-stream", f"--use-file-for-fake-audio-capture={tmp_path / 'yes.wav'}"]
    config = SiteConfig.from_table({"hearing": {"enabled": True}, "voice": {"models": str(models)}}, "test")
    async with theatre(tmp_path, "hearing.enabled = true", with_stage=False) as show, async_playwright() as playwright:
        hearing = Hearing(config, lambda: show.pages)
        hearing.observe(Step(0, [], [Interest("custom", (), Sensing(listening=Listening.to(["yes", "no"])))]))
        running = asyncio.create_task(hearing.run(show))
        arguments = [*HEADLESS_FLAGS, *flags, "--deny-permission-prompts"]
        browser = await playwright.chromium.launch(executable_path=chromium, args=arguments)
        try:
            page = await browser.new_page(viewport={"width": 320, "height": 200})
            await page.goto(show.url())
            await until(lambda: any("may not use the microphone" in each.detail for each in show.got(Status)))
            await page.context.grant_permissions(["microphone"])
            await until(lambda: any(cue.answer for cue in show.got(Cue)))
        finally:
            await browser.close()
            running.cancel()
            await asyncio.wait([running])
            hearing.close(0)
    assert show.got(Status)[-1].working and {cue.answer for cue in show.got(Cue)} == {None, "yes"}
