"""Keeps a live run in step with its site: with edits to its files, and with its opening hours.

The parts around the engine come in sections, each built from some of the site's settings. When those change,
the section is closed and built anew, and the others are left alone. An edit that cannot be read, or whose
sections do not open, is refused, and the site stays as it was.
"""

import asyncio
import math
from collections.abc import Callable, Sequence
from contextlib import nullcontext
from dataclasses import dataclass, field
from datetime import datetime
from pathlib import Path

from realact.app.file_watcher import FileWatcher
from realact.base.errors import InputError, RunError
from realact.base.settings import read_text
from realact.bml.sent import SentBlock
from realact.engine.core import Engine
from realact.messages.inputs import Hours, Status
from realact.messages.outputs import Output, Phase
from realact.messages.world import World
from realact.realizers.current_state import CurrentState
from realact.runtime.host import Host
from realact.runtime.ports import Link, Observer, Port, Step
from realact.site.loading import Site
from realact.site.statuses import Statuses

LOOK_SECONDS = 0.25
RETRY_SECONDS = 5.0
LAST_VISIT_SECONDS = 300.0
"""How long after closing time a visit may go on."""
BETWEEN_VISITS = ("attract", "notice", "farewell", "closed")
"""The phases in which an edited script takes over."""
FAILURES = InputError, RunError, OSError


@dataclass(frozen=True)
class Section:
    """A set of parts that is rebuilt when its `settings` change. `build` is given the engine's time."""

    settings: object
    build: Callable[[float], Sequence[Observer]] = field(compare=False)


@dataclass(frozen=True)
class SectionGroup:
    """The sections of one kind. If it `records`, it must miss no step, so the engine waits while it is replaced."""

    name: str
    sections: Sequence[Section]
    records: bool = False


Plan = Callable[[Site, bool], list[SectionGroup]]
"""What runs at a site while it is open or closed, in the order in which an edit is tried."""


