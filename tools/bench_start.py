"""Measures how soon RealAct answers after it starts, against the time that Python takes for its imports.

python tools/bench_start.py

Times are on the wall clock, from starting the process. Each is the best of several runs, taken in turns.
"""

import asyncio
import re
import subprocess
import sys
import time
from collections.abc import Callable

import aiohttp

RUNS = 7
REALACT = [sys.executable, "-m", "realact"]
LIVE = ["run", "--no-browser", "--port", "0"]


def seconds_to_end(command: list[str]) -> float:
    began = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True)
    return time.perf_counter() - began


async def first_pose(command: list[str]) -> tuple[float, str]:
    """The seconds until a page that asks at once gets a pose, and what the program said until then."""
    began, said = time.perf_counter(), ""
    process = await asyncio.create_subprocess_exec(*command, stderr=subprocess.PIPE)
    try:
        while not (address := re.search(r"Stage: +(\S+)", line := (await process.stderr.readline()).decode())):
            assert line, said
            said += line
        async with aiohttp.ClientSession() as session, session.ws_connect(f"{address[1]}stage/socket") as page:
            await page.send_str("pose")
            while (await page.receive()).type != aiohttp.WSMsgType.BINARY:
                pass
            return time.perf_counter() - began, said
    finally:
        process.terminate()
        await process.communicate()


def modules_needed() -> tuple[list[str], list[str]]:
    """Ours, and other people's, as far as the main process has imported them when it serves the stage."""
    _, said = asyncio.run(first_pose([sys.executable, "-X", "importtime", *REALACT[1:], *LIVE]))
    names = re.findall(r"(?m)^import time: +\d+ \| +\d+ \| +([\w.]+)$", said)
    ours = [name for name in names if name.startswith("realact") and not name.endswith("__main__")]
    return ours, [name for name in names if not name.startswith("realact")]


def importing(modules: list[str]) -> Callable[[], float]:
    # The list also has optional modules that were looked for in vain.
    code = f"for name in {modules}:\n try: __import__(name)\n except ImportError: pass"
    return lambda: seconds_to_end([sys.executable, "-c", code])


def best(*works: Callable[[], float]) -> list[float]:
    return [min(times) for times in zip(*([work() for work in works] for _ in range(RUNS)), strict=True)]


def main() -> None:
    typer, helping = best(importing(["typer"]), lambda: seconds_to_end([*REALACT, "--help"]))
    print(f"realact --help: {helping:.3f} s, {helping / typer:.2f} times importing typer (target 4)")
    ours, theirs = modules_needed()
    libraries, everything, with_camera, without = best(
        importing(theirs),
        importing([*theirs, *ours]),
        lambda: asyncio.run(first_pose([*REALACT, *LIVE]))[0],
        lambda: asyncio.run(first_pose([*REALACT, *LIVE, "--sensor", "none"]))[0],
    )
    print(f"importing the libraries that it needs: {libraries:.3f} s, and with its own modules: {everything:.3f} s")
    for name, took in ("with the webcam's process", with_camera), ("with no sensor", without):
        ratios = (
            f"{took / everything:.2f} times all its imports (target 2), {took / libraries:.2f} times the libraries'"
        )
        print(f"first pose, {name}: {took:.3f} s, {ratios}")


if __name__ == "__main__":
    main()
