"""What staff see of an installation: its health, its daily figures and its privacy sign, here or from afar."""

from typing import TYPE_CHECKING

from realact.app.monitoring.monitor import Staff
from realact.messages.ports import Link, Observer, Port
from realact.site.loading import Site

if TYPE_CHECKING:
    from realact.web.server import Pages

__all__ = ["Staff", "open_staff"]


def open_staff(site: Site, pages: "Pages | None", staff: Staff) -> list[Observer]:
    """Puts the health page among `pages`. `staff` outlasts them, and is run by the caller."""
    return [_Desk(staff, site, pages)]


class _Desk(Link):
    """Hands the site over only once its pages are open, since until then an edit may still be refused."""

    def __init__(self, staff: Staff, site: Site, pages: "Pages | None") -> None:
        self._staff, self._config, self._pages = staff, site.config, pages
        if pages:
            from realact.app.monitoring.routes import staff_routes

            pages.routes += staff_routes(staff)

    async def open(self) -> None:
        pages = self._pages
        self._staff.attend(self._config, pages.drawing if pages and self._config.has_stage else None)
        if pages:
            from realact.web.stage_pages import announce

            announce(f"Health:  {pages.url}health")

    async def run(self, port: Port) -> None:
        pass
