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
    from realact.app.bml_player import play_file
    from realact.app.build import OutputFiles
    from realact.site.loading import load_site

    loaded, named = load_site(site, realizers=realizers, simulated=virtual), _parse_targets(targets)
    check_outputs(trace, bvh, force=force, inputs=(file, site))
    play_file(
        file, loaded, named, OutputFiles(trace=trace, bvh=bvh), virtual=virtual, port=port, browser=not no_browser
    )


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
    from realact.app.bml_player import serve_bml
    from realact.site.loading import load_site

    loaded = load_site(site, realizers=["stage"])
    check_outputs(bvh, force=force, inputs=(site,))
    chosen = next(each for each in (bml_port, loaded.config.stage.bml_port, USUAL_BML_PORT) if each is not None)
    serve_bml(loaded, chosen, _parse_targets(targets), bvh, duration, port=port, browser=not no_browser)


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
