"""Finds out whether a realizer answers, without making it do anything."""

import asyncio
import time

from realact.base.errors import InputError, RunError
from realact.messages.inputs import Input, Status
from realact.realizers.registry import open_realizer
from realact.realizers.settings import LOCAL, RealizerSettings
from realact.realizers.stage import StageRealizer
from realact.runtime.ports import Link

PATIENCE_SECONDS = 5.0


def probe(settings: RealizerSettings) -> Status:
    """Return the first Status that the realizer's link would report in a run."""
    if settings.kind in LOCAL:
        return Status(settings.address, True, 0.0)
    try:
        link = open_realizer(settings, {}, lambda: StageRealizer({}), probing=True)
        with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
            return runner.run(_first_status(link, settings.address))
    except (InputError, RunError) as error:
        return Status(settings.address, False, 0.0, str(error))


class _Listener:
    def __init__(self) -> None:
        self.statuses: asyncio.Queue[Status] = asyncio.Queue()
        self._began = time.monotonic()

    def now(self) -> float:
        return time.monotonic() - self._began

    def submit(self, *inputs: Input) -> None:
        for message in inputs:
            if isinstance(message, Status):
                self.statuses.put_nowait(message)


async def _first_status(link: Link, address: str) -> Status:
    await link.open()
    listener = _Listener()
    running = asyncio.create_task(link.run(listener))
    try:
        return await asyncio.wait_for(listener.statuses.get(), PATIENCE_SECONDS)
    except TimeoutError:
        return Status(address, False, listener.now(), f"no answer within {PATIENCE_SECONDS:g} s")
    finally:
        running.cancel()
        await asyncio.wait([running])
        link.close(listener.now())
