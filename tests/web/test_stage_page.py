"""The stage page, in Chromium."""

import asyncio
import re
from contextlib import asynccontextmanager

import cv2
import numpy as np
import pytest
from page_harness import theatre, until
from playwright.async_api import expect
from support import free_port

from realact.character.personality import NAMED_TYPES
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.inputs import Perform, SetPersonality, Status
from realact.messages.outputs import Display
from realact.messages.sensing import Body, Cue, Frame, Hand
from realact.web.avatar import STATIC

pytestmark = pytest.mark.asyncio(loop_scope="module")

THREE_ROUNDS = '[game]\nrounds = 3\npolicy = "sequence"\nsequence = ["rock", "rock", "paper"]\n'

RECORD_TONES = """
    window.tones = [];
    const start = OscillatorNode.prototype.start;
    OscillatorNode.prototype.start = function (at) { tones.push(at); start.call(this, at); };
"""


async def reach(page, show, phase):
    show.run_to(phase)
    await expect(page.locator("body")).to_have_attribute("data-phase", phase)


async def heard(show, doing, kind=Cue):
    """The input that the engine gets from what is being done on the page."""
    before = len(show.got(kind))
    await doing
    return (await until(lambda: show.got(kind)[before:]))[0]


async def picture_of_character(page):
    shot = await page.screenshot(style="#overlay { display: none !important; }")
    return cv2.imdecode(np.frombuffer(shot, np.uint8), cv2.IMREAD_COLOR).astype(int)


async def test_a_whole_game_by_keyboard_and_buttons(page, tmp_path):
    async with theatre(tmp_path, THREE_ROUNDS, sensor="webcam") as show:
        show.submit(Status("webcam", False, 0, "no camera was found"))
        await page.goto(show.url())
        prompt, score = page.locator("#prompt"), page.locator("#score")
        await expect(page.get_by_text("No camera: play with the buttons or the keyboard")).to_be_visible()
        await expect(prompt).to_have_text("Press Start to play rock, paper, scissors")
        await expect(page.locator("body")).to_have_attribute("data-character", "drawn")
        waiting = await picture_of_character(page)

        await page.keyboard.press("Space")
        await expect(prompt).to_have_text("Hello!")
        rounds = [
            (lambda: page.keyboard.press("2"), "You: Paper", "Me: Rock", "Your point!", "1 of 3 You 1 Me 0"),
            (page.get_by_role("button", name="Rock").click, "You: Rock", "Me: Rock", "A draw", "2 of 3 You 1 Me 0"),
            (lambda: page.keyboard.press("s"), "You: Scissors", "Me: Paper", "Your point!", "3 of 3 You 2 Me 0"),
        ]
        for choose, yours, mine, verdict, standing in rounds:
            await reach(page, show, "ready")
            await expect(prompt).to_have_text("Choose your hand")
            await heard(show, choose())
            await reach(page, show, "go")
            await expect(page.locator("#countdown")).to_be_visible()
            await expect(page.locator("#hands")).to_be_hidden()
            await reach(page, show, "result")
            await expect(page.locator(".hand")).to_have_text([yours, mine])
            await expect(prompt).to_have_text(verdict)
            await expect(score).to_have_text(f"Round {standing}")

        # The character holds up its paper, so the picture must come to differ from the waiting one.
        while (np.abs(await picture_of_character(page) - waiting).max(axis=2) > 40).sum() < 300:  # noqa: ASYNC110
            await asyncio.sleep(0.1)

        await reach(page, show, "finish")
        await expect(prompt).to_have_text("You win the game!")
        await reach(page, show, "engage")
        await expect(prompt).to_have_text("Play again?")
        assert (await heard(show, page.get_by_role("button", name="No", exact=True).click())).answer == "no"
        await expect(prompt).to_have_text("Press Wave to play again")
        await expect(page.locator("#question")).to_be_hidden()
        await page.get_by_role("button", name="Wave").click()
        await expect(score).to_have_text("Round 1 of 3 You 0 Me 0")
        await page.keyboard.press("l")
        await expect(prompt).to_have_text("Goodbye!")
    assert [each.winner for each in show.gave(Round)] == ["visitor", "draw", "visitor"]


