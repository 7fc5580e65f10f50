"""The counts that a report gives beside its tests: who took part, who was left out, and how the games went."""

from collections import Counter
from collections.abc import Iterator
from statistics import fmean, stdev
from typing import NamedTuple

import numpy as np

from realact.study.analysis.coverage import SUBJECTS, coverage_cautions
from realact.study.analysis.dataset import Dataset, final_winner, grouped, mean_of, observed_share, stands
from realact.study.analysis.findings import Cell, Finding
from realact.study.analysis.outcomes import Outcome, outcomes_of
from realact.study.assignment import slots_to_balance
from realact.study.design import Condition
from realact.study.rows import BlockRow, RoundRow

SMALL_SAMPLE = 10
MAX_COLUMNS = 8


class ReportTable(NamedTuple):
    """A table for the page. The first cell of each row names it."""

    caption: str
    header: list[str]
    rows: list[list[str]]


def cautions(data: Dataset) -> list[str]:
    """Return the warnings that a reader must see before any result."""
    count, cycle = len(data.included), slots_to_balance(data.design)
    orders = Counter(who.conditions for who in data.included)
    rigged = sum(block.policy == "fixed" for block in data.counted_blocks)
    resumed = sum(data.was_resumed(who.id) for who in data.included)
    outdated = sum(not each.current and data.counts(each.block) for each in data.ratings)
    unknown = [name for name in data.plan.exclude if name not in data.participants and data.kind == "real"]
    balanced = len(orders) == cycle and len(set(orders.values())) == 1
    amendments = [version for version in data.versions.values() if version.note]
    said = [
        count == 0 and "Nobody is included, so there are no results. The reasons are under Participants.",
        0 < count < SMALL_SAMPLE and f"Participants included: only {count}. Only very large effects can show.",
        count > 0 and not balanced and
        f"Not quite balanced: the {cycle} ways of assigning conditions have unequal numbers of included participants.",
        rigged and f"The outcomes of {rigged} games were fixed: the character chose after reading the hand.",
        resumed and f"Included participants who resumed after a break-off: {resumed}. Only finished blocks count.",
        *coverage_cautions(data),
        *(f"The design was amended on {version.at[:10]}: {version.note}" for version in amendments),
        len(data.versions) > 1 + len(amendments) and "The design was edited between sessions; all are pooled here.",
        outdated and f"Answers left out because their question was later removed or rescaled: {outdated}.",
        unknown and f"The analysis plan excludes {', '.join(unknown)}, but there is no such participant.",
    ]  # fmt: skip
    return [each for each in said if isinstance(each, str)]


def scores(findings: list[Finding]) -> ReportTable:
    """Return a table of the questionnaires' scores by condition, if there are few enough conditions to read."""
    scored = [each for each in findings if each.outcome.kind == "score" and each.outcome.in_conditions]
    names = [Condition(cell.levels).name for cell in scored[0].cells] if scored else []
    rows = [[each.outcome.label, *map(_mean_and_sd, each.cells)] for each in scored if len(names) <= MAX_COLUMNS]
    return ReportTable("Scores in each condition: mean (SD)", ["Score", *names], rows)


def participants(data: Dataset) -> list[ReportTable]:
    groups = grouped(data.participants.values(), lambda who: Condition(data.group_levels(who)).name)
    rows = []
    for name, members in sorted(groups.items()):
        excluded = sum(who.id in data.exclusions for who in members)
        rows.append([name, str(len(members)), str(excluded), str(len(members) - excluded)])
    reasons = grouped(data.exclusions, data.exclusions.__getitem__)
    exclusions = [[why, str(len(codes)), ", ".join(codes)] for why, codes in reasons.items()]
    return [
        ReportTable("Participants by group", ["Group", "Enrolled", "Excluded", "Included"], rows),
        ReportTable("Exclusions", ["Reason", "Number", "Participants"], exclusions),
    ]


