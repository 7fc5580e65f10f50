"""Schedules gestures, pointing and head moves on a rig. They are prepared when a pose first needs them."""

from collections.abc import Sequence
from functools import partial
from itertools import accumulate
from math import dist
from typing import Literal

import numpy as np

from realact.messages.style import Style
from realact.motion.additions import Additions
from realact.motion.algebra import ease
from realact.motion.arm_keys import HEAD_SPOTS, pose_arm
from realact.motion.body_shape import BodyShape
from realact.motion.definitions import ArmKey, FullBodyGesture, GestureDefinition
from realact.motion.expressivity.strokes import FADES_BY_POWER, expressive
from realact.motion.footwork import STEPS_IN, STEPS_OUT
from realact.motion.pointing import Pointer
from realact.motion.rig import Rig
from realact.motion.targets import Target
from realact.motion.timing import STROKE, fit_tempo, min_arm_seconds, min_body_seconds, schedule, warp
from realact.motion.torso import BODY_CHANNELS, body_pose, pose_body
from realact.motion.tracks import Curve, Movement, Signal, Span, Track, held, on_demand
from realact.motion.variation import AS_WRITTEN, Variant, Variation

HandChoice = Literal["left", "right", "both"]

HEAD_MOVES = {
    "NOD": (body_pose(head_down=24, lean=1.5), (1.0, -0.12)),
    "SHAKE": (body_pose(head_turn=26, twist=2), (1.0, -1.0)),
    "TILT": (body_pose(head_tilt=24), (1.0, -0.1)),
}
"""The pose at full amount, and the shares of it that one repetition goes through."""

_HEAD_HELD = body_pose(head_held=1)
_LATENESS = 0.12
"""How much a performance, and one arm against the other, varies in setting off early or late."""
_HURRIED = -0.12
_ROUND_THE_HIP = 0.9
_NARROW, _ROOM_TO_SHIFT = 0.44, 0.075
_ARM_SPEED = 2.35
"""Metres a second that a hand averages, at the very most, on its way up or down."""


