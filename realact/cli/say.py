"""`realact say`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from realact.base.outputs import check_outputs
from realact.cli import options


def say(
    text: Annotated[str, Argument(metavar="TEXT", help="The line, in quotes.")],
    out: Annotated[Path | None, Option(metavar="FILE.wav", help="Write 16-bit mono here, and show nothing.")] = None,
    personality: options.Personality = None,
    seed: options.Seed = None,
    site: Annotated[Path | None, Option(metavar="SITE.toml", help="Take the voice and avatar from this site.")] = None,
    trace: options.Trace = None,
    port: options.Port = None,
    no_browser: options.NoBrowser = False,
    force: options.Force = False,
) -> None:
    """Speak a line on the stage, or into a WAV file. It needs the voice that `realact download` fetches.

    Example: realact say "Welcome! We close at 5pm." --personality outgoing --out welcome.wav
    """
    from realact.app import one_line
    from realact.site.loading import load_site

    loaded = load_site(
        site, scenario="encounter", seed=seed, personality=personality, sensors=["none"], realizers=["stage"]
    )
    check_outputs(out, trace, force=force, inputs=(site,))
    if out:
        one_line.write_wav(loaded, text, out, trace)
    else:
        one_line.perform(loaded, text, trace, port=port, browser=not no_browser)
