"""What the report says about how much of each interaction the sensors observed, and of whom."""

from collections.abc import Iterable, Iterator

from realact.study.analysis.dataset import OBSERVED_TIME, Dataset, response_time, stands
from realact.study.rows import BlockRow

MAX_NAMED = 12
SUBJECTS = {"distance_mean": "Distance", "smiling_seconds": "Smiling"}


def coverage_cautions(data: Dataset) -> Iterator[str]:
    played = [block for block in data.counted_blocks if block.kind == "interaction"]

    def among(blocks: list[BlockRow]) -> str:
        return f"{len(blocks)} of {len(played)} interactions ({_named(blocks)})"

    for measure, subject in SUBJECTS.items():
        if unseen := [block for block in played if not data.was_observed(block, measure)]:
            yield (
                f"{subject} is missing in {among(unseen)}: a sensor failed, or observed it for less than "
                f"{data.plan.min_observed:.0%} of the time (analysis.min_observed)."
            )
    unseen = [block for block in played if not data.was_observed(block, "facing_seconds")]
    if unseen and any(name.rpartition(".")[2] == "facing_seconds" for name in data.plan.primary):
        yield f"Facing is missing in {among(unseen)}: the head was read for too little of the time."
    for part in sorted({part for block in played for part in data.failures_of[block.id]}):
        failed = [block for block in played if part in data.failures_of[block.id]]
        yield f"{part} was not working during {among(failed)}."
    if changed := [block for block in played if block.partner_changes]:
        yield (
            f"The sensors went over to another person in {among(changed)}. Distance and smiling there are those of "
            "the nearest person who was followed; check the recordings."
        )
    if untimed := [block for block in played if any(_is_untimed(data, block, measure) for measure in SUBJECTS)]:
        yield (
            f"The version that ran {among(untimed)} did not keep how long the participant was observed. "
            "Their distance and smiling are wrong if a sensor fell silent or followed somebody else."
        )
    throws = [throw for block in played for throw in data.rounds_of[block.id] if stands(throw)]
    if early := sum(response_time(throw) is None for throw in throws):
        yield f"Throws made before the countdown's last beat, which have no response time: {early} of {len(throws)}."
    if late := sum(bool(throw.late) for throw in throws):
        yield f"Throws formed after there was time to see the character's hand: {late} of {len(throws)}. They count."


def _is_untimed(data: Dataset, block: BlockRow, measure: str) -> bool:
    return data.measure(block, measure) is not None and getattr(block, OBSERVED_TIME[measure]) is None


def _named(blocks: Iterable[BlockRow]) -> str:
    codes = list(dict.fromkeys(block.participant for block in blocks))
    return ", ".join(codes[:MAX_NAMED]) + (f" and {len(codes) - MAX_NAMED} more" if len(codes) > MAX_NAMED else "")
