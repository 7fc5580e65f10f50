"""A study's pages in Chromium, each of them audited by axe-core."""

import asyncio
import re

import aiohttp
import cv2
import numpy as np
import pytest
from axe_playwright_python.async_playwright import Axe
from page_harness import until
from playwright.async_api import expect
from study_harness import HEAD, MEETING, MOODS, SMALL, served_lab, written
from support import ROOT

from realact.messages.sensing import Body, Cue
from realact.study.rows import AnswerRow, BlockRow, EventRow, ParticipantRow, RoundRow, TrialRow
from realact.study.study import Study

pytestmark = pytest.mark.asyncio(loop_scope="module")

WCAG_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"], "resultTypes": ["violations"]}
PAIRS = """
[[blocks]]
name = "pairs"
kind = "videos"
compare = "pairs"
items = { wave = [], nod = [] }
questionnaires = ["which"]
checks = [{ text = "Who waved?", items = ["wave", "nod"], answer = "wave" }]
[questionnaires.which]
text = "Of these two:"
questions = [{ name = "nicer", kind = "side", text = "<b>Who</b> is nicer?" }]
"""


async def audit(page):
    results = await Axe().run(page, options=WCAG_AA)
    assert not results.violations_count, results.generate_report()


def overhear(page):
    """Every text that the browser is sent over a socket, and every address that it fetches."""
    heard = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda data: heard.append(str(data))))
    page.on("request", lambda request: heard.append(request.url))
    return heard


async def showing(page, lab):
    await expect(page.locator(".study")).to_have_attribute("data-page", lab.screen.page)


async def press(page, lab, name):
    """A button that turns the page."""
    await showing(page, lab)
    before = lab.screen.page
    await page.get_by_role("button", name=name, exact=True).press("Enter")
    await until(lambda: lab.screen.page != before)


async def answer_by_keyboard(page, lab, count):
    """The second point of each scale, starting from the heading, which has the focus."""
    await showing(page, lab)
    for key in ("Tab", "ArrowRight") * count:
        await page.keyboard.press(key)
    await expect(page.get_by_text("Saved")).to_have_count(count)


async def play(page, lab, rounds):
    await expect(page.locator("#curtain")).to_be_hidden()
    for _ in range(rounds):
        lab.run_to("go")
        thrown = len(lab.gave(Cue))
        await expect(page.locator("body")).to_have_attribute("data-phase", "go")
        await page.keyboard.press("2")
        await until(lambda: len(lab.gave(Cue)) > thrown)  # noqa: B023
        lab.run_to("result")
        await expect(page.locator("body")).to_have_attribute("data-phase", "result")


async def test_one_participant_takes_the_whole_game_study_by_keyboard(page, tmp_path):
    study, heard = Study(ROOT / "config/study-rps.toml"), overhear(page)
    async with served_lab(study, realizer="stage", data=tmp_path) as lab:
        await page.goto(lab.url)
        await showing(page, lab)
        await page.keyboard.press("Escape")
        await audit(page)
        await press(page, lab, "I agree to take part")
        await showing(page, lab)
        await audit(page)
        await press(page, lab, "Continue")
        await press(page, lab, "Start")
        await play(page, lab, 2)
        await expect(page.locator("body")).to_have_attribute("data-character", "drawn")
        await expect(page.get_by_role("button")).to_have_text(
            [re.compile(n) for n in ("Rock", "Paper", "Sc", "W", "Sm")]
        )
        await audit(page)
        lab.run_to(None)
        for game in range(4):
            await press(page, lab, "Start")
            await play(page, lab, 5)
            lab.run_to(None)
            for count in (11, 2):
                await answer_by_keyboard(page, lab, count)
                if game == 0:
                    await audit(page)
                await press(page, lab, "Continue")

        await showing(page, lab)
        await page.get_by_role("spinbutton").fill("7")
        await page.get_by_role("button", name="Continue").click()
        await expect(page.get_by_text("Please answer this question.")).to_be_visible()
        await expect(page.get_by_role("spinbutton")).to_be_focused()
        await audit(page)
        await page.get_by_role("spinbutton").fill("31")
        await page.get_by_label("Another").check()
        await page.get_by_role("textbox").fill("wasp 1, <3")
        await press(page, lab, "Continue")
        await expect(page.get_by_text("Your code is P001.")).to_be_visible()
        await audit(page)

        assert lab.store.rows(ParticipantRow)[0].status == "complete"
        assert {row.condition for row in lab.store.rows(BlockRow, name="game")} == set(study.design.conditions)
        assert [row.visitor for row in lab.store.rows(RoundRow)] == ["paper"] * 22
        answers = [(row.value, row.text) for row in lab.store.rows(AnswerRow)]
        assert answers == [(2, None)] * 52 + [(31, None), (3, "Another"), (None, "wasp 1, <3")]
    assert any("Extraverted, enthusiastic" in each for each in heard)
    assert not re.search(r'introvert|extravert-|stable-|-stable|unstable|"ocean"|"condition"', " ".join(heard))


