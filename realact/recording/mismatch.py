"""Finds where a recorded visitor's actions stop fitting a changed character, to which they cannot react."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from realact.engine.scenarios.focus import FOCUSES
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.inputs import Input
from realact.messages.outputs import Output, Phase, Result
from realact.messages.sensing import Body, Cue, Frame, Interest, Sensing, Unseen
from realact.recording.entries import RecordedResult

# Less than this is within what people vary by anyway.
PHASE_SLACK_SECONDS = 1.0
ROUND_SLACK_SECONDS = 2.0
EXAMINE_SLACK_SECONDS = 0.5
# Two games that are out of step still share a phase now and then.
IN_STEP_SECONDS = 10.0
MAX_TOLD = 3

TAKES_THROWS = ("ready", "go", "hands")
Part = Literal["hands", "face"]
PARTS: tuple[Part, ...] = ("hands", "face")


@dataclass(frozen=True, slots=True)
class Mismatch:
    """A report that the recorded visitor no longer fits the replay.

    `time` is when it began, which may be a little before it is certain enough to be reported.
    """

    kind: Literal["phase", "throw", "result", "not_examined"]
    time: float
    detail: str
    type: Literal["mismatch"] = "mismatch"


@dataclass(slots=True)
class _RunState:
    """The state of one of the two runs. `round` is its latest result, until it is paired with the other's."""

    phase: str = ""
    sensing: Sensing = FOCUSES["room"]
    round: str | None = None
    round_time: float = -math.inf

    def follow(self, t: float, outputs: Iterable[Output]) -> None:
        for output in outputs:
            if isinstance(output, Phase):
                self.phase = output.phase
            elif isinstance(output, Interest):
                # Recordings of 0.2.0 hold only the name.
                self.sensing = FOCUSES.get(output.focus, output.sensing)
            elif isinstance(output, Result | RecordedResult):
                self.round, self.round_time = _gist(output), round(t, 6)


class _Debouncer:
    """A debounced condition: reported once it has held for `slack`, and not again until it was over for `calm`."""

    def __init__(self, slack: float, calm: float = 0.0) -> None:
        self.since = 0.0
        self._slack, self._calm = slack, calm
        self._holds = self._told = False

    def becomes_due(self, t: float, holds: bool) -> bool:
        if holds != self._holds:
            self._told &= not (holds and t - self.since >= self._calm)
            self._holds, self.since = holds, round(t, 6)
        ripe = holds and not self._told and t - self.since >= self._slack
        self._told |= ripe
        return ripe


class Comparer:
    """Compares a replay with the recorded run, step by step. `standing` is their shared state when they diverged."""

    def __init__(self, standing: Sequence[Output]) -> None:
        self._then, self._now = _RunState(), _RunState()
        for course in self._then, self._now:
            course.follow(0.0, standing)
        self._apart = _Debouncer(PHASE_SLACK_SECONDS, IN_STEP_SECONDS)
        self._unexamined = {part: _Debouncer(EXAMINE_SLACK_SECONDS) for part in PARTS}
        self._first: list[Mismatch] = []
        self._count = 0

    def compare(
        self, t: float, inputs: Sequence[Input], recorded: Sequence[Output], outputs: Sequence[Output]
    ) -> list[Mismatch]:
        """Return the mismatches found at `t`. `recorded` is the recorded run's course, and `outputs` are the
        replay's.
        """
        found = [*self._throws(recorded), *self._looks(t, inputs)]
        self._then.follow(t, recorded)
        self._now.follow(t, outputs)
        found += [*self._phases(t), *self._results()]
        self._count += len(found)
        self._first += found[: MAX_TOLD - len(self._first)]
        return found

    def notices(self) -> list[str]:
        told = [f"at {each.time:.2f} s the recorded visitor stops matching: {each.detail}." for each in self._first]
        more = self._count - len(told)
        return [*told, f"the trace has {more} more of type mismatch."] if more else told

    def _throws(self, recorded: Sequence[Output]) -> Iterator[Mismatch]:
        if self._then.phase in TAKES_THROWS and self._now.phase not in TAKES_THROWS:
            for cue in recorded:
                if isinstance(cue, Cue) and cue.cue == "throw":
                    detail = f"they throw {cue.hand} outside a round, as the character is in {self._now.phase}"
                    yield Mismatch("throw", round(cue.time, 6), detail)

    def _looks(self, t: float, inputs: Sequence[Input]) -> Iterator[Mismatch]:
        bodies = [body for message in inputs if isinstance(message, Frame) for body in message.bodies]
        for part, spell in self._unexamined.items():
            newly_wanted = getattr(self._now.sensing, part) > 0 and not getattr(self._then.sensing, part)
            if newly_wanted and not bodies:
                continue
            if spell.becomes_due(t, newly_wanted and not any(_examined(body, part) for body in bodies)):
                detail = (
                    f"the character looks for their {part}, which the recording did not examine (see --examine-all)"
                )
                yield Mismatch("not_examined", spell.since, detail)

    def _phases(self, t: float) -> Iterator[Mismatch]:
        then, now = self._then.phase, self._now.phase
        if self._apart.becomes_due(t, then != now):
            yield Mismatch("phase", self._apart.since, f"they saw the phase {then}, but the character is in {now}")

    def _results(self) -> Iterator[Mismatch]:
        then, now = self._then, self._now
        if then.round and now.round and abs(then.round_time - now.round_time) <= ROUND_SLACK_SECONDS:
            saw, sees = then.round, now.round
            then.round = now.round = None
            if saw != sees:
                yield Mismatch("result", now.round_time, f"their round was {saw}, but now it is {sees}")


def _examined(body: Body, part: Part) -> bool:
    looks = (body.face,) if part == "face" else (body.left_hand, body.right_hand)
    return any(look is not Unseen.NOT_EXAMINED for look in looks)


def _gist(result: Result | RecordedResult) -> str:
    """Return what must be the same in both runs. A response time, for one, may differ."""
    if isinstance(result, Round):
        return f"{result.visitor or 'an unseen hand'} against {result.character}"
    return result.outcome() if isinstance(result, Result) else result.outcome
