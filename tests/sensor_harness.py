"""Runs one sensor without an engine, and keeps what it delivers."""

import asyncio
import time
from contextlib import asynccontextmanager

from realact.messages.inputs import Status
from realact.sensors.registry import open_sensor
from realact.sensors.settings import SensorSettings


class CollectingPort:
    """A Port that keeps the inputs submitted to it. With a `time`, its clock stands still there."""

    def __init__(self, time=None):
        self.steps, self.time = [], time

    def now(self):
        return time.perf_counter() if self.time is None else self.time

    def submit(self, *inputs):
        self.steps.append(inputs)

    def all(self, kind):
        return [each for step in self.steps for each in step if isinstance(each, kind)]

    async def until(self, kind, test=lambda _: True, meanwhile=lambda: None):
        """The first such input. `meanwhile` is repeated while waiting, as a sender would repeat itself."""
        async with asyncio.timeout(120):
            while not (found := [each for each in self.all(kind) if test(each)]):
                meanwhile()
                await asyncio.sleep(0.02)
        return found[0]

    async def working(self, working=True):
        return await self.until(Status, lambda status: status.working == working)


@asynccontextmanager
async def running(link):
    heard = CollectingPort()
    try:
        await link.open()
        task = asyncio.create_task(link.run(heard))
        try:
            yield heard
            assert link.finite or not task.done(), task.exception()
        finally:
            task.cancel()
            await asyncio.gather(task, return_exceptions=True)
    finally:
        link.close(0.0)


def listening(address, face=True, **keys):
    return running(open_sensor(SensorSettings(address=address, **keys), live=True, face=face))


def played(address, face=True, **keys):
    """Everything that a file delivers."""
    source = open_sensor(SensorSettings(address=str(address), **keys), live=False, face=face)
    inputs = []
    while (due := source.next_due()) < float("inf"):
        inputs += source.take(due)
    return inputs
