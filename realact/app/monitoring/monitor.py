"""Counts, saves and reports a site's figures. One SiteMonitor lasts the whole run, across all edits."""

import asyncio
import errno
import math
import sys
from collections.abc import Callable
from contextlib import suppress
from datetime import datetime
from functools import partial
from pathlib import Path

from realact.app.monitoring.checks import HealthCheck, check_all, least_free_bytes
from realact.app.monitoring.counting import ActivityCounter, Clock
from realact.app.monitoring.part_status import Problem
from realact.app.monitoring.parts import expected_parts
from realact.app.monitoring.privacy import Sign, privacy_sign
from realact.app.monitoring.report import Report, write_report
from realact.app.monitoring.senders import Senders
from realact.messages.inputs import Hours, Reconfigure
from realact.messages.sensing import Frame
from realact.recording.expiry import Holding, Retention
from realact.runtime.ports import Link, Port, Step
from realact.runtime.transport import StatusReporter
from realact.site.loading import SiteConfig

LOOK_SECONDS = 0.5
# What is counted is saved at the next look. Time that passes is saved this often, and a failed save retried.
BUSY_SAVE_SECONDS = 5.0
IDLE_SAVE_SECONDS = 60.0
DISK_SECONDS = 5.0
CHECK_SECONDS = 1.0

Drawing = Callable[[float], bool]


class SiteMonitor(Link):
    """A link that keeps a site's daily figures and reports its health.

    Call `attend` before it runs. `own_files` says that the run has --record or --trace.
    """

    config: SiteConfig
    _port: Port

    def __init__(self, site_file: Path | None = None, *, own_files: bool = False, clock: Clock = datetime.now) -> None:
        from realact.app.monitoring.metrics import Metrics

        self.counting, self._metrics = ActivityCounter(clock), Metrics()
        self._own_files, self._clock = own_files, clock
        self.senders, self._retention = Senders(), Retention(site_file)
        self._holdings: list[Holding] = []
        self._drawing: Drawing | None = None
        self._free_bytes: int | None = None
        self._expected: set[str] = set()

    def attend(self, config: SiteConfig, drawing: Drawing | None) -> None:
        """Monitor this site from now on. `drawing` tells whether its stage is being shown."""
        self.config, self._drawing = config, drawing
        self.counting.rehearsing = any(each.where.is_stand_in for each in config.sensors)
        self.counting.ledger.keep_in(config.staff.summary, config.staff.separator)
        before, self._expected = self._expected, {part.name for part in expected_parts(config)}
        self.counting.troubles.forget((before - self._expected).__contains__)

    def observe(self, step: Step) -> None:
        self.counting.observe(step)
        self._metrics.observe(step)
        for message in step.inputs:
            if isinstance(message, Frame):
                self.senders.note(message)
            elif isinstance(message, Reconfigure):
                self.attend(SiteConfig.from_table(message.config, "the edited config"), self._drawing)
            elif isinstance(message, Hours) and not message.open:
                sensors = {part.name for part in expected_parts(self.config) if part.kind == "sensor"}
                self.counting.troubles.forget(sensors.__contains__)

    async def run(self, port: Port) -> None:
        self._port = port
        async with asyncio.TaskGroup() as tasks:
            for work in (
                self._keep_saving,
                self._watch_disk,
                self._watch_old_files,
                self._keep_checking,
                self._keep_reporting,
            ):
                tasks.create_task(work())

    def close(self, now: float) -> None:
        self.counting.close(now)
        try:
            if self.counting.events:
                self.counting.ledger.save()
        except OSError as error:
            with suppress(OSError):
                print(f"realact: {self._cannot_save(error)}, so this run's latest figures are lost.", file=sys.stderr)
        finally:
            self.counting.ledger.close()

    def report(self) -> Report:
        now = self._port.now()
        return write_report(self.config, self.counting, self._check(now), now, self._clock())

    def metrics(self) -> bytes:
        return self._metrics.exposition(self.config, self.report(), self.counting.ledger.total, self._free_bytes)

    def sign(self) -> Sign:
        return privacy_sign(
            self.config, own_files=self._own_files, holdings=self._holdings, own_scenario=self.counting.scenario
        )

    def _check(self, now: float) -> list[HealthCheck]:
        """Judge every part, and enter what is found in the events and the day's faults, so that all three agree."""
        checks = check_all(
            self.config,
            self.counting,
            now,
            drawing=self._drawing(now) if self._drawing else None,
            free_bytes=self._free_bytes,
            silences=self.senders.silences(now),
            holdings=self._holdings,
        )
        self.counting.note_findings(
            {
                each.part: None if each.state == "ok" else Problem(each.title, each.says, each.state == "problem")
                for each in checks
                if each.state != "resting"
            }
        )
        return checks

    async def _keep_checking(self) -> None:
        while True:
            await asyncio.sleep(CHECK_SECONDS)
            self._check(self._port.now())

    async def _watch_old_files(self) -> None:
        """A file counts as overdue only at a second look, by when rotation has had its turn to delete it."""
        late: set[tuple[Path, str]] = set()
        while True:
            found = await asyncio.to_thread(self._retention.enforce, self.config.storage)
            self._holdings = [
                each if (each.folder, each.suffix) in late else each._replace(overdue=0) for each in found
            ]
            late = {(each.folder, each.suffix) for each in found if each.overdue}
            await asyncio.sleep(DISK_SECONDS)

    async def _keep_saving(self) -> None:
        counting, health = self.counting, StatusReporter("summary", self._port)
        saved, due, failing = None, -math.inf, False
        while True:
            await asyncio.sleep(LOOK_SECONDS)
            file, now = counting.ledger.file, self._port.now()
            if file is None:
                health = StatusReporter("summary", self._port)
            elif now >= due or ((file, counting.events) != saved and not failing):
                saved = file, counting.events
                try:
                    await asyncio.to_thread(counting.ledger.save)
                except OSError as error:
                    failing = True
                    fate = "this run adds nothing" if error.errno == errno.EBUSY else "the figures wait in memory"
                    health.report(False, f"{self._cannot_save(error)}; {fate}")
                else:
                    if failing:
                        health.report(True)
                    failing = False
                due = now + (BUSY_SAVE_SECONDS if failing or counting.visit else IDLE_SAVE_SECONDS)

    async def _watch_disk(self) -> None:
        while True:
            try:
                self._free_bytes = await asyncio.to_thread(least_free_bytes, self.config)
            except OSError:
                self._free_bytes = None
            await asyncio.sleep(DISK_SECONDS)

    async def _keep_reporting(self) -> None:
        """Report to the broker, reconnecting after an edit only if that changes the report settings."""
        while True:
            staff = self.config.staff
            changed = partial(self._until_reports_differ, self._reports())
            if staff.broker is None:
                await changed()
                continue
            from realact.app.monitoring.broker import BrokerReports

            reports = BrokerReports(staff.broker, staff.site_name, staff.report_seconds, self.report, self._port)
            async with asyncio.TaskGroup() as tasks:
                reporting = tasks.create_task(reports.run())
                await changed()
                reporting.cancel()

    async def _until_reports_differ(self, reports: object) -> None:
        while self._reports() == reports:  # noqa: ASYNC110 (an edit is rare, and may wait for the next look)
            await asyncio.sleep(LOOK_SECONDS)

    def _reports(self) -> object:
        staff = self.config.staff
        return staff.mqtt, staff.name, staff.report_seconds

    def _cannot_save(self, error: OSError) -> str:
        return f"{self.config.staff.summary}: {error.strerror or error}"
