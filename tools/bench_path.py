"""Times each stage from a camera's picture to the character's first changed pose.

python tools/bench_path.py [VIDEO...]

Each video plays at its own pace through the live path: the camera's process, the engine, the stage and its socket,
to a page that asks for a pose 60 times a second. Every cue that is answered with BML is timed from the picture in
which it was found. The camera's exposure, the pictures that a wave needs before it is one, and the screen
are not in it.
"""

import asyncio
import statistics
import sys
import time
from collections import defaultdict
from pathlib import Path

import aiohttp

from realact.app import build
from realact.bml.sent import SentBlock
from realact.messages.sensing import Cue, Frame
from realact.runtime.host import serve
from realact.runtime.ports import Link, Observer, Port, Step
from realact.site.loading import load_site

DATA = Path(__file__).resolve().parents[2] / "shared/data/video"
VIDEOS = ("wave_close.mp4", "wave_close.mp4", "wave_close.mp4", "approach_a.mp4", "two_faces.mp4")
STAGES = (
    "vision models, and the pipe from their process",
    "engine: perception to BML",
    "stage: timing the block",
    "waiting for the page's next frame",
    "computing the pose, and the socket",
)
FRAME_SECONDS = 1 / 60


class Stopwatch(Link):
    """Stands in for the engine, to time it, and for the page."""

    def __init__(self, engine, pages) -> None:
        self._engine, self._pages, self.next_due = engine, pages, engine.next_due
        self._moments: list[float] = []
        self._stepped = 0.0
        self.paths: list[list[float]] = []

    def step(self, now: float, inputs: list) -> list:
        outputs = self._engine.step(now, inputs)
        self._stepped = self._port.now()
        return outputs

    def observe(self, step: Step) -> None:
        frames = [each for each in step.inputs if isinstance(each, Frame)]
        answered = any(isinstance(each, SentBlock) and each.priority == "high" for each in step.outputs)
        if frames and answered and any(isinstance(each, Cue) for each in step.outputs):
            self._moments = [frames[-1].time, step.t, self._stepped, self._port.now()]

    async def run(self, port: Port) -> None:
        self._port = port
        async with aiohttp.ClientSession() as session, session.ws_connect(f"{self._pages.url}stage/socket") as page:
            while True:
                await asyncio.sleep(FRAME_SECONDS - time.perf_counter() % FRAME_SECONDS)
                moments, self._moments, asked = self._moments, [], port.now()
                await page.send_str("pose")
                while (await page.receive()).type != aiohttp.WSMsgType.BINARY:
                    pass
                if moments:
                    self.paths.append([*moments, asked, port.now()])


def paths_in(video: Path) -> list[list[float]]:
    site = load_site(personality="HEHS", scenario="encounter", sensors=[str(video)])
    stage = build.open_stage(site)
    (pages,) = build.open_pages(site, stage, port=0, browser=False)
    watch = Stopwatch(site.engine(), pages)
    parts: list[Observer] = [stage, pages, watch, *build.open_sensors(site, live=True)]
    asyncio.run(serve(watch, parts, duration=30))
    return watch.paths


def main() -> None:
    times = defaultdict(list)
    for video in map(Path, sys.argv[1:]) if sys.argv[1:] else (DATA / name for name in VIDEOS):
        for moments in paths_in(video):
            for name, began, ended in zip(STAGES, moments, moments[1:], strict=False):
                times[name].append(ended - began)
            times["picture to pose"].append(moments[-1] - moments[0])
    print(f"{len(times['picture to pose'])} cues, in ms: median, worst")
    for name, taken in times.items():
        print(f"{name:<50}{1000 * statistics.median(taken):7.2f}{1000 * max(taken):8.2f}")


if __name__ == "__main__":
    main()
