"""All of a study's data at one moment, scored, and the rules for what counts. Export and report both start here."""

import json
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property
from statistics import fmean
from typing import NamedTuple, TypeVar

from realact.base.errors import InputError
from realact.engine.scenarios.rps.outputs import Winner
from realact.messages.sensing import Throw
from realact.study.analysis.outcomes import POINTS
from realact.study.analysis.settings import AnalysisSettings
from realact.study.design import Design
from realact.study.questions import Question
from realact.study.rows import (
    AnswerRow,
    BlockRow,
    DesignRow,
    EventRow,
    ParticipantRow,
    ReplyRow,
    ResultRow,
    RoundRow,
    SampleRow,
    TrialRow,
)
from realact.study.store import Store

T = TypeVar("T")
K = TypeVar("K", bound=Hashable)

OBSERVED_TIME = {
    "distance_mean": "distance_observed_seconds",
    "distance_min": "distance_observed_seconds",
    "smiling_seconds": "smile_observed_seconds",
    "visitor_smiles": "smile_observed_seconds",
    "facing_seconds": "facing_observed_seconds",
}
"""For each measure of the participant, the field that says for how long it was observed."""


def grouped(items: Iterable[T], key: Callable[[T], K]) -> defaultdict[K, list[T]]:
    groups: defaultdict[K, list[T]] = defaultdict(list)
    for item in items:
        groups[key(item)].append(item)
    return groups


def mean_of(values: Iterable[float | None]) -> float | None:
    known = [value for value in values if value is not None]
    return fmean(known) if known else None


def final_hand(throw: RoundRow) -> Throw | None:
    return throw.corrected_visitor or throw.visitor


def final_winner(throw: RoundRow) -> Winner | None:
    return throw.corrected_winner or throw.winner


def stands(throw: RoundRow) -> bool:
    """Return whether a throw counts. Unseen and struck-out throws were played again."""
    return final_hand(throw) is not None and not throw.repeated


def response_time(throw: RoundRow) -> float | None:
    """Return the throw's response time, or None if the hand came before the last beat.

    Schema 1 stored a negative time for such a hand.
    """
    return None if (throw.response_seconds or 0) < 0 else throw.response_seconds


def observed_share(block: BlockRow, measure: str) -> float | None:
    """Return the share of the interaction in which the measure was observed. Schema 1 did not keep it."""
    observed: float | None = getattr(block, OBSERVED_TIME[measure])
    return None if observed is None or not block.seconds else min(1.0, observed / block.seconds)


class Rating(NamedTuple):
    """An answer or a score. `kind` is the question's, "score" or "check".

    An answer is not `current` if an amendment has since removed its question or changed its scale.
    """

    block: BlockRow
    trial: TrialRow | None
    questionnaire: str
    name: str
    kind: str
    value: float | None
    current: bool = True
    answer: AnswerRow | None = None

    @property
    def condition(self) -> str | None:
        return self.trial.condition if self.trial else self.block.condition

    @property
    def text(self) -> str | None:
        return self.answer.text if self.answer else None

    @property
    def passed(self) -> bool | None:
        return self.value == self.trial.expected if self.trial and self.kind == "check" else None


