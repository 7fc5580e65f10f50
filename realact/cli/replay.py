"""`realact replay`."""

import re
import sys
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, BadParameter, Option

from realact.base.errors import InputError
from realact.base.outputs import check_outputs
from realact.cli import options

if TYPE_CHECKING:
    from realact.recording.reader import Recording
    from realact.recording.replay import Replay
    from realact.site.loading import Site


def _seconds(written: str) -> float:
    if not (found := re.fullmatch(r"(?:(?:(\d{1,6}):)?(\d{1,8}):)?(\d{1,10}\.?\d*|\.\d+) ?s?", written.strip())):
        raise BadParameter("write it in seconds, as 90.5, or as 1:30.5 or 2:01:30.")
    hours, minutes, seconds = (float(part or 0) for part in found.groups())
    return round(3600 * hours + 60 * minutes + seconds, 9) if hours or minutes else seconds


RecordingFile = Annotated[Path, Argument(metavar="FILE.mcap", help="A recording.")]
Start = Annotated[
    float | None,
    Option("--from", metavar="TIME", parser=_seconds, help="Begin at this t of the trace: seconds, M:SS or H:MM:SS."),
]
End = Annotated[float | None, Option("--to", metavar="TIME", parser=_seconds, help="End just before this time.")]
OwnSite = Annotated[
    Path | None, Option(metavar="SITE.toml", help="The site or study whose own scenario the recording needs.")
]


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
    from realact.cli.own_site import load_own_site
    from realact.recording.replay import Replay, ReplayObserver
    from realact.runtime.faults import Faults
    from realact.runtime.progress import Progress
    from realact.site.loading import load_site, parse_personality

    if console and (trace or bvh):
        raise InputError("--console can jump about in time, so it writes no --trace or --bvh; do that in another run.")
    if port is not None and not console:
        raise InputError("--port is for the pages; add --console, or leave it out.")
    check_outputs(trace, bvh, force=force, inputs=(file, site, instead))
    table = {"drop": drop, "drop_seconds": drop_seconds, "jitter": jitter, "noise": noise, "seed": fault_seed}
    faults = Faults.from_table(table, "the command line")
    other = None if personality is None else parse_personality(personality)
    recording = open_from(file, start)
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
        _show(recording, replay_from, new or own, speed or 1.0, port, browser=not no_browser)
        return
    again, live = replay_from(0.0), speed is not None
    then = again.site
    writers = [*build.open_files(build.OutputFiles(trace=trace or Path("-")), then, live=live)]
    for motion in build.open_files(build.OutputFiles(bvh=bvh), then, live=live):
        writers.append(ReplayObserver(motion, again.start, again.playhead.standing))
    if trace and str(trace) != "-":
        writers += Progress.if_watched(end or recording.end(), again.start)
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


def _show(
    recording: "Recording",
    replay_from: Callable[[float], "Replay"],
    own: "Site | None",
    speed: float,
    port: int | None,
    *,
    browser: bool,
) -> None:
    from realact.realizers.stage import StageRealizer
    from realact.realizers.stage_settings import StageSettings
    from realact.web.replay_console import ReplayConsole
    from realact.web.replay_player import ReplayPlayer

    # A recording may be anybody's, so it does not get to name a file for the pages to serve.
    look = own.config.stage if own else StageSettings(avatar=recording.site.config.stage.skeleton)

    def open_stage(site: "Site") -> StageRealizer:
        stage = StageRealizer(site.gesture_files, look.skeleton, site.config.seed)
        stage.name_targets(site.config.stage.targets)
        return stage

    playback = ReplayPlayer(replay_from, open_stage, recording.end(), speed)
    ReplayConsole(playback, recording.path.name, look, port=port, browser=browser).show()
