"""Estimates when each word of a speech is said, without a synthesiser, and splits the text into captions."""

import re
import textwrap
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from itertools import accumulate

from realact.base.sentences import sentence_spans
from realact.bml.document import Speech

# Stand-ins, which give about 170 words a minute in English: a pace at which captions can be read.
LETTER_SECONDS = 0.06
WIDE_LETTER_SECONDS = 0.2
PAUSE_SECONDS = {",": 0.2, ";": 0.25, ":": 0.25, ".": 0.35, "!": 0.35, "?": 0.35}
SLOWEST_PACE = 1.5
"""Speech that is given more than this many times its natural length pauses, so as not to drawl."""
CAPTION_LETTERS = 84

_WORD = re.compile(r"\S+")


def natural_times(speech: Speech) -> dict[str, float]:
    """Return the seconds from the start to each sync point, keeping the times of marks that have one."""
    clock = _natural_clock(speech.text)
    times, time, index = {"start": 0.0}, 0.0, 0
    for mark in speech.marks:
        time = time + clock[mark.index] - clock[index] if mark.time is None else max(time, mark.time)
        times[mark.id], index = time, mark.index
    return times | {"end": time + clock[-1] - clock[index]}


class Utterance:
    """A speech whose sync points fall at `times`."""

    def __init__(self, speech: Speech, times: Mapping[str, float]) -> None:
        self._text = speech.text
        self._clock = _natural_clock(speech.text)
        self._indices = [0, *(mark.index for mark in speech.marks), len(speech.text)]
        self._times = list(times.values())
        self.start, self.end = self._times[0], self._times[-1]
        self._captions = self._phrases()

    def words(self) -> list[tuple[str, float, float]]:
        """Return each word with its start and end."""
        return [
            (word[0], self._time(word.start(), starting=True), self._time(word.end(), starting=False))
            for word in _WORD.finditer(self._text)
        ]

    def caption(self, now: float) -> str:
        shown = bisect_right(self._captions, now, key=lambda caption: caption[0])
        return self._captions[shown - 1][1] if shown and now < self.end else ""

    def _phrases(self) -> list[tuple[float, str]]:
        phrases = []
        for index, end in sentence_spans(self._text):
            sentence = self._text[index:end]
            # Even lines, so that no last word is left to flash by alone.
            lines = -(-len(sentence) // CAPTION_LETTERS)
            width = min(CAPTION_LETTERS, len(sentence) // lines + 12)
            for line in textwrap.wrap(sentence, width, expand_tabs=False, replace_whitespace=False):
                index = self._text.index(line, index)
                phrases.append((self._time(index, starting=True), line.strip()))
                index += len(line)
        return phrases

    def _time(self, index: int, *, starting: bool) -> float:
        """Return the time at character `index`. A mark there precedes a word that starts, and follows one that ends."""
        search = bisect_right if starting else bisect_left
        after = search(self._indices, index, 1, len(self._indices) - 1)
        first, last = self._clock[self._indices[after - 1]], self._clock[self._indices[after]]
        given = self._times[after] - self._times[after - 1]
        pace = min(SLOWEST_PACE, given / (last - first)) if last > first else 0.0
        return self._times[after - 1] + (self._clock[index] - first) * pace


def _natural_clock(text: str) -> list[float]:
    """Return the seconds before each character, and after the last."""
    return list(accumulate(map(_seconds, text), initial=0.0))


def _seconds(character: str) -> float:
    if unicodedata.combining(character):
        return 0.0
    if unicodedata.east_asian_width(character) in ("W", "F"):
        return WIDE_LETTER_SECONDS
    return PAUSE_SECONDS.get(character, LETTER_SECONDS)
