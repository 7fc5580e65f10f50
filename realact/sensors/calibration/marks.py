"""Lays out the calibration marks on the floor, and detects that somebody stands on the next one."""

import math
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from statistics import median

from realact.base.errors import RunError
from realact.messages.inputs import Input, Status
from realact.messages.outputs import Output
from realact.messages.sensing import Frame, Vec3
from realact.sensors.child import RESTARTING
from realact.sensors.relay import SensorRelay, StopRun

SPREAD = 0.25  # From the middle to each mark, as a share of the visitor's distance.
WALK_SECONDS = 5.0  # To get from the keyboard to the first mark.
STILL_SECONDS = 2.0
STILL_SHARE = 0.8
PATIENCE_SECONDS = 60.0


@dataclass(frozen=True, slots=True)
class FloorMark:
    """A calibration mark on the floor. `head` is the head position of the person on it, in stage space."""

    name: str
    head: Vec3

    def __str__(self) -> str:
        across, _, out = self.head
        side = f"{abs(across):.2f} m to your {self.name} as you face it" if across else "in line with its centre"
        return f"{out:.2f} m from the screen, {side}"


def marks_around(distance: float, eye_height: float) -> list[FloorMark]:
    step = round(SPREAD * distance, 2)
    places = {"near": (0.0, -step), "right": (step, 0.0), "far": (0.0, step), "left": (-step, 0.0)}
    return [FloorMark(name, (across, eye_height, distance + out)) for name, (across, out) in places.items()]


class CalibrationWalk(SensorRelay):
    """Runs in place of the engine, and collects in `seen` the head position that the sensor gives at each mark."""

    def __init__(self, marks: Sequence[FloorMark], say: Callable[[str], None]) -> None:
        super().__init__()
        self.seen: list[Vec3] = []
        self._marks, self._say = marks, say
        self._stride = math.dist(marks[0].head, marks[1].head)
        self._give_up = PATIENCE_SECONDS
        self._recent: deque[tuple[float, Vec3]] = deque()
        self._began: dict[tuple[str, int], Vec3] = {}
        self._roamed: dict[tuple[str, int], float] = {}

    def next_due(self) -> float:
        return self._give_up

    def step(self, now: float, inputs: Sequence[Input]) -> list[Output]:
        for message in inputs:
            if isinstance(message, Status) and not message.working:
                raise RunError(f"{message.part}: {message.detail.removesuffix(RESTARTING)}.")
            if isinstance(message, Frame) and (head := self._walker(message)):
                self._watch(now, head)
        if now >= self._give_up:
            raise StopRun
        return super().step(now, inputs)

    def _walker(self, frame: Frame) -> Vec3 | None:
        """Return the head of the person who has moved furthest, so that a poster or an onlooker is ignored."""
        heads = {(frame.sensor, body.track): body.position for body in frame.bodies if body.position}
        for track, head in heads.items():
            gone = math.dist(head, self._began.setdefault(track, head))
            self._roamed[track] = max(gone, self._roamed.get(track, 0.0))
        return heads[max(heads, key=self._roamed.__getitem__)] if heads else None

    def _watch(self, now: float, head: Vec3) -> None:
        self._recent.append((now, head))
        if now - self._recent[0][0] < STILL_SECONDS:
            return
        while now - self._recent[0][0] >= STILL_SECONDS:
            self._recent.popleft()
        heads = [head for _, head in self._recent]
        x, y, z = (median(axis) for axis in zip(*heads, strict=True))
        steady = sum(math.dist(head, (x, y, z)) < self._stride / 7 for head in heads)
        moved_on = math.dist((x, y, z), self.seen[-1]) > self._stride / 3 if self.seen else now >= WALK_SECONDS
        if moved_on and steady >= max(3, STILL_SHARE * len(heads)):
            self.seen.append((x, y, z))
            self._recent.clear()
            self._give_up = now + PATIENCE_SECONDS
            if len(self.seen) == len(self._marks):
                raise StopRun
            self._say(f"Got it. Now mark {len(self.seen) + 1}: {self._marks[len(self.seen)]}.")
