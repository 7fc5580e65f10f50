"""Runs files through their sensors and perception, in lockstep on each file's own timestamps."""

import json
import math
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from realact.base.errors import InputError
from realact.base.progress import progress_bar
from realact.engine.perception.facing import faces_screen
from realact.engine.perception.perceiver import Perceiver, PerceptionState
from realact.engine.perception.settings import PerceptionSettings
from realact.messages.inputs import Input
from realact.messages.outputs import Output
from realact.messages.sensing import EVERYTHING, Cue, Frame, Interest, Place
from realact.offline.spoken_answers import SOUND_SUFFIXES, SoundFiles
from realact.runtime.ports import Source
from realact.runtime.stepping import Stepper
from realact.runtime.trace import trace_line
from realact.runtime.virtual_time import virtual_steps
from realact.sensors.addresses import SensorAddress
from realact.sensors.registry import open_sensor
from realact.sensors.settings import SensorSettings


class CueCollector:
    """A substitute for the engine that runs only perception, with every cue switched on."""

    def __init__(self, settings: PerceptionSettings) -> None:
        self._perceiver = Perceiver(settings, PerceptionState())
        self._interest = Interest()

    def next_due(self) -> float:
        return self._perceiver.next_due()

    def step(self, now: float, inputs: Sequence[Input]) -> list[Output]:
        cues = self._perceiver.advance(now)
        for message in inputs:
            if isinstance(message, Frame | Cue | Place):
                cues += self._perceiver.perceive(now, message, EVERYTHING)
        if (tracks := self._perceiver.partner_tracks) != self._interest.partner:
            self._interest = Interest("everything", tracks)
        return [*cues, self._interest]

    def finish(self, now: float) -> list[Cue]:
        """End a visit that is still going on when the file ends, and return the resulting cues."""
        return self._perceiver.perceive(now, Cue("leave", now), EVERYTHING)


def print_cues(
    files: Sequence[Path],
    sensor: SensorSettings,
    perception: PerceptionSettings,
    heads: bool,
    sounds: SoundFiles,
) -> bool:
    """Print each file's cues, and return whether all could be read. `sensor` gives every key but the address."""
    all_read = True
    with progress_bar(len(files), unit="files") as reach:
        for done, path in enumerate(files):
            reach(done)
            try:
                if path.suffix.lower() in SOUND_SUFFIXES and path.is_file():
                    lines: Iterator[dict[str, Any]] = (_line(path, t, cue) for t, cue in sounds.cues(path))
                else:
                    lines = cue_lines(path, sensor, perception, lambda share: reach(done + share), heads)  # noqa: B023
                for line in lines:
                    print(json.dumps(line, separators=(",", ":")), flush=True)
            except InputError as error:
                print(f"realact: {error}", file=sys.stderr)
                all_read = False
    return all_read


def cue_lines(
    path: Path,
    sensor: SensorSettings,
    perception: PerceptionSettings,
    on_progress: Callable[[float], None],
    heads: bool = False,
) -> Iterator[dict[str, Any]]:
    """Yield the trace's `cue` lines for one file. `on_progress` is called with the share of it that is done.

    With `heads`, each reading of a face also gives a `head` line.
    """
    source, listener = _open(path, sensor, perception.face), CueCollector(perception)
    duration = getattr(source, "duration", None) or math.inf
    with closing(Stepper(listener, [source])) as rig:
        for step in virtual_steps(rig):
            if heads:
                frames = (each for each in step.inputs if isinstance(each, Frame))
                yield from ({**head, "file": str(path)} for frame in frames for head in _head_lines(frame))
            for output in step.outputs:
                if isinstance(output, Cue):
                    yield _line(path, step.t, output)
            on_progress(min(step.t / duration, 1.0))
        yield from ({**_line(path, rig.now, cue), "end_of_file": True} for cue in listener.finish(rig.now))
    if rig.now < 0.8 * duration - 1 < math.inf:
        print(f"realact: {path}: only {rig.now:.1f} of its {duration:.1f} s could be read.", file=sys.stderr)


def _line(path: Path, t: float, cue: Cue) -> dict[str, Any]:
    return {**json.loads(trace_line(t, cue)), "file": str(path)}


def _head_lines(frame: Frame) -> Iterator[dict[str, Any]]:
    for body in frame.bodies:
        if (head := body.head_direction) and not head.rough:
            angles = {"yaw": head.yaw, "pitch": head.pitch, "roll": head.roll}
            yield {"t": frame.time, "type": "head", "track": body.track, **angles, "facing": faces_screen(head)}


def frames_in(path: Path, sensor: SensorSettings) -> Iterator[Frame]:
    """Yield the Frames that a file's sensor delivers, without examining faces."""
    with closing(Stepper(CueCollector(PerceptionSettings(face=False)), [_open(path, sensor, face=False)])) as rig:
        for step in virtual_steps(rig):
            yield from (message for message in step.inputs if isinstance(message, Frame))


def _open(path: Path, sensor: SensorSettings, face: bool) -> Source:
    if path.is_dir():
        raise InputError(f"{path}: this is a folder; name the files in it, as in {path / '*.jpg'}.")
    if not path.exists():
        raise InputError(f"{path}: there is no such file.")
    address = str(path)
    try:
        SensorAddress.parse(address)
    except ValueError as error:
        raise InputError(str(error)) from error
    source = open_sensor(sensor.model_copy(update={"address": address}), live=False, face=face)
    if not isinstance(source, Source) or not source.finite:
        raise InputError(f"{path}: not a recording; name a video, a photo, a sound, or a skeleton or EMG table.")
    return source
