"""The console's drawing of a script, in Chromium."""

import pytest
from page_harness import theatre
from playwright.async_api import expect

from realact.messages.sensing import Cue

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_the_console_draws_the_present_phase_and_offers_its_ways_out(page, tmp_path):
    phases = 'phases.offer.ask = { yes = "tour", again = "offer" }\nphases.tour = {}\nphases.lost.next = "tour"'
    (tmp_path / "script.toml").write_text(f'start = "offer"\n{phases}')
    async with theatre(tmp_path, 'scenario = "script.toml"', with_stage=False) as show:
        show.submit(Cue("arrive", 0.0))
        show.run_to("offer")
        await page.goto(show.url("console"))
        present = page.locator("#script .phase.present text")
        await expect(present).to_have_text("offer")
        await expect(page.locator("#script [data-reachable=false] text")).to_have_text("lost")
        await page.locator("#commands").get_by_role("button", name="Answer yes").click()
        await expect(present).to_have_text("tour")
        await expect(page.locator("#commands button:visible")).to_have_count(0)
