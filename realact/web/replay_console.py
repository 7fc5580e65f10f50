"""Shows a recording on the stage and the console, for `realact replay --console`."""

import asyncio
import math
import sys
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, Literal

from aiohttp import web
from pydantic import Field, TypeAdapter

from realact.messages.inputs import Input
from realact.messages.outputs import Output
from realact.realizers.stage import StageRealizer
from realact.realizers.stage_settings import StageSettings
from realact.recording.reader import Recording
from realact.recording.replay import Replay
from realact.runtime.host import run_live
from realact.runtime.ports import Link, Port
from realact.site.loading import Site
from realact.web.actions import PageAction
from realact.web.avatar import open_avatar
from realact.web.files import served_files
from realact.web.listening import open_browser
from realact.web.look import look_files
from realact.web.page import Page, Role
from realact.web.replay_player import LEAD_IN_SECONDS, ReplayPlayer
from realact.web.roles import console_role, stage_role
from realact.web.server import CAPTION_GAP_SECONDS, HEALTH_GAP_SECONDS
from realact.web.serving import Server
from realact.web.sockets import Sockets, every

MAX_SPEED = 1000


class Press(PageAction):
    """An action that plays, pauses or steps the replay, or goes to its next event."""

    do: Literal["play", "pause", "step", "next_event"]

    def on(self, playback: ReplayPlayer) -> None:
        if self.do in ("play", "pause"):
            playback.play(self.do == "play")
        else:
            playback.step(to_event=self.do == "next_event")


class Seek(PageAction):
    """An action that moves the replay to engine time `t`."""

    do: Literal["seek"]
    t: float

    def on(self, playback: ReplayPlayer) -> None:
        playback.seek(self.t)


class SetSpeed(PageAction):
    """An action that sets the playback speed."""

    do: Literal["speed"]
    speed: float = Field(ge=1 / MAX_SPEED, le=MAX_SPEED)

    def on(self, playback: ReplayPlayer) -> None:
        playback.set_speed(self.speed)


ACTIONS: TypeAdapter[Any] = TypeAdapter(Annotated[Press | Seek | SetSpeed, Field(discriminator="do")])


class _ReplayPage(Page):
    def __init__(self, socket: web.WebSocketResponse, role: Role, playback: ReplayPlayer) -> None:
        super().__init__(socket, role, playback.showing.reporter.broadcaster, playback)
        self._playback = playback

    def act(self, action: Any) -> None:
        action.on(self._playback)


class _NoEngine:
    def step(self, now: float, inputs: Sequence[Input]) -> Sequence[Output]:
        return ()

    def next_due(self) -> float:
        return math.inf


class ReplayConsole(Link):
    """A link that serves the stage and the console for a replay.

    It listens on this machine only, whatever the recording's config says. `stage` chooses the avatar.
    """

    def __init__(
        self, playback: ReplayPlayer, name: str, stage: StageSettings, *, port: int | None, browser: bool
    ) -> None:
        self.server = Server.of_stage(StageSettings(), port)
        self._playback, self._name, self._opens_browser = playback, name, browser
        self._avatar, self._sockets = open_avatar(stage), Sockets()

    def show(self) -> None:
        """Serve the replay until Ctrl-C."""
        run_live(_NoEngine(), [self])

    async def open(self) -> None:
        self.server.listen()
        url = self.server.url
        print(f"Stage:   {url}", f"Console: {url}console", "Ctrl-C ends the replay.", sep="\n", file=sys.stderr)
        if self._opens_browser:
            open_browser(f"{url}console{self.server.gate.one_time_sign_in_query()}")

    async def run(self, port: Port) -> None:
        """Serve the pages and run the player, which has its own clock and so ignores the host's."""
        app = self.server.app(served_files(self._avatar) | look_files(self._playback.showing.site.config.stage))
        app.router.add_get("/stage/socket", self._join_stage)
        app.router.add_get("/console/socket", self._join_console)
        serving = asyncio.create_task(self.server.serve(app))
        try:
            await self._playback.run()
        finally:
            serving.cancel()
            await asyncio.wait([serving])

    def close(self, now: float) -> None:
        self.server.close()

    async def _join_stage(self, request: web.Request) -> web.WebSocketResponse:
        socket, playback = await self._sockets.accept(request), self._playback
        page = _ReplayPage(socket, self._stage_role(), playback)

        def caption() -> None:
            playback.showing.reporter.report_caption(playback.now(), playback.showing.stage.caption)

        poses = partial(page.send_poses, lambda now, _delay: playback.showing.stage.pose(now).frame_bytes(0))
        news = partial(self._send_news, socket, self._stage_role)
        await self._sockets.converse(socket, page.receive, news, poses, every(CAPTION_GAP_SECONDS, caption))
        return socket

    async def _join_console(self, request: web.Request) -> web.WebSocketResponse:
        socket, playback = await self._sockets.accept(request), self._playback
        page = _ReplayPage(socket, self._console_role(), playback)
        health = every(HEALTH_GAP_SECONDS, lambda: playback.showing.reporter.report_health(playback.now()))
        await self._sockets.converse(socket, page.receive, partial(self._send_news, socket, self._console_role), health)
        return socket

    async def _send_news(self, socket: web.WebSocketResponse, role: Callable[[], Role]) -> None:
        """Send updates, starting afresh for each PlaybackState: a page forgets everything when it gets a new setup."""
        while True:
            showing, page = self._playback.showing, _ReplayPage(socket, role(), self._playback)
            async with asyncio.TaskGroup() as tasks:
                sending = tasks.create_task(page.send_news())
                await showing.over.wait()
                sending.cancel()

    def _stage_role(self) -> Role:
        role = stage_role(self._playback.showing.site, self._avatar, kiosk=True)
        return Role(role.setup, {*role.news, "pace"}, ACTIONS)

    def _console_role(self) -> Role:
        site = self._playback.showing.site
        stage = site.config.stage.model_copy(update={"blocks": None})
        role = console_role(replace(site, config=site.config.model_copy(update={"stage": stage})))
        replay = {
            "name": self._name,
            "start": self._playback.start,
            "end": self._playback.end,
            "look_back": LEAD_IN_SECONDS,
        }
        return Role({**role.setup, "replay": replay}, {*role.news, "pace", "mismatch"}, ACTIONS)


def show_replay(
    recording: Recording,
    replay_from: Callable[[float], Replay],
    own: Site | None,
    speed: float,
    port: int | None,
    *,
    browser: bool,
) -> None:
    """Serve a replay until Ctrl-C. `replay_from` begins it at a given time, and `own` is a site that the user named."""

    # A recording may be anybody's, so it does not get to name a file for the pages to serve.
    look = own.config.stage if own else StageSettings(avatar=recording.site.config.stage.skeleton)

    def open_stage(site: Site) -> StageRealizer:
        stage = StageRealizer(site.gesture_files, look.skeleton, site.config.seed)
        stage.name_targets(site.config.stage.all_targets)
        return stage

    playback = ReplayPlayer(replay_from, open_stage, recording.end(), speed)
    ReplayConsole(playback, recording.path.name, look, port=port, browser=browser).show()
