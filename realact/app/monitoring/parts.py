"""Describes a site's parts for its staff: what each is called, and what to do when it fails."""

from dataclasses import dataclass
from typing import Literal

from realact.realizers.settings import LOCAL
from realact.sensors.settings import SensorSettings
from realact.site.loading import SiteConfig

Kind = Literal["sensor", "link", "screen", "disk", "settings", "reports", "visitors", "other"]
CALL = "If that does not help, tell your technician what this page says."
RESTART = f"Wait a minute, as it tries again by itself. Then restart the computer. {CALL}"
_PLUG = f"Check that it is plugged in and that no other program is using it. It restarts by itself. {CALL}"
_NETWORK = f"Check that the other computer is on and its program is running, and check the network cable. {CALL}"
_DISK = "The show goes on. Ask your technician to free some space, or to check that the folder can be written to."
_SUMMARY = f"If a spreadsheet has the file open, or RealAct runs twice, close that. {_DISK}"
_SLEEP = "Switch off sleep and the screen saver in the computer's settings."
_EDIT = "Undo or correct the last change and save again. Until then, it will not start after a restart."
_BROKER = f"The show goes on. Check the network cable. {CALL}"


@dataclass(frozen=True, slots=True)
class SitePart:
    """A part's title and remedy for staff. `name` is as in a Status. Visitors notice if a `vital` part fails."""

    name: str
    kind: Kind
    title: str
    remedy: str
    vital: bool = True


NAMED = {
    part.name: part
    for part in (
        SitePart(
            "browser", "screen", "Screen", f"Bring the character's window to the front, if it is hidden. {RESTART}"
        ),
        SitePart("display", "screen", "The right screen", f"Check that the screen is on and its cable is in. {CALL}"),
        SitePart("sleep", "screen", "Staying awake", _SLEEP, vital=False),
        SitePart("opening", "other", "Starting up", RESTART),
        SitePart("config", "settings", "Settings", _EDIT, vital=False),
        SitePart("recordings", "disk", "Recordings", _DISK, vital=False),
        SitePart("log", "disk", "Log", _DISK, vital=False),
        SitePart("summary", "disk", "Daily summary", _SUMMARY, vital=False),
        SitePart("reports", "reports", "Reports to the broker", _BROKER, vital=False),
    )
}


def expected_parts(config: SiteConfig) -> list[SitePart]:
    """Return the parts that the site's settings ask for."""
    sensors = [_sensor(each) for each in config.sensors if each.where.kind != "none"]
    links = [
        SitePart(each.address, "link", f"Link to {each.address}", _NETWORK)
        for each in config.realizers
        if each.kind not in LOCAL
    ]
    asked = {
        "recordings": config.storage.recordings,
        "log": config.storage.logs,
        "summary": config.staff.summary,
        "reports": config.staff.mqtt,
        "config": True,
    }
    return [*sensors, *links, *(NAMED[name] for name, wanted in asked.items() if wanted)]


def part_named(name: str, expected: list[SitePart]) -> SitePart:
    found = next((part for part in expected if part.name == name), NAMED.get(name))
    return found or SitePart(name, "other", name, RESTART)


def _sensor(settings: SensorSettings) -> SitePart:
    where = settings.where
    if where.network:
        return SitePart(settings.name, "sensor", f"{where.descriptor.title} at {settings.name}", _NETWORK)
    if where.is_stand_in:
        return SitePart(settings.name, "other", f"Test input ({settings.name})", CALL)
    title = where.descriptor.title + (f" {where.number}" if where.number else "")
    return SitePart(settings.name, "sensor", title, _PLUG)
