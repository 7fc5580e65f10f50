"""`realact run` and `realact simulate`."""

import secrets
import sys
from dataclasses import replace
from functools import partial
from typing import Annotated

from typer import Option

from realact.base.outputs import check_outputs
from realact.cli import options
from realact.cli.download import download_or_carry_on
from realact.cli.options import Kiosk, Record

SEEDS = 10**9

ExamineAll = Annotated[
    bool, Option("--examine-all", help="Read hands and faces in every phase, so a recording suits any replay.")
]
Download = Annotated[
    bool, Option("--download", help="First fetch the voice and hearing models, unless they are installed (194 MB).")
]


def run(
    site_file: options.SiteFile = None,
    scenario: options.Scenario = None,
    personality: options.Personality = None,
    sensors: options.Sensors = None,
    realizers: options.Realizers = None,
    seed: options.Seed = None,
    duration: options.Duration = None,
    record: Record = None,
    examine_all: ExamineAll = False,
    trace: options.Trace = None,
    bvh: options.Bvh = None,
    port: options.Port = None,
    no_browser: options.NoBrowser = False,
    kiosk: Kiosk = False,
    download: Download = False,
    force: options.Force = False,
) -> None:
    """Run the character live, until Ctrl-C or until its file sensors end.

    An edit to SITE.toml applies as soon as it is saved. With no seed given, it draws one and prints it.

    Example: realact run --personality outgoing --sensor webcam --record visit.mcap
    """
    from realact.app import build
    from realact.app.live_site import LiveSite
    from realact.runtime.host import run_live
    from realact.runtime.terminal_output import TerminalPrinter
    from realact.site.loading import load_site

    load = partial(
        load_site,
        site_file,
        scenario=scenario,
        seed=seed,
        personality=personality,
        sensors=sensors,
        realizers=realizers,
        examine_all=examine_all,
    )
    site = load()
    check_outputs(record, trace, bvh, force=force, inputs=(site_file, *site.sensor_files))
    if download:
        download_or_carry_on(site.config.voice.models)
    if drawn := "seed" not in site.config.model_fields_set:
        # With a fixed seed, every launch would play the same hands.
        seed = secrets.randbelow(SEEDS)
        site, load = replace(site, config=site.config.model_copy(update={"seed": seed})), partial(load, seed=seed)
    installation = LiveSite(
        site, site_file, load, port=port, browser=not no_browser, kiosk=kiosk, own_files=bool(record or trace)
    )
    engine, show = installation.engine, installation.show
    # An edit can replace the stage, so with a site file the export gets one of its own.
    stage = None if site_file else installation.stage
    files = build.open_files(build.OutputFiles(record, trace, bvh), site, engine, stage, live=True)
    run_live(engine, [*show.parts, *files, show, TerminalPrinter(visitors=not kiosk)], duration)
    if drawn:
        print(f"Seed:    {seed}", file=sys.stderr)


def simulate(
    site_file: options.SiteFile = None,
    scenario: options.Scenario = None,
    personality: options.Personality = None,
    sensors: options.Sensors = None,
    realizers: options.Realizers = None,
    seed: options.Seed = None,
    duration: options.Duration = None,
    record: Record = None,
    examine_all: ExamineAll = False,
    trace: options.Trace = None,
    bvh: options.Bvh = None,
    port: Annotated[int | None, Option(hidden=True)] = None,
    no_browser: Annotated[bool, Option("--no-browser", hidden=True)] = False,
    force: options.Force = False,
) -> None:
    """Run in virtual time, as fast as possible, with a scripted visitor unless --sensor names a file.

    It lasts 60 s, or to the end of a longer file. It prints an account of the first visit, and totals for them all.

    Example: realact simulate --personality shy --duration 600 --trace shy.jsonl
    """
    from realact.app.build import OutputFiles
    from realact.app.simulation import simulate_site
    from realact.site.loading import load_site

    site = load_site(
        site_file,
        scenario=scenario,
        seed=seed,
        personality=personality,
        sensors=sensors,
        realizers=realizers,
        examine_all=examine_all,
        simulated=True,
    )
    check_outputs(record, trace, bvh, force=force, inputs=(site_file, *site.sensor_files))
    simulate_site(site, OutputFiles(record, trace, bvh), duration)
