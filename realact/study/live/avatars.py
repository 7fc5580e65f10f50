"""Chooses the stage's avatar for each block, in a study whose conditions differ in it."""

import asyncio
from dataclasses import dataclass, replace

from aiohttp import web

from realact.app.build import open_stage
from realact.realizers.stage import StageRealizer
from realact.site.loading import Site, SiteConfig
from realact.study.study import APPEARANCE, Study
from realact.web.avatar import Avatar, open_avatar
from realact.web.files import CONTENT_TYPES


@dataclass(frozen=True, slots=True)
class Appearance:
    """An avatar, with the realizer that poses it between interactions."""

    avatar: Avatar
    resting: StageRealizer


class AvatarSwitch:
    """Switches the stage between a study's avatars.

    It opens all of them at once, so that a faulty file stops start-up and not a session.
    """

    def __init__(self, study: Study, site: Site) -> None:
        configs = {_key(config): config for config in study.interactions()}
        self._appearances = {
            key: Appearance(open_avatar(config.stage), open_stage(replace(site, config=config)))
            for key, config in configs.items()
        }
        self._changed = asyncio.Event()
        self.current = next(iter(self._appearances.values()))

    @property
    def notes(self) -> list[str]:
        """List what the avatars lack."""
        return [note for each in self._appearances.values() for note in each.avatar.notes]

    def change_to(self, config: SiteConfig) -> None:
        wanted = self._appearances[_key(config)]
        if wanted is not self.current:
            self.current = wanted
            self._changed.set()
            self._changed = asyncio.Event()

    async def send_file(self, _request: web.Request) -> web.FileResponse:
        file = self.current.avatar.file
        return web.FileResponse(file, headers={"Content-Type": CONTENT_TYPES[file.suffix.lower()]})

    async def disconnect_after(self, shown: Appearance) -> None:
        """End a stage page's connection once its avatar is out of date. It reloads when it finds another setup."""
        while self.current is shown:
            await self._changed.wait()
        raise ConnectionResetError("The avatar has changed.")


def _key(config: SiteConfig) -> str:
    return config.stage.model_dump_json(include=set(APPEARANCE))
