"""Mixes the lines of a run into a video's sound."""

from collections.abc import Iterator
from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from realact.runtime.sound import Playback, Soundtrack
from realact.web.render.webm import OPUS_RATE

Samples = NDArray[np.float32]
"""Mono sound at OPUS_RATE, within -1 to 1."""

_PART = 10 * OPUS_RATE
_FADE_SECONDS = 0.01


def heard(soundtrack: Soundtrack, start: float, seconds: float) -> list[Playback]:
    """Return the playbacks that have any sound in the `seconds` from `start` on."""
    return [each for each in soundtrack.playbacks if max(each.start, start) < min(_end(each), start + seconds)]


def mix(soundtrack: Soundtrack, start: float, seconds: float) -> Iterator[Samples]:
    """Yield the sound of the `seconds` from `start` on, in parts, so that a long video needs no more memory."""
    total, resampled = round(seconds * OPUS_RATE), lru_cache(maxsize=8)(_resampled)
    for first in range(0, total, _PART):
        part, part_start = np.zeros(min(_PART, total - first), np.float32), start + first / OPUS_RATE
        for playback in heard(soundtrack, part_start, len(part) / OPUS_RATE):
            begins = round((playback.start - start) * OPUS_RATE) - first
            place = part[max(begins, 0) :]
            line = resampled(playback)[max(-begins, 0) :][: len(place)]
            place[: len(line)] += line
        yield part.clip(-1.0, 1.0)


def _end(playback: Playback) -> float:
    return min(playback.stopped, playback.origin + playback.audio.seconds())


def _resampled(playback: Playback) -> Samples:
    from scipy.signal import resample_poly  # It is slow to import.

    audio = playback.audio
    played = audio.samples[audio.size(playback.offset) : audio.size(_end(playback) - playback.origin)]
    line = resample_poly(np.frombuffer(played, "<i2") / 32768, OPUS_RATE, audio.rate)
    # A line that is cut short would end in a click.
    fade = np.minimum(1.0, np.arange(len(line), 0, -1) / (_FADE_SECONDS * OPUS_RATE))
    return np.asarray(line * fade, np.float32)
