"""Gives staff an installation's health, daily figures and privacy sign, locally or remotely."""

from typing import TYPE_CHECKING

from realact.app.monitoring.monitor import SiteMonitor
from realact.runtime.ports import Link, Observer, Port
from realact.site.loading import Site

if TYPE_CHECKING:
    from realact.web.server import Pages

__all__ = ["SiteMonitor", "open_monitoring"]


def open_monitoring(site: Site, pages: "Pages | None", staff: SiteMonitor) -> list[Observer]:
    """Add the health page to `pages`. The monitor outlasts the pages, and is run by the caller."""
    return [_MonitorAttachment(staff, site, pages)]


class _MonitorAttachment(Link):
    """Gives the monitor its site only once the pages are open, since until then an edit may still be refused."""

    def __init__(self, staff: SiteMonitor, site: Site, pages: "Pages | None") -> None:
        self._staff, self._site, self._pages = staff, site, pages
        if pages:
            from realact.app.monitoring.routes import monitoring_routes

            pages.routes += monitoring_routes(staff)

    async def open(self) -> None:
        pages, config = self._pages, self._site.config
        self._staff.counting.scenario = self._site.scenario
        self._staff.attend(config, pages.drawing if pages and config.has_stage else None)
        if pages:
            from realact.web.stage_pages import announce

            announce(f"Health:  {pages.url}health")

    async def run(self, port: Port) -> None:
        pass
