"""Defines the exported tables. Each column has both its description and its getter, so the codebook matches."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial
from operator import attrgetter
from typing import Any, NamedTuple

from realact.study.analysis.dataset import (
    Dataset,
    Rating,
    final_hand,
    final_winner,
    mean_of,
    response_time,
    stands,
)
from realact.study.analysis.outcomes import MEASURES, POINTS, POINTS_DESCRIPTION, Outcome, outcomes_of
from realact.study.analysis.series import resampled
from realact.study.assignment import differing_factors
from realact.study.design import Condition
from realact.study.rows import BlockRow, ParticipantRow

Value = str | float | None
HANDS = "rock, paper or scissors"


class RowSource(NamedTuple):
    """What one row is made from. `item` is its round, result, rating, event or sample."""

    who: ParticipantRow | None
    block: BlockRow | None = None
    condition: str | None = None
    item: Any = None


@dataclass(frozen=True, slots=True)
class Column:
    """A column of an exported table.

    `type` is text, number, flag, time or a unit. A name that the user chose gets `if_taken` in front, if need be.
    """

    name: str
    type: str
    description: str
    get: Callable[[Any], Value]
    if_taken: str = ""


class ExportTable(NamedTuple):
    """An exported table: its name, description, columns, and the sources of its rows."""

    name: str
    description: str
    columns: list[Column]
    lines: Iterable[RowSource]


def tables_of(data: Dataset, rate: float | None = None) -> list[ExportTable]:
    """List the tables. With a `rate`, the time series is among them."""

    def line(block: BlockRow, item: Any = None) -> RowSource:
        return RowSource(data.participants[block.participant], block, block.condition, item)

    events = (
        line(data.blocks[event.block], event)
        if event.block in data.blocks
        else RowSource(data.participants.get(event.participant or ""), item=event)
        for event in data.events
    )
    people = (RowSource(who, condition=Condition(data.group_levels(who)).name) for who in data.participants.values())
    rounds = (line(data.blocks[throw.block], throw) for throw in data.rounds)
    results = (line(data.blocks[each.block], each) for each in data.results)
    replies = (line(data.blocks[each.block], each) for each in data.replies)
    ratings = (line(each.block, each)._replace(condition=each.condition) for each in data.ratings)
    tables = [
        ExportTable("participants", "One row for each participant.", _participants(data), people),
        ExportTable("blocks", "One row for each attempt at a block.", _blocks(data), map(line, data.blocks.values())),
        ExportTable("rounds", "One row for each throw.", _rounds(data), rounds),
        ExportTable("results", "One row for each result of any other scenario.", _results(data), results),
        ExportTable("replies", "One row for each question that the character asked.", _replies(data), replies),
        ExportTable("ratings", "One row for each answer, and for each score.", _ratings(data), ratings),
        ExportTable(
            "events", "One row for each thing that happened or that the experimenter did.", _events(data), events
        ),
    ]
    if rate:
        blocks = data.blocks.values()
        moments = (line(block, each) for block in blocks for each in resampled(data.samples_of[block.id], rate))
        tables.append(
            ExportTable("series", f"{rate:g} rows for each second of an interaction.", _series(data), moments)
        )
    return [table._replace(columns=_with_unique_names(table.columns)) for table in tables]


def _field(path: str, kind: str, description: str, name: str = "") -> Column:
    """Return a column for a field of one of the line's parts. It is empty if the line lacks that part."""
    owner, _, field = path.rpartition(".")
    part = attrgetter(owner)
    return Column(name or field, kind, description, lambda line: getattr(part(line), field, None))


def _keys(data: Dataset, condition: str) -> list[Column]:
    return [
        Column("source", "text", "real, pilot or simulated", lambda _: data.kind),
        _field("who.id", "text", "The participant's code", "participant"),
        Column("condition", "text", condition, attrgetter("condition")),
    ]


def _factors(data: Dataset, names: Iterable[str]) -> Iterator[Column]:
    def level(name: str, line: RowSource) -> Value:
        if line.who is None:
            return None
        levels = data.levels(line.condition, line.block.design) if line.block else {}
        return (levels or data.group_levels(line.who)).get(name)

    for name in dict.fromkeys(names):
        yield Column(name, "text", f"The level of the factor {name}", partial(level, name), "factor_")


