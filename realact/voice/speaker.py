"""Speaks a line in one Piper voice: its timing at once, and its sound in pieces."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import pairwise
from pathlib import Path

import numpy as np

from realact.messages.speech import Line, Phone, SpokenWord, Voicing
from realact.voice import espeak
from realact.voice.phonemes import SPACE, Phoneme, Token, english, tokens_of
from realact.voice.piper import HOP, Piper, Plan, Samples
from realact.voice.pitch import repitch, track

LEVEL = 0.08
"""The RMS of every voice at its usual loudness, of full scale."""
SENTENCE_PAUSE_SECONDS = 0.2
VARIANT_SEMITONES = (0.0, -2.5, 2.5, -1.25, 1.25, -3.75, 3.75)
"""How much higher each variant of a voice is. Its resonances move too, as those of a smaller or larger person do."""
LEAD_FRAMES = 1
"""How long before its planned start a phone is heard, by a forced aligner."""
_SAMPLE_SYMBOLS = "ðə mˈɔːnɪŋ wɒz wˈɔːm, and wiː ˈɔːl wɛnt hˈəʊm."


@dataclass(frozen=True, slots=True)
class Utterance:
    """A line's timing, and the function that makes its sound at `rate` samples a second."""

    voicing: Voicing
    rate: int
    sound: Callable[[], Iterator[Samples]]


class Speaker:
    """A loaded voice. The same Line always gives the same sound."""

    def __init__(self, path: Path, speaker: int, pronunciations: Mapping[str, str]) -> None:
        self._piper, self._pronunciations = Piper(path, speaker), pronunciations
        self._config = self._piper.config
        # Voices differ in level and pitch, and a streamed line cannot wait to measure its own.
        rng = np.random.default_rng(0)
        plan = self._piper.plan(self._piper.known(_SAMPLE_SYMBOLS), 1.0, rng)
        sample = np.concatenate(list(self._piper.render(plan, rng, (1000,))))
        hertz = track(sample, self._config.rate)
        self._gain, self._middle = LEVEL / float(sample.std()), float(np.median(hertz[hertz > 0]))

    def speak(self, line: Line) -> Utterance:
        tokens, prosody = tokens_of(line.text, self._pronunciations), line.prosody
        if self._config.is_english:
            spelled = english(tokens, british=not self._config.language.startswith("en-us"))
        else:
            spelled = espeak.phonemes(tokens, self._config.language)
        # A variant is planned longer and played faster, or the reverse.
        size = 2 ** (VARIANT_SEMITONES[line.variant % len(VARIANT_SEMITONES)] / 12)
        rate = round(self._config.rate * size / 50) * 50
        rng, gap = np.random.default_rng([line.seed % 2**64, 0]), round(SENTENCE_PAUSE_SECONDS * prosody.pauses * rate)
        plans: list[Plan] = []
        timed: list[list[tuple[Phoneme, float, float]]] = [[] for _ in tokens]
        samples = 0
        for first, last in pairwise([0, *(at + 1 for at, token in enumerate(tokens) if token.ends_sentence)]):
            if not (sentence := self._sentence(tokens, spelled, range(first, last))):
                continue
            symbols = "".join(phoneme.spelling for _, phoneme in sentence)
            plan = self._piper.plan(symbols, size / prosody.rate, rng)
            _stretch_pauses(plan, symbols, prosody.pauses)
            samples += gap * bool(plans)
            for (at, phoneme), span in zip(sentence, _spans(plan, [each for _, each in sentence]), strict=True):
                if phoneme.phone:
                    start, end = (round((samples + frame * HOP) / rate, 3) for frame in span)
                    timed[at].append((phoneme, start, end))
            plans.append(plan)
            samples += int(plan.frames.sum()) * HOP
        return Utterance(voicing_of(line, samples / rate, timed), rate, lambda: self._sound(line, plans, gap))

    def _sentence(self, tokens: list[Token], spelled: list[list[Phoneme]], places: range) -> list[tuple[int, Phoneme]]:
        """Return a sentence's phonemes, spaces and marks, each with the place of its token."""
        sentence: list[tuple[int, Phoneme]] = []
        for at in places:
            known = [Phoneme(each.phone, self._piper.known(each.spelling)) for each in spelled[at]]
            if own := [(at, each) for each in known if each.spelling]:
                sentence += [(at, SPACE)] * bool(sentence) + own
            if sentence and sentence[-1][1].phone and (mark := self._piper.known(tokens[at].mark)):
                sentence.append((at, Phoneme("", mark)))
        return sentence

    def _sound(self, line: Line, plans: list[Plan], gap: int) -> Iterator[Samples]:
        rng, prosody = np.random.default_rng([line.seed % 2**64, 1]), line.prosody
        gain, loudness = np.float32(self._gain), np.float32(10 ** (prosody.loudness / 20))
        for index, plan in enumerate(plans):
            if index:
                yield np.zeros(gap, np.float32)
            pieces: Iterator[Samples] = (piece * gain for piece in self._piper.render(plan, rng))
            if prosody.pitch or prosody.range != 1:
                length = int(plan.frames.sum()) * HOP
                pieces = repitch(pieces, length, self._config.rate, prosody.pitch, prosody.range, self._middle)
            yield from (piece * loudness for piece in pieces)


def _stretch_pauses(plan: Plan, symbols: str, factor: float) -> None:
    """Lengthen the silence at each comma. Frames that were added at a bare space would be sound."""
    for at, symbol in enumerate(symbols[:-1]):
        if symbol in ",;:":
            pause = plan.frames[2 * at + 2 : 2 * at + 5]
            pause[:] = np.ceil(pause * factor)


def _spans(plan: Plan, sentence: list[Phoneme]) -> list[tuple[float, float]]:
    """Return the first and last frame of each phoneme. A bare space holds sound, which its neighbours share."""
    ids = 2 + 2 * np.cumsum([0, *(len(each.spelling) for each in sentence)])
    # The blank before a symbol belongs to it.
    edges = (np.cumsum(plan.frames)[ids - 2] - LEAD_FRAMES).tolist()
    for at, each in enumerate(sentence):
        if each == SPACE and sentence[at - 1].phone:
            edges[at] = edges[at + 1] = (edges[at] + edges[at + 1]) / 2
    return list(pairwise(edges))


def voicing_of(line: Line, seconds: float, timed: list[list[tuple[Phoneme, float, float]]]) -> Voicing:
    """Build a Voicing from each token's phonemes with their start and end. A token that is not said has no length."""
    words, end = [], 0.0
    for text, own in zip(line.text.split(), timed, strict=True):
        start, end = (own[0][1], own[-1][2]) if own else (end, end)
        stresses = [at for each, at, _ in own if each.phone.endswith("1") or "ˈ" in each.spelling]
        vowels = [at for each, at, _ in own if each.phone[-1].isdigit()]
        words.append(SpokenWord(text, start, end, (stresses or vowels or [start])[0]))
    phones = tuple(Phone(each.phone, start, end) for own in timed for each, start, end in own)
    return Voicing(line, seconds, tuple(words), phones)
