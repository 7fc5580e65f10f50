"""The health page and the sign in Chromium, audited by axe-core, and the gate before them."""

import asyncio
import re
from contextlib import asynccontextmanager, closing
from datetime import date, timedelta

import aiohttp
import pytest
from axe_playwright_python.async_playwright import Axe
from page_harness import PageHarness
from playwright.async_api import expect

from realact.app.monitoring import SiteMonitor, open_monitoring
from realact.app.monitoring.figures import Figures
from realact.messages.inputs import Status
from realact.messages.sensing import Cue, Frame
from realact.site.loading import load_site
from realact.web.access import AccessControl
from realact.web.listening import Interface
from realact.web.serving import Server

pytestmark = pytest.mark.asyncio(loop_scope="module")
WCAG_AA = {"runOnly": ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa", "best-practice"]}
MARKUP = "<img src=x onerror=alert(1)>"
SETTINGS = f'[storage]\nmin_free_mb = 0\n[staff]\nname = "{MARKUP}"\noperator = "{MARKUP}"'


@asynccontextmanager
async def staffed(folder, settings=SETTINGS, sensor="webcam"):
    """A site in which the test speaks for the sensor."""
    (folder / "site.toml").write_text(settings)
    site = load_site(folder / "site.toml", sensors=[sensor])
    show = PageHarness(site, True, None, {})
    show.staff = SiteMonitor()
    show.rig.arrange([*show.rig.parts, show.staff, *open_monitoring(site, show.pages, show.staff)])
    with closing(show.rig):
        for link in show.rig.links:
            await link.open()
        tasks = [asyncio.create_task(link.run(show)) for link in show.rig.links]
        await asyncio.sleep(0)
        show.submit()
        try:
            async with aiohttp.request("GET", show.url("health.json")):
                pass
            yield show
        finally:
            for task in tasks:
                task.cancel()
            await asyncio.gather(*tasks, return_exceptions=True)


async def audit(page):
    results = await Axe().run(page, options=WCAG_AA)
    assert not results.violations_count, results.generate_report()


async def test_staff_see_a_fault_its_remedy_and_its_end(page, tmp_path):
    await page.set_viewport_size({"width": 320, "height": 640})
    async with staffed(tmp_path) as show:
        show.staff.counting.ledger.add(
            date.today() - timedelta(days=2), Figures(visits=219, passers_by=604, dwell_seconds=11351)
        )
        show.submit(Status("webcam", False, 0, MARKUP), Cue("arrive", 0))
        show.pass_time(150)
        await page.goto(show.url("health"))
        await expect(page.get_by_role("status")).to_have_text("Not working: Screen, Camera")
        camera = page.locator("#checks li", has_text="Camera")
        await expect(camera).to_contain_text(re.compile(f"Not working for 2 minutes.*plugged in.*{re.escape(MARKUP)}"))
        await expect(page.get_by_role("row").last).to_contain_text("21960452 s")
        assert await page.locator("img").count() == 0
        assert await page.evaluate("document.documentElement.scrollWidth") == 320
        await audit(page)

        show.submit(Status("webcam", True, show.now()))
        show.pages.drawings.note("drawn", "", show.now())
        await expect(page.get_by_role("status")).to_have_text("All is well")
        await expect(page.locator("#events")).to_contain_text("Camera: working again")
    await expect(page.get_by_role("status")).to_have_text("The installation does not answer")
    await expect(page.locator("#checks")).to_be_hidden()


async def test_the_sign_prints_without_the_operators_notes(page, tmp_path):
    async with staffed(tmp_path) as show:
        await page.goto(show.url("health/sign"))
        await expect(page.get_by_role("main")).to_contain_text(f"This exhibit is run by {MARKUP}")
        await audit(page)
        await page.emulate_media(media="print")
        await expect(page.get_by_text("It detects whether you smile.")).to_be_visible()
        await expect(page.get_by_text("not legal advice")).to_be_hidden()


async def test_a_silent_camera_and_hours_without_a_visitor_ask_for_a_look(tmp_path):
    async with staffed(tmp_path) as show:
        assert show.staff.report().headline == "Starting up"
        for minute in range(181):
            show.rig.turn(60.0 * minute, [])
        found = {each.part: (each.state, each.says) for each in show.staff.report().checks}
        assert found["visitors"] == ("attention", "Nobody has been there for 3 hours.")
        assert found["webcam"] == ("problem", "No answer.")


async def test_what_peers_call_themselves_adds_no_label(tmp_path):
    async with staffed(tmp_path, sensor=(address := "osc://127.0.0.1:9000")) as show:
        for number in range(300):
            show.submit(Frame(f"{address}#{number}", 0, ()), Status(f"stranger {number}", False, 0))
        metrics = show.staff.metrics().decode()
    assert f'realact_sensor_frames_total{{sensor="{address}"}} 300.0' in metrics
    assert 'realact_part_ok{part="other"} 0.0' in metrics
    assert "stranger" not in metrics


@pytest.mark.parametrize("path", ["health", "health.json", "health/daily.csv", "metrics"])
async def test_they_stand_behind_the_gate(tmp_path, monkeypatch, path):
    token = "a secret of enough length"
    monkeypatch.setattr("realact.web.serving.Server.of_stage", lambda *_: _loopback_server_with(token))
    async with staffed(tmp_path) as show:
        for headers, status in ({}, 401), ({"Authorization": f"Bearer {token}"}, 200):
            async with aiohttp.request("GET", show.url(path), headers=headers) as answer:
                assert answer.status == status


def _loopback_server_with(token):
    return Server(Interface.named("127.0.0.1"), 0, AccessControl((), token))
