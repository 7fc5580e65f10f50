"""Keeps the character from hearing itself, whether or not its echo is cancelled.

Each line's own sound is looked for in the microphone's, by cross-correlation with the phase transform (Knapp and
Carter 1976). Where it is found, the two take turns: nothing counts as speech until that line, delayed as it was found
to be, has died away. Where it is not, a visitor may speak over the line, if they are louder than what is left of it.
"""

import math
from collections import deque
from dataclasses import dataclass

import numpy as np

from realact.runtime.sound import OwnLine
from realact.voice.piper import Samples
from realact.voice.recogniser import RATE

LONGEST_DELAY_SECONDS, LONGEST_LEAD_SECONDS = 1.5, 0.3
COMPARED_SECONDS = 0.4
BAND_HERTZ = (200, 5000)
LEAST_PEAK = 9.0
"""In standard deviations of the correlation."""
UNKNOWN_DELAY_SECONDS = 0.5
DECAY_DECIBELS = 60.0
"""How far an echo falls in a second, in a hall."""
ABOVE_RESIDUE_DECIBELS, RESIDUE_PERCENTILE, RESIDUE_FRAMES = 6.0, 75, range(24, 250)


@dataclass(slots=True)
class _Line:
    """A line and its echo's delays: the one `found` in it, and the one `expected` from the line before."""

    start: float
    end: float
    sound: Samples
    expected: float | None
    found: float | None = None

    @property
    def delay(self) -> float | None:
        if not len(self.sound):
            return UNKNOWN_DELAY_SECONDS
        return self.expected if self.found is None else self.found


class EchoGuard:
    """Says which of the microphone's frames may be the character's own voice."""

    def __init__(self) -> None:
        self._lines: deque[_Line] = deque(maxlen=8)
        self._residue: deque[float] = deque(maxlen=RESIDUE_FRAMES.stop)
        self._loudest, self._loudest_at = -math.inf, 0.0

    def tell(self, own: OwnLine) -> None:
        sound = resample(np.frombuffer(own.pcm, "<i2").astype(np.float32), own.rate)
        audible = np.flatnonzero(abs(sound) > 0.02 * abs(sound).max(initial=0))
        end = min(own.end, own.start + audible[-1] / RATE) if len(audible) else own.end
        if line := next((each for each in self._lines if abs(each.start - own.start) < 0.01), None):
            line.end, line.sound = end, sound
        else:
            self._lines.append(_Line(own.start, end, sound, self._lines[-1].found if self._lines else None))

    def is_sounding(self, time: float) -> bool:
        """Return whether some line could be arriving at the microphone."""
        return bool(self._near(time))

    def search(self, heard: Samples, time: float) -> None:
        """Look for the character's lines in the sound that ends at `time`."""
        heard = heard[-round(COMPARED_SECONDS * RATE) :]
        began = time - len(heard) / RATE
        for line in [each for each in self._near(time) if each.found is None]:
            first = max(0, round((began - LONGEST_DELAY_SECONDS - line.start) * RATE))
            last = max(0, round((min(time + LONGEST_LEAD_SECONDS, line.end) - line.start) * RATE))
            if (offset := _offset_in(line.sound[first:last], heard)) is not None:
                line.found = began - (line.start + (first + offset) / RATE)

    def covers(self, level: float, time: float, is_open: bool) -> bool:
        """Take a frame's level, and return whether it may be the character. `is_open` says that a visitor speaks."""
        lines = self._near(time)
        dying = self._loudest - DECAY_DECIBELS * (time - self._loudest_at)
        if any(each.delay is not None and time <= each.end + max(each.delay, 0) + 0.05 for each in lines):
            self._loudest, self._loudest_at = max(level, dying), time
            return True
        if not is_open and any(time <= each.end + UNKNOWN_DELAY_SECONDS for each in lines):
            self._residue.append(level)
            if len(self._residue) < RESIDUE_FRAMES.start:
                return True
            return level < float(np.percentile(self._residue, RESIDUE_PERCENTILE)) + ABOVE_RESIDUE_DECIBELS
        return not is_open and level < dying

    def _near(self, time: float) -> list[_Line]:
        return [each for each in self._lines if each.start <= time <= each.end + LONGEST_DELAY_SECONDS]


def resample(sound: Samples, rate: int) -> Samples:
    """Return a sound at the rate of the hearing models."""
    from scipy.signal import resample_poly

    converted: Samples = resample_poly(sound, RATE, rate).astype(np.float32) if len(sound) else sound
    return converted


def _offset_in(own: Samples, heard: Samples) -> int | None:
    """Return the sample of `own` at which `heard` begins, if it is there. That may be before its start."""
    if len(own) < RATE // 20:
        return None
    size = 1 << (len(own) + len(heard)).bit_length()
    # Abrupt ends would match each other.
    cross = np.fft.rfft(_faded(own), size) * np.fft.rfft(_faded(heard), size).conj()
    hertz = np.fft.rfftfreq(size, 1 / RATE)
    likeness = abs(np.fft.irfft(cross / (abs(cross) + 1e-12) * ((hertz > BAND_HERTZ[0]) & (hertz < BAND_HERTZ[1]))))
    likeness = np.concatenate([likeness[-len(heard) :], likeness[: len(own)]])
    peak = int(likeness.argmax())
    around = likeness[max(0, peak - RATE // 10) : peak + RATE // 10]
    return peak - len(heard) if likeness[peak] > LEAST_PEAK * np.sqrt(np.mean(around**2)) else None


def _faded(sound: Samples) -> Samples:
    from_edge = np.minimum(np.arange(len(sound)), np.arange(len(sound))[::-1])
    return (sound * np.minimum(from_edge / (0.01 * RATE), 1)).astype(np.float32)
