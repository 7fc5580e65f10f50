"""Computes a smile level from the EMG of the muscle that lifts the corner of the mouth, with no calibration.

Each electrode is judged against its own rest, a low percentile of its last minute. So the unit does not
matter, and the slow drift of drying gel is followed. The constants are RealAct's own.
"""

import math
from bisect import bisect_left, insort
from collections import deque
from collections.abc import Sequence
from itertools import pairwise
from statistics import fmean

from realact.messages.sensing import Body, Face
from realact.sensors.settings import EmgSignal

WINDOW_SECONDS = 0.05
ENVELOPE_SECONDS = 0.2
REST_SECONDS = 60.0
REST_PERCENTILE = 0.2
SETTLING_SECONDS = 1.0
SMILE_RISE = 1.0  # Above rest, as a share of rest: a smile doubles the amplitude.
SLOWEST_RAW_RATE = 250


class _Electrode:
    def __init__(self, window_seconds: float, signal: EmgSignal) -> None:
        self._signal = signal
        self._recent: deque[float] = deque(maxlen=max(1, round(ENVELOPE_SECONDS / window_seconds)))
        self._history: deque[float] = deque()
        self._sorted: list[float] = []
        self._settled, self._full = SETTLING_SECONDS / window_seconds, REST_SECONDS / window_seconds

    def rise(self, window: Sequence[float]) -> float:
        """Return how far the amplitude is above rest, as a share of rest."""
        self._recent.append(self._amplitude(window))
        envelope = fmean(self._recent)
        if self._recent[-1] == 0:  # A flat line is a loose lead, and must not become the rest.
            self._recent.clear()
            return 0.0
        self._history.append(envelope)
        insort(self._sorted, envelope)
        if len(self._history) > self._full:
            del self._sorted[bisect_left(self._sorted, self._history.popleft())]
        rest = self._sorted[int(REST_PERCENTILE * len(self._sorted))]
        return max(0.0, envelope / rest - 1) if rest and len(self._history) >= self._settled else 0.0

    def _amplitude(self, window: Sequence[float]) -> float:
        if self._signal == "raw":
            # Differences remove the offset and the sway of the leads, and weaken mains hum.
            return sum(abs(b - a) for a, b in pairwise(window)) / len(window)
        size = fmean(map(abs, window))
        return math.sqrt(size) if self._signal == "power" else size


class SmileMeter:
    """Turns EMG samples into smile levels.

    The first electrode is over the zygomaticus. If another one rises more, the rise is crosstalk from a grimace.
    """

    def __init__(self, rate: float, electrodes: int, signal: EmgSignal | None, sensitivity: float) -> None:
        self.rate, self.electrodes = rate, electrodes
        signal = signal or ("raw" if rate >= SLOWEST_RAW_RATE else "envelope")
        self._size = max(2 if signal == "raw" else 1, round(WINDOW_SECONDS * rate))
        self._electrodes = [_Electrode(self._size / rate, signal) for _ in range(electrodes)]
        self._smile_rise = SMILE_RISE / sensitivity
        self._window: list[Sequence[float]] = []

    def add(self, sample: Sequence[float]) -> float | None:
        """Add one reading of each electrode. Return a smile level in 0..1 about 20 times a second, else None."""
        self._window.append(sample)
        if len(self._window) < self._size:
            return None
        windows, self._window = zip(*self._window, strict=True), []
        cheek, *others = (each.rise(window) for each, window in zip(self._electrodes, windows, strict=True))
        if cheek < max(others, default=0.0):
            return 0.0
        return round(1 - math.exp2(-cheek / self._smile_rise), 3)


def smiling(level: float) -> tuple[Body, ...]:
    """Return the bodies for a frame from a sensor that measures only a smile."""
    return (Body(0, None, face=Face(level)),)
