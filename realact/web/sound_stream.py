"""Cuts a soundtrack into the messages from which one page plays it."""

import math
from base64 import b64encode
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import count
from typing import Literal

from realact.runtime.sound import Playback, Soundtrack

CHUNK_SECONDS = 0.5
AHEAD_SECONDS = 1.5
"""How early a chunk is sent, so that a page that is busy drawing still has it in time."""
LATE_SECONDS = 1.0
"""Samples that the voice gives later than this are skipped."""

SoundAt = Callable[[float], tuple[Soundtrack, float]]
"""Gives the soundtrack that plays at a time on the page's clock, and that time on the soundtrack's own."""


@dataclass(frozen=True, slots=True)
class SoundChunk:
    """Part of a playback, to be heard at engine time `at`. `samples` is base64 of little-endian 16-bit mono."""

    playback: int
    at: float
    rate: int
    samples: str
    type: Literal["sound"] = "sound"


@dataclass(frozen=True, slots=True)
class SoundStop:
    """An order to cut a playback short at engine time `at`."""

    playback: int
    at: float
    type: Literal["sound_stop"] = "sound_stop"


@dataclass(slots=True)
class _Progress:
    """What a page has of a playback: the audio up to byte `sent`, and the time of any stop that it was told."""

    number: int
    sent: int = 0
    stopped: float = math.inf


class SoundStream:
    """Tracks what one page has been sent. A page that opens in mid-line joins in at `opened`."""

    def __init__(self, sound_at: SoundAt, opened: float) -> None:
        self._sound_at, self._opened = sound_at, opened
        self._progress: dict[Playback, _Progress] = {}
        self._numbers = count()

    def due(self, now: float) -> Iterator[SoundChunk | SoundStop]:
        soundtrack, own_now = self._sound_at(now)
        shift, earliest = now - own_now, own_now - min(LATE_SECONDS, now - self._opened)
        for gone in [each for each in self._progress if each not in soundtrack.playbacks]:
            yield SoundStop(self._progress.pop(gone).number, now)
        for playback in soundtrack.playbacks:
            if playback.start > own_now + AHEAD_SECONDS:
                continue
            if playback not in self._progress:
                self._progress[playback] = _Progress(next(self._numbers))
            progress, audio = self._progress[playback], playback.audio
            first = max(progress.sent, audio.size(max(playback.start, earliest) - playback.origin))
            last = min(len(audio.samples), audio.size(playback.end - playback.origin))
            while first < last and (at := playback.origin + audio.seconds(first)) < own_now + AHEAD_SECONDS:
                progress.sent = min(last, first + audio.size(CHUNK_SECONDS))
                samples = b64encode(audio.samples[first : progress.sent]).decode()
                yield SoundChunk(progress.number, at + shift, audio.rate, samples)
                first = progress.sent
            if progress.sent > last and playback.stopped < progress.stopped:
                progress.stopped = playback.stopped
                yield SoundStop(progress.number, playback.stopped + shift)
