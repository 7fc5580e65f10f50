"""Serves the page on which a story is played."""

import asyncio
import sys
from functools import partial
from pathlib import Path
from typing import Any

from aiohttp import web
from pydantic import TypeAdapter

from realact.engine.scenarios.story.outputs import SceneBegan
from realact.engine.scenarios.story.settings import StorySettings
from realact.messages.inputs import Command
from realact.realizers.stage.file_player import is_in_view
from realact.realizers.stage.story import StoryRealizer
from realact.runtime.ports import Link, Port, Step
from realact.site.loading import Site
from realact.web.avatar import STATIC
from realact.web.files import served_files
from realact.web.listening import open_browser
from realact.web.page import Page, Role
from realact.web.server import CAPTION_GAP_SECONDS
from realact.web.serving import Server
from realact.web.sockets import Sockets, every
from realact.web.step_publisher import StepPublisher
from realact.web.story_cast import CastAvatars

POLL_SECONDS = 0.05


class StoryPage(Link):
    """A link that serves the page on which a story is played. A story that waits is started once it is in view."""

    def __init__(
        self, story: StorySettings, site: Site, stage: StoryRealizer, *, port: int | None, browser: bool
    ) -> None:
        self.server = Server.of_stage(site.config.stage, port)
        self._stage, self._cast, self._opens_browser = stage, CastAvatars(story), browser
        self._waits = story.waits
        self._files = served_files(None) | {"/": STATIC / "story" / "index.html"}
        setup = {"title": story.title, "cast": self._cast.describe(self._offer), "texts": site.texts}
        self._role = Role(setup, ("scene", "caption"), TypeAdapter(None))
        self._reporter, self._sockets = StepPublisher(()), Sockets()

    async def open(self) -> None:
        self.server.listen()
        print(*self._cast.notes, f"Stage:   {self.server.url}", sep="\n", file=sys.stderr)
        if self._opens_browser:
            open_browser(self.server.url + self.server.gate.one_time_sign_in_query())

    async def run(self, port: Port) -> None:
        app = self.server.app(self._files)
        app.router.add_get("/story/socket", partial(self._join, port))
        await asyncio.gather(self.server.serve(app), self._start_when_in_view(port))

    async def _start_when_in_view(self, port: Port) -> None:
        while self._waits:
            await asyncio.sleep(POLL_SECONDS)
            if is_in_view(self._stage.poses_given, port.now()):
                self._waits = False
                port.submit(Command("start", port.now()))

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            if isinstance(output, SceneBegan):
                self._reporter.broadcaster.publish_update(step.t, output)

    def close(self, now: float) -> None:
        self.server.close()

    def _offer(self, file: Path) -> str:
        url = f"/avatar/{len(self._files)}"
        self._files[url] = file
        return url

    async def _join(self, port: Port, request: web.Request) -> web.WebSocketResponse:
        socket = await self._sockets.accept(request)
        page = _Spectator(socket, self._role, self._reporter.broadcaster, port)
        poses = partial(page.send_poses, lambda now, delay: self._stage.pose(now, delay).frame_bytes())
        sound = partial(page.send_sound, lambda now: (self._stage.sound, now))
        captions = every(CAPTION_GAP_SECONDS, lambda: self._reporter.report_caption(port.now(), self._stage.caption))
        await self._sockets.converse(socket, page.receive, page.send_news, poses, sound, captions)
        return socket


class _Spectator(Page):
    def act(self, action: Any) -> None:
        """Ignore the action, since the audience cannot affect a story."""
