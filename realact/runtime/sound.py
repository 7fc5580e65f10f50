"""Holds the audio of spoken lines and when each plays, for the pages and for rendered videos.

Audio never enters the engine. The voice adds samples here, and the stage says when they play.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, field

MAX_CACHED_BYTES = 64_000_000
"""About 24 minutes of speech. Past it, the line that was used longest ago is dropped."""
KEPT_SECONDS = 10.0
"""How long a playback is remembered after its end."""
LONGEST_WAIT_SECONDS = 60.0
"""How long a playback waits for samples that do not come."""
SAMPLE_BYTES = 2


@dataclass(slots=True, eq=False)
class Audio:
    """One line's mono samples as little-endian 16-bit integers. They grow until `complete`."""

    rate: int = 22_050
    samples: bytearray = field(default_factory=bytearray)
    complete: bool = False

    def seconds(self, size: int | None = None) -> float:
        """Return how long `size` bytes last, or all that there are so far."""
        return (len(self.samples) if size is None else size) / SAMPLE_BYTES / self.rate

    def size(self, seconds: float) -> int:
        """Return the bytes in the first `seconds`."""
        return SAMPLE_BYTES * max(0, round(seconds * self.rate))


@dataclass(slots=True, eq=False)
class Playback:
    """One playing of a line. It is heard from `start` until `stopped`, beginning `offset` seconds into the audio."""

    audio: Audio
    start: float
    offset: float
    stopped: float = math.inf

    @property
    def origin(self) -> float:
        """The time at which the audio's first sample would be heard."""
        return self.start - self.offset

    @property
    def end(self) -> float:
        waited = 0.0 if self.audio.complete else LONGEST_WAIT_SECONDS
        return min(self.stopped, self.origin + self.audio.seconds() + waited)


@dataclass(frozen=True, slots=True)
class OwnLine:
    """What hearing is told of a line, so as not to answer it. `pcm` is empty where the two must take turns."""

    start: float
    end: float
    rate: int
    pcm: bytes


class Soundtrack:
    """The lines of one run. A video's soundtrack `keeps_all`."""

    def __init__(self) -> None:
        self.playbacks: list[Playback] = []
        self.keeps_all = False
        self._lines: dict[str, Audio] = {}

    def has(self, key: str) -> bool:
        """Return whether the whole of a line's audio is here."""
        return key in self._lines and self._lines[key].complete

    def is_cut_short(self, key: str) -> bool:
        """Return whether a line has been played, and stopped each time."""
        own = [each for each in self.playbacks if each.audio is self._lines.get(key)]
        return bool(own) and all(each.stopped < math.inf for each in own)

    def add(self, key: str, rate: int, samples: bytes, *, last: bool = False) -> None:
        """Append a chunk to a line, which may be playing already. A line that is complete stays as it is."""
        audio = self._line(key)
        if not audio.complete:
            audio.rate, audio.complete = rate, last
            audio.samples += samples

    def discard(self, key: str) -> None:
        """Drop a line, as when its synthesis broke off, so that it can be added again from its beginning."""
        self._lines.pop(key, None)

    def play(self, key: str, start: float, offset: float = 0.0) -> Callable[[float], None]:
        """Play a line at `start`, from `offset` seconds into it. Return a function that stops it at a given time."""
        if not self.keeps_all and self.playbacks:
            # A line may be scheduled far ahead, so the time is judged by the one before it too.
            past = min(start, self.playbacks[-1].start) - KEPT_SECONDS
            self.playbacks = [each for each in self.playbacks if each.end > past]
        playback = Playback(self._line(key), start, offset)
        self.playbacks.append(playback)

        def stop(at: float) -> None:
            playback.stopped = min(playback.stopped, at)

        return stop

    def _line(self, key: str) -> Audio:
        if (audio := self._lines.pop(key, None)) is None:
            audio = Audio()
            size = sum(len(each.samples) for each in self._lines.values())
            while size > MAX_CACHED_BYTES and not self.keeps_all:
                size -= len(self._lines.pop(next(iter(self._lines))).samples)
        self._lines[key] = audio
        return audio
