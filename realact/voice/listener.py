"""Turns a microphone's stream into cues. It reads no clock, so a file gives the same cues as the live sound would.

While no question is open it only measures loudness and echo, and keeps under half a second of sound.
An answer is recognised as soon as its speaker falls quiet, and is reported once they have stayed so: briefly if the
answer is sure and complete, and longer if more may follow.
"""

import math
from collections import deque
from dataclasses import dataclass, field
from pathlib import Path

import numpy as np

from realact.messages.sensing import Cue, Listening
from realact.voice.activity import FRAME, FRAME_SECONDS, VoiceActivity
from realact.voice.answers import AnswerScorer, Understood
from realact.voice.backchannels import NodPlaces
from realact.voice.echo import EchoGuard
from realact.voice.piper import Samples
from realact.voice.recogniser import RATE, Recogniser

SPEECH_BEGINS, SPEECH_GOES_ON = 0.4, 0.3
# In frames of 32 ms.
ONSET_FRAMES, ONSET_FRAMES_OVER_A_LINE, LEAD_FRAMES, KEPT_FRAMES = 2, 5, 8, 14
FIRST_TRY_FRAMES, SURE_QUIET_FRAMES, UNSURE_QUIET_FRAMES = 2, 4, 19
TRAILING_FRAMES = 80
"""For how long the rest of a turn, such as the thanks after a no, is ignored once its answer has been reported."""
SHORT_FRAMES, LONGEST_FRAMES, SEARCH_FRAMES = 60, 470, 4
# Speech stands above the room's quiet moments, which keeps a crowd out, and is not far under its own loudest.
ROOM_FRAMES, ROOM_PERCENTILE, ABOVE_ROOM_DECIBELS, UNDER_PEAK_DECIBELS = 250, 15, 8.0, 30.0
SILENCE_DECIBELS = -120.0


@dataclass(slots=True)
class _Utterance:
    """Speech under way, which was last heard at `ended`. `understood` is what it says up to the present pause."""

    frames: list[Samples]
    ended: float
    peak: float
    quiet: int = 0
    understood: Understood | None = None
    places: NodPlaces = field(default_factory=NodPlaces)