def _setting(data: Dataset) -> list[Column]:
    """Return the columns that say where in the study a row belongs."""

    def place(line: RowSource) -> Value:
        order = line.who.order if line.who else []
        return order.index(line.condition) + 1 if line.condition in order else None

    return [
        *_keys(data, "Its levels, joined by -. Empty if the block is the same for all. Of a pair: the left clip's"),
        *_factors(data, (factor.name for design in data.designs.values() for factor in design.factors)),
        Column("condition_order", "number", "The condition's place in the participant's order, from 1", place),
        _field("block.name", "text", "The block's name in the design", "block"),
        _field("block.id", "number", "Names this attempt at the block; joins the tables", "block_id"),
        _field("block.status", "text", "complete, interrupted or running", "block_status"),
        _field("block.practice", "flag", "The block was for practice"),
        _field("block.resumed", "flag", "The block was the first after a break-off"),
        Column("rigged", "flag", "The outcomes were fixed", lambda line: line.block and line.block.policy == "fixed"),
    ]


def _included(get: Callable[[Any], bool]) -> Column:
    return Column("included", "flag", "The report counts this row", get)


def _participants(data: Dataset) -> list[Column]:
    def over_blocks(name: str, line: Any) -> Value:
        blocks = [block for block in data.blocks_of[line.who.id] if block.status == "complete" and not block.practice]
        values = [value for block in blocks if (value := data.measure(block, name)) is not None]
        return min(values, default=None) if name == "distance_min" else mean_of(values)

    def slot(line: Any) -> Value:
        return int(line.who.slot + 1)

    def rigged(line: Any) -> bool:
        return any(block.policy == "fixed" for block in data.blocks_of[line.who.id])

    once = [each for each in outcomes_of(data.design) if not each.in_conditions and each.kind != "measure"]
    between = (factor.name for design in data.designs.values() for factor in design.factors_that_vary("between"))
    return [
        *_keys(data, "The levels of the factors that vary between participants, joined by -, or all"),
        *_factors(data, between),
        _field("who.conditions", "text", "The participant's conditions in order, with spaces between", "order"),
        Column("slot", "number", "The place in the counterbalancing, from 1; a drop-out's is given out again", slot),
        _field("who.status", "text", "complete, dropped, excluded or active (not finished)"),
        _included(lambda line: line.who.id not in data.exclusions),
        Column("exclusion", "text", "Why the report leaves them out", lambda line: data.exclusions.get(line.who.id)),
        Column("resumed", "flag", "They carried on after a break-off", lambda line: data.was_resumed(line.who.id)),
        Column("rigged", "flag", "The outcomes of one of their games were fixed", rigged),
        Column("checks", "number", "Attention checks answered", lambda line: len(data.checks_of[line.who.id])),
        Column("checks_failed", "number", "Attention checks failed", lambda line: data.failed_checks(line.who.id)),
        *(
            Column(name, unit, f"{description}, over their finished blocks", partial(over_blocks, name))
            for name, (description, unit) in MEASURES.items()
        ),
        *_answers(data, once, "participant", lambda line: line.who.id),
        _field("who.video_consent", "flag", "They agreed to be filmed"),
        _field("who.design", "number", "The design's version when they began; an amendment adds 1", "design_version"),
        _field("who.consented_at", "time", "When they consented"),
        _field("who.ended_at", "time", "When they finished or left"),
    ]


def _answers(data: Dataset, outcomes: Sequence[Outcome], by: str, key: Callable[[Any], object]) -> Iterator[Column]:
    """Yield a column for each outcome, so that one row holds all the answers of a block or of a participant."""
    given = {
        (getattr(each.block, by), each.block.name, each.name): each.value if each.text is None else each.text
        for each in data.ratings
        if each.trial is None and each.block.status == "complete"
    }

    def answer(outcome: Outcome, line: RowSource) -> Value:
        return given.get((key(line), outcome.block.name, outcome.name))

    for each in outcomes:
        kind = "number" if each.is_numeric else "text"
        yield Column(each.label.replace(".", "_"), kind, each.description, partial(answer, each), "answer_")


