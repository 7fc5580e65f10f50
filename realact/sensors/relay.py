"""Replaces the engine when sensors run without a character."""

import math
from collections.abc import Sequence

from realact.engine.scenarios.focus import interest
from realact.messages.inputs import Input, Status
from realact.messages.outputs import Output
from realact.messages.sensing import Cue, Frame

EMPTY_AFTER_SECONDS = 3.0


class StopRun(Exception):  # noqa: N818
    """Raised within a run to end it, once it has served its purpose."""


class SensorRelay:
    """A substitute for the engine that passes on cues and statuses.

    It cannot know what will matter, so it asks sensors for everything while anybody is in view.
    """

    def __init__(self) -> None:
        self._focus: str | None = None
        self._last_seen = 0.0

    def next_due(self) -> float:
        return math.inf

    def step(self, now: float, inputs: Sequence[Input]) -> list[Output]:
        if any(isinstance(each, Frame) and each.bodies for each in inputs):
            self._last_seen = now
        outputs: list[Output] = [each for each in inputs if isinstance(each, Status | Cue)]
        focus = "room" if now - self._last_seen > EMPTY_AFTER_SECONDS else "everything"
        if focus != self._focus:
            self._focus = focus
            outputs.append(interest(focus))
        return outputs
