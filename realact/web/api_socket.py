"""Serves /api, where a program sends commands as JSON and is sent the trace.

Neither side waits for the other. A client that reads too slowly misses trace lines and is told how many. One that
sends too fast is read more slowly, so that it takes only a small share of the event loop's time.
"""

import asyncio
import secrets
import time
from collections import deque
from functools import partial
from typing import Annotated, Any

from aiohttp import web
from pydantic import BeforeValidator, Field, ValidationError
from pydantic_core import from_json, to_json

from realact.base.errors import InputError, suggest
from realact.base.settings import Settings
from realact.character.personality import Personality
from realact.engine.scenarios.api_commands import VERBS, Steps, read_command
from realact.engine.scenarios.step_player import MAX_LINE_CHARACTERS
from realact.engine.scenarios.step_player import Step as ScriptedStep
from realact.messages.api import ApiCommand, ApiDisconnect, CommandId, Done
from realact.messages.inputs import Command, Input, SetLanguage, SetPersonality, Status
from realact.messages.outputs import Output
from realact.messages.questions import Answer, Question
from realact.messages.sensing import Cue
from realact.messages.world import EMPTY_ROOM, World
from realact.realizers.stage.targets import PROPS
from realact.runtime.ports import Port, Step
from realact.runtime.trace import trace_line
from realact.sensors.network.schema import CueMessage
from realact.site.loading import Site
from realact.web.access import EMBEDDED
from realact.web.sockets import BYTES_PER_MESSAGE, Sockets

MAX_UNREAD_LINES = 2000
MAX_COMMAND_CHARACTERS = 32_000
MAX_ID_CHARACTERS = 64
MAX_REASON_CHARACTERS = 500
COMMANDS_PER_SECOND = 150
"""Below the sockets' own limit, so that a fast client is slowed down and not dropped."""
TIME_SHARE = 0.1
"""The share of the time that carrying out one client's commands may take."""
STEPS_PER_SECOND = 20
"""Steps also cost time later, in the stage and the voice."""
BURST_SECONDS = 1.0
STANDING = ("personality", "language", "phase", "display", "question")
"""The types whose latest line a new client is sent first."""


class GiveCue(CueMessage, extra="forbid"):
    """A cue as a sensor sends it, or `heard` with a `text`, as if it had been said."""

    text: str | None = Field(None, max_length=MAX_LINE_CHARACTERS)


class ChoosePersonality(Settings):
    """A named type, or the five traits."""

    personality: Annotated[
        Personality,
        BeforeValidator(lambda it: Personality.parse(",".join(map(str, it)) if isinstance(it, list) else str(it))),
    ]


class ChooseLanguage(Settings):
    """The code of one of the site's languages."""

    language: str


class FireTransition(Settings):
    """One of the present phase's `commands`."""

    name: str


class _Outbox:
    """The lines that one client has not been sent yet. The ends of its own commands are never dropped."""

    def __init__(self, *, sees_health: bool) -> None:
        self.has_room = asyncio.Event()
        self.has_room.set()
        self._sees_health, self._missed = sees_health, 0
        self._lines: deque[tuple[float, Output | int]] = deque()
        self._has_lines = asyncio.Event()

    def put(self, t: float, output: Output) -> None:
        if isinstance(output, Status) and not self._sees_health:
            return
        if len(self._lines) >= MAX_UNREAD_LINES:
            self.has_room.clear()
            if not isinstance(output, Done):
                self._missed += 1
                return
        if self._missed:
            self._lines.append((t, self._missed))
            self._missed = 0
        self._lines.append((t, output))
        self._has_lines.set()

    async def send(self, socket: web.WebSocketResponse) -> None:
        while True:
            await self._has_lines.wait()
            self._has_lines.clear()
            while self._lines:
                await socket.send_str(_line(*self._lines.popleft()).decode())
                await asyncio.sleep(0)
            self.has_room.set()


def _line(t: float, output: Output | int) -> bytes:
    if isinstance(output, int):
        return to_json({"t": t, "type": "missed", "lines": output})
    line = trace_line(t, output).rstrip()
    if isinstance(output, Done) and output.text is not None:
        return b'%b,"text":%b}' % (line[:-1], to_json(output.text))
    return line


