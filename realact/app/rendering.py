"""Runs a simulation, a replay, a story or a BML file, and collects the shots that `realact render` draws."""

import sys
from dataclasses import replace
from pathlib import Path

from realact.app import build
from realact.app.voice import open_sound, open_virtual_voice
from realact.realizers.stage.file_player import FilePlayer, WarningPrinter, read_file, require_xml
from realact.realizers.stage.story import StoryRealizer
from realact.realizers.stage_settings import StageSettings
from realact.recording.replay import Replay
from realact.runtime.virtual_time import SIMULATED_SECONDS, run_virtual
from realact.site.loading import Site
from realact.site.story import load_story, story_of
from realact.story.report import ProblemPrinter, describe
from realact.web.avatar import open_avatar
from realact.web.render.job import RenderJob
from realact.web.render.shots import Shot
from realact.web.story_cast import CastAvatars


def with_avatar(site: Site, avatar: str | None) -> Site:
    """Return the site with this avatar. Open the avatar too, so that its faults are reported before the run."""
    stage = site.config.stage
    if avatar is not None:
        # The site's names for face shapes were its own avatar's.
        chosen = stage.from_table({"avatar": avatar}, "command line").avatar
        stage = stage if chosen == stage.avatar else stage.model_copy(update={"avatar": chosen, "morphs": {}})
    for note in open_avatar(stage).notes:
        print(f"realact: {note}", file=sys.stderr)
    return replace(site, config=site.config.model_copy(update={"stage": stage}))


def with_look_of(site: Site, own: Site | None) -> Site:
    """Return a recorded site with the look of `own`, or with none. A recording holds only its files' names."""
    given = own.config.stage if own else StageSettings()
    stage = site.config.stage.model_copy(update={"look": given.look, "pictures": given.pictures})
    return replace(site, config=site.config.model_copy(update={"stage": stage}))


def simulation_shots(
    files: build.OutputFiles, site: Site, job: RenderJob, start: float | None, duration: float | None
) -> list[Shot]:
    stage = build.open_stage(site)
    camera, engine = job.camera(stage, start, duration), site.engine()
    parts = [
        camera,
        stage,
        *open_virtual_voice(site.config, stage),
        *build.open_sensors(site, live=False),
        *build.open_files(files, site, engine, stage, live=False),
    ]
    run_virtual(engine, parts, duration and (start or 0.0) + duration, (start or 0.0) + SIMULATED_SECONDS)
    return camera.shots()


def replay_shots(replay: Replay, site: Site, job: RenderJob, start: float | None, duration: float | None) -> list[Shot]:
    story = story_of(site)
    stage = StoryRealizer(story, site.gesture_files, site.config.seed) if story else build.open_stage(site)
    camera = job.camera(stage, start, duration)
    for _ in replay.steps([camera, stage, *open_sound(site.config, stage)]):
        if camera.finished:
            break
    for notice in replay.notices:
        print(f"realact: {notice}", file=sys.stderr)
    return camera.shots()


def story_shots(
    script: Path, files: build.OutputFiles, site: Site, job: RenderJob, start: float | None, duration: float | None
) -> tuple[Site, list[Shot]]:
    """Read and play a script. Return the site that played it, and the shots."""
    site, reading = load_story(script, site)
    print(describe(reading), file=sys.stderr)
    stage = StoryRealizer(reading.story, site.gesture_files, site.config.seed, duration and (start or 0.0) + duration)
    camera, engine = job.camera(stage, start, duration), site.engine()
    parts = [camera, stage, *open_virtual_voice(site.config, stage), ProblemPrinter(script)]
    run_virtual(engine, [*parts, *build.open_files(files, site, engine, live=False)])
    return site, camera.shots()


def open_cast(site: Site) -> CastAvatars | None:
    """Open the avatars of the site's story, if it has one, and print what is amiss with them."""
    cast = CastAvatars(story) if (story := story_of(site)) else None
    for note in cast.notes if cast else ():
        print(f"realact: {note}", file=sys.stderr)
    return cast


def bml_shots(file: Path, site: Site, job: RenderJob, start: float | None, duration: float | None) -> list[Shot]:
    stage = build.open_stage(site)
    camera, readings = job.camera(stage, start, duration), read_file(file)
    require_xml(file, readings)
    player = FilePlayer(readings, site.catalogue, targets=site.config.stage.all_targets)
    parts = [camera, stage, *open_virtual_voice(site.config, stage), player.ending, WarningPrinter(file)]
    run_virtual(player, parts, duration and (start or 0.0) + duration)
    return camera.shots()
