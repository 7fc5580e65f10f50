"""Builds the parts that a site's config names, around one engine."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from realact.engine.core import Engine
from realact.realizers.registry import open_realizer
from realact.realizers.settings import LOCAL, RealizerSettings
from realact.runtime.ports import Observer, Source
from realact.runtime.stepping import DelayedSource
from realact.sensors.registry import open_sensor
from realact.sensors.settings import SensorSettings
from realact.site.loading import Site

if TYPE_CHECKING:
    from realact.realizers.stage import StageRealizer


@dataclass(frozen=True)
class OutputFiles:
    """The paths of the recording, trace and BVH file that a run writes, each None if it is not wanted."""

    record: Path | None = None
    trace: Path | None = None
    bvh: Path | None = None


def open_sensors(site: Site, *, live: bool) -> list[Observer]:
    return [part for each in site.config.sensors for part in open_one_sensor(site, each, live=live)]


def open_one_sensor(site: Site, settings: SensorSettings, since: float = 0.0, *, live: bool = True) -> list[Observer]:
    config = site.config
    sensor = open_sensor(settings, live=live, face=config.perception.face, seed=config.seed, scenario=site.scenario)
    if isinstance(sensor, Source) and since:
        sensor = DelayedSource(sensor, since)
    return [sensor] if sensor else []


def open_realizers(site: Site) -> tuple[list[Observer], "StageRealizer | None"]:
    """Open the site's realizers. Return them all, and separately the built-in one if it is among them.

    The built-in one comes last, as it is the slowest to take a block.
    """
    links = [open_link(site, each) for each in site.config.realizers if each.kind not in LOCAL]
    stage = open_stage(site) if site.config.has_stage else None
    return [*links, stage] if stage else links, stage


def open_link(site: Site, settings: RealizerSettings) -> Observer:
    return open_realizer(settings, site.gesture_files, lambda: open_stage(site))


def open_stage(site: Site) -> "StageRealizer":
    from realact.realizers.stage import StageRealizer

    stage = StageRealizer(site.gesture_files, site.config.stage.skeleton, site.config.seed)
    stage.name_targets(site.config.stage.all_targets)
    return stage


def open_pages(
    site: Site, stage: "StageRealizer | None", *, port: int | None, browser: bool, kiosk: bool = False
) -> list[Observer]:
    """Build the stage and console pages. Without the built-in realizer, serve the console only if a port is set."""
    settings = site.config.stage
    if stage is None and port is None and settings.port is None:
        return []
    from realact.realizers.stage.server import BmlServer
    from realact.web.server import Pages

    pages = Pages(site, stage, port=port, browser=browser, kiosk=kiosk)
    return [pages, BmlServer(stage, settings.bml_port)] if stage and settings.bml_port is not None else [pages]


def open_files(
    files: OutputFiles, site: Site, engine: Engine | None = None, stage: "StageRealizer | None" = None, *, live: bool
) -> Sequence[Observer]:
    writers: list[Observer] = []
    if files.record and engine:
        from realact.recording.recorder import Recorder

        writers.append(Recorder(files.record, site, engine, live=live))
    if files.trace:
        from realact.runtime.trace import TraceWriter

        writers.append(TraceWriter(files.trace, live=live))
    if files.bvh:
        from realact.realizers.stage.bvh import BvhExport

        writers.append(BvhExport(files.bvh, stage or open_stage(site), alone=stage is None, live=live))
    return writers
