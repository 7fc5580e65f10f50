"""Reads an actor's recording of a line, and finds when each of its words and phones is heard.

Where a voice is installed, the recording is matched to that voice's reading by dynamic time warping. Without one,
the phones are spread over the parts that are not silent, each by its usual length.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import soundfile
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from realact.base.errors import InputError
from realact.messages.speech import Line, Phone, SpokenWord, Voicing
from realact.voice.phonemes import Phoneme
from realact.voice.piper import Samples
from realact.voice.speaker import Utterance, voicing_of

LONGEST_SECONDS = 120
STEP_SECONDS = 0.02
SILENCE_DECIBELS = 35
"""How far under the loudest moment silence lies."""
BANDS, CEPSTRA = 26, 12
# Stand-ins for how much longer than other phones a stressed vowel is, and any phone of a line's last word.
STRESSED_LENGTH, FINAL_LENGTH = 1.5, 1.5


def check_recording(path: Path) -> None:
    """Raise InputError unless the file's header is that of a recording that can be played."""
    if not path.is_file():
        raise InputError(f"{path}: there is no such recording; mend [voice.recordings].")
    try:
        info = soundfile.info(path)
    except soundfile.SoundFileError as error:
        raise InputError(f"{path}: this is not WAV, FLAC, Ogg or MP3 audio; save it as one of those.") from error
    if not 0.1 <= info.duration <= LONGEST_SECONDS or not 8000 <= info.samplerate <= 96000:
        raise InputError(f"{path}: a recording must last from 0.1 to {LONGEST_SECONDS} s, at 8 to 96 kHz.")


def recorded(line: Line, path: Path, guide: Utterance | list[list[Phoneme]]) -> Utterance:
    """Return a recording as an Utterance. The `guide` is a voice's reading of the line, or each token's phonemes."""
    check_recording(path)
    try:
        channels, rate = soundfile.read(path, dtype="float32", always_2d=True)
    except soundfile.SoundFileError as error:
        raise InputError(f"{path}: this recording is damaged ({error}); save it again.") from error
    sound: Samples = np.nan_to_num(channels.mean(axis=1))
    features, heard = _features(sound, rate)
    before: NDArray[np.floating[Any]]
    after: NDArray[np.floating[Any]]
    if isinstance(guide, Utterance):
        ours, said = _features(np.concatenate([np.zeros(1, np.float32), *guide.sound()]), guide.rate)
        voicing, before = guide.voicing, said * STEP_SECONDS
        after = np.interp(_warp(ours, features), np.arange(len(heard)), heard) * STEP_SECONDS
    else:
        timed, length = _usual_times(guide)
        voicing, before, after = voicing_of(line, 0, timed), np.linspace(0, length, len(heard)), heard * STEP_SECONDS

    def pieces() -> Iterator[Samples]:
        return (sound[at : at + rate] for at in range(0, len(sound), rate))

    def moved(time: float) -> float:
        return round(float(np.interp(time, before, after)), 3)

    return Utterance(replace(_retimed(voicing, moved), seconds=len(sound) / rate), rate, pieces)


def _usual_times(tokens: list[list[Phoneme]]) -> tuple[list[list[tuple[Phoneme, float, float]]], float]:
    """Return each phone with its start and end, counted in ordinary phones, and the length of them all."""
    spoken = [[each for each in own if each.phone] for own in tokens]
    last = max((at for at, own in enumerate(spoken) if own), default=0)
    timed: list[list[tuple[Phoneme, float, float]]] = [[] for _ in spoken]
    end = 0.0
    for at, own in enumerate(spoken):
        for each in own:
            length = (STRESSED_LENGTH if each.phone.endswith("1") else 1.0) * (FINAL_LENGTH if at == last else 1.0)
            timed[at].append((each, end, end := end + length))
    return timed, end


def _retimed(voicing: Voicing, moved: Callable[[float], float]) -> Voicing:
    words = tuple(SpokenWord(text, *map(moved, times)) for text, *times in voicing.words)
    phones = tuple(Phone(symbol, moved(start), moved(end)) for symbol, start, end in voicing.phones)
    return replace(voicing, words=words, phones=phones)


def _features(sound: Samples, rate: int) -> tuple[NDArray[np.float64], NDArray[np.intp]]:
    """Return the normalised mel cepstra of the steps that are not silent, and the numbers of those steps."""
    size = round(1.5 * STEP_SECONDS * rate)
    starts = (np.arange(0, len(sound) / rate, STEP_SECONDS) * rate).astype(int)
    frames = sliding_window_view(np.pad(sound, (size // 2, size)), size)[starts] * np.hanning(size)
    power, hertz = abs(np.fft.rfft(frames)) ** 2, np.fft.rfftfreq(size, 1 / rate)
    edges = 700 * np.expm1(np.linspace(np.log1p(100 / 700), np.log1p(7000 / 700), BANDS + 2))
    bands = power @ np.array([np.interp(hertz, edges[at : at + 3], [0, 1, 0]) for at in range(BANDS)]).T
    level = bands.sum(axis=1)
    heard = np.flatnonzero(level >= level.max() * 10 ** (-SILENCE_DECIBELS / 10))
    basis = np.cos(np.outer(np.arange(BANDS) + 0.5, np.arange(CEPSTRA)) * np.pi / BANDS)
    cepstra = np.log(bands[heard] + 1e-7 * level.max() + 1e-12) @ basis
    return (cepstra - cepstra.mean(axis=0)) / (cepstra.std(axis=0) + 1e-9), heard


def _warp(ours: NDArray[np.float64], theirs: NDArray[np.float64]) -> NDArray[np.float64]:
    """Return the step of `theirs` that best matches each step of `ours`, in order."""
    totals = np.full((len(ours) + 1, len(theirs) + 1), np.inf, np.float32)
    totals[0, 0] = 0
    for row, step in enumerate(ours, 1):
        costs = np.linalg.norm(theirs - step, axis=1)
        # A running minimum takes the moves along a row without a loop.
        along = np.cumsum(costs)
        entered = np.minimum(totals[row - 1, 1:], totals[row - 1, :-1]) + costs
        totals[row, 1:] = along + np.minimum.accumulate(entered - along)
    matches, row, column = np.zeros(len(ours)), len(ours), len(theirs)
    while row and column:
        matches[row - 1] = column - 1
        row, column = min((row - 1, column - 1), (row - 1, column), (row, column - 1), key=lambda at: totals[at])
    return matches
