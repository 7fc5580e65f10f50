"""The host: it owns the clock and the event loop, and steps the engine when an input arrives or a deadline comes."""

import asyncio
import gc
import math
import signal
import threading
import time
from collections.abc import AsyncIterator, Coroutine, Iterable, Iterator, Sequence
from contextlib import asynccontextmanager, closing, contextmanager, suppress
from typing import Any

from realact.messages.inputs import Input
from realact.messages.outputs import Output
from realact.runtime.ports import Link, Observer, Port, Source, Step
from realact.runtime.stepping import Steppable, Stepper, close_all
from realact.runtime.virtual_time import virtual_steps

SIGNAL_SECONDS = 0.5


def run_live(engine: Steppable, parts: Sequence[Observer], duration: float | None = None) -> None:
    """Run until `duration` has passed, every finite part has ended, or Ctrl-C or SIGTERM comes."""
    _run_until_signal(serve(engine, parts, duration))


async def serve(engine: Steppable, parts: Sequence[Observer], duration: float | None = None) -> None:
    """Do as `run_live` does, within a running event loop. Cancel it to stop."""
    with closing(Stepper(engine, parts)) as rig:
        await Host(rig).run(duration)


def run_virtual_with_links(
    engine: Steppable, parts: Sequence[Observer], duration: float | None, at_least: float
) -> None:
    """Run in virtual time, and also send the outputs to links. Their replies are ignored, as their timing is random."""

    async def run_with_links() -> None:
        with closing(Stepper(engine, parts)) as rig:
            async with _running(rig.links, _DiscardingPort(rig)):
                for _ in virtual_steps(rig, duration, at_least):
                    await asyncio.sleep(0)
                    for link in rig.links:
                        await link.catch_up()

    _run_until_signal(run_with_links())


