"""Tracks the character's current state, for a realizer that missed the blocks that led to it."""

from dataclasses import replace
from typing import NamedTuple, get_args

from realact.bml import document as bml
from realact.bml.sent import SentBlock
from realact.bml.writer import write_block

SETTLE_SECONDS = 0.3
GAZE_ORDER_SECONDS = 0.05
MOST_KEPT = 64

_INFLUENCES: tuple[bml.Influence, ...] = get_args(bml.Influence)


class _Shown(NamedTuple):
    unit: bml.FaceFacs
    relaxes: float
    fall: float


class CurrentState:
    """A record, of bounded size, of what lasts: gaze, posture, position on the floor, and face."""

    def __init__(self) -> None:
        self._actor = ""
        self._unread: list[tuple[bml.Block, float]] = []
        self._gazes: list[bml.Gaze] = []
        self._shifts: list[bml.Behaviour] = []
        self._face: list[_Shown] = []

    def note(self, sent: SentBlock, now: float) -> None:
        """Record a sent block. Blocks are read in batches, so that this hardly ever delays the next realizer."""
        self._actor = sent.actor
        self._unread.append((sent.block, now))
        if len(self._unread) >= MOST_KEPT:
            self._read_notes()

    def block(self, name: str, now: float) -> SentBlock | None:
        """Return a block that brings a resting character to the current state, or None if nothing lasts."""
        block = bml.Block(name, self._behaviours(now))
        return SentBlock(self._actor, block, write_block(block), "mid", "present", now) if block.behaviours else None

    def _behaviours(self, now: float) -> tuple[bml.Behaviour, ...]:
        """Return the behaviours that restore the state. Gazes go from the torso up, each just after the last."""
        self._read_notes()
        timed: list[tuple[bml.Behaviour, dict[str, bml.Time]]] = [(shift, {"start": 0.0}) for shift in self._shifts]
        for n, gaze in enumerate(self._gazes):
            start = n * GAZE_ORDER_SECONDS
            timed.append((gaze, {"start": start, "end": start + 2 * SETTLE_SECONDS}))
        for unit, relaxes, fall in self._face:
            if (left := relaxes - now) > SETTLE_SECONDS:
                timed.append((unit, {"start": 0.0, "attackPeak": SETTLE_SECONDS, "relax": left, "end": left + fall}))
        return tuple(
            replace(behaviour, id=f"{behaviour.kind}{n}", sync=sync, required=False)
            for n, (behaviour, sync) in enumerate(timed, 1)
        )

    def _read_notes(self) -> None:
        for block, sent in self._unread:
            self._read(block, sent)
        self._unread.clear()

    def _read(self, block: bml.Block, now: float) -> None:
        if block.composition == "REPLACE":
            self._gazes, self._shifts, self._face = [], [], []
        for behaviour in block.behaviours:
            match behaviour:
                case bml.FaceFacs(sync={"relax": float(relax), "end": float(end)}):
                    lasting = [shown for shown in self._face[-MOST_KEPT:] if shown.relaxes > now]
                    self._face = [*lasting, _Shown(behaviour, now + relax, end - relax)]
                case bml.Gaze(shift=True):
                    self._gazes = [*[gaze for gaze in self._gazes if _reach(gaze) > _reach(behaviour)], behaviour]
                case (
                    bml.Posture(shift=True)
                    | bml.FaceBehaviour(shift=True)
                    | bml.HeadDirectionShift()
                    | bml.Locomotion()
                ):
                    others = [shift for shift in self._shifts[-MOST_KEPT:] if _holds(shift) != _holds(behaviour)]
                    self._shifts = [*others, behaviour]


def _reach(gaze: bml.Gaze) -> int:
    """Return how far down the body a gaze turns, which is 0 for the eyes alone."""
    return _INFLUENCES.index(gaze.influence or "HEAD")


def _holds(shift: bml.Behaviour) -> list[str]:
    """Return what a shift occupies. It replaces an earlier shift that occupies the same."""
    return [pose.part for pose in shift.poses] if isinstance(shift, bml.Posture) else [shift.kind]
