"""Runs the procedure. It stands in the engine's place in the host, and has an engine only during an interaction.

Between interactions, what the sensors deliver goes nowhere. The pages' actions are taken inside a step, so a
failing disk ends the run with its message instead of being lost in a socket's handler.
"""

import math
import secrets
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from typing import Literal

from realact.engine.scenarios.focus import interest
from realact.engine.scenarios.rps.game import UNSEEN_LIMIT
from realact.messages.inputs import Input, Status
from realact.messages.outputs import Display, Output, Phase, Result
from realact.messages.world import EMPTY_ROOM
from realact.study.live import actions, corrections
from realact.study.live.arrival_detector import ArrivalDetector
from realact.study.live.interaction import Interaction, InteractionSetup
from realact.study.live.session import Session
from realact.study.rows import EventRow, ParticipantRow, RoundRow
from realact.study.store import Store
from realact.study.study import Study

Action = actions.ParticipantAction | actions.ExperimenterAction
Interlude = Literal["welcome", "consent", "declined", "debrief"]

AT_REST: tuple[Output, ...] = (EMPTY_ROOM, interest("room"), Phase("attract"), Display())
UNSEEN_ALERT = f"Paused: {UNSEEN_LIMIT} throws in a row were not seen. Check where the participant holds their hand."


@dataclass(frozen=True, slots=True)
class Milestone:
    """A report that an interaction began or ended."""

    event: Literal["block_start", "block_end"]
    participant: str
    block: str
    condition: str | None
    type: Literal["milestone"] = "milestone"