async def test_the_experimenter_pairs_a_tablet_and_steers_the_game(page, browser, tmp_path):
    async with (
        served_lab(written(tmp_path), tablet="127.0.0.1:0") as lab,
        await browser.new_context(viewport={"width": 320, "height": 640}, has_touch=True) as device,
    ):
        await page.goto(lab.url + "experimenter")
        await page.get_by_role("button", name="Pair a tablet").click()
        code = page.get_by_role("img", name="QR code")
        await code.evaluate("image => image.decode()")
        picture = await code.screenshot()
        link = cv2.QRCodeDetectorAruco().detectAndDecode(cv2.imdecode(np.frombuffer(picture, np.uint8), 1))[0]
        tablet = await device.new_page()
        assert (await tablet.goto(lab.pages.tablet.url)).status == 401
        await tablet.goto(f"data:text/html,<a href='{link}'>as from a scanner's app</a>")
        await tablet.get_by_role("link").tap()
        await tablet.get_by_role("button", name="I agree to take part").tap()
        await tablet.get_by_role("button", name="Start").tap()
        await until(lambda: lab.phase)
        for path in ("experimenter", "experimenter/socket", "stage/socket", "console", "static/experimenter/main.js"):
            assert (await device.request.get(lab.pages.tablet.url + path)).status == 404
        async with aiohttp.ClientSession() as other, other.get(link) as response:
            assert response.status == 401, "a code works once"

        lab.throw("rock")
        await page.get_by_role("button", name="Pause").click()
        await expect(tablet.get_by_role("heading", name="A short pause")).to_be_visible()
        await page.get_by_role("button", name="Repeat").click()
        await expect(page.get_by_role("cell", name="played again")).to_be_visible()
        await page.get_by_role("button", name="Go on").click()
        await until(lambda: lab.phase == "ready")
        lab.throw("rock")
        await page.get_by_role("combobox").select_option("scissors")
        await until(lambda: lab.store.rows(RoundRow, corrected_visitor="scissors", visitor="rock"))
        await audit(page)
        lab.throw("paper")
        lab.run_to(None)

        await tablet.get_by_role("radio", name="6").tap()
        await expect(tablet.get_by_text("Saved")).to_be_visible()
        await tablet.reload()
        await expect(tablet.get_by_role("radio", name="6")).to_be_checked()
        assert await tablet.evaluate("document.documentElement.scrollWidth") <= 320
        await audit(tablet)
        page.once("dialog", lambda dialog: dialog.accept("had to leave"))
        await page.get_by_role("button", name="Drop out").click()
        await expect(page.get_by_role("cell", name="dropped; had to leave")).to_be_visible()
        await expect(tablet.get_by_text("Your code is P001.")).to_be_visible()


async def test_with_a_tablet_the_stage_shows_no_questions(page, tmp_path):
    async with served_lab(written(tmp_path, SMALL), tablet="127.0.0.1:0") as lab:
        await page.goto(lab.url)
        await expect(page.get_by_text("Please go on at the tablet.")).to_be_visible()
        await expect(page.get_by_role("button")).to_have_count(0)


async def test_a_pair_can_be_answered_only_after_both_clips_have_ended(page, tmp_path):
    study, heard = written(tmp_path, HEAD + MOODS + PAIRS), overhear(page)
    (tmp_path / "clips").mkdir()
    for _, clip in study.clips():
        video = cv2.VideoWriter(str(study.clip_file(clip)), cv2.VideoWriter.fourcc(*"VP80"), 10, (64, 64))
        for shade in (0, 120, 240):
            video.write(np.full((64, 64, 3), shade, np.uint8))
        video.release()
    async with served_lab(study) as lab:
        await page.goto(lab.url + "participant")
        await press(page, lab, "I agree to take part")
        await expect(page.get_by_text("<b>Who</b> is nicer?")).to_be_visible()
        await expect(page.locator(".player + p:has(+ form)")).to_have_text("Of these two:")
        await audit(page)
        lab.tap("answer", question="nicer", given=1)
        await page.evaluate("document.querySelector('video').play()")
        await until(lambda: lab.procedure.session.unwatched == {1})
        lab.tap("proceed", answers={"nicer": 1})
        assert not lab.store.rows(AnswerRow)
        for _ in range(3):
            await showing(page, lab)
            await expect(page.get_by_role("radio", name="Left")).to_be_disabled()
            await page.get_by_role("button", name="Play").click()
            await page.get_by_role("radio", name="Left").check()
            await press(page, lab, "Continue")
        trials, answers = lab.store.rows(TrialRow), lab.store.rows(AnswerRow)
    assert [(answer.trial, answer.value) for answer in answers] == [(trial.id, -1) for trial in trials]
    (check,) = [trial for trial in trials if trial.expected]
    assert check.expected == (-1 if check.item == "wave" else 1)
    assert not re.search("sunny|gloomy|expected", " ".join(heard))


