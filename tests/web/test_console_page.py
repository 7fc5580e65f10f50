"""The console, in Chromium."""

import re

import pytest
from page_harness import page_socket, theatre, until
from playwright.async_api import expect

from realact.bml.reader import read_block
from realact.bml.sent import SentBlock
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.inputs import Command, Perform, SetPersonality, Status
from realact.messages.outputs import Emotion, Phase, Traits
from realact.messages.sensing import Cue, Place
from realact.messages.world import World
from realact.recording.reader import Recording
from realact.recording.replay import Replay

pytestmark = pytest.mark.asyncio(loop_scope="module")


async def open_console(page, show):
    await page.set_viewport_size({"width": 1280, "height": 900})
    await page.goto(show.url("console"))
    await expect(page.locator("#phase")).to_have_text("attract")


def button(page, name):
    return page.get_by_role("button", name=name, exact=True)


async def on_screen(page, x, z):
    return await page.eval_on_selector(
        "#room",
        "(room, [x, z]) => (({x, y}) => [x, y])(new DOMPoint(x, z).matrixTransform(room.getScreenCTM()))",
        [x, z],
    )


async def test_all_that_an_operator_does_is_recorded_and_replays(page, tmp_path):
    (tmp_path / "bml").mkdir()
    (tmp_path / "bml" / "well_done.bml").write_text('<bml id="a"><gesture id="g" lexeme="CLAP"/></bml>')
    async with theatre(tmp_path, '[stage]\nblocks = "bml"', record=tmp_path / "run.mcap") as show:
        await open_console(page, show)
        await button(page, "Arrive").click()
        for command, phase in [("Proceed", "notice"), ("Proceed", "greet"), ("Play", "engage")]:
            await expect(page.locator("#phase")).to_have_text(phase)
            show.pass_time(0.1)
            await button(page, command).click()
        await button(page, "Scissors").click()
        await until(lambda: show.got(Cue)[-1].hand)
        show.run_to("wait")
        await expect(page.locator("#game")).to_contain_text("scissors against")

        await page.mouse.move(*await on_screen(page, 0, 2))
        await page.mouse.down()
        await page.mouse.move(*await on_screen(page, -1, 1.5), steps=3)
        await page.mouse.up()
        await page.get_by_role("slider", name="Extraversion").press("End")
        await until(lambda: show.got(SetPersonality))
        for name in ("Well done", "Wave", "Smile"):
            await button(page, name).click()
        await until(lambda: show.got(Cue)[-1].cue == "smile")
        show.pass_time(4)
        assert show.gave(World)[-1].partner.position == pytest.approx((-1, 1.6, 1.5), abs=0.03)
        await button(page, "Leave").click()
        await expect(page.locator("#phase")).to_have_text("farewell")

    assert show.gave(Round)[0].visitor == "scissors"
    assert show.gave(Traits)[-1].ocean == (0, 0, 1, 0, 0)
    assert any(block.source == "operator" and "CLAP" in block.xml for block in show.gave(SentBlock))
    steps = list(Replay(Recording(tmp_path / "run.mcap")).steps())
    assert {Cue, Place, Command, SetPersonality, Perform} <= {type(each) for step in steps for each in step.inputs}
    assert [output for step in steps for output in step.outputs] == show.outputs


async def test_bml_gets_the_readers_and_the_realizers_warnings(page, tmp_path):
    async with theatre(tmp_path) as show:
        await open_console(page, show)
        box, answers = page.get_by_role("textbox", name="Send BML"), page.locator("#bml-answers")
        await button(page, "Send").click()
        await expect(answers).to_have_text(re.compile(r"^Sent as b\d+$"))
        show.pass_time(5)

        await box.fill('<bml id="a"><gesture id="g" lexeme="MOONWALK"/><img src="x"/></bml>')
        await box.press("Control+Enter")
        await until(lambda: len(show.got(Perform)) == 2)
        show.pass_time(1)
        await expect(answers).to_contain_text("<img>")
        await expect(answers).to_contain_text("MOONWALK")

        await box.fill("<bml><gesture></bml>")
        await button(page, "Send").click()
        await expect(answers).to_contain_text("PARSING_FAILURE")


