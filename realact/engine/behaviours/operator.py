"""Turns an operator's own BML into an ordinary request."""

from typing import get_args

from realact.bml import document as bml
from realact.bml.feedback import CUSTOM_ATTRIBUTE_NOT_SUPPORTED, IMPOSSIBLE_TO_SCHEDULE, BmlWarning, as_input
from realact.bml.reader import read_block
from realact.bml.timing import estimate
from realact.bml.vocabulary import find_gesture
from realact.engine.behaviours import speaker
from realact.engine.behaviours.actor import Actor
from realact.engine.behaviours.gestures import parts_and_mode
from realact.engine.behaviours.request import Part, Request
from realact.messages.inputs import Feedback, Perform, Receipt
from realact.messages.style import BodyPart, Catalogue

PATIENCE_SECONDS = 10.0


def perform(actor: Actor, order: Perform) -> list[Feedback | Receipt]:
    """Queue the block behind any throw or wave, ahead of the rest. Return its warnings, and a receipt if asked.

    A REPLACE block waits for nothing, and stops speech and the operator's earlier blocks. If it is empty, it stops
    every gesture.
    """
    reading = read_block(order.xml)
    block, warnings, queued = reading.block, list(reading.warnings), None
    if block and (block.commands or block.interrupts or block.after or block.preplan or block.activates):
        remedy = 'the scheduler orders these blocks; use composition="REPLACE" to take over at once.'
        warnings.append(BmlWarning(block.id, CUSTOM_ATTRIBUTE_NOT_SUPPORTED, remedy))
    if block and (block.behaviours or (block.composition == "REPLACE" and not warnings)):
        timing = estimate(block, actor.catalogue)
        warnings += timing.warnings
        queued = _queue(actor, block, timing.duration)
    elif block and not warnings:
        reason = 'it has no behaviours. To stop what is playing, give it composition="REPLACE".'
        warnings.append(BmlWarning(block.id, IMPOSSIBLE_TO_SCHEDULE, reason))
    told = [feedback for warning in warnings if (feedback := as_input(warning, "engine", actor.now))]
    return [*told, Receipt(order.tag, queued, tuple(told))] if order.tag else [*told]


def _queue(actor: Actor, block: bml.Block, seconds: float) -> str:
    """Submit the block, and give the id under which it will be sent."""
    parts = tuple(dict.fromkeys(part for each in block.behaviours for part in _parts(each, actor.catalogue)))
    request = Request("high", "operator", block.behaviours, parts, seconds, PATIENCE_SECONDS, stoppable=True)
    request.constraints = block.constraints
    request.urgent = request.stops = block.composition == "REPLACE"
    if not block.behaviours:
        request.parts = get_args(BodyPart)
    if request.stops:
        actor.speaker.hush("operator", actor.state.scheduler.lines(besides="operator"))
    if any(isinstance(each, bml.Speech) for each in block.behaviours):
        # A line may have a long queue of others before it.
        request.patience = speaker.PATIENCE_SECONDS
        actor.speaker.submit(request)
    else:
        actor.submit(request)
    if "gaze" in parts:
        actor.attend("gaze", seconds, "operator")
        actor.state.gaze.come_back_after(actor.now, seconds)
    return actor.state.scheduler.last_id


def _parts(behaviour: bml.Behaviour, catalogue: Catalogue) -> tuple[Part, ...]:
    match behaviour:
        case bml.Gesture():
            lexeme, mode = find_gesture(behaviour.lexeme, behaviour.mode, catalogue)
            return parts_and_mode(catalogue[lexeme], mode or "RIGHT_HAND")[0] if lexeme in catalogue else ()
        case bml.Pointing():
            return "left_arm", "right_arm"
        case bml.Posture(shift=False):
            return "left_arm", "right_arm", "torso", "legs"
        case bml.Gaze() | bml.HeadDirectionShift():
            return ("gaze",)
        case bml.Head():
            return ("head",)
        case bml.Locomotion():
            return ("legs",)
    return ()