def _blocks(data: Dataset) -> list[Column]:
    def measure(name: str, line: Any) -> Value:
        return data.measure(line.block, name)

    def won(winner: str, line: Any) -> Value:
        throws = data.rounds_of[line.block.id]
        return sum(stands(throw) and final_winner(throw) == winner for throw in throws) if throws else None

    def failures(line: Any) -> Value:
        return " ".join(sorted(data.failures_of[line.block.id]))

    too_little = f"Below {data.plan.min_observed:.0%} of the interaction, its measures are empty"
    asked = [each for each in outcomes_of(data.design) if each.block.in_each_condition and each.kind != "measure"]
    return [
        *_setting(data),
        _included(lambda line: data.counts(line.block)),
        _field("block.position", "number", "The block's place in the session, from 1"),
        _field("block.kind", "text", "page, interaction or videos"),
        _field("block.seconds", "seconds", "How long the interaction lasted"),
        *(Column(name, unit, description, partial(measure, name)) for name, (description, unit) in MEASURES.items()),
        Column("visitor_smiles", "number", "The participant's smiles", partial(measure, "visitor_smiles")),
        _field("block.character_smiles", "number", "The character's smiles"),
        _field("block.distance_observed_seconds", "seconds", f"Time in which distance was observed. {too_little}"),
        _field("block.smile_observed_seconds", "seconds", f"Time in which the face was observed. {too_little}"),
        _field("block.facing_observed_seconds", "seconds", f"Time in which head direction was observed. {too_little}"),
        _field("block.partner_changes", "number", "How often the sensors went over to another person"),
        Column("not_working", "text", "The sensors and realizers that failed during it", failures),
        Column("visitor_wins", "number", "Rounds that the participant won", partial(won, "visitor")),
        Column("character_wins", "number", "Rounds that the character won", partial(won, "character")),
        Column("draws", "number", "Rounds that were drawn", partial(won, "draw")),
        Column(POINTS, "number", POINTS_DESCRIPTION, partial(measure, POINTS)),
        *_answers(data, asked, "id", lambda line: line.block.id),
        _field("block.policy", "text", "How the character chose its throws"),
        _field("block.yoked_to", "number", "The block_id whose smiles or movements the character played back"),
        _field("block.seed", "number", "The block's seed"),
        _field("block.design", "number", "The design's version; an amendment adds 1", "design_version"),
        _field("block.version", "text", "The software that ran it", "software"),
        _field("block.recording", "text", "Its replayable recording, relative to the database"),
        _field("block.video", "text", "Its video, relative to the database"),
        _field("block.started_at", "time", "When it began"),
        _field("block.ended_at", "time", "When it ended"),
    ]


def _rounds(data: Dataset) -> list[Column]:
    response = "From the countdown's last beat to the reading of the hand; empty if the hand came before it"
    return [
        *_setting(data),
        _included(lambda line: data.counts(line.block) and stands(line.item)),
        _field("item.round", "number", "The round of the game, from 1; a round that is played again keeps its number"),
        _field("item.character", "text", f"The character's hand: {HANDS}"),
        Column("visitor", "text", f"The participant's hand, corrected: {HANDS}", lambda line: final_hand(line.item)),
        Column("winner", "text", "visitor, character or draw, corrected", lambda line: final_winner(line.item)),
        Column("unseen", "flag", "The sensor saw no hand", lambda line: line.item.visitor is None),
        Column("corrected", "flag", "The experimenter corrected it", lambda line: bool(line.item.corrected_visitor)),
        _field("item.repeated", "flag", "The experimenter struck it out and had it played again"),
        _field("item.visitor", "text", "The participant's hand as the sensor read it", "sensed_visitor"),
        _field("item.winner", "text", "The winner by the sensor's reading, as the screen showed it", "sensed_winner"),
        _field("item.confidence", "number", "The sensor's confidence in its reading, 0 to 1"),
        Column("response_seconds", "seconds", response, lambda line: response_time(line.item)),
        _field("item.late", "flag", "The hand was formed after there was time to see the character's"),
        _field("item.t", "seconds", "Time into the block's recording"),
        _field("item.at", "time", "When it was stored"),
    ]


def _results(data: Dataset) -> list[Column]:
    """List the columns of the results, with one for each value that any of the study's scenarios reported."""
    values = {each.id: json.loads(each.fields) for each in data.results}
    types = {name: type(value) for each in values.values() for name, value in each.items() if value is not None}

    def reported(name: str) -> Column:
        def get(line: RowSource) -> Value:
            value = values[line.item.id].get(name)
            return json.dumps(value) if isinstance(value, list | dict) else value

        kind = {bool: "flag", int: "number", float: "number"}.get(types.get(name, str), "text")
        return Column(name, kind, f"The scenario's {name}", get, "result_")

    return [
        *_setting(data),
        _included(lambda line: data.counts(line.block)),
        *map(reported, dict.fromkeys(name for each in values.values() for name in each)),
        _field(f"item.{POINTS}", "number", "What the participant scored by it"),
        _field("item.t", "seconds", "Time into the block's recording"),
        _field("item.at", "time", "When it was stored"),
    ]


