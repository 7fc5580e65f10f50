"""Adds Effort, variation and the whole body's synergy to each gesture on a rig.

They are summed when the gesture is first needed, so a frame pays for one curve on the body and one on each arm in use.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from functools import partial
from math import ceil

import numpy as np

from realact.messages.style import Style
from realact.motion.algebra import add, scale, subtract
from realact.motion.definitions import ArmKey, GestureDefinition
from realact.motion.gaze import to_floor_frame
from realact.motion.laban.gestures import GestureEffort, key_count
from realact.motion.pointing import Pointer, in_front
from realact.motion.pose import Floats
from realact.motion.rig import Rig
from realact.motion.stances import resting_arm
from realact.motion.synergy import HANDOVER, SETTLING, Occasion, Synergy
from realact.motion.targets import Target
from realact.motion.timing import STROKE
from realact.motion.torso import STILL, pose_body
from realact.motion.tracks import Curve, Layer, Movement, Signal, Span, Track, held, on_demand
from realact.motion.variation import Variant

Prepare = Callable[[], Floats]

_STROKES = slice(2, 5)
_HANDS_MEET = 0.08
"""Two wrists this near the midline are at each other."""
_AT_THE_BODY = 0.16, 0.21
"""A wrist that is less far out and less far forward than these is at the trunk or the face."""
_EXACT_KINDS = ("game", "deictic", "reflex")
_WITHOUT_ARMS = 0.5
"""The share of Effort for a gesture that may be running beside an arm's."""
_JOINING_IN = {"beat": 0.45, "self_adaptor": 0.4, "posture_shift": 0.4, "idle": 0.4, "twitch": 0.0, "reflex": 0.0}
"""Beats and fidgets come many in a row, and a body that went all the way with each would rock."""
_LEGS_IN_A_WALK = 0.2
_ARM_HANDOVER = 0.35
"""Seconds in which an arm is rid of what was added, so that the next gesture finds it where it should be."""


class Additions:
    """Adds the tracks that colour gestures and pointing to a rig. `is_up` says that the arms are raised already."""

    def __init__(self, rig: Rig) -> None:
        self._rig = rig

    def on_gesture(
        self,
        gesture: GestureDefinition,
        arms: Mapping[int, Track],
        sync: Sequence[float],
        style: Style,
        variant: Variant,
        mirrored: bool,
        is_up: bool,
    ) -> Movement:
        effortful = any((*style.effort, *style.shape)) and gesture.kind != "twitch"
        if not arms:
            span = Span.of_gesture(sync).at_least(0.35)
            body = partial(GestureEffort(style, span, ()).body, None, _WITHOUT_ARMS)
            return _add(self._rig.added, span, body) if effortful else Movement()
        # Both arms have the same start, and the one with further to go sets the pace.
        span = firm = max((track.span for track in arms.values()), key=lambda each: each.end)
        if gesture.kind == "game":
            # A throw takes over a fist that is already up, so it has no way up to colour.
            firm = replace(span, start=span.start - 1.0, full=span.start)
        exact = gesture.kind in _EXACT_KINDS
        touches = any(_touches(key, two_armed=len(arms) > 1) for keys in gesture.arm_keys() for key in keys)
        own = pose_body(gesture.body, mirrored).mean(0) if gesture.body else STILL
        share = gesture.joining_in * _JOINING_IN.get(gesture.kind, 1.0)
        occasion = Occasion(share, self._legs(span), own, is_up, touches, exact, gesture.widest)
        effort = GestureEffort(style, span, sync[_STROKES]) if effortful else None
        synergy = Synergy(self._rig.body, arms, span, _times(span), occasion, style, variant)
        movement = self._on_body(span, synergy, effort, firm if exact else None)
        for side, track in arms.items():
            on_arm = self._arm_effort(effort, side, style, track.signal, firm if exact or touches else None, occasion)
            movement += _add(
                self._rig.arms[side].added,
                span,
                partial(synergy.arm, side, sync[STROKE]),
                on_arm,
                handover=_ARM_HANDOVER,
            )
        return movement

    def on_pointing(
        self, target: Target, span: Span, pointers: Mapping[int, Pointer], style: Style, variant: Variant, is_up: bool
    ) -> Movement:
        """Add to pointing. The arm aims from wherever the chest is, so the torso is free to move."""
        rig = self._rig
        x, y, z = to_floor_frame(rig.targets.position(target), rig.gait.floor(span.start))
        arms = {}
        for side, pointer in pointers.items():
            way = in_front(subtract((-x if side else x, y, z), rig.body.shoulder))
            wrist = add(rig.body.shoulder, scale(way, rig.body.reach))
            arms[side] = Track(span, held(np.array([*wrist, *pointer.ahead[3:]])))
        occasion = Occasion(1.0, self._legs(span), STILL, is_up, firm=True, exact=True, widest=1.0)
        effort = GestureEffort(style, span, ()) if any(style.effort) else None
        synergy = Synergy(rig.body, arms, span, _times(span), occasion, style, variant)
        movement = self._on_body(span, synergy, effort, None)
        for side, pointer in pointers.items():
            on_arm = self._arm_effort(effort, side, style, held(np.array(pointer.ahead)), span, occasion)
            movement += _add(
                rig.arms[side].added, span, partial(synergy.arm, side, span.full + 0.15), on_arm, handover=_ARM_HANDOVER
            )
        return movement

    def _legs(self, span: Span) -> float:
        """Return the legs' share in a gesture."""
        gait = self._rig.gait
        walks = gait.floor(span.start) != gait.floor(span.release)
        return _LEGS_IN_A_WALK if walks else 1.0

    def _on_body(self, span: Span, synergy: Synergy, effort: GestureEffort | None, firm: Span | None) -> Movement:
        return _add(self._rig.added, span, synergy.body, partial(effort.body, firm, 1.0) if effort else None)

    def _arm_effort(
        self, effort: GestureEffort | None, side: int, style: Style, signal: Signal, firm: Span | None, at: Occasion
    ) -> Prepare | None:
        if effort is None:
            return None
        body = self._rig.body
        return lambda: effort.arm(body, side, resting_arm(body, side, style), signal, firm, at.widest)


def _times(span: Span) -> Floats:
    """Return the times of a gesture's Effort keys, carried on until the body has settled."""
    count = key_count(span)
    step = (span.end - span.start) / (count - 1)
    return span.start + step * np.arange(count + ceil(SETTLING / step))


def _add(layer: Layer, span: Span, *parts: Prepare | None, handover: float = HANDOVER) -> Movement:
    """Add a track that plays the sum of the parts. Each is (channels, keys), and a smaller one is padded with zeros."""

    def prepare() -> Curve:
        times, arrays = _times(span), [part() for part in parts if part]
        keys = np.zeros((len(times), len(arrays[0])))
        for array in arrays:
            keys[: array.shape[1], : len(array)] += array.T
        keys[-1] = 0.0
        return Curve(times.tolist(), keys)

    end = span.end + SETTLING
    return layer.add(Track(Span(span.start, span.start + 0.05, end - handover, end), on_demand(prepare)))


def _touches(key: ArmKey, two_armed: bool) -> bool:
    if not key.wrist:
        return True
    out, _, forward = key.wrist
    return (two_armed and out < _HANDS_MEET) or (out < _AT_THE_BODY[0] and forward < _AT_THE_BODY[1])
