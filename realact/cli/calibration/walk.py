"""Tells the user where to stand while a sensor is measured."""

import math
import sys
from collections.abc import Sequence

import typer

from realact.app.calibration import fit_walk
from realact.runtime.ports import Link
from realact.sensors.calibration.fit import settings_for_calibration
from realact.sensors.calibration.marks import STILL_SECONDS, WALK_SECONDS, CalibrationWalk, FloorMark
from realact.sensors.registry import open_sensor
from realact.sensors.settings import SensorSettings

BELL = "\a" if sys.stdout.isatty() else ""


def measure(settings: SensorSettings, marks: Sequence[FloorMark]) -> dict[str, float]:
    sensor = open_sensor(settings_for_calibration(settings), live=settings.where.path is None, face=False)
    assert sensor
    print("\nPut four marks on the floor:", *(f"  {n}. {mark}" for n, mark in enumerate(marks, 1)), sep="\n")
    print(f"Stand on each in turn, upright and facing the screen, until the beep (about {STILL_SECONDS:g} s).")
    walk = CalibrationWalk(marks, lambda text: print(BELL + text, flush=True))
    if isinstance(sensor, Link):
        typer.prompt(f"Press Enter, and be on mark 1 within {WALK_SECONDS:g} s", default="", show_default=False)
    found = fit_walk(settings, sensor, walk, marks)
    print(f"{BELL}Got it. The marks fit to within {math.ceil(100 * found.error)} cm.\n")
    return found.keys
