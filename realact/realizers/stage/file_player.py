"""Sends a file's blocks to realizers in place of the engine, and ends the run when they are over."""

import math
import sys
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from realact.base.errors import InputError, RunError
from realact.bml.document import Behaviour, Block, Timed
from realact.bml.encoding import read_xml
from realact.bml.feedback import CUSTOM_ATTRIBUTE_NOT_SUPPORTED, BmlWarning
from realact.bml.limits import MAX_FILE_BYTES, MAX_SECONDS
from realact.bml.natural_timing import NaturalTiming, natural_timing
from realact.bml.reader import Reading, read_block, read_blocks
from realact.bml.sent import SentBlock
from realact.bml.speech import Utterance, natural_times, speeches
from realact.bml.timeline import Sender, Stop, Timeline
from realact.bml.timing import estimate
from realact.bml.writer import write_block
from realact.engine.behaviours.external import take_voiced
from realact.engine.behaviours.voicings import KEPT_LINES, Voicings
from realact.messages.inputs import ExternalBlock, Feedback, Input, Perform, Status
from realact.messages.outputs import Output
from realact.messages.sensing import Vec3
from realact.messages.speech import Line, SpeechBegan, VoiceReady, VoiceReply
from realact.messages.style import Catalogue
from realact.messages.world import EMPTY_ROOM, World
from realact.realizers.stage.realizer import StageRealizer
from realact.runtime.ports import Observer, Source, Step

STAGE = StageRealizer.name
READER = "reader"
"""Whose feedback the warnings about the file are, when the stage is not among the realizers."""
SETTLE_SECONDS = 0.7
"""After the last block, for the body to come to rest."""
OVERTIME_SECONDS = 60.0
"""How long another realizer may take beyond the expected end, if it has begun a block."""
CONNECT_SECONDS = 5.0
PAGE_OPENS_SECONDS, PAGE_DRAWS_SECONDS = 8.0, 60.0
FIRST_LOOK_FRAMES = 15
"""A page asks for a frame when it has drawn the last, so after this many the character is in view."""
POLL_SECONDS = 0.05


def read_file(path: Path) -> list[Reading]:
    return read_blocks(read_xml(path, MAX_FILE_BYTES))


def require_xml(path: Path, readings: Sequence[Reading]) -> None:
    """Raise InputError if no block in the file is well-formed. Other faults are only warnings."""
    if all(reading.malformed for reading in readings):
        raise InputError(f"{path}: {readings[0].warnings[0].detail}")


def is_in_view(poses_given: int, now: float) -> bool:
    """Return whether a page shows the stage by now, or has been waited for long enough."""
    return poses_given >= FIRST_LOOK_FRAMES or now >= (PAGE_DRAWS_SECONDS if poses_given else PAGE_OPENS_SECONDS)


