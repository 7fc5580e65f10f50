"""Finds the places in somebody's speech where a listener would nod.

After Ward and Tsukahara (2000): a stretch of low pitch, once the speaker has talked for a while. A pause counts too.
"""

from collections import deque

import numpy as np

from realact.voice.activity import FRAME, FRAME_SECONDS
from realact.voice.piper import Samples
from realact.voice.pitch import track
from realact.voice.recogniser import RATE

LOW_PERCENTILE, LOW_SECONDS, PAUSE_SECONDS = 26, 0.11, 0.25
# Stand-ins. Their 0.7 s and 0.8 s suit a murmur; a nod takes longer, and after a short answer it would read as a reply.
SPOKEN_SECONDS, GAP_SECONDS = 1.2, 1.8


class NodPlaces:
    """Follows one utterance, frame by frame."""

    def __init__(self) -> None:
        self._pitches: deque[float] = deque(maxlen=500)
        self._low = 0.0
        self._wait = SPOKEN_SECONDS

    def is_place(self, latest: Samples, quiet_seconds: float) -> bool:
        """Take the sound up to the next frame's end, and how long it has been quiet."""
        pitches = track(latest[-2 * FRAME :], RATE)
        hertz = 0.0 if quiet_seconds else float(pitches[len(pitches) // 2])
        if hertz:
            self._pitches.append(hertz)
        is_low = hertz > 0 and hertz < np.percentile(self._pitches, LOW_PERCENTILE)
        self._low = self._low + FRAME_SECONDS if is_low else 0.0
        self._wait -= FRAME_SECONDS
        if self._wait + quiet_seconds > 0 or (self._low < LOW_SECONDS and quiet_seconds < PAUSE_SECONDS):
            return False
        self._wait = GAP_SECONDS
        return True