async def test_the_countdown_is_seen_and_heard_on_the_engines_beats(page, tmp_path):
    await page.add_init_script(RECORD_TONES)
    await page.clock.install(time=0)
    async with theatre(tmp_path, "[game]\nbeat = 0.8", with_stage=False) as show:
        await page.goto(show.url())
        await heard(show, page.get_by_role("button", name="Start").click())
        await expect(page.get_by_role("button", name="Sound")).to_have_attribute("aria-pressed", "true")
        # With both clocks stopped, the engine's is put far ahead, so the page takes its time from this moment.
        await page.clock.pause_at(1000)
        show.submit(Cue("leave", 0))
        show.pass_time(2000)
        show.submit(Cue("arrive", show.now()))
        await reach(page, show, "go")

        now = show.now()
        words = ["Choose your hand", "Rock", "Paper", "Scissors", "Shoot!"]
        for beat, before, after in zip(show.gave(Display)[-1].beats, words, words[1:], strict=False):
            await page.clock.run_for(round(1000 * (beat - now)) - 20)
            assert await page.text_content("#prompt") == before
            await page.clock.run_for(40)
            assert await page.text_content("#prompt") == after
            now = beat + 0.02
        assert np.diff(await page.evaluate("tones")) == pytest.approx([0.8] * 3, abs=0.002)


@asynccontextmanager
async def standing(show, distance, hand_height):
    """A camera that keeps seeing one visitor."""
    head, wrist = (0.0, 1.65, distance), (0.3, hand_height, distance - 0.2)
    joints = {"head": head, "left_shoulder": (-0.2, 1.4, distance), "right_shoulder": (0.2, 1.4, distance)}
    joints |= {"right_elbow": (0.3, 1.15, distance), "right_wrist": wrist, "right_hand": wrist}
    body = Body(7, head, joints, right_hand=Hand("rock", 0.9, wrist))

    async def watch():
        while True:
            show.pass_time(0.05)
            show.submit(Frame("webcam", show.now(), (body,)))
            await asyncio.sleep(0.02)

    watching = asyncio.create_task(watch())
    try:
        yield
    finally:
        watching.cancel()


async def test_a_passer_by_is_invited_seen_and_advised(page, tmp_path):
    async with theatre(tmp_path, "[game]\nready = 600", sensor="webcam", with_stage=False) as show:
        await page.goto(show.url())
        await expect(page.locator("#prompt")).to_contain_text("Step up and wave")
        await expect(page.locator("#no-camera")).to_be_hidden()
        async with standing(show, 2.0, 1.4):
            await expect(page.get_by_text("I see your hand")).to_be_visible()
            await expect(page.locator("#self-view")).to_be_visible()
            # As in a mirror, their right hand is on the right.
            assert await page.eval_on_selector("#figure", "f => f.querySelector('.playing-hand').cx.baseVal.value") > 0
        async with standing(show, 0.5, 1.4):
            await expect(page.get_by_text("Step back a little")).to_be_visible()
        await expect(page.locator("#self-view")).to_be_hidden()


async def test_translated_texts_stay_text(page, tmp_path):
    texts = """[stage.texts]
        language = "de"
        invite_by_buttons = "<img src=x onerror=alert(1)> Grüß dich"
        lels = "<b>Scheu</b>"
        round = "Runde {round}/{rounds} $& <i>"
    """
    async with theatre(tmp_path, texts, with_stage=False) as show:
        await page.goto(show.url())
        await expect(page.locator("#prompt")).to_have_text("<img src=x onerror=alert(1)> Grüß dich")
        await expect(page.locator("html")).to_have_attribute("lang", "de")
        shy = page.get_by_role("button", name="<b>Scheu</b>")
        assert (await heard(show, shy.click(), SetPersonality)).ocean == NAMED_TYPES["LELS"].ocean
        await expect(shy).to_have_attribute("aria-pressed", "true")
        await heard(show, page.keyboard.press("Space"))
        await reach(page, show, "ready")
        await expect(page.locator("#round")).to_have_text("Runde 1/5 $& <i>")


