"""Serves the stage, the participant's pages and the experimenter's, and joins them to the procedure."""

import asyncio
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from typing import Any, Literal

from aiohttp import web

from realact.messages.inputs import Status
from realact.realizers.stage import StageRealizer
from realact.runtime.ports import Port, Step
from realact.runtime.sound import Soundtrack
from realact.site.loading import Site
from realact.study.assignment import PlannedBlock, slots_to_balance
from realact.study.live import actions
from realact.study.live.avatars import AvatarSwitch
from realact.study.live.markers import Markers
from realact.study.live.procedure import Procedure
from realact.study.live.progress import progress
from realact.study.live.screens import clip_address, screen
from realact.study.live.tablet import PARTICIPANT_PAGE, Pairing, Tablet, pairing_token, participant_files
from realact.study.questions import MAX_ANSWER_CHARACTERS
from realact.study.review import review_routes
from realact.web.actions import ParticipantAction, stage_actions
from realact.web.avatar import STATIC
from realact.web.broadcast import Broadcast
from realact.web.files import served_files
from realact.web.listening import open_browser
from realact.web.page import Page, Role
from realact.web.roles import shown_scenario, stage_role
from realact.web.sockets import every
from realact.web.stage_pages import StagePages, announce

PROGRESS_GAP_SECONDS = 0.25
EXPERIMENTER_NEWS = frozenset({"progress", "health", "figure", "world", "block", "pairing"})
VIDEO_TYPES = {".webm": "video/webm", ".mp4": "video/mp4"}

PageKind = Literal["stage", "participant", "tablet"]


@dataclass(frozen=True, slots=True)
class ServingOptions:
    """The options for serving a study's pages.

    `tablet` is the address on which a tablet can reach this machine.
    """

    port: int | None = None
    browser: bool = False
    kiosk: bool = False
    tablet: str | None = None


