"""Chooses body language for an emotion from the gestures' annotations (García-Rojas et al. 2008, Table 1)."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from realact.engine.behaviours.gestures import gesture
from realact.engine.behaviours.request import Part, Request
from realact.messages.outputs import Priority
from realact.messages.style import BodyPart, Catalogue, GestureInfo, Style

ARMS: tuple[BodyPart, ...] = ("left_arm", "right_arm")
# These only hold a part of the body, so they go with whatever the rest does. A cheer would not.
SEGMENT_KINDS = ("expression", "posture_shift")


def expressions(catalogue: Catalogue, emotion: str, taken: Collection[Part]) -> list[GestureInfo]:
    """Choose gestures that show `emotion` with the parts that are not `taken`. A site's own come first.

    The `parts` of a one-armed one are those of whichever arms are free.
    """
    chosen, taken = [], set(taken)
    for info in reversed(list(catalogue.values())):
        if emotion not in info.emotions or info.kind not in SEGMENT_KINDS:
            continue
        if "right_arm" in info.parts and "left_arm" not in info.parts:
            arms = [arm for arm in ARMS if arm not in taken] or ARMS
            info = replace(info, parts=(*arms, *(part for part in info.parts if part not in ARMS)))
        if taken.isdisjoint(info.parts):
            chosen.append(info)
            taken.update(info.parts)
    return chosen


def show(
    segments: Iterable[GestureInfo], style: Style, priority: Priority, source: str, lasting: float | None = None
) -> Request:
    """Request all the segments at once, each at its own pace or all over `lasting` seconds."""
    together = Request(priority, source, ())
    for info in segments:
        times = [time * lasting / info.sync["end"] for time in info.sync.values()] if lasting else None
        one = gesture(info, style, priority, source, times=times)
        together.behaviours += (replace(one.behaviours[0], id=info.lexeme.lower()),)
        together.parts += one.parts
        together.duration = max(together.duration, one.duration)
    return together
