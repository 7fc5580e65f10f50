"""Helpers for the tests of links: a host without an engine, a game's steps, and a third-party STOMP client."""

import asyncio
import time
from contextlib import asynccontextmanager, contextmanager, suppress
from functools import cache

import stomp

from realact.bml.reader import read_block
from realact.bml.sent import SentBlock
from realact.bml.writer import write_block
from realact.messages.inputs import Feedback, Status
from realact.realizers.registry import open_realizer
from realact.realizers.settings import RealizerSettings
from realact.realizers.stage import StageRealizer
from realact.runtime.ports import Observer, Step
from realact.runtime.virtual_time import run_virtual
from realact.sensors.visitor import ScriptedVisitor, VisitorAction, VisitorScript
from realact.site.loading import load_site

PERSONALITIES = ("HEHS", "HELS", "LEHS", "LELS", "neutral")
PATIENCE_SECONDS = 90
LEANING = '<postureShift id="p"><pose part="WHOLEBODY" lexeme="LEAN_BACK"/></postureShift>'
LOOKING = '<gazeShift id="g" target="visitor" influence="HEAD" start="0" end="0.5"/>'
WAVING = '<gesture id="w" lexeme="WAVE" mode="RIGHT_HAND"/>'
NODDING = '<head id="h" lexeme="NOD"/>'


def block(content, name="b1", attributes=""):
    reading = read_block(f'<bml id="{name}" {attributes}>{content}</bml>')
    assert not reading.warnings
    return reading.block


def sent(content, name="b1", attributes=""):
    read = block(content, name, attributes)
    return SentBlock("character", read, write_block(read), "high", "test", 0.0)


def link_to(address, **keys):
    return open_realizer(RealizerSettings(address=address, **keys), {}, lambda: StageRealizer({}))


async def until(condition):
    """Wait for it to be true, and return its value."""
    async with asyncio.timeout(PATIENCE_SECONDS):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
    return value


class Host:
    """The Port of one link. `show` is a step of the engine, and `inputs` is what the link has submitted."""

    def __init__(self, link):
        self.link, self.inputs, self._began = link, [], time.monotonic()

    def now(self):
        return time.monotonic() - self._began

    def submit(self, *inputs):
        self.inputs += inputs

    def show(self, *outputs):
        self.link.observe(Step(self.now(), [], outputs))

    @property
    def statuses(self):
        return [each for each in self.inputs if isinstance(each, Status)]

    @property
    def feedback(self):
        return [each for each in self.inputs if isinstance(each, Feedback)]

    async def working(self, expected=True):
        await until(lambda: self.statuses and self.statuses[-1].working == expected)
        return self.statuses[-1]


@asynccontextmanager
async def running(work):
    task = asyncio.ensure_future(work)
    try:
        await asyncio.sleep(0)
        yield task
    finally:
        task.cancel()
        with suppress(asyncio.CancelledError):
            await task


@asynccontextmanager
async def hosting(address, **keys):
    host = Host(link_to(address, **keys))
    async with running(host.link.run(host)):
        yield host


class Steps(Observer):
    """An observer that keeps every step."""

    def __init__(self):
        self.steps = []

    def observe(self, step):
        self.steps.append(step)

    def outputs(self, kind):
        return [output for step in self.steps for output in step.outputs if isinstance(output, kind)]


@cache
def whole_visit(personality):
    """Two minutes with a game, a visitor who moves about and comes too close, and an empty room."""
    actions = (
        VisitorAction(after=8, do="arrive", position=(0.3, 1.65, 2.0)),
        VisitorAction(after=1.5, do="wave"),
        VisitorAction(after=1.5, do="smile"),
        VisitorAction(after=10, do="finish_game"),
        VisitorAction(after=2, do="move", position=(-0.9, 1.5, 1.8)),
        VisitorAction(after=3, do="move", position=(0.0, 1.7, 0.4)),
        VisitorAction(after=6, do="move", position=(0.5, 1.7, 4.5)),
        VisitorAction(after=9, do="startle"),
        VisitorAction(after=9, do="leave"),
    )
    seen = Steps()
    visitor = ScriptedVisitor(VisitorScript(actions=actions, throws=("rock", "unseen", "paper", "scissors")))
    run_virtual(load_site(personality=personality, realizers=["none"]).engine(), [visitor, seen], 120)
    return seen


@contextmanager
def stomp_client(port, topic, on_message, selector=None):
    """Subscribed when it is entered. `on_message(frame)` is called in another thread."""
    listener = stomp.WaitingListener("subscribed")
    listener.on_message = on_message
    connection = stomp.Connection12([("127.0.0.1", port)], auto_content_length=False)
    connection.set_listener("", listener)
    connection.connect(wait=True)
    connection.subscribe(
        f"/topic/{topic}", "0", receipt="subscribed", headers={"selector": selector} if selector else {}
    )
    listener.wait_on_receipt()
    try:
        yield connection
    finally:
        with suppress(stomp.exception.StompException, OSError):
            connection.disconnect()
