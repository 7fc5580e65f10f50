"""The character in a page of another origin, and what such a page cannot reach."""

import asyncio
from contextlib import asynccontextmanager

import aiohttp
import cv2
import numpy as np
import pytest
from aiohttp import web
from aiohttp.test_utils import TestServer
from page_harness import theatre, until
from playwright.async_api import expect

from realact.messages.questions import Question
from realact.web.access import TOKEN_VARIABLE

pytestmark = pytest.mark.asyncio(loop_scope="module")

TOKEN = "a secret of sixteen or more"
FRIEND = "https://example.org"
PRIVATE = ("console", "console/socket", "health", "bml", "comparison", "embed/key", "stage/microphone", "")


@asynccontextmanager
async def other_site(pages):
    """Serve `pages["html"]`, and yield the origin. Its host name differs from the stage's, so it is another site."""

    async def send(_request):
        return web.Response(text=pages["html"], content_type="text/html")

    app = web.Application()
    app.router.add_get("/", send)
    async with TestServer(app) as server:
        yield f"http://localhost:{server.port}"


async def get(show, path, **headers):
    async with aiohttp.ClientSession() as session, session.get(show.url(path), headers=headers) as answer:
        return answer.status, await answer.read()


async def test_a_listed_site_shows_the_character_and_asks_a_question_and_another_cannot(page, tmp_path, monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    pages = {}
    async with (
        other_site(pages) as friend,
        other_site(pages) as stranger,
        theatre(tmp_path, f'scenario = "encounter"\nstage.embed_origins = ["{friend.upper()}/"]') as show,
    ):
        key = (await get(show, "embed/key", Authorization=f"Bearer {TOKEN}"))[1].decode()
        pages["html"] = (
            f'<body style="background: #f00; margin: 0"><script src="{show.url("embed.js")}"></script>'
            f'<realact-character transparent key="{key}" style="width: 200px"></realact-character>'
        )
        await page.goto(friend)
        character, frame = page.locator("realact-character"), page.frame_locator("iframe")
        await expect(frame.locator("body")).to_have_attribute("data-character", "drawn")
        picture = cv2.imdecode(np.frombuffer(await character.screenshot(), np.uint8), cv2.IMREAD_COLOR)
        assert tuple(picture[5, 5]) == (0, 0, 255) != tuple(picture[150, 100])

        await character.evaluate("each => each.ready.then(() => each.cue('arrive'))")
        show.run_to("engage")
        asking = asyncio.create_task(character.evaluate("each => each.ask('Tea?')"))
        await until(lambda: show.gave(Question))
        show.pass_time(1)
        await frame.get_by_role("button", name="Yes").click()
        assert (await asking)["answer"] == "yes"
        assert "WAVE" in await character.evaluate("each => each.step({gesture: 'WAVVE'}).catch(e => e.message)")

        other = await page.context.browser.new_page()
        await other.goto(stranger)
        assert (await other.locator("realact-character").evaluate("each => each.say('Hi')"))["outcome"] == "offline"
        assert not other.frames[1].url.startswith(show.url())
        await other.close()


async def test_a_listed_origin_reaches_only_the_frame_the_script_and_the_api(tmp_path):
    async with theatre(tmp_path, f'stage.embed_origins = ["{FRIEND}:443"]') as show:
        for path in *PRIVATE, "avatar", "stage/socket", "static/console/main.js":
            assert (await get(show, path, Origin=FRIEND))[0] == 403, path
            assert (await get(show, path, **{"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "iframe"}))[0] == 403
        for path in "embed", "embed.js":
            assert (await get(show, path, Origin=FRIEND))[0] == 200
            assert (await get(show, path, Origin=f"{FRIEND}.example"))[0] == 403


async def test_the_key_opens_only_what_the_frame_needs_and_only_while_origins_are_listed(tmp_path, monkeypatch):
    monkeypatch.setenv(TOKEN_VARIABLE, TOKEN)
    async with theatre(tmp_path, f'stage.embed_origins = ["{FRIEND}"]') as show:
        key = (await get(show, "embed/key", Authorization=f"Bearer {TOKEN}"))[1].decode()
        assert (await get(show, f"embed?embed_key={key}"))[0] == 200
        for path in "embed", "api?embed_key=wröng", "avatar", *(f"{each}?embed_key={key}" for each in PRIVATE):
            assert (await get(show, path))[0] == 401, path
    async with theatre(tmp_path) as show:
        for path in f"api?embed_key={key}", "embed.js", "static/stage/main.js":
            assert (await get(show, path))[0] == 401, path
