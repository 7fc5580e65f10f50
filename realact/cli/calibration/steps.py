"""The main steps of calibration: choosing the sensor, measuring at the floor marks, and saving."""

import math
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path

import typer

from realact.base.errors import InputError, RunError
from realact.base.settings import parse_toml
from realact.messages.ports import Link
from realact.runtime.host import run_live
from realact.runtime.virtual_time import run_virtual
from realact.sensors.abilities import gives_positions
from realact.sensors.calibration.fit import fit, settings_for_calibration
from realact.sensors.calibration.marks import STILL_SECONDS, WALK_SECONDS, CalibrationWalk, FloorMark
from realact.sensors.calibration.site_file import SiteFile
from realact.sensors.registry import open_sensor
from realact.sensors.relay import StopRun
from realact.sensors.settings import SensorSettings
from realact.site.loading import Site, SiteConfig, load_site

BELL = "\a" if sys.stdout.isatty() else ""


def open_site(path: Path) -> Site:
    if not path.parent.is_dir():
        raise InputError(f"{path}: the folder {path.parent} does not exist.")
    return load_site(path if path.exists() else None)


def choose_sensor(site: Site, flag: str | None) -> SensorSettings:
    sensors = site.config.sensors
    if flag is not None:
        named = SensorSettings.from_table(flag, "--sensor")
        sensors = [next((each for each in sensors if each.where.identity == named.where.identity), named)]
    sensors = [each for each in sensors if gives_positions(each)]
    if not sensors:
        raise InputError("only a sensor that sees where people are can be calibrated; name one with --sensor.")
    if len(sensors) > 1:
        names = " or ".join(each.address for each in sensors)
        raise InputError(f"the site has several sensors; take one at a time, with --sensor {names}.")
    return sensors[0]


def measure(settings: SensorSettings, marks: Sequence[FloorMark]) -> dict[str, float]:
    sensor = open_sensor(settings_for_calibration(settings), live=settings.where.path is None, face=False)
    assert sensor
    print("\nPut four marks on the floor:", *(f"  {n}. {mark}" for n, mark in enumerate(marks, 1)), sep="\n")
    print(f"Stand on each in turn, upright and facing the screen, until the beep (about {STILL_SECONDS:g} s).")
    walk = CalibrationWalk(marks, lambda text: print(BELL + text, flush=True))
    if isinstance(sensor, Link):
        typer.prompt(f"Press Enter, and be on mark 1 within {WALK_SECONDS:g} s", default="", show_default=False)
    with suppress(StopRun):
        (run_live if isinstance(sensor, Link) else run_virtual)(walk, [sensor])
    if len(walk.seen) < len(marks):
        raise RunError(
            f"{settings.name} saw nobody stand still on mark {len(walk.seen) + 1}, so nothing was saved. Check "
            "that the mark is in its view, or move the marks with --distance."
        )
    found = fit(settings, marks, walk.seen)
    print(f"{BELL}Got it. The marks fit to within {math.ceil(100 * found.error)} cm.\n")
    return found.keys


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
