"""The Python client of the live API, through which a program directs a running RealAct."""

# A question's timeout runs in the engine, from the end of its line.
# ruff: noqa: ASYNC109

import asyncio
import json
import os
from collections.abc import AsyncIterable, AsyncIterator, Callable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import asdict, fields
from itertools import count
from typing import Any
from urllib.parse import urljoin

import aiohttp

from realact.base.errors import InputError, RunError
from realact.character.personality import NEUTRAL, Personality
from realact.messages.api import Done
from realact.messages.questions import Choice

DEFAULT_URL = "http://127.0.0.1:8770"
CONNECT_SECONDS = 10.0
KEPT_LINES = 10_000
PIECE_CHARACTERS = 2000
NO_VISIT_PHASES = ("attract", "farewell", "closed")
GREETING_PHASES = ("notice", "greet")

TraceLine = dict[str, Any]


@asynccontextmanager
async def connect(url: str = DEFAULT_URL, token: str | None = None) -> AsyncIterator["Client"]:
    """Connect to the RealAct whose stage is at `url`. The token is REALACT_TOKEN's unless given. Raises RunError."""
    token = token or os.environ.get("REALACT_TOKEN", "").strip()
    headers = {"Authorization": f"Bearer {token}"} if token else {}
    async with aiohttp.ClientSession(headers=headers) as session:
        try:
            async with asyncio.timeout(CONNECT_SECONDS):
                address = urljoin(url if "://" in url else f"http://{url}", "/api")
                socket = await session.ws_connect(address, heartbeat=30)
        except (aiohttp.ClientError, TimeoutError, ValueError) as error:
            if getattr(error, "status", None) == 401:
                raise RunError(f"{url} wants its token; set REALACT_TOKEN to the one that it runs with.") from error
            raise RunError(
                f"no RealAct answers at {url}; start `realact run`, and give its stage's address."
            ) from error
        client = Client(socket)
        reading = asyncio.create_task(client.read())
        try:
            await client.until(lambda: bool(client.phase))
            yield client
        finally:
            reading.cancel()
            await socket.close()


