"""Keeps a browser drawing the stage. The page's own report of its frames is the only proof that is accepted.

A page restores a lost WebGL context itself, and a crashed page is reloaded. For anything else the browser is
replaced. Waits are counted in polls, so that a stall in RealAct is not blamed on the browser.
"""

import asyncio
import secrets
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

from realact.app.kiosk import x11
from realact.app.kiosk.browser import ANSWER_SECONDS, Browser, NoAnswerError
from realact.app.kiosk.window import Window
from realact.base.errors import InputError, RunError
from realact.messages.world import World
from realact.runtime.ports import Link, Port, Step
from realact.runtime.transport import StatusReporter
from realact.sensors.memory_growth import MemoryGrowth
from realact.site.kiosk import KioskSettings
from realact.web.browser import find_browser
from realact.web.listening import has_desktop

if TYPE_CHECKING:
    from realact.web.stage_pages import StagePages

LOOK_SECONDS = 0.25
WINDOW_CHECK_SECONDS = 1.0
WEIGH_SECONDS = 2.0
TOLERATED_REFUSALS = 5
FIRST_FRAME_SECONDS = 60.0
LONGEST_PAUSE_SECONDS = 10.0


class BrowserSupervisor(Link):
    """A link that starts the kiosk's browser, and replaces it when it fails.

    It reports the status "browser", for whether the stage is being drawn, and "display", for whether its window is in
    the right place.
    """

    def __init__(self, settings: KioskSettings, pages: "Callable[[], StagePages | None]") -> None:
        self._settings, self._pages = settings, pages
        self._visited = False

    async def open(self) -> None:
        if self._pages():
            find_browser()

    async def run(self, port: Port) -> None:
        health, placing, pause = StatusReporter("browser", port), StatusReporter("display", port), 0.0
        while True:
            while not (pages := self._serving()):  # noqa: ASYNC110 (the pages have no event to wait on)
                await asyncio.sleep(LOOK_SECONDS)
            watch = _BrowserSession(self._settings, port, health, placing, self._serving, lambda: self._visited)
            await watch.keep(pages)
            pause = 0.0 if watch.has_drawn else min(2 * pause + LOOK_SECONDS, LONGEST_PAUSE_SECONDS)
            await asyncio.sleep(pause)

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            if isinstance(output, World):
                self._visited = output.partner is not None

    def _serving(self) -> "StagePages | None":
        pages = self._pages()
        return pages if pages and pages.serving else None


class _ReplaceError(Exception):
    """An error that says why the browser must be replaced. One that is `planned` is not a fault."""

    def __init__(self, reason: str, *, planned: bool = False) -> None:
        super().__init__(reason)
        self.planned = planned


