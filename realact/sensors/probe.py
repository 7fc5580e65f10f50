"""Tries a sensor for a moment, for `realact doctor`."""

from collections.abc import Sequence

from realact.messages.inputs import Input, Status
from realact.messages.outputs import Output
from realact.messages.sensing import Cue, Frame
from realact.sensors.child import RESTARTING
from realact.sensors.relay import SensorRelay, StopRun

WATCH_SECONDS = 1.5
PATIENCE_SECONDS = 100.0


class Probe(SensorRelay):
    """Runs in place of the engine to test a sensor. It ends the run at a failure, or soon after the first input."""

    def __init__(self) -> None:
        super().__init__()
        self.working: bool | None = None
        self._detail = ""
        self._until = PATIENCE_SECONDS
        self._frames = self._cues = self._people = 0

    def next_due(self) -> float:
        return self._until

    def step(self, now: float, inputs: Sequence[Input]) -> list[Output]:
        for message in inputs:
            if self.working is None:
                self.working, self._until = True, now + WATCH_SECONDS
            match message:
                case Status(working=working, detail=detail):
                    self.working, self._detail = working, detail.removesuffix(RESTARTING)
                case Frame(bodies=bodies):
                    self._frames, self._people = self._frames + 1, max(self._people, len(bodies))
                case Cue():
                    self._cues += 1
        if self.working is False or now >= self._until:
            raise StopRun
        return super().step(now, inputs)

    @property
    def finding(self) -> str:
        if not self.working:
            return self._detail or "it delivered nothing"
        counts = {"frames": self._frames, "people": self._people, "cues": self._cues}
        heard = ", ".join(f"{what} {count}" for what, count in counts.items() if count) or "nothing came"
        return "; ".join(filter(None, (f"working (in {WATCH_SECONDS:g} s: {heard})", self._detail)))