async def test_the_page_outlives_a_restart_and_takes_the_new_settings(page, tmp_path):
    port = free_port()
    async with theatre(tmp_path, with_stage=False, port=port) as show:
        await page.goto(show.url())
        await page.get_by_role("button", name="Start").click()
        await expect(page.locator("#prompt")).to_have_text("Hello!")
    await expect(page.locator("#prompt")).to_have_text("One moment…")
    async with theatre(tmp_path, with_stage=False, port=port) as show:
        assert (await heard(show, page.get_by_role("button", name="Start").click())).cue == "arrive"
    async with theatre(tmp_path, with_stage=False, port=port, kiosk=True):
        await expect(page.locator("body")).to_have_css("cursor", "none")
        await expect(page.locator("#prompt")).to_contain_text("Press")
        await expect(page.get_by_role("button")).to_have_count(0)


async def test_without_webgl_it_says_so_and_speech_still_shows(page, tmp_path):
    await page.add_init_script("HTMLCanvasElement.prototype.getContext = () => null")
    async with theatre(tmp_path) as show:
        await page.goto(show.url())
        await expect(page.get_by_text("This browser cannot draw the character")).to_be_visible()
        show.submit(Perform('<bml id="a"><speech id="s"><text>Fish &amp; &lt;chips&gt;</text></speech></bml>', 0))
        show.pass_time(0.3)
        await expect(page.locator("#caption")).to_have_text("Fish & <chips>")
        show.pass_time(10)
        await expect(page.locator("#caption")).to_be_empty()


async def test_the_side_by_side_plays_and_closes(page, tmp_path):
    async with theatre(tmp_path) as show:
        await page.goto(show.url())
        show.submit(Cue("arrive", 0))
        await reach(page, show, "ready")
        await page.get_by_role("button", name="Compare two").click()
        dialog = page.get_by_role("dialog", name="One visitor, two personalities")
        await expect(dialog.get_by_role("listitem")).to_have_text(["Outgoing, calm", "Shy, nervous"])
        await expect(page.locator("#comparison-event")).to_have_text(re.compile("^The visitor"))
        show.pass_time(30)
        await page.keyboard.press("Escape")
        await expect(page.locator("body")).to_have_attribute("data-phase", "ready")
        assert (len(show.got(Cue)), show.gave(Round)) == (1, [])
        await heard(show, page.keyboard.press("Space"))
        await expect(dialog).to_be_hidden()


async def test_buttons_lock_when_the_hand_shows_and_no_press_after_a_game_is_lost(page, tmp_path):
    async with theatre(tmp_path, "[game]\nrounds = 1", with_stage=False) as show:
        await page.goto(show.url())
        rock, start = page.get_by_role("button", name="Rock"), page.get_by_role("button", name="Start")
        box = await start.bounding_box()
        where_leave_will_be = box["x"] + box["width"] - 10, box["y"] + box["height"] - 10
        # The two clicks are 0.2 s apart on the page's clock, however slow the machine is.
        await page.evaluate("Object.defineProperty(Event.prototype, 'timeStamp', {get: () => window.at ??= 0})")
        await page.mouse.click(*where_leave_will_be)
        await expect(start).to_be_hidden()
        await page.evaluate("at = 200")
        await page.mouse.click(*where_leave_will_be)
        await heard(show, page.keyboard.press("m"))
        assert [each.cue for each in show.got(Cue)] == ["arrive", "smile"]

        await reach(page, show, "hands")
        await expect(rock).to_be_disabled()
        await reach(page, show, "ready")
        await heard(show, rock.click())
        await reach(page, show, "finish")
        assert (await heard(show, page.keyboard.press("Space"))).cue == "wave"
        await reach(page, show, "ready")
        await heard(show, page.keyboard.press("2"))
        await reach(page, show, "engage")
        await heard(show, rock.click())
        await expect(page.locator("body")).to_have_attribute("data-phase", "ready")
        await expect(rock).to_have_attribute("aria-pressed", "true")
        await reach(page, show, "result")
    assert [each.visitor for each in show.gave(Round)] == [None, "rock", "paper", "rock"]


