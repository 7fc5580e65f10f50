"""A replay on the console and the stage."""

import asyncio
from contextlib import asynccontextmanager, suppress

import aiohttp
import pytest
import pytest_asyncio
from hypothesis import Phase, given, settings
from hypothesis import strategies as st
from page_harness import news_of, until
from playwright.async_api import expect
from recording_helpers import StepCollector, record_inputs, record_visits
from support import ROOT

from realact.app.build import open_stage
from realact.messages.inputs import Status
from realact.messages.sensing import Cue, Frame, Place
from realact.motion.pose import JOINTS
from realact.realizers.stage_settings import StageSettings
from realact.recording.reader import Recording
from realact.recording.replay import Replay
from realact.runtime.faults import Faults
from realact.site.loading import load_site
from realact.web.replay_console import ReplayConsole
from realact.web.replay_player import LEAD_IN_SECONDS, ReplayPlayer

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest.fixture(scope="module")
def visits(tmp_path_factory):
    path = tmp_path_factory.mktemp("visits") / "visits.mcap"
    return path, record_visits(path, load_site(), 140)


@pytest.fixture(scope="module")
def troubles(tmp_path_factory):
    """A recording with faults, startles and an edit, far enough apart for a seek to pass over them."""
    path = tmp_path_factory.mktemp("troubles") / "troubles.mcap"
    inputs = [
        *(Frame("webcam", 1 + n / 10, ()) for n in range(20)),
        Status("webcam", False, 4.0, "unplugged"),
        Status("kinect", False, 5.0, "no driver"),
        Cue("arrive", 6.0),
        Cue("startle", 10.0),
        Cue("leave", 20.0),
        load_site(sensors=["webcam"]).as_input(50.0),
        Status("recordings", False, 55.0, "the disk is full"),
        Cue("arrive", 85.0),
        Cue("ball", 90.0),
        Status("webcam", True, 95.0),
        *(Frame("webcam", 96 + n / 10, ()) for n in range(40)),
    ]
    record_inputs(path, load_site(sensors=["webcam", "kinect"]), inputs)
    return path


@asynccontextmanager
async def paused_console(path, **changes):
    recording = Recording(path)
    playback = ReplayPlayer(lambda t: Replay(recording, start=t, **changes), open_stage, recording.end())
    playback.play(False)
    console = ReplayConsole(playback, path.name, StageSettings(), port=0, browser=False)
    await console.open()
    running = asyncio.create_task(console.run(playback))
    try:
        yield playback, console.server.url
    finally:
        running.cancel()
        with suppress(asyncio.CancelledError):
            await running
        console.close(0.0)


def shown(playback, kind):
    return playback.showing.reporter.broadcaster.since(0, [kind])


async def seek(playback, t):
    playback.seek(t)
    await until(lambda: shown(playback, "pace")[-1].message.state != "seeking")


async def test_the_controls_pause_step_seek_and_set_the_speed(page, visits):
    await page.set_viewport_size({"width": 1280, "height": 900})
    async with paused_console(visits[0]) as (playback, url):
        await page.goto(url + "console")
        await expect(page.locator("#connection")).to_have_text("Paused")
        await expect(page.locator("#phase")).to_have_text("attract")
        await expect(page.get_by_role("button", name="Arrive")).to_be_hidden()
        await page.get_by_role("button", name="Next event").click()
        await expect(page.locator("#phase")).to_have_text("notice")
        await expect(page.locator("#position")).to_have_text("0:01.00")
        await page.keyboard.press(".")
        await until(lambda: playback.now() > 1)
        assert playback.now() == min(step.t for step in visits[1] if step.t > 1)

        await page.get_by_role("slider", name="Time").fill("125.2")
        await expect(page.locator("#position")).to_have_text("2:05.20")
        await page.get_by_role("button", name="Back 5 s").click()
        await expect(page.locator("#position")).to_have_text("2:00.20")
        await expect(page.locator("#phase")).to_have_text("attract")

        await page.get_by_label("Speed").select_option("64")
        await page.get_by_role("button", name="Play", exact=True).click()
        await expect(page.locator("#connection")).to_have_text("The replay has ended")
        await expect(page.locator("#position")).to_have_text("2:20.00")


async def test_a_mismatch_is_listed_and_leads_to_its_moment(page, visits):
    async with paused_console(visits[0], faults=Faults(drop=1)) as (playback, url):
        await page.goto(url + "console")
        await expect(page.locator("#connection")).to_have_text("Paused")
        await seek(playback, 10)
        throw = page.locator("#findings li", has_text="outside a round")
        await throw.get_by_role("button").click()
        await until(lambda: 3 < playback.now() < 8)
        await expect(throw).to_have_count(1)


