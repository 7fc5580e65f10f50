"""Describes a story's cast for the viewer's Ensemble, on the page and in rendering."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from realact.engine.scenarios.story.settings import StorySettings
from realact.realizers.stage_settings import StageSettings
from realact.web.avatar import open_avatar


class CastAvatars:
    """A story's characters and their avatars, which are opened at once so that faults show before it begins."""

    def __init__(self, story: StorySettings) -> None:
        self._story = story
        stages = {each.avatar: StageSettings.from_table({"avatar": each.avatar}, each.name) for each in story.cast}
        self._avatars = {name: open_avatar(stage) for name, stage in stages.items()}
        self.notes = [note for avatar in self._avatars.values() for note in avatar.notes]

    def describe(self, offer: Callable[[Path], str]) -> dict[str, Any]:
        """Return the cast as JSON data for the viewer. `offer` gives the URL from which a file can be fetched."""
        floor, names = self._story.floor(), [*self._avatars]
        return {
            "members": [
                {"name": each.name, "colour": each.colour, "avatar": names.index(each.avatar)}
                for each in self._story.cast
            ],
            "avatars": [{"url": offer(each.file), "description": each.description} for each in self._avatars.values()],
            "floor": {"half_width": floor.half_width, "back": floor.back},
        }
