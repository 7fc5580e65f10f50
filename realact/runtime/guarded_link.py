"""Keeps a mistake in another package's sensor or realizer from ending the run."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from realact.base.errors import InputError, RunError
from realact.messages.inputs import Status
from realact.runtime.ports import Link, Port, Step
from realact.runtime.transport import stop

RESTART_SECONDS = 2.0


def open_guarded(name: str, package: str, create: Callable[[], Any], expected: Any) -> Any:
    """Create another package's part, which must be an instance of `expected`. An endless Link is guarded."""
    with _attributed(name, package):
        part = create()
        if not isinstance(part, expected):
            raise TypeError(f"its `open` gave a {type(part).__name__}, which RealAct cannot run")
    return GuardedLink(name, package, part) if isinstance(part, Link) and not part.finite else part


class GuardedLink(Link):
    """Wraps a Link. If it raises during the run, that is reported as a Status and its `run` is started again."""

    def __init__(self, name: str, package: str, link: Link) -> None:
        self._name, self._package, self._link = name, package, link
        self._failures: asyncio.Queue[str] = asyncio.Queue(1)

    async def open(self) -> None:
        with _attributed(self._name, self._package):
            await self._link.open()

    async def catch_up(self) -> None:
        with self._reporting():
            await self._link.catch_up()

    async def run(self, port: Port) -> None:
        while True:
            running = asyncio.create_task(self._run_once(port))
            try:
                failure = await self._failures.get()
            finally:
                await stop(running)
            port.submit(Status(self._name, False, port.now(), failure))
            await asyncio.sleep(RESTART_SECONDS)
            self._failures = asyncio.Queue(1)

    def observe(self, step: Step) -> None:
        with self._reporting():
            self._link.observe(step)

    def close(self, now: float) -> None:
        with self._reporting():
            self._link.close(now)

    async def _run_once(self, port: Port) -> None:
        with self._reporting():
            await self._link.run(port)

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except Exception as error:
            if self._failures.empty():
                logging.getLogger(__name__).debug("%s failed", self._name, exc_info=True)
                self._failures.put_nowait(_failure(self._package, error))


@contextmanager
def _attributed(name: str, package: str) -> Iterator[None]:
    try:
        yield
    except (InputError, RunError):
        raise
    except Exception as error:
        raise RunError(f"{name}: {_failure(package, error)}.") from error


def _failure(package: str, error: Exception) -> str:
    return f"the package {package} failed ({type(error).__name__}: {error})"
