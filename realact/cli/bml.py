"""`realact bml play` and `realact bml serve`."""

import math
from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from realact.base.errors import InputError
from realact.base.outputs import check_outputs
from realact.cli import options

app = Typer(help="Perform BML without the character's own behaviour.", no_args_is_help=True, rich_markup_mode=None)

Site = Annotated[
    Path | None, Option(metavar="SITE.toml", help="Take the avatar, gestures, targets and realizers from this site.")
]
Targets = Annotated[
    list[str] | None,
    Option("--target", metavar="NAME=X,Y,Z", help="Name a point in the room, in metres of stage space. Repeatable."),
]

USUAL_BML_PORT = 7500


@app.command()
def play(
    file: Annotated[Path, Argument(metavar="FILE", help="One or more BML blocks.")],
    realizers: options.Realizers = None,
    trace: options.Trace = None,
    bvh: options.Bvh = None,
    virtual: Annotated[bool, Option("--virtual", help="No waiting and no page.")] = False,
    site: Site = None,
    targets: Targets = None,
    port: options.Port = None,
    no_browser: options.NoBrowser = False,
    force: options.Force = False,
) -> None:
    """Perform a BML file on the stage or through other realizers. What cannot be done gets a warning.

    Example: realact bml play bml/greet.bml --virtual --trace - --bvh greet.bvh
    """
    from realact.app import build
    from realact.realizers.stage.file_player import FilePlayer, WarningPrinter, read_file, require_xml
    from realact.runtime.host import run_live, run_virtual_with_links
    from realact.runtime.progress import Progress
    from realact.runtime.virtual_time import run_virtual
    from realact.site.loading import load_site

    loaded = load_site(site, realizers=realizers, simulated=virtual)
    named = {**loaded.config.stage.targets, **_parse_targets(targets)}
    check_outputs(trace, bvh, force=force, inputs=(file, site))
    readings = read_file(file)
    try:
        require_xml(file, readings)
    except InputError:
        # The trace has the warning all the same.
        writers = build.open_files(build.OutputFiles(trace=trace), loaded, live=False)
        run_virtual(FilePlayer(readings, loaded.catalogue), writers, duration=0.0)
        raise
    parts, stage = build.open_realizers(loaded)
    if stage:
        stage.name_targets(named)
    links = [each.address for each in loaded.config.realizers if each.kind not in ("stage", "none")]
    player = FilePlayer(readings, loaded.catalogue, targets=named, on_stage=stage is not None)
    if not virtual:
        from realact.web.listening import has_desktop

        parts += build.open_pages(loaded, stage, port=port, browser=not no_browser, kiosk=True)
        player.wait_for(links, stage if has_desktop() and not no_browser else None)
    parts += build.open_files(build.OutputFiles(trace=trace, bvh=bvh), loaded, stage=stage, live=not virtual)
    parts += [player.ending, WarningPrinter(file), *(Progress.if_watched(None) if virtual else ())]
    if not virtual:
        run_live(player, parts)
    elif links:
        run_virtual_with_links(player, parts, None, 0.0)
    else:
        run_virtual(player, parts)


@app.command()
def serve(
    bml_port: Annotated[
        int | None,
        Option(metavar="N", min=0, max=65535, help=f"The TCP port for BML: {USUAL_BML_PORT}, or 0 for a free one."),
    ] = None,
    bvh: options.Bvh = None,
    site: Site = None,
    targets: Targets = None,
    duration: options.Duration = None,
    port: options.Port = None,
    no_browser: options.NoBrowser = False,
    force: options.Force = False,
) -> None:
    """Be another program's realizer, over TCP and WebSocket, until Ctrl-C.

    Example: realact bml serve --bml-port 7500
    """
    from realact.app import build
    from realact.realizers.stage.file_player import FilePlayer
    from realact.realizers.stage.server import BmlServer
    from realact.runtime.host import run_live
    from realact.site.loading import load_site
    from realact.web.server import Pages

    loaded = load_site(site, realizers=["stage"])
    check_outputs(bvh, force=force, inputs=(site,))
    stage = build.open_stage(loaded)
    stage.name_targets(_parse_targets(targets))
    chosen = next(each for each in (bml_port, loaded.config.stage.bml_port, USUAL_BML_PORT) if each is not None)
    pages = Pages(loaded, stage, port=port, browser=not no_browser, kiosk=True)
    export = build.open_files(build.OutputFiles(bvh=bvh), loaded, stage=stage, live=True)
    run_live(FilePlayer([], loaded.catalogue), [stage, pages, BmlServer(stage, chosen), *export], duration)


def _parse_targets(flags: list[str] | None) -> dict[str, tuple[float, float, float]]:
    targets = {}
    for flag in flags or ():
        name, _, place = flag.rpartition("=")
        try:
            x, y, z = map(float, place.split(","))
        except ValueError:
            x = y = z = math.nan
        if not name or not math.isfinite(x + y + z):
            raise InputError(f"--target: '{flag}' is not a name and three numbers; write it like door=2,1.5,1.")
        targets[name] = x, y, z
    return targets