class GestureScheduler:
    """Adds the tracks of gestures, pointing and head moves to a rig, and stops those that lose an arm."""

    def __init__(self, rig: Rig, variation: Variation) -> None:
        self._rig, self._variation, self._additions = rig, variation, Additions(rig)
        self._playing: list[tuple[Span, set[int], Movement]] = []

    def play(
        self, gesture: GestureDefinition, sync: Sequence[float], hand: HandChoice | None, style: Style
    ) -> Movement:
        sync, body = list(accumulate(map(float, sync), max)), self._rig.body
        span, variant = Span.of_gesture(sync), self._variation.at(sync[0])
        if style.openness > 0 and _NARROW < gesture.widest < 1.0:
            # An open body shifts its weight further, and its hands must still stay in the picture. A clone
            # that is wider than any personality was asked to be so.
            room = _ROOM_TO_SHIFT * style.openness * ease((1.45 - style.extent) / 0.12)
            gesture = gesture.model_copy(update={"widest": gesture.widest - room})
        if gesture.kind == "game":
            variant = variant._replace(rhythm=0.0, lateness=0.0)
        mirrored = (hand == "left") != gesture.is_left_handed() and gesture.body_parts() != ("legs",)
        tracks, signal, sides = {}, None, _arm_keys(gesture, hand)
        for side, keys in enumerate(sides):
            if keys:
                if signal is None or keys is not sides[0]:
                    curve = partial(arm_curve, body, gesture, keys, style=style, variant=variant)
                    signal = expressive(curve, sync, gesture.kind, style)
                further, detour = _further(gesture, style), _detour_of(body, keys)
                way_up = further * max(_travel(body, key) for key in keys[:2]) + self._detour(side, span.start) + detour
                feasible = _feasible(span, way_up, further * _travel(body, keys[-1]) + detour)
                if (
                    len(keys) > 2
                    and not _is_throw(gesture)
                    and (late := feasible.full - warp(gesture, keys[1:2], sync)[0]) > 0
                ):
                    # The strokes have begun before the arm is up, and their speed adds to its own.
                    full = feasible.full + min(late, 0.15)
                    feasible = Span(span.start, full, max(feasible.release, full + 0.2), feasible.end).at_least(
                        0.1, feasible.end - feasible.release
                    )
                late = _LATENESS * (variant.lateness + all(sides) * (2 * side - 1) * variant.asymmetry)
                # A hurried hand has no time to vary. It sets off at once, so that it need not stop with a jerk.
                late += ease((feasible.full - span.full) / 0.15) * (_HURRIED - late)
                tracks[side] = Track(feasible, signal, lateness=FADES_BY_POWER * style.power + late, detour=detour)
        accent = Movement()
        if isinstance(gesture, FullBodyGesture):
            accent = self._with_legs(gesture, sync, style, mirrored, variant)
        elif gesture.body:
            curve = partial(body_curve, gesture, style=style, mirrored=mirrored, variant=variant)
            signal = expressive(curve, sync, gesture.kind, style)
            least = 0.08 if gesture.kind == "twitch" else 0.35
            accent = self._rig.accents.add(Track(span.at_least(least, 2 * least), signal))
        if any(key.touch in HEAD_SPOTS for keys in gesture.arm_keys() for key in keys):
            accent += self._rig.accents.add(Track(span.at_least(0.5), held(_HEAD_HELD)))
        accent += self._additions.on_gesture(gesture, tracks, sync, style, variant, mirrored, self._is_up(span, tracks))
        return self.take_arms(span, tracks, accent)

    def point(self, target: Target, sync: Sequence[float], sides: Sequence[int], style: Style) -> Movement:
        rig, span = (
            self._rig,
            _feasible(Span.of_gesture(sync), 0.7 + max(self._detour(side, sync[0]) for side in sides), 0.7),
        )
        pointers = {side: Pointer(rig.body, side, style) for side in sides}
        tracks = {side: Track(span, rig.targets.follow(target), pointer) for side, pointer in pointers.items()}
        variant, is_up = self._variation.at(span.start), self._is_up(span, tracks)
        return self.take_arms(span, tracks, self._additions.on_pointing(target, span, pointers, style, variant, is_up))

    def hold(self, gesture: GestureDefinition, span: Span, style: Style, *, left_only: bool = False) -> Movement:
        """Keep the arms as they are at the gesture's stroke."""
        movement, (left, right) = Movement(), gesture.arm_keys()
        for arm, keys in zip(self._rig.arms, (left, () if left_only else right), strict=True):
            signal: Signal = arm.at_rest
            if keys:
                curve = arm_curve(self._rig.body, gesture, keys, gesture.sync, style)
                signal = held(curve(gesture.sync[STROKE]))
            movement += arm.posture.add(Track(span.at_least(0.6), signal, detour=_detour_of(self._rig.body, keys)))
        return movement

    def move_head(self, lexeme: str, start: float, stroke: float, end: float, count: int, amount: float) -> Movement:
        pose, cycle = HEAD_MOVES[lexeme]
        span = Span(start, start, end, end).at_least(0.08, 0.1)

        def prepare() -> Curve:
            # No neck repeats more than about four times a second.
            repeats = max(1, min(count, int((end - start) / 0.24)))
            shares = [0.0, *(share * 0.88**number for number in range(repeats) for share in cycle)]
            shares = [*shares, 0.0] if cycle[-1] < -0.5 else [*shares[:-1], 0.0]
            even = np.linspace(start, end, len(shares))
            peaks = [index for index, share in enumerate(shares) if abs(share) >= 0.5 * 0.88**repeats]
            peak = min(peaks, key=lambda index: abs(even[index] - stroke))
            times = np.interp(even, (start, even[peak], end), (start, stroke, end)).tolist()
            poses = np.outer(shares, min(max(amount, 0.0), 1.0) * pose)
            return schedule(times, poses, [need / 2 for need in min_body_seconds(poses)], stroke, 0.0)

        return self._rig.accents.add(Track(span, on_demand(prepare)))

    def forget(self, before: float) -> None:
        self._playing = [each for each in self._playing if each[0].end > before]

    def take_arms(self, span: Span, tracks: dict[int, Track], movement: Movement) -> Movement:
        """Add arm tracks, and stop entirely any gesture that loses an arm to them: one hand cannot clap."""
        for side, track in tracks.items():
            movement += self._rig.arms[side].gestures.add(track)
        if tracks:
            for earlier, sides, other in self._playing:
                if earlier.start < span.start < earlier.end and sides & tracks.keys():
                    other.stop(span.start)
            self._playing.append((span, set(tracks), movement))
        return movement

    def _with_legs(
        self, gesture: FullBodyGesture, sync: Sequence[float], style: Style, mirrored: bool, variant: Variant
    ) -> Movement:
        curve = partial(_full_body_curve, gesture, style=style, mirrored=mirrored, variant=variant)
        signal, span, count = expressive(curve, sync, gesture.kind, style), Span.of_gesture(sync), len(BODY_CHANNELS)
        span = span.at_least(
            STEPS_IN if any(map(any, gesture.feet[0])) else 0.5, STEPS_OUT if any(map(any, gesture.feet[-1])) else 0.7
        )
        body = self._rig.accents.add(Track(span, lambda time: signal(time)[:count]))
        return body + self._rig.footwork.follow(lambda time: signal(time)[count:], span)

    def _is_up(self, span: Span, tracks: dict[int, Track]) -> bool:
        """Return whether a gesture finds its arms raised by an earlier one."""
        playing = (self._rig.arms[side].gestures.weights(span.start) for side in tracks)
        return all(any(weight > 0.6 and not track.detour for track, weight in each) for each in playing)

    def _detour(self, side: int, time: float) -> float:
        """Return how far a hand must first go round the body, if it sets off at `time`."""
        arm = self._rig.arms[side]
        playing = arm.posture.weights(time) + arm.gestures.weights(time)
        return max((track.detour * min(1.0, 3.0 * weight) for track, weight in playing), default=0.0)


