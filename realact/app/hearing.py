"""Joins hearing's process to the engine, to the stage page's microphone, and to what the character says."""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from realact.engine.hearing import HearingSettings
from realact.messages.speech import SpeechBegan
from realact.runtime.ports import Observer, Port, Step
from realact.runtime.sound import OwnLine, Playback
from realact.sensors.child import Channel, ChildSensor, clock
from realact.site.loading import SiteConfig

if TYPE_CHECKING:
    from realact.web.stage_pages import StagePages

PART = "hearing"
FOLLOW_SECONDS = 0.05


def open_hearing(config: SiteConfig, pages: "Callable[[], StagePages | None]") -> list[Observer]:
    """Build hearing if the site has turned it on. `pages` returns the current pages."""
    return [Hearing(config, pages)] if config.hearing.enabled else []


def _work(settings: HearingSettings, models: Path | None, channel: Channel) -> None:
    from realact.sensors.speech import hear  # The parent need not load the models' libraries.

    hear(settings, models, channel)


class Hearing(ChildSensor):
    """The sensor of speech. Without its models it reports a failure, and starts once they are downloaded."""

    def __init__(self, config: SiteConfig, pages: "Callable[[], StagePages | None]") -> None:
        super().__init__(PART, partial(_work, config.hearing, config.voice.models), unawaited=True)
        self._settings, self._pages = config.hearing, pages
        self._others_speak = any(each.may_speak for each in config.realizers)
        self._told: dict[Playback, tuple[float, int]] = {}
        self._origin: float | None = None
        # Sound would fill the pipe of a child that hangs, and the next write would stop the engine.
        self._sender = ThreadPoolExecutor(1)

    async def run(self, port: Port) -> None:
        self._origin = clock() - port.now()
        try:
            async with asyncio.TaskGroup() as tasks:
                tasks.create_task(super().run(port))
                while True:
                    self._follow_pages(port.now())
                    await asyncio.sleep(FOLLOW_SECONDS)
        finally:
            if (pages := self._pages()) and pages.microphone.listener == self._take_from_page:
                pages.microphone.listener = None

    def observe(self, step: Step) -> None:
        super().observe(step)
        for line in step.outputs if self._others_speak else ():
            if isinstance(line, SpeechBegan):
                self._tell_line(step.t, step.t + line.seconds)

    def close(self, now: float) -> None:
        super().close(now)
        self._sender.shutdown(wait=False, cancel_futures=True)

    def _send(self, tell: Callable[[], None]) -> None:
        self._sender.submit(tell)

    def _take_from_page(self, sound: bytes | str) -> None:
        self.tell((clock(), sound) if isinstance(sound, bytes) else sound)

    def _follow_pages(self, now: float) -> None:
        """Take the present pages' microphone, and tell the child of each line that has begun, grown or been cut."""
        if not (pages := self._pages()):
            return
        if self._settings.uses_page:
            pages.microphone.listener = self._take_from_page
        if not pages.sound_at:
            return
        soundtrack, own_now = pages.sound_at(now)
        told, self._told = self._told, {}
        for playback in [each for each in soundtrack.playbacks if each.start <= own_now + 2 * FOLLOW_SECONDS]:
            audio = playback.audio
            self._told[playback] = playback.end, len(audio.samples)
            if audio.samples and told.get(playback) != self._told[playback]:
                pcm = bytes(audio.samples[audio.size(playback.offset) :]) if self._settings.interruptions else b""
                self._tell_line(playback.start + now - own_now, playback.end + now - own_now, audio.rate, pcm)

    def _tell_line(self, start: float, end: float, rate: int = 1, pcm: bytes = b"") -> None:
        if self._origin is not None:
            self.tell(OwnLine(start + self._origin, end + self._origin, rate, pcm))
