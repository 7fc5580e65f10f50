"""Times the words of a speech, by its voicing or else by its letters, and splits the text into captions."""

import math
import re
import textwrap
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Mapping
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, pairwise
from typing import NamedTuple

from realact.base.sentences import sentence_spans
from realact.bml.document import Block, Speech
from realact.messages.speech import Phone, SpeechBegan, SpokenWord, Voicing

# Stand-ins, which give about 170 words a minute in English: a pace at which captions can be read.
LETTER_SECONDS = 0.06
WIDE_LETTER_SECONDS = 0.2
PAUSE_SECONDS = {",": 0.2, ";": 0.25, ":": 0.25, ".": 0.35, "!": 0.35, "?": 0.35}
SLOWEST_PACE = 1.5
"""Speech that is given more than this many times its natural length pauses, so as not to drawl."""
CAPTION_LETTERS = 84
READING_LETTERS_A_SECOND, SHORTEST_CAPTION_SECONDS = 15.0, 1.2
"""The last caption of a speech stays until it can have been read."""

_WORD = re.compile(r"\S+")
_VOWEL = re.compile("[aeiouy]", re.IGNORECASE)


class SoundPiece(NamedTuple):
    """A stretch of a line's sound that plays from `start` to `end`, beginning `offset` seconds into the sound."""

    start: float
    end: float
    offset: float


def speeches(block: Block) -> list[Speech]:
    """Return the block's speech behaviours that have words."""
    return [each for each in block.behaviours if isinstance(each, Speech) and each.text.strip()]


def with_voicings(block: Block, voicings: Mapping[str, Voicing | None]) -> Block:
    """Return the block with these voicings, which are given by the ids of its speech behaviours."""
    behaviours = (
        replace(each, voicing=voicings[each.id]) if isinstance(each, Speech) and each.id in voicings else each
        for each in block.behaviours
    )
    return replace(block, behaviours=tuple(behaviours))


def natural_times(speech: Speech) -> dict[str, float]:
    """Return the seconds from the start to each sync point, keeping the marks' own times if it has no voicing."""
    clock = _natural_clock(speech)
    times, time, index = {"start": 0.0}, 0.0, 0
    for mark in speech.marks:
        given = None if speech.voicing else mark.time
        time = time + clock[mark.index] - clock[index] if given is None else max(time, given)
        times[mark.id], index = time, mark.index
    return times | {"end": time + clock[-1] - clock[index]}


class Utterance:
    """A speech whose sync points fall at `times`. A voiced one keeps its pace, and pauses at a late mark."""

    def __init__(self, speech: Speech, times: Mapping[str, float]) -> None:
        self._text, self.voicing = speech.text, speech.voicing
        self._clock = _natural_clock(speech)
        self._indices = [0, *(mark.index for mark in speech.marks), len(speech.text)]
        self._times = list(times.values())
        if self.voicing:
            for number, (first, last) in enumerate(pairwise(self._indices), 1):
                earliest = self._times[number - 1] + self._clock[last] - self._clock[first]
                self._times[number] = max(self._times[number], round(earliest, 6))
        self.start, self.end = self._times[0], self._times[-1]
        self._captions = self._phrases() if speech.captioned else []
        shown, last_caption = self._captions[-1] if self._captions else (-math.inf, "")
        reading = max(SHORTEST_CAPTION_SECONDS, len(last_caption) / READING_LETTERS_A_SECOND)
        self.caption_end = max(self.end, shown + reading)

    def cut(self, now: float) -> None:
        self.end, self.caption_end = min(self.end, now), min(self.caption_end, now)

    @cached_property
    def pieces(self) -> list[SoundPiece]:
        """The stretches of its sound, which is whole unless it pauses at a mark."""
        pieces: list[SoundPiece] = []
        for start, (first, last) in zip(self._times, pairwise(self._indices), strict=False):
            piece = SoundPiece(start, start + self._clock[last] - self._clock[first], self._clock[first])
            if pieces and start - pieces[-1].end < 0.002:
                piece = pieces.pop()._replace(end=piece.end)
            pieces.append(piece)
        return pieces if self.voicing else []

    def phones(self) -> list[Phone]:
        phones = self.voicing.phones if self.voicing else ()
        return [Phone(symbol, *self._placed(start, end)) for symbol, start, end in phones]

    def spoken_words(self) -> list[SpokenWord]:
        """Return each word with its times. Without a voicing, its first vowel is taken to be the stressed one."""
        if self.voicing:
            return [SpokenWord(word.text, *self._placed(*word[1:])) for word in self.voicing.words]
        words = []
        for word in _WORD.finditer(self._text):
            start, end = self._time(word.start(), starting=True), self._time(word.end(), starting=False)
            lead = LETTER_SECONDS * vowel.start() if (vowel := _VOWEL.search(word[0])) else 0.0
            words.append(SpokenWord(word[0], start, end, min(end, start + lead)))
        return words

    def words(self) -> list[tuple[str, float, float]]:
        """Return each word with its start and end."""
        return [word[:3] for word in self.spoken_words()]

    def report(self, actor: str, name: str, source: str) -> SpeechBegan:
        """Return the report of its beginning, as the line `name`."""
        words = tuple(
            (text, round(start - self.start, 3), round(end - self.start, 3)) for text, start, end in self.words()
        )
        return SpeechBegan(actor, name, self._text, words, round(self.end - self.start, 3), bool(self.voicing), source)

    def caption(self, now: float) -> str:
        shown = bisect_right(self._captions, now, key=lambda caption: caption[0])
        return self._captions[shown - 1][1] if shown and now < self.caption_end else ""

    def _placed(self, *seconds: float) -> list[float]:
        """Return the times at which these seconds of the sound are heard. The first two span a word or a phone."""
        number = bisect_right(self.pieces, (seconds[0] + seconds[1]) / 2, key=lambda piece: piece.offset)
        piece = self.pieces[max(0, number - 1)]
        return [each - piece.offset + piece.start for each in seconds]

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
        pace = min(1.0 if self.voicing else SLOWEST_PACE, given / (last - first)) if last > first else 0.0
        return self._times[after - 1] + (self._clock[index] - first) * pace


def _natural_clock(speech: Speech) -> list[float]:
    """Return the seconds before each character, and after the last."""
    if speech.voicing is None:
        return list(accumulate(map(_seconds, speech.text), initial=0.0))
    clock = [0.0] * (len(speech.text) + 1)
    for written, word in zip(_WORD.finditer(speech.text), speech.voicing.words, strict=False):
        for letter in range(len(written[0]) + 1):
            clock[written.start() + letter] = word.start + (word.end - word.start) * letter / len(written[0])
    # The sound starts with the speech, even if its first word does not.
    return list(accumulate([0.0, *clock[1:-1], speech.voicing.seconds], max))


def _seconds(character: str) -> float:
    if unicodedata.combining(character):
        return 0.0
    if unicodedata.east_asian_width(character) in ("W", "F"):
        return WIDE_LETTER_SECONDS
    return PAUSE_SECONDS.get(character, LETTER_SECONDS)
