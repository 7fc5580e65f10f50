"""Joins the engine, the voice and the stage: requests go to the voice, timing to the engine and sound to the stage."""

import asyncio
import math
import sys
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cache, cached_property
from itertools import islice
from typing import TYPE_CHECKING, Protocol

from realact.base.errors import InputError, RunError
from realact.bml.sent import SentBlock
from realact.bml.speech import speeches
from realact.messages.inputs import ExternalBlock, Input, Status
from realact.messages.speech import Line, SpeechBegan, SpeechEnded, VoiceReady, VoiceReply, VoiceRequest, Voicing
from realact.runtime.ports import Link, Observer, Port, Source, Step
from realact.runtime.sound import Soundtrack
from realact.site.loading import SiteConfig
from realact.voice.availability import missing

if TYPE_CHECKING:
    from realact.voice.synthesiser import Synthesiser

PART = "voice"
CHECK_SECONDS, LONGEST_RESTART_SECONDS = 1.0, 60.0

MAX_NEEDED_LINES, MAX_LINES_AHEAD = 64, 2000


class Stage(Protocol):
    """The realizer that plays the sound."""

    sound: Soundtrack


def is_wanted(config: SiteConfig) -> bool:
    """Return whether the stage should speak. It only captions if another realizer may speak the same lines."""
    return config.voice.enabled and config.has_stage and not any(each.may_speak for each in config.realizers)


def can_speak(config: SiteConfig) -> bool:
    return is_wanted(config) and (bool(config.voice.recordings) or not all(_problems(config)))


def why_silent(config: SiteConfig) -> str | None:
    """Return why a voice that is wanted cannot read the site's lines, with the remedy."""
    return next(filter(None, _problems(config)), None) if is_wanted(config) else None


def _problems(config: SiteConfig) -> list[str | None]:
    """Return why the voice cannot speak each of the site's languages, or None where it can."""
    voice, own = config.voice, config.stage.skeleton
    others = (missing(voice, own, code.lower(), is_first=False) for code in config.stage.languages)
    return [missing(voice, own, _language(config)), *others]


def voice_settings(config: SiteConfig) -> object:
    """Return all that a live voice is built from. It goes on through an edit of anything else."""
    return config.voice, config.stage.skeleton, _language(config), is_wanted(config), _problems(config)


def open_live_voice(config: SiteConfig, stage: Callable[[], Stage | None], *, replaces: bool = False) -> list[Observer]:
    """Build the voice of a live run. One that `replaces` another after an edit tells the engine even if it is none."""
    if can_speak(config):
        return [VoiceLink(config, stage)]
    return [SilenceNotice(config), *([_Announcement(ready=False)] if replaces else [])]


def open_virtual_voice(config: SiteConfig, stage: Stage | None = None) -> list[Observer]:
    """Build the voice of a run in virtual time. It makes sound only for a `stage`, and else just the timing."""
    return [*([VirtualVoice(config)] if can_speak(config) else []), *(open_sound(config, stage) if stage else [])]


def open_sound(config: SiteConfig, stage: Stage) -> list[Observer]:
    """Build the parts that give a video its sound, from lines that are timed already."""
    return [SilenceNotice(config), *([SoundMaker(config, stage.sound)] if can_speak(config) else [])]


@cache
def tell_once(problem: str) -> None:
    print(f"realact: lines without a voice are only captions: {problem}", file=sys.stderr)


class SilenceNotice(Observer):
    """Says how to get the voice, when the first line goes without it."""

    def __init__(self, config: SiteConfig) -> None:
        self._problem = why_silent(config)

    def observe(self, step: Step) -> None:
        if self._problem and any(map(_has_speech, step.outputs)):
            tell_once(self._problem)
            self._problem = None


class _Announcement(Source):
    """Tells the engine at once whether there is a voice."""

    def __init__(self, *, ready: bool) -> None:
        self._inputs: list[Input] = [VoiceReady(ready, 0.0)]

    def next_due(self) -> float:
        return 0.0 if self._inputs else math.inf

    def take(self, now: float) -> list[Input]:
        inputs, self._inputs = self._inputs, []
        return [replace(each, time=now) for each in inputs]


class VirtualVoice(_Announcement):
    """Answers each request within the same moment of virtual time, however long that takes."""

    def __init__(self, config: SiteConfig) -> None:
        super().__init__(ready=True)
        self._config = config

    @cached_property
    def _synthesiser(self) -> "Synthesiser":
        return _open_synthesiser(self._config)

    def observe(self, step: Step) -> None:
        for request in [each for each in step.outputs if isinstance(each, VoiceRequest)]:
            voicing = None
            try:
                voicing = self._synthesiser.voicing(request.line)
            except (InputError, RunError) as error:
                tell_once(str(error))
            self._inputs.append(VoiceReply(request.line.key, voicing, step.t))


class SoundMaker(Observer):
    """Makes the sound of each voiced line as it is sent. A recording holds no sound, so a replay needs this too."""

    def __init__(self, config: SiteConfig, sound: Soundtrack) -> None:
        self._config, self._sound = config, sound

    @cached_property
    def _synthesiser(self) -> "Synthesiser":
        return _open_synthesiser(self._config)

    def observe(self, step: Step) -> None:
        for line in [line for line in _lines_sent(step) if not self._sound.has(line.key)]:
            try:
                self._sound.add(
                    line.key, self._synthesiser.rate(line), b"".join(self._synthesiser.audio(line)), last=True
                )
            except (InputError, RunError) as error:
                tell_once(str(error))