def interactions(data: Dataset) -> list[ReportTable]:
    played = [block for block in data.counted_blocks if block.kind == "interaction"]
    several = len({block.name for block in played}) > 1
    order = {name: place for place, name in enumerate(data.design.conditions)}
    played.sort(key=lambda block: (block.name, order.get(block.condition or "", -1)))
    cells = grouped(played, lambda block: f"{block.name}: " * several + (block.condition or "all"))
    games = {name: [throw for each in blocks for throw in data.rounds_of[each.id]] for name, blocks in cells.items()}
    means = ("seconds", "visitor_smiles", "character_smiles")
    lengths = [
        [name, str(len(blocks)), *(_number(mean_of(data.measure(each, what) for each in blocks)) for what in means)]
        for name, blocks in cells.items()
    ]
    return [
        ReportTable(
            "Throws in each condition. Wins and draws are shares of the throws that stand, after corrections.",
            ["Condition", "Throws", "Unseen", "Corrected", "Repeated", "Participant won", "Character won", "Drawn"],
            [[name, *_throw_counts(throws)] for name, throws in games.items() if throws],
        ),
        ReportTable(
            "The mean interaction in each condition",
            ["Condition", "Interactions", "Seconds", "Participant's smiles", "Character's smiles"],
            lengths,
        ),
        ReportTable(
            "What the sensors observed: the mean share of the time, and the interactions that lack a value",
            ["Condition", "Distance observed", "Missing", "Smiling observed", "Missing", "Person changed"],
            [[name, *_coverage(data, blocks)] for name, blocks in cells.items()],
        ),
    ]


def other_answers(data: Dataset, analysed: list[Outcome]) -> list[ReportTable]:
    """Return tables of the choices and numbers that describe the participants, and which no test covers."""
    grids = []
    for outcome in (each for each in outcomes_of(data.design) if each not in analysed):
        answers = [each for each in data.counted_ratings[outcome.block.name, outcome.name] if each.value is not None]
        caption = f"{outcome.label}: {outcome.description}"
        if outcome.kind == "choice":
            conditions = sorted({each.condition or "" for each in answers})
            counts = Counter((each.text, each.condition or "") for each in answers)
            options = dict.fromkeys([*outcome.question.labels, *(each.text or "" for each in answers)])
            rows = [[option, *(str(counts[option, name]) for name in conditions)] for option in options if answers]
            grids.append(ReportTable(caption, ["Answer", *(name or "Number" for name in conditions)], rows))
        elif outcome.kind == "number" and (values := [each.value or 0.0 for each in answers]):
            summary = fmean(values), stdev(values) if len(values) > 1 else None, min(values), max(values)
            row = [outcome.label, str(len(values)), *map(_number, summary)]
            grids.append(ReportTable(caption, ["Question", "n", "Mean", "SD", "Lowest", "Highest"], [row]))
    return grids


def comments(data: Dataset) -> list[ReportTable]:
    return [
        ReportTable(
            f"{outcome.label}: {outcome.description}",
            ["Participant", "Answer"],
            [
                [f"{each.block.participant} {each.condition or ''}", each.text]
                for each in data.counted_ratings[outcome.block.name, outcome.name]
                if each.text
            ],
        )
        for outcome in outcomes_of(data.design)
        if outcome.kind == "text"
    ]


def reliability(data: Dataset, outcome: Outcome) -> float | None:
    """Return Cronbach's alpha over all the pages on which the score's questions were answered."""
    columns = [
        {
            (each.block.id, each.trial): item.score(each.value)
            for each in data.counted_ratings[outcome.block.name, item.question.name]
            if each.value is not None
        }
        for item in outcome.items
    ]
    if len(columns) < 2:
        return None
    pages = np.array([[each[page] for each in columns] for page in columns[0] if all(page in c for c in columns)])
    if len(pages) < SMALL_SAMPLE or not (total := pages.sum(axis=1).var()):
        return None
    return float(len(columns) / (len(columns) - 1) * (1 - pages.var(axis=0).sum() / total))


def _throw_counts(throws: list[RoundRow]) -> list[str]:
    winners = [final_winner(throw) for throw in throws if stands(throw)]
    troubles = (
        sum(throw.visitor is None for throw in throws),
        sum(throw.corrected_visitor is not None for throw in throws),
        sum(throw.repeated for throw in throws),
    )
    return [
        str(len(throws)),
        *(f"{count} ({count / len(throws):.0%})" for count in troubles),
        *(f"{winners.count(who) / len(winners):.0%}" if winners else "" for who in ("visitor", "character", "draw")),
    ]


def _coverage(data: Dataset, blocks: list[BlockRow]) -> Iterator[str]:
    for measure in SUBJECTS:
        share = mean_of(observed_share(block, measure) for block in blocks)
        yield "" if share is None else f"{share:.0%}"
        yield str(sum(data.measure(block, measure) is None for block in blocks))
    known = [block.partner_changes for block in blocks if block.partner_changes is not None]
    yield str(sum(map(bool, known))) if known else ""


def _mean_and_sd(cell: Cell) -> str:
    if cell.estimate is None:
        return ""
    return f"{cell.estimate.mean.value:.2f}" + f" ({cell.estimate.sd:.2f})" * (cell.n > 1)


def _number(value: float | None) -> str:
    return "" if value is None else f"{value:.1f}"
