"""The four kinds of BML 1.0 feedback, as data and as XML. Global times are on the realizer's clock."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import assert_never

from realact.bml.document import Block, Speech
from realact.bml.tree import Node, parse
from realact.bml.writer import CORE, EXTENSIONS, Attributes, describe, element, escape
from realact.messages.inputs import Feedback

# BML 1.0's types of warning, in its own mixed spelling.
PARSING_FAILURE = "PARSING_FAILURE"
NO_SUCH_TARGET = "NO_SUCH_TARGET"
IMPOSSIBLE_TO_SCHEDULE = "IMPOSSIBLE_TO_SCHEDULE"
BEHAVIOR_TYPE_NOT_SUPPORTED = "BEHAVIOR_TYPE_NOT_SUPPORTED"
CUSTOM_BEHAVIOUR_NOT_SUPPORTED = "CUSTOM_BEHAVIOUR_NOT_SUPPORTED"
CUSTOM_ATTRIBUTE_NOT_SUPPORTED = "CUSTOM_ATTRIBUTE_NOT_SUPPORTED"
CANNOT_CREATE_BEHAVIOR = "CANNOT_CREATE_BEHAVIOR"


@dataclass(frozen=True, slots=True)
class BlockProgress:
    """Feedback that a block has started or ended. `id` is like b1:start or b1:end."""

    id: str
    global_time: float


@dataclass(frozen=True, slots=True)
class SyncProgress:
    """Feedback that a sync point has passed. `id` is like b1:nod:stroke; `time` is from the block's start."""

    id: str
    time: float
    global_time: float


@dataclass(frozen=True, slots=True)
class BmlWarning:
    """Feedback on a problem with a block or a behaviour. `id` is like b1 or b1:nod."""

    id: str
    type: str
    detail: str


@dataclass(frozen=True, slots=True)
class PredictedBlock:
    """The expected start and end of a block, which are None while unknown."""

    id: str
    global_start: float | None
    global_end: float | None


@dataclass(frozen=True, slots=True)
class PredictedBehaviour:
    """A behaviour's element in a prediction.

    It has an id like b1:nod, and its sync points in seconds from the block's start. `content` is XML, and is not read
    back.
    """

    tag: str
    attributes: Attributes
    content: str = ""


@dataclass(frozen=True, slots=True)
class Prediction:
    """Feedback that gives the expected timing of blocks and their behaviours."""

    blocks: tuple[PredictedBlock, ...]
    behaviours: tuple[PredictedBehaviour, ...] = ()


Report = BlockProgress | SyncProgress | BmlWarning | Prediction


def block_dropped(block: str, part: str) -> BmlWarning:
    return BmlWarning(block, IMPOSSIBLE_TO_SCHEDULE, f"the block is dropped, because '{part}' is required.")


def predict(
    block: Block, solved: Mapping[str, Mapping[str, float]], start: float | None, end: float | None
) -> Prediction:
    """Build the prediction for a block. `solved` has the sync points of each behaviour to be performed."""
    behaviours = []
    for behaviour in block.behaviours:
        if (times := solved.get(behaviour.id)) is None:
            continue
        if isinstance(behaviour, Speech):
            marks = tuple(replace(mark, time=times[mark.id]) for mark in behaviour.marks)
            behaviour, times = replace(behaviour, marks=marks), {"start": times["start"], "end": times["end"]}
        tag, attributes, content = describe(behaviour)
        namespace = {"xmlns:ext": EXTENSIONS} if tag.startswith("ext:") else {}
        name = f"{block.id}:{behaviour.id}"
        behaviours.append(PredictedBehaviour(tag, {**namespace, "id": name, **attributes, **times}, content))
    return Prediction((PredictedBlock(block.id, start, end),), tuple(behaviours))


def write_feedback(report: Report, character: str | None = None) -> str:
    """Write a report as one line of XML."""
    tag, attributes, content = _describe(report)
    return element(tag, {"xmlns": CORE, **attributes, "characterId": character}, content)


def read_feedback(xml: str) -> Report:
    """Parse one feedback message. Raises ValueError if `xml` is not BML feedback."""
    node = parse(xml.strip())
    match node.name:
        case "blockprogress":
            return BlockProgress(node.require("id"), node.number("globalTime") or 0.0)
        case "syncpointprogress":
            time, global_time = node.number("time") or 0.0, node.number("globalTime") or 0.0
            return SyncProgress(node.require("id"), time, global_time)
        case "warningfeedback":
            return BmlWarning(node.get("id") or "", node.get("type") or "UNKNOWN", node.text.strip())
        case "predictionfeedback":
            return _prediction(node)
    raise ValueError(f"<{node.tag:.60}> is not BML feedback.")


def as_input(report: Report, realizer: str, now: float) -> Feedback | None:
    """Convert a report to the engine's input. Return None for a prediction, which the engine does not use."""
    if isinstance(report, Prediction):
        return None
    if isinstance(report, BmlWarning):
        return Feedback(realizer, report.id, now, report.type, report.detail)
    return Feedback(realizer, report.id, now)


def _describe(report: Report) -> tuple[str, Attributes, str]:
    match report:
        case BlockProgress():
            return "blockProgress", {"id": report.id, "globalTime": report.global_time}, ""
        case SyncProgress():
            times = {"time": report.time, "globalTime": report.global_time}
            return "syncPointProgress", {"id": report.id, **times}, ""
        case BmlWarning():
            return "warningFeedback", {"id": report.id, "type": report.type}, escape(report.detail)
        case Prediction():
            parts = [
                element("bml", {"id": each.id, "globalStart": each.global_start, "globalEnd": each.global_end})
                for each in report.blocks
            ]
            parts += [element(each.tag, each.attributes, each.content) for each in report.behaviours]
            return "predictionFeedback", {}, "".join(parts)
    assert_never(report)


def _prediction(node: Node) -> Prediction:
    blocks = [
        PredictedBlock(child.require("id"), child.number("globalStart"), child.number("globalEnd"))
        for child in node.children
        if child.name == "bml"
    ]
    behaviours = [PredictedBehaviour(each.tag, each.written) for each in node.children if each.name != "bml"]
    return Prediction(tuple(blocks), tuple(behaviours))
