"""Runs the engine again from a recording, stepping it directly, so that speed cannot change the result."""

import heapq
import math
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from itertools import chain, count, islice

from realact.character.personality import Personality
from realact.engine.core import Engine
from realact.messages.inputs import Feedback, Hours, Input, Reconfigure, SetPersonality
from realact.messages.outputs import Output, Phase
from realact.messages.speech import VoiceReady, VoiceReply
from realact.recording.entries import MADE_BY, RecordedStep
from realact.recording.mismatch import Comparer
from realact.recording.reader import Recording
from realact.recording.seek import Seeker, check_span, damage_report, take_step
from realact.runtime.faults import FaultInjector, Faults
from realact.runtime.ports import Observer, Source, Step
from realact.runtime.stepping import Stepper
from realact.site.loading import Site

# A run takes two steps a second even in an empty room. A changed replay would have to fill a longer gap itself.
MAX_GAP_SECONDS = 7 * 86400.0


class Replay:
    """A rerun of the recorded steps, exactly, from `start` up to but not including `end`, in engine seconds.

    With another `personality`, with `faults`, or with a whole site `instead` of the recorded one, it keeps only what
    the visitors and the operator did, and the change holds from `start` on. `site` supplies a scenario of its own,
    and nothing else. With `from_zero`, observers are told times since `start`, and are first shown what stands at
    that moment: the room, the phase and the display.

    `notices` has what the user should know, and is complete once the steps have run out. If it `sums_up`, that
    includes the first mismatches, which are among the steps' outputs in any case.
    """

    def __init__(
        self,
        recording: Recording,
        personality: Personality | None = None,
        *,
        site: Site | None = None,
        instead: Site | None = None,
        start: float | None = None,
        end: float | None = None,
        faults: Faults | None = None,
        from_zero: bool = False,
        sums_up: bool = True,
    ) -> None:
        self.notices: list[str] = []
        self.start, self.end = check_span(recording, start, end)
        self.changed = personality is not None or instead is not None or bool(faults)
        self._recording, self._personality, self._faults = recording, personality, faults or Faults()
        self._code, self._instead, self._from_zero, self._sums_up = site or instead, instead, from_zero, sums_up
        self._playhead: Seeker | None = None
        if recording.made_by != MADE_BY:
            self.notices.append(f"it was made by {recording.made_by}, so the trace may differ from that run's.")

    @property
    def playhead(self) -> Seeker:
        """The position at which the next call of `steps` begins, with the site and the state of that moment."""
        self._playhead = self._playhead or Seeker(self._recording, self.start, self._code, self.notices)
        return self._playhead

    @property
    def site(self) -> Site:
        """The site that the replay begins with."""
        return self._instead or self.playhead.site

    def run(self, observers: Sequence[Observer], speed: float | None = None) -> None:
        """Run the replay to its end. A `speed` of 1 is real time, and None is as fast as possible."""
        began = time.monotonic()
        for step in self.steps(observers):
            if speed:
                time.sleep(max(0.0, began + (step.t - self.start) / speed - time.monotonic()))

    def steps(self, observers: Sequence[Observer] = ()) -> Generator[Step, None, None]:
        """Yield each step after the observers have seen it. Close them at the end."""
        head, self._playhead = self.playhead, None
        standing = head.standing
        watchers = [ReplayObserver(each, *((self.start, standing) if self._from_zero else ())) for each in observers]
        # The same code on the same inputs cannot go another way.
        may_differ = self.changed or self._code is not None or self._recording.made_by != MADE_BY
        comparer = Comparer(standing) if may_differ else None
        engine, recorded = self._changed_run(head) if self.changed else (head.engine, head.steps)
        with closing(Stepper(engine, watchers)) as rig:
            rig.now = self.start
            for each in recorded:
                if each.t >= self.end:
                    rig.now = self.end
                    break
                rig.now, outputs = each.t, take_step(engine, each, self._recording)
                if comparer:
                    outputs += comparer.compare(each.t, each.inputs, each.course, outputs)
                step = Step(each.t, each.inputs, outputs)
                for watcher in watchers:
                    watcher.observe(step)
                yield step
        if rig.now < self.end and (report := damage_report(self._recording, rig.now, "was replayed")):
            self.notices.append(report)
        self.notices += comparer.notices() if comparer and self._sums_up else []

    def _changed_run(self, head: Seeker) -> tuple[Engine, Iterator[RecordedStep]]:
        engine, opening = head.engine, list[Input]()
        if self._instead:
            engine = self._instead.engine(self._personality)
            if any(isinstance(each, Phase) and each.phase == "closed" for each in head.standing):
                opening.append(Hours(open=False, time=self.start))
        elif self._personality and head.standing:
            opening.append(SetPersonality(self._personality.ocean, self.start))
        elif self._personality:
            engine = head.site.engine(self._personality)
        opening.append(VoiceReady(ready=False, time=self.start))
        steps = map(self._kept, head.steps)
        first = [RecordedStep(step.t, opening + step.inputs, step.course) for step in islice(steps, 1)]
        return engine, self._retimed(engine, chain(first, steps))

    def _kept(self, step: RecordedStep) -> RecordedStep:
        """Drop the inputs that do not apply to a changed replay.

        Feedback and the voice were about blocks that a changed character never sends, so its lines are captions.
        An edit must not undo the change.
        """
        inputs: list[Input] = [each for each in step.inputs if not isinstance(each, Feedback | VoiceReady | VoiceReply)]
        if self._instead:
            inputs = [each for each in inputs if not isinstance(each, SetPersonality | Reconfigure)]
        elif personality := self._personality:
            inputs = [_keeping(personality, each) for each in inputs if not isinstance(each, SetPersonality)]
        return RecordedStep(step.t, inputs, step.course)

    def _retimed(self, engine: Engine, steps: Iterator[RecordedStep]) -> Iterator[RecordedStep]:
        """Yield the recorded steps, plus one wherever this engine or a delayed input is due. Run each at once."""
        injector, order, now = FaultInjector(self._faults), count(), self.start
        waiting: list[tuple[float, int, Input]] = []

        def arrived(by: float) -> list[Input]:
            return [heapq.heappop(waiting)[2] for _ in range(sum(each[0] <= by for each in waiting))]

        for number, step in enumerate(steps):
            if step.t - now > MAX_GAP_SECONDS:
                self._recording.damage = "it has a gap of more than a week"
                return
            while number and (due := max(now, min(engine.next_due(), waiting[0][0] if waiting else math.inf))) < step.t:
                yield RecordedStep(now := due, arrived(due))
            for message in step.inputs:
                if spoiled := injector.spoil(step.t, message):
                    heapq.heappush(waiting, (spoiled[0], next(order), spoiled[1]))
            yield RecordedStep(now := step.t, arrived(step.t), step.course)


def _keeping(personality: Personality, message: Input) -> Input:
    if not isinstance(message, Reconfigure):
        return message
    character = message.config.get("character")
    character = {**(character if isinstance(character, dict) else {}), "personality": asdict(personality)}
    return replace(message, config={**message.config, "character": character})


class ReplayObserver(Observer):
    """Lets a realizer perform a replay without adding its feedback to the recorded inputs.

    It is told times since `zero`, and is shown `standing` first.
    """

    def __init__(self, observer: Observer, zero: float = 0.0, standing: Sequence[Output] = ()) -> None:
        self._observer, self._zero, self._standing = observer, zero, standing
        self._source = observer if isinstance(observer, Source) else None

    def observe(self, step: Step) -> None:
        if self._zero or self._standing:
            step, self._standing = Step(step.t - self._zero, step.inputs, [*self._standing, *step.outputs]), ()
        if self._source and self._source.next_due() <= step.t:
            self._source.take(step.t)
        self._observer.observe(step)

    def close(self, now: float) -> None:
        self._observer.close(now - self._zero)
