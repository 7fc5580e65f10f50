"""Makes the manual's pictures again: python tools/screenshots.py [NAME ...]

The pages are the real ones in Chromium, run on the tests' manual clock so that each picture shows the same moment.
"""

import asyncio
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from PIL import Image
from playwright.async_api import Page, async_playwright, expect

from realact.app.build import open_stage
from realact.app.monitoring.figures import Figures
from realact.messages.inputs import Status
from realact.messages.sensing import Cue
from realact.runtime.stepping import Stepper
from realact.site.loading import load_site
from realact.study.study import Study
from realact.web.browser import HEADLESS_FLAGS, find_browser
from realact.web.render import Studio
from realact.web.render.text_overlay import write

ROOT = Path(__file__).resolve().parent.parent
sys.path += [str(ROOT / "tests"), str(ROOT / "tests/web")]

from page_harness import theatre  # noqa: E402
from study_harness import served_lab  # noqa: E402
from test_health_page import staffed  # noqa: E402

IMAGES = ROOT / "docs/images"
DESIGN = ROOT / "config/study-rps.toml"
PATIENCE_MS = 180_000

FRAMES_PER_SECOND, SECONDS, PANEL = 10, 6.5, (360, 440)
FIRST_FRAME = 36
VISIT = {
    0.3: ("arrive", "A visitor walks up"),
    2.6: ("wave", "The visitor waves"),
    5.0: ("smile", "The visitor smiles"),
}


def personalities() -> None:
    """Draw the README's moving picture, in which two personalities meet the same visitor."""
    with Studio() as studio:
        panels = [list(meet(studio, name)) for name in ("outgoing", "shy")]
    frames = []
    for number, pair in enumerate(zip(*panels, strict=True)):
        frame = np.hstack(pair)
        write(frame, [text for t, (_, text) in VISIT.items() if t <= number / FRAMES_PER_SECOND][-1:], "bottom", 18)
        frames.append(Image.fromarray(frame[..., ::-1]))
    # The loop opens on the wave, for viewers that show only the first frame.
    frames = frames[FIRST_FRAME:] + frames[:FIRST_FRAME]
    options = {"duration": 1000 // FRAMES_PER_SECOND, "loop": 0, "quality": 80}
    frames[0].save(IMAGES / "personalities.webp", save_all=True, append_images=frames[1:], **options)


def meet(studio: Studio, personality: str):
    site = load_site(scenario="encounter", personality=personality, sensors=["none"])
    stage = open_stage(site)
    stepper = Stepper(site.engine(), [stage])
    for number in range(round(SECONDS * FRAMES_PER_SECOND)):
        now = number / FRAMES_PER_SECOND
        stepper.turn(now, [Cue(VISIT[now][0], now)] if now in VISIT else [])
        picture = studio.draw(stage.pose(now), 0, "front", PANEL, now)
        write(picture, [personality], "top", 18)
        yield picture


async def shoot(page: Page, name: str) -> None:
    await asyncio.sleep(2)  # Transitions end, and a frame is drawn.
    await page.screenshot(path=IMAGES / f"{name}.jpg", quality=82)


async def play_a_round(show) -> None:
    show.submit(Cue("arrive", show.now()))
    for phase, cue, hand in ("greet", "wave", None), ("engage", "smile", None), ("hands", "throw", "scissors"):
        show.run_to(phase)
        await asyncio.sleep(0.3)
        show.pass_time(0.1)
        show.submit(Cue(cue, show.now(), hand))
    show.run_to("result")
    show.pass_time(0.7)


async def stage(page: Page, folder: Path) -> None:
    async with theatre(folder, 'character.personality = "outgoing"') as show:
        await page.goto(show.url())
        await expect(page.locator("body")).to_have_attribute("data-character", "drawn")
        await play_a_round(show)
        await expect(page.locator("body")).to_have_attribute("data-phase", "result")
        await shoot(page, "stage")


async def console(page: Page, folder: Path) -> None:
    await page.set_viewport_size({"width": 1280, "height": 1100})
    async with theatre(folder, 'character.personality = "outgoing"') as show:
        await page.goto(show.url("console"))
        await asyncio.sleep(3)
        await play_a_round(show)
        await shoot(page, "console")


async def health(page: Page, folder: Path) -> None:
    async with staffed(folder, '[storage]\nmin_free_mb = 0\n[staff]\nname = "East gallery"') as show:
        for days, visits in enumerate((219, 184, 240), 1):
            figures = Figures(visits=visits, dwell_seconds=52 * visits)
            show.staff.counting.ledger.add(date.today() - timedelta(days=days), figures)
        show.submit(Status("webcam", False, 0, "no picture"))
        show.pass_time(150)
        show.pages.drawings.note("drawn", "", show.now())
        await page.goto(show.url("health"))
        await expect(page.get_by_role("status")).to_contain_text("Camera")
        await shoot(page, "health")


async def study(page: Page, folder: Path) -> None:
    async with served_lab(Study(DESIGN), data=folder, kind="pilot") as lab:
        lab.begin()
        for rounds in (2, 5):  # The practice and the first game.
            lab.tap("proceed")
            for _ in range(rounds):
                lab.throw("paper")
            lab.run_to(None)
        await page.goto(lab.url)
        await expect(page.get_by_role("radio").first).to_be_attached()
        await shoot(page, "study-questionnaire")
        experimenter = await page.context.browser.new_page(viewport=page.viewport_size)
        await experimenter.goto(lab.url + "experimenter")
        await shoot(experimenter, "study-experimenter")
        await experimenter.close()


async def report(page: Page, folder: Path) -> None:
    command = ["study", "simulate", DESIGN, "--data", folder, "--participants", "8", "--out", folder / "out"]
    await asyncio.to_thread(subprocess.run, [sys.executable, "-m", "realact", *command], check=True)
    await page.goto((folder / "out/report.html").as_uri())
    await shoot(page, "study-report")


PAGES = {each.__name__: each for each in (stage, console, health, study, report)}


async def shoot_pages(names: list[str]) -> None:
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=find_browser(), args=HEADLESS_FLAGS)
        for name in names:
            page = await browser.new_page(viewport={"width": 960, "height": 600}, reduced_motion="reduce")
            page.set_default_timeout(PATIENCE_MS)
            with TemporaryDirectory() as folder:
                await PAGES[name](page, Path(folder))
            await page.close()
        await browser.close()


if __name__ == "__main__":
    wanted = sys.argv[1:] or [*PAGES, "personalities"]
    if pages := [name for name in wanted if name != "personalities"]:
        asyncio.run(shoot_pages(pages))
    if "personalities" in wanted:
        personalities()
