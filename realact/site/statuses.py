"""Keeps track of how each part of a site is doing, across edits to the site."""

from dataclasses import dataclass, replace
from typing import Self

from realact.messages.inputs import Status
from realact.realizers.settings import LOCAL
from realact.site.loading import SiteConfig


@dataclass(frozen=True, slots=True)
class Statuses:
    """Each part's `latest` status, and the names of the `sensors` and other `links` that the site asks for."""

    sensors: tuple[str, ...] = ()
    links: tuple[str, ...] = ()
    latest: tuple[Status, ...] = ()

    def under(self, config: SiteConfig) -> Self:
        """Return these statuses for a site's new settings, without the sensors and links that it no longer names."""
        sensors = tuple(each.name for each in config.sensors if each.where.kind != "none")
        links = tuple(each.address for each in config.realizers if each.kind not in LOCAL)
        links += ("hearing",) if config.hearing.enabled else ()
        removed = {*self.sensors, *self.links} - {*sensors, *links}
        latest = tuple(status for status in self.latest if status.part not in removed)
        return replace(self, sensors=sensors, links=links, latest=latest)

    def after(self, status: Status) -> Self:
        return replace(self, latest=(*(each for each in self.latest if each.part != status.part), status))
