"""A microphone that notices a bang, a clap or a shout. Only loudness is kept, for ten seconds; no sound is."""

import math
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from realact.base.errors import RunError
from realact.messages.sensing import Cue
from realact.sensors.child import Channel

BLOCK_SECONDS = 0.01
READ_BLOCKS = 2
SILENCE_DB = -120.0

# RealAct's own constants, in decibels of full scale and in blocks.
LOUD_DB = -20.0
RISE_DB = 18.0
ABOVE_USUAL_DB = 10.0
RISE_BLOCKS, BEFORE_BLOCKS, USUAL_BLOCKS = 1, 15, 1000
USUAL_PERCENTILE = 0.95
SETTLING_BLOCKS = 100  # Many microphones click as they switch on.
RESTING_BLOCKS = 200
DEAD_BLOCKS = 500


class NoiseDetector:
    """Detects startling noises.

    Such a noise is loud, reaches its level within 20 ms, and stands out from the room's loud moments.
    """

    def __init__(self, sensitivity: float = 1.0) -> None:
        self._loud = LOUD_DB - 20 * math.log10(sensitivity)
        self._levels: deque[float] = deque(maxlen=USUAL_BLOCKS)
        self._resting = SETTLING_BLOCKS

    def startles(self, level: float) -> bool:
        """Take the next block's level, and return whether it is a startling noise."""
        self._resting -= 1
        startling = self._resting < 0 and level >= self._loud and self._stands_out(level)
        self._levels.append(level)
        if startling:
            self._resting = RESTING_BLOCKS
        return startling

    def _stands_out(self, level: float) -> bool:
        before = max(islice(reversed(self._levels), RISE_BLOCKS, BEFORE_BLOCKS))
        if level < before + RISE_DB:
            return False
        return level >= sorted(self._levels)[int(USUAL_PERCENTILE * len(self._levels))] + ABOVE_USUAL_DB


def decibels(samples: Any) -> float:
    """Return the level in decibels of a numpy array of samples in -1..1, less any constant offset."""
    amplitude = float(samples.std())
    return max(20 * math.log10(amplitude), SILENCE_DB) if amplitude > 0 else SILENCE_DB


def listen(channel: Channel, name: str, number: int | None, sensitivity: float) -> None:
    """Read the microphone, and send a startle cue for each sudden noise."""
    watch = NoiseDetector(sensitivity)
    _library(name)
    channel.ready()
    with open_microphone(name, number) as stream:
        for samples in read_blocks(channel, stream):
            for level in map(decibels, samples.reshape(READ_BLOCKS, -1)):
                if watch.startles(level):
                    channel.send(Cue("startle", channel.now() - BLOCK_SECONDS))


@contextmanager
def open_microphone(name: str, number: int | None) -> Iterator[Any]:
    """Open a device's stream. PortAudio lists devices only as it loads, so recovering one takes a new process."""
    sounddevice = _library(name)
    try:
        with sounddevice.InputStream(device=number, channels=1, dtype="float32", latency="low") as stream:
            yield stream
    except (sounddevice.PortAudioError, ValueError) as error:
        raise RunError(
            f"the microphone cannot be read ({error}); plug it in, or choose one that `python -m sounddevice` "
            "lists, as in microphone:2"
        ) from error


def read_blocks(channel: Channel, stream: Any) -> Iterator[Any]:
    """Yield a stream's samples, READ_BLOCKS at a time, and report whether it is muted."""
    block_size = round(BLOCK_SECONDS * stream.samplerate)
    silent_blocks, working, last_heartbeat = 0, None, -math.inf
    while True:
        samples, _ = stream.read(READ_BLOCKS * block_size)
        silent_blocks = silent_blocks + READ_BLOCKS if decibels(samples) == SILENCE_DB else 0
        if silent_blocks == 0 and not working:
            channel.report(working := True)
        elif silent_blocks > DEAD_BLOCKS and working is not False:
            working = False
            channel.report(False, "it hears nothing at all; unmute it, and allow this program to use it")
        if channel.now() - last_heartbeat > 1:
            last_heartbeat = channel.now()
            channel.alive()
        yield samples.ravel()


def _library(name: str) -> Any:
    try:
        import sounddevice
    except ImportError as error:
        raise RunError(f"{name}: install its library: pip install sounddevice") from error
    except OSError as error:
        raise RunError(f"{name}: install PortAudio, as with: sudo apt install libportaudio2") from error
    return sounddevice
