"""After a power cut, a sensor may come up later than the computer does. The character does not wait for it."""

import asyncio

from realact.base.errors import InputError, RunError
from realact.messages.ports import Link, Observer, Port, Step
from realact.runtime.transport import Health

RETRY_SECONDS = 3.0


def whenever_it_opens(name: str, part: Observer) -> Observer:
    """A file will not turn up by itself, so it is left to stop start-up."""
    return _Late(name, part) if isinstance(part, Link) and not part.finite else part


class _Late(Link):
    def __init__(self, name: str, link: Link) -> None:
        self._name, self._link = name, link

    async def run(self, port: Port) -> None:
        health = Health(self._name, port)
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
