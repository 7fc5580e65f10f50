"""Performs BML from a file or from another program, without the character's own behaviour."""

from collections.abc import Mapping
from pathlib import Path

from realact.app import build
from realact.app.simulation import run_unpaced
from realact.app.voice import open_live_voice, open_virtual_voice
from realact.base.errors import InputError
from realact.messages.sensing import Vec3
from realact.realizers.stage.file_player import FilePlayer, WarningPrinter, read_file, require_xml
from realact.runtime.host import run_live
from realact.runtime.progress import Progress
from realact.runtime.virtual_time import run_virtual
from realact.site.loading import Site


def play_file(
    file: Path,
    site: Site,
    targets: Mapping[str, Vec3],
    files: build.OutputFiles,
    *,
    virtual: bool,
    port: int | None,
    browser: bool,
) -> None:
    """Send a file's blocks to the site's realizers, and return when they are over. `targets` add to the site's."""
    named, readings = {**site.config.stage.all_targets, **targets}, read_file(file)
    try:
        require_xml(file, readings)
    except InputError:
        # The trace has the warning all the same.
        writers = build.open_files(build.OutputFiles(trace=files.trace), site, live=False)
        run_virtual(FilePlayer(readings, site.catalogue), writers, duration=0.0)
        raise
    parts, stage = build.open_realizers(site)
    if stage:
        stage.name_targets(named)
    parts += open_virtual_voice(site.config) if virtual else open_live_voice(site.config, lambda: stage)
    player = FilePlayer(readings, site.catalogue, targets=named, on_stage=stage is not None)
    if not virtual:
        from realact.web.listening import has_desktop

        links = [each.address for each in site.config.realizers if each.kind not in ("stage", "none")]
        parts += build.open_pages(site, stage, port=port, browser=browser, kiosk=True)
        player.wait_for(links, stage if has_desktop() and browser else None)
    parts += [*build.open_files(files, site, stage=stage, live=not virtual), player.ending, WarningPrinter(file)]
    if virtual:
        run_unpaced(player, [*parts, Progress(None)])
    else:
        run_live(player, parts)


def serve_bml(
    site: Site,
    bml_port: int,
    targets: Mapping[str, Vec3],
    bvh: Path | None,
    duration: float | None,
    *,
    port: int | None,
    browser: bool,
) -> None:
    """Perform on the stage whatever BML arrives over TCP or WebSocket."""
    from realact.realizers.stage.server import BmlServer
    from realact.web.server import Pages

    stage = build.open_stage(site)
    stage.name_targets(targets)
    pages = Pages(site, stage, port=port, browser=browser, kiosk=True)
    export = build.open_files(build.OutputFiles(bvh=bvh), site, stage=stage, live=True)
    voice = open_live_voice(site.config, lambda: stage)
    run_live(FilePlayer([], site.catalogue), [stage, *voice, pages, BmlServer(stage, bml_port), *export], duration)