class Procedure:
    """Leads participants through a study, and takes the experimenter's commands.

    With no `session`, the participant sees the `interlude`. `revision` grows whenever a page should change.

    `page` is a key for what the participant sees, and `latest` is whoever is, or last was, in a session.
    """

    def __init__(
        self, study: Study, store: Store, version: int, laboratory: InteractionSetup, wanted: int | None = None
    ) -> None:
        self.study, self.store, self.wanted = study, store, wanted
        self._version, self._interaction_setup, self._arrivals = (
            version,
            laboratory,
            ArrivalDetector(laboratory.site.config),
        )
        self.offers_video = bool(study.design.consent.video and laboratory.camera)
        self.session: Session | None = None
        self.interaction: Interaction | None = None
        self.latest: str | None = None
        self.paused, self.alert, self.revision = False, "", 0
        self._asked: list[Action] = []
        self._outputs: list[Output] = [*AT_REST]
        self._now = 0.0
        corrections.close_open_blocks(store)
        self.interlude: Interlude = "welcome" if self.unfinished or self.is_full else "consent"
        if debriefed := corrections.open_debrief(store):
            self.interlude, self.latest = "debrief", debriefed
        elif self.unfinished:
            self.latest = self.unfinished[-1].id
        self._renew_page_key()

    @property
    def unfinished(self) -> list[ParticipantRow]:
        return self.store.rows(ParticipantRow, status="active")

    @property
    def is_full(self) -> bool:
        return self.wanted is not None and len(self.store.rows(ParticipantRow, status="complete")) >= self.wanted

    @property
    def awaits_approach(self) -> bool:
        return bool(self.session and self.session.stop.kind == "interaction" and not (self.interaction or self.paused))

    @property
    def repeatable(self) -> RoundRow | None:
        in_game = self.session and self.interaction and self.interaction.in_game
        return corrections.last_counted(self.store, self.session.block) if self.session and in_game else None

    def ask(self, action: Action) -> None:
        """Queue a page's action for the next step. One that makes no sense by then is ignored."""
        self._asked.append(action)

    def next_due(self) -> float:
        return self.interaction.next_due() if self.interaction else math.inf

    def step(self, now: float, inputs: Sequence[Input]) -> list[Output]:
        self._now = now
        asked, self._asked = self._asked, []
        for action in asked:
            if not isinstance(action, actions.OnPage):
                self._obey(action)
            # What was entered just before a pause may arrive just after it.
            elif action.page == self.page and not (self.paused and isinstance(action, actions.Proceed)):
                self._serve(action)
            self.revision += 1
        if self._arrivals.watch(inputs) and self.awaits_approach:
            self._begin_interaction()
        if self.session and self.interaction:
            self._interact(self.session, self.interaction, inputs)
        else:
            self._outputs += [each for each in inputs if isinstance(each, Status)]
        outputs, self._outputs = self._outputs, []
        return outputs

    def close(self) -> None:
        """End the interaction and the debrief, so that the next run does not show that debrief to somebody else."""
        self._end_interaction()
        self._close_debrief()

    def _serve(self, action: actions.ParticipantAction) -> None:
        session = self.session
        with suppress(ValueError):
            match action:
                case actions.GiveConsent(agrees=True) if not session and self.interlude == "consent":
                    with self.store.transaction():
                        filmed = action.video and self.offers_video
                        self._start_session(self.store.enrol(self.study.design, video_consent=filmed))
                case actions.GiveConsent() if not session and self.interlude == "consent":
                    self._show("declined")
                case actions.ReportClip(do="watched") if session and action.clip in session.unwatched:
                    session.unwatched.remove(action.clip)
                    self._open_since, self.alert = self._now, self.alert if session.unwatched else ""
                case actions.ReportClip() if session and action.do == "cannot_play":
                    self._report_unplayable(session, action.clip)
                case actions.Draft() if session:
                    session.keep_draft(action.question, action.text)
                case actions.Answer() if session:
                    session.answer(action.question, action.given, self._now - self._open_since)
                    self._open_since = self._now
                case actions.Proceed() if session and session.stop.kind != "interaction":
                    for question, given in action.answers.items():
                        session.answer(question, given, self._now - self._open_since)
                    self._proceed(session)

    def _obey(self, action: actions.ExperimenterAction) -> None:
        session = self.session
        match action:
            case actions.ControlSession(do="next_participant") if not session and not self.is_full:
                self._show("consent")
            case actions.ControlSession(do="pause") if session and not self.paused:
                self._pause(session)
            case actions.ControlSession(do="go_on") if session and self.paused:
                self._go_on(session)
            case actions.ControlSession(do="start_now") if self.awaits_approach:
                self._begin_interaction()
            case actions.ControlSession(do="restart_block") if session:
                self._restart(session)
            case actions.Recall():
                for participant in self.store.rows(ParticipantRow, id=action.participant):
                    self._recall(participant, action)
            case actions.Remove():
                self._remove(action)
            case actions.Repeat() if self.interaction and (last := self.repeatable) and last.id == action.round:
                corrections.strike(self.store, last)
                self.interaction.command(*(["strike"] if self.paused else ["pause", "strike", "resume"]))
            case actions.Correct():
                for played in self.store.rows(RoundRow, id=action.round):
                    if played.visitor:
                        corrections.correct(self.store, played, action.hand)

    def _interact(self, session: Session, interaction: Interaction, inputs: Sequence[Input]) -> None:
        changes = interaction.meter.partner_changes
        outputs = interaction.step(self._now, inputs)
        self._outputs += outputs
        if interaction.meter.partner_changes > changes:
            self._log(session, "partner_changed")
            self.revision += 1
        for output in outputs:
            if isinstance(output, Result | Phase):
                self.revision += 1
            elif isinstance(output, Status):
                self._log(session, "working" if output.working else "not_working", output.part)
        if interaction.over:
            with self.store.transaction():
                self._end_interaction()
                self._proceed(session)
        elif interaction.unseen_in_a_row >= UNSEEN_LIMIT and not self.paused:
            self._pause(session, UNSEEN_ALERT)

    def _report_unplayable(self, session: Session, number: int) -> None:
        clips = session.stop.trial.clips if session.stop.trial else ()
        if number in range(len(clips)):
            name = self.study.clip_file(clips[number]).name
            alert = f"The participant's browser cannot play {name}. Check the file, then have them press Play again."
            if alert != self.alert:
                self.alert = alert
                self._log(session, "cannot_play", name)

    def _recall(self, participant: ParticipantRow, action: actions.Recall) -> None:
        match action.do, participant.status:
            case "resume", "active" if not self.session:
                self._start_session(participant, resumed=True)
            case "debrief", "complete" | "dropped" | "excluded" if not self.session:
                self._debrief(participant.id)
            case "reinstate", "excluded":
                corrections.reinstate(self.store, participant)

    def _start_session(self, participant: ParticipantRow, *, resumed: bool = False) -> None:
        self._close_debrief()
        self.session = Session(self.study, self.store, participant, self._version, resumed=resumed)
        self.latest, self.paused, self.alert = participant.id, False, ""
        self._follow(self.session)

    def _proceed(self, session: Session) -> None:
        with self.store.transaction():
            session.proceed()
            self.alert = ""
            self._follow(session)

    def _follow(self, session: Session) -> None:
        if session.finished:
            self._debrief(session.participant.id)
        else:
            self._renew_page_key()

    def _pause(self, session: Session, alert: str = "") -> None:
        """Pause the session. An interaction that cannot wait starts again, flagged if it was past the greeting."""
        self._log(session, "paused", alert)
        if self.interaction and self.interaction.can_pause:
            self.interaction.pause()
        elif self.interaction:
            self._restart(session, flagged=not self.interaction.is_greeting)
        self.paused, self.alert = True, alert
        self.revision += 1

    def _go_on(self, session: Session) -> None:
        self._log(session, "went_on")
        self.paused, self.alert, self._open_since = False, "", self._now
        if self.interaction:
            self.interaction.go_on()

    def _restart(self, session: Session, *, flagged: bool = True) -> None:
        self._log(session, "restarted")
        self._end_interaction()
        session.start_again(flagged=flagged)
        self.paused, self.alert = False, ""
        self._renew_page_key()

    def _remove(self, action: actions.Remove) -> None:
        before = "active" if action.do == "drop" else "complete"
        for participant in self.store.rows(ParticipantRow, id=action.participant, status=before):
            seated = self.session and self.session.participant.id == participant.id
            # After a restart they may still be waiting, unless the screen has gone on to somebody else.
            waiting = not self.session and self.interlude == "welcome" and action.do == "drop"
            with self.store.transaction():
                if seated:
                    self._end_interaction()
                corrections.remove(
                    self.store, participant, "dropped" if action.do == "drop" else "excluded", action.reason
                )
                if seated or waiting:
                    self._debrief(participant.id)

    def _begin_interaction(self) -> None:
        if self.session:
            self.interaction = Interaction(self.session, self._interaction_setup, self._now)
            self._announce(self.session, "block_start")
            for part in sorted(self._arrivals.failed):
                self._log(self.session, "not_working", part)

    def _end_interaction(self) -> None:
        interaction, self.interaction = self.interaction, None
        if interaction and self.session:
            interaction.close()
            self._outputs += AT_REST
            self._announce(self.session, "block_end")

    def _announce(self, session: Session, event: Literal["block_start", "block_end"]) -> None:
        self._outputs.append(Milestone(event, session.participant.id, session.block.name, session.block.condition))
        self.revision += 1

    def _log(self, session: Session, event: str, detail: str = "") -> None:
        session.log(event, detail, self.interaction.own_time(self._now) if self.interaction else None)

    def _debrief(self, participant: str) -> None:
        self._show("debrief")
        self.latest = participant
        self.store.add(EventRow(participant, None, "debrief_shown"))

    def _close_debrief(self) -> None:
        if not self.session and self.interlude == "debrief":
            self.store.add(EventRow(self.latest, None, "debrief_closed"))

    def _show(self, interlude: Interlude) -> None:
        self._close_debrief()
        self.session, self.interlude, self.paused, self.alert = None, interlude, False, ""
        self._renew_page_key()

    def _renew_page_key(self) -> None:
        self.page = self.session.page_key if self.session else secrets.token_hex(8)
        self._open_since = self._now
        self.revision += 1
