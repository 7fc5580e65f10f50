"""Builds the postures of spontaneous reactions from the stimulus's position and the body's size.

The gesture library says what the arms and trunk do about a stimulus that is ahead or on the right. Here they are
mirrored and mixed by its direction, an intercepting hand is aimed, and the body is shifted toward it or away.
"""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from math import dist, hypot, pi, sin

import numpy as np

from realact.messages.reflex import Threat
from realact.messages.style import Style
from realact.motion.algebra import Num, ease, spread, subtract
from realact.motion.arms import swing_between
from realact.motion.definitions import GestureDefinition
from realact.motion.gaze import to_floor_frame
from realact.motion.gesturing import GestureScheduler, HandChoice, arm_curve, body_curve
from realact.motion.pose import Floats
from realact.motion.reflex_catch import Catcher
from realact.motion.reflex_direction import Bearing, BodyShift, away, toward
from realact.motion.rig import Rig
from realact.motion.torso import BODY_CHANNELS, STILL, body_pose
from realact.motion.tracks import BodyFrame, Layer, Movement, Signal, Span, Track, held, on_demand

_LEFT, _RIGHT = 0, 1
_QUICKEST_RISE, _MORE_IF_OVERHEAD, _QUICKEST_FALL = 0.5, 0.15, 0.75
_SHORTEST_STEP = 0.05
_NOT_WATCHING, _TAKEN_OVER = body_pose(head_held=1), body_pose(reflex=1)
_ROUND_TO_THE_RIGHT = body_pose(hips_turn=20, twist=30)
"""Brings the left shoulder to a ball on the right."""
_UNDONE = np.isin(BODY_CHANNELS, ("hips_up", "hips_forward", "lean", "slump")).astype(float)
_AS_WRITTEN = Style()
"""A hand has to be where the threat is, whatever the character's manner."""


