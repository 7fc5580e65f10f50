"""What passes between the engine and the voice. The engine asks for lines and gets their timing, never their sound."""

import hashlib
from dataclasses import astuple, dataclass
from typing import Literal, NamedTuple


@dataclass(frozen=True, slots=True)
class Prosody:
    """How a line is spoken. `pitch` is in semitones and `loudness` in decibels; the others are factors."""

    rate: float = 1.0
    pitch: float = 0.0
    range: float = 1.0
    loudness: float = 0.0
    pauses: float = 1.0


@dataclass(frozen=True, slots=True)
class Line:
    """All that decides the sound of one line.

    `voice` is "woman" or "man", or empty for the site's own. `variant` counts the earlier characters of a cast who
    have the same voice, from whom this one must sound different. `language` is empty for the site's first.
    """

    text: str
    prosody: Prosody = Prosody()
    seed: int = 0
    voice: str = ""
    variant: int = 0
    language: str = ""

    @property
    def key(self) -> str:
        """A short name for this line's sound."""
        fields = astuple(self) if self.language else astuple(self)[:-1]  # Recordings hold keys with no language.
        return hashlib.sha256(ascii(fields).encode()).hexdigest()[:16]


class Phone(NamedTuple):
    """A sound of speech, in ARPAbet or IPA, with its seconds from the start of the line. Gaps are silence."""

    symbol: str
    start: float
    end: float


class SpokenWord(NamedTuple):
    """A word as it is written, up to the next white space. `stress` is when its stressed vowel starts."""

    text: str
    start: float
    end: float
    stress: float


@dataclass(frozen=True, slots=True)
class Voicing:
    """The timing of a line's sound, which lasts `seconds`. `words` has one entry for each of `line.text.split()`."""

    line: Line
    seconds: float
    words: tuple[SpokenWord, ...]
    phones: tuple[Phone, ...] = ()


@dataclass(frozen=True, slots=True)
class VoiceReady:
    """A report that there is a voice to ask, or no longer is. The timings of an earlier voice are forgotten."""

    ready: bool
    time: float
    type: Literal["voice_ready"] = "voice_ready"


@dataclass(frozen=True, slots=True)
class VoiceRequest:
    """The engine's request for a line's timing and sound. One that is made `ahead` of need waits for the others."""

    line: Line
    ahead: bool = False
    type: Literal["voice_request"] = "voice_request"


@dataclass(frozen=True, slots=True)
class VoiceReply:
    """The voice's answer to the request for the line with this `key`. With no `voicing`, it is only captioned."""

    key: str
    voicing: Voicing | None
    time: float
    type: Literal["voice_reply"] = "voice_reply"


@dataclass(frozen=True, slots=True)
class SpeechBegan:
    """A report that a line began. Each of `words` has its start and end in seconds from now.

    `id` is what `say` returned. Unless it is `voiced`, it is only a caption.
    """

    actor: str
    id: str
    text: str
    words: tuple[tuple[str, float, float], ...]
    seconds: float
    voiced: bool
    source: str
    type: Literal["speech"] = "speech"


@dataclass(frozen=True, slots=True)
class SpeechEnded:
    """A report that a line is over: `finished`, `interrupted`, or `dropped` before it began."""

    actor: str
    id: str
    text: str
    outcome: Literal["finished", "interrupted", "dropped"]
    type: Literal["speech_end"] = "speech_end"
