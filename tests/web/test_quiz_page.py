"""The stage and console pages with a site's own scenario, in Chromium."""

from pathlib import Path

import pytest
from page_harness import news_of, page_socket, theatre, until
from playwright.async_api import expect
from study_harness import HEAD, served_lab, written

from realact.messages.sensing import Cue

pytestmark = pytest.mark.asyncio(loop_scope="module")

SCENARIO = f"scenario = '{Path(__file__).parents[2] / 'scenarios/quiz.py'}'\n"


async def test_a_quiz_is_played_on_the_stage_and_from_the_console(page, tmp_path):
    site = SCENARIO + '[quiz]\nquestions = 2\n[stage.texts]\nyes = "<b>Ja</b>"\n'
    async with theatre(tmp_path, site, with_stage=False, kiosk=True) as show:
        await page.goto(show.url())
        prompt, yes = page.locator("#prompt"), page.get_by_role("button", name="<b>Ja</b>")
        await expect(prompt).to_have_text("Press Start for a quiz")
        show.submit(Cue("arrive", show.now()))
        await expect(yes).to_be_disabled()
        show.run_to("ask")
        await expect(prompt).to_have_text("Does an octopus have three hearts?")
        await expect(page.get_by_role("button")).to_have_count(2)
        await page.keyboard.press("1")
        await expect(page.locator("#score")).to_have_text("QUESTION 1 OF 2 You 1", use_inner_text=True)

        await page.goto(show.url("console"))
        show.run_to("ask")
        await yes.click()
        await expect(page.locator("#game")).to_have_text(
            "round 2 of 2 · visitor 1 · last: question 2, given yes, correct false"
        )

        show.run_to("finish")
        await page.goto(show.url())
        await expect(prompt).to_have_text("You got 1 of 2")
        async with page_socket(show, "stage/socket") as socket:
            await socket.send_json({"do": "cue", "name": "startle"})
            assert "name" in (await news_of(socket, "refused"))["reason"]


async def test_in_a_study_the_stage_follows_each_blocks_scenario(page, tmp_path):
    block = '[[blocks]]\nkind = "interaction"\nname = '
    design = f'{HEAD}{block}"quiz"\nsettings.quiz.questions = 1\nsettings.{SCENARIO}{block}"game"\n'
    async with served_lab(written(tmp_path, design)) as lab:
        await page.goto(lab.url)
        lab.begin()
        lab.run_to("ask")
        await expect(page.locator("#prompt")).to_have_text("Does an octopus have three hearts?")
        await page.get_by_role("button", name="Yes").click()
        await until(lambda: lab.phase == "verdict")
        lab.run_to(None)
        lab.tap("proceed")
        lab.run_to("ready")
        await expect(page.locator("#round")).to_have_text("Round 1 of 5")
        await expect(page.get_by_role("button", name="Rock")).to_be_enabled()
        await expect(page.get_by_role("button", name="Yes")).to_have_count(0)
