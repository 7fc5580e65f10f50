"""Serves the stage, the console and the API, and joins them to the engine."""

from functools import partial

from aiohttp import web

from realact.realizers.stage import StageRealizer
from realact.runtime.ports import Port, Step
from realact.site.loading import Site
from realact.site.statuses import Statuses
from realact.web import embedding
from realact.web.api_socket import ApiClients
from realact.web.bml_socket import realize_for
from realact.web.comparison import SideBySide
from realact.web.files import served_files
from realact.web.listening import open_browser
from realact.web.page import Page
from realact.web.roles import console_role
from realact.web.sockets import every
from realact.web.stage_pages import StagePages

CAPTION_GAP_SECONDS = 0.05
HEALTH_GAP_SECONDS = 0.5


class Pages(StagePages):
    """A link that serves a run's stage and console.

    The console works without a `stage` too. Other parts may add `routes` before it runs.
    """

    def __init__(
        self, site: Site, stage: StageRealizer | None, *, port: int | None, browser: bool, kiosk: bool
    ) -> None:
        super().__init__(site, draws=stage is not None, port=port, kiosk=kiosk)
        self._stage, self._opens_browser = stage, browser
        self._console_role, self._comparison = console_role(site), SideBySide(site)
        self._reporter.start_from(Statuses().under(site.config))
        self._api = ApiClients(site, self._sockets)
        self._embed_origins = site.config.stage.embed_origins
        self.routes: list[web.AbstractRouteDef] = []

    async def open(self) -> None:
        self._listen("console")
        if self._opens_browser:
            open_browser(self.own_browser_url("" if self._stage else "console"))

    async def run(self, port: Port) -> None:
        await self._serve(self._app(port))

    def observe(self, step: Step) -> None:
        super().observe(step)
        self._api.observe(step)

    def _app(self, port: Port) -> web.Application:
        app = self.server.app(served_files(self._avatar) | (embedding.FILES if self._embed_origins else {}))
        self.server.gate.allow_embedding(app, self._embed_origins)
        app.router.add_get("/stage/socket", partial(self._join_stage, port))
        app.router.add_get("/console/socket", partial(self._join_console, port))
        app.router.add_get("/api", partial(self._api.serve, port))
        if self._stage:
            app.router.add_get("/bml", partial(self._join_program, port, self._stage))
            app.router.add_get("/comparison", self._send_comparison)
        app.add_routes(self.routes)
        return app

    async def _join_stage(self, port: Port, request: web.Request) -> web.WebSocketResponse:
        if not (stage := self._stage):
            return await self._show_stage(request, port, None)
        captions = every(CAPTION_GAP_SECONDS, lambda: self._reporter.report_caption(port.now(), stage.caption))
        character = (lambda now, delay: stage.pose(now, delay).frame_bytes(0)), (lambda now: (stage.sound, now))
        return await self._show_stage(request, port, character, captions)

    async def _join_console(self, port: Port, request: web.Request) -> web.WebSocketResponse:
        socket = await self._sockets.accept(request)
        page = Page(socket, self._console_role, self._reporter.broadcaster, port)
        health = every(HEALTH_GAP_SECONDS, lambda: self._reporter.report_health(port.now()))
        await self._sockets.converse(socket, page.receive, health, page.send_news)
        return socket

    async def _join_program(self, port: Port, stage: StageRealizer, request: web.Request) -> web.WebSocketResponse:
        socket = await self._sockets.accept(request)
        await realize_for(socket, self._sockets, stage, port)
        return socket

    async def _send_comparison(self, _request: web.Request) -> web.Response:
        return web.Response(body=await self._comparison.poses())