class Host:
    """Steps the engine in a live run, and is the Port of its links. Parts can join and leave while it runs."""

    def __init__(self, rig: Stepper) -> None:
        self._rig, self._loop = rig, asyncio.get_running_loop()
        self._began: float | None = None
        self._pending: list[Input] = []
        self._may_step = False
        self._timer: asyncio.TimerHandle | None = None
        self._timer_due = math.inf
        self._over: asyncio.Future[None] = self._loop.create_future()
        self._tasks: dict[Link, asyncio.Task[None]] = {}
        self._finite_sources: list[Source] = []
        self._finite_tasks: list[asyncio.Task[None]] = []

    def now(self) -> float:
        # Not the monotonic clock, which ticks only every 16 ms on Windows before Python 3.13.
        return 0.0 if self._began is None else round(time.perf_counter() - self._began, 6)

    def submit(self, *inputs: Input) -> None:
        self._pending += inputs
        if self._may_step:
            self._step(self.now())

    async def run(self, duration: float | None) -> None:
        async with _running(self._rig.links, self) as self._tasks:
            self._watch(self._tasks.values())
            # What start-up made lives for the whole run, so the collector need never pause a step to look at it.
            gc.freeze()
            self._began = time.perf_counter()
            self._step(0.0)
            try:
                with suppress(TimeoutError):
                    async with asyncio.timeout(duration):
                        await self._over
            finally:
                self._end()
                self._may_step, self._rig.now = False, self.now()
                if self._timer:
                    self._timer.cancel()

    async def start(self, parts: Sequence[Observer], present: Iterable[Output]) -> None:
        """Add parts to the run, and first show them `present`, the standing outputs that they missed.

        If one fails to open, all of them are closed.
        """
        try:
            tasks = await _launch([part for part in parts if isinstance(part, Link)], self)
            self._tasks |= tasks
            await asyncio.sleep(0)
        except BaseException:
            close_all(parts, self.now())
            raise
        if outputs := list(present):
            for part in parts:
                part.observe(Step(self._rig.now, (), outputs))
        self._rig.arrange([*parts, *self._rig.parts])
        self._watch(tasks.values())
        self._set_timer()

    async def stop(self, parts: Sequence[Observer]) -> None:
        self._rig.arrange([part for part in self._rig.parts if part not in parts])
        tasks = [self._tasks.pop(part) for part in parts if isinstance(part, Link)]
        self._watch(())
        try:
            await _cancel(tasks)
        finally:
            close_all(parts, self.now())

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Hold back inputs and deadlines until the block ends."""
        self._may_step = False
        try:
            yield
        finally:
            if not self._over.done():
                self._may_step = True
                self._set_timer()
                if self._pending:
                    self.submit()

    def _watch(self, new_tasks: Iterable[asyncio.Task[None]]) -> None:
        self._finite_sources = [source for source in self._rig.sources if source.finite]
        self._finite_tasks = [task for link, task in self._tasks.items() if link.finite]
        for task in new_tasks:
            task.add_done_callback(self._on_link_done)

    def _step(self, now: float) -> None:
        """Step the engine. Inputs that an observer submits meanwhile go into the next step."""
        self._may_step = False
        try:
            while True:
                inputs, self._pending = self._pending, []
                self._rig.turn(now, inputs)
                if not self._pending:
                    break
                now = self.now()
            self._set_timer()
        except Exception as error:
            # The caller may be a socket's callback, where asyncio would only log it.
            self._end(error)
        else:
            self._may_step = True
            self._end_if_finished()

    def _set_timer(self) -> None:
        due = self._rig.next_due()
        if due < self._timer_due:
            if self._timer:
                self._timer.cancel()
            self._timer, self._timer_due = self._loop.call_later(due - self.now(), self._on_timer), due

    def _on_timer(self) -> None:
        self._timer, self._timer_due = None, math.inf
        if self._rig.next_due() <= self.now():
            self.submit()
        else:
            self._set_timer()

    def _on_link_done(self, task: asyncio.Task[None]) -> None:
        if not task.cancelled() and (error := task.exception()):
            self._end(error)
        self._end_if_finished()

    def _end_if_finished(self) -> None:
        if (
            (self._finite_sources or self._finite_tasks)
            and all(source.next_due() == math.inf for source in self._finite_sources)
            and all(task.done() for task in self._finite_tasks)
        ):
            self._end()

    def _end(self, error: BaseException | None = None) -> None:
        if self._over.done():
            return
        if error:
            self._over.set_exception(error)
        else:
            self._over.set_result(None)


class _DiscardingPort:
    def __init__(self, rig: Stepper) -> None:
        self._rig = rig

    def now(self) -> float:
        return self._rig.now

    def submit(self, *inputs: Input) -> None:
        pass


@asynccontextmanager
async def _running(links: Sequence[Link], port: Port) -> AsyncIterator[dict[Link, asyncio.Task[None]]]:
    tasks = await _launch(links, port)
    try:
        # Each link begins its `run` before it observes the first step.
        await asyncio.sleep(0)
        yield tasks
    finally:
        await _cancel(list(tasks.values()))


async def _launch(links: Sequence[Link], port: Port) -> dict[Link, asyncio.Task[None]]:
    for link in links:
        await link.open()
    return {link: asyncio.create_task(link.run(port)) for link in links}


async def _cancel(tasks: list[asyncio.Task[None]]) -> None:
    for task in tasks:
        task.cancel()
    await asyncio.gather(*tasks, return_exceptions=True)


def _run_until_signal(work: Coroutine[Any, Any, None]) -> None:
    async def stoppable() -> None:
        task, loop = asyncio.ensure_future(work), asyncio.get_running_loop()
        with (
            _on_stop_signals(lambda *_: loop.call_soon_threadsafe(task.cancel)),
            suppress(asyncio.CancelledError),
        ):
            # On Windows no signal ends a wait for sockets, and a study between participants has no deadline.
            while not task.done():
                await asyncio.wait([task], timeout=SIGNAL_SECONDS)
            task.result()

    # aiomqtt and zmq need add_reader, which Windows' default loop lacks.
    with asyncio.Runner(loop_factory=asyncio.SelectorEventLoop) as runner:
        runner.run(stoppable())


@contextmanager
def _on_stop_signals(handler: Any) -> Iterator[None]:
    signals = (signal.SIGINT, signal.SIGTERM) if threading.current_thread() is threading.main_thread() else ()
    before = {number: signal.signal(number, handler) for number in signals}
    try:
        yield
    finally:
        for number, earlier in before.items():
            signal.signal(number, earlier)