def _arm_keys(gesture: GestureDefinition, hand: HandChoice | None) -> tuple[Sequence[ArmKey], Sequence[ArmKey]]:
    """Return each arm's keys. A one-armed gesture uses both if asked, unless the hands would collide."""
    left, right = gesture.arm_keys(mirrored=hand == "left")
    if hand == "both" and not left and all(key.wrist and key.wrist[0] > 0.1 for key in right):
        return right, right
    return left, right


def _travel(body: BodyShape, key: ArmKey) -> float:
    if key.touch:
        return dist(body.spots[key.touch], body.spots["side"])
    assert key.wrist
    return dist(key.wrist, (0.24, -0.48, 0.04))


def _detour_of(body: BodyShape, keys: Sequence[ArmKey]) -> float:
    behind = keys and keys[-1].touch and body.spots[keys[-1].touch][2] + keys[-1].offset[2] < -0.05
    return _ROUND_THE_HIP if behind else 0.0


def _is_throw(gesture: GestureDefinition) -> bool:
    """Return whether a gesture is a game's quick one, which must be on the beat however far the hand has to go."""
    return gesture.kind == "game" and gesture.sync[STROKE] <= 0.5


def _further(gesture: GestureDefinition, style: Style) -> float:
    """Return how much further than it was written a hand goes in this Style."""
    wide = 0.0 if _is_throw(gesture) else 0.36 * style.openness + 0.15 * abs(style.vertical)
    return float(max(1.0, style.extent**0.5) * max(1.0, 1.0 + wide))


def _feasible(span: Span, way_up: float, way_down: float) -> Span:
    return span.at_least(0.16 + way_up / _ARM_SPEED, 0.25 + way_down / _ARM_SPEED)


def arm_curve(
    body: BodyShape,
    gesture: GestureDefinition,
    keys: Sequence[ArmKey],
    sync: Sequence[float],
    style: Style,
    variant: Variant = AS_WRITTEN,
) -> Curve:
    times, poses = variant.retimed(warp(gesture, keys, sync), sync), pose_arm(body, keys, style, gesture.widest)
    needs = min_arm_seconds(poses) if any(key.touch for key in keys) else fit_tempo(times, poses, sync[STROKE])
    return schedule(times, poses, needs, sync[STROKE], style.tension)


def body_curve(
    gesture: GestureDefinition, sync: Sequence[float], style: Style, mirrored: bool, variant: Variant = AS_WRITTEN
) -> Curve:
    poses = pose_body(gesture.body, mirrored) * (style.extent * (1.0 + 0.15 * variant.size))
    times = variant.retimed(warp(gesture, gesture.body, sync), sync)
    return schedule(times, poses, min_body_seconds(poses), sync[STROKE], 0.0)


def _full_body_curve(
    gesture: FullBodyGesture, sync: Sequence[float], style: Style, mirrored: bool, variant: Variant
) -> Curve:
    """Return BODY_CHANNELS and then both feet. Style leaves the legs' size alone, or the hips would leave the feet."""
    body, feet = pose_body(gesture.body, mirrored), np.array(gesture.feet)
    body[:, BODY_CHANNELS.index("lean") :] *= style.extent * (1.0 + 0.1 * variant.size)
    poses = np.hstack([body, (feet[:, ::-1] * (-1, 1, 1, -1, 1) if mirrored else feet).reshape(len(body), -1)])
    times = variant.retimed(warp(gesture, gesture.body, sync), sync)
    return schedule(times, poses, [need / 2.5 for need in min_body_seconds(poses)], sync[STROKE], 0.0)
