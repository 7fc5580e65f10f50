"""The WebSocket protocol of one open page, which is sent updates and sends back actions.

The server sends JSON, `{"now": engine seconds, "news": [[t, message], ...]}`, and the first news is the
page's setup. A page that sends the word `pose` gets the pose of that very moment, as bytes. So poses are
computed only as fast as they are drawn, and not at all for a hidden page. While it plays speech it sends
`pose TIME`, with the engine time of the sound that will be heard, and the lips are those of that time. Twice a
second the stage says `drawn MARK` or `blank MARK`: see drawing.py.
"""

import asyncio
import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass
from typing import Any

from aiohttp import web
from pydantic import TypeAdapter, ValidationError
from pydantic_core import to_json

from realact.motion.face import LONGEST_LIP_DELAY
from realact.runtime.ports import Port
from realact.web.broadcast import Broadcast
from realact.web.drawing import REPORTS, DrawStatuses
from realact.web.sound_stream import SoundAt, SoundStream

NEWS_GAP_SECONDS = 1 / 60
POSE_GAP_SECONDS = 1 / 250
CLOCK_GAP_SECONDS = 1.0
SOUND_GAP_SECONDS = 1 / 100

PoseAt = Callable[[float, float], bytes]
"""Gives the encoded pose at a time, with the lips delayed by some seconds."""

_POSE_REQUEST = re.compile(r"pose(?: (-?[0-9]{1,12}\.[0-9]{1,9}))?")


@dataclass(frozen=True, slots=True)
class Role:
    """The definition of one kind of page: its setup, the message types that it gets, and its allowed actions."""

    setup: dict[str, Any]
    news: Collection[str]
    actions: TypeAdapter[Any]


class Page:
    """The server's end of one open page's WebSocket."""

    def __init__(
        self,
        socket: web.WebSocketResponse,
        role: Role,
        broadcaster: Broadcast,
        port: Port,
        drawings: DrawStatuses | None = None,
    ) -> None:
        self._socket, self._role, self._broadcaster, self._port = socket, role, broadcaster, port
        self._drawings = drawings or DrawStatuses()
        self._wants_pose = asyncio.Event()
        self._has_setup = asyncio.Event()
        self._lips_at: float | None = None

    async def receive(self, text: str) -> None:
        if request := _POSE_REQUEST.fullmatch(text):
            self._lips_at = float(request[1]) if request[1] else None
            self._wants_pose.set()
            return
        report, _, mark = text.partition(" ")
        if report in REPORTS:
            self._drawings.note(report, mark, self._port.now())
            return
        try:
            action = self._role.actions.validate_json(text)
        except ValidationError as error:
            first = error.errors()[0]
            reason = f"{'.'.join(map(str, first['loc']))}: {first['msg']}"[:300]
            await self._send([(self._port.now(), {"type": "refused", "reason": reason})])
        else:
            self.act(action)

    def act(self, action: Any) -> None:
        self._port.submit(action.as_input(self._port.now()))

    async def send_news(self) -> None:
        """Send the page its setup, and then each batch of updates, until cancelled.

        The time is sent even when there is no update, so that the page can tell a quiet link from a dead one.
        """
        await self._send([(0.0, {"type": "setup", **self._role.setup})])
        self._has_setup.set()
        read = 0
        with self._broadcaster.reader(self._role.news) as news:
            while True:
                timer = asyncio.get_running_loop().call_later(CLOCK_GAP_SECONDS, news.set)
                await news.wait()
                timer.cancel()
                news.clear()
                notices = self._broadcaster.since(read, self._role.news)
                read = notices[-1].serial if notices else read
                await self._send((notice.t, notice.message) for notice in notices)
                await asyncio.sleep(NEWS_GAP_SECONDS)

    async def send_poses(self, pose_at: PoseAt) -> None:
        while True:
            await self._wants_pose.wait()
            self._wants_pose.clear()
            now = self._port.now()
            delay = 0.0 if self._lips_at is None else now - self._lips_at
            await self._socket.send_bytes(pose_at(now, max(-LONGEST_LIP_DELAY, min(delay, LONGEST_LIP_DELAY))))
            await asyncio.sleep(POSE_GAP_SECONDS)

    async def send_sound(self, sound_at: SoundAt) -> None:
        """Send the speech that is about to be heard, until cancelled."""
        await self._has_setup.wait()
        stream = SoundStream(sound_at, self._port.now())
        while True:
            now = self._port.now()
            if news := [(now, message) for message in stream.due(now)]:
                await self._send(news)
            await asyncio.sleep(SOUND_GAP_SECONDS)

    async def _send(self, news: Iterable[tuple[float, object]]) -> None:
        batch = {"now": self._port.now(), "news": list(news)}
        await self._socket.send_str(to_json(batch, inf_nan_mode="null").decode())
