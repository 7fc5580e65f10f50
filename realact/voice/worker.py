"""Runs the Synthesiser in a process of its own, so that speaking never holds up a step or a pose."""

import asyncio
import contextlib
import multiprocessing
import os
import signal
import threading
from collections.abc import AsyncIterator
from multiprocessing.connection import Connection
from typing import NamedTuple

import psutil

from realact.base.errors import InputError, RunError
from realact.messages.speech import Line, Voicing
from realact.voice.availability import missing
from realact.voice.settings import VoiceSettings

PATIENCE_SECONDS = 60.0
STALLED_SECONDS = 5.0
"""A process that owes a reply this long, and has stopped using CPU, has hung. On a busy computer it is only slow."""


class Sound(NamedTuple):
    """A piece of a line's sound, as 16-bit mono."""

    rate: int
    pcm: bytes


_Reply = Voicing | Sound | InputError | RunError | None
_LOST = -1


class VoiceWorker:
    """The parent's side of the voice's process, which speaks one line at a time. It takes a Synthesiser's arguments.

    A process that dies or falls silent fails that one line, and is started again by the next, or by `check`. `others`
    names more voices to load at the start, as a Line does.
    """

    def __init__(
        self, settings: VoiceSettings, own: str = "woman", language: str = "en", others: tuple[str, ...] = ()
    ) -> None:
        self._arguments = settings, own, language, others
        self._process: multiprocessing.context.SpawnProcess | None = None
        self._asked = 0

    async def start(self) -> None:
        """Start the process and wait until its voice is loaded. Raises InputError or RunError."""
        context = multiprocessing.get_context("spawn")
        their_orders, self._orders = context.Pipe(duplex=False)
        replies, their_replies = context.Pipe(duplex=False)
        process = context.Process(target=_serve, args=(their_orders, their_replies, *self._arguments), daemon=True)
        process.start()
        their_orders.close()
        their_replies.close()
        self._process, self._usage, self._asked = process, psutil.Process(process.pid), 0
        self._inbox: asyncio.Queue[tuple[int, _Reply]] = asyncio.Queue()
        # A thread, because the selector loop on Windows cannot wait on a pipe.
        threading.Thread(target=_listen, args=[replies, self._inbox, asyncio.get_running_loop()], daemon=True).start()
        try:
            await self._reply()
        except BaseException:
            self.close()
            raise

    async def speak(self, line: Line) -> AsyncIterator[Voicing | Sound]:
        """Yield the line's Voicing and then its sound. The next call abandons it. Raises InputError or RunError."""
        if not self._process:
            await self.start()
        self._order(line)
        while (reply := await self._reply()) is not None:
            yield reply

    async def check(self) -> bool:
        """Between lines, see that the process answers, or start one and return True. Raises InputError or RunError."""
        if not self._process:
            await self.start()
            return True
        self._order(None)
        await self._reply()
        return False

    def close(self) -> None:
        if self._process:
            self._process.kill()
            self._orders.close()
        self._process = None

    def _order(self, line: Line | None) -> None:
        self._asked += 1
        with contextlib.suppress(OSError):  # The listener reports a death.
            self._orders.send((self._asked, line))

    async def _reply(self) -> Voicing | Sound | None:
        number, reply = None, None
        with contextlib.suppress(TimeoutError, psutil.NoSuchProcess):
            async with asyncio.timeout(PATIENCE_SECONDS):
                while number not in (self._asked, _LOST):
                    number, reply = await self._next_message()
        if number != self._asked:
            self.close()
            raise RunError("the voice's process stopped answering; starting it again.")
        if isinstance(reply, Exception):
            raise reply
        return reply

    async def _next_message(self) -> tuple[int, _Reply]:
        """Wait for a message for as long as the process works. Raises TimeoutError once it does not."""
        worked = None
        while True:
            with contextlib.suppress(TimeoutError):
                async with asyncio.timeout(STALLED_SECONDS / 2):
                    return await self._inbox.get()
            before, worked = worked, self._usage.cpu_times()
            if worked == before and self._inbox.empty():
                raise TimeoutError


def _listen(replies: Connection, inbox: asyncio.Queue[tuple[int, _Reply]], loop: asyncio.AbstractEventLoop) -> None:
    with contextlib.suppress(RuntimeError), replies:  # The loop may have closed first.
        with contextlib.suppress(EOFError, OSError):
            while True:
                loop.call_soon_threadsafe(inbox.put_nowait, replies.recv())
        loop.call_soon_threadsafe(inbox.put_nowait, (_LOST, None))


def _end_with_parent() -> None:
    """End this process once its parent has gone, even while it loads a voice or makes a long line."""
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)


def _serve(
    orders: Connection, replies: Connection, settings: VoiceSettings, own: str, language: str, others: tuple[str, ...]
) -> None:
    """Load the voices as order 0, and then answer each order until the parent has gone."""
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the parent, which then ends the child.
    threading.Thread(target=_end_with_parent, daemon=True).start()
    from realact.voice.synthesiser import Synthesiser  # The parent need not load onnxruntime.

    synthesiser, number, line = Synthesiser(settings, own, language), 0, None
    with contextlib.suppress(EOFError, OSError):
        while True:
            outcome: _Reply = None
            try:
                if number == 0:
                    synthesiser.load()
                    for voice in [each for each in others if not missing(settings, each, language)]:
                        synthesiser.voicing(Line("1", voice=voice))
                elif line:
                    replies.send((number, synthesiser.voicing(line)))
                    for pcm in synthesiser.audio(line):
                        replies.send((number, Sound(synthesiser.rate(line), pcm)))
                        if orders.poll():
                            break
            except (InputError, RunError) as error:
                outcome = error
            except Exception as error:
                outcome = RunError(f"{type(error).__name__}: {error}")
            replies.send((number, outcome))
            number, line = orders.recv()
