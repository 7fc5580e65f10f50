"""Measures the browser's CPU time for one drawn frame in software WebGL, against TalkingHead's.

npm install --prefix FOLDER @met4citizen/talkinghead
python tools/bench_drawing.py [--talkinghead FOLDER] [--other STATIC_FOLDER] [--pictures FOLDER]

Both draw our own character, in the same pose, through the same camera and at the same size. TalkingHead keeps its
default lights, materials and smooth edges. `--other` adds another version's `realact/web/static`.
Each frame is posed, drawn and waited for. The contestants take turns, and each one's median turn counts.
"""

import argparse
import asyncio
import statistics
from contextlib import suppress
from pathlib import Path

import numpy as np
import psutil
from aiohttp import web
from aiohttp.test_utils import TestServer
from playwright.async_api import async_playwright

from realact.motion.performer import Performer, Span
from realact.realizers.stage_settings import StageSettings
from realact.web.avatar import STATIC, open_avatar
from realact.web.browser import HEADLESS_FLAGS, find_browser

TURNS, FRAMES = 3, 6
PAGE = """<script type="importmap">{"imports": {
  "three": "/npm/three/build/three.module.js", "three/addons/": "/npm/three/examples/jsm/"
}}</script><link rel="icon" href="data:,">
<body style="margin: 0; height: 100vh; overflow: hidden; background: #4a5666">"""
OURS = """async ({ folder, quality, description, pose, view }) => {
  const { Viewer } = await import(`/${folder}/viewer/viewer.js`);
  const viewer = Object.assign(new Viewer(document.body, { quality, followResizes: false }), { view });
  const figure = await viewer.add("/avatar", description);
  window.frame = () => (figure.pose(new Float32Array(pose)), viewer.draw());
}"""
THEIRS = """async ({ description, pose, view }) => {
  const { TalkingHead } = await import("/npm/@met4citizen/talkinghead/modules/talkinghead.mjs");
  const { Figure } = await import("/static/viewer/figure.js");
  const { lookThrough, windowFor } = await import("/static/viewer/framing.js");
  const head = new TalkingHead(document.body, { modelRoot: "", lipsyncModules: [] });
  head.start = head.onResize = () => {};
  await head.showAvatar({ url: "/avatar" });
  // Its own poses assume another rig's axes, so it is given ours, and its animation is not counted.
  const figure = await Figure.load("/avatar", description);
  figure.pose(new Float32Array(pose));
  figure.object.traverse(({ name, isBone, position, quaternion, morphTargetInfluences: levels }) => {
    const theirs = name && head.armature.getObjectByName(name);
    if (isBone) theirs.position.copy(position), theirs.quaternion.copy(quaternion);
    if (theirs && levels) theirs.morphTargetInfluences.fill(0).splice(0, levels.length, ...levels);
  });
  head.camera.rotation.set(0, 0, 0);
  lookThrough(head.camera, windowFor(view, figure, innerWidth / innerHeight, null));
  const gl = head.renderer.getContext();
  window.frame = async () => {
    head.renderer.render(head.scene, head.camera);
    const fence = gl.fenceSync(gl.SYNC_GPU_COMMANDS_COMPLETE, 0);
    gl.flush();
    while (gl.getSyncParameter(fence, gl.SYNC_STATUS) !== gl.SIGNALED) await new Promise((go) => setTimeout(go, 2));
  };
}"""
DRAW = "async (count) => { while (count--) { await new Promise(requestAnimationFrame); await frame(); } }"


def browser_seconds() -> float:
    total = 0.0
    for process in psutil.Process().children(recursive=True):
        with suppress(psutil.NoSuchProcess):
            total += sum(process.cpu_times()[:2])
    return total


def smiling_wave() -> list[float]:
    performer = Performer()
    performer.face({6: 0.5, 12: 0.8, 25: 0.5, 2: 0.4}, Span(0, 0.5))
    sync = performer.catalogue["WAVE"].sync
    performer.gesture("WAVE", [1 + time for time in sync.values()])
    return np.frombuffer(performer.pose(1 + sync["stroke"]).frame_bytes(0), "<f4").tolist()


async def measure(options: argparse.Namespace) -> None:
    avatar = open_avatar(StageSettings(avatar=options.avatar))

    async def blank(_: web.Request) -> web.Response:
        return web.Response(text=PAGE, content_type="text/html")

    async def model(_: web.Request) -> web.FileResponse:
        return web.FileResponse(avatar.file)

    app = web.Application()
    app.add_routes([web.get("/", blank), web.get("/avatar", model), web.static("/static", STATIC)])
    contestants = {level: (OURS, {"folder": "static", "quality": level}) for level in options.quality}
    if options.other:
        app.router.add_static("/other", options.other)
        contestants |= {f"other {level}": (OURS, {"folder": "other", "quality": level}) for level in options.quality}
    if options.talkinghead:
        app.router.add_static("/npm", options.talkinghead / "node_modules")
        contestants["TalkingHead"] = THEIRS, {}
    scene = {"description": avatar.description, "pose": smiling_wave(), "view": options.view}
    size = dict(zip(("width", "height"), map(int, options.size.split("x")), strict=True))

    async with TestServer(app) as server, async_playwright() as playwright:
        flags = [*HEADLESS_FLAGS, "--use-angle=swiftshader"]
        browser = await playwright.chromium.launch(executable_path=find_browser(), args=flags)
        pages, first, turns = {}, {}, {name: [] for name in contestants}
        for name, (script, settings) in contestants.items():
            page = pages[name] = await browser.new_page(viewport=size)
            page.on("console", lambda message: message.type == "error" and print(message.text))
            await page.goto(str(server.make_url("/")))
            began = browser_seconds()
            await page.evaluate(script, scene | settings)
            await page.evaluate(DRAW, 1)
            first[name] = browser_seconds() - began
            await page.evaluate(DRAW, 2)
            if options.pictures:
                await page.screenshot(path=options.pictures / f"{name}.png")
        for _ in range(TURNS):
            for name, page in pages.items():
                began = browser_seconds()
                await page.evaluate(DRAW, FRAMES)
                turns[name].append((browser_seconds() - began) / FRAMES)
    costs = {name: statistics.median(times) for name, times in turns.items()}
    for name, cost in costs.items():
        share = f", {cost / costs['TalkingHead']:.2f} of TalkingHead's" if options.talkinghead else ""
        print(f"{name}: {1000 * cost:.0f} ms a frame{share}; {first[name]:.1f} s to load and draw the first")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    for folder in ("--talkinghead", "--other", "--pictures"):
        parser.add_argument(folder, type=Path)
    parser.add_argument("--quality", nargs="+", default=["high", "medium", "low"])
    parser.add_argument("--size", default="540x720")
    parser.add_argument("--view", default="stage")
    parser.add_argument("--avatar", default="woman")
    asyncio.run(measure(parser.parse_args()))
