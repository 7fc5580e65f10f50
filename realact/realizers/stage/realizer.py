"""The built-in realizer's interface to the host, the pages and other programs."""

import math
from collections.abc import Callable, Mapping
from secrets import token_hex

import numpy as np

from realact.bml.feedback import Report, as_input, write_feedback
from realact.bml.reader import read_block
from realact.bml.sent import SentBlock
from realact.bml.speech import with_voicings
from realact.bml.timeline import Sender, Timeline
from realact.messages.inputs import ExternalBlock, Input
from realact.messages.sensing import Vec3
from realact.messages.world import EMPTY_ROOM, World
from realact.motion.catalogue import GestureFiles
from realact.motion.performer import Performer
from realact.motion.pose import Clip
from realact.realizers.stage.body import StageBody
from realact.realizers.stage.targets import PROPS
from realact.runtime.ports import Port, Source, Step
from realact.runtime.sound import Soundtrack

FORGET_SECONDS = 1.0
MAX_CLIENTS_KEPT = 256
"""A replay cannot tell when a client has gone, so it remembers the blocks of this many."""
BATCH_FRAMES = 1500
"""Each call of the performer has a fixed cost, so frames are filmed this many at a time."""


class StageRealizer(Source):
    """Performs the engine's blocks and answers with feedback. Poses are computed only when they are asked for."""

    name = "stage"

    def __init__(
        self, gesture_files: GestureFiles, skeleton: str = "woman", seed: int = 0, sound: Soundtrack | None = None
    ) -> None:
        self.skeleton, self.sound = skeleton, sound or Soundtrack()
        self.poses_given = 0
        self._performer = Performer(gesture_files, skeleton, seed)
        self._body = StageBody(self._performer, self.sound)
        self._timeline = Timeline(self._body)
        self._engine = Sender(self._tell_engine, wants_predictions=False)
        self._clients: dict[str, Client] = {}
        self._feedback: list[Input] = []
        self._feedback_due = math.inf
        self._samplers: list[_FrameSampler] = []
        self._now = self._last_pruned = 0.0
        self._fixed_targets: dict[str, Vec3] = {}
        self.name_targets(PROPS)

    def name_targets(self, targets: Mapping[str, Vec3]) -> None:
        """Add fixed points in the room that BML can look at, point at and walk to."""
        self._fixed_targets |= targets
        self._follow(EMPTY_ROOM)

    def stand_at(self, x: float, z: float, heading: float) -> None:
        """Set the character's starting position. A heading is radians to its left from facing the room."""
        self._performer.stand_at(x, z, heading)

    def film(self, fps: float, sink: Callable[[Clip], None], frames: int = BATCH_FRAMES) -> None:
        """Give `sink` the whole run in clips of `frames`, the last of them on `close`. Frame k is at k / fps."""
        self._samplers.append(_FrameSampler(self._performer, fps, sink, frames))

    def connect(self, port: Port, send: Callable[[str], None]) -> "Client":
        """Return a new client. `send` gets each piece of its feedback as a line of XML, and must not block."""
        # A count would begin again with the new stage that an edit of the site brings.
        client = self._client(token_hex(4))
        client.connection = port, send
        return client

    def pose(self, now: float, lip_delay: float = 0.0) -> Clip:
        self.poses_given += 1
        self._advance(now)
        return self._performer.pose(self._now, lip_delay)

    def caption(self, now: float) -> str:
        self._advance(now)
        return self._body.caption(now)

    def next_due(self) -> float:
        return min(self._feedback_due, self._timeline.next_due())

    def take(self, now: float) -> list[Input]:
        self._timeline.advance(now)
        feedback, self._feedback, self._feedback_due = self._feedback, [], math.inf
        return feedback

    def observe(self, step: Step) -> None:
        self._advance(step.t)
        for output in step.outputs:
            if isinstance(output, SentBlock):
                self._timeline.submit(self._engine, output.block, self._now)
            elif isinstance(output, ExternalBlock):
                self._client(output.client).play(output, self._now)
            elif isinstance(output, World):
                self._follow(output)

    def close(self, now: float) -> None:
        self._timeline.advance(now)
        for reel in self._samplers:
            reel.finish(now)

    def _client(self, name: str) -> "Client":
        """Find or make a client, and forget the longest unused of those that are not connected."""
        client = self._clients.pop(name, None) or Client(name, self._timeline)
        for other in list(self._clients)[:-MAX_CLIENTS_KEPT]:
            if not self._clients[other].connection:
                del self._clients[other]
        self._clients[name] = client
        return client

    def _advance(self, now: float) -> None:
        self._now = now = max(self._now, now)
        self._timeline.advance(now)
        if now >= self._last_pruned + FORGET_SECONDS:
            self._last_pruned = now
            self._body.forget(min([now, *[reel.catch_up(now) for reel in self._samplers]]))

    def _follow(self, world: World) -> None:
        self._performer.move_targets(world.targets | self._fixed_targets, self._now)

    def _tell_engine(self, report: Report, time: float, _character: str | None) -> None:
        if feedback := as_input(report, self.name, time):
            self._feedback.append(feedback)
            self._feedback_due = min(self._feedback_due, time)


class Client:
    """Another program's connection to the realizer, with block ids of its own. Its blocks play on after it has gone.

    A block goes through the engine as an input, so that it is recorded, and is played when the engine passes it on.
    """

    def __init__(self, name: str, timeline: Timeline) -> None:
        self.connection: tuple[Port, Callable[[str], None]] | None = None
        self._name, self._timeline = name, timeline
        self._sender = Sender(self._tell)
        self._submitted = self._played = 0

    @property
    def busy(self) -> bool:
        """Whether any of its blocks has yet to end."""
        return self._played < self._submitted or bool(self._sender.open)

    def perform(self, xml: str) -> None:
        """Send a block to the engine."""
        if self.connection:
            port = self.connection[0]
            self._submitted += 1
            port.submit(ExternalBlock(self._name, xml, port.now()))

    def play(self, message: ExternalBlock, now: float) -> None:
        """Start a block that the engine has passed on."""
        self._played += 1
        reading = read_block(message.xml, f"unnamed{self._played}")
        for warning in reading.warnings:
            self._tell(warning, now, reading.block.character if reading.block else None)
        if reading.block:
            self._timeline.submit(self._sender, with_voicings(reading.block, dict(message.voicings)), now)

    def close(self) -> None:
        self.connection = None

    def _tell(self, report: Report, _time: float, character: str | None) -> None:
        if self.connection:
            self.connection[1](write_feedback(report, character))


class _FrameSampler:
    """Samples the performer's poses at a fixed rate, and gives them to a sink in batches."""

    def __init__(self, performer: Performer, fps: float, sink: Callable[[Clip], None], frames: int) -> None:
        self._performer, self._fps, self._sink, self._frames = performer, fps, sink, frames
        self._sampled = 0

    def catch_up(self, now: float) -> float:
        """Sample the full batches that lie before `now`, and return the time of the first frame still to come."""
        while (self._sampled + self._frames) / self._fps <= now:
            self._film(self._sampled + self._frames)
        return self._sampled / self._fps

    def finish(self, now: float) -> None:
        self.catch_up(now)
        if (frames := math.floor(now * self._fps + 1e-6) + 1) > self._sampled:
            self._film(frames)

    def _film(self, until: int) -> None:
        times, self._sampled = np.arange(self._sampled, until) / self._fps, until
        self._sink(self._performer.clip(times))
