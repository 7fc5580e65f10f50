"""The server that a run's pages and a study's share. It serves the stage, which a kiosk can keep drawing."""

import sys
from contextlib import closing, suppress
from functools import partial

from aiohttp import web

from realact.runtime.ports import Link, Port, Step
from realact.site.loading import Site
from realact.web.avatar import open_avatar
from realact.web.drawing import DrawStatuses
from realact.web.look import check_look, look_files
from realact.web.page import Page, PoseAt
from realact.web.page_microphone import PageMicrophone
from realact.web.roles import stage_role
from realact.web.serving import Server, add_files
from realact.web.sockets import Sender, Sockets
from realact.web.sound_stream import SoundAt
from realact.web.stage_port import StagePort
from realact.web.step_publisher import StepPublisher


class StagePages(Link):
    """The base of the links that serve the stage page.

    Unless it `draws` a character, the stage has only the scenario's display. A `port` of None leaves the choice to the
    site.

    `url` is the stage's, once the link is open. `sound_at` gives what the last page to join plays.
    """

    url: str

    def __init__(self, site: Site, *, draws: bool, port: int | None, kiosk: bool) -> None:
        check_look(site.config.stage)
        self._look_files = look_files(site.config.stage)
        self.server = Server.of_stage(site.config.stage, port)
        self.drawings = DrawStatuses()
        self.serving = False
        self._avatar = open_avatar(site.config.stage) if draws else None
        self._stage_role = stage_role(site, self._avatar, kiosk=kiosk)
        self._reporter, self._sockets = StepPublisher(site.config.sensors), Sockets()
        self.microphone = PageMicrophone(self._sockets)
        self.sound_at: SoundAt | None = None
        self._holders: set[StagePort] = set()

    def own_browser_url(self, path: str = "") -> str:
        """Return the URL of `path` for a browser that RealAct starts. Where a token is needed, it signs in once."""
        return self.url + path + self.server.gate.one_time_sign_in_query()

    def drawing(self, now: float) -> bool:
        """Return whether frames are being drawn: by the kiosk's browser if there is one, or else by any stage page."""
        return self.drawings.is_fresh(now)

    def observe(self, step: Step) -> None:
        self._reporter.report(step)

    def close(self, now: float) -> None:
        self.server.close()

    def _listen(self, other_page: str) -> None:
        self.server.listen()
        self.url, name = self.server.url, f"{other_page.capitalize()}: "
        addresses = f"{'Stage:':{len(name)}}{self.url}", f"{name}{self.url}{other_page}"
        announce(*(self._avatar.notes if self._avatar else ()), *addresses)

    async def _serve(self, app: web.Application) -> None:
        app.router.add_get("/stage/microphone", self.microphone.join)
        add_files(app, self._look_files)
        self.serving = True
        try:
            await self.server.serve(app)
        finally:
            self.serving = False

    async def _show_stage(
        self, request: web.Request, port: Port, character: tuple[PoseAt, SoundAt] | None, *senders: Sender
    ) -> web.WebSocketResponse:
        def pose(pose_at: PoseAt, now: float, lip_delay: float) -> bytes:
            self._reporter.monitor.note_frame("stage page", now)
            return pose_at(now, lip_delay)

        socket = await self._sockets.accept(request)
        with closing(StagePort(port, self._reporter.broadcaster, self._holders)) as own_port:
            page = Page(socket, self._stage_role, self._reporter.broadcaster, own_port, self.drawings)
            if character:
                pose_at, sound_at = character
                self.sound_at = sound_at
                senders += partial(page.send_poses, partial(pose, pose_at)), partial(page.send_sound, sound_at)
            await self._sockets.converse(socket, page.receive, page.send_news, *senders)
        return socket


def announce(*lines: str) -> None:
    """Print lines to standard error, ignoring a failure.

    Pages open again after an edit, perhaps weeks later, when the terminal has gone or its file's disk is full.
    """
    with suppress(OSError):
        print(*lines, sep="\n", file=sys.stderr)
