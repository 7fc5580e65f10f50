"""Resamples an interaction's stored samples at an even rate."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

from realact.study.rows import SampleRow


def resampled(samples: Sequence[SampleRow], rate: float) -> Iterator[SampleRow]:
    """Yield the state at every multiple of 1 / `rate` seconds, from the first sample to the last.

    Each sample holds until the next. Nothing is interpolated, so a gap in what was observed stays a gap.
    """
    if not samples:
        return
    latest = 0
    for tick in range(math.ceil(round(samples[0].t * rate, 6)), math.floor(round(samples[-1].t * rate, 6)) + 1):
        t = round(tick / rate, 6)
        while latest + 1 < len(samples) and samples[latest + 1].t <= t:
            latest += 1
        yield replace(samples[latest], t=t)
