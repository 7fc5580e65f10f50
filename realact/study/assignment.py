"""Assigns conditions and their order to participants, and plans the blocks and trials that follow.

Participants fill numbered slots. Each run of slots holds every row of a balanced Latin square once in every
between-subjects group, in a seeded order. A drop-out's slot goes to the next participant, which keeps the balance.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import combinations, groupby
from typing import TypeVar

from realact.base.dice import Dice
from realact.study.design import AttentionCheck, Condition, Design, StudyBlock

T = TypeVar("T")


@dataclass(frozen=True, slots=True)
class PlannedBlock:
    """A block at its place in one participant's session.

    `position` counts from 1. `condition` is None for a block that is the same for all, or that shows videos.
    """

    position: int
    block: StudyBlock
    condition: Condition | None
    seed: int


@dataclass(frozen=True, slots=True)
class VideoClip:
    """The clip of one item in one condition."""

    item: str
    condition: str


@dataclass(frozen=True, slots=True)
class PlannedTrial:
    """A trial with one clip, or a left and a right one. Only an attention `check` has an `expected` answer."""

    number: int
    clips: tuple[VideoClip, ...]
    check: AttentionCheck | None = None

    @property
    def expected(self) -> int | None:
        if self.check is None:
            return None
        if len(self.clips) == 1:
            return self.check.labels.index(self.check.answer) + 1
        return -1 if self.clips[0].item == self.check.answer else 1


def balanced_latin_square(size: int) -> list[list[int]]:
    """Return Williams's design: each number comes equally often in each place, and after each other number.

    An odd size needs the mirrored rows as well.
    """
    first = [(place + 1) // 2 if place % 2 else -(place // 2) for place in range(size)]
    rows = [[(number + shift) % size for number in first] for shift in range(size)]
    return rows + [row[::-1] for row in rows] if size % 2 and size > 1 else rows


def slots_to_balance(design: Design) -> int:
    """Return the number of participants whose multiples balance the design exactly."""
    groups = _groups(design)
    return len(groups) * len(balanced_latin_square(len(groups[0])))


def assign(design: Design, slot: int) -> tuple[str, ...]:
    """Return the names of the conditions of this slot, which counts from 0, in the order in which they come."""
    groups = _groups(design)
    square = balanced_latin_square(len(groups[0]))
    turn, place = divmod(slot, len(groups))
    group = _shuffled(range(len(groups)), Dice(f"{design.seed}/groups/{turn}"))[place]
    cycle, row = divmod(turn, len(square))
    order = _shuffled(square, Dice(f"{design.seed}/rows/{group}/{cycle}"))[row]
    conditions = _shuffled(groups[group], Dice(f"{design.seed}/conditions"))
    return tuple(conditions[number] for number in order)


def plan_blocks(design: Design, participant: str, conditions: Sequence[str]) -> list[PlannedBlock]:
    """Return a participant's blocks in order. Adjacent blocks that come in each condition repeat together."""
    steps: list[tuple[StudyBlock, Condition | None]] = []
    for repeated, run in groupby(design.blocks, key=lambda block: block.in_each_condition):
        blocks = list(run)
        rounds = [design.conditions[name] for name in conditions] if repeated else [None]
        steps += [(block, condition) for condition in rounds for block in blocks]
    dice = Dice(f"{design.seed}/{participant}")
    return [
        PlannedBlock(position, block, condition, int(dice.uniform(0, 2**31)))
        for position, (block, condition) in enumerate(steps, 1)
    ]


def plan_trials(design: Design, planned: PlannedBlock, conditions: Sequence[str]) -> list[PlannedTrial]:
    """Return the trials of a videos block in order.

    Single clips keep the slot's order of conditions. Pairs, their sides and the checks' places are random.
    """
    block, dice = planned.block, Dice(f"{planned.seed}/trials")
    shown: list[tuple[Sequence[VideoClip], AttentionCheck | None]]
    if block.compare == "single":
        shown = [([VideoClip(item, name)], None) for name in conditions for item in _shuffled(block.items, dice)]
    else:
        pairs = [pair for pair in combinations(conditions, 2) if len(differing_factors(design, *pair)) == 1]
        shown = _shuffled(
            [([VideoClip(item, name) for name in pair], None) for pair in pairs for item in block.items], dice
        )
    for check in block.checks:
        name = dice.choice(conditions)
        shown.insert(int(dice.uniform(1, len(shown) + 1)), ([VideoClip(item, name) for item in check.items], check))
    return [
        PlannedTrial(number, tuple(_shuffled(clips, dice)), check) for number, (clips, check) in enumerate(shown, 1)
    ]


def differing_factors(design: Design, one: str, other: str) -> list[str]:
    """Return the factors in which two conditions differ. As in PERFORM, a pair's clips differ in only one."""
    levels, others = design.conditions[one].levels, design.conditions[other].levels
    return [factor for factor, level in levels.items() if others[factor] != level]


def _groups(design: Design) -> list[list[str]]:
    between = [factor.name for factor in design.factors_that_vary("between")]
    groups: dict[tuple[str, ...], list[str]] = {}
    for name, condition in design.conditions.items():
        groups.setdefault(tuple(condition.levels[factor] for factor in between), []).append(name)
    return list(groups.values())


def _shuffled(items: Iterable[T], dice: Dice) -> list[T]:
    return sorted(items, key=lambda _: dice.uniform())
