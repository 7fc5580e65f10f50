"""Adds a Style's Effort to each gesture on a rig, except where the gesture must be exact."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from realact.messages.style import Style
from realact.motion.definitions import ArmKey, GestureDefinition
from realact.motion.laban.gestures import GestureEffort
from realact.motion.pointing import Pointer
from realact.motion.rig import Rig
from realact.motion.stances import resting_arm
from realact.motion.tracks import Movement, Signal, Span, Track, held, on_demand

_STROKES = slice(2, 5)
_HANDS_MEET = 0.08
"""Two wrists this near the midline are at each other."""
_AT_THE_BODY = 0.16, 0.21
"""A wrist that is less far out and less far forward than these is at the trunk or the face."""
_EXACT_KINDS = ("game", "deictic", "reflex")
_WITHOUT_ARMS = 0.5
"""The share of Effort for a gesture that may be running beside an arm's."""


class EffortScheduler:
    """Adds the Effort tracks of gestures and pointing to a rig."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig

    def on_gesture(
        self, gesture: GestureDefinition, arms: Mapping[int, Track], sync: Sequence[float], style: Style
    ) -> Movement:
        if not any((*style.effort, *style.shape)) or gesture.kind == "twitch":
            return Movement()
        if not arms:
            effort = GestureEffort(style, Span.of_gesture(sync).at_least(0.35), ())
            return self._on_body(effort, None, _WITHOUT_ARMS)
        # Both arms have the same start, and the one with further to go sets the pace.
        span = firm = max((track.span for track in arms.values()), key=lambda each: each.end)
        if gesture.kind == "game":
            # A throw takes over a fist that is already up, so it has no way up to colour.
            firm = replace(span, start=span.start - 1.0, full=span.start)
        effort, exact = GestureEffort(style, span, sync[_STROKES]), gesture.kind in _EXACT_KINDS
        touches = any(_touches(key, two_armed=len(arms) > 1) for keys in gesture.arm_keys() for key in keys)
        movement = self._on_body(effort, firm if exact else None, 1.0)
        for side, track in arms.items():
            movement += self._on_arm(
                effort, side, style, track.signal, firm if exact or touches else None, gesture.widest
            )
        return movement

    def on_pointing(self, span: Span, pointers: Mapping[int, Pointer], style: Style) -> Movement:
        """Add Effort to pointing. The arm aims from wherever the chest is, so the torso is free to move."""
        if not any(style.effort):
            return Movement()
        effort = GestureEffort(style, span, ())
        arms = (
            self._on_arm(effort, side, style, held(np.array(each.ahead)), span, 1.0) for side, each in pointers.items()
        )
        return sum(arms, self._on_body(effort, None, 1.0))

    def _on_arm(
        self, effort: GestureEffort, side: int, style: Style, signal: Signal, firm: Span | None, widest: float
    ) -> Movement:
        body = self._rig.body
        curve = on_demand(lambda: effort.arm(body, side, resting_arm(body, side, style), signal, firm, widest))
        return self._rig.arms[side].effort.add(Track(effort.span, curve))

    def _on_body(self, effort: GestureEffort, firm: Span | None, share: float) -> Movement:
        return self._rig.accents.add(Track(effort.span, on_demand(partial(effort.body, firm, share))))


def _touches(key: ArmKey, two_armed: bool) -> bool:
    if not key.wrist:
        return True
    out, _, forward = key.wrist
    return (two_armed and out < _HANDS_MEET) or (out < _AT_THE_BODY[0] and forward < _AT_THE_BODY[1])
