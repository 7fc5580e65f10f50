"""Retries sensors that come up later than the computer, as after a power cut. The character does not wait."""

import asyncio

from realact.base.errors import InputError, RunError
from realact.runtime.ports import Link, Observer, Port, Step
from realact.runtime.transport import StatusReporter

RETRY_SECONDS = 3.0


def retry_until_open(name: str, part: Observer) -> Observer:
    """Wrap a live sensor so that it is retried until it opens.

    A file is not wrapped: a missing one will not turn up by itself, so it should stop start-up.
    """
    return _RetryingLink(name, part) if isinstance(part, Link) and not part.finite else part


class _RetryingLink(Link):
    def __init__(self, name: str, link: Link) -> None:
        self._name, self._link = name, link

    async def run(self, port: Port) -> None:
        health = StatusReporter(self._name, port)
        while True:
            try:
                await self._link.open()
                break
            except (InputError, RunError) as error:
                health.report(False, f"{str(error).rstrip('.')}; trying again")
                await asyncio.sleep(RETRY_SECONDS)
        await self._link.run(port)

    def observe(self, step: Step) -> None:
        self._link.observe(step)

    def close(self, now: float) -> None:
        self._link.close(now)
