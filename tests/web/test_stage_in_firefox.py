"""The stage page, in Firefox."""

import cv2
import numpy as np
import pytest
from desktop import desktop
from firefox import firefox_tab
from page_harness import theatre, until

from realact.messages.sensing import Cue

ONE_ROUND = '[game]\nrounds = 1\npolicy = "sequence"\nsequence = ["rock"]'


@pytest.fixture
def screen():
    with desktop(640, 480) as environment:
        yield environment


@pytest.mark.asyncio
async def test_firefox_draws_the_character_and_plays_a_game(tmp_path, screen):
    async with theatre(tmp_path, ONE_ROUND) as show, firefox_tab(tmp_path / "profile", show.url(), screen) as tab:
        await tab.wait_for("body[data-character=drawn], body:has(#compare[hidden]) #overlay:not([hidden])")
        assert await tab.evaluate("document.body.dataset.character") == "drawn", "Firefox has no WebGL"
        await tab.press(" ")
        await tab.wait_for("#prompt", "Hello!")
        show.run_to("ready")
        await tab.wait_for("#prompt", "Choose your hand")
        await tab.click("[data-does=paper]")
        await until(lambda: show.got(Cue)[-1].hand)
        show.run_to("result")
        await tab.wait_for("#hands", "You: PaperMe: Rock")
        show.run_to("finish")
        await tab.wait_for("#prompt", "You win the game!")

        await tab.evaluate("overlay.hidden = true")
        await tab.evaluate("Promise.all(character.getAnimations().map((fade) => fade.finished))")
        picture = cv2.imdecode(np.frombuffer(await tab.screenshot(), np.uint8), cv2.IMREAD_COLOR).astype(int)
        # The room is blue and grey, so only skin is this much redder than blue.
        assert (picture[..., 2] - picture[..., 0] > 30).sum() > 300
    assert not tab.errors
