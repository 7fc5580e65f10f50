"""Times a command on the API, and the stage's poses, alone and beside clients that flood or never read.

python tools/bench_api.py

A command's time runs from sending it until its block has come back; by then the stage has it, so it is in the next
pose. Poses are asked for 60 times a second, as a page does. Times are on the wall clock, so use a quiet machine.
"""

import asyncio
import json
import re
import subprocess
import sys
import time
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from itertools import cycle

import aiohttp
import numpy as np
import psutil

REALACT = (sys.executable, "-m", "realact")
SECONDS = 6.0
GESTURES = ("WAVE", "SHRUG", "OFFER", "CHEER")
FLOODS = {
    "no other client": None,
    "a flood of gestures": [json.dumps({"do": "step", "gesture": each}) for each in GESTURES] + ['{"do": "stop"}'],
    "a flood of lines": ['{"do": "say", "text": "On and on and on."}', '{"do": "stop"}'],
    "a flood of mistakes": ['{"do": "step", "gestur": "WAVE"}', "x" * 20_000],
}


@asynccontextmanager
async def running(*arguments: object) -> AsyncIterator[tuple[str, psutil.Process]]:
    """Start a live run with no sensor, and yield its stage's address and its process."""
    command = *REALACT, "run", *map(str, arguments), "--no-browser", "--port", "0", "--sensor", "none"
    process = await asyncio.create_subprocess_exec(*command, stderr=subprocess.PIPE)
    try:
        while not (found := re.match(r"Stage: +(http\S+)", line := (await process.stderr.readline()).decode())):
            assert line, "the run did not start"
        yield found[1], psutil.Process(process.pid)
    finally:
        process.terminate()
        await process.communicate()


async def flood(session: aiohttp.ClientSession, url: str, messages: list[str]) -> None:
    """Send a thousand messages a second and read nothing."""
    socket = await session.ws_connect(f"{url}api")
    for message in cycle(messages):
        await socket.send_str(message)
        await asyncio.sleep(0.001)


async def time_poses(session: aiohttp.ClientSession, url: str) -> list[float]:
    times, end = [], time.perf_counter() + SECONDS
    async with session.ws_connect(f"{url}stage/socket") as socket:
        while (began := time.perf_counter()) < end:
            await socket.send_str("pose")
            while (await socket.receive()).type is not aiohttp.WSMsgType.BINARY:
                pass
            times.append(time.perf_counter() - began)
            await asyncio.sleep(1 / 60 - times[-1])
    return times


async def time_commands(session: aiohttp.ClientSession, url: str) -> list[float]:
    times, end = [], time.perf_counter() + SECONDS
    async with session.ws_connect(f"{url}api") as socket:
        while (began := time.perf_counter()) < end:
            await socket.send_json({"do": "step", "head": "SHAKE"})
            while "SHAKE" not in (await socket.receive_json()).get("xml", ""):
                pass
            times.append(time.perf_counter() - began)
            while time.perf_counter() < began + 0.2:
                with suppress(TimeoutError):
                    await socket.receive(0.02)
    return times


def spread(times: list[float]) -> str:
    return "median {:.1f} ms, 95% {:.1f} ms".format(*np.percentile(times, (50, 95)) * 1000)


async def main() -> None:
    for name, messages in FLOODS.items():
        async with running("--scenario", "encounter") as (url, process), aiohttp.ClientSession() as session:
            await asyncio.sleep(4)  # The voice loads.
            flooding = asyncio.create_task(flood(session, url, messages)) if messages else None
            before = sum(process.cpu_times()[:2])
            poses, commands = await asyncio.gather(time_poses(session, url), time_commands(session, url))
            share = (sum(process.cpu_times()[:2]) - before) / SECONDS
            print(f"{name}: command {spread(commands)}; pose {spread(poses)}; {share:.0%} of a core", flush=True)
            if flooding:
                assert not flooding.done(), "the flooding client was dropped"
                flooding.cancel()


if __name__ == "__main__":
    asyncio.run(main())
