"""Judges each part of an installation, in plain words."""

import shutil
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Literal

from realact.app.monitoring.counting import ActivityCounter
from realact.app.monitoring.part_status import LatestStatus
from realact.app.monitoring.parts import NAMED, Kind, SitePart, expected_parts, part_named
from realact.app.monitoring.senders import Silence
from realact.base.disk import MB
from realact.recording.expiry import Holding
from realact.site.loading import SiteConfig

State = Literal["ok", "resting", "attention", "problem"]
STARTING_SECONDS = 30.0
QUIET_SECONDS = 3 * 3600.0
DISK = SitePart("disk", "disk", "Disk space", "The show goes on. Ask your technician to free some space.", vital=False)
RETENTION = SitePart(
    "retention",
    "disk",
    "Deleting old files",
    "Check the computer's date. If it is right, ask your technician to delete them. Until then the privacy sign is "
    "not true.",
    vital=False,
)
IDLE_SENDER = "If it is only idle, have it send a status every few seconds, or raise staff.silence_seconds."
VISITORS = SitePart(
    "visitors",
    "visitors",
    "Noticing visitors",
    "If people have come by, check that nothing covers the camera and that it still points at them.",
    vital=False,
)


@dataclass(frozen=True, slots=True)
class HealthCheck:
    """The result of checking one part.

    `says` and `remedy` are for staff. `detail` is the part's own message, for a technician.
    """

    part: str
    kind: Kind
    title: str
    state: State
    says: str
    remedy: str = ""
    detail: str = ""


def check_all(
    config: SiteConfig,
    counting: ActivityCounter,
    now: float,
    *,
    drawing: bool | None,
    free_bytes: int | None,
    silences: Mapping[str, Silence],
    holdings: Sequence[Holding],
) -> list[HealthCheck]:
    """Check every part of the site, and return the results in display order.

    `drawing` is None for a site without a stage, and `free_bytes` until the disk has answered.
    """
    words, expected = counting.troubles.words, expected_parts(config)
    checks: list[HealthCheck] = []
    for part in [*expected, *(part_named(name, expected) for name in words)]:
        if all(part.name != check.part for check in checks) and not (part.name == "browser" and drawing is not None):
            check = _check(part, words.get(part.name), counting, now)
            if part.kind == "sensor" and check.state == "ok" and part.name in silences:
                check = _sender(part, check, silences[part.name], config.staff.silence_seconds)
            checks.append(check)
    if drawing is not None:
        checks.append(_screen(words.get("browser"), counting, now, drawing=drawing))
    if free_bytes is not None:
        checks.append(_disk(free_bytes, config.storage.min_free_mb * MB))
    if holdings:
        checks.append(_retention(holdings))
    checks.append(_visitors(counting))
    order = ("screen", "sensor", "visitors", "link", "other", "settings", "disk", "reports")
    return sorted(checks, key=lambda check: order.index(check.kind))


def least_free_bytes(config: SiteConfig) -> int:
    """Return the free bytes on the fullest disk that the site writes to. May block, and raises OSError."""
    named = (config.storage.recordings, config.storage.logs, config.staff.summary)
    places = [path.absolute() for path in named if path] or [Path.cwd()]
    return min(shutil.disk_usage(next(filter(Path.is_dir, (path, *path.parents)), path)).free for path in places)


def spoken(seconds: float) -> str:
    """Return a duration in words, in the largest unit of which there are at least two."""
    for unit, length in ("days", 86400), ("hours", 3600), ("minutes", 60), ("seconds", 1):
        if seconds >= 2 * length:
            return f"{int(seconds // length)} {unit}"
    return "a moment"


