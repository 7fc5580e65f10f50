"""Leads one participant through the blocks, page by page. Each change is in the database before it shows."""

import hashlib
import json
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from typing import Literal

from realact.base.dice import Dice
from realact.study.assignment import PlannedBlock, PlannedTrial, plan_blocks, plan_trials
from realact.study.design import Design
from realact.study.questions import Question
from realact.study.rows import INTERACTION_PAGE, AnswerRow, BlockRow, EventRow, ParticipantRow, TrialRow, timestamp
from realact.study.store import Store
from realact.study.study import Study


@dataclass(frozen=True, slots=True)
class SessionPage:
    """One page of a block. `questions` are keyed by their questionnaire's name and their own."""

    kind: Literal["text", "interaction", "questions"]
    title: str = ""
    text: str = ""
    questions: dict[tuple[str, str], Question] = field(default_factory=dict)
    trial: PlannedTrial | None = None
    trials: int = 0


class Session:
    """Leads a participant through their blocks, from the page on which they stopped.

    `answers` and `drafts` belong to the present page; a draft is a text or number that is still being typed.
    With `resumed`, the log says that they came back.
    """

    planned: PlannedBlock
    block: BlockRow
    stop: SessionPage

    def __init__(
        self, study: Study, store: Store, participant: ParticipantRow, version: int, *, resumed: bool = False
    ) -> None:
        self.study, self.store, self.participant, self._version = study, store, participant, version
        self.plan = plan_blocks(study.design, participant.id, participant.order)
        done = {
            (row.name, row.condition) for row in store.rows(BlockRow, participant=participant.id, status="complete")
        }
        self._to_come = deque(
            each for each in self.plan if (each.block.name, each.condition and each.condition.name) not in done
        )
        self._stops: list[SessionPage] = []
        self._trial: int | None = None
        self.answers: dict[str, AnswerRow] = {}
        self.drafts: dict[str, str] = {}
        self.unwatched: set[int] = set()
        self.finished = False
        with store.transaction():
            self._next_block()
            for left in store.rows(BlockRow, participant=participant.id, status="running"):
                if self.finished or left.id != self.block.id:
                    store.update(left, status="interrupted", ended_at=timestamp())
            if resumed and not self.finished:
                self.log("resumed", f"page {self._page + 1}")

    @property
    def page_key(self) -> str:
        """An opaque key for the present page, which stays the same after a restart."""
        return hashlib.sha256(f"{self.block.started_at} {self.block.id} {self._page}".encode()).hexdigest()[:16]

    def answer(self, name: str, given: float | str | None, seconds: float) -> None:
        """Store an answer, replacing any earlier one. Raise ValueError if it answers no open question."""
        position, questionnaire, question = self._open_question(name)
        value, text = question.reply(given)
        with self.store.transaction():
            if (earlier := self.answers.get(name)) is None:
                row = AnswerRow(
                    self.block.id, questionnaire, name, value, text, round(seconds, 3), self._trial, position
                )
                self.answers[name] = self.store.add(row)
            elif (earlier.value, earlier.text) != (value, text):
                self.answers[name] = self.store.update(earlier, value=value, text=text, at=timestamp())
            if self.drafts.pop(name, None) is not None:
                self._store_drafts()

    def keep_draft(self, name: str, text: str) -> None:
        """Store an answer that is still being typed. Raise ValueError if no such question is open."""
        self._open_question(name)
        self.drafts[name] = text
        self._store_drafts()

    def proceed(self) -> None:
        """Go to the next page. Raise ValueError if a required question has no answer."""
        for question in self.stop.questions.values():
            if self.unwatched or not (question.optional or question.name in self.answers):
                raise ValueError(f"'{question.name}' has no answer yet.")
        with self.store.transaction():
            self.block = self.store.update(self.block, page=self._page + 1, drafts=None)
            if self._page < len(self._stops):
                self._open_page()
            else:
                self.store.update(self.block, status="complete", ended_at=timestamp())
                self._next_block()

    def break_off(self) -> None:
        self.store.update(self.block, status="interrupted", ended_at=timestamp())

    def start_again(self, *, flagged: bool = True) -> None:
        """Break off the block and begin another attempt. An unflagged one goes straight to the interaction."""
        with self.store.transaction():
            self.break_off()
            self._add_attempt(resumed=flagged or bool(self.block.resumed), page=0 if flagged else INTERACTION_PAGE)
            self._open_page()

    def log(self, event: str, detail: str = "", t: float | None = None) -> None:
        self.store.add(EventRow(self.participant.id, self.block.id, event, detail, t))

    @property
    def _page(self) -> int:
        return self.block.page or 0

    def _open_question(self, name: str) -> tuple[int, str, Question]:
        for position, ((questionnaire, own_name), question) in enumerate(self.stop.questions.items(), 1):
            if own_name == name and not self.unwatched:
                return position, questionnaire, question
        raise ValueError(f"'{name}' cannot be answered now.")

    def _store_drafts(self) -> None:
        self.block = self.store.update(self.block, drafts=json.dumps(self.drafts) if self.drafts else None)

    def _attempts(self) -> list[BlockRow]:
        name, condition = self.planned.block.name, self.planned.condition
        return self.store.rows(
            BlockRow, participant=self.participant.id, name=name, condition=condition and condition.name
        )

    def _next_block(self) -> None:
        if not self._to_come:
            self.participant = self.store.update(self.participant, status="complete", ended_at=timestamp())
            self.finished = True
            return
        self.planned = self._to_come.popleft()
        self._stops = list(_stops(self.study.design, self.planned, self.participant))
        attempts = self._attempts()
        if attempts and self._can_resume(attempts[-1]):
            self.block = attempts[-1]
        else:
            self._add_attempt(resumed=bool(attempts))
        self._open_page()

    def _can_resume(self, attempt: BlockRow) -> bool:
        """Return whether the attempt is still open, and no amendment has changed its pages since."""
        if attempt.status != "running" or not attempt.can_go_on:
            return False
        then = self.store.design(attempt.design)
        return any(
            list(_stops(then, each, self.participant)) == self._stops
            for each in plan_blocks(then, self.participant.id, self.participant.order)
            if (each.block.name, each.condition) == (self.planned.block.name, self.planned.condition)
        )

    def _add_attempt(self, *, resumed: bool, page: int = 0) -> None:
        """Store a new attempt at the block, with its own seed so that a restarted game cannot be won from memory."""
        row = replace(BlockRow.of(self.participant.id, self.planned, self._version), resumed=resumed, page=page)
        if earlier := len(self._attempts()):
            row = replace(row, seed=int(Dice(f"{row.seed}/attempt/{earlier}").uniform(0, 2**31)))
        self.block = self.store.add(row)

    def _open_page(self) -> None:
        """Open the present page, with the answers and drafts that the database already has."""
        self.stop, self._trial = self._stops[self._page], None
        if trial := self.stop.trial:
            stored = self.store.rows(TrialRow, block=self.block.id, number=trial.number)
            self._trial = (stored[0] if stored else self.store.add(TrialRow.of(self.block.id, trial))).id
        given = self.store.rows(AnswerRow, block=self.block.id, trial=self._trial)
        self.answers = {row.question: row for row in given if (row.questionnaire, row.question) in self.stop.questions}
        self.drafts = json.loads(self.block.drafts or "{}")
        # Nothing can be answered before the clips have ended.
        self.unwatched = set(range(len(trial.clips))) if trial and not (self.answers or self.drafts) else set()


def _stops(design: Design, planned: PlannedBlock, participant: ParticipantRow) -> Iterator[SessionPage]:
    block = planned.block
    pages = {name: design.questionnaires[name] for name in block.questionnaires}
    shown = {name: {(name, each.name): each for each in design.questions_for(participant.id, name)} for name in pages}
    if block.text or block.kind == "interaction":
        yield SessionPage("text", block.title, block.text)
    if block.kind == "interaction":
        yield SessionPage("interaction")
    if block.kind != "videos":
        for name, page in pages.items():
            yield SessionPage("questions", page.title or block.title, page.text, shown[name])
        return
    asked = {key: question for questions in shown.values() for key, question in questions.items()}
    text = "\n\n".join(page.text for page in pages.values() if page.text)
    trials = plan_trials(design, planned, participant.order)
    for trial in trials:
        if check := trial.check and trial.check.question:
            yield SessionPage("questions", "", "", {(check.name, check.name): check}, trial, len(trials))
        else:
            yield SessionPage("questions", "", text, asked, trial, len(trials))