class HotReload(Link):
    """A link that rebuilds a run's parts when the site is edited, opens or closes.

    Call `build`, then run it together with its `parts`. `load` reads the site again from `file`.
    """

    def __init__(self, engine: Engine, plan: Plan, file: Path | None, load: Callable[[], Site]) -> None:
        self._engine, self._plan, self._file, self._load = engine, plan, file, load
        self._running: dict[str, list[tuple[Section, Sequence[Observer]]]] = {}
        self._bearing = CurrentState()
        self._due_to_close = self._retry_at = math.inf
        self._is_failing = self._script_waits = False

    def build(self, site: Site) -> None:
        self._site, self._edits = site, FileWatcher(self._file, site)
        self._statuses = Statuses().under(site.config)
        self._is_open = site.config.hours.is_open(datetime.now())
        for group in self._plan(site, self._is_open):
            self._running[group.name] = [(section, section.build(0.0)) for section in group.sections]

    @property
    def parts(self) -> list[Observer]:
        return [part for name in self._running for part in self.parts_of(name)]

    def parts_of(self, name: str) -> list[Observer]:
        return [part for _, parts in self._running.get(name, ()) for part in parts]

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            if isinstance(output, Status):
                self._statuses = self._statuses.after(output)
            elif isinstance(output, SentBlock):
                self._bearing.note(output, step.t)

    async def run(self, port: Port) -> None:
        assert isinstance(port, Host), "a show runs in real time"
        if not self._is_open:
            port.submit(Hours(open=False, time=port.now()))
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            if self._should_open_or_close(port.now()):
                self._is_open = not self._is_open
                port.submit(Hours(self._is_open, port.now()))
                self._retry_at = 0.0
            if port.now() >= self._retry_at:
                await self._open_what_is_due(port)
            if self._edits.have_settled() or (self._script_waits and not self._is_mid_visit()):
                await self._take_edit(port)

    def _present(self, site: Site, now: float) -> list[Output]:
        """Give what a part of `site` has missed if it joins now."""
        statuses = self._statuses.under(site.config).latest
        return [*self._engine.standing(), *statuses, *filter(None, [self._bearing.block("present0", now)])]

    def _should_open_or_close(self, now: float) -> bool:
        """Return whether the site should open or close now. The wall clock is read afresh each time, so it may jump."""
        should_be_open = self._site.config.hours.is_open(datetime.now())
        if should_be_open or not self._is_open:
            self._due_to_close = math.inf
            return should_be_open != self._is_open
        self._due_to_close = min(self._due_to_close, now + LAST_VISIT_SECONDS)
        has_visitor = any(isinstance(each, World) and each.partner for each in self._engine.standing())
        return now >= self._due_to_close or not has_visitor

    def _is_mid_visit(self) -> bool:
        return any(isinstance(each, Phase) and each.phase not in BETWEEN_VISITS for each in self._engine.standing())

    async def _take_edit(self, host: Host) -> None:
        before, self._script_waits = self._site, False
        try:
            site = await asyncio.to_thread(self._load)
            self._edits.follow(site)
            if self._file and not read_text(self._file).strip():
                raise InputError(f"{self._file}: it is empty, as after a save that failed.")
            if site.own_scenario and site.config.scenario != before.config.scenario:
                raise InputError(f"{self._file}: another Python scenario needs a restart.")
            site = site.with_code_of(before)
            # The whole edit waits, since the script under way may need what it removes.
            if before.config.script not in (None, site.config.script) and self._is_mid_visit():
                self._script_waits = True
                host.submit(Status("config", True, host.now(), "The edit applies at the next visit."))
                return
            for old, group in zip(self._plan(before, self._is_open), self._plan(site, self._is_open), strict=True):
                if group.records:
                    self._tell_engine(site, host)
                # What was failing to open already is no fault of the edit.
                if group != old and (failures := await self._replace(host, site, group)):
                    raise failures[0]
            self._tell_engine(site, host)
        except Exception as error:  # Were an edit to end the run, its service would start it on that same edit.
            self._tell_engine(before, host)
            self._retry_at = 0.0
            refusal = f"The edit was refused, and the old settings stay. {error}"
            host.submit(Status("config", False, host.now(), refusal))
        else:
            host.submit(Status("config", True, host.now(), "The edit was applied."))

    def _tell_engine(self, site: Site, host: Host) -> None:
        if (site.config, site.gesture_files) != (self._site.config, self._site.gesture_files):
            self._site, self._statuses = site, self._statuses.under(site.config)
            host.submit(site.as_input(host.now()))

    async def _open_what_is_due(self, host: Host) -> None:
        """Start and stop sections to match the plan. Nobody is there to fix a failure, so it is retried for ever."""
        plan = self._plan(self._site, self._is_open)
        failures = [failure for group in plan for failure in await self._replace(host, self._site, group)]
        self._retry_at = host.now() + RETRY_SECONDS if failures else math.inf
        if self._is_failing != bool(failures):
            self._is_failing = bool(failures)
            host.submit(Status("opening", not failures, host.now(), " ".join(map(str, failures))))

    async def _replace(self, host: Host, site: Site, group: SectionGroup) -> list[Exception]:
        """Replace a group's changed sections, and return the failures.

        The old sections stop before the new ones start, which may need their ports and devices.
        """
        running, failures = self._running[group.name], list[Exception]()
        with host.paused() if group.records else nullcontext():
            try:
                kept = [section for section, _ in running]
                new = [(section, section.build(host.now())) for section in group.sections if section not in kept]
            except FAILURES as error:
                return [error]
            for section, parts in list(running):
                if section not in group.sections:
                    running.remove((section, parts))
                    await host.stop(parts)
            for section, parts in new:
                try:
                    await host.start(parts, () if group.records else self._present(site, host.now()))
                except FAILURES as error:
                    failures.append(error)
                else:
                    running.append((section, parts))
        return failures
