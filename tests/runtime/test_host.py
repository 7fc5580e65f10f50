import asyncio
import math
import threading

import pytest

from realact.base.background_writer import BackgroundWriter
from realact.base.errors import RunError
from realact.messages.sensing import Cue
from realact.runtime.host import serve
from realact.runtime.ports import Link, Observer
from realact.sensors.visitor import ScriptedVisitor, VisitorAction, VisitorScript
from realact.site.loading import load_site


class Log(Observer):
    def __init__(self):
        self.steps, self.closed_at = [], math.nan

    def observe(self, step):
        self.steps.append(step)

    def close(self, now):
        self.closed_at = now

    @property
    def cues(self):
        return [each.cue for step in self.steps for each in step.outputs if isinstance(each, Cue)]


class Waver(Link):
    """Waves, and smiles from inside the step that reports the wave."""

    finite = True

    async def run(self, port):
        self.port = port
        await asyncio.sleep(0.05)
        port.submit(Cue("wave", port.now()))

    def observe(self, step):
        if any(isinstance(each, Cue) and each.cue == "wave" for each in step.outputs):
            self.port.submit(Cue("smile", step.t))


class Broken(Observer):
    def observe(self, step):
        if step.inputs:
            raise RunError("broken")


async def test_inputs_step_the_engine_in_order_and_a_finite_link_ends_the_run():
    log = Log()
    await serve(load_site().engine(), [Waver(), log])
    assert log.cues == ["arrive", "wave", "smile"]
    assert [step.t for step in log.steps] == sorted(step.t for step in log.steps)
    assert log.closed_at >= log.steps[-1].t


async def test_deadlines_fire_by_themselves_and_a_finite_source_ends_the_run():
    log, script = Log(), VisitorScript(actions=(VisitorAction(do="arrive"), VisitorAction(after=1.5, do="leave")))
    await serve(load_site().engine(), [ScriptedVisitor(script), log])
    assert log.cues == ["arrive", "leave"]
    assert any(not step.inputs and step.outputs for step in log.steps)


async def test_an_error_in_a_step_ends_the_run_and_everything_is_still_closed():
    log = Log()
    with pytest.raises(RunError, match="broken"):
        await serve(load_site().engine(), [Waver(), Broken(), log], duration=30)
    assert log.closed_at < 30


def test_a_stalled_file_does_not_hold_up_whoever_writes_to_it():
    unblocked, written = threading.Event(), []
    spool = BackgroundWriter("slow", lambda batch: unblocked.wait() and written.extend(batch), period=0.001)
    for number in range(5000):
        spool.put(number)
    assert written == []
    unblocked.set()
    spool.close()
    assert written == list(range(5000))


def test_a_full_disk_is_an_error_at_the_end_and_not_in_the_show():
    def full(batch):
        raise OSError(28, "No space left on device")

    spool = BackgroundWriter("a.mcap", full, period=0.001)
    spool.put("step")
    with pytest.raises(RunError, match=r"a\.mcap: No space left"):
        spool.close()
