"""Keeps the stage's window alone, full screen and on its display. Only the browser knows displays on every system."""

import asyncio
from dataclasses import dataclass
from typing import Any

from realact.app.kiosk.browser import Browser, NoAnswerError
from realact.app.kiosk.x11 import NamedWindow
from realact.runtime.transport import StatusReporter
from realact.site.kiosk import KioskSettings

SETTLE_SECONDS = 0.3
NOTCH_PIXELS = 60
QUICK_TRIES, SLOW_TRY_SECONDS = 5, 300.0
"""A desktop that will not have the window there must not make it flicker all day."""
SURVEY = "({ focused: document.hasFocus(), hidden: document.hidden })"


@dataclass(frozen=True, order=True, slots=True)
class DisplayBounds:
    """A display's position and size, in the browser's own pixels."""

    left: int
    top: int
    width: int
    height: int
    is_main: bool

    @property
    def bounds(self) -> dict[str, int]:
        return {"left": self.left, "top": self.top, "width": self.width, "height": self.height}

    def is_filled_by(self, window: dict[str, Any], slack: int) -> bool:
        near = (abs(window[key] - value) <= slack for key, value in self.bounds.items())
        return window["windowState"] == "fullscreen" and all(near)


class Window:
    """The kiosk browser's window, which is kept alone, in front and full screen on its display."""

    def __init__(self, browser: Browser, settings: KioskSettings, health: StatusReporter) -> None:
        self._browser, self._settings, self._health = browser, settings, health
        self._target = self._session = ""
        self._placed: dict[str, Any] | None = None
        self._tries, self._tried_at = 0, 0.0
        self._on_x11 = NamedWindow(browser.window_class)
        self._in_front_at: float | None = None

    async def tend(self, now: float) -> None:
        """Close any other pages, and put the window back if it was moved or hidden. Raises NoAnswerError."""
        await self._close_others()
        window = await self._browser.ask("Browser.getWindowForTarget", targetId=self._target)
        survey = await self._browser.ask("Runtime.evaluate", self._session, expression=SURVEY, returnByValue=True)
        if not (seen := survey["result"].get("value")):
            raise NoAnswerError("the page is not the stage yet")
        displays = await self._displays()
        wanted = self._settings.display
        missing = wanted is not None and wanted > len(displays)
        display = max(displays, key=lambda each: each.is_main) if wanted is None or missing else displays[wanted - 1]
        # Beside a notch, the best that can be had is a little too small.
        is_best = self._tries or window["bounds"] == self._placed
        if not display.is_filled_by(window["bounds"], NOTCH_PIXELS if is_best else 1):
            if self._tries >= QUICK_TRIES:
                self._health.report(False, "the desktop does not let the window fill its display")
            elif self._placed:
                self._health.report(False, "the window was moved; putting it back")
            if self._tries < QUICK_TRIES or now - self._tried_at > SLOW_TRY_SECONDS:
                self._tries, self._tried_at = self._tries + 1, now
                await self._fill(window["windowId"], display)
        elif seen["hidden"] or (self._placed and await self._is_minimised(seen["focused"])):
            self._health.report(False, "the window was hidden; bringing it back")
            await self._browser.ask("Page.bringToFront", self._session)
        else:
            self._placed, self._tries = window["bounds"], 0
            self._health.report(not missing, f"display {wanted} is missing; using the main one" if missing else "")
        # With a second display, somebody may well be working on that.
        await self._uncover(now, seen["focused"] or len(displays) > 1)

    async def reload(self) -> None:
        await self._browser.ask("Page.reload", self._session)

    async def _displays(self) -> list[DisplayBounds]:
        """List the displays through DevTools. A private window, such as Edge's kiosk, cannot let the page list them."""
        screens = (await self._browser.ask("Emulation.getScreenInfos", self._session))["screenInfos"]
        if not screens:
            raise NoAnswerError("no display is on")
        return sorted(
            DisplayBounds(*(each[key] for key in ("left", "top", "width", "height", "isPrimary"))) for each in screens
        )

    async def _is_minimised(self, focused: bool) -> bool:
        return not focused and await asyncio.to_thread(self._on_x11.is_minimised)

    async def _close_others(self) -> None:
        targets = (await self._browser.ask("Target.getTargets"))["targetInfos"]
        pages = [target["targetId"] for target in targets if target["type"] == "page"]
        if not pages:
            raise NoAnswerError("there is no window")
        if self._target not in pages:
            await self._browser.ask("Browser.grantPermissions", permissions=["wakeLockScreen"])
            attached = await self._browser.ask("Target.attachToTarget", targetId=pages[0], flatten=True)
            self._target, self._session = pages[0], attached["sessionId"]
        for other in set(pages) - {self._target}:
            await self._browser.ask("Target.closeTarget", targetId=other)

    async def _fill(self, window: int, display: DisplayBounds) -> None:
        """Make the window fill a display. Only a normal window can be moved, and window managers need time per step."""
        await self._browser.ask("Page.bringToFront", self._session)
        for bounds in ({"windowState": "normal"}, display.bounds, {"windowState": "fullscreen"}):
            await asyncio.sleep(SETTLE_SECONDS)
            await self._browser.ask("Browser.setWindowBounds", windowId=window, bounds=bounds)

    async def _uncover(self, now: float, in_front: bool) -> None:
        if in_front or self._in_front_at is None:
            self._in_front_at = now
        elif 0 < self._settings.uncover_after < now - self._in_front_at:
            self._in_front_at = now
            await self._browser.ask("Page.bringToFront", self._session)
