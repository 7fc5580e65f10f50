"""`realact replay`."""

import sys
from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from realact.base.errors import InputError
from realact.base.outputs import check_outputs
from realact.cli import options
from realact.cli.options import End, OwnSite, RecordingFile, Start

if TYPE_CHECKING:
    from realact.recording.reader import Recording


def replay(
    file: RecordingFile,
    speed: Annotated[
        float | None, Option(metavar="X", callback=options.positive, help="Keep to X times real time.")
    ] = None,
    trace: Annotated[
        Path | None, Option(metavar="FILE.jsonl", help="Write the trace here. By default it is printed.")
    ] = None,
    personality: options.Personality = None,
    start: Start = None,
    end: End = None,
    site: OwnSite = None,
    instead: Annotated[
        Path | None, Option(metavar="SITE.toml", help="Let this site's character and game meet the recorded visitors.")
    ] = None,
    drop: Annotated[float, Option(metavar="0..1", help="The share of the time that each sensor drops out.")] = 0.0,
    drop_seconds: Annotated[float, Option(metavar="SECONDS", help="The length of a drop-out.")] = 0.5,
    jitter: Annotated[float, Option(metavar="SECONDS", help="Delay each sensor message by up to this long.")] = 0.0,
    noise: Annotated[float, Option(metavar="METRES", help="Add noise of this deviation to every position.")] = 0.0,
    fault_seed: Annotated[int, Option(metavar="N", min=0, help="The same seed gives the same faults.")] = 0,
    console: Annotated[
        bool, Option("--console", help="Show it on the console and the stage, with pause, step, speed and seek.")
    ] = False,
    port: options.Port = None,
    no_browser: options.NoBrowser = False,
    bvh: options.Bvh = None,
    force: options.Force = False,
) -> None:
    """Run a recording through the engine again, as fast as possible, and give its trace.

    The trace is the recorded run's, byte for byte. With --personality, --instead, --drop, --jitter or --noise it is a
    changed replay of the same visitors, which says where they stop matching the game.

    Example: realact replay visit.mcap --from 1:30 --personality LELS --drop 0.2 --trace again.jsonl
    """
    from realact.app import build
    from realact.recording.replay import Replay, ReplayObserver
    from realact.runtime.faults import Faults
    from realact.runtime.progress import Progress
    from realact.site.loading import load_site, parse_personality
    from realact.study.own_site import load_own_site

    if console and (trace or bvh):
        raise InputError("--console can jump about in time, so it writes no --trace or --bvh; do that in another run.")
    if port is not None and not console:
        raise InputError("--port is for the pages; add --console, or leave it out.")
    check_outputs(trace, bvh, force=force, inputs=(file, site, instead))
    table = {"drop": drop, "drop_seconds": drop_seconds, "jitter": jitter, "noise": noise, "seed": fault_seed}
    faults = Faults.from_table(table, "the command line")
    other = None if personality is None else parse_personality(personality)
    recording = open_from(file, start)
    if recording.site.config.scenario == "story" and (console or bvh or personality or instead):
        flags = "--console, --bvh, --personality and --instead"
        raise InputError(f"{file} is a story, and {flags} are for one character; watch it with `realact render`.")
    own, new = load_own_site(site, recording), load_site(instead) if instead else None

    def replay_from(t: float) -> Replay:
        return Replay(
            recording,
            other,
            site=own,
            instead=new,
            start=max(t, start or 0.0),
            end=end,
            faults=faults,
            sums_up=not console,
        )

    if console:
        from realact.web.replay_console import show_replay

        show_replay(recording, replay_from, new or own, speed or 1.0, port, browser=not no_browser)
        return
    again, live = replay_from(0.0), speed is not None
    then = again.site
    writers = [*build.open_files(build.OutputFiles(trace=trace or Path("-")), then, live=live)]
    for motion in build.open_files(build.OutputFiles(bvh=bvh), then, live=live):
        writers.append(ReplayObserver(motion, again.start, again.playhead.standing))
    if trace and str(trace) != "-":
        writers.append(Progress(end or recording.end(), again.start))
    again.run(writers, speed)
    tell(file, again.notices)


def open_from(file: Path, start: float | None) -> "Recording":
    """Open a recording, and warn if `start` is before its first time.

    Users easily take --from to count from the file's own beginning.
    """
    from realact.recording.reader import Recording

    recording = Recording(file)
    if start and start < recording.start:
        tell(file, [f"its times are those of the whole run, and begin at {recording.start:.2f} s, after --from."])
    return recording


def tell(file: Path, notices: Iterable[str]) -> None:
    for notice in notices:
        print(f"realact: {file}: {notice}", file=sys.stderr)
