"""Builds the parts that `--kiosk` adds to a run, and the watchdog that any run under a service has."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from realact.app.watchdog import open_watchdog
from realact.runtime.ports import Observer
from realact.site.loading import Site

if TYPE_CHECKING:
    from realact.web.stage_pages import StagePages


def open_kiosk(site: Site, pages: "Callable[[], StagePages | None]", *, kiosk: bool, browser: bool) -> list[Observer]:
    """Build the watchdog, the sleep blocker and the browser supervisor, as far as this run needs them.

    `pages` returns the current pages. There are none if another program draws the character.
    """

    def is_showing(now: float) -> bool:
        present = pages()
        return not kiosk or (present.drawing(now) if present else not site.config.has_stage)

    parts: list[Observer] = [*open_watchdog(is_showing)]
    if not kiosk:
        return parts
    from realact.web.listening import has_desktop

    # Whoever opens the stage themselves, or has another program draw, still needs the screen to stay on.
    if browser or has_desktop():
        from realact.app.kiosk.keep_awake import KeepAwake

        parts.append(KeepAwake())
    if browser:
        from realact.app.kiosk.browser_supervisor import BrowserSupervisor

        parts.append(BrowserSupervisor(site.config.kiosk, pages))
    return parts
