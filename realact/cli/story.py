"""`realact story`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from realact.base.outputs import check_outputs
from realact.cli import options

if TYPE_CHECKING:
    from realact.site.loading import Site
    from realact.story.beats import Story
    from realact.web.render.job import RenderJob


def story(
    script: Annotated[Path, Argument(metavar="SCRIPT", help="A screenplay, a play or prose, as plain text.")],
    virtual: Annotated[bool, Option("--virtual", help="No waiting and no page.")] = False,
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
    from realact.runtime.progress import Progress
    from realact.runtime.virtual_time import run_virtual
    from realact.story.director import Director
    from realact.story.report import describe
    from realact.story.troupe import Prompter, Troupe

    check_outputs(trace, force=force, inputs=(script, site_file, *(lexicons or ())))
    told, site = _open(script, site_file, seed, tuple(lexicons or ()))
    print(describe(told, explain=explain), file=sys.stderr if str(trace) == "-" else sys.stdout, flush=True)
    troupe = Troupe(told, site, duration)
    parts = [troupe, Prompter(told), *build.open_files(build.OutputFiles(trace=trace), site, live=not virtual)]
    if virtual:
        run_virtual(Director(told, site), [*parts, *Progress.if_watched(duration)])
        return
    from realact.realizers.stage.file_player import is_in_view
    from realact.runtime.host import run_live
    from realact.web.listening import has_desktop
    from realact.web.story_page import StoryPage

    page = StoryPage(told, site, troupe, port=port, browser=not no_browser)
    is_awaited = has_desktop() and not no_browser
    director = Director(told, site, lambda now: not is_awaited or is_in_view(troupe.poses_given, now))
    run_live(director, [*parts, page])


def render_story(
    script: Path,
    site_file: Path | None,
    seed: int | None,
    job: "RenderJob",
    start: float | None,
    duration: float | None,
    trace: Path | None,
) -> None:
    from realact.app import build
    from realact.runtime.virtual_time import run_virtual
    from realact.story.director import Director
    from realact.story.report import describe
    from realact.story.troupe import Prompter, Troupe
    from realact.web.story_cast import Cast

    told, site = _open(script, site_file, seed)
    cast, troupe = Cast(told), Troupe(told, site, duration and (start or 0.0) + duration)
    print(describe(told), *cast.notes, sep="\n", file=sys.stderr)
    camera, files = job.camera(troupe, start, duration), build.OutputFiles(trace=trace)
    run_virtual(Director(told, site), [camera, troupe, Prompter(told), *build.open_files(files, site, live=False)])
    job.render(camera.shots(), site.config.stage, cast)
    print(f"Wrote {job.out}.", file=sys.stderr)


def _open(
    script: Path, site_file: Path | None, seed: int | None, lexicons: tuple[Path, ...] = ()
) -> tuple["Story", "Site"]:
    from realact.site.loading import load_site
    from realact.story.loading import load_story, with_story_gestures

    site = with_story_gestures(load_site(site_file, seed=seed, simulated=True))
    return load_story(script, site, lexicons), site