FORM = """
[[blocks]]
name = "rules"
title = "How to play"
text = "Read this."
[[blocks]]
name = "form"
questionnaires = ["form"]
[questionnaires.form]
points = 5
questions = [{ name = "warm", poles = ["Cold", "Warm"] }, { name = "say", kind = "text", text = "Anything else?" }]
"""


async def click_twice(page, button):
    """In one place, on whatever is there 200 ms later."""
    await button.click()
    await asyncio.sleep(0.2)
    await page.mouse.down()
    await page.mouse.up()


async def test_a_double_tap_a_pause_and_a_restart_lose_nothing(page, browser, tmp_path):
    study = written(tmp_path, HEAD + FORM)
    async with await browser.new_context(viewport={"width": 768, "height": 700}) as device:
        tablet = await device.new_page()
        comment, saved = tablet.get_by_role("textbox"), tablet.get_by_text("Saved")
        async with served_lab(study, tablet="127.0.0.1:0") as lab:
            await page.goto(lab.url + "experimenter")
            await expect(page.get_by_role("alert")).to_contain_text("No tablet is connected")
            await page.get_by_role("button", name="Pair a tablet").click()
            await expect(page.get_by_role("img", name="QR code")).to_be_visible()
            await tablet.goto(await page.locator("#link").text_content())
            await expect(page.get_by_role("img", name="QR code")).to_be_hidden()
            await click_twice(tablet, tablet.get_by_role("button", name="I agree to take part"))
            await click_twice(page, page.get_by_role("button", name="Pause"))
            await page.get_by_role("button", name="Go on").click()
            await expect(tablet.get_by_role("heading", name="How to play")).to_be_visible()
            await press(tablet, lab, "Continue")

            await tablet.get_by_role("group", name="Cold \N{EN DASH} Warm").get_by_label("2").check()
            await comment.fill("Nice")
            await comment.blur()
            await expect(saved).to_have_count(2)
            await comment.fill("Nice, but")
            await expect(saved).to_have_count(1)
            await until(lambda: lab.screen.drafts == {"say": "Nice, but"})
            await tablet.reload()
            await expect(comment).to_have_value("Nice, but")
            await audit(tablet)
            address = lab.pages.tablet.url.removeprefix("http://").rstrip("/")
        await expect(tablet.get_by_role("alert")).to_contain_text("connection is lost")
        await tablet.get_by_label("4").check()
        await expect(tablet.locator(".scale .saved")).to_be_empty()

        async with served_lab(study, tablet=address) as lab:
            await page.goto(lab.url + "experimenter")
            await expect(tablet.get_by_text("The experimenter will start")).to_be_visible()
            await page.get_by_role("button", name="Resume P001").click()
            await expect(saved).to_have_count(2)
            assert lab.screen.answers == {"warm": 4, "say": "Nice, but"}
            await press(tablet, lab, "Continue")
        async with served_lab(study, tablet=address):
            await expect(tablet.get_by_role("heading", name="This tablet is not paired")).to_be_visible()


async def test_the_experimenter_sees_who_is_followed_and_that_no_stage_is_open(page, tmp_path):
    async with served_lab(written(tmp_path, HEAD + MEETING), realizer="stage") as lab:
        await page.goto(lab.url + "experimenter")
        await expect(page.get_by_role("alert")).to_contain_text("No stage is open")
        lab.begin()
        seated = [Body(7, (1.2, 1.3, 2.08))]
        lab.stand(1, None, others=seated)
        lab.stand(4, 1.2, others=seated)
        await expect(page.locator("#partner")).to_contain_text("1.2 m away, straight ahead. Not followed: 2.4 m")
        await expect(page.get_by_text("another person was followed")).to_be_visible()
        assert [row.detail for row in lab.store.rows(EventRow, event="not_working")] == ["stage page"]
        async with aiohttp.ClientSession() as stage, stage.ws_connect(lab.url + "stage/socket"):
            await expect(page.locator("#alert")).to_be_empty()
