"""Gives any line of a site its timing and sound, from a recording or from the right voice."""

import re
from collections.abc import Iterator
from functools import lru_cache

import numpy as np

from realact.base.errors import InputError, RunError
from realact.messages.speech import Line, Voicing
from realact.voice.availability import missing, voice_name, voice_path, why_not
from realact.voice.phonemes import english, tokens_of
from realact.voice.piper import Samples
from realact.voice.recordings import check_recording, recorded
from realact.voice.settings import VoiceSettings
from realact.voice.speaker import Speaker, Utterance

MAX_CHARACTERS = 2000
KNEE = 0.8
"""Peaks above this share of full scale are rounded off, and never clipped."""


class Synthesiser:
    """Speaks in this process, loading each voice when it is first needed. Its methods raise InputError or RunError.

    `own` is "woman" or "man": the voice of a Line that names none. `language` is that of the site's lines.
    """

    def __init__(self, settings: VoiceSettings, own: str = "woman", language: str = "en") -> None:
        self._settings, self._own, self._language = settings, own, language
        self._speakers: dict[str, Speaker] = {}
        self._recordings = {_wording(text): path for text, path in settings.recordings.items()}
        self._utterance = lru_cache(16)(self._speak)

    def load(self) -> None:
        """Check the recordings and load the site's own voice, so that the first line comes as soon as any other."""
        for path in self._recordings.values():
            check_recording(path)
        if not missing(self._settings, self._own, self._language):
            self.voicing(Line("1"))

    def voicing(self, line: Line) -> Voicing:
        return self._utterance(line).voicing

    def rate(self, line: Line) -> int:
        return self._utterance(line).rate

    def audio(self, line: Line) -> Iterator[bytes]:
        """Yield the line's sound in pieces, as 16-bit little-endian mono."""
        return map(_pcm, self._utterance(line).sound())

    def _speak(self, line: Line) -> Utterance:
        if len(line.text) > MAX_CHARACTERS:
            raise InputError(f"a spoken line may have {MAX_CHARACTERS} characters; split this one of {len(line.text)}.")
        language = line.language or self._language
        name = voice_name(self._settings, line.voice, self._own, language, is_first=not line.language)
        problem = why_not(self._settings, name, language)
        if path := self._recordings.get(_wording(line.text)):
            if problem:
                return recorded(line, path, english(tokens_of(line.text, self._settings.pronunciations), british=False))
            return recorded(line, path, self._speaker(name).speak(line))
        if problem:
            raise RunError(problem)
        return self._speaker(name).speak(line)

    def _speaker(self, name: str) -> Speaker:
        if name not in self._speakers:
            settings = self._settings
            self._speakers[name] = Speaker(voice_path(settings, name), settings.speaker, settings.pronunciations)
        return self._speakers[name]


def _wording(text: str) -> tuple[str, ...]:
    """Return what must agree for a recording to be of a line: its words, but not their case or punctuation."""
    return tuple(re.findall(r"\w+", text.casefold()))


def _pcm(sound: Samples) -> bytes:
    size = abs(sound)
    limited = np.minimum(size, KNEE) + (1 - KNEE) * np.tanh(np.maximum(size - KNEE, 0) / (1 - KNEE))
    return bytes(np.round(np.copysign(limited, sound) * 32767).astype("<i2").tobytes())