class VoiceLink(Link):
    """Has a worker process speak one line at a time. A line that is needed now goes before those asked for ahead.

    The engine gets a line's timing once its first sound is on the stage, so that the two start together. `stage` gives
    the present stage, and `voice` may name another voice than the site's for it: one of `others`, which are loaded
    at the start.
    """

    def __init__(
        self,
        config: SiteConfig,
        stage: Callable[[], Stage | None],
        voice: Callable[[], str] = lambda: "",
        others: tuple[str, ...] = (),
    ) -> None:
        from realact.voice.worker import VoiceWorker

        self._worker = VoiceWorker(config.voice, config.stage.skeleton, _language(config), others)
        self._stage, self._voice, self._expected = stage, voice, _problems(config)
        self._needed: dict[Line, None] = {}
        self._ahead: dict[Line, None] = {}
        self._has_work = asyncio.Event()
        self._is_working = True

    def observe(self, step: Step) -> None:
        # A line that is over before it was made must not hold up the next.
        ended = {each.text for each in step.outputs if isinstance(each, SpeechEnded)}
        for line in [each for each in self._needed if each.text in ended]:
            self._ahead[line] = self._needed.pop(line)
        for request in [each for each in step.outputs if isinstance(each, VoiceRequest)]:
            (self._ahead if request.ahead else self._needed)[request.line] = None
        # The engine keeps a line's timing for longer than the stage may keep its sound.
        for line in _lines_sent(step):
            if (stage := self._stage()) and not stage.sound.has(line.key):
                self._needed[line] = None
        # Lines can be asked for and stopped faster than they are made. The engine gives up on those left out.
        for queue, most in (self._needed, MAX_NEEDED_LINES), (self._ahead, MAX_LINES_AHEAD):
            for line in list(islice(queue, max(0, len(queue) - most))):
                del queue[line]
        if self._needed or self._ahead:
            self._has_work.set()

    async def run(self, port: Port) -> None:
        port.submit(VoiceReady(True, port.now()))
        pause = CHECK_SECONDS
        while True:
            try:
                if await self._worker.check():
                    self._report(port, None)
                pause = CHECK_SECONDS
            except (InputError, RunError) as error:
                self._report(port, str(error))
                pause = min(2 * pause, LONGEST_RESTART_SECONDS)
            with suppress(TimeoutError):
                async with asyncio.timeout(pause):
                    await self._has_work.wait()
            while self._needed or self._ahead:
                await self._speak(next(iter(self._needed or self._ahead)), port)
            self._has_work.clear()

    def close(self, now: float) -> None:
        self._worker.close()

    async def _speak(self, line: Line, port: Port) -> None:
        """Make one line, unless it is cut short, or is for later and another comes that is needed now."""
        sound = stage.sound if (stage := self._stage()) else Soundtrack()
        key, rate, voicing, is_answered = line.key, 0, None, False
        try:
            async for piece in self._worker.speak(replace(line, voice=line.voice or self._voice())):
                if (present := self._stage()) and present is not stage:
                    if is_answered:
                        break
                    return  # It is made again, for the stage that will play it.
                if isinstance(piece, Voicing):
                    voicing = replace(piece, line=line)
                    continue
                sound.add(key, rate := piece.rate, piece.pcm)
                if line in self._needed and not is_answered:
                    is_answered = True
                    port.submit(VoiceReply(key, voicing, port.now()))
                elif self._needed and line not in self._needed and not sound.has(key):
                    sound.discard(key)
                    return
                elif sound.is_cut_short(key) and not sound.has(key):
                    sound.discard(key)
                    break
            else:
                sound.add(key, rate or 1, b"", last=True)
            self._report(port, None)
        except (InputError, RunError) as error:
            voicing = None
            sound.discard(key)
            self._report(port, str(error))
        self._needed.pop(line, None)
        self._ahead.pop(line, None)
        if not is_answered:
            port.submit(VoiceReply(key, voicing, port.now()))

    def _report(self, port: Port, problem: str | None) -> None:
        """Report a change of health. A site that has only recordings is expected to fail on its other lines."""
        if problem and problem in self._expected:
            tell_once(problem)
        elif self._is_working != (problem is None):
            self._is_working = problem is None
            port.submit(Status(PART, self._is_working, port.now(), problem or ""))


def _language(config: SiteConfig) -> str:
    return config.character.language or config.stage.texts.language


def _open_synthesiser(config: SiteConfig) -> "Synthesiser":
    from realact.voice.synthesiser import Synthesiser

    return Synthesiser(config.voice, config.stage.skeleton, _language(config))


def _has_speech(output: object) -> bool:
    return isinstance(output, SpeechBegan) or (isinstance(output, SentBlock) and bool(speeches(output.block)))


def _lines_sent(step: Step) -> Iterator[Line]:
    for output in step.outputs:
        if isinstance(output, SentBlock):
            yield from (each.voicing.line for each in speeches(output.block) if each.voicing)
        elif isinstance(output, ExternalBlock):
            yield from (voicing.line for _, voicing in output.voicings)
