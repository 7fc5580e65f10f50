"""A story's page, in Chromium."""

import asyncio
from contextlib import closing, suppress
from types import SimpleNamespace

import pytest
from playwright.async_api import expect

from realact.realizers.stage.story import StoryRealizer
from realact.site.loading import load_site
from realact.site.story import load_story
from realact.web.story_page import StoryPage

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_a_short_caption_stays_to_be_read_and_the_end_is_told(page, tmp_path):
    (tmp_path / "short.story").write_text("ANNA: No.\nBEN: Yes.\n")
    site, reading = load_story(tmp_path / "short.story", load_site(simulated=True))
    story, said = reading.story, ["Anna: No."]
    stage = StoryRealizer(story, site.gesture_files, 0)
    stage.caption = lambda _now: said[-1]
    server = StoryPage(story, site, stage, port=0, browser=False)
    await page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    await page.clock.install(time=0)
    await page.clock.pause_at(1)
    await server.open()
    with closing(server.server):
        serving = asyncio.create_task(server.run(SimpleNamespace(now=lambda: 0.0)))
        await page.goto(server.server.url)
        caption = page.locator("#caption")
        await expect(caption).to_have_text("Anna: No.")
        await page.clock.run_for(500)
        said.append("Ben: Yes.")
        await expect(caption).to_have_text("Anna: No. Ben: Yes.")
        await page.clock.run_for(1400)
        assert await caption.text_content() == "Anna: No.\nBen: Yes."
        await page.clock.run_for(200)
        assert await caption.text_content() == "Ben: Yes."
        serving.cancel()
        with suppress(asyncio.CancelledError):
            await serving
    await expect(page.locator("#notice")).to_have_text("The story is over")


async def test_a_story_that_waits_is_started_once_a_page_draws_it(tmp_path):
    (tmp_path / "short.story").write_text("ANNA: No.\n")
    site, reading = load_story(tmp_path / "short.story", load_site(simulated=True))
    story, inputs = reading.story.model_copy(update={"waits": True}), asyncio.Queue()
    stage = StoryRealizer(story, site.gesture_files, 0)
    server = StoryPage(story, site, stage, port=0, browser=False)
    await server.open()
    with closing(server.server):
        serving = asyncio.create_task(server.run(SimpleNamespace(now=lambda: 0.0, submit=inputs.put_nowait)))
        await asyncio.sleep(0.15)
        assert inputs.empty()
        stage.poses_given = 100
        assert (await asyncio.wait_for(inputs.get(), 10)).name == "start"
        serving.cancel()
        with suppress(asyncio.CancelledError):
            await serving
