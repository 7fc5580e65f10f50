"""The manual's program and the conversation example. tools/check_conversation.py runs that with a real model."""

import asyncio
import json
import re
import runpy

import aiohttp
from aiohttp import web
from aiohttp.test_utils import TestServer
from page_harness import theatre, until
from support import ROOT

import realact
from realact.messages.questions import Question
from realact.messages.speech import SpeechBegan

EXAMPLE = runpy.run_path(ROOT / "examples/conversation.py")


async def answer(show, number, cue, **details):
    await until(lambda: show.pass_time(0.25) or len(show.gave(Question)) == number)
    show.submit(realact.Cue(cue, show.now(), **details))


async def test_the_manuals_program_guides_a_visitor(tmp_path):
    page = (ROOT / "docs/api.md").read_text("utf-8")
    site, program = (re.search(rf"```{kind}\n(.*?)```", page, re.DOTALL)[1] for kind in ("toml", "python"))
    async with theatre(tmp_path, site) as show:
        names = {}
        exec(program.replace("asyncio.run(main())", "").replace("connect()", f"connect({show.url()!r})"), names)
        guiding = asyncio.create_task(names["main"]())
        show.submit(realact.Cue("arrive", 0.0))
        await answer(show, 1, "nod")
        await until(lambda: show.pass_time(0.25) or "over there" in show.gave(SpeechBegan)[-1].text)
        guiding.cancel()
    assert any("<pointing" in each.xml and '"door"' in each.xml for each in show.gave(realact.SentBlock))


async def test_a_conversation_has_personality_and_memory_and_outlasts_a_failure(tmp_path):
    requests = []

    async def complete(request):
        requests.append((await request.json())["messages"])
        if len(requests) == 2:
            raise web.HTTPServiceUnavailable
        deltas = [{"role": "assistant", "content": None}, {"content": "I am Ada"}, {"content": ". Hello."}]
        events = [*(json.dumps({"choices": [{"delta": each}]}) for each in deltas), "[DONE]"]
        return web.Response(text="".join(f"data: {each}\n\n" for each in events), content_type="text/event-stream")

    app = web.Application()
    app.router.add_post("/v1/chat/completions", complete)
    site = (ROOT / "examples/conversation.toml").read_text("utf-8")
    async with (
        TestServer(app) as endpoint,
        aiohttp.ClientSession() as session,
        theatre(tmp_path, site) as show,
        realact.connect(show.url()) as character,
    ):
        model = EXAMPLE["ChatModel"](session, str(endpoint.make_url("/v1/")), "any")
        talking = asyncio.create_task(EXAMPLE["converse"](character, model))
        await character.cue("arrive")
        for number, text in enumerate(["Who are you?", "Lost?", "Again?"], 1):
            await answer(show, number, "heard", text=text)
        await answer(show, 4, "leave")
        await talking
    assert "outgoing and calm" in requests[0][0]["content"]
    assert [each["content"] for each in requests[2][1:]] == ["Who are you?", "I am Ada. Hello.", "Again?"]
    said = [each.text for each in show.gave(SpeechBegan) if each.source not in ("question", "greeting", "farewell")]
    assert [text for text in said if text in ("I am Ada.", EXAMPLE["APOLOGY"])] == [
        "I am Ada.", EXAMPLE["APOLOGY"], "I am Ada.",
    ]  # fmt: skip
