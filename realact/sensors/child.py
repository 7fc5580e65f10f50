"""Runs a sensor in a process of its own, so that a slow model or a stuck driver never holds up the engine.

The parent never trusts the child to end by itself. One that dies, falls silent or leaks is killed and started
again. A child whose parent has gone ends at once.
"""

import asyncio
import contextlib
import multiprocessing
import os
import queue
import signal
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path

import psutil

from realact.base.errors import InputError, RunError
from realact.messages.inputs import Status
from realact.messages.sensing import Cue, Frame, Interest
from realact.messages.world import World
from realact.runtime.ports import Link, Port, Step
from realact.runtime.transport import StatusReporter
from realact.sensors.memory_growth import MemoryGrowth, megabytes_held

PATIENCE_SECONDS = 5.0
START_SECONDS = 120.0
STALE_SECONDS = 0.5
RESTART_SECONDS, LONGEST_RESTART_SECONDS = 0.25, 30.0
STABLE_RUN_SECONDS = 10.0
LEAK_MEGABYTES = 500
WEIGH_SECONDS = 1.0
RESTARTING = "; starting it again"

# The one clock that is both fine-grained and shared between processes on every platform.
clock = time.perf_counter


@dataclass(frozen=True, slots=True)
class FilmRequest:
    """A request to save a camera's pictures as a video, from the time `began` on `clock`."""

    path: Path
    began: float


@dataclass(frozen=True, slots=True)
class _Begin:
    played: float


class _LostError(RunError):
    """An error that says the child process failed, rather than the work that it ran."""


@dataclass(frozen=True, slots=True)
class _Alive:
    patience: float


@dataclass(frozen=True, slots=True)
class _Ended:
    """The child's last message. Without an `error`, its work finished normally."""

    error: InputError | RunError | None = None


_Message = Frame | Cue | Status | _Alive | _Ended


class Channel:
    """The child process's connection to its parent. `interest` is always the engine's latest.

    After `ready`, `played` is the seconds since the sensor first started: where a restarted child resumes a file.
    `orders` has whatever else the parent tells it.
    """

    def __init__(self, orders: Connection, reports: Connection) -> None:
        self.interest = Interest("everything")
        self.film: FilmRequest | None = None
        self.played = 0.0
        self.orders: queue.SimpleQueue[object] = queue.SimpleQueue()
        self._reports, self._sending, self._started = reports, threading.Lock(), threading.Event()
        threading.Thread(target=self._listen, args=[orders], daemon=True).start()

    def now(self) -> float:
        """Return the time to stamp Frames and Cues with. The parent converts it to engine time."""
        return clock()

    def ready(self) -> None:
        """Say that start-up is over, and wait until the run begins."""
        self.alive()
        self._started.wait()

    def alive(self, patience: float = PATIENCE_SECONDS) -> None:
        """Send a heartbeat that promises another message within `patience` seconds.

        Any other message promises one within the default time.
        """
        self.send(_Alive(patience))

    def report(self, working: bool, detail: str = "") -> None:
        self.send(Status("", working, self.now(), detail))

    def send(self, message: _Message) -> None:
        with self._sending, contextlib.suppress(OSError):
            self._reports.send(message)

    def _listen(self, orders: Connection) -> None:
        with contextlib.suppress(EOFError, OSError):
            while True:
                match orders.recv():
                    case Interest() as interest:
                        self.interest = interest
                    case _Begin(played):
                        self.played = played
                        self._started.set()
                    case FilmRequest() | None as film:
                        self.film = film
                    case order:
                        self.orders.put(order)
        os._exit(0)


Work = Callable[[Channel], None]