class _BrowserSession:
    """Supervises one browser process from its start to its end."""

    def __init__(
        self,
        settings: KioskSettings,
        port: Port,
        health: StatusReporter,
        placing: StatusReporter,
        serving: "Callable[[], StagePages | None]",
        visited: Callable[[], bool],
    ) -> None:
        self._settings, self._port, self._health, self._placing = settings, port, health, placing
        self._serving, self._visited = serving, visited
        self._mark = secrets.token_hex(4)
        self.has_drawn = False

    async def keep(self, pages: "StagePages") -> None:
        """Start a browser and supervise it. Return once it has ended."""
        try:
            browser = Browser(find_browser(), f"{pages.own_browser_url()}#{self._mark}", self._flags(pages))
        except (OSError, InputError, RunError) as error:  # It may be gone for a moment, in an update.
            self._health.report(False, f"{str(error).rstrip('.')}; trying again")
            return
        window = Window(browser, self._settings, self._placing)
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(self._watch_frames(browser, window, pages))
                tasks.create_task(self._watch_memory_and_age(browser))
                tasks.create_task(self._tend(browser, window))
        except* _ReplaceError as reasons:
            reason = reasons.exceptions[0]
            self._health.report(isinstance(reason, _ReplaceError) and reason.planned, f"{reason}; starting it again")
        finally:
            await browser.close()

    def _flags(self, pages: "StagePages") -> list[str]:
        # Only a secure page may keep the display awake, and an address other than loopback's does not count as one.
        flags = [f"--unsafely-treat-insecure-origin-as-secure={pages.url.rstrip('/')}"]
        if self._settings.display and x11.is_present():
            flags.append("--ozone-platform=x11")  # Wayland lets no window choose its place.
        return [*flags, *self._settings.flags]

    async def _watch_frames(self, browser: Browser, window: Window, pages: "StagePages") -> NoReturn:
        url, drawing, seen_at, waited = pages.url, pages.drawings.follow(self._mark), None, 0.0
        while True:
            with suppress(TimeoutError):
                async with asyncio.timeout(LOOK_SECONDS):
                    await browser.news.wait()
            browser.news.clear()
            if browser.ended:
                raise _ReplaceError(_why_it_ended(self.has_drawn))
            if not (present := self._serving()):
                continue
            if present.url != url:
                raise _ReplaceError("the stage has a new address", planned=True)
            if browser.page_crashed:
                await self._load_again(browser, window, was_drawing=seen_at is not None)
            elif present is pages:
                if drawing.blank:
                    self._health.report(False, "the page has no WebGL context; it is asking for another")
                elif drawing.drawn_at != seen_at:
                    seen_at, waited, self.has_drawn = drawing.drawn_at, 0.0, True
                    self._health.report(True, "drawing")
                waited += LOOK_SECONDS
                # A new context has to compile its shaders again.
                patience = self._settings.patience * (2 if drawing.blank else 1)
                if waited > (patience := FIRST_FRAME_SECONDS if seen_at is None else patience):
                    raise _ReplaceError(f"it drew no frame for {patience:g} s")
                continue
            pages, drawing, seen_at, waited = present, present.drawings.follow(self._mark), None, 0.0

    async def _load_again(self, browser: Browser, window: Window, *, was_drawing: bool) -> None:
        """Reload a crashed page. That is quicker than starting a new browser, and the desktop never shows."""
        browser.page_crashed = False
        if was_drawing:
            self._health.report(False, "its page crashed; loading it again")
            with suppress(NoAnswerError):
                return await window.reload()
        raise _ReplaceError("its page crashed")

    async def _watch_memory_and_age(self, browser: Browser) -> NoReturn:
        growth, renew_at = MemoryGrowth(self._settings.leak_mb), self._port.now() + 3600 * self._settings.renew_hours
        while True:
            await asyncio.sleep(WEIGH_SECONDS)
            if not self.has_drawn:
                continue
            if leak := growth.complaint(await asyncio.to_thread(browser.megabytes), busy=self._visited()):
                raise _ReplaceError(leak)
            if self._port.now() > renew_at and not self._visited():
                raise _ReplaceError(f"it has run for {self._settings.renew_hours:g} hours", planned=True)

    async def _tend(self, browser: Browser, window: Window) -> None:
        """Keep the window in place, and check that the browser still answers.

        A policy may forbid DevTools, so a browser that never answers is left alone for as long as it draws.
        """
        for _ in range(round(FIRST_FRAME_SECONDS / ANSWER_SECONDS)):
            if await browser.answers():
                break
        else:
            self._placing.report(False, "the browser takes no orders; allow its remote debugging")
            return
        refusals = 0
        while True:
            try:
                if (pages := self._serving()) and pages.microphone.listener:
                    grant = {"permission": {"name": "microphone"}, "setting": "granted"}
                    await browser.ask("Browser.setPermission", None, origin=pages.url.rstrip("/"), **grant)
                await window.tend(self._port.now())
                refusals = 0
            except NoAnswerError as error:
                refusals += self.has_drawn
                if refusals > TOLERATED_REFUSALS:
                    self._placing.report(False, f"the window cannot be placed ({error}); try a newer browser")
            await asyncio.sleep(WINDOW_CHECK_SECONDS)
            # Its page can go on drawing for a while after the browser itself has hung.
            unanswered = 0.0
            while not await browser.answers():
                unanswered += ANSWER_SECONDS
                if unanswered >= (self._settings.patience if self.has_drawn else FIRST_FRAME_SECONDS):
                    raise _ReplaceError(f"it did not answer for {unanswered:g} s")
                await asyncio.sleep(LOOK_SECONDS)


def _why_it_ended(has_drawn: bool) -> str:
    if has_drawn:
        return "it was closed, or crashed"
    return "it ended before it drew anything" if has_desktop() else "there is no desktop to show it on (DISPLAY)"