def _check(part: SitePart, word: LatestStatus | None, counting: ActivityCounter, now: float) -> HealthCheck:
    if part.kind == "sensor" and not counting.is_open:
        return _found(part, "resting", "Switched off until opening time.")
    if part.kind == "settings":
        if word and not word.working:
            return _failing(
                part, "The last change was refused, so the settings from before it are in use.", word.detail
            )
        return _found(part, "ok", "The last change was applied." if word else "Unchanged since the start.")
    if word is None and part.kind not in ("sensor", "link", "reports"):
        return _working(part)
    if word is None:
        return _found(part, "resting", "Starting.") if _may_be_starting(counting, now) else _failing(part, "No answer.")
    if not word.working:
        return _failing(part, f"Not working for {spoken(now - word.since)}.", word.detail)
    file = counting.ledger.file
    if part.name == "summary" and file and file.path != file.named:
        why = f"{file.named.name} is not as RealAct wrote it, so it is left alone. Earlier days may be only there."
        return _found(part, "ok", f"Saved in {file.path.name}. {why}")
    return _working(part, word.detail)


def _sender(part: SitePart, connected: HealthCheck, silence: Silence, patience: float) -> HealthCheck:
    """Judge a network sensor whose own end of the connection works."""
    if silence.seconds < patience:
        if silence.ever_heard or silence.seconds >= STARTING_SECONDS:
            return connected
        return replace(connected, state="resting", says="Waiting for its first message.")
    says = f"Nothing has been received for {spoken(silence.seconds)}."
    if silence.streams:
        return _failing(part, says, connected.detail)
    return _failing(replace(part, vital=False), says, " ".join(filter(None, [IDLE_SENDER, connected.detail])))


def _retention(holdings: Sequence[Holding]) -> HealthCheck:
    late = [each for each in holdings if each.overdue]
    if not late:
        return _found(RETENTION, "ok", "No stored file is older than the privacy sign says.")
    count = sum(each.overdue for each in late)
    says = f"{count} stored {'file is' if count == 1 else 'files are'} older than the privacy sign promises."
    places = "; ".join(f"{each.overdue} {each.suffix} in {each.folder}, past {each.keep_days:g} days" for each in late)
    why = "They cannot be deleted, were not made in that folder, or the clock has jumped."
    return _failing(RETENTION, says, f"{places}. {why}")


def _may_be_starting(counting: ActivityCounter, now: float) -> bool:
    return now - counting.parts_started_at < STARTING_SECONDS


def _screen(word: LatestStatus | None, counting: ActivityCounter, now: float, *, drawing: bool) -> HealthCheck:
    part = NAMED["browser"]
    if word and not word.working:
        return _failing(part, f"The character has not been shown for {spoken(now - word.since)}.", word.detail)
    if drawing:
        return _found(part, "ok", "The character is being shown.")
    if _may_be_starting(counting, now):
        return _found(part, "resting", "Starting.")
    return _failing(
        part, "No screen is showing the character.", "No stage page is drawing. A hidden tab draws nothing."
    )


def _disk(free: int, floor: float) -> HealthCheck:
    amount = f"{free / 1e9:.1f} GB" if free >= 1e9 else f"{free // MB} MB"
    if free <= max(2 * floor, 100 * MB):
        return _failing(DISK, f"Nearly full: {amount} free.")
    return _found(DISK, "ok", f"{amount} free.")


def _visitors(counting: ActivityCounter) -> HealthCheck:
    if not counting.is_open:
        return _found(VISITORS, "resting", "Closed. The character heeds nobody until opening time.")
    if counting.rehearsing:
        return _found(VISITORS, "ok", "A test input stands in for visitors, so nothing counts in the day's figures.")
    if counting.visit:
        return _found(VISITORS, "ok", "A visitor is there now.")
    if counting.quiet_seconds < 120:
        return _found(VISITORS, "ok", "Waiting for a visitor.")
    says = f"Nobody has been there for {spoken(counting.quiet_seconds)}."
    return _failing(VISITORS, says) if counting.quiet_seconds >= QUIET_SECONDS else _found(VISITORS, "ok", says)


def _working(part: SitePart, detail: str = "") -> HealthCheck:
    return HealthCheck(part.name, part.kind, part.title, "ok", "Working.", detail=detail)


def _found(part: SitePart, state: State, says: str) -> HealthCheck:
    return HealthCheck(part.name, part.kind, part.title, state, says)


def _failing(part: SitePart, says: str, detail: str = "") -> HealthCheck:
    return HealthCheck(
        part.name, part.kind, part.title, "problem" if part.vital else "attention", says, part.remedy, detail
    )
