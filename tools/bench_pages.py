"""Times how soon each page is ready and a button is answered, in a real browser with 1 and 10 consoles open.

python tools/bench_pages.py [OTHER_PYTHON]

The baseline is the same browser with a bare aiohttp server: an empty page, and a WebSocket that echoes.
Times are on the wall clock. Given another version's Python, it only compares the two stages, in turns.
"""

import asyncio
import re
import statistics
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from aiohttp import web
from bench_drawing import browser_seconds
from playwright.async_api import async_playwright

from realact.web.browser import HEADLESS_FLAGS, find_browser

READY = {
    "console": "body[data-online=true]",
    "health": "#verdict[data-state]",
    "": "body[data-character=drawn]",
}
PAINTS = """["first-paint", "first-contentful-paint"].map(
  (name) => (performance.getEntriesByName(name)[0]?.startTime ?? performance.now()) / 1000)"""
# From a press of "smile" until the news of the block that answers it, or until the echo.
PRESSES = """async (path) => {
  const socket = new WebSocket(location.origin.replace("http", "ws") + path), times = [];
  await new Promise((resolve) => (socket.onopen = resolve));
  for (let press = 0; press < 30; press++) {
    await new Promise((resolve) => setTimeout(resolve, 200));
    const began = performance.now();
    socket.send('{"do":"smile"}');
    await new Promise((resolve) => (socket.onmessage = ({ data }) => /face.smile|"do"/.test(data) && resolve()));
    times.push(performance.now() - began);
  }
  socket.close();
  return times;
}"""


async def bare_server() -> tuple[web.AppRunner, str]:
    async def page(_: web.Request) -> web.Response:
        return web.Response(text="<body>", content_type="text/html")

    async def echo(request: web.Request) -> web.WebSocketResponse:
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for message in socket:
            await socket.send_str(message.data)
        return socket

    app = web.Application()
    app.add_routes([web.get("/", page), web.get("/echo", echo)])
    runner = web.AppRunner(app)
    await runner.setup()
    await web.TCPSite(runner, "127.0.0.1", 0).start()
    return runner, f"http://127.0.0.1:{runner.addresses[0][1]}/"


async def opened(browser, url: str, ready: str):
    page = await browser.new_page(viewport={"width": 960, "height": 540})
    began = time.perf_counter()
    await page.goto(url, wait_until="commit")
    await page.wait_for_selector(ready, state="attached", timeout=120_000)
    return page, time.perf_counter() - began


async def measure(browser, url: str, bare_url: str) -> None:
    await opened(browser, bare_url, "body")
    bare, limit = await opened(browser, bare_url, "body")
    print(f"an empty page is ready in {limit:.2f} s")
    for path, ready in READY.items():
        page, took = await opened(browser, url + path, ready)
        print(f"the {path or 'stage'} page is ready in {took:.2f} s, {took / limit:.1f} times that")
        await page.close()
    echo = statistics.median(await bare.evaluate(PRESSES, "/echo"))
    print(f"an echo takes {echo:.1f} ms")
    consoles = []
    for count in 1, 10:
        while len(consoles) < count:
            consoles.append((await opened(browser, url + "console", READY["console"]))[0])
        answer = statistics.median(await consoles[0].evaluate(PRESSES, "/console/socket"))
        print(f"with {count} console(s) open, a button is answered in {answer:.1f} ms, {answer / echo:.1f} times that")


async def compare_stages(playwright, urls: dict[str, str]) -> None:
    """Open each stage in a new browser, which has compiled no shader yet."""
    times = {name: [] for name in urls}
    for name, url in [*urls.items()] * 3:
        browser = await playwright.chromium.launch(executable_path=find_browser(), args=HEADLESS_FLAGS)
        await opened(browser, url + "health", READY["health"])
        began = browser_seconds()
        page, took = await opened(browser, url, READY[""])
        times[name].append((*await page.evaluate(PAINTS), took, browser_seconds() - began))
        await browser.close()
    for name, turns in times.items():
        backdrop, content, ready, cpu = map(statistics.median, zip(*turns, strict=True))
        print(
            f"{name}: painted in {backdrop:.2f} s, content in {content:.2f} s, ready in {ready:.2f} s ({cpu:.2f} CPU s)"
        )


@asynccontextmanager
async def serving(python: str) -> AsyncIterator[str]:
    command = [
        "-P",
        "-m",
        "realact",
        "run",
        "--no-browser",
        "--port",
        "0",
        "--sensor",
        "none",
        "--scenario",
        "encounter",
    ]
    process = await asyncio.create_subprocess_exec(python, *command, stderr=subprocess.PIPE)
    try:
        yield re.search(r"http\S+", (await process.stderr.readline()).decode())[0]
    finally:
        process.terminate()
        await process.communicate()


async def main() -> None:
    async with serving(sys.executable) as url, async_playwright() as playwright:
        if sys.argv[1:]:
            async with serving(sys.argv[1]) as other:
                return await compare_stages(playwright, {"this": url, "other": other})
        runner, bare_url = await bare_server()
        try:
            browser = await playwright.chromium.launch(executable_path=find_browser(), args=HEADLESS_FLAGS)
            await measure(browser, url, bare_url)
        finally:
            await runner.cleanup()


if __name__ == "__main__":
    asyncio.run(main())