def _replies(data: Dataset) -> list[Column]:
    return [
        *_setting(data),
        _included(lambda line: data.counts(line.block) and not line.item.companion),
        _field("item.phase", "text", "The phase in which it was asked"),
        _field("item.question", "text", "Its text, if it had one of its own"),
        _field("item.outcome", "text", "answered, timeout, left, or withdrawn because the scenario went on"),
        _field("item.answer", "text", "The answer's name; what was said in free text is not kept"),
        _field("item.way", "text", "head, thumb, pointing, voice, button or cue"),
        _field("item.latency", "seconds", "From its opening until the sign was recognised, or the speech ended"),
        _field("item.companion", "flag", "Somebody else than the participant was seen to answer"),
        _field("item.t", "seconds", "Time into the block's recording"),
        _field("item.at", "time", "When it was stored"),
    ]


def _ratings(data: Dataset) -> list[Column]:
    def compared(rating: Rating) -> str | None:
        if rating.trial is None or rating.trial.right_condition is None or rating.kind == "check":
            return None
        design = data.designs[rating.block.design]
        return differing_factors(design, rating.trial.condition, rating.trial.right_condition)[0]

    def chosen(line: Any) -> Value:
        rating = line.item
        if not (factor := compared(rating)) or not rating.value:
            return None
        condition = rating.condition if rating.value < 0 else rating.trial.right_condition
        return data.levels(condition, line.block.design)[factor]

    return [
        *_setting(data),
        _included(lambda line: data.counts(line.block) and line.item.current and line.item.kind != "check"),
        _field("item.trial.number", "number", "The place of the clip or pair in its block, from 1", "trial"),
        _field("item.trial.item", "text", "The clip shown, or the left one of a pair"),
        _field("item.trial.right_item", "text", "The right clip of a pair"),
        _field("item.trial.right_condition", "text", "The right clip's condition"),
        _field("item.questionnaire", "text", "The questionnaire's name in the design"),
        _field("item.name", "text", "The question's or score's name; each has a row in this codebook", "question"),
        _field("item.kind", "text", "scale, choice, number, text, side, score or check (an attention check)"),
        _field("item.value", "number", "The answer as it was given, never reversed, or the score"),
        _field("item.text", "text", "Free text, or the label of a choice"),
        Column("compared", "text", "The factor in which a pair differed", lambda line: compared(line.item)),
        Column("chosen", "text", "That factor's level in the chosen clip; empty if neither was", chosen),
        _field("item.answer.position", "number", "The question's place on the page as it was shown, from 1"),
        _field("item.passed", "flag", "The attention check was answered rightly"),
        _field("item.answer.response_seconds", "seconds", "Since the page could be answered, or the answer before"),
        _field("item.answer.at", "time", "When it was stored"),
    ]


def _events(data: Dataset) -> list[Column]:
    return [
        *_setting(data),
        _field("item.event", "text", "What happened. Amendments and erasures have no participant"),
        _field("item.detail", "text", "More about it"),
        _field("item.t", "seconds", "Time into the block's recording"),
        _field("item.at", "time", "When it was stored"),
    ]


def _series(data: Dataset) -> list[Column]:
    return [
        *_setting(data),
        _included(lambda line: data.counts(line.block)),
        _field("item.t", "seconds", "Time into the block's recording"),
        _field("item.phase", "text", "The scenario's phase"),
        _field("item.distance", "metres", "The participant's distance from the character; empty while not observed"),
        _field("item.smiling", "flag", "The participant was smiling; empty while not observed"),
        _field("item.facing", "flag", "The participant's head pointed at the screen; empty while not observed"),
        _field("item.valence", "number", "The character's valence, -1 to 1"),
        _field("item.arousal", "number", "The character's arousal, -1 to 1"),
    ]


def _with_unique_names(columns: list[Column]) -> list[Column]:
    taken = {column.name for column in columns if not column.if_taken}
    named = []
    for column in columns:
        name = column.name
        while column.if_taken and name in taken:
            name = column.if_taken + name
        taken.add(name)
        named.append(replace(column, name=name))
    return named