def _serve(work: Work, orders: Connection, reports: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then ends the child.
    channel = Channel(orders, reports)
    try:
        work(channel)
        channel.send(_Ended())
    except (InputError, RunError) as error:
        channel.send(_Ended(error))
    except Exception as error:
        channel.send(_Ended(RunError(f"{type(error).__name__}: {error}")))


class _Child:
    """The parent's handle on one child process, from its start to its end."""

    def __init__(self, work: Work) -> None:
        context = multiprocessing.get_context("spawn")
        their_orders, self._orders = context.Pipe(duplex=False)
        reports, their_reports = context.Pipe(duplex=False)
        self._process = context.Process(target=_serve, args=(work, their_orders, their_reports), daemon=True)
        self._process.start()
        their_orders.close()
        their_reports.close()
        self._inbox: asyncio.Queue[_Message] = asyncio.Queue()
        # A thread, because the selector loop on Windows cannot wait on a pipe.
        threading.Thread(target=self._listen, args=[reports, asyncio.get_running_loop()], daemon=True).start()

    def tell(self, order: object) -> None:
        with contextlib.suppress(OSError):
            self._orders.send(order)

    async def receive(self, patience: float) -> _Message:
        """Return the next message. After a stall, skip stale Frames if later messages are waiting."""
        try:
            async with asyncio.timeout(patience):
                message = await self._inbox.get()
        except TimeoutError:
            if self._inbox.empty():
                return _Ended(_LostError(f"it gave no sign of life for {patience:g} s"))
            message = self._inbox.get_nowait()
        while isinstance(message, Frame) and clock() - message.time > STALE_SECONDS and self._inbox.qsize():
            message = self._inbox.get_nowait()
        return message

    def megabytes(self) -> float:
        try:
            return megabytes_held([psutil.Process(self._process.pid)])
        except psutil.NoSuchProcess:
            return 0.0

    def stop(self) -> None:
        self._process.kill()
        self._orders.close()

    def _listen(self, reports: Connection, loop: asyncio.AbstractEventLoop) -> None:
        with contextlib.suppress(RuntimeError), reports:  # The loop may have closed first.
            with contextlib.suppress(EOFError, OSError):
                while True:
                    loop.call_soon_threadsafe(self._inbox.put_nowait, reports.recv())
            loop.call_soon_threadsafe(self._inbox.put_nowait, _Ended(_LostError("its process died")))


class ChildSensor(Link):
    """A sensor that runs `work` in a spawned process, and restarts it when it fails.

    `work` must pickle: a module's function, or a partial of one.

    An InputError or RunError that `work` raises before `Channel.ready` stops start-up. Later, any failure gives a
    Status and a restart. A `finite` sensor restarts only if its process was lost: its own errors end the run.
    Start-up does not wait for a sensor that is `unawaited`, so all of its failures are Statuses.
    """

    def __init__(self, name: str, work: Work, *, finite: bool = False, unawaited: bool = False) -> None:
        self.finite = finite
        self._name, self._work, self._unawaited = name, work, unawaited
        self._interest = Interest("everything")
        self._child: _Child | None = None
        self._running = self._visited = self._filming = False
        self._began: float | None = None

    async def open(self) -> None:
        if not self._unawaited:
            await self._start()

    async def run(self, port: Port) -> None:
        health, pause = StatusReporter(self._name, port), RESTART_SECONDS
        try:
            while True:
                began = clock()
                try:
                    await self._relay(self._child or await self._start(), port, health)
                    if self.finite:
                        return
                except (InputError, RunError, OSError) as error:
                    # A process that is lost over and over is lost to the file, which would then never end.
                    if self.finite and (not isinstance(error, _LostError) or pause == LONGEST_RESTART_SECONDS):
                        raise RunError(f"{self._name}: {error}") from error
                    health.report(False, f"{str(error).rstrip('.')}{RESTARTING}")
                self._stop()
                if clock() - began > STABLE_RUN_SECONDS:
                    pause = RESTART_SECONDS
                await asyncio.sleep(pause)
                pause = min(2 * pause, LONGEST_RESTART_SECONDS)
        finally:
            self._stop()

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            if isinstance(output, Interest):
                self._interest = output
                self.tell(output)
            elif isinstance(output, World):
                self._visited = output.partner is not None

    def tell(self, order: object) -> None:
        """Send the child an order, if it is running."""
        if self._child and self._running:
            self._send(partial(self._child.tell, order))

    def film(self, path: Path | None) -> None:
        """Start saving the camera's pictures to `path`, or stop if it is None. A restarted child does not resume."""
        self._filming = path is not None
        if self._child:
            self._child.tell(FilmRequest(path, clock()) if path else None)

    def close(self, now: float) -> None:
        self._stop()

    def _send(self, tell: Callable[[], None]) -> None:
        tell()

    async def _start(self) -> _Child:
        child = self._child = _Child(self._work)
        first = await child.receive(START_SECONDS)
        if isinstance(first, _Ended):
            self._stop()
            raise first.error or RunError(f"{self._name}: it ended before it was ready.")
        return child

    async def _relay(self, child: _Child, port: Port, health: StatusReporter) -> None:
        self._running = True
        child.tell(self._interest)
        child.tell(_Begin(0.0 if self._began is None else clock() - self._began))
        self._began = self._began or clock()
        patience, growth, memory_check_at, has_seen = PATIENCE_SECONDS, MemoryGrowth(LEAK_MEGABYTES), 0.0, False
        while True:
            message = await child.receive(patience)
            patience = message.patience if isinstance(message, _Alive) else PATIENCE_SECONDS
            match message:
                case Frame() | Cue():
                    port.submit(replace(message, time=max(port.now() - (clock() - message.time), 0.0)))
                case Status(working=working, detail=detail):
                    health.report(working, detail)
                case _Ended(None):
                    return
                case _Ended(Exception() as error):
                    raise error
            if isinstance(message, Frame) and not has_seen:  # Some drivers load their models with the first picture.
                growth, memory_check_at, has_seen = MemoryGrowth(LEAK_MEGABYTES), 0.0, True
            if clock() >= memory_check_at:
                memory_check_at = clock() + WEIGH_SECONDS
                if leak := growth.complaint(child.megabytes(), busy=self._visited or self._filming):
                    raise _LostError(leak)

    def _stop(self) -> None:
        if self._child:
            self._child.stop()
        self._child, self._running = None, False
