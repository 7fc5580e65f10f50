"""Measures the expressivity of the person in a file."""

import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from realact.base.atomic_files import write_file
from realact.base.errors import InputError
from realact.motion.expressivity.estimation import estimate, raw_measures
from realact.offline.measure.drawing import draw
from realact.offline.measure.results import character_file, report
from realact.offline.measure.wrist_files import read_measured_person


def measure_file(
    file: Path,
    reference: Path | None,
    person: int | None,
    joints: Mapping[str, str],
    site: Path | None,
    *,
    save: Path | None,
    plot: Path | None,
) -> dict[str, Any]:
    """Return the measures as JSON data. Write a character that moves so to `save`, and a drawing to `plot`."""
    mover = read_measured_person(file, person, joints, site)
    if reference is None:
        found = estimate(mover.wrists, known=mover.repertoire())
    elif neutral := raw_measures(read_measured_person(reference, None, joints, site).wrists):
        found = estimate(mover.wrists, neutral)
    else:
        raise InputError(f"{reference}: the arms do not move, so it cannot be a reference; name one with gestures.")
    if all(reading.phrase.swinging for reading in found.readings):
        if save:
            raise InputError(f"{file}: no hand is lifted, so there is nothing to clone; name a file with gestures.")
        print(f"realact: {file}: no hand is lifted, so this measures only how the arms hang.", file=sys.stderr)
    if save:
        write_file(save, character_file(found, mover))
    if plot:
        write_file(plot, draw(found, mover))
    return report(found, mover, has_reference=reference is not None)
