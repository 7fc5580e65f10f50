"""Builds requests for single gestures, timed from the catalogue and the character's Style."""

from collections.abc import Sequence

from realact.bml.document import Gesture, Head, Mode, Time
from realact.character.expressivity_scales import sync_times
from realact.engine.behaviours.request import Part, Request, Situation
from realact.messages.outputs import Priority
from realact.messages.style import GESTURE_SYNCS, GestureInfo, Style


def gesture(
    info: GestureInfo,
    style: Style,
    priority: Priority,
    source: str,
    hand: Mode = "RIGHT_HAND",
    times: Sequence[float] | None = None,
) -> Request:
    """Build the request for a gesture. `hand` applies to one-armed ones, and `times` replaces the sync times."""
    times = times or sync_times(info, style)
    parts, mode = parts_and_mode(info, hand)
    sync: dict[str, Time] = dict(zip(GESTURE_SYNCS, times, strict=True))
    behaviour = Gesture(id="gesture", lexeme=info.lexeme, mode=mode, sync=sync, style=style)
    return Request(priority, source, (behaviour,), parts, times[-1])


def parts_and_mode(info: GestureInfo, hand: Mode) -> tuple[tuple[Part, ...], Mode | None]:
    if "right_arm" not in info.parts:
        return info.parts, "LEFT_HAND" if "left_arm" in info.parts else None
    if "left_arm" in info.parts:
        return info.parts, "BOTH_HANDS"
    if hand == "RIGHT_HAND":
        return info.parts, hand
    kept = [part for part in info.parts if part != "right_arm" or hand == "BOTH_HANDS"]
    return ("left_arm", *kept), hand


def head_movement(situation: Situation, lexeme: str, source: str) -> Request:
    style = situation.style
    seconds = 0.8 / style.speed
    head = Head(id="head", lexeme=lexeme, amount=0.4 * style.extent, sync={"start": 0.0, "end": seconds})
    return Request("mid", source, (head,), ("head",), seconds, patience=1.0)