class Listener:
    """Hears one microphone. Tell `echo` what the character says. Raises InputError without the models."""

    def __init__(self, models: Path | None = None) -> None:
        self._recogniser, self._activity = Recogniser(models), VoiceActivity()
        self._recogniser.hear(np.zeros(RATE // 2, np.float32)).transcript()  # The first run is slow.
        self.reset()

    def reset(self) -> None:
        """Begin another stream, in another room."""
        self.echo = EchoGuard()
        self._listening: Listening | None = None
        self._scorer: AnswerScorer | None = None
        self._utterance: _Utterance | None = None
        self._rest = np.zeros(0, np.float32)
        self._latest: deque[Samples] = deque(maxlen=KEPT_FRAMES)
        self._levels = deque([SILENCE_DECIBELS] * ROOM_FRAMES, ROOM_FRAMES)
        self._onset = self._clean = self._count = self._trailing = self._trailing_quiet = 0

    def listen_for(self, listening: Listening | None, time: float) -> list[Cue]:
        """Change the question. Speech that is under way goes unheard if none is open any longer."""
        if listening == self._listening:
            return []
        if self._listening is None:
            self._activity.reset()
            self._onset = self._trailing = 0
        self._listening = listening
        self._scorer = AnswerScorer(self._recogniser, listening) if listening else None
        if self._utterance:
            self._utterance.understood = None
            if listening is None:
                self._utterance = None
                return [Cue("speech_ended", time)]
        return []

    def hear(self, sound: Samples, time: float) -> list[Cue]:
        """Take the next sound, at 16 kHz, which ends at `time`."""
        self._rest, cues = np.concatenate([self._rest, sound]), []
        while len(self._rest) >= FRAME:
            frame, self._rest = self._rest[:FRAME], self._rest[FRAME:]
            cues += self._hear_frame(frame, time - len(self._rest) / RATE)
        return cues

    def finish(self) -> list[Cue]:
        """End any speech that is under way, because the sound has stopped coming."""
        utterance, scorer = self._utterance, self._scorer
        if not (utterance and scorer):
            return []
        self._utterance = None
        self._latest.clear()
        spoken = utterance.frames[: len(utterance.frames) - max(0, utterance.quiet - LEAD_FRAMES)]
        found = utterance.understood
        if found is None or not found.final:
            found = scorer.understand(np.concatenate(spoken))
        confidence = round(found.confidence, 3)
        heard = Cue("heard", utterance.ended, confidence=confidence, answer=found.answer, text=found.text or None)
        return [Cue("speech_ended", utterance.ended), heard]

    def _hear_frame(self, frame: Samples, time: float) -> list[Cue]:
        level = max(20 * math.log10(float(frame.std()) + 1e-9), SILENCE_DECIBELS)
        self._latest.append(frame)
        self._levels.append(level)
        self._count += 1
        utterance = self._utterance
        stands_out = level > sorted(self._levels)[ROOM_FRAMES * ROOM_PERCENTILE // 100] + ABOVE_ROOM_DECIBELS
        is_sounding = self.echo.is_sounding(time)
        if is_sounding and stands_out and (self._onset or self._count % SEARCH_FRAMES == 0):
            self.echo.search(np.concatenate(self._latest), time)
        is_own = self.echo.covers(level, time, is_open=utterance is not None)
        if self._scorer is None:
            return []
        odds = self._activity.probability(frame)
        if utterance and is_own:
            self._utterance = None
            return [Cue("speech_ended", utterance.ended), Cue("heard", utterance.ended, confidence=0.0)]
        if utterance:
            goes_on = odds > SPEECH_GOES_ON and stands_out and level > utterance.peak - UNDER_PEAK_DECIBELS
            return self._follow(utterance, self._scorer, level if goes_on else None, time)
        is_speech = odds > SPEECH_BEGINS and stands_out and not is_own
        self._trailing_quiet = 0 if is_speech else self._trailing_quiet + 1
        self._trailing = max(0, self._trailing - 1) if self._trailing_quiet < UNSURE_QUIET_FRAMES else 0
        self._onset = self._onset + 1 if is_speech and not self._trailing else 0
        self._clean = 0 if is_own else min(self._clean + 1, KEPT_FRAMES)
        if self._onset < (ONSET_FRAMES_OVER_A_LINE if is_sounding else ONSET_FRAMES):
            return []
        onset, self._onset = self._onset, 0
        lead = min(onset + LEAD_FRAMES, max(self._clean, onset + 2))
        self._utterance = _Utterance(list(self._latest)[-lead:], time, level)
        return [Cue("speech_began", time - onset * FRAME_SECONDS)]

    def _follow(self, utterance: _Utterance, scorer: AnswerScorer, level: float | None, time: float) -> list[Cue]:
        """Add the latest frame to an utterance. Its `level` is None unless it is speech."""
        utterance.frames.append(self._latest[-1])
        if level is None:
            utterance.quiet += 1
        else:
            utterance.ended, utterance.peak = time, max(utterance.peak, level)
            utterance.quiet, utterance.understood = 0, None
        if utterance.quiet == FIRST_TRY_FRAMES and len(utterance.frames) <= SHORT_FRAMES and scorer.is_closed:
            utterance.understood = scorer.understand(np.concatenate(utterance.frames))
        is_final = utterance.understood is not None and utterance.understood.final
        if is_final and utterance.quiet >= SURE_QUIET_FRAMES:
            self._trailing, self._trailing_quiet = TRAILING_FRAMES, utterance.quiet
            return self.finish()
        if utterance.quiet >= UNSURE_QUIET_FRAMES or len(utterance.frames) >= LONGEST_FRAMES:
            return self.finish()
        is_place = utterance.places.is_place(np.concatenate(utterance.frames[-2:]), utterance.quiet * FRAME_SECONDS)
        return [Cue("speech_paused", time)] if is_place else []