GERMAN = """[stage.texts]
    language = "de"
    personality = "Persönlichkeitseinstellungen"
    hehs = "Kontaktfreudig, ausgeglichen"
    hels = "Kontaktfreudig, überempfindlich"
    lehs = "Zurückhaltend, ausgeglichen"
    lels = "Zurückhaltend, überempfindlich"
    compare = "Persönlichkeitsvergleich"
    leave = "Verabschieden"
    smile = "Zurücklächeln"
    visitor = "Besucherin"
    character = "Computerfigur"
    scissors = "Schere"
    round_won = "Herzlichen Glückwunsch, Rundengewinnerin!"
"""

FLAWS_OF_LAYOUT = """() => {
    const flaws = [], overlay = document.getElementById("overlay"), range = new Range();
    const isOff = (box) => box.left < 0 || box.top < 0 || box.right > innerWidth || box.bottom > innerHeight;
    for (const button of overlay.querySelectorAll("button, a")) {
        const box = button.getBoundingClientRect();
        if (box.width && (Math.min(box.width, box.height) < 44 || isOff(box))) flaws.push([button.innerText, box]);
    }
    const texts = document.createTreeWalker(overlay, NodeFilter.SHOW_TEXT);
    for (let text; (text = texts.nextNode()); ) {
        if (!text.parentElement.checkVisibility() || text.parentElement.matches(".spoken-only")) continue;
        const size = parseFloat(getComputedStyle(text.parentElement).fontSize);
        for (const word of text.data.matchAll(/\\S+/g)) {
            range.setStart(text, word.index);
            range.setEnd(text, word.index + word[0].length);
            const boxes = [...range.getClientRects()];
            const frame = (text.parentElement.closest("button, .card, .hand") ?? overlay).getBoundingClientRect();
            const spills = boxes.some((box) => box.left < frame.left || box.right > frame.right);
            if (size < 12 || boxes.length > 1 || spills || boxes.some(isOff)) flaws.push(`${word[0]}: ${size} px`);
        }
    }
    return flaws;
}"""


@pytest.mark.parametrize("texts", ["", GERMAN], ids=["English", "German"])
async def test_every_word_is_whole_and_readable_and_every_button_fits_a_finger(page, tmp_path, texts):
    async def check():
        for width, height in (375, 667), (320, 568), (667, 375), (768, 1024), (1280, 720):
            await page.set_viewport_size({"width": width, "height": height})
            assert await page.evaluate(FLAWS_OF_LAYOUT) == [], (width, height)

    async with theatre(tmp_path, THREE_ROUNDS + texts, with_stage=False) as show:
        await page.goto(show.url())
        await expect(page.locator("#prompt")).to_contain_text("Press Start")
        await page.evaluate("document.getElementById('compare').hidden = false")
        await check()
        show.submit(Cue("arrive", 0))
        show.run_to("ready")
        show.submit(Cue("throw", show.now(), "paper"))
        await reach(page, show, "result")
        await check()


async def test_a_damaged_avatar_is_told_and_a_replaced_one_is_picked_up_after_a_restart(page, tmp_path):
    port, avatar, settings = free_port(), tmp_path / "own.glb", '[stage]\navatar = "own.glb"'
    whole = (STATIC / "characters/man.glb").read_bytes()
    geometry = 28 + int.from_bytes(whole[12:16], "little")
    avatar.write_bytes(whole[: geometry - 4].ljust(len(whole), b"\0"))
    async with theatre(tmp_path, settings, port=port) as show:
        await page.goto(show.url())
        await expect(page.get_by_text("its avatar file is damaged")).to_be_visible()
    avatar.write_bytes(whole)
    async with theatre(tmp_path, settings, port=port):
        await page.wait_for_event("load")
        await expect(page.locator("body")).to_have_attribute("data-character", "drawn")
