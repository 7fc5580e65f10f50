"""Runs lists of tasks side by side on the engine's clock. All its state is plain data, so a snapshot can hold it.

A plan lists tasks and seconds to wait. To perform a task is to do what can be done now and return the plan that
must follow. For a script, the task is a ScriptStep and `play_step` performs it.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(slots=True)
class Track(Generic[T]):
    """What is left of one plan. It goes on at `due`, once its `forks` have ended or what it `awaits` has happened."""

    number: int
    todo: list[float | T]
    due: float
    name: str = ""
    parent: int | None = None
    forks: int = 0
    awaits: str = ""


@dataclass(slots=True)
class TaskRunner(Generic[T]):
    """The plans that are under way. Of those due at the same time, the one that has waited longest goes first."""

    tracks: list[Track[T]] = field(default_factory=list)
    started: int = 0
    running: int | None = None
    now: float = 0.0

    def start(self, now: float, plan: Sequence[float | T], name: str = "") -> None:
        """Start a plan beside the others. If it has a `name`, `run` reports its end and `stop` can end it."""
        self.started += 1
        self.tracks.append(Track(self.started, [*plan], now, name))

    def fork(self, *plans: Sequence[float | T]) -> None:
        """Start these plans together. Call it while performing a task, whose own plan then waits for them all."""
        parent = self._track(self.running)
        parent.forks += len(plans)
        for plan in plans:
            self.started += 1
            self.tracks.append(Track(self.started, [*plan], self.now, parent.name, parent.number))

    def wait_for(self, event: str) -> None:
        """Make the plan of the task that is being performed wait, as for a fork, until `notify` names this event."""
        self.fork([])
        self.tracks[-1].awaits, self.tracks[-1].due = event, math.inf

    def notify(self, now: float, event: str) -> None:
        for track in self.tracks:
            if track.awaits == event:
                track.awaits, track.due = "", now

    def stop(self, name: str) -> None:
        """End the plans of this name, with their forks."""
        self.tracks = [track for track in self.tracks if track.name != name]

    def is_running(self, name: str) -> bool:
        return any(track.name == name for track in self.tracks)

    def next_due(self) -> float:
        if not self.tracks:
            return math.inf
        return min((track.due for track in self.tracks if not track.forks), default=math.inf)

    def run(self, now: float, perform: Callable[[T], Sequence[float | T]]) -> list[str]:
        """Perform every task that is due, and return the names of the plans that ended."""
        self.now, ended = now, []
        while ready := [track for track in self.tracks if track.due <= now and not track.forks]:
            track = min(ready, key=lambda each: each.due)
            if not track.todo:
                self.tracks.remove(track)
                if track.parent is not None:
                    self._track(track.parent).forks -= 1
                    self._wait(self._track(track.parent), 0.0)
                elif track.name:
                    ended.append(track.name)
            elif isinstance(item := track.todo.pop(0), int | float):
                self._wait(track, item)
            else:
                self.running = track.number
                track.todo[:0] = perform(item)
        return ended

    def _wait(self, track: Track[T], seconds: float) -> None:
        track.due = self.now + max(0.0, seconds)
        self.tracks.remove(track)
        self.tracks.append(track)

    def _track(self, number: int | None) -> Track[T]:
        return next(track for track in self.tracks if track.number == number)
