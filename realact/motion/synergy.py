"""Computes how the rest of the body joins in a gesture of the arms, once for its whole length.

The knees give and the weight goes against the arm, the shoulder leads, the wrist and fingers trail, the head and the
free arm follow, and all of it settles after the arm is down. The sizes are stand-ins, chosen so that a wave or a point
moves pelvis, chest and shoulders about as far as in the Bandai Namco Research Motion Dataset 1.

Poses here are for a gesture of the right arm, and are mirrored for the left.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property
from math import atan2, degrees, radians

import numpy as np

from realact.messages.style import Style
from realact.motion.algebra import clamp, ease
from realact.motion.arm_keys import BEND_RANGE, TILT_RANGE
from realact.motion.arms import BEND, ROLL, TILT, TIP, WRIST
from realact.motion.body_shape import BodyShape
from realact.motion.pose import Floats
from realact.motion.torso import BODY_CHANNELS, body_pose, mirror_body
from realact.motion.tracks import Span, Track
from realact.motion.variation import Variant

SETTLING, HANDOVER = 0.7, 0.6
"""Seconds that the body goes on after a gesture's end, and that it takes to give one up that is cut short."""

_SMALL, _LARGE = 0.14, 0.44
"""Metres from hanging that a wrist goes for the body to begin to join in, and to do so fully."""
_SHIFT = 0.058
"""Metres that the pelvis shifts."""
_TWIST = 10.5
_OPENS_BEYOND = radians(22)
"""The chest turns after a hand that is further to the side than this. Otherwise the arm's shoulder comes forward."""
_SPRINGS = np.array([(0.0, 7.0, 0.85), (0.03, 7.0, 0.72), (0.16, 6.0, 0.7), (0.08, 5.5, 0.5)])
"""Legs, trunk, head and free arm follow as springs do: a delay in seconds, radians a second, and a damping ratio."""
_DRAG, _MOST_DRAG = 0.26, 0.42
"""Radians that the hand trails for each metre a second, and at most."""
_FINGER_LAG = 0.11
_EXTENT_AXES = np.array([6.25, 1.0, 1.0])
"""How much each axis counts in the square of spatial extent's radius."""

_ONTO_THE_LEFT_LEG = body_pose(hips_side=-1.0, hips_tilt=46, side_bend=-104, hips_up=-0.085)
_FORWARD = body_pose(hips_forward=1.0, lean=20)
_GIVE = body_pose(hips_up=-0.07)
_HIPS_ROUND, _CHEST_ROUND = body_pose(hips_turn=-0.42), body_pose(twist=-0.58)
_DIP = body_pose(hips_up=-0.0115, lean=1.0, slump=1.0)
_SHOULDER_LEADS = body_pose(shrug_right=5.0)
_HEAD_TILTS, _CHIN_LIFTS = body_pose(head_tilt=-1.0), body_pose(head_down=-1.0)
_FREE_FORWARD, _FREE_OUT = body_pose(swing_left=1.0), body_pose(lift_left=1.0)
_WITH_HEIGHT = body_pose(side_bend=-9, slump=-9, lean=-3, shrug_right=6)
"""For each metre that the hand is above the waist."""
_WITH_STROKES = np.array(
    [
        body_pose(hips_side=-0.05, twist=11, side_bend=-7, head_tilt=-7),
        body_pose(hips_up=0.035, lean=-5, slump=-7, head_down=-9, shrug_right=9),
        body_pose(hips_forward=-0.04, lean=12, twist=-22),
    ]
)
"""For each metre that a raised hand goes out, up and forward from the middle of its path."""
_HIPS_SIDE, _HIPS_TURN, _TWISTED, _LEAN = map(BODY_CHANNELS.index, ("hips_side", "hips_turn", "twist", "lean"))