class Client:
    """A connection to the character. Each command returns when it is over, and cancelling it stops it.

    A refused command raises InputError, and a lost connection RunError. `phase`, `personality`, `valence` and
    `arousal` follow the character.
    """

    def __init__(self, socket: aiohttp.ClientWebSocketResponse) -> None:
        self.phase, self.personality, self.valence, self.arousal = "", NEUTRAL, 0.0, 0.0
        self._socket, self._ids = socket, count(1)
        self._ends: dict[int, Done | None] = {}
        self._listeners: list[asyncio.Queue[TraceLine]] = []
        self._changed = asyncio.Event()
        self._is_lost = False
        self._departures = 0
        self._met_after: int | None = None

    @property
    def has_visitor(self) -> bool:
        """Whether a visit is going on. After `visitor`, it is about that visit alone."""
        return self.phase not in NO_VISIT_PHASES and self._met_after in (None, self._departures)

    async def visitor(self) -> None:
        """Wait until a visitor has been greeted. Called again, it waits for the next one."""
        await self.until(
            lambda: self.phase not in (*NO_VISIT_PHASES, *GREETING_PHASES) and self._met_after != self._departures
        )
        self._met_after = self._departures

    async def say(self, text: str | AsyncIterable[str], **moves: Any) -> Done:
        """Say a text, with any other keys of a step. Text that comes in pieces is spoken clause by clause."""
        if isinstance(text, str):
            return await self.send({"do": "say", "text": text, **moves})
        if moves:
            return (await asyncio.gather(self.do(**moves), self.say(text)))[1]
        async with self._command() as number:
            await self._write({"do": "say", "id": number, "more": True})
            streaming = asyncio.create_task(self._stream(number, text))
            streaming.add_done_callback(lambda _: self._notify())
            try:
                await self.until(lambda: streaming.done() or self._ends[number] is not None)
                if streaming.done():
                    streaming.result()
                return await self._end_of(number)
            finally:
                streaming.cancel()
                await asyncio.wait([streaming])
                if streaming.cancelled() or streaming.exception():
                    await self._write_if_open({"do": "stop", "command": number})
                    await self._write_if_open({"do": "say", "id": number, "more": False})

    async def do(self, *steps: Mapping[str, Any], **keys: Any) -> Done:
        """Play steps in order. Keywords are one more step, as in `do(gesture="WAVE", face="smile")`."""
        return await self.send({"do": "steps", "steps": [*map(dict, steps), *([keys] if keys else [])]})

    async def ask(
        self, text: str, answers: Sequence[str | Choice] = ("yes", "no"), *, timeout: float = 15.0
    ) -> str | None:
        """Ask a question, and return the answer's name, or None if none came or the visitor left."""
        offered = [each if isinstance(each, str) else asdict(each) for each in answers]
        return (await self.send({"do": "ask", "text": text, "answers": offered, "timeout": timeout})).answer

    async def listen(self, text: str = "", *, timeout: float = 15.0) -> str | None:
        """Say `text`, and return whatever the visitor says next, or None if they say nothing or leave."""
        return (await self.send({"do": "ask", "text": text, "free_text": True, "timeout": timeout})).text

    async def cue(self, name: str, **details: Any) -> None:
        """Report something that the visitor did, as a sensor would."""
        await self.send({"do": "cue", "name": name, **details})

    async def become(self, personality: str | Personality) -> None:
        """Change the personality, to a named type or any other."""
        given = personality if isinstance(personality, str) else personality.ocean
        await self.send({"do": "personality", "personality": given})

    async def stop(self) -> None:
        """End every command that is playing or waiting."""
        await self.send({"do": "stop"})

    async def send(self, command: Mapping[str, Any]) -> Done:
        """Send any command of the protocol, and return its end."""
        async with self._command() as number:
            await self._write({**command, "id": number})
            return await self._end_of(number)

    async def trace(self, *types: str) -> AsyncIterator[TraceLine]:
        """Yield the trace's lines from now on, or only those of these types. A slow reader misses the oldest."""
        self._listeners.append(lines := asyncio.Queue[TraceLine](KEPT_LINES))
        try:
            while True:
                await self.until(lambda: not lines.empty())
                if (line := lines.get_nowait())["type"] in types or not types:
                    yield line
        finally:
            self._listeners.remove(lines)

    async def until(self, condition: Callable[[], bool]) -> None:
        """Wait until a condition holds, testing it after each line of the trace."""
        while not condition():
            if self._is_lost:
                raise RunError("the connection to RealAct was lost; connect again.")
            await self._changed.wait()

    async def read(self) -> None:
        """Follow the trace until the connection ends. `connect` runs this."""
        try:
            async for message in self._socket:
                if message.type is aiohttp.WSMsgType.TEXT:
                    self._take(message.json())
                    self._notify()
        finally:
            self._is_lost = True
            self._notify()

    def _notify(self) -> None:
        self._changed.set()
        self._changed = asyncio.Event()

    def _take(self, line: TraceLine) -> None:
        match line["type"]:
            case "done" if line.get("id") in self._ends:
                self._ends[line["id"]] = Done(**{key.name: line[key.name] for key in fields(Done) if key.name in line})
            case "phase":
                self.phase = line["phase"]
            case "cue" if line["cue"] in ("leave", "handover"):
                self._departures += 1
            case "personality":
                self.personality = Personality(*line["ocean"])
            case "emotion":
                self.valence, self.arousal = line["valence"], line["arousal"]
        for lines in self._listeners:
            if lines.full():
                lines.get_nowait()
            lines.put_nowait(line)

    @asynccontextmanager
    async def _command(self) -> AsyncIterator[int]:
        """Yield a new command's id, and stop that command if it is left unfinished."""
        self._ends[number := next(self._ids)] = None
        try:
            yield number
        finally:
            if self._ends.pop(number) is None:
                await self._write_if_open({"do": "stop", "command": number})

    async def _end_of(self, number: int) -> Done:
        await self.until(lambda: self._ends[number] is not None)
        done = self._ends[number]
        if done is None or done.outcome == "refused":
            raise InputError(done and done.reason)
        return done

    async def _stream(self, number: int, pieces: AsyncIterable[str]) -> None:
        async for piece in pieces:
            for start in range(0, len(piece), PIECE_CHARACTERS):
                text = piece[start : start + PIECE_CHARACTERS]
                await self._write({"do": "say", "id": number, "text": text, "more": True})
        await self._write({"do": "say", "id": number, "more": False})

    async def _write(self, command: Mapping[str, Any]) -> None:
        try:
            await self._socket.send_str(json.dumps(command, ensure_ascii=False))
        except ConnectionError as error:
            raise RunError("the connection to RealAct was lost; connect again.") from error

    async def _write_if_open(self, command: Mapping[str, Any]) -> None:
        with suppress(RunError):
            await self._write(command)
