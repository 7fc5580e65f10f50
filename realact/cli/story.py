"""`realact story`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from realact.base.outputs import check_outputs
from realact.cli import options


def story(
    script: Annotated[Path, Argument(metavar="SCRIPT", help="A screenplay, a play or prose, as plain text.")],
    virtual: Annotated[bool, Option("--virtual", help="No waiting and no page.")] = False,
    record: options.Record = None,
    trace: options.Trace = None,
    explain: Annotated[bool, Option("--explain", help="Also print what each phrase was taken to mean.")] = False,
    lexicons: Annotated[
        list[Path] | None, Option("--lexicon", metavar="FILE.toml", help="More body language. Repeatable.")
    ] = None,
    site_file: Annotated[
        Path | None, Option("--site", metavar="SITE.toml", help="Take gestures, rules and the port from this site.")
    ] = None,
    seed: options.Seed = None,
    duration: options.Duration = None,
    port: options.Port = None,
    no_browser: options.NoBrowser = False,
    force: options.Force = False,
) -> None:
    """Play a story with several characters, and print the cast that its actions imply.

    Example: realact story scenarios/strangers.story
    """
    from realact.app import build
    from realact.app.voice import open_live_voice, open_virtual_voice
    from realact.realizers.stage.story import StoryRealizer
    from realact.runtime.progress import Progress
    from realact.runtime.virtual_time import run_virtual
    from realact.site.loading import load_site
    from realact.site.story import load_story, with_story
    from realact.story.report import ProblemPrinter, describe
    from realact.web.listening import has_desktop

    check_outputs(record, trace, force=force, inputs=(script, site_file, *(lexicons or ())))
    site, reading = load_story(script, load_site(site_file, seed=seed, simulated=True), lexicons or ())
    print(describe(reading, explain=explain), file=sys.stderr if str(trace) == "-" else sys.stdout, flush=True)
    told = reading.story.model_copy(update={"waits": not (virtual or no_browser) and has_desktop()})
    site = with_story(site, told)
    engine, stage = site.engine(), StoryRealizer(told, site.gesture_files, site.config.seed, duration)
    files = build.open_files(build.OutputFiles(record, trace), site, engine, live=not virtual)
    if virtual:
        run_virtual(
            engine, [stage, *open_virtual_voice(site.config), ProblemPrinter(script), *files, Progress(duration)]
        )
        return
    from realact.runtime.host import run_live
    from realact.web.story_page import StoryPage

    page = StoryPage(told, site, stage, port=port, browser=not no_browser)
    run_live(engine, [stage, *open_live_voice(site.config, lambda: stage), ProblemPrinter(script), *files, page])
