"""A ball thrown from the console, in Chromium."""

import json

import numpy as np
import pytest
from page_harness import theatre, until
from playwright.async_api import expect
from pydantic_core import to_json

from realact.messages.reflex import Reflex

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def test_the_console_throws_a_ball_and_tells_what_came_of_it(page, tmp_path):
    async with theatre(tmp_path, '[character]\npersonality = "HEHS"') as show:
        await page.set_viewport_size({"width": 1280, "height": 900})
        await page.goto(show.url("console"))
        await expect(page.locator("#phase")).to_have_text("attract")
        await page.get_by_role("button", name="Ball, its left").click()
        await expect(page.locator("#reflex")).to_contain_text("Ball: intercept, happy, 100%")
        (reflex,) = await until(lambda: show.gave(Reflex))
        assert reflex.ball.position(show.now())[0] > 2

        # The pages must put the ball where the engine has the hand meet it.
        times = np.linspace(show.now(), reflex.ball.ends + 0.1, 40).tolist()
        drawn = await page.evaluate(
            "async ([flight, times]) => { const { ballAt } = await import('/static/viewer/ball.js');"
            " return times.map((time) => ballAt(flight, time)); }",
            [json.loads(to_json(reflex.ball)), times],
        )
        for time, position in zip(times, drawn, strict=True):
            assert position == pytest.approx(reflex.ball.position(time))
