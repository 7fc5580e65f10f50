"""Runs a site in virtual time."""

from collections.abc import Sequence

from realact.app import build
from realact.app.account import VisitAccount
from realact.app.voice import open_virtual_voice
from realact.runtime.ports import Link, Observer
from realact.runtime.progress import Progress
from realact.runtime.stepping import Steppable
from realact.runtime.virtual_time import SIMULATED_SECONDS, run_virtual
from realact.site.loading import Site


def simulate_site(site: Site, files: build.OutputFiles, duration: float | None) -> None:
    """Run the site's character with its sensors and realizers, write the files, and print an account of the visit."""
    engine = site.engine()
    parts, stage = build.open_realizers(site)
    parts += open_virtual_voice(site.config)
    parts += build.open_sensors(site, live=False)
    parts += build.open_files(files, site, engine, stage, live=False)
    run_unpaced(engine, [*parts, Progress(duration), VisitAccount()], duration, SIMULATED_SECONDS)


def run_unpaced(
    engine: Steppable, parts: Sequence[Observer], duration: float | None = None, at_least: float = 0.0
) -> None:
    """Run in virtual time, under asyncio only if a part is a Link."""
    if any(isinstance(part, Link) for part in parts):
        from realact.runtime.host import run_virtual_with_links

        run_virtual_with_links(engine, parts, duration, at_least)
    else:
        run_virtual(engine, parts, duration, at_least)
