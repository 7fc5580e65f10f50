"""Runs sound files through hearing, as if a question were open throughout."""

from collections.abc import Iterator
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

from realact.base.errors import InputError
from realact.messages.sensing import Cue, Listening

if TYPE_CHECKING:
    from realact.voice.listener import Listener

SOUND_SUFFIXES = (".wav", ".flac", ".ogg", ".mp3")
LONGEST_SECONDS = 1800
RATES = range(8000, 192_001)


def parse_answers(flag: str | None) -> Listening:
    """Return what `--answers` asks for. Without it, that is free text."""
    if flag is None:
        return Listening(free_text=True)
    if not (answers := [each.strip() for each in flag.split(",") if each.strip()]):
        raise InputError("--answers: name what may be said, as in --answers yes,no.")
    return Listening.to(dict.fromkeys(answers))


class SoundFiles:
    """Hears one file after another, with the models loaded once."""

    def __init__(self, listening: Listening, models: Path | None = None) -> None:
        self._listening, self._models = listening, models

    @cached_property
    def _listener(self) -> "Listener":
        from realact.voice.listener import Listener

        return Listener(self._models)

    def cues(self, path: Path) -> Iterator[tuple[float, Cue]]:
        """Yield each cue with the second at which it is given. A file with no speech gives one unsure `heard`."""
        import numpy as np
        import soundfile

        from realact.voice.activity import FRAME
        from realact.voice.echo import resample
        from realact.voice.recogniser import RATE

        try:
            info = soundfile.info(path)
            if info.duration > LONGEST_SECONDS or info.samplerate not in RATES:
                raise InputError(f"{path}: a sound may last {LONGEST_SECONDS // 60} minutes, at 8 to 192 kHz.")
            channels, rate = soundfile.read(path, dtype="float32", always_2d=True)
        except soundfile.SoundFileError as error:
            raise InputError(f"{path}: this is not WAV, FLAC, Ogg or MP3 audio; save it as one of those.") from error
        sound, listener = resample(np.nan_to_num(channels.mean(axis=1)).clip(-1, 1), rate), self._listener
        listener.reset()
        listener.listen_for(self._listening, 0.0)
        has_heard = False
        for at in range(0, len(sound), FRAME):
            now = min(at + FRAME, len(sound)) / RATE
            for cue in listener.hear(sound[at : at + FRAME], now):
                has_heard = True
                yield now, cue
        for cue in listener.finish() if has_heard else [Cue("heard", info.duration, confidence=0.0)]:
            yield info.duration, cue
