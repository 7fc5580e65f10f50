"""Summarises a design in a few lines, for a researcher to check that it says what they meant."""

from collections.abc import Iterator
from pathlib import Path

from realact.study.assignment import assign, plan_blocks, plan_trials, slots_to_balance
from realact.study.clips import missing_clips
from realact.study.study import Study

SHOWN_SLOTS = 12


def outline(study: Study) -> Iterator[str]:
    design, balance = study.design, slots_to_balance(study.design)
    yield design.title
    for factor in design.factors:
        yield f"Factor {factor.name}, {factor.varies} participants: {', '.join(factor.levels)}"
    yield f"\nBalanced with every {balance} participants. The first orders:"
    for slot in range(min(balance, SHOWN_SLOTS)):
        yield f"{slot + 1:4}  {', '.join(assign(design, slot))}"
    yield "\nThe first participant's blocks:"
    order = assign(design, 0)
    for planned in plan_blocks(design, "P001", order):
        block = planned.block
        config = study.behaviour(block, planned.condition)
        facts = [planned.condition.name] if planned.condition else []
        if block.kind == "videos":
            facts.append(f"{len(plan_trials(design, planned, order))} trials, {block.compare}")
        elif block.seconds:
            facts.append(f"{Path(config.scenario).name} for {block.seconds:g} s")
        elif block.kind == "interaction":
            scenario = study.scenario_of(config)
            facts.append(scenario.summary(config.table(scenario)) or Path(config.scenario).name)
        facts += [f"{name} ({len(design.questionnaires[name].questions)} asked)" for name in block.questionnaires]
        yield f"{planned.position:4}  {block.name}: {'; '.join(facts) or 'text'}"
    if missing := missing_clips(study):
        yield f"\n{len(missing)} clips are missing; `realact study clips` renders them."
