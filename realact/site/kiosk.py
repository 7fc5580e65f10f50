"""The [kiosk] table."""

from pydantic import Field, field_validator

from realact.base.settings import Settings

# A second value would cut the browser off from its keeper, or hand the page to a browser that is already open.
OWN_FLAGS = ("--user-data-dir", "--remote-debugging-pipe", "--remote-debugging-io-pipes")


class KioskSettings(Settings):
    """The kiosk browser's settings.

    Displays count from 1, left to right; without one it is the main display. Times are in seconds.

    The browser is replaced after `patience` without a frame. It is also replaced between visitors, once it has
    grown by `leak_mb` or run for `renew_hours`. It comes to the front after `uncover_after` behind another window.
    """

    display: int | None = Field(None, ge=1, le=64)
    flags: tuple[str, ...] = Field((), max_length=100)
    patience: float = Field(8.0, ge=2, le=60)
    leak_mb: float = Field(1000.0, ge=50)
    renew_hours: float = Field(24.0, gt=0)
    uncover_after: float = Field(300.0, ge=0)

    @field_validator("flags")
    @classmethod
    def _only_switches(cls, flags: tuple[str, ...]) -> tuple[str, ...]:
        for flag in flags:
            if not flag.startswith("--") or not flag.isprintable():
                raise ValueError(f"{flag!r} is not a browser's flag; write one such as --force-device-scale-factor=1.")
            if flag.partition("=")[0] in OWN_FLAGS:
                raise ValueError(f"RealAct sets {flag.partition('=')[0]} itself; remove it.")
        return flags
