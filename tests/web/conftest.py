"""Fixtures for tests of the pages in the machine's own Chromium."""

import pytest
import pytest_asyncio
from playwright.async_api import async_playwright, expect
from support import need

from realact.base.errors import RunError
from realact.web.browser import HEADLESS_FLAGS, find_browser

# Drawing in software on a busy machine is very slow, and no test is about speed.
PATIENCE_MS = 180_000


@pytest.fixture(scope="module")
def chromium():
    try:
        return find_browser()
    except RunError:
        need(False, "Chromium")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def browser(chromium):
    expect.set_options(timeout=PATIENCE_MS)
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=HEADLESS_FLAGS)
        yield browser
        await browser.close()


@pytest_asyncio.fixture(loop_scope="module")
async def page(browser):
    """Fails the test if the page throws an error, or asks for anything that it may not load."""
    page = await browser.new_page(viewport={"width": 640, "height": 360}, reduced_motion="reduce")
    page.set_default_timeout(PATIENCE_MS)
    faults = []
    page.on("pageerror", lambda error: faults.append(error.message))
    page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
    yield page
    await page.close()
    assert not faults
