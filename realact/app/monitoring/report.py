"""Builds the health report, which the health page shows, /health.json returns and the broker is sent."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from realact import __version__
from realact.app.monitoring.checks import HealthCheck
from realact.app.monitoring.counting import ActivityCounter
from realact.app.monitoring.figures import NOTHING
from realact.app.monitoring.parts import expected_parts, part_named
from realact.site.loading import SiteConfig

FORMAT = "realact-health-1"
RECENT_DAYS = 14
Row = dict[str, int | str]


@dataclass(frozen=True, slots=True)
class HealthEvent:
    """A change in a part's status, as the health report lists it."""

    time: str
    part: str
    says: str
    detail: str


@dataclass(frozen=True, slots=True, kw_only=True)
class Report:
    """An installation's health report. `days` are those before today, and like `events` they come newest first."""

    format: str = FORMAT
    site: str
    state: Literal["ok", "attention", "problem"]
    headline: str
    open: bool
    time: str
    uptime_seconds: int
    version: str = __version__
    checks: list[HealthCheck]
    today: Row
    days: list[Row]
    events: list[HealthEvent]

    @property
    def gist(self) -> object:
        """A value that differs between two reports if the site opened or closed, or a part's state changed."""
        return self.open, [(check.part, check.state) for check in self.checks]


def write_report(
    config: SiteConfig, counting: ActivityCounter, checks: list[HealthCheck], now: float, moment: datetime
) -> Report:
    days, today, expected = counting.ledger.days(), moment.date(), expected_parts(config)
    recent = [today - timedelta(days=back) for back in range(RECENT_DAYS + 1)]
    rows: list[Row] = [
        {"date": day.isoformat(), **days.get(day, NOTHING).row()} for day in recent if day in days or day == today
    ]
    events = []
    for change in counting.troubles.changes:
        part = part_named(change.part, expected)
        good, bad = ("changed", "change refused") if part.kind == "settings" else ("working again", "stopped working")
        if change.finding and not change.finding.fault:
            good, bad = "in order again", "needs a look"
        says = f"{change.finding.title if change.finding else part.title}: {good if change.working else bad}"
        events.append(HealthEvent(_written(change.when), change.part, says, "" if change.working else change.detail))
    state, headline = _verdict(checks, is_open=counting.is_open)
    return Report(
        site=config.staff.site_name,
        state=state,
        headline=headline,
        open=counting.is_open,
        time=_written(moment),
        uptime_seconds=round(now),
        checks=checks,
        today=rows[0],
        days=rows[1:],
        events=events,
    )


def _verdict(checks: list[HealthCheck], *, is_open: bool) -> tuple[Literal["ok", "attention", "problem"], str]:
    if broken := [check.title for check in checks if check.state == "problem"]:
        return "problem", f"Not working: {', '.join(broken)}"
    if doubtful := [check.title for check in checks if check.state == "attention"]:
        return "attention", f"The show goes on, but please check: {', '.join(doubtful)}"
    if not is_open:
        return "ok", "Closed for now. All is well"
    return "ok", "Starting up" if any(check.state == "resting" for check in checks) else "All is well"


def _written(moment: datetime) -> str:
    return moment.astimezone().isoformat(timespec="seconds")
