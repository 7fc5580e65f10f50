"""Reads one person's wrist paths from any kind of file."""

import math
import sys
from array import array
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from realact.base.errors import InputError
from realact.base.progress import progress_bar
from realact.messages.sensing import Frame
from realact.motion.expressivity.known_gestures import KnownGestures, known_gestures_for
from realact.motion.expressivity.wrists import Wrists, sensed_wrists, wrists_of
from realact.motion.mocap.figure import Figure, read_figure
from realact.motion.mocap.roles import SIDES

LONGEST_HOURS = 12
_LONGEST_ABSENCE = 1.0
_LEAST_FRAMES = 4
_UNSEEN = (math.nan,) * 3
_SENSED = {
    side + role: f"{side.lower()}_{joint}"
    for side in SIDES
    for role, joint in {"Arm": "shoulder", "ForeArm": "elbow", "Hand": "wrist", "UpLeg": "hip"}.items()
}


@dataclass(frozen=True, slots=True)
class MeasuredPerson:
    """The person whose movement is measured. `person` counts from 1 among the `people` whose arms the file shows."""

    path: Path
    wrists: Wrists
    figure: Figure | None = None
    person: int = 1
    people: int = 1

    def repertoire(self) -> KnownGestures | None:
        return known_gestures_for(self.figure) if self.figure else None


def read_measured_person(
    path: Path, person: int | None, joints: Mapping[str, str], site: Path | None
) -> MeasuredPerson:
    if path.suffix.lower() == ".bvh":
        figure = read_figure(path, joints)
        _check(path, figure.duration, person, 1)
        return MeasuredPerson(path, wrists_of(figure), figure)
    frames = _recorded_frames(path) if path.suffix.lower() == ".mcap" else _sensed_frames(path, site)
    tracks = _tracks(_with_progress(frames))
    if not tracks:
        raise InputError(f"{path}: nobody's shoulders and wrist are seen; it needs a moving person from the waist up.")
    _check(path, 0.0, person, len(tracks))
    person = person or 1 + max(range(len(tracks)), key=lambda index: len(tracks[index]))
    rows = np.reshape(tracks[person - 1], (-1, 1 + 3 * len(_SENSED)))
    # Time in which they were away is left out.
    times = np.cumsum(np.minimum(np.diff(rows[:, 0], prepend=rows[0, 0]), _LONGEST_ABSENCE))
    _check(path, times[-1], person, len(tracks))
    positions = dict(zip(_SENSED, rows[:, 1:].reshape(len(rows), -1, 3).swapaxes(0, 1), strict=True))
    return MeasuredPerson(path, sensed_wrists(times, positions), None, person, len(tracks))


def _check(path: Path, seconds: float, person: int | None, people: int) -> None:
    if seconds > LONGEST_HOURS * 3600:
        raise InputError(f"{path}: longer than the limit of {LONGEST_HOURS} hours; measure a part of it.")
    if person and person > people:
        raise InputError(f"{path}: --person {person}: it shows {people}; choose from 1 to that.")


def _tracks(frames: Iterator[Frame]) -> "list[array[float]]":
    """For each tracked body, a row for each frame that shows its shoulders: the time, and then _SENSED."""
    tracks: dict[tuple[str, int], array[float]] = {}
    with_wrist, width = set(), 1 + 3 * len(_SENSED)
    for frame in frames:
        for body in frame.bodies:
            if isinstance(body.joints, dict):
                seen = {name: at for name, at in body.joints.items() if all(abs(each) < 1e3 for each in at)}
                if "left_shoulder" in seen and "right_shoulder" in seen:
                    rows = tracks.setdefault(key := (frame.sensor, body.track), array("d"))
                    if not rows or frame.time > rows[-width] + 1e-3:
                        rows.extend(
                            [frame.time, *(each for name in _SENSED.values() for each in seen.get(name, _UNSEEN))]
                        )
                    if "left_wrist" in seen or "right_wrist" in seen:
                        with_wrist.add(key)
    return [rows for key, rows in tracks.items() if key in with_wrist and len(rows) >= _LEAST_FRAMES * width]


def _with_progress(frames: Iterator[Frame]) -> Iterator[Frame]:
    with progress_bar(None, unit="s") as reach:
        for frame in frames:
            reach(frame.time)
            yield frame


def _recorded_frames(path: Path) -> Iterator[Frame]:
    from realact.recording.reader import Recording

    recording = Recording(path)
    yield from (message for step in recording.steps() for message in step.inputs if isinstance(message, Frame))
    if recording.damage:
        print(f"realact: {path}: {recording.damage}; measuring what comes before that.", file=sys.stderr)


def _sensed_frames(path: Path, site: Path | None) -> Iterator[Frame]:
    from realact.offline.perceive import frames_in
    from realact.site.loading import SiteConfig

    sensors = SiteConfig.from_file(site).sensors if site else []
    return frames_in(path, (sensors or SiteConfig().sensors)[0])
