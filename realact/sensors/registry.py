"""Opens the sensor that a site's settings describe."""

from functools import partial
from typing import cast

from realact.base.errors import InputError
from realact.engine.scenarios.registry import ScenarioClass
from realact.runtime.guarded_link import open_guarded
from realact.runtime.ports import Link, Source
from realact.sensors.descriptor import SensorContext
from realact.sensors.settings import SensorSettings


def open_sensor(
    settings: SensorSettings, *, live: bool, face: bool, seed: int = 0, scenario: ScenarioClass | None = None
) -> Source | Link | None:
    """Return the adapter for a sensor, or None for the sensor "none". `face` allows smiles.

    Without `live` it is a Source, since virtual time cannot wait for a device.
    """
    where, run = settings.where, SensorContext(live, face, seed, scenario)
    if where.path and not where.path.is_file():
        raise InputError(f"{where.path}: there is no such file.")
    if not (live or where.is_stand_in or where.kind == "none"):
        raise InputError(
            f"{settings.name}: this sensor only works in real time; use `realact run`, or name a file or "
            "'visitor' with --sensor."
        )
    if not settings.added_by:
        return where.descriptor.open(settings, run)
    create = partial(where.descriptor.open, settings.specialised(), run)
    return cast(
        Source | Link, open_guarded(settings.name, settings.added_by, create, Source | Link if live else Source)
    )