class ReflexPosture:
    """The posture of one reaction to a threat. With no `hand`, the one on the stimulus's side is used."""

    def __init__(self, rig: Rig, lexeme: str, sync: Sequence[float], hand: HandChoice | None, threat: Threat) -> None:
        self._rig, self._lexeme, self._threat = rig, lexeme, threat
        self._sync = sync = list(accumulate(map(float, sync), max))
        self._floor = rig.gait.floor(sync[3])
        seen = subtract(to_floor_frame(threat.origin, self._floor), (0.0, rig.body.eye[1], 0.0))
        self._near = _LEFT if seen[0] > (-0.1 if hand == "left" else 0.1) else _RIGHT
        self._sides = {"left": [_LEFT], "right": [_RIGHT], "both": [_LEFT, _RIGHT], None: [self._near]}[hand]
        self._far_arm_only = self._near not in self._sides
        self._bearing = Bearing.of(seen)
        rise = _QUICKEST_RISE + _MORE_IF_OVERHEAD * ease(self._bearing.above)
        self._span = Span.of_gesture(sync).at_least(rise, _QUICKEST_FALL)

    def schedule(self, library: Mapping[str, GestureDefinition], gesturing: GestureScheduler) -> Movement:
        rig, shift = self._rig, self._body_shift()
        postures = self._postures(library, aside=ease(self._bearing.around / (pi / 3)))
        trunk = Track(self._span, on_demand(lambda: self._trunk(postures, shift)))
        movement = rig.postures.setdefault("reflex", Layer()).add(trunk)
        left, forward = shift.step(self._threat.amount * rig.body.hips[1])
        if hypot(left, forward) > _SHORTEST_STEP:
            movement += rig.footwork.step(self._stepping_foot(shift), (left, forward), self._span)
        # The far arm cannot cover that side of the head, so alone it shields the face.
        for_arms = self._postures(library, aside=0.0) if self._far_arm_only else postures
        armed = [(share, each) for share, each in for_arms if any(each.arm_keys())]
        arms = {side: self._arm(side, armed) for side in self._sides if armed}
        return gesturing.take_arms(self._span, arms, movement)

    def _postures(
        self, library: Mapping[str, GestureDefinition], aside: float
    ) -> list[tuple[float, GestureDefinition]]:
        """Return the library's postures for a threat from ahead, the side and above, with the share of each."""
        above = ease(self._bearing.above / (pi / 3.5))
        shares = {"": (1 - above) * (1 - aside), "_SIDE": (1 - above) * aside, "_ABOVE": above}
        usual = library[self._lexeme]
        return [(share, library.get(self._lexeme + way, usual)) for way, share in shares.items() if share > 0]

    def _body_shift(self) -> BodyShift:
        side = 1.0 if self._near == _LEFT else -1.0
        if self._lexeme == "AVOID":
            return away(self._bearing, side, flies=self._threat.at is not None)
        if self._lexeme != "INTERCEPT":
            return BodyShift()
        body, spare = self._rig.body, 0.0
        if self._threat.at:
            x, y, z = to_floor_frame(self._threat.at, self._floor)
            spare = body.reach - dist((side * x, y, z), body.shoulder)
        return toward(self._bearing, side, spare)

    def _stepping_foot(self, shift: BodyShift) -> int:
        """Choose the foot on the side that the body goes to, or else the near one forward and the far one back."""
        if abs(shift.left) > 0.25:
            return _LEFT if shift.left > 0 else _RIGHT
        return self._near if shift.forward > 0 else 1 - self._near

    def _trunk(self, postures: list[tuple[float, GestureDefinition]], shift: BodyShift) -> Signal:
        mirrored = self._near == _LEFT
        parts: list[tuple[float, Signal]]
        parts = [(share, body_curve(each, self._sync, _AS_WRITTEN, mirrored)) for share, each in postures if each.body]
        shifted = held(shift.pose(self._rig.body.hips[1]) + _TAKEN_OVER + (self._lexeme == "PROTECT") * _NOT_WATCHING)
        if self._lexeme == "INTERCEPT" and self._far_arm_only:
            parts.append(((-1 if mirrored else 1) * sin(min(self._bearing.around, pi / 2)), held(_ROUND_TO_THE_RIGHT)))
        return _mixed([*parts, (1.0, shifted), (-1.0, self._resting_trunk)], self._threat.amount)

    def _resting_trunk(self, time: Num) -> Floats:
        """Return the trunk's resting pose. A reflex undoes it, or a body that leans back would not reach the ball."""
        rig = self._rig
        pose = rig.rest.over(STILL, time) + rig.postures.get("torso", Layer()).over(STILL, time)
        resting: Floats = pose * spread(_UNDONE, time)
        return resting

    def _arm(self, side: int, postures: list[tuple[float, GestureDefinition]]) -> Track:
        body, arm, threat = self._rig.body, self._rig.arms[side], self._threat
        bearing = self._bearing if side == self._near else self._bearing._replace(around=0.0)
        catcher = Catcher(body, side, threat, bearing) if self._lexeme == "INTERCEPT" else None

        def prepare() -> Signal:
            parts: list[tuple[float, Signal]] = []
            for share, gesture in postures:
                far, near = gesture.arm_keys()
                keys = far if far and side != self._near else near
                parts.append((share, arm_curve(body, gesture, keys, self._sync, _AS_WRITTEN)))
            return _mixed(parts, 1 / sum(share for share, _ in parts))

        def aim(keyed: Floats, frame: BodyFrame, time: Num) -> Floats:
            whole = catcher(keyed, frame, time) if catcher else keyed
            partly: Floats = swing_between(arm.at_rest(time), whole, float(threat.amount))
            return partly

        return Track(self._span, on_demand(prepare), aim)


def _mixed(parts: list[tuple[float, Signal]], gain: float) -> Signal:
    return lambda time: sum(gain * share * signal(time) for share, signal in parts)
