"""Builds the parts of `realact run`, in sections that an edit or the opening hours can replace one by one."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

from realact.app import build
from realact.app.hearing import open_hearing
from realact.app.hot_reload import HotReload, Section, SectionGroup
from realact.app.kiosk.parts import open_kiosk
from realact.app.late_sensors import retry_until_open
from realact.app.monitoring import SiteMonitor, open_monitoring
from realact.app.monitoring.senders import NetworkSensor
from realact.app.voice import open_live_voice, tell_once, voice_settings, why_silent
from realact.realizers.settings import LOCAL, RealizerSettings
from realact.recording.rotation import open_storage
from realact.runtime.ports import Observer
from realact.sensors.settings import SensorSettings
from realact.site.loading import Site

if TYPE_CHECKING:
    from realact.realizers.stage import StageRealizer
    from realact.web.server import Pages

# The pages show something of every other table.
NOT_ON_THE_PAGES = {"character", "emotion", "fuzzy", "game", "mimicry", "kiosk"}


class LiveSite:
    """The engine of a live run, and the parts around it.

    `load` reads the site again from `file`. The keywords are `run`'s flags; `own_files` is --record or --trace.
    """

    def __init__(
        self,
        site: Site,
        file: Path | None,
        load: Callable[[], Site],
        *,
        port: int | None,
        browser: bool,
        kiosk: bool,
        own_files: bool,
    ) -> None:
        self._port, self._browser, self._kiosk = port, browser, kiosk
        self._free_port: int | None = 0
        self.engine = site.engine()
        self.stage: StageRealizer | None = None
        self._staff = SiteMonitor(file, own_files=own_files)
        self.show = HotReload(self.engine, self._plan, file, load)
        self.show.build(site)

    def _plan(self, site: Site, is_open: bool) -> list[SectionGroup]:
        """List the sections to run. Outside opening hours the devices are off, so nobody is watched or recorded."""
        config, gestures = site.config, site.gesture_files
        body = gestures, config.stage.skeleton, config.stage.all_targets
        links = [
            Section((each, body), partial(self._link, site, each))
            for each in config.realizers
            if each.kind not in LOCAL
        ]
        sensors = [
            Section(
                (each, config.perception.face, each.where.descriptor.scripted and config.scenario),
                partial(self._sensor, site, each),
            )
            for each in config.sensors
            if is_open or each.where.path
        ]
        if is_open and config.hearing.enabled:
            heard = config.hearing, config.voice.models, config.realizers
            sensors.append(Section(heard, lambda _: open_hearing(config, self._pages)))
        pages = Section((config.model_dump(exclude=NOT_ON_THE_PAGES), gestures), partial(self._stage_and_pages, site))
        return [
            SectionGroup("links", links),
            SectionGroup("staff", [Section(None, lambda _: [self._staff])]),
            SectionGroup("sensors", sensors),
            SectionGroup("pages", [pages, Section(voice_settings(config), partial(self._voice, site))]),
            SectionGroup("kiosk", [Section(config.kiosk, partial(self._screen, site))]),
            SectionGroup("storage", [Section(config.storage, lambda _: open_storage(site, self.engine))], records=True),
        ]

    def _link(self, site: Site, settings: RealizerSettings, _now: float) -> list[Observer]:
        return [build.open_link(site, settings)]

    def _sensor(self, site: Site, settings: SensorSettings, now: float) -> list[Observer]:
        parts = build.open_one_sensor(site, settings, now)
        for part in parts:
            if isinstance(part, NetworkSensor):
                self._staff.senders.follow(settings.name, part, now)
        return [retry_until_open(settings.name, part) for part in parts] if self._kiosk else parts

    def _stage_and_pages(self, site: Site, now: float) -> list[Observer]:
        """Build the stage and its pages. They keep a port that happened to be free, so an open browser finds them."""
        port = site.config.stage.port if self._port is None else self._port
        if port == 0:
            self._free_port = port = urlsplit(pages.url).port if (pages := self._pages()) else self._free_port
        self.stage = build.open_stage(site) if site.config.has_stage else None
        browser = self._browser and not self._kiosk and not now
        served = build.open_pages(site, self.stage, port=port, browser=browser, kiosk=self._kiosk)
        return [*filter(None, [self.stage]), *served, *open_monitoring(site, _pages_among(served), self._staff)]

    def _voice(self, site: Site, now: float) -> list[Observer]:
        if problem := why_silent(site.config):
            tell_once(problem)
        return open_live_voice(site.config, self._running_stage, replaces=bool(now))

    def _running_stage(self) -> "StageRealizer | None":
        """Return the stage that is in use. After a refused edit, that is not the one that was built last."""
        from realact.realizers.stage import StageRealizer

        return next((part for part in self.show.parts_of("pages") if isinstance(part, StageRealizer)), None)

    def _screen(self, site: Site, _now: float) -> list[Observer]:
        return open_kiosk(site, self._pages, kiosk=self._kiosk, browser=self._browser)

    def _pages(self) -> "Pages | None":
        return _pages_among(self.show.parts_of("pages"))


def _pages_among(parts: Sequence[Observer]) -> "Pages | None":
    if not parts:
        return None
    from realact.web.server import Pages

    return next((part for part in parts if isinstance(part, Pages)), None)
