"""`realact replay --console`: the stage and the console, showing a recording."""

import asyncio
import math
import sys
from collections.abc import Callable, Sequence
from functools import partial
from typing import Annotated, Any, Literal

from aiohttp import web
from pydantic import Field, TypeAdapter

from realact.messages.inputs import Input
from realact.messages.ports import Link, Output, Port
from realact.realizers.stage_settings import StageSettings
from realact.runtime.host import run_live
from realact.web.actions import Action
from realact.web.avatar import open_avatar
from realact.web.files import served_files
from realact.web.listening import open_browser
from realact.web.page import Page, Role
from realact.web.replay_player import LEAD_IN_SECONDS, Deck
from realact.web.roles import console_role, stage_role
from realact.web.server import CAPTION_GAP_SECONDS, HEALTH_GAP_SECONDS
from realact.web.serving import Server
from realact.web.sockets import Sockets, every

MAX_SPEED = 1000


class Press(Action):
    do: Literal["play", "pause", "step", "next_event"]

    def on(self, deck: Deck) -> None:
        if self.do in ("play", "pause"):
            deck.play(self.do == "play")
        else:
            deck.step(to_event=self.do == "next_event")


class Seek(Action):
    do: Literal["seek"]
    t: float

    def on(self, deck: Deck) -> None:
        deck.seek(self.t)


class SetSpeed(Action):
    do: Literal["speed"]
    speed: float = Field(ge=1 / MAX_SPEED, le=MAX_SPEED)

    def on(self, deck: Deck) -> None:
        deck.set_speed(self.speed)


ACTIONS: TypeAdapter[Any] = TypeAdapter(Annotated[Press | Seek | SetSpeed, Field(discriminator="do")])


class _DeckPage(Page):
    def __init__(self, socket: web.WebSocketResponse, role: Role, deck: Deck) -> None:
        super().__init__(socket, role, deck.showing.reporter.board, deck)
        self._deck = deck

    def act(self, action: Any) -> None:
        action.on(self._deck)


class _NoEngine:
    def step(self, now: float, inputs: Sequence[Input]) -> Sequence[Output]:
        return ()

    def next_due(self) -> float:
        return math.inf


class ReplayConsole(Link):
    """It listens on this machine only, whatever the recording's config says. `stage` chooses the avatar."""

    def __init__(self, deck: Deck, name: str, stage: StageSettings, *, port: int | None, browser: bool) -> None:
        self.server = Server.of_stage(StageSettings(), port)
        self._deck, self._name, self._opens_browser = deck, name, browser
        self._avatar, self._sockets = open_avatar(stage), Sockets()

    def show(self) -> None:
        """Until Ctrl-C."""
        run_live(_NoEngine(), [self])

    async def open(self) -> None:
        self.server.listen()
        url = self.server.url
        print(f"Stage:   {url}", f"Console: {url}console", "Ctrl-C ends the replay.", sep="\n", file=sys.stderr)
        if self._opens_browser:
            open_browser(f"{url}console{self.server.gate.pass_for_own_browser()}")

    async def run(self, port: Port) -> None:
        """The deck keeps its own time, and so has no use for the host's."""
        app = self.server.app(served_files(self._avatar))
        app.router.add_get("/stage/socket", self._join_stage)
        app.router.add_get("/console/socket", self._join_console)
        serving = asyncio.create_task(self.server.serve(app))
        try:
            await self._deck.run()
        finally:
            serving.cancel()
            await asyncio.wait([serving])

    def close(self, now: float) -> None:
        self.server.close()

    async def _join_stage(self, request: web.Request) -> web.WebSocketResponse:
        socket, deck = await self._sockets.accept(request), self._deck
        page = _DeckPage(socket, self._stage_role(), deck)

        def caption() -> None:
            deck.showing.reporter.report_caption(deck.now(), deck.showing.stage.caption)

        poses = partial(page.send_poses, lambda: deck.showing.stage.pose(deck.now()).frame_bytes(0))
        news = partial(self._send_news, socket, self._stage_role)
        await self._sockets.converse(socket, page.receive, news, poses, every(CAPTION_GAP_SECONDS, caption))
        return socket

    async def _join_console(self, request: web.Request) -> web.WebSocketResponse:
        socket, deck = await self._sockets.accept(request), self._deck
        page = _DeckPage(socket, self._console_role(), deck)
        health = every(HEALTH_GAP_SECONDS, lambda: deck.showing.reporter.report_health(deck.now()))
        await self._sockets.converse(socket, page.receive, partial(self._send_news, socket, self._console_role), health)
        return socket

    async def _send_news(self, socket: web.WebSocketResponse, role: Callable[[], Role]) -> None:
        """Anew for each showing, since a page that gets its setup again forgets what it was told."""
        while True:
            showing, page = self._deck.showing, _DeckPage(socket, role(), self._deck)
            async with asyncio.TaskGroup() as tasks:
                sending = tasks.create_task(page.send_news())
                await showing.over.wait()
                sending.cancel()

    def _stage_role(self) -> Role:
        role = stage_role(self._deck.showing.site.config, self._avatar, kiosk=True)
        return Role(role.setup, {*role.news, "pace"}, ACTIONS)

    def _console_role(self) -> Role:
        config = self._deck.showing.site.config
        role = console_role(config.model_copy(update={"stage": config.stage.model_copy(update={"blocks": None})}))
        replay = {"name": self._name, "start": self._deck.start, "end": self._deck.end, "look_back": LEAD_IN_SECONDS}
        return Role({**role.setup, "replay": replay}, {*role.news, "pace", "mismatch"}, ACTIONS)
