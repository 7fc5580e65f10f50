"""Calibrates a sensor: chooses it, fits it to a walk over floor marks, saves the result, and shows the character."""

import asyncio
import threading
from collections.abc import Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path

from realact.app import build
from realact.base.errors import InputError, RunError
from realact.base.settings import parse_toml
from realact.messages.sensing import Vec3
from realact.messages.world import World
from realact.runtime.host import run_live
from realact.runtime.ports import Link, Observer, Port, Step
from realact.runtime.virtual_time import run_virtual
from realact.sensors.calibration.fit import Calibration, fit
from realact.sensors.calibration.marks import CalibrationWalk, FloorMark
from realact.sensors.calibration.site_file import SiteFile
from realact.sensors.relay import StopRun
from realact.sensors.settings import SensorSettings
from realact.site.loading import Site, SiteConfig, load_site


def open_site(path: Path) -> Site:
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist.")
    return load_site(path if path.exists() else None)


def choose_sensor(site: Site, flag: str | None) -> SensorSettings:
    sensors = site.config.sensors
    if flag is not None:
        named = SensorSettings.from_table(flag, "--sensor")
        sensors = [next((each for each in sensors if each.where.identity == named.where.identity), named)]
    sensors = [each for each in sensors if each.gives_positions]
    if not sensors:
        raise InputError("only a sensor that sees where people are can be calibrated; name one with --sensor.")
    if len(sensors) > 1:
        names = " or ".join(each.address for each in sensors)
        raise InputError(f"the site has several sensors; take one at a time, with --sensor {names}.")
    return sensors[0]


def fit_walk(
    settings: SensorSettings, sensor: Observer, walk: CalibrationWalk, marks: Sequence[FloorMark]
) -> Calibration:
    """Run the sensor until somebody has stood on every mark, and fit its placement to what it saw."""
    with suppress(StopRun):
        (run_live if isinstance(sensor, Link) else run_virtual)(walk, [sensor])
    if len(walk.seen) < len(marks):
        raise RunError(
            f"{settings.name} saw nobody stand still on mark {len(walk.seen) + 1}, so nothing was saved. Check "
            "that the mark is in its view, or move the marks with --distance."
        )
    return fit(settings, marks, walk.seen)


class CalibrationSaver:
    """Prints a sensor's calibration and saves it in the site's file, if the result is still a valid site."""

    def __init__(self, path: Path, settings: SensorSettings) -> None:
        self.path, self.settings = path, settings
        self._file = SiteFile(path)

    def save(self, keys: Mapping[str, float], screen: Mapping[str, float] | None = None) -> None:
        print(f"{self.settings.name}:", *(f"  {key} = {value}" for key, value in keys.items()), sep="\n")
        self._file.set_sensor(self.settings, keys)
        if screen:
            self._file.set_screen(screen)
        try:
            SiteConfig.from_table(parse_toml(self._file.text, "the result"), "the result", self.path.parent)
        except InputError as error:
            raise RunError(f"{self.path}: left as it was, because of {error}") from error
        self._file.save()
        backup = f" The earlier values are in {self._file.backup}." if self._file.backup else ""
        print(f"Saved in {self.path}; use it with `realact run {self.path}`.{backup}")


class HeadWatcher(Link):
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


def _attentive_site(saver: CalibrationSaver) -> Site:
    """Return the site with no game, and with the personality that holds a gaze longest."""
    site = load_site(saver.path, scenario="encounter", personality="HEHS", realizers=["stage"])
    sensors = [each for each in site.config.sensors if each.where.identity == saver.settings.where.identity]
    return replace(site, config=site.config.model_copy(update={"sensors": sensors}))


@contextmanager
def attentive_character(saver: CalibrationSaver, port: int | None, browser: bool) -> Iterator[HeadWatcher]:
    """Run the character in another thread, so that this one is free to wait for the keyboard."""
    site = _attentive_site(saver)
    parts, stage = build.open_realizers(site)
    parts += build.open_sensors(site, live=True)
    parts += build.open_pages(site, stage, port=port, browser=browser)
    watcher = HeadWatcher()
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