class StudyPages(StagePages):
    """Serves a study's pages.

    `resting` is the character between interactions, or None if another realizer shows it.
    """

    def __init__(
        self,
        procedure: Procedure,
        site: Site,
        resting: StageRealizer | None,
        hosting: ServingOptions,
        markers: Markers | None,
    ) -> None:
        super().__init__(site, draws=False, port=hosting.port, kiosk=hosting.kiosk)
        self._procedure, self._markers, self._hosting, self._site = procedure, markers, hosting, site
        self._planned: PlannedBlock | None = None
        self._avatars = AvatarSwitch(procedure.study, site) if resting else None
        self.tablet: Tablet | None = None
        if hosting.tablet:
            was_cut = bool(procedure.unfinished) or procedure.interlude == "debrief"
            self.tablet = Tablet(hosting.tablet, pairing_token(procedure.store.folder, keep=was_cut))
        self._open: Counter[PageKind] = Counter()
        self._screen_revision = self._progress_revision = -1

    async def open(self) -> None:
        if self._avatars and self._avatars.notes:
            announce(*self._avatars.notes)
        self._listen("experimenter")
        if self.tablet:
            self.tablet.listen()
        if self._hosting.browser and not self._hosting.kiosk:
            open_browser(self.own_browser_url())

    async def run(self, port: Port) -> None:
        files = served_files(None) | {
            "/participant": PARTICIPANT_PAGE,
            "/experimenter": STATIC / "experimenter" / "index.html",
        }
        del files["/console"]
        app = self._for_participants(self.server.app(files), port, "participant")
        if self._avatars:
            app.router.add_get("/avatar", self._avatars.send_file)
        app.router.add_get("/stage/socket", partial(self._join_stage, port))
        app.router.add_get("/experimenter/socket", partial(self._join_experimenter, port))
        app.add_routes(review_routes(self._procedure.store, self._refresh_progress))
        self._count("stage", 0, port)
        async with asyncio.TaskGroup() as serving:
            serving.create_task(self._serve(app))
            if tablet := self.tablet:
                own = self._for_participants(tablet.app(participant_files()), port, "tablet")
                serving.create_task(tablet.serve(own))

    def observe(self, step: Step) -> None:
        super().observe(step)
        if self._screen_revision != self._procedure.revision:
            self._screen_revision = self._procedure.revision
            if self._procedure.session:
                self._prepare(self._procedure.session.planned, step.t)
            self._reporter.broadcaster.publish_update(step.t, screen(self._procedure))

    def close(self, now: float) -> None:
        super().close(now)
        if self.tablet:
            self.tablet.close()

    def _prepare(self, planned: PlannedBlock, now: float) -> None:
        """Give the stage an interaction's scenario and avatar as its block begins, behind the instructions."""
        if planned is self._planned or planned.block.kind != "interaction":
            return
        study, self._planned = self._procedure.study, planned
        config = study.behaviour(planned.block, planned.condition)
        self._reporter.broadcaster.publish_update(now, shown_scenario(study.site_with(config, self._site)))
        if self._avatars:
            self._avatars.change_to(config)

    def _blinded_role(self, role: Role) -> Role:
        """Return the stage's role without any mention of personality, or any way to change it."""
        study = self._procedure.study
        buttons = {name for config in study.interactions() for name in study.scenario_of(config).BUTTONS}
        setup = role.setup | {"personalities": [], "study": {"tablet": bool(self.tablet)}}
        return Role(setup, {*role.news, "scenario"} - {"personality"}, stage_actions(ParticipantAction, buttons))

    def _for_participants(self, app: web.Application, port: Port, kind: PageKind) -> web.Application:
        app.router.add_get("/participant/socket", partial(self._join_participant, port, kind))
        app.router.add_get("/participant/clip/{page}/{clip}", self._send_clip)
        return app

    async def _join_stage(self, port: Port, request: web.Request) -> web.WebSocketResponse:
        avatars = self._avatars
        self._stage_role = self._blinded_role(
            stage_role(self._site, avatars.current.avatar if avatars else None, kiosk=self._hosting.kiosk)
        )
        with self._counted("stage", port):
            if avatars is None:
                return await self._show_stage(request, port, None)
            shown = avatars.current
            character = partial(self._pose, shown.resting), partial(self._sound, shown.resting)
            return await self._show_stage(request, port, character, partial(avatars.disconnect_after, shown))

    async def _join_participant(self, port: Port, kind: PageKind, request: web.Request) -> web.WebSocketResponse:
        design = self._procedure.study.design
        setup = design.model_dump(include={"title", "language", "wording"}) | {"longest": MAX_ANSWER_CHARACTERS}
        socket = await self._sockets.accept(request)
        page = self._procedure_page(socket, Role(setup, {"screen"}, actions.PARTICIPANT_ACTIONS), port)
        if kind == "tablet":
            self._reporter.broadcaster.publish_update(port.now(), Pairing("", ""))
        with self._counted(kind, port):
            await self._sockets.converse(socket, page.receive, page.send_news)
        return socket

    async def _join_experimenter(self, port: Port, request: web.Request) -> web.WebSocketResponse:
        procedure = self._procedure
        setup = {
            "title": procedure.study.design.title,
            "kind": procedure.store.kind,
            "wanted": procedure.wanted,
            "balance": slots_to_balance(procedure.study.design),
            "tablet": bool(self.tablet),
        }
        socket = await self._sockets.accept(request)
        page = self._procedure_page(socket, Role(setup, EXPERIMENTER_NEWS, actions.EXPERIMENTER_ACTIONS), port)
        reports = every(PROGRESS_GAP_SECONDS, lambda: self._report_progress(port.now()))
        await self._sockets.converse(socket, page.receive, reports, page.send_news)
        return socket

    @contextmanager
    def _counted(self, kind: PageKind, port: Port) -> Iterator[None]:
        self._count(kind, 1, port)
        try:
            yield
        finally:
            self._count(kind, -1, port)

    def _count(self, kind: PageKind, change: int, port: Port) -> None:
        """Count a page that opens or closes.

        With no stage page open, nobody can see the character, so that is reported like a sensor that failed.
        """
        self._open[kind] += change
        self._refresh_progress()
        if kind == "stage" and self._avatars and (self.serving or not change):
            is_open = self._open[kind] > 0
            port.submit(Status("stage page", is_open, port.now(), "" if is_open else "none is open"))

    def _missing_pages(self) -> Iterator[str]:
        if self._avatars and not self._open["stage"]:
            yield f"No stage is open, so the character cannot be seen. Open {self.url} on its screen."
        if self.tablet and not self._open["tablet"]:
            yield "No tablet is connected. Wake it, or pair it."
        elif not (self._avatars or self.tablet or self._open["participant"]):
            yield f"No page is open for the participant. Open {self.url} on their screen."

    def _procedure_page(self, socket: web.WebSocketResponse, role: Role, port: Port) -> Page:
        def take(action: Any) -> None:
            if not isinstance(action, actions.PairTablet):
                self._procedure.ask(action)
                port.submit()
            elif self.tablet:
                self._reporter.broadcaster.publish_update(port.now(), self.tablet.pairing())

        return _ProcedurePage(socket, role, self._reporter.broadcaster, port, take)

    async def _send_clip(self, request: web.Request) -> web.FileResponse:
        """Send a clip, addressed by page and side, because its file name would reveal the condition."""
        procedure = self._procedure
        trial = procedure.session.stop.trial if procedure.session else None
        for number, clip in enumerate(trial.clips if trial else ()):
            if request.path == clip_address(procedure.page, number):
                file = procedure.study.clip_file(clip)
                return web.FileResponse(file, headers={"Content-Type": VIDEO_TYPES[file.suffix.lower()]})
        raise web.HTTPNotFound

    def _refresh_progress(self) -> None:
        self._progress_revision = -1

    def _report_progress(self, now: float) -> None:
        self._reporter.report_health(now)
        if self._progress_revision != self._procedure.revision:
            self._progress_revision = self._procedure.revision
            self._reporter.broadcaster.publish_update(now, progress(self._procedure, self._missing_pages()))

    def _pose(self, resting: StageRealizer, now: float, lip_delay: float) -> bytes:
        if self._markers:
            self._markers.note_pose(now)
        stage, own_time = self._showing(resting, now)
        return stage.pose(own_time, lip_delay).frame_bytes(0)

    def _sound(self, resting: StageRealizer, now: float) -> tuple[Soundtrack, float]:
        stage, own_time = self._showing(resting, now)
        return stage.sound, own_time

    def _showing(self, resting: StageRealizer, now: float) -> tuple[StageRealizer, float]:
        """Return the realizer that the stage shows, and the time on its clock."""
        interaction = self._procedure.interaction
        return (interaction.stage, interaction.own_time(now)) if interaction and interaction.stage else (resting, now)


class _ProcedurePage(Page):
    """Its actions are for the procedure, and are no input of any engine."""

    def __init__(
        self, socket: web.WebSocketResponse, role: Role, broadcaster: Broadcast, port: Port, take: Callable[[Any], None]
    ) -> None:
        super().__init__(socket, role, broadcaster, port)
        self._take = take

    def act(self, action: Any) -> None:
        self._take(action)