async def test_a_line_is_said_as_text_and_can_be_hushed(page, tmp_path):
    async with theatre(tmp_path) as show:
        await open_console(page, show)
        await page.get_by_role("textbox", name="A line to say").fill("Fish & </text> chips")
        await page.keyboard.press("Enter")
        await expect(page.locator("#bml-answers")).to_have_text(re.compile(r"^Sent as b\d+$"))
        await button(page, "Hush").click()
        await until(lambda: len(show.got(Perform)) == 2)
        said, hush = (read_block(each.xml).block for each in show.got(Perform))
        assert (said.behaviours[0].text, hush.composition) == ("Fish & </text> chips", "REPLACE")


async def test_with_no_stage_it_shows_emotion_queues_and_health(page, tmp_path):
    async with theatre(tmp_path, sensor="webcam", with_stage=False) as show:
        show.submit(Status("webcam", False, 0, "no camera was found"))
        await open_console(page, show)
        show.pass_time(1)
        show.submit(Cue("arrive", show.now() - 0.025), Cue("smile", show.now() - 0.025))
        show.pass_time(0.55)

        await expect(page.locator("#valence")).to_have_text(f"{show.gave(Emotion)[-1].valence:+.2f}")
        await expect(page.locator("#triggers")).to_contain_text("smile")
        await expect(page.locator("#decisions [data-priority=high]").first).to_contain_text("sent")
        await expect(page.locator("#parts")).to_contain_text("not working: no camera was found")
        await expect(page.locator("#latency")).to_contain_text("Slowest 25 ms")

        await page.locator("#visitor").press("ArrowUp")
        await expect(page.locator("#whereabouts")).to_contain_text("Visitor at 1.9 m")
    await expect(page.locator("#connection")).to_contain_text("not answering")


async def test_a_swipe_over_the_room_scrolls_and_a_tap_brings_a_visitor_who_can_be_dragged(browser, tmp_path):
    async with (
        theatre(tmp_path, with_stage=False) as show,
        await browser.new_context(viewport={"width": 375, "height": 667}, has_touch=True) as phone,
    ):
        page = await phone.new_page()
        await page.goto(show.url("console"))
        await expect(page.locator("#phase")).to_have_text("attract")
        screen = await phone.new_cdp_session(page)

        async def swipe(*spots):
            points = [dict(zip("xy", await on_screen(page, *spot), strict=True)) for spot in spots]
            for kind, point in zip(["touchStart", "touchMove", "touchMove"], points, strict=True):
                await screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": [point]})
            await screen.send("Input.dispatchTouchEvent", {"type": "touchEnd", "touchPoints": []})

        await page.touchscreen.tap(*await on_screen(page, 0, 2))
        await expect(page.locator("#whereabouts")).to_contain_text("Visitor at 2.0 m")
        await swipe((0, 2), (1, 2), (2, 2.2))
        await expect(page.locator("#whereabouts")).to_contain_text("Visitor at 3.0 m · too far")
        assert await page.get_attribute("#room circle.near", "r") == "2.6"

        show.submit(Cue("leave", show.now()))
        await expect(page.locator("#whereabouts")).to_contain_text("Nobody")
        before = len(show.inputs)
        await swipe((0, 3), (0, 2), (0, 1))
        await page.wait_for_function("() => scrollY > 0")
        await button(page, "Noise").dispatch_event("click")
        await until(lambda: show.inputs[before:])
        assert show.inputs[before].cue == "startle"


async def test_no_command_moves_as_the_phases_change(page, tmp_path):
    async with theatre(tmp_path, with_stage=False) as show:
        await open_console(page, show)
        show.submit(Cue("arrive", 0))
        places = {}
        for phase in "ready", "go", "hands", "result", "wait":
            show.run_to(phase)
            await expect(page.locator("#phase")).to_have_text(phase)
            for each in await page.locator("#commands button").all():
                name, box = await each.inner_text(), await each.bounding_box()
                assert places.setdefault(name, box) == box
                assert await each.is_enabled() == (name.lower() in show.gave(Phase)[-1].commands)
        assert {"Pause", "Stop"} <= places.keys()


async def test_an_operator_is_told_only_of_their_own_block(page, tmp_path):
    async with theatre(tmp_path) as show, page_socket(show, "console/socket") as other:
        await open_console(page, show)
        await button(page, "Send").click()
        await expect(page.locator("#bml-answers li")).to_have_count(1)
        await other.send_json(
            {"do": "perform", "xml": '<bml id="hello"><head lexeme="NOD"/><dance/></bml>', "tag": "b"}
        )
        await expect(page.locator("#decisions")).to_contain_text("<dance>")
        await expect(page.locator("#bml-answers")).to_have_text(re.compile(r"^Sent as b\d+$"))
