"""Plays a replay to the pages, on a clock that can pause, step, change speed and seek."""

import asyncio
import math
import time
from collections.abc import Callable, Generator
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from realact.base.errors import InputError
from realact.bml.document import Block
from realact.bml.sent import SentBlock
from realact.messages.inputs import Input, Reconfigure
from realact.messages.outputs import Output, Phase, Result
from realact.messages.sensing import Cue
from realact.realizers.current_state import CurrentState
from realact.realizers.stage import StageRealizer
from realact.recording.mismatch import Mismatch
from realact.recording.replay import Replay, ReplayObserver
from realact.recording.status_history import StatusHistory, statuses_after
from realact.runtime.ports import Step
from realact.site.loading import Site
from realact.site.statuses import Statuses
from realact.web.step_publisher import StepPublisher

# Played unseen before the goal of a seek, so that the charts are full and the character is in mid-gesture.
# The console lists no older events, so it looks the same however a moment was reached.
LEAD_IN_SECONDS = 30.0
BUSY_SECONDS = 0.02
STANDING_TYPES = ("world", "personality", "phase", "display", "interest")

Halt = Callable[[Step], bool]
State = Literal["playing", "paused", "seeking", "ended"]


@dataclass(frozen=True, slots=True)
class PlaybackSpeed:
    """A message that gives the pages the player's state and speed.

    `rate` is how fast the clock runs just now, and `speed` how fast it runs while playing.
    """

    state: State
    rate: float
    speed: float
    notices: tuple[str, ...]
    type: Literal["pace"] = "pace"


class PlaybackState:
    """The pages' view of one unbroken stretch of the replay. `over` is set when time jumps or the site is edited."""

    def __init__(
        self, site: Site, stage: StageRealizer, standing: list[Output], statuses: Statuses, over: asyncio.Event
    ) -> None:
        self.site, self.stage, self.reporter = site, stage, StepPublisher(site.config.sensors)
        self.reporter.start_from(statuses)
        self.over = over
        self._performer, self._standing = ReplayObserver(stage), standing

    def show(self, step: Step) -> None:
        step, self._standing = Step(step.t, step.inputs, [*self._standing, *step.outputs]), []
        self._performer.observe(step)
        self.reporter.report(step)
        for output in step.outputs:
            if isinstance(output, Mismatch):
                self.reporter.broadcaster.publish_update(step.t, output, keep=True)


