"""Picks what the pages show from each engine step, and broadcasts it to them."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Literal

from realact.bml.document import SyncRef
from realact.bml.sent import SentBlock
from realact.messages.inputs import Feedback, Language, Receipt, Status
from realact.messages.outputs import Decision, Display, Emotion, Output, Phase, Priority, Result, Traits
from realact.messages.questions import Answer, Question
from realact.messages.reflex import Reflex
from realact.messages.sensing import Body, Cue, Frame, Interest
from realact.messages.world import World
from realact.runtime.ports import Step
from realact.sensors.settings import SensorSettings
from realact.site.statuses import Statuses
from realact.web.broadcast import Broadcast
from realact.web.health import HealthMeter

SHOWN_XML_LENGTH = 4000

STAGE_NEWS = frozenset(
    {"display", "phase", "personality", "world", "sight", "figure", "caption", "reflex", "question", "language"}
)
CONSOLE_NEWS = frozenset(
    {"display", "phase", "personality", "world", "health"}
    | {"emotion", "cue", "round", "result", "decision", "block", "feedback", "receipt", "reflex", "question", "answer"}
)


@dataclass(frozen=True, slots=True)
class SeenPartner:
    """The partner as one sensor saw them. The self-view is drawn from this, so no video reaches a page."""

    body: Body
    type: Literal["figure"] = "figure"


@dataclass(frozen=True, slots=True)
class Caption:
    """A message with the caption that the stage shows, or "" for none."""

    text: str
    type: Literal["caption"] = "caption"


@dataclass(frozen=True, slots=True)
class ShownBlock:
    """A message that gives the console a summary of a BML block that was sent.

    `latency` is the time since the event that caused it, and `seconds` its length as far as it states one.

    `xml` is left empty if it is very long, as the history would hold too much.
    """

    id: str
    priority: Priority
    source: str
    latency: float
    seconds: float
    xml: str
    type: Literal["block"] = "block"


class StepPublisher:
    """Publishes the engine's steps, the captions and the parts' health to the pages."""

    def __init__(self, sensors: Iterable[SensorSettings]) -> None:
        self.broadcaster = Broadcast()
        self.monitor = HealthMeter(sensors)
        self._partner_tracks: tuple[tuple[str, int], ...] = ()
        self._caption = ""
        self.broadcaster.publish_update(0.0, Caption(""))  # A page that was open before may still show one.
        self._show_question(0.0, Question())
        self.start_from(Statuses())

    def start_from(self, statuses: Statuses) -> None:
        """Take over what was known of the parts before the first step that is reported."""
        self.monitor.start_from(statuses)
        self.broadcaster.publish_update(0.0, self.monitor.sight())

    def report(self, step: Step) -> None:
        for output in step.outputs:
            self._report_output(step.t, output)
        for message in step.inputs:
            if isinstance(message, Frame):
                self._report_frame(step.t, message)

    def report_caption(self, now: float, caption_at: Callable[[float], str]) -> None:
        if (text := caption_at(now)) != self._caption:
            self._caption = text
            self.broadcaster.publish_update(now, Caption(text))

    def report_health(self, now: float) -> None:
        self.broadcaster.publish_update(now, self.monitor.health(now))

    def _report_output(self, t: float, output: Output) -> None:
        # In a study, the phase may be a new engine's, and the last one's question never ended.
        if isinstance(output, Phase) and self._question.id and self._question.source == "scenario":
            self._show_question(t, Question())
        match output:
            case Question():
                self._show_question(t, output)
            case Answer():
                self.broadcaster.publish_update(t, output, keep=True)
                if output.question == self._question.id:
                    self._show_question(t, Question())
            case Display() | Language() | Traits() | World() | Reflex():
                self.broadcaster.publish_update(t, output)
            case Phase() | Emotion() | Cue() | Result() | Decision() | Receipt():
                self.broadcaster.publish_update(t, output, keep=True)
            case SentBlock():
                self.broadcaster.publish_update(t, _shown(output, t), keep=True)
            case Feedback() if output.warning or _ends_block(output):
                self.broadcaster.publish_update(t, output, keep=True)
            case Status():
                self.monitor.note_status(output)
                self.broadcaster.publish_update(t, self.monitor.sight())
            case Interest(partner=tracks):
                self._partner_tracks = tracks

    def _show_question(self, t: float, question: Question) -> None:
        """Publish the open question. One without an id says that there is none."""
        self._question = question
        self.broadcaster.publish_update(t, question)

    def _report_frame(self, t: float, frame: Frame) -> None:
        self.monitor.note_frame(frame.sensor, t, t - frame.time)
        for body in frame.bodies:
            if body.position and (frame.sensor, body.track) in self._partner_tracks:
                self.broadcaster.publish_update(t, SeenPartner(body))


def _shown(sent: SentBlock, t: float) -> ShownBlock:
    times = (time for behaviour in sent.block.behaviours for time in behaviour.sync.values())
    seconds = max((time for time in times if not isinstance(time, SyncRef)), default=0.0)
    xml = sent.xml if len(sent.xml) <= SHOWN_XML_LENGTH else ""
    return ShownBlock(sent.block.id, sent.priority, sent.source, t - sent.cause, seconds, xml)


def _ends_block(feedback: Feedback) -> bool:
    return feedback.id.partition(":")[2] == "end"