@dataclass(frozen=True, slots=True)
class Occasion:
    """The circumstances of one gesture that decide how the body joins in.

    `share` scales all of it, and `legs` the legs' part.
    `own` is the mean of the gesture's own body keys. `takes_over` says that the arm is up from an earlier gesture.
    A `firm` hand is at the body or at the other hand. An `exact` hand keeps its path and angles.
    """

    share: float
    legs: float
    own: Floats
    takes_over: bool
    firm: bool
    exact: bool
    widest: float


class Synergy:
    """The additions to one gesture's body and arms at `times`, which are even and go on past its end."""

    def __init__(
        self,
        body: BodyShape,
        arms: Mapping[int, Track],
        span: Span,
        times: Floats,
        occasion: Occasion,
        style: Style,
        variant: Variant,
    ) -> None:
        self._body, self._arms, self._span, self._times = body, arms, span, times
        self._occasion, self._style, self._variant = occasion, style, variant

    def body(self) -> Floats:
        """Return BODY_CHANNELS at each time."""
        variant, occasion, both = self._variant, self._occasion, len(self._arms) > 1
        legs, trunk, head, free_arm = self._following
        dip = self._pulse(0.2) * (1.0 + 0.5 * variant.dip) * (not occasion.takes_over)
        dip += 0.45 * self._pulse(0.25, self._span.end - 0.3)
        leading, size, unhurried = self._leading, self._size, self._unhurried
        aside, forward = self._shift()
        tilt = 3.0 * variant.head + 1.0 * (not both)
        swing = (0.05 + 0.02 * variant.free_arm) * (not both)
        # The free arm swings and sinks back. One that hangs wide already goes no wider, or it would seem to float.
        free_arm = free_arm * (0.35 + 0.65 * np.exp((self._span.start - self._times) / 1.6))
        opened = max(0.0, self._style.openness)
        poses = [
            occasion.legs
            * (aside * _ONTO_THE_LEFT_LEG + forward * _FORWARD + abs(forward) * _GIVE + self._twist * _HIPS_ROUND),
            self._twist * _CHEST_ROUND,
            size * (not occasion.firm) * (tilt * _HEAD_TILTS + (1.5 + 1.5 * variant.up) * _CHIN_LIFTS),
            size * swing * ((1.0 - 0.15 * opened) * _FREE_FORWARD + 0.5 * (1.0 - opened) * _FREE_OUT),
            size * occasion.legs * (1.5 if both else 1.0) * _DIP,
        ]
        poses = [mirror_body(pose) for pose in poses] if leading == 0 else poses
        amounts = [legs, trunk, head, free_arm, dip]
        for side, (path, weight) in self._paths.items():
            height = clamp(path[1] - self._body.chest[1], 0.0) * ease(weight)
            own = [_SHOULDER_LEADS, _WITH_HEIGHT, *_WITH_STROKES]
            poses += [size / len(self._arms) ** 0.5 * (mirror_body(pose) if side == 0 else pose) for pose in own]
            amounts += [self._pulse(0.17) * (not occasion.takes_over), height, *(unhurried * self._strokes(side))]
        channels: Floats = np.einsum("ac,af->cf", poses, np.array(amounts) * self._fade)
        return channels

    def arm(self, side: int, stroke: float) -> Floats:
        """Return the arm's ADDED_CHANNELS and its fingers' slack at each time."""
        variant, occasion, times = self._variant, self._occasion, self._times
        path, weight = self._paths[side]
        added = np.zeros((8, len(times)))
        if not occasion.firm:
            added[:3] = self._detour(side)
            other = variant.asymmetry * (1.0 if side else -1.0) * (len(self._arms) > 1)
            added[3] = radians(6) * (variant.elbow + other) * weight
            added[4] = radians(7) * (variant.roll - other) * weight * (not occasion.exact)

        # The hand trails behind its wrist, by bending or by tilting, whichever the forearm's roll allows.
        hanging = np.array(self._body.spots["side"])[:, None]
        out, up, _ = np.gradient(weight * (path[WRIST] - hanging), times[1] - times[0], axis=1)
        loose = ease((stroke - times) / 0.2) + (1.0 - weight**4) * (times > self._span.release)
        loose = loose * (1.0 - weight**4) if occasion.firm or occasion.exact else 1.0 - 0.5 * weight**4
        out, up = _MOST_DRAG * np.tanh(np.array([out, up]) * (loose * _DRAG / _MOST_DRAG))
        out, up = np.array([out, up]) * self._unhurried * (occasion.share > 0)
        sine, cosine = np.sin(path[ROLL] * weight), np.cos(path[ROLL] * weight)
        for row, channel, drag, limits in (
            (5, BEND, up * sine + out * cosine, BEND_RANGE),
            (6, TILT, 0.6 * (out * sine - up * cosine), TILT_RANGE),
        ):
            added[row] = clamp(path[channel] * weight + drag, *limits) - path[channel] * weight

        late = np.interp(times - _FINGER_LAG, times, weight)
        added[7] = clamp((weight - late) / (weight + 0.2), 0.0) * ease((stroke - times) / 0.2)
        added *= self._fade
        return added

    def _detour(self, side: int) -> Floats:
        """Return how this performance's wrist departs from the written path."""
        variant, occasion, span = self._variant, self._occasion, self._span
        path, weight = self._paths[side]
        other = variant.asymmetry * (1.0 if side else -1.0) * (len(self._arms) > 1)
        move = np.array(
            [[0.02 * variant.out], [0.02 * variant.up + 0.03 * other], [0.02 * variant.forward - 0.012 * other]]
        )
        # How far the hand is from the body shows the personality, so the path moves round it and not outward.
        outward = (
            self._middle(side) - (0.0, self._body.shoulder[1] - self._body.reach, self._body.shoulder[2])
        ) * _EXTENT_AXES
        move = 0.65 * (move - np.outer(outward, outward @ move) / (outward @ outward)) * weight
        if not occasion.exact:
            progress = clamp((self._times - span.full) / max(span.release - span.full, 0.5), 0.0, 1.0) - 0.5
            move += 0.16 * variant.size * self._strokes(side)
            move[:2] += np.outer((0.012 * variant.drift_out, 0.018 * variant.drift_up), progress * weight)
        move[0] += 0.02 * variant.drift_out * 4.0 * weight * (1.0 - weight)
        room = max(0.0, occasion.widest - 0.03 - (path[0] + np.maximum(path[TIP.start], 0.0)).max())
        move[0] -= weight * max(0.0, move[0].max() + 0.02 * (len(self._arms) > 1) - room)
        if occasion.exact:
            # The chest's turn would carry a throw or a pointing hand off its line, so the arm gives most of it back.
            turn = radians(self._twist) * (1.0 if side == self._leading else -1.0)
            move[0] += 0.75 * turn * path[2] * weight * self._following[1]
        return np.asarray(move)

    @cached_property
    def _paths(self) -> dict[int, tuple[Floats, Floats]]:
        """Each arm's channels up to TILT as they are written, and their weight."""
        paths = {}
        for side, track in self._arms.items():
            weight = track.span.weight(self._times, track.lateness)
            if self._occasion.takes_over:
                weight[self._times < track.span.full] = 1.0
            paths[side] = np.broadcast_to(track.signal(self._times)[: TILT + 1], (TILT + 1, len(weight))), weight
        return paths

    def _strokes(self, side: int) -> Floats:
        path, weight = self._paths[side]
        strokes: Floats = (path[WRIST] - self._middle(side)[:, None]) * weight**2
        return strokes

    def _middle(self, side: int) -> Floats:
        path, weight = self._paths[side]
        middle: Floats = path[WRIST] @ weight / weight.sum()
        return middle

    @cached_property
    def _travels(self) -> dict[int, float]:
        hanging = np.array(self._body.spots["side"])[:, None]
        return {
            side: float(((path[WRIST] - hanging) ** 2).sum(0).max()) ** 0.5 for side, (path, _) in self._paths.items()
        }

    @cached_property
    def _leading(self) -> int:
        """The side of the arm that goes further. Of two that go equally far, it is a matter of chance."""
        return max(self._arms, key=lambda side: self._travels[side] + 0.05 * side * self._variant.asymmetry)

    @cached_property
    def _size(self) -> float:
        large = ease((self._travels[self._leading] - _SMALL) / (_LARGE - _SMALL))
        return float(self._occasion.share * large * self._style.extent**0.3 * max(1.0, self._style.speed) ** 0.15)

    @cached_property
    def _one_sided(self) -> float:
        """How much of the shift and the twist are left when the other arm balances the leading one."""
        if len(self._arms) == 1:
            return 1.0
        return 0.3 + 0.7 * float(ease(abs(self._travels[0] - self._travels[1]) / 0.3))

    @property
    def _unhurried(self) -> float:
        """How much of each stroke the trunk and the hand have the time to follow."""
        return min(1.0, 1.1 / self._style.speed) ** 2

    @cached_property
    def _own(self) -> Floats:
        return mirror_body(self._occasion.own) if self._leading == 0 else self._occasion.own

    @cached_property
    def _twist(self) -> float:
        """Degrees by which the leading shoulder comes forward. It goes the way of the gesture's own keys, if any."""
        out, _, forward = self._middle(self._leading) - self._body.shoulder
        own = -degrees(self._own[_HIPS_TURN] + self._own[_TWISTED])
        opens = own < 0 if abs(own) > 1 else atan2(out, forward) > _OPENS_BEYOND
        wanted = _TWIST * (1.0 + 0.15 * self._variant.twist) * self._size * self._one_sided**2
        return max(0.0, wanted - 0.5 * abs(own)) * (-1.0 if opens else 1.0)

    def _shift(self) -> tuple[float, float]:
        """Return how far the pelvis goes away from the leading arm, and forward, unless the gesture's keys disagree."""
        variant, own = self._variant, -float(self._own[_HIPS_SIDE])
        way = -1.0 if own < -0.005 else 1.0
        shift = _SHIFT * (1.0 + 0.15 * variant.shift) * self._size * self._one_sided
        shift = max(0.0, shift - 0.7 * abs(own))
        aside = shift * (0.92 + 0.07 * variant.bearing)
        return way * aside, (shift * shift - aside * aside) ** 0.5 * (-1.0 if self._own[_LEAN] < -0.01 else 1.0)

    @cached_property
    def _following(self) -> Floats:
        """How far legs, trunk, head and free arm have followed the gesture up and down again: (4, times)."""
        span, times = self._span, self._times
        delay, rate, damping = _SPRINGS.T[:, :, None]
        swing = (1.0 - damping * damping) ** 0.5

        def since(moment: float, pace: float) -> Floats:
            phase = pace * rate * np.maximum(times - moment - delay, 0.0)
            left: Floats = np.exp(-damping * phase) * (np.cos(swing * phase) + damping / swing * np.sin(swing * phase))
            return left

        pace = clamp(1.7 / (span.release - span.start), min(1.0, 0.55 / (span.full - span.start)), 1.3)
        up = 1.0 if self._occasion.takes_over else 1.0 - since(span.start, pace)
        # A held pose keeps growing a little, because a body that arrives and freezes looks like a machine.
        growing = 1.08 - 0.28 * np.exp((span.start - times) / min(0.9, 0.45 * (span.release - span.start)))
        following: Floats = up * growing * since(0.8 * span.release + 0.2 * span.end, 0.72 * pace)
        return following

    def _pulse(self, peak: float, start: float | None = None) -> Floats:
        """Return a bump that reaches 1 at `peak` seconds after its start, and dies away more slowly."""
        since = np.maximum(self._times - (self._span.start if start is None else start), 0.0) / peak
        return np.asarray((since * np.exp(1.0 - since)) ** 2)

    @cached_property
    def _fade(self) -> Floats:
        fade = ease((self._span.end + SETTLING - self._times) / 0.45)
        if self._occasion.takes_over:
            fade *= ease((self._times - self._span.start) / HANDOVER)
        return np.asarray(fade)