class FilePlayer:
    """A replacement for the engine that sends all blocks at once and in order, so their composition times them.

    `ending` is the part that ends the run. `on_stage` says whether the built-in realizer is among the parts.
    """

    def __init__(
        self,
        readings: Iterable[Reading],
        catalogue: Catalogue,
        *,
        targets: Mapping[str, Vec3] | None = None,
        on_stage: bool = True,
    ) -> None:
        self._readings = _without_idle_preplans(list(readings))
        self._catalogue, self._on_stage = catalogue, on_stage
        self._world: World | None = World({**EMPTY_ROOM.targets, **(targets or {})})
        self._absent: dict[str, str] = {}
        self._viewed: StageRealizer | None = None
        self._sent_at: float | None = None
        self._now = self._last_feedback = 0.0
        self._sent: set[str] = set()
        self._open_on_stage: Counter[str] = Counter()
        self._open_elsewhere: set[tuple[str, str]] = set()
        lines = sum(len(speeches(each.block)) for each in self._readings if each.block)
        self._voicings = Voicings(kept=KEPT_LINES + 2 * lines)
        self._lines: dict[str, SpeechBegan] = {}
        self._performs: list[Reading] = []
        self._external: list[ExternalBlock] = []
        self.ending = _Ending()

    def wait_for(self, links: Iterable[str], viewed: StageRealizer | None) -> None:
        """Hold the blocks until these realizers have connected, and a page is showing the `viewed` stage."""
        self._absent, self._viewed = dict.fromkeys(links, ""), viewed

    @cached_property
    def expected_seconds(self) -> float:
        """The length of the whole file at natural timing."""
        timeline, sender = Timeline(_NullSink(self._catalogue)), Sender(lambda *_: None, wants_predictions=False)
        for reading in self._readings:
            if reading.block:
                timeline.submit(sender, reading.block, 0.0)
        end = 0.0
        while (due := timeline.next_due()) < math.inf:
            timeline.advance(end := due)
        return end

    def next_due(self) -> float:
        return self._now + POLL_SECONDS if self._sent_at is None else self._voicings.deadline

    def step(self, now: float, inputs: Sequence[Input]) -> list[Output]:
        self._now = now
        outputs: list[Output] = [self._world] if self._world else []
        self._world = None
        for each in inputs:
            if isinstance(each, Perform):
                self._performs.append(read_block(each.xml))
            elif isinstance(each, ExternalBlock):
                self._external.append(each)
            elif isinstance(each, VoiceReady | VoiceReply):
                self._voicings.receive(now, each)
            elif isinstance(each, Feedback):
                self._note_feedback(each)
                outputs += filter(None, [each, self._lines.pop(each.id, None)])
            elif isinstance(each, Status):
                self._note_status(each)
                outputs.append(each)
        self._voicings.expire(now)
        outputs += [message for message, _ in take_voiced(self._external, self._voice)]
        if self._performs and (readings := self._voiced(self._performs)):
            self._performs = []
            outputs += [output for reading in readings for output in self._send(reading, now)]
        if self._sent_at is None and (readings := self._voiced(self._readings)) is not None and self._ready(now):
            self._sent_at, self._readings = now, readings
            outputs += [output for reading in readings for output in self._send(reading, now)]
        self.ending.move(self._end(now))
        return [*outputs, *self._voicings.take_requests()]

    def _voice(self, block: Block) -> tuple[Block, bool]:
        return self._voicings.voice(self._now, block, Line, self._catalogue)

    def _voiced(self, readings: Sequence[Reading]) -> list[Reading] | None:
        """Return the readings with the timing of their speech, or None until all of that has come."""
        blocks = [self._voice(each.block) if each.block else (None, True) for each in readings]
        voiced = [replace(each, block=block) for each, (block, _) in zip(readings, blocks, strict=True)]
        return voiced if all(is_complete for _, is_complete in blocks) else None

    def _ready(self, now: float) -> bool:
        if self._absent and now < CONNECT_SECONDS:
            return False
        for link, reason in self._absent.items():
            if reason:
                raise RunError(f"{link}: not reached in {CONNECT_SECONDS:g} s ({reason}); start the realizer first.")
        return self._viewed is None or is_in_view(self._viewed.poses_given, now)

    def _send(self, reading: Reading, now: float) -> list[Output]:
        reader = STAGE if self._on_stage else READER
        outputs: list[Output] = [Feedback(reader, each.id, now, each.type, each.detail) for each in reading.warnings]
        if block := reading.block:
            self._sent.add(block.id)
            for speech in speeches(block):
                times = estimate(block, self._catalogue).times.get(speech.id) or natural_times(speech)
                report = Utterance(speech, times).report(block.character or "character", block.id, "file")
                self._lines[f"{block.id}:{speech.id}:start"] = report
            self._open_on_stage.update([block.id] if self._on_stage else [])
            outputs.insert(0, SentBlock(block.character or "character", block, write_block(block), "high", "file", now))
        return outputs

    def _note_status(self, status: Status) -> None:
        if status.working:
            self._absent.pop(status.part, None)
        elif status.part in self._absent:
            self._absent[status.part] = status.detail or "no answer"
        else:
            self._open_elsewhere = {each for each in self._open_elsewhere if each[0] != status.part}

    def _note_feedback(self, feedback: Feedback) -> None:
        self._last_feedback = self._now
        # A warning about a block as a whole means that it was refused.
        block, _, point = (feedback.id, "", "end") if feedback.warning else feedback.id.rpartition(":")
        if block not in self._sent:
            return
        if feedback.realizer != STAGE:
            note = self._open_elsewhere.add if point == "start" else self._open_elsewhere.discard
            note((feedback.realizer, block))
        elif point == "end":
            self._open_on_stage[block] -= 1
            if self._open_on_stage[block] <= 0:
                del self._open_on_stage[block]

    def _end(self, now: float) -> float:
        if self._sent_at is None or self._open_on_stage:
            # The stage always has something to report sooner than this.
            return now + 2 * MAX_SECONDS
        expected = 0.0 if self._on_stage and not self._open_elsewhere else self.expected_seconds
        overtime = OVERTIME_SECONDS if self._open_elsewhere else 0.0
        return max(self._last_feedback, self._sent_at + expected + overtime) + SETTLE_SECONDS


class WarningPrinter(Observer):
    """An observer that prints each warning as a line on standard error."""

    def __init__(self, source: Path) -> None:
        self._source = source

    def observe(self, step: Step) -> None:
        for each in step.outputs:
            if isinstance(each, Feedback) and each.warning:
                realizer = "" if each.realizer in (STAGE, READER) else f" from {each.realizer}"
                line = f"{self._source}: {each.id}: {each.warning}{realizer}: {each.detail or 'no reason given'}"
                print("".join(letter if letter.isprintable() else " " for letter in line), file=sys.stderr)


class _Ending(Source):
    finite = True

    def __init__(self) -> None:
        self._due = 2 * MAX_SECONDS

    def move(self, due: float) -> None:
        if self._due < math.inf:
            self._due = due

    def next_due(self) -> float:
        return self._due

    def take(self, now: float) -> list[Input]:
        self._due = math.inf
        return []


class _NullSink:
    """A BehaviourSink that accepts every behaviour and performs none, for measuring a file's length."""

    def __init__(self, catalogue: Catalogue) -> None:
        self._catalogue = catalogue

    def timing_of(self, behaviour: Timed, block: Block, start: float) -> NaturalTiming:
        return natural_timing(behaviour, self._catalogue)

    def perform(self, behaviour: Behaviour, times: Mapping[str, float]) -> Stop:
        return lambda _now: None

    def reset(self, now: float) -> None:
        pass


def _without_idle_preplans(readings: list[Reading]) -> list[Reading]:
    """Make each preplanned block that nothing in the file activates play at once, with a warning."""
    blocks = [reading.block for reading in readings if reading.block]
    activated = {name for block in blocks for name in block.activates}
    activated |= {each.target for block in blocks for each in block.commands if each.kind == "activate"}
    reason = "it is preplanned, but no block in this file activates it, so it plays at once."
    return [
        Reading(
            each.id,
            replace(each.block, preplan=False),
            (*each.warnings, BmlWarning(each.id, CUSTOM_ATTRIBUTE_NOT_SUPPORTED, reason)),
        )
        if each.block and each.block.preplan and each.id not in activated
        else each
        for each in readings
    ]
