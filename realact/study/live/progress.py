"""Builds the overview that the experimenter's page is sent."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

from realact.study.assignment import plan_blocks
from realact.study.live.procedure import Procedure
from realact.study.rows import BlockRow, EventRow, ParticipantRow, RoundRow

INTERLUDES = {
    "welcome": "Nobody is in a session.",
    "consent": "The consent form is showing. Nothing is being recorded.",
    "declined": "The participant declined. Nothing was recorded.",
    "debrief": "The debrief of {} is showing.",
}


@dataclass(frozen=True, slots=True)
class BlockOverview:
    """The state of one block. `other_person` says that the sensors went over to somebody else during the block."""

    name: str
    condition: str | None
    state: Literal["done", "running", "to come"]
    other_person: bool


@dataclass(frozen=True, slots=True)
class SessionOverview:
    """The state of the study, for the experimenter's page.

    `blocks` and `rounds` are the `latest` participant's, and `offered` is what the experimenter can do now.
    """

    activity: str
    alert: str
    offered: list[str]
    latest: str | None
    blocks: list[BlockOverview]
    interacting: bool
    rounds: list[tuple[str, RoundRow]]
    repeatable: int | None
    participants: list[ParticipantRow]
    type: Literal["progress"] = "progress"


def progress(procedure: Procedure, troubles: Iterable[str] = ()) -> SessionOverview:
    """`troubles` are alerts that the procedure does not know of."""
    store, session, repeatable = procedure.store, procedure.session, procedure.repeatable
    attempts = store.rows(BlockRow, participant=procedure.latest)
    offered = {
        "next_participant": not session and procedure.interlude != "consent" and not procedure.is_full,
        "resume": not session,
        "pause": bool(session) and not procedure.paused,
        "go_on": procedure.paused,
        "start_now": procedure.awaits_approach,
        "restart_block": bool(session),
    }
    return SessionOverview(
        _activity(procedure),
        " ".join(filter(None, [procedure.alert, *troubles])),
        [action for action, possible in offered.items() if possible],
        procedure.latest,
        _blocks(procedure, attempts),
        procedure.interaction is not None,
        [(_label(block), row) for block in attempts for row in store.rows(RoundRow, block=block.id)],
        repeatable.id if repeatable else None,
        store.rows(ParticipantRow),
    )


def _activity(procedure: Procedure) -> str:
    session = procedure.session
    if session is None and procedure.interlude == "welcome" and procedure.unfinished:
        who = ", ".join(each.id for each in procedure.unfinished)
        return f"RealAct stopped during the session of {who}. Resume it, or drop them out."
    if session is None:
        full = " All the participants have been run." if procedure.is_full else ""
        return INTERLUDES[procedure.interlude].format(procedure.latest) + full
    stop = session.stop
    if procedure.paused:
        return "Paused."
    if procedure.interaction:
        return f"With the character: {procedure.interaction.phase}."
    if stop.kind == "interaction":
        return "Waiting for the participant to stand in front of the character."
    if stop.kind == "text":
        return "Reading the instructions."
    clip = f"Clip {stop.trial.number} of {stop.trials}: " if stop.trial else ""
    return f"{clip}{len(session.answers)} of {len(stop.questions)} questions answered."


def _blocks(procedure: Procedure, attempts: list[BlockRow]) -> list[BlockOverview]:
    states: dict[tuple[str, str | None], Literal["done", "running"]] = {
        (row.name, row.condition): "done" if row.status == "complete" else "running"
        for row in attempts
        if row.status != "interrupted"
    }
    planned = [
        (each.block.name, each.condition.name if each.condition else None)
        for participant in procedure.store.rows(ParticipantRow, id=procedure.latest)
        for each in plan_blocks(procedure.study.design, participant.id, participant.order)
    ]
    changed = {
        row.block for row in procedure.store.rows(EventRow, participant=procedure.latest, event="partner_changed")
    }
    flagged = {(row.name, row.condition) for row in attempts if row.id in changed and row.status != "interrupted"}
    return [BlockOverview(*block, states.get(block, "to come"), block in flagged) for block in planned]


def _label(block: BlockRow) -> str:
    return f"{block.position}. {block.name}{' (broken off)' if block.status == 'interrupted' else ''}"