class Dataset:
    """A study's data, read at one moment and scored, with the rules for what counts.

    `design` is the study as it was last run. With `first`, participants enrolled after that many are left out.

    The interactions' samples are many, so they are read only for a `series`.
    """

    def __init__(self, store: Store, plan: AnalysisSettings, first: int | None = None, *, series: bool = False) -> None:
        self.kind, self.plan = store.kind, plan
        # A reading transaction gives one moment's data without holding up a session that is running.
        store.query("BEGIN")
        try:
            self.design = store.design()
            self.versions = {row.id: row for row in store.rows(DesignRow)}
            self.participants = {row.id: row for row in store.rows(ParticipantRow)[:first]}
            self.blocks = {row.id: row for row in store.rows(BlockRow) if row.participant in self.participants}
            self.rounds = [row for row in store.rows(RoundRow) if row.block in self.blocks]
            self.results = [row for row in store.rows(ResultRow) if row.block in self.blocks]
            self.replies = [row for row in store.rows(ReplyRow) if row.block in self.blocks]
            self._trials = {row.id: row for row in store.rows(TrialRow)}
            self._answers = [row for row in store.rows(AnswerRow) if row.block in self.blocks]
            self.events = [
                row for row in store.rows(EventRow) if row.participant is None or row.participant in self.participants
            ]
            self.samples_of = grouped(store.rows(SampleRow) if series else [], lambda sample: sample.block)
        finally:
            store.query("COMMIT")
        if not self.participants:
            raise InputError(f"{store.path}: nobody has taken part yet; rehearse with `realact study simulate`.")
        self.designs = {
            number: Design.from_table(json.loads(row.design)["design"], str(store.path))
            for number, row in self.versions.items()
        }
        self.blocks_of = grouped(self.blocks.values(), lambda block: block.participant)
        self.rounds_of = grouped(self.rounds, lambda throw: throw.block)
        self._results_of = grouped(self.results, lambda result: result.block)
        self._replies_of = grouped(self.replies, lambda reply: reply.block)
        self.failures_of: defaultdict[int | None, set[str]] = defaultdict(set)
        for event in (event for event in self.events if event.event == "not_working"):
            self.failures_of[event.block].add(event.detail)
        self.ratings = list(self._ratings())
        self.checks_of = grouped(
            (each for each in self.ratings if each.kind == "check" and _is_final(each.block)),
            lambda each: each.block.participant,
        )
        self.exclusions = {name: why for name, row in self.participants.items() if (why := self._why_excluded(row))}

    @cached_property
    def included(self) -> list[ParticipantRow]:
        return [row for name, row in self.participants.items() if name not in self.exclusions]

    @cached_property
    def counted_blocks(self) -> list[BlockRow]:
        return [block for block in self.blocks.values() if self.counts(block)]

    @cached_property
    def counted_ratings(self) -> defaultdict[tuple[str, str], list[Rating]]:
        """The ratings that count, keyed by the block's name and the question's or score's."""
        counted = (each for each in self.ratings if each.current and self.counts(each.block))
        return grouped(counted, lambda each: (each.block.name, each.name))

    def counts(self, block: BlockRow) -> bool:
        return _is_final(block) and block.participant not in self.exclusions

    def levels(self, condition: str | None, version: int) -> dict[str, str]:
        known = self.designs[version].conditions.get(condition or "")
        return known.levels if known else {}

    def group_levels(self, participant: ParticipantRow) -> dict[str, str]:
        """Return the participant's levels of the factors that vary between participants."""
        levels = self.levels(participant.order[0], participant.design)
        between = self.designs[participant.design].factors_that_vary("between")
        return {factor.name: levels[factor.name] for factor in between}

    def measure(self, block: BlockRow, name: str) -> float | None:
        """Return a block's measure, or None if it cannot be trusted."""
        if name == "response_seconds":
            return mean_of(response_time(throw) for throw in self.rounds_of[block.id] if stands(throw))
        if name == "answer_seconds":
            return mean_of(reply.latency for reply in self._replies_of[block.id] if not reply.companion)
        if name == POINTS:
            return sum(each.visitor_points for each in results) if (results := self._results_of[block.id]) else None
        if name in OBSERVED_TIME and not self.was_observed(block, name):
            return None
        value: float | None = getattr(block, name)
        return value

    def was_observed(self, block: BlockRow, measure: str) -> bool:
        """Return whether enough was observed. If the observed time is unknown, any part's failure means no.

        It is not known in schema 1, or for smiles that came as cues with no face behind them.
        """
        if getattr(block, measure) is None:
            return False
        share = observed_share(block, measure)
        return (
            not self.failures_of[block.id]
            if share is None or (measure, share) == ("visitor_smiles", 0)
            else share >= self.plan.min_observed
        )

    def interactions_without_samples(self) -> int:
        return sum(block.seconds is not None and not self.samples_of[block.id] for block in self.blocks.values())

    def failed_checks(self, participant: str) -> int:
        return sum(not check.passed for check in self.checks_of[participant])

    def was_resumed(self, participant: str) -> bool:
        return any(block.resumed for block in self.blocks_of[participant])

    def _why_excluded(self, participant: ParticipantRow) -> str | None:
        plan, note = self.plan, f": {participant.note}" if participant.note else ""
        if participant.id in plan.exclude:
            return f"excluded by the analysis plan: {plan.exclude[participant.id]}"
        if participant.status == "excluded":
            return f"excluded by the experimenter{note}"
        if participant.status != "complete" and plan.unfinished == "exclude":
            return f"dropped out{note}" if participant.status == "dropped" else "has not finished"
        if not any(map(_is_final, self.blocks_of[participant.id])):
            return "finished no block"
        if self.failed_checks(participant.id) > plan.allowed_failed_checks:
            return "failed attention checks"
        if plan.resumed == "exclude" and self.was_resumed(participant.id):
            return "resumed after a break-off"
        latest = max(self.designs)
        if any(self.levels(name, participant.design) != self.levels(name, latest) for name in participant.order):
            return "was given conditions that an amendment has since removed"
        return None

    def _ratings(self) -> Iterator[Rating]:
        """Yield each page's answers, then its scores. A score is missing unless all of its questions were answered."""
        keys = {
            name: {score: page.items_of(score) for score in page.scores}
            for name, page in self.design.questionnaires.items()
        }
        pages = grouped(self._answers, lambda answer: (answer.block, answer.trial, answer.questionnaire))
        for (block_id, trial_id, questionnaire), answers in pages.items():
            block, trial = self.blocks[block_id], self._trials.get(trial_id or 0)
            values = {}
            for answer in answers:
                asked = self.designs[block.design].questions.get(answer.question)
                current = asked is None or _same_scale(asked, self.design.questions.get(answer.question))
                if current and answer.value is not None:
                    values[answer.question] = answer.value
                kind = asked.kind if asked else "check"
                yield Rating(block, trial, questionnaire, answer.question, kind, answer.value, current, answer)
            for score, items in keys.get(questionnaire, {}).items():
                scored = [item.score(values[item.question.name]) for item in items if item.question.name in values]
                value = fmean(scored) if len(scored) == len(items) else None
                yield Rating(block, trial, questionnaire, score, "score", value)


def _is_final(block: BlockRow) -> bool:
    return block.status == "complete" and not block.practice


def _same_scale(then: Question, now: Question | None) -> bool:
    return now is not None and (then.kind, then.points) == (now.kind, now.points)
