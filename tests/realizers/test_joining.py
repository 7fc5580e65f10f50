"""A stage or link that an edit opens in the middle of a run."""

import asyncio

import pytest
from link_harness import Steps, running, until
from support import free_port

from realact.app.live_site import LiveSite
from realact.bml.reader import read_block
from realact.bml.sent import SentBlock
from realact.messages.inputs import Perform
from realact.runtime.host import serve
from realact.runtime.ports import Link
from realact.site.loading import load_site


async def test_they_take_up_the_characters_gaze_posture_and_place(tmp_path):
    site, seen, calls = tmp_path / "site.toml", Steps(), asyncio.Queue()
    site.write_text('sensors = ["none"]\nrealizers = ["none"]\n')
    flags = {"port": free_port(), "browser": False, "kiosk": False, "own_files": True}
    installation = LiveSite(load_site(site), site, lambda: load_site(site), **flags)
    show = installation.show
    realizer = await asyncio.start_server(lambda *ends: calls.put_nowait(ends), "127.0.0.1", port := free_port())

    class Operator(Link):
        async def run(self, port):
            port.submit(Perform('<bml id="away"><locomotion id="walk" target="back"/></bml>', port.now()))

    async with realizer, running(serve(installation.engine, [*show.parts, show, Operator(), seen])):
        await until(lambda: any("<locomotion" in each.xml for each in seen.outputs(SentBlock)))
        site.write_text(f'sensors = ["none"]\nrealizers = ["stage", "tcp://127.0.0.1:{port}"]\n')
        reader, writer = await calls.get()
        first = read_block((await reader.readline()).decode()).block
        assert {"gaze", "posture", "locomotion"} <= {each.kind for each in first.behaviours}
        await until(lambda: installation.stage in show.parts)
        assert installation.stage.pose(seen.steps[-1].t + 5).root[0, 2] == pytest.approx(-0.6, abs=0.1)
        writer.close()
