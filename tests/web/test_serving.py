import asyncio
import re
import sys

import aiohttp
import pytest
from page_harness import theatre
from support import ROOT

from realact.realizers.stage_settings import StageSettings
from realact.web.serving import Server


@pytest.mark.parametrize("turns", range(1, 4))
async def test_a_server_that_is_stopped_as_it_starts_leaves_the_next_one_working(tmp_path, turns):
    server = Server.of_stage(StageSettings(), 0)
    server.listen()
    serving = asyncio.create_task(server.serve(server.app({})))
    for _ in range(turns):
        await asyncio.sleep(0)
    serving.cancel()
    await asyncio.wait([serving])
    server.close()
    async with theatre(tmp_path, with_stage=False) as show, aiohttp.ClientSession() as session, asyncio.timeout(30):
        assert (await session.get(show.url())).ok


async def test_the_manuals_script_makes_the_character_wave(tmp_path):
    (script,) = re.findall(r"```python\n(.*?)```", (ROOT / "docs" / "stage.md").read_text(encoding="utf-8"), re.S)
    async with theatre(tmp_path) as show:
        script = script.replace("ws://127.0.0.1:8770/", show.url())
        process = await asyncio.create_subprocess_exec(sys.executable, "-c", script, stdout=asyncio.subprocess.PIPE)
        printed = asyncio.create_task(process.communicate())
        while not (await asyncio.wait([printed], timeout=0.05))[0]:
            show.pass_time(0.5)
    assert process.returncode == 0
    assert b"hi:g:stroke" in printed.result()[0]
