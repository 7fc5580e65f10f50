"""Builds the screens that the participant's page is sent. None names a condition, a factor or a clip's file."""

from dataclasses import dataclass, field, replace
from typing import Literal

from realact.study.live.procedure import Procedure
from realact.study.live.session import Session
from realact.study.questions import Question
from realact.study.rows import AnswerRow, BlockRow


@dataclass(frozen=True, slots=True)
class ParticipantScreen:
    """The content of the participant's page.

    `stage` is true while the character is on show. `answers` are those that are safely stored.
    """

    page: str
    kind: Literal["notice", "consent", "text", "questions"]
    title: str
    text: str
    progress: str = ""
    button: str = ""
    video_consent: str = ""
    questions: tuple[Question, ...] = ()
    answers: dict[str, float | str | None] = field(default_factory=dict)
    drafts: dict[str, str] = field(default_factory=dict)
    clips: tuple[str, ...] = ()
    watched: bool = True
    stage: bool = False
    type: Literal["screen"] = "screen"


def clip_address(page: str, clip: int) -> str:
    return f"/participant/clip/{page}/{clip}"


def screen(procedure: Procedure) -> ParticipantScreen:
    wording, session = procedure.study.design.wording, procedure.session
    if session is None:
        return _interlude(procedure)
    if procedure.paused:
        return ParticipantScreen("paused", "notice", wording.paused_title, wording.paused)
    progress = _filled(wording.progress, part=session.planned.position, parts=len(session.plan))
    if session.stop.kind == "interaction":
        on_show = procedure.interaction is not None
        return ParticipantScreen(
            procedure.page, "notice", wording.interacting_title, wording.interacting, progress, stage=on_show
        )
    return replace(_stop(session, procedure.page), progress=progress)


def _stop(session: Session, page: str) -> ParticipantScreen:
    design, stop = session.study.design, session.stop
    title = stop.title or design.title
    if stop.kind == "text":
        begins = session.planned.block.kind != "page"
        return ParticipantScreen(
            page, "text", title, stop.text, button=design.wording.begin if begins else design.wording.next
        )
    return ParticipantScreen(
        page,
        "questions",
        _filled(design.wording.clip_title, trial=stop.trial.number, trials=stop.trials) if stop.trial else title,
        stop.text,
        button=design.wording.next,
        questions=tuple(stop.questions.values()),
        answers={name: _as_given(row) for name, row in session.answers.items()},
        drafts=dict(session.drafts),
        clips=tuple(clip_address(page, clip) for clip in range(len(stop.trial.clips))) if stop.trial else (),
        watched=not session.unwatched,
    )


def _interlude(procedure: Procedure) -> ParticipantScreen:
    design, page = procedure.study.design, procedure.page
    wording = design.wording
    match procedure.interlude:
        case "consent":
            video = design.consent.video if procedure.offers_video else ""
            return ParticipantScreen(
                page, "consent", wording.consent_title, design.consent.text, design.title, "", video
            )
        case "debrief":
            rigged = procedure.store.rows(BlockRow, participant=procedure.latest, policy="fixed")
            code = _filled(wording.your_code, participant=procedure.latest)
            paragraphs = design.debrief, wording.fixed_outcomes if rigged else "", code
            return ParticipantScreen(page, "notice", wording.debrief_title, "\n\n".join(filter(None, paragraphs)))
        case "declined":
            return ParticipantScreen(page, "notice", design.title, wording.declined)
        case "welcome":
            return ParticipantScreen(page, "notice", design.title, wording.welcome)


def _as_given(answer: AnswerRow) -> float | str | None:
    return answer.text if answer.value is None else answer.value


def _filled(text: str, **values: object) -> str:
    for name, value in values.items():
        text = text.replace(f"{{{name}}}", str(value))
    return text
