"""`realact render`."""

import re
import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from realact.base.errors import InputError
from realact.base.outputs import check_outputs
from realact.cli import options
from realact.cli.options import Record

View = StrEnum("View", "stage full front side bust face hand")
Quality = StrEnum("Quality", "auto high medium low")

SMALLEST_SIDE, LARGEST_SIDE = 32, 4096

# What can be drawn, and which of the options that shape a run each takes.
_TIMED = ("--start", "--duration")
_TAKES = {
    "a simulation": (*_TIMED, "--scenario", "--personality", "--sensor", "--seed", "--record", "--trace", "--bvh"),
    "a recording": (*_TIMED, "--personality", "--site"),
    "a BML file": (*_TIMED, "--site", "--seed"),
    "a story": (*_TIMED, "--site", "--seed", "--record", "--trace"),
    "gestures": ("--site", "--personality", "--seed"),
    "emotions": ("--site", "--personality", "--seed"),
}
_BY_SUFFIX = {".toml": "a simulation", ".mcap": "a recording", ".bml": "a BML file", ".xml": "a BML file"}
_BY_SUFFIX |= dict.fromkeys((".story", ".fountain", ".txt", ".md"), "a story")
_USUAL_VIEWS = {"gestures": "front", "emotions": "face"}


def render(
    out: Annotated[Path, Option("--out", "-o", metavar="FILE", help="A .webm video, or a .png or .jpg contact sheet.")],
    source: Annotated[
        Path | None,
        Argument(
            metavar="[SOURCE]", help="SITE.toml, FILE.mcap, a BML file, a story, or the word gestures or emotions."
        ),
    ] = None,
    avatar: Annotated[str | None, Option(metavar="A", help="woman, man, or a .glb or .vrm file.")] = None,
    views: Annotated[
        list[View] | None, Option("--view", metavar="V", case_sensitive=False, help=f"{', '.join(View)}. Repeatable.")
    ] = None,
    size: Annotated[str | None, Option(metavar="WxH", help="Pixels of a view: 540x720, or 240x320 on a sheet.")] = None,
    quality: Annotated[Quality, Option(case_sensitive=False, help="Lower is faster.")] = Quality.auto,
    fps: Annotated[int, Option(metavar="N", min=1, max=60, help="A video's frames a second.")] = 25,
    tiles: Annotated[int, Option(metavar="N", min=1, max=400, help="Moments on a contact sheet.")] = 24,
    no_text: Annotated[bool, Option("--no-text", help="Leave out the score and the captions.")] = False,
    start: Annotated[float | None, Option(metavar="SECONDS", min=0, max=10**9, help="Begin at this time.")] = None,
    duration: options.Duration = None,
    site_file: Annotated[
        Path | None, Option("--site", metavar="SITE.toml", help="For any source but a simulation.")
    ] = None,
    scenario: options.Scenario = None,
    personality: options.Personality = None,
    sensors: options.Sensors = None,
    seed: options.Seed = None,
    record: Record = None,
    trace: options.Trace = None,
    bvh: options.Bvh = None,
    force: options.Force = False,
) -> None:
    """Draw a simulation, a recording, a BML file or a story as a video or a contact sheet.

    With no SOURCE it draws what `realact simulate` does. It needs Chrome, Chromium or Edge.

    Example: realact render --personality outgoing --duration 20 --out game.webm
    """
    from realact.app import build, rendering
    from realact.recording.reader import Recording
    from realact.recording.replay import Replay
    from realact.site.loading import load_site, parse_personality
    from realact.study.own_site import load_own_site
    from realact.web.look import check_look
    from realact.web.render import catalogue_sheet
    from realact.web.render.job import RenderJob

    kind = _kind_of(source)
    given: dict[str, object] = {
        "--start": start,
        "--duration": duration,
        "--site": site_file,
        "--scenario": scenario,
        "--seed": seed,
        "--personality": personality,
        "--sensor": sensors,
        "--record": record,
        "--trace": trace,
        "--bvh": bvh,
    }
    if unused := [flag for flag, value in given.items() if value is not None and flag not in _TAKES[kind]]:
        raise InputError(f"{unused[0]} does not apply to {kind}; leave it out.")
    job = RenderJob(
        out, views or [_USUAL_VIEWS.get(kind, "stage")], _parse_size(size), quality, fps, tiles, not no_text
    )
    if kind in _USUAL_VIEWS and job.is_video:
        raise InputError(f"{out}: {kind} are drawn as a contact sheet; name a .png or .jpg file.")

    recording = Recording(source) if source and kind == "a recording" else None
    site_file = source if kind == "a simulation" else site_file
    site = (
        recording.site
        if recording
        else load_site(
            site_file,
            scenario=scenario,
            seed=seed,
            personality=personality,
            sensors=sensors,
            realizers=["stage"],
            simulated=True,
        )
    )
    if (kind == "a story" or (recording and site.config.scenario == "story")) and (avatar or views or personality):
        raise InputError("--avatar, --view and --personality do not apply to a story; its cast list chooses those.")
    own = load_own_site(site_file, recording) if recording else site
    site = rendering.with_avatar(rendering.with_look_of(site, own), avatar)
    check_look(site.config.stage)
    check_outputs(out, record, trace, bvh, force=force, inputs=(source, site_file, *site.sensor_files))

    if kind in _USUAL_VIEWS:
        shots = catalogue_sheet.gesture_shots(site) if kind == "gestures" else catalogue_sheet.emotion_shots(site)
    elif recording:
        other = parse_personality(personality) if personality else None
        replay, site = Replay(recording, other, site=own, from_zero=True), site.with_code_of(own or site)
        shots = rendering.replay_shots(replay, site, job, start, duration)
    elif source and kind == "a story":
        site, shots = rendering.story_shots(source, build.OutputFiles(record, trace), site, job, start, duration)
    elif source and kind == "a BML file":
        shots = rendering.bml_shots(source, site, job, start, duration)
    else:
        shots = rendering.simulation_shots(build.OutputFiles(record, trace, bvh), site, job, start, duration)
    job.render(shots, site.config.stage, texts=site.texts, cast=rendering.open_cast(site))
    print(f"Wrote {out}.", file=sys.stderr)


def _kind_of(source: Path | None) -> str:
    if source is None:
        return "a simulation"
    if str(source).lower() in _USUAL_VIEWS:
        return str(source).lower()
    if source.suffix.lower() not in _BY_SUFFIX:
        raise InputError(
            f"{source}: name a site (.toml), a recording (.mcap), a BML file (.bml, .xml), a .story, "
            "gestures or emotions. A video or skeleton file goes after --sensor."
        )
    return _BY_SUFFIX[source.suffix.lower()]


def _parse_size(size: str | None) -> tuple[int, int] | None:
    if size is None:
        return None
    match = re.fullmatch(r"\s*(\d{1,9})\s*[xX*,\u00d7]\s*(\d{1,9})\s*", size)
    if not match or not all(SMALLEST_SIDE <= int(side) <= LARGEST_SIDE for side in match.groups()):
        raise InputError(f"--size {size}: give width and height from {SMALLEST_SIDE} to {LARGEST_SIDE}, as in 540x720.")
    return int(match[1]), int(match[2])
