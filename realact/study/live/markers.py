"""Sends markers over the Lab Streaming Layer, for EEG and EMG rigs.

A movement is marked when it is `requested`, and again when it is `shown`. The stage page asks for a pose only when
it has drawn the one before, so a moment was on the screen by the request that follows the first pose to hold it.
Where no page drew it, the realizer's own time goes out as `performed`.
"""

import math
import socket
from collections import deque
from collections.abc import Callable
from itertools import pairwise

from realact.base.errors import RunError
from realact.bml.sent import SentBlock
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.inputs import Feedback
from realact.messages.outputs import Output, Result
from realact.messages.sensing import Cue
from realact.runtime.ports import Link, Port, Step
from realact.study.live.procedure import Milestone

STREAM = "RealAct"
SYNC_POINTS = ("start", "gesture:stroke")
PATIENCE_SECONDS = 1.0
KEPT_POSES = 512

Push = Callable[[str, float], None]
"""Takes a marker, and how many seconds ago it happened."""


def open_outlet() -> Push:
    """Open the marker stream. Its source id is fixed, so a recorder finds it again after a restart."""
    try:
        import pylsl
    except ImportError as error:
        raise RunError('lsl = true needs an extra; in RealAct\'s folder, run: pip install ".[lsl]"') from error
    except RuntimeError as error:
        raise RunError("lsl = true needs the liblsl library; install it, and set PYLSL_LIB to its file.") from error
    info = pylsl.StreamInfo(STREAM, "Markers", 1, pylsl.IRREGULAR_RATE, "string", f"realact@{socket.gethostname()}")
    outlet = pylsl.StreamOutlet(info)
    return lambda marker, age: outlet.push_sample([marker], pylsl.local_clock() - age)


class Markers(Link):
    """A link that sends a marker for each block boundary, cue, round and movement that is not idle."""

    def __init__(self, push: Push, realizer: str | None) -> None:
        self._push, self._realizer = push, realizer
        self._now: Callable[[], float] = lambda: 0.0
        self._sources: dict[str, str] = {}
        self._unshown: list[tuple[str, float]] = []
        self._poses: deque[float] = deque(maxlen=KEPT_POSES)

    async def run(self, port: Port) -> None:
        self._now = port.now

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            self._mark(output, step.t)
        self._settle(step.t)

    def note_pose(self, now: float) -> None:
        self._poses.append(now)
        self._settle(now)

    def close(self, now: float) -> None:
        self._settle(math.inf)

    def _mark(self, output: Output, t: float) -> None:
        match output:
            case Milestone():
                self._settle(math.inf)
                self._sources.clear()
                self._send(f"{output.event}/{output.participant}/{output.block}/{output.condition or 'none'}", t)
            case Cue():
                self._send("/".join(filter(None, ("cue", output.cue, output.hand))), output.time)
            case Round():
                self._send(f"round/{output.round}/{output.winner or 'unseen'}", t)
            case Result():
                self._send(f"result/{output.outcome()}", t)
            case SentBlock() if output.priority != "low":
                self._sources[output.block.id] = output.source
                self._send(f"requested/{output.source}", t)
            case Feedback(warning=None) if output.realizer == self._realizer:
                block, _, point = output.id.partition(":")
                if block in self._sources and point in SYNC_POINTS:
                    self._unshown.append((f"{self._sources[block]}/{point.rpartition(':')[2]}", output.time))

    def _settle(self, now: float) -> None:
        waiting, self._unshown = self._unshown, []
        for name, moment in waiting:
            shown = next((after for pose, after in pairwise(self._poses) if pose >= moment), math.inf)
            if shown <= moment + PATIENCE_SECONDS:
                self._send(f"shown/{name}", shown)
            elif now > moment + PATIENCE_SECONDS:
                self._send(f"performed/{name}", moment)
            else:
                self._unshown.append((name, moment))

    def _send(self, marker: str, t: float) -> None:
        self._push(marker, self._now() - t)
