"""What the stage page does for a kiosk, in Chromium."""

import pytest
from page_harness import theatre, until
from playwright.async_api import expect

from realact.messages.inputs import Hours, Status

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_it_tells_when_it_draws_and_when_it_has_lost_its_context(page, tmp_path):
    await page.set_viewport_size({"width": 160, "height": 90})
    async with theatre(tmp_path, kiosk=True) as show:
        drawing = show.pages.drawings.follow("mine")
        await page.goto(show.url("#mine"))
        await until(lambda: drawing.drawn_at is not None)
        await page.evaluate(
            """() => {
              const gl = document.querySelector("canvas").getContext("webgl2");
              HTMLCanvasElement.prototype.getContext = () => null;
              gl.getExtension("WEBGL_lose_context").loseContext();
            }"""
        )
        await until(lambda: drawing.blank)
        show.pass_time(5)
        assert not show.pages.drawing(show.now())


async def test_visitors_are_told_of_no_trouble(page, tmp_path):
    await page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    async with theatre(tmp_path, sensor="webcam", kiosk=True) as show:
        await page.goto(show.url())
        await expect(page.locator("#prompt")).to_contain_text("Step up")
        show.submit(Status("webcam", False, 0.0, "check its cable"))
        await expect(page.locator("#game")).to_have_text("", use_inner_text=True)
        show.submit(Hours(open=False, time=0.0))
        await expect(page.locator("#game")).to_have_text("I am resting. See you soon!", use_inner_text=True)
        await expect(page.locator("#character")).to_have_css("filter", "brightness(0.45)")
