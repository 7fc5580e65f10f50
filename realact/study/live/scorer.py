"""Stores an interaction's results and events: what the participant was seen to do, and all that the character did."""

from collections.abc import Iterator

from pydantic_core import to_json

from realact.bml import document as bml
from realact.bml.sent import SentBlock
from realact.engine.behaviours import mirroring
from realact.engine.scenarios.rps.outputs import Round
from realact.messages.outputs import Decision, Phase, Result
from realact.messages.questions import Answer, Question
from realact.messages.sensing import Cue
from realact.runtime.ports import Observer, Step
from realact.study.rows import BlockRow, EventRow, ReplyRow, ResultRow, RoundRow
from realact.study.store import Store

CHARACTER_SMILE, CHARACTER_MIRROR = "character_smile", "character_mirror"
# These are one act to an onlooker, however many behaviours they take.
EVENT_OF_SOURCE = {"face.smile": CHARACTER_SMILE, "gaze.blink": "character_blink"}


class Scorer(Observer):
    """An observer that stores each result before a page can show it. Events wait for that, so no reaction does."""

    def __init__(self, store: Store, block: BlockRow) -> None:
        self._store, self._block = store, block
        self._events: list[EventRow] = []
        self._phase, self._questions = "", dict[str, tuple[str, str]]()

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            match output:
                case Phase():
                    self._phase = output.phase
                    self._note("phase", output.phase, step.t)
                case Question():
                    self._questions[output.id] = self._phase, output.text
                case Answer():
                    phase, text = self._questions.pop(output.question)
                    given = output.outcome, output.answer, output.by, output.latency, bool(output.companion)
                    self._commit(ReplyRow(self._block.id, phase, text, *given, step.t))
                case Cue():
                    self._note(output.cue, output.hand or output.answer or "", output.time)
                case SentBlock() if output.source in EVENT_OF_SOURCE:
                    self._note(EVENT_OF_SOURCE[output.source], "", step.t)
                case SentBlock() if output.source.startswith(f"{mirroring.SOURCE}."):
                    self._note(CHARACTER_MIRROR, output.source.partition(".")[2], step.t)
                case SentBlock():
                    for act, what, delay in _acts(output.block):
                        self._note(f"character_{act}", f"{what} ({output.source})".lstrip(), round(step.t + delay, 6))
                case Decision(decision="interrupted"):
                    self._note("character_interrupted", f"({output.source})", step.t)
                case Round():
                    self._commit(self._row(output, step.t))
                case Result():
                    values = to_json(output.values(), inf_nan_mode="null").decode()
                    self._commit(ResultRow(self._block.id, values, output.points().visitor, step.t))

    def close(self, now: float) -> None:
        self._commit()

    def _row(self, played: Round, t: float) -> RoundRow:
        result = played.round, played.character, played.visitor, played.winner, played.confidence
        return RoundRow(self._block.id, *result, played.response_time, t, late=played.late)

    def _note(self, event: str, detail: str, t: float) -> None:
        self._events.append(EventRow(self._block.participant, self._block.id, event, detail, t))

    def _commit(self, *results: RoundRow | ResultRow | ReplyRow) -> None:
        self._store.add_all([*self._events, *results])
        self._events = []


def _acts(block: bml.Block) -> Iterator[tuple[str, str, float]]:
    """Yield each act's name, its particulars and the seconds until it starts. All action units make one expression."""
    if units := [each for each in block.behaviours if isinstance(each, bml.FaceFacs)]:
        yield "face", " ".join(dict.fromkeys(f"AU{each.au}" for each in units)), min(map(_delay, units))
    for each in block.behaviours:
        match each:
            case bml.Head():
                yield each.lexeme.lower(), "", _delay(each)
            case bml.Gesture():
                yield "gesture", each.lexeme, _delay(each)
            case bml.Gaze():
                yield "gaze", " ".join(filter(None, (each.target, each.offset_direction))), _delay(each)
            case bml.HeadDirectionShift():
                yield "head_turn", each.target, _delay(each)
            case bml.Pointing() | bml.Locomotion():
                yield each.kind, each.target, _delay(each)
            case bml.FaceBehaviour():
                yield "face", " ".join(lexeme.lexeme for lexeme in each.lexemes), _delay(each)
            case bml.Posture():
                poses = [each.stance, *(pose.lexeme for pose in each.poses)]
                yield "posture", " ".join(filter(None, poses)), _delay(each)
            case bml.Speech():
                yield "speech", each.text, _delay(each)


def _delay(behaviour: bml.Behaviour) -> float:
    start = behaviour.sync.get("start", 0.0)
    return 0.0 if isinstance(start, bml.SyncRef) else start
