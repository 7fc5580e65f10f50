"""Changes the level and range of a voice's pitch, as its sound arrives, by pitch-synchronous overlap-add.

Each period of the voice is cut out and laid down closer to its neighbours or further from them. The timing is kept.
"""

from collections.abc import Iterable, Iterator

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from realact.voice.piper import Samples

LOWEST_HERTZ, HIGHEST_HERTZ = 65, 450
STEP = 128
"""Samples between estimates of the pitch."""
SMOOTHING = 2
"""Estimates to either side whose median is taken."""


def track(sound: Samples, rate: int) -> Samples:
    """Return the pitch in hertz at every STEP samples, or 0 where there is none, by normalised autocorrelation."""
    size = 3 * rate // LOWEST_HERTZ
    window = np.hanning(size).astype(np.float32)
    frames = sliding_window_view(np.pad(sound, (size // 2, size - size // 2)), size)[::STEP] * window
    length = 1 << (4 * size // 3).bit_length()
    alike, taper = (np.fft.irfft(abs(np.fft.rfft(each, length)) ** 2) for each in (frames, window))
    lags = np.arange(rate // HIGHEST_HERTZ, rate // LOWEST_HERTZ)
    # The last term prefers a period to its multiples.
    score = alike[:, lags] / (alike[:, :1] + 1e-9) / (taper[lags] / taper[0]) - 0.06 * np.log2(lags / lags[0])
    is_voiced = (score.max(1) > 0.45) & (alike[:, 0] > 1e-6 * size)
    hertz = np.where(is_voiced, rate / lags[score.argmax(1)], 0)
    smooth: Samples = np.median(sliding_window_view(np.pad(hertz, SMOOTHING), 2 * SMOOTHING + 1), axis=1)
    return smooth


def repitch(
    pieces: Iterable[Samples], length: int, rate: int, semitones: float, spread: float, middle: float
) -> Iterator[Samples]:
    """Yield the `length` samples of `pieces`, raised by `semitones` and `spread` times as far from `middle` hertz."""
    longest = rate // LOWEST_HERTZ
    reach = (2 * longest // STEP + SMOOTHING + 1) * STEP  # How far an estimate of the pitch looks to either side.
    sound, out, weight = (np.zeros(length + 4 * reach, np.float32) for _ in range(3))
    hertz = np.zeros(len(sound) // STEP + 1)
    filled = tracked = sent = mark = reach
    place = float(mark)
    for piece in pieces:
        sound[filled : filled + len(piece)] = piece
        filled += len(piece)
        is_last = filled == reach + length
        known = (filled + reach if is_last else filled - reach) // STEP * STEP
        if known > tracked:
            found = track(sound[tracked - reach : known + reach], rate)
            hertz[tracked // STEP : known // STEP] = found[reach // STEP :][: (known - tracked) // STEP]
            tracked = known
        while mark < tracked:
            now = hertz[mark // STEP]
            period = round(rate / now) if now else STEP
            factor = 2 ** (semitones / 12) * np.clip(now / middle, 0.6, 1.7) ** (spread - 1) if now else 1.0
            centre = mark
            if now:
                near = mark - period // 4
                centre = near + int(sound[near : mark + period // 4].argmax())
            else:
                place = mark  # Noise is copied as it is.
            window = np.hanning(2 * period + 1)[:-1]
            while place < centre + period / 2:
                at = round(place)
                out[at - period : at + period] += sound[centre - period : centre + period] * window
                weight[at - period : at + period] += window
                place += period / factor
            mark = centre + period
        ready = reach + length if is_last else min(mark, int(place)) - longest
        if ready > sent:
            yield (out[sent:ready] / np.sqrt(np.maximum(weight[sent:ready], 1))).astype(np.float32)
            sent = ready
