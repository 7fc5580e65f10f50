"""Virtual time: jumps from each due moment to the next, so results never depend on the machine's speed."""

import math
from collections.abc import Iterator, Sequence
from contextlib import closing

from realact.runtime.ports import Observer, Step
from realact.runtime.stepping import Steppable, Stepper

SIMULATED_SECONDS = 60.0
"""How long a simulation lasts, unless a file is longer or the user says otherwise."""


def run_virtual(
    engine: Steppable, parts: Sequence[Observer], duration: float | None = None, at_least: float = 0.0
) -> None:
    """Run for `duration`. Without one, run until the finite sources have ended and `at_least` has passed."""
    with closing(Stepper(engine, parts)) as rig:
        for _ in virtual_steps(rig, duration, at_least):
            pass


def virtual_steps(rig: Stepper, duration: float | None = None, at_least: float = 0.0) -> Iterator[Step]:
    """Yield the steps of `run_virtual`, each taken only when it is asked for. The caller closes the Stepper."""
    finite = [source for source in rig.sources if source.finite]
    due = 0.0
    while True:
        yield rig.turn(due, [])
        due = max(due, rig.next_due())
        end = duration
        if end is None:
            end = at_least
            for source in finite:
                if source.next_due() < math.inf:
                    end = math.inf
        if due > end or due == math.inf:
            rig.now = max(rig.now, end) if end < math.inf else rig.now
            return
