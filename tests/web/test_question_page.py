"""A question on the stage and the console, in Chromium."""

import pytest
from page_harness import theatre, until
from playwright.async_api import expect

from realact.messages.questions import Answer
from realact.messages.sensing import Cue

pytestmark = pytest.mark.asyncio(loop_scope="module")

QUIZ = """
from realact import Choice, Encounter

class Quiz(Encounter):
    def on_enter_engage(self):
        self.show_only()
        self.ask("Is <b>this</b> a question?")

    def on_answer(self, answer):
        self.ask("Which wing?", ["east_wing", Choice("west", "Go west")])
"""


async def test_buttons_answer_once_on_a_kiosk_and_the_console_answers_too(page, tmp_path):
    (tmp_path / "quiz.py").write_text(QUIZ)
    async with theatre(tmp_path, 'scenario = "quiz.py"', with_stage=False, kiosk=True) as show:
        show.submit(Cue("arrive", 0))
        show.run_to("engage")
        await page.goto(show.url())
        await expect(page.locator("#question-text")).to_have_text("Is <b>this</b> a question?")
        await page.get_by_role("button", name="Yes").click()
        await expect(page.locator("#choices span[dir]")).to_have_text(["East wing", "Go west"])
        await page.keyboard.press("y")
        await page.keyboard.press("2")
        await until(lambda: show.gave(Answer)[1:])

        await page.goto(show.url("console"))
        await page.get_by_role("button", name="Point left").click()
        await until(lambda: show.gave(Answer)[2:])
        show.submit(Cue("leave", show.now()))
        await expect(page.locator("#question")).to_have_text("No answer: left")
    given = [(each.answer, each.by) for each in show.gave(Answer)]
    assert given == [("yes", "button"), ("west", "button"), ("east_wing", "pointing"), (None, None)]