class ApiClients:
    """The programs that are connected to one server's API. Show it every step."""

    def __init__(self, site: Site, sockets: Sockets) -> None:
        self._site, self._sockets = site, sockets
        self._outboxes: dict[str, _Outbox] = {}
        self._standing: dict[str, tuple[float, Output]] = {}

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            if output.type in STANDING:
                self._standing[output.type] = step.t, output
            elif isinstance(output, Answer):
                _, question = self._standing.get("question", (0.0, None))
                if isinstance(question, Question) and question.id == output.question:
                    del self._standing["question"]
            if isinstance(output, Done):
                if own := self._outboxes.get(output.client):
                    own.put(step.t, output)
            elif not isinstance(output, World):
                for outbox in self._outboxes.values():
                    outbox.put(step.t, output)

    async def serve(self, port: Port, request: web.Request) -> web.WebSocketResponse:
        """Talk with one client until it goes. A page that embeds the character is not sent the parts' statuses."""
        socket = await self._sockets.accept(request)
        # The engine outlasts a server, so a count would give two clients one name.
        client, outbox = secrets.token_hex(4), _Outbox(sees_health=not request.get(EMBEDDED))
        for t, output in self._standing.values():
            outbox.put(t, output)
        self._outboxes[client], spent_until = outbox, 0.0

        async def receive(text: str) -> None:
            nonlocal spent_until
            await outbox.has_room.wait()
            began = time.perf_counter()
            inputs, steps = self._inputs(client, text, port.now())
            port.submit(*inputs)
            now, messages = time.perf_counter(), 1 + len(text) / BYTES_PER_MESSAGE
            cost = max((now - began) / TIME_SHARE, messages / COMMANDS_PER_SECOND, steps / STEPS_PER_SECOND)
            spent_until = max(spent_until, began) + cost
            await asyncio.sleep(spent_until - now - BURST_SECONDS)

        try:
            await self._sockets.converse(socket, receive, partial(outbox.send, socket))
        finally:
            del self._outboxes[client]
            if spent_until:
                port.submit(ApiDisconnect(client, port.now()))
        return socket

    def _inputs(self, client: str, text: str, now: float) -> tuple[list[Input], int]:
        """Return a message's inputs and its number of steps. The engine reports refusals too, so the trace has them."""
        name: CommandId = None
        command: dict[str, Any] = {}
        try:
            command = _json_object(text)
            name = _command_id(command.pop("id", None))
            if len(text) > MAX_COMMAND_CHARACTERS:
                raise InputError(f"a command may have {MAX_COMMAND_CHARACTERS} characters; send it in parts.")
            if (verb := command.get("do")) in VERBS:
                return [ApiCommand(client, name, command, now)], len(self._checked_steps(command))
            return [self._instant(command, now), ApiCommand(client, name, {"do": verb}, now)], 0
        except InputError as error:
            kept = {"do": "say", "more": bool(command.get("more"))} if command.get("do") == "say" else {}
            return [ApiCommand(client, name, kept, now, str(error)[:MAX_REASON_CHARACTERS])], 0

    def _checked_steps(self, command: dict[str, Any]) -> tuple[ScriptedStep, ...]:
        read, stage = read_command(command), self._site.config.stage
        steps = read.steps if isinstance(read, Steps) else ()
        for step in steps:
            if step.add or step.set:
                raise InputError("add and set are for scripts; keep counts in your program.")
            for key, problem in step.mistakes(
                self._site.catalogue, [*EMPTY_ROOM.targets, *PROPS, *stage.all_targets], stage.pictures
            ):
                raise InputError(f"{key}: {problem}")
        return steps

    def _instant(self, command: dict[str, Any], now: float) -> Input:
        """Return the input of a command that takes no time."""
        keys = {key: value for key, value in command.items() if key != "do"}
        match verb := command.get("do"):
            case "cue":
                return _cue(keys, now)
            case "personality":
                return SetPersonality(ChoosePersonality.from_table(keys, verb).personality.ocean, now)
            case "language":
                code, known = ChooseLanguage.from_table(keys, verb).language, self._site.config.stage.texts_by_language
                if code.lower() not in known:
                    raise InputError(f"the site has no language '{code:.60}'; {suggest(code, known)}")
                return SetLanguage(code.lower(), now)
            case "command":
                _, phase = self._standing.get("phase", (0.0, None))
                name, offered = FireTransition.from_table(keys, verb).name, getattr(phase, "commands", ())
                if name not in offered:
                    advice = suggest(name, offered) if offered else "it has none."
                    raise InputError(f"this phase has no command '{name:.60}'; {advice}")
                return Command(name, now)
        advice = suggest(str(verb), (*VERBS, "cue", "personality", "language", "command"))
        raise InputError(f"do: {'this key is required' if verb is None else f'{verb!r:.60} is no command'}; {advice}")


def _cue(keys: dict[str, Any], now: float) -> Cue:
    try:
        given = GiveCue.model_validate({"cue": keys.pop("name", None), **keys})
    except ValidationError as error:
        first = error.errors()[0]
        key = "".join(f"{'name' if part == 'cue' else part}: " for part in first["loc"])
        raise InputError(f"cue: {key}{first['msg']}.") from error
    return Cue(time=now, **given.model_dump(exclude={"type", "version", "age", "sensor"}))


def _json_object(text: str) -> dict[str, Any]:
    try:
        command = from_json(text, allow_inf_nan=False)
    except ValueError as error:
        raise InputError(f"not valid JSON: {error}.") from error
    if not isinstance(command, dict):
        raise InputError('a command is one JSON object, such as {"do": "say", "text": "Hello"}.')
    return command


def _command_id(given: Any) -> CommandId:
    if given is None or (type(given) in (int, str) and len(str(given)) <= MAX_ID_CHARACTERS):
        return given  # type: ignore[no-any-return]
    raise InputError(f"id: it should be a whole number or a string, of at most {MAX_ID_CHARACTERS} characters.")
