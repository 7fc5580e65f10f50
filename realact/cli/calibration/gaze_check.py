"""The last step of calibration, which runs the character on the stage and asks whether it looks at the user."""

import asyncio
import threading
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace

import typer

from realact.app import build
from realact.base.errors import RunError
from realact.cli.calibration.steps import CalibrationSaver
from realact.messages.ports import Link, Port, Step
from realact.messages.sensing import Vec3
from realact.messages.world import World
from realact.runtime.host import run_live
from realact.sensors.relay import StopRun
from realact.site.loading import Site, load_site

NUDGE_METRES = 0.1
# It looks where it believes you are, and that belief moves with the sensor.
NUDGES = {"left": ("offset", 1), "right": ("offset", -1), "above": ("height", -1), "below": ("height", 1)}
ANSWERS = ("yes", "no", *NUDGES)
QUESTION = "Is it looking at you? Answer yes, no, or where it looks: left, right (your own), above, below"


class _Watcher(Link):
    """Keeps the visitor's last place, and ends the run when asked to from another thread."""

    def __init__(self) -> None:
        self.started, self.stop = threading.Event(), threading.Event()
        self.head: Vec3 | None = None

    async def run(self, port: Port) -> None:
        self.started.set()
        await asyncio.to_thread(self.stop.wait)
        raise StopRun

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            if isinstance(output, World) and output.partner:
                self.head = output.partner.position

    def close(self, now: float) -> None:
        self.stop.set()
        self.started.set()


def check_gaze(
    saver: CalibrationSaver, keys: dict[str, float], distance: float, *, port: int | None, browser: bool
) -> None:
    while True:
        with _character(_attentive_site(saver), port, browser) as watcher:
            print(
                f"\nStand here: between the marks, {distance:g} m from the screen. Then step to each side. "
                "Its body should follow you, and its eyes come back to yours between glances."
            )
            answer = _ask()
        if watcher.head:
            across, up, out = watcher.head
            print(f"It last saw your head {out:.2f} m out, {across:+.2f} m to your right and {up:.2f} m up.")
        if answer == "yes":
            return
        if answer == "no":
            raise RunError("check the marks and the screen's size with the tape measure, and calibrate again.")
        key, sign = NUDGES[answer]
        keys[key] = round(keys[key] + sign * NUDGE_METRES, 2)
        saver.save({key: keys[key]})
        browser = False  # The page that is open comes back by itself.


def _attentive_site(saver: CalibrationSaver) -> Site:
    """Return the site with no game, and with the personality that holds a gaze longest."""
    site = load_site(saver.path, scenario="encounter", personality="HEHS", realizers=["stage"])
    sensors = [each for each in site.config.sensors if each.where.identity == saver.settings.where.identity]
    return replace(site, config=site.config.model_copy(update={"sensors": sensors}))


@contextmanager
def _character(site: Site, port: int | None, browser: bool) -> Iterator[_Watcher]:
    """Run the character in another thread, so that this one is free to wait for the keyboard."""
    parts, stage = build.open_realizers(site)
    parts += build.open_sensors(site, live=True)
    parts += build.open_pages(site, stage, port=port, browser=browser)
    watcher = _Watcher()
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(run_live, site.engine(), [*parts, watcher])
        try:
            watcher.started.wait()
            if watcher.stop.is_set():
                running.result()
            yield watcher
        finally:
            watcher.stop.set()
        with suppress(StopRun):
            running.result()


def _ask() -> str:
    while True:
        typed = typer.prompt(QUESTION).strip().lower()
        if answer := next((each for each in ANSWERS if typed and each.startswith(typed)), None):
            return answer