@pytest.mark.parametrize("changes", [{}, {"faults": Faults(drop=0.3, seed=2)}])
async def test_a_seek_shows_what_playing_up_to_there_shows(visits, changes):
    steps = list(Replay(Recording(visits[0]), **changes).steps())
    async with paused_console(visits[0], **changes) as (playback, _):
        for t in 100, 70, 72:
            await seek(playback, t)
            said = {each.type: each for step in steps if step.t <= t for each in step.outputs}
            assert playback.now() == t
            for kind in "phase", "display", "emotion", "world":
                assert shown(playback, kind)[-1].message == said[kind]


def on_the_console(playback):
    """What stands, and the events that the console still lists."""
    standing = ["phase", "display", "personality", "world", "sight", "health"]
    events = ["emotion", "cue", "round", "decision", "block", "reflex"]
    recent = [
        (each.t, each.message)
        for kind in events
        for each in shown(playback, kind)
        if each.t > playback.now() - LEAD_IN_SECONDS
    ]
    return [shown(playback, kind)[-1].message for kind in standing], recent


async def views(path, times):
    """Gives what the console shows after seeking to each of these times in turn."""
    recording, seen = Recording(path), []
    playback = ReplayPlayer(lambda t: Replay(recording, start=t), lambda _: StepCollector(), recording.end())
    playback.play(False)
    running = asyncio.create_task(playback.run())
    for t in times:
        await seek(playback, t)
        seen.append(on_the_console(playback))
    running.cancel()
    return seen


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def played(troubles):
    """Gives the view at a whole second, as reached by playing. So short a seek forward only plays on."""
    return dict(enumerate(await views(troubles, range(100)))).get


@settings(max_examples=10, phases=[Phase.generate])
@given(times=st.lists(st.integers(0, 99), min_size=1, max_size=4))
async def test_any_seeks_show_what_playing_shows(troubles, played, times):
    assert await views(troubles, times) == [played(t) for t in times]


async def test_after_a_seek_an_older_fault_shows_and_a_later_startle_does_not(page, troubles):
    async with paused_console(troubles) as (playback, url):
        await page.goto(url + "console")
        await seek(playback, 92)
        await expect(page.locator("#reflex")).to_contain_text("Ball")
        await expect(page.locator("#parts")).to_contain_text("the disk is full")
        await expect(page.locator("#parts")).not_to_contain_text("kinect")
        await seek(playback, 45)
        await expect(page.locator("#position")).to_have_text("0:45.00")
        await expect(page.locator("#parts")).to_contain_text("no driver")
        await expect(page.locator("#parts")).to_contain_text("unplugged")
        await expect(page.locator("#reflex")).to_be_empty()


async def test_after_a_seek_the_character_stands_where_and_how_it_stood(tmp_path):
    site = load_site(scenario="encounter", personality="LELS")
    record_inputs(tmp_path / "close.mcap", site, [Cue("arrive", 1), Place((0, 1.6, 0.3), 8), Cue("smile", 80)])
    poses = []
    for times in [25, 50, 75], [75]:
        async with paused_console(tmp_path / "close.mcap") as (playback, _):
            for t in times:
                await seek(playback, t)
            poses.append(playback.showing.stage.pose(75))
    # A seek restores the spot, the posture and the face, but not which leg has the weight.
    above_hips = [index for index, joint in enumerate(JOINTS) if not joint.endswith(("Hips", "Leg", "Foot"))]
    assert poses[1].root == pytest.approx(poses[0].root, abs=0.08)
    assert poses[1].rotations[0, above_hips] == pytest.approx(poses[0].rotations[0, above_hips], abs=0.04)
    assert poses[1].morphs == pytest.approx(poses[0].morphs, abs=0.05)


async def test_the_stage_gets_poses_across_a_seek_and_an_edit_and_can_add_no_input():
    async with (
        paused_console(ROOT / "tests/fixtures/format-1.mcap") as (playback, url),
        aiohttp.ClientSession() as session,
        session.ws_connect(url + "stage/socket") as socket,
    ):

        async def pose_at(t):
            await seek(playback, t)
            await socket.send_str("pose")
            while (message := await socket.receive(timeout=60)).type is not aiohttp.WSMsgType.BINARY:
                pass
            return message.data

        waving = await pose_at(2.8)
        assert await pose_at(2.8) == waving != await pose_at(15)
        assert playback.showing.site.config.character.personality.extraversion == -1
        assert len(await pose_at(2.8)) == len(waving)
        await socket.send_json({"do": "wave"})
        assert await news_of(socket, "refused")
