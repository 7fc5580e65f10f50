"""Tells speech from other sound, with Silero's voice activity detector."""

from pathlib import Path

import numpy as np

from realact.voice.piper import Samples, open_session
from realact.voice.recogniser import RATE

MODEL = Path(__file__).parent / "data" / "silero_vad.onnx"
FRAME, CONTEXT = 512, 64
FRAME_SECONDS = FRAME / RATE


class VoiceActivity:
    """Gives the probability that each of a stream's frames is speech."""

    def __init__(self) -> None:
        self._session = open_session(MODEL.read_bytes())
        self.reset()

    def reset(self) -> None:
        self._state, self._before = np.zeros((2, 1, 128), np.float32), np.zeros(CONTEXT, np.float32)

    def probability(self, frame: Samples) -> float:
        given = {"input": np.concatenate([self._before, frame])[None], "state": self._state, "sr": np.array(RATE)}
        odds, self._state = self._session.run(None, given)
        self._before = frame[-CONTEXT:]
        return float(odds.item())
