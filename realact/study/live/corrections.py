"""The experimenter's changes to the data. None of them overwrites what was measured, and each is logged."""

from realact.engine.scenarios.rps.policies import winner_of
from realact.messages.sensing import Throw
from realact.study.rows import BlockRow, EventRow, ParticipantRow, RoundRow, Standing, timestamp
from realact.study.store import Store


def close_open_blocks(store: Store) -> None:
    """Mark as interrupted the blocks whose interaction was cut when RealAct stopped. Others can be resumed."""
    with store.transaction():
        for block in (each for each in store.rows(BlockRow, status="running") if not each.can_go_on):
            store.update(block, status="interrupted")
            store.add(EventRow(block.participant, block.id, "interrupted", "RealAct stopped during this block."))


def remove(store: Store, participant: ParticipantRow, standing: Standing, reason: str) -> None:
    with store.transaction():
        store.update(participant, status=standing, note=reason.strip(), ended_at=participant.ended_at or timestamp())
        for block in store.rows(BlockRow, participant=participant.id, status="running"):
            store.update(block, status="interrupted", ended_at=timestamp())
        store.add(EventRow(participant.id, None, standing, reason.strip()))


def reinstate(store: Store, participant: ParticipantRow) -> None:
    """Undo an exclusion. Whoever has been given the slot since then keeps it too."""
    with store.transaction():
        store.update(participant, status="complete", note="")
        store.add(EventRow(participant.id, None, "reinstated"))


def open_debrief(store: Store) -> str | None:
    """Return the participant whose debrief was showing when RealAct was killed, if anybody's was."""
    last = store.query(
        "SELECT * FROM events WHERE event IN ('debrief_shown', 'debrief_closed') ORDER BY id DESC LIMIT 1"
    )
    return next((row["participant"] for row in last if row["event"] == "debrief_shown"), None)


def correct(store: Store, played: RoundRow, hand: Throw) -> None:
    """Store a correction of the participant's hand. Giving the hand that was read undoes a correction."""
    stands = hand == played.visitor
    with store.transaction():
        store.update(
            played,
            corrected_visitor=None if stands else hand,
            corrected_winner=None if stands else winner_of(played.character, hand),
        )
        _log(store, played, "corrected", f"round {played.round}: {played.visitor} was {hand}")


def strike(store: Store, played: RoundRow) -> None:
    with store.transaction():
        store.update(played, repeated=True)
        _log(store, played, "repeated", f"round {played.round}")


def last_counted(store: Store, block: BlockRow) -> RoundRow | None:
    return next((row for row in reversed(store.rows(RoundRow, block=block.id, repeated=False)) if row.visitor), None)


def _log(store: Store, played: RoundRow, event: str, detail: str) -> None:
    (block,) = store.rows(BlockRow, id=played.block)
    store.add(EventRow(block.participant, block.id, event, detail, played.t))