class ReplayPlayer:
    """A player that can pause, step and seek a replay, and that acts as the pages' Port.

    `replay_from` returns the replay that begins at a given time, or as soon after it as possible.
    """

    def __init__(
        self,
        replay_from: Callable[[float], Replay],
        open_stage: Callable[[Site], StageRealizer],
        end: float,
        speed: float = 1.0,
    ) -> None:
        self._replay_from, self._open_stage = replay_from, open_stage
        self._replay = replay_from(0.0)
        self._status_history = StatusHistory(self._replay.playhead.recording)
        self.start, self.end = self._replay.start, min(end, self._replay.end)
        self._speed, self._playing = speed, True
        self._position, self._since = self.start, time.perf_counter()
        self._goal: float | None = None
        self._halt: Halt | None = None
        self._stirred, self._playback_state_over = asyncio.Event(), asyncio.Event()
        self._load_replay(self._replay)

    def now(self) -> float:
        """Return the playback time, which never passes a step that has yet to be shown."""
        return min(self._clock(), self._next.t if self._next else self._shown)

    def submit(self, *inputs: Input) -> None:
        """Ignore the inputs, since a replay takes no new ones."""

    def play(self, playing: bool) -> None:
        if playing and self._next is None:
            self.seek(self.start)
        self._change(playing=playing)

    def set_speed(self, speed: float) -> None:
        self._change(speed=speed)

    def step(self, *, to_event: bool) -> None:
        """Pause, and advance one engine step. With `to_event`, advance to the next cue, phase, result or mismatch."""
        self._change(playing=False)
        self._halt = _has_event if to_event else lambda _: True
        self._goal = math.inf
        self._tell()

    def seek(self, t: float) -> None:
        """Move playback to `t`. A changed replay has no snapshots, so it is run forward, from its start if need be."""
        t, changed = min(max(t, self.start), self.end), self._replay.changed
        if t < self.now() or (t > self.now() + LEAD_IN_SECONDS and not changed):
            try:
                self._load_replay(self._replay_from(self.start if changed else t - LEAD_IN_SECONDS))
            except InputError as error:
                self._replay.notices[:] = dict.fromkeys([*self._replay.notices, str(error)])
                self._tell()
                return
        self._goal, self._halt = t, None
        self._tell()

    async def run(self) -> None:
        while True:
            self._stirred.clear()
            if not self._catch_up():
                await asyncio.sleep(0.001)
                continue
            wait = (self._next.t - self._clock()) / self._speed if self._next and self._playing else None
            with suppress(TimeoutError):
                async with asyncio.timeout(None if wait is None else max(wait, 0.001)):
                    await self._stirred.wait()

    def _clock(self) -> float:
        return self._position + (time.perf_counter() - self._since) * self._rate()

    def _rate(self) -> float:
        return self._speed if self._playing and self._goal is None and self._next else 0.0

    def _set_clock(self, t: float) -> None:
        self._position, self._since = t, time.perf_counter()

    def _change(self, *, playing: bool | None = None, speed: float | None = None) -> None:
        self._set_clock(self.now())
        self._playing, self._speed = self._playing if playing is None else playing, speed or self._speed
        if self._halt:
            self._goal = self._halt = None
        self._tell()

    def _load_replay(self, replay: Replay) -> None:
        self._standing = {output.type: output for output in replay.playhead.standing}
        self._replay, self._statuses = replay, self._status_history.before(replay.start)
        self._lasting, pose = CurrentState(), Block("rest", replay.playhead.engine.resting_pose())
        if replay.site is replay.playhead.site:  # Another site's character starts afresh.
            self._lasting.note(SentBlock(replay.site.config.character.name, pose, "", "mid", "present", 0.0), 0.0)
        self.showing: PlaybackState = self._new_playback_state(replay.site, replay.start)
        self._steps: Generator[Step, None, None] = replay.steps()
        self._shown, self._next = replay.start, next(self._steps, None)
        self._set_clock(replay.start)
        self._tell()

    def _new_playback_state(self, site: Site, t: float) -> PlaybackState:
        self._playback_state_over.set()
        self._playback_state_over = asyncio.Event()
        stage = self._open_stage(site)
        if lasting := self._lasting.block("present0", t):
            stage.observe(Step(t, (), [*self._standing.values(), lasting]))
        return PlaybackState(site, stage, list(self._standing.values()), self._statuses, self._playback_state_over)

    def _catch_up(self) -> bool:
        """Show the steps that are due, and return whether all were shown in the time allowed."""
        until = time.perf_counter() + BUSY_SECONDS
        goal = self._clock() if self._goal is None else self._goal
        while (step := self._next) and step.t <= goal:
            if time.perf_counter() > until:
                self._set_clock(self._shown)
                self._tell()
                return False
            self._show(step)
            if self._halt and self._halt(step):
                goal = step.t
                break
        if self._goal is not None or self._next is None:
            self._goal = self._halt = None
            self._set_clock(goal if self._next else self._shown)
            self._tell()
            self._stirred.clear()
        return True

    def _show(self, step: Step) -> None:
        self._statuses = statuses_after(self._statuses, step.inputs)
        for message in step.inputs:
            if isinstance(message, Reconfigure):
                self.showing = self._new_playback_state(Site.from_input(message), step.t)
                self._tell()
        self.showing.show(step)
        for output in step.outputs:
            if isinstance(output, SentBlock):
                self._lasting.note(output, step.t)
        self._standing |= {each.type: each for each in step.outputs if each.type in STANDING_TYPES}
        self._shown, self._next = step.t, next(self._steps, None)

    def _tell(self) -> None:
        state: State = "playing" if self._playing else "paused"
        if self._goal is not None or self._next is None:
            state = "ended" if self._goal is None else "seeking"
        self.showing.reporter.report_health(self.now())
        self.showing.reporter.broadcaster.publish_update(
            self.now(), PlaybackSpeed(state, self._rate(), self._speed, tuple(self._replay.notices))
        )
        self._stirred.set()


def _has_event(step: Step) -> bool:
    return any(isinstance(output, Cue | Phase | Result | Mismatch) for output in step.outputs)
