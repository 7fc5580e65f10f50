"""Samples the moments to draw from a run in virtual time."""

from dataclasses import dataclass
from typing import Protocol

from realact.base.errors import InputError
from realact.messages.outputs import Display
from realact.messages.reflex import Flight, Reflex
from realact.messages.sensing import Vec3
from realact.runtime.ports import Observer, Step
from realact.runtime.sound import Soundtrack

MAX_VIDEO_FRAMES = 108_000
_CANDIDATES_PER_TILE = 16
_FINEST_SHEET_STEP = 1 / 50


class Posed(Protocol):
    """A source of pose frames: a Clip, or the poses of a story's cast."""

    def frame_bytes(self, index: int) -> bytes: ...


class Subject(Protocol):
    """A source of poses, captions and sound: the built-in realizer, or a story's cast."""

    sound: Soundtrack

    def pose(self, now: float) -> Posed: ...

    def caption(self, now: float) -> str: ...


@dataclass(frozen=True, slots=True)
class Shot:
    """One moment to draw. `label` names it on a contact sheet, and `sound` is that of its whole run."""

    pose: Posed
    label: str = ""
    t: float = 0.0
    caption: str = ""
    display: Display | None = None
    ball: Vec3 | None = None
    sound: Soundtrack | None = None


class Camera(Observer):
    """Asks the stage for a pose every `interval`, as a page would. It must observe before the stage does.

    Without a `start` it begins at the first step, which in a trimmed recording is not at 0.
    """

    def __init__(self, stage: Subject, interval: float, start: float | None, duration: float | None) -> None:
        self._stage, self._interval, self._start, self._duration = stage, interval, start, duration
        stage.sound.keeps_all = True
        self._shots: list[Shot] = []
        self._display: Display | None = None
        self._flight: Flight | None = None
        self._now = 0.0

    @property
    def finished(self) -> bool:
        return self._duration is not None and len(self._shots) * self._interval >= self._duration

    def shots(self) -> list[Shot]:
        if not self._shots:
            raise InputError(f"there is nothing to draw, as the run ends at {self._now:.1f} s; give a smaller --start.")
        return self._shots

    def observe(self, step: Step) -> None:
        self._shoot_until(step.t)
        self._display = next((each for each in reversed(step.outputs) if isinstance(each, Display)), self._display)
        self._flight = next(
            (each.ball for each in step.outputs if isinstance(each, Reflex) and each.ball), self._flight
        )

    def close(self, now: float) -> None:
        self._shoot_until(now)

    def _shoot_until(self, now: float) -> None:
        self._now = now
        self._start = start = now if self._start is None else self._start
        while not self.finished and (t := start + len(self._shots) * self._interval) < now:
            ball = self._flight.position(t) if self._flight else None
            stage = self._stage
            self._keep(Shot(stage.pose(t), f"{t:.1f} s", t, stage.caption(t), self._display, ball, stage.sound))

    def _keep(self, shot: Shot) -> None:
        self._shots.append(shot)
        check_video_length(len(self._shots))


class SheetCamera(Camera):
    """Spreads `count` shots evenly over a run of unknown length, by slowing down as the run goes on."""

    def __init__(self, stage: Subject, count: int, start: float | None, duration: float | None) -> None:
        super().__init__(stage, duration / count if duration else _FINEST_SHEET_STEP, start, duration)
        self._count = count

    def shots(self) -> list[Shot]:
        taken = super().shots()
        count = min(self._count, len(taken))
        return [taken[number * len(taken) // count] for number in range(count)]

    def _keep(self, shot: Shot) -> None:
        self._shots.append(shot)
        if len(self._shots) == _CANDIDATES_PER_TILE * self._count:
            self._shots, self._interval = self._shots[::2], 2 * self._interval


def check_video_length(frames: float) -> None:
    if frames > MAX_VIDEO_FRAMES:
        raise InputError(f"a video has at most {MAX_VIDEO_FRAMES} frames; choose a part with --start and --duration.")
