"""The behaviour that all links to BML realizers share, whatever their transport.

A block is sent from within `observe`, or not at all: nothing waits for a realizer that is absent or behind. When it
is back it gets the current state instead. The one exception is the link's own start, when blocks are kept while the
first connection is being made, so that a realizer that was ready misses none.
"""

import asyncio
from abc import abstractmethod
from contextlib import suppress
from dataclasses import replace
from typing import ClassVar

from realact.bml.document import Block
from realact.bml.feedback import Prediction, Report, as_input, read_feedback
from realact.bml.framing import XmlFramer
from realact.bml.sent import SentBlock
from realact.messages.inputs import Feedback
from realact.messages.world import World
from realact.realizers.current_state import CurrentState
from realact.realizers.settings import RealizerSettings
from realact.runtime.ports import Link, Port, Step
from realact.runtime.transport import StatusReporter, keep_connected, stop

OPENING_SECONDS = 2.0
MOST_OPENING_BLOCKS = 1000
MAX_UNSENT_BYTES = 32 * 1024
MAX_FEEDBACK_TEXT = 500
READ_BYTES = 2**14
POLL_SECONDS = 0.005


class BmlLink(Link):
    """The base class for links that send blocks to a BML realizer and pass its feedback to the engine."""

    failures: ClassVar[tuple[type[Exception], ...]] = ()
    """What `converse` raises for a lost peer, besides OSError."""

    port: Port
    health: StatusReporter

    def __init__(self, settings: RealizerSettings) -> None:
        self.settings, self.peer = settings, settings.peer
        self.ready = False
        """Whether blocks are being sent."""
        self._present = CurrentState()
        self._opening: list[SentBlock] | None = []
        self._behind = False
        self._returns = 0

    @abstractmethod
    async def converse(self) -> None:
        """Connect, call `found`, and pass on feedback until the peer is lost."""

    @abstractmethod
    def send(self, block: Block, xml: str) -> None:
        """Send the block without waiting. `xml` is its BML 1.0."""

    def unsent_bytes(self) -> int:
        return 0

    def follow(self, world: World) -> None:
        """Take note of the targets' new positions."""

    def our_id(self, theirs: str) -> str:
        """Convert an id in the realizer's feedback to the one that the engine knows."""
        return theirs

    async def run(self, port: Port) -> None:
        self.port, self.health = port, StatusReporter(self.settings.address, port)
        asyncio.get_running_loop().call_later(OPENING_SECONDS, self._end_opening)
        connected = asyncio.create_task(keep_connected(self._converse_once, self.health, *self.failures))
        try:
            await asyncio.shield(connected)
        finally:
            # A run can be over before its first connection is made.
            while self._opening and not connected.done():
                await asyncio.wait([connected], timeout=POLL_SECONDS)
            await stop(connected)

    async def catch_up(self) -> None:
        """Wait, for a limited time, until the realizer has taken everything. Virtual time outruns any realizer."""
        for _ in range(round(OPENING_SECONDS / POLL_SECONDS)):
            if not (self._opening or (self.ready and self.unsent_bytes())):
                return
            await asyncio.sleep(POLL_SECONDS)

    def observe(self, step: Step) -> None:
        if self._behind and not self.unsent_bytes():
            self.found()
        for output in step.outputs:
            if isinstance(output, SentBlock):
                self._pass_on(output, step.t)
            elif isinstance(output, World):
                self.follow(output)
        if self.ready and self.unsent_bytes() > MAX_UNSENT_BYTES:
            self.lost("it is not keeping up, so blocks are being skipped")
            self._behind = True

    def found(self) -> None:
        """Mark the realizer as connected, and send it the blocks kept since the start or the current state."""
        opening, self._opening = self._opening, None
        self.ready, self._behind = True, False
        for sent in opening or ():
            self.send(sent.block, sent.xml)
        if opening is None and (present := self._present.block(f"present{self._returns + 1}", self.port.now())):
            self._returns += 1
            self.send(present.block, present.xml)
        self.health.report(True)

    def lost(self, reason: str) -> None:
        """Mark the realizer as gone and stop sending, though the connection to its broker may remain."""
        self._stop_sending()
        self.health.report(False, reason)

    def tell(self, report: Report) -> None:
        """Give the engine a piece of feedback, of a bounded length."""
        if (heard := as_input(report, self.settings.address, self.port.now())) is None:
            return
        texts = heard.id, heard.warning, heard.detail
        name, warning, detail = (text and text[:MAX_FEEDBACK_TEXT] for text in texts)
        self.port.submit(Feedback(heard.realizer, name or "", heard.time, warning, detail))

    def hear(self, xml: str) -> None:
        """Pass on one feedback message. Anything but BML feedback is ignored: a peer may answer its own way, or
        echo.
        """
        try:
            report = read_feedback(xml)
        except ValueError:
            return
        if not isinstance(report, Prediction):
            self.tell(replace(report, id=self.our_id(report.id)))

    def read_feedback_message(self, data: bytes, *, always_utf8: bool = False) -> None:
        with suppress(ValueError):
            for xml in XmlFramer(always_utf8=always_utf8).feed(data):
                self.hear(xml)

    async def read_feedback_stream(self, reader: asyncio.StreamReader) -> None:
        """Read feedback from a stream until it ends."""
        framer = XmlFramer()
        while data := await reader.read(READ_BYTES):
            try:
                messages = framer.feed(data)
            except ValueError:
                framer, messages = XmlFramer(), []
            for xml in messages:
                self.hear(xml)
            # A peer that never stops talking must leave the engine's timers their turn.
            await asyncio.sleep(0)

    async def _converse_once(self) -> None:
        try:
            await self.converse()
        finally:
            self._stop_sending()

    def _stop_sending(self) -> None:
        self.ready = self._behind = False
        self._end_opening()

    def _end_opening(self) -> None:
        self._opening = None

    def _pass_on(self, sent: SentBlock, now: float) -> None:
        if self.ready:
            self.send(sent.block, sent.xml)
        elif self._opening is not None and len(self._opening) < MOST_OPENING_BLOCKS:
            self._opening.append(sent)
        else:
            self._end_opening()
        self._present.note(sent, now)
