"""Defines a row type for each table in schema.sql. An `id` of 0 is replaced by the database."""

from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import ClassVar, Literal, Self

from realact.engine.scenarios.rps.outputs import Winner
from realact.messages.sensing import Throw
from realact.recording.entries import MADE_BY
from realact.study.assignment import PlannedBlock, PlannedTrial

Standing = Literal["active", "complete", "dropped", "excluded"]
INTERACTION_PAGE = 1
"""An interaction follows its block's first page, which has the instructions."""


def timestamp() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


@dataclass(frozen=True, slots=True)
class Row:
    """A row of the database table that `table` names."""

    table: ClassVar[str]


@dataclass(frozen=True, slots=True)
class DesignRow(Row):
    """One version of the design. `design` is JSON. The `note` of an amendment gives its reason."""

    table = "designs"
    design: str
    note: str = ""
    at: str = field(default_factory=timestamp)
    id: int = 0


@dataclass(frozen=True, slots=True)
class ParticipantRow(Row):
    """One participant.

    `conditions` are names, in order, with spaces between. The `note` says why one was dropped or excluded.
    """

    table = "participants"
    id: str
    slot: int
    conditions: str
    design: int
    video_consent: bool = False
    status: Standing = "active"
    note: str = ""
    consented_at: str = field(default_factory=timestamp)
    ended_at: str | None = None

    @property
    def order(self) -> list[str]:
        return self.conditions.split()


@dataclass(frozen=True, slots=True)
class BlockRow(Row):
    """One attempt at a block. Only `complete` ones count, and a `resumed` one repeats a broken-off attempt.

    `policy` is the game's. Files are relative to the database's folder. The measures are those of an interaction:
    metres from the character, and seconds or counts within the time for which they were observed; None if they never
    were. `partner_changes` counts how often the sensors went over to another person.
    `page` counts the block's finished pages, and `drafts` is what is being typed on the next, as JSON.
    """

    table = "blocks"
    participant: str
    position: int
    name: str
    kind: str
    condition: str | None
    practice: bool
    seed: int
    design: int
    status: Literal["running", "complete", "interrupted"] = "running"
    resumed: bool = False
    policy: str | None = None
    yoked_to: int | None = None
    config: str | None = None
    recording: str | None = None
    video: str | None = None
    seconds: float | None = None
    distance_mean: float | None = None
    distance_min: float | None = None
    smiling_seconds: float | None = None
    visitor_smiles: int | None = None
    character_smiles: int | None = None
    version: str = MADE_BY
    started_at: str = field(default_factory=timestamp)
    ended_at: str | None = None
    distance_observed_seconds: float | None = None
    smile_observed_seconds: float | None = None
    partner_changes: int | None = None
    page: int | None = 0
    drafts: str | None = None
    facing_seconds: float | None = None
    facing_observed_seconds: float | None = None
    id: int = 0

    @property
    def can_go_on(self) -> bool:
        """Whether a running block can be resumed at its page. It cannot if its interaction began and never ended."""
        return self.page is not None and (self.config is None or self.page > INTERACTION_PAGE)

    @classmethod
    def of(cls, participant: str, planned: PlannedBlock, design: int) -> Self:
        block, condition = planned.block, planned.condition.name if planned.condition else None
        return cls(
            participant, planned.position, block.name, block.kind, condition, block.practice, planned.seed, design
        )


@dataclass(frozen=True, slots=True)
class RoundRow(Row):
    """One throw. An unseen one has no `visitor`, and a `repeated` one was struck out; both were played again.

    `response_seconds` runs from the countdown's last beat to the reading of the hand. A hand that was given before
    that beat has none. A `late` one was formed after there was time to see the character's.
    """

    table = "rounds"
    block: int
    round: int
    character: Throw
    visitor: Throw | None
    winner: Winner | None
    confidence: float | None = None
    response_seconds: float | None = None
    t: float = 0.0
    corrected_visitor: Throw | None = None
    corrected_winner: Winner | None = None
    repeated: bool = False
    late: bool | None = None
    at: str = field(default_factory=timestamp)
    id: int = 0


@dataclass(frozen=True, slots=True)
class ResultRow(Row):
    """One result of any scenario but rock-paper-scissors, whose rounds can be corrected. `fields` is a JSON object."""

    table = "results"
    block: int
    fields: str
    visitor_points: float
    t: float
    at: str = field(default_factory=timestamp)
    id: int = 0


@dataclass(frozen=True, slots=True)
class ReplyRow(Row):
    """How one of the character's questions ended. `latency` is the seconds from its opening to the answer."""

    table = "replies"
    block: int
    phase: str
    question: str
    outcome: str
    answer: str | None
    way: str | None
    latency: float | None
    companion: bool
    t: float
    at: str = field(default_factory=timestamp)
    id: int = 0


@dataclass(frozen=True, slots=True)
class TrialRow(Row):
    """One showing of a clip or a pair.

    `item` and `condition` are the only clip's, or the left one's. An attention check has an `expected` value.
    """

    table = "trials"
    block: int
    number: int
    item: str
    condition: str
    right_item: str | None = None
    right_condition: str | None = None
    expected: int | None = None
    id: int = 0

    @classmethod
    def of(cls, block: int, trial: PlannedTrial) -> Self:
        left, *others = trial.clips
        right_item, right_condition = (others[0].item, others[0].condition) if others else (None, None)
        return cls(block, trial.number, left.item, left.condition, right_item, right_condition, trial.expected)


@dataclass(frozen=True, slots=True)
class AnswerRow(Row):
    """One answer. `position` is the question's place on the page as it was shown, from 1.

    `response_seconds` runs from when the page could be answered, or from the answer before it on that page.
    """

    table = "answers"
    block: int
    questionnaire: str
    question: str
    value: float | None
    text: str | None = None
    response_seconds: float | None = None
    trial: int | None = None
    position: int | None = None
    at: str = field(default_factory=timestamp)
    id: int = 0


@dataclass(frozen=True, slots=True)
class EventRow(Row):
    """One logged event."""

    table = "events"
    participant: str | None
    block: int | None
    event: str
    detail: str = ""
    t: float | None = None
    at: str = field(default_factory=timestamp)
    id: int = 0


@dataclass(frozen=True, slots=True)
class SampleRow(Row):
    """The state of an interaction from `t` until its next sample.

    The participant's values are None while they were not observed. `valence` and `arousal` are the character's.
    """

    table = "samples"
    block: int
    t: float
    distance: float | None
    smiling: bool | None
    valence: float | None
    arousal: float | None
    phase: str | None
    facing: bool | None = None
    id: int = 0


@dataclass(frozen=True, slots=True)
class CopyRow(Row):
    """A file to which RealAct wrote participants' data, by its absolute path."""

    table = "copies"
    path: str
    checksum: str
    at: str = field(default_factory=timestamp)
    id: int = 0
