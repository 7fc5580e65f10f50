"""Makes a site that plays a story."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from realact.base.settings import read_text
from realact.engine.scenarios.story.settings import StorySettings
from realact.motion.catalogue import build_catalogue
from realact.realizers.settings import RealizerSettings
from realact.site.loading import Site
from realact.story.loading import GESTURES, StoryReading, read_story
from realact.story.script import MAX_SCRIPT_BYTES


def load_story(script: Path, site: Site, lexicons: Sequence[Path] = ()) -> tuple[Site, StoryReading]:
    """Read a script. Return a site that plays it with the gestures and rules of `site`, and what was read."""
    site = with_story_gestures(site)
    reading = read_story(read_text(script, MAX_SCRIPT_BYTES), script, site.config, site.catalogue, tuple(lexicons))
    return with_story(site, reading.story), reading


def with_story_gestures(site: Site) -> Site:
    # A recording holds these names, so the key is no path of this installation.
    files = {"the story gestures": read_text(GESTURES), **site.gesture_files}
    return replace(site, gesture_files=files, catalogue=build_catalogue(files))


def with_story(site: Site, story: StorySettings) -> Site:
    """Return the site with this story as its scenario, no sensors, and the stage as its only realizer."""
    update = {"scenario": "story", "story": story, "sensors": [], "realizers": [RealizerSettings(address="stage")]}
    config = site.config.model_copy(update=update)
    if site.own_scenario:
        config.tables.pop(site.own_scenario.TABLE or "", None)
    return replace(site, config=config, own_scenario=None)


def story_of(site: Site) -> StorySettings | None:
    """Return the story that a site plays, if it plays one."""
    return site.config.tables["story"] if site.config.scenario == "story" else None
