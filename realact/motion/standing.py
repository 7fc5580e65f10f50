"""Plans how a body stands: which leg has the weight, small steps, and turns of the feet toward somebody.

Each move takes the weight onto one leg, and may then put the free foot down elsewhere. A turn is two quick moves.
Moves are planned up to the latest time asked for, from what had begun by then, so live frames and whole clips agree.
"""

from dataclasses import dataclass, replace
from math import atan2, ceil, degrees, exp, inf, radians
from random import Random

import numpy as np

from realact.messages.style import Style
from realact.motion.algebra import Num, clamp, ease, ever, sin_cos, spread, unstack
from realact.motion.gaze import Influence, to_floor_frame
from realact.motion.idle import PEOPLE, liveliness
from realact.motion.legs import Legs
from realact.motion.pose import Floats
from realact.motion.skeleton import Skeleton
from realact.motion.targets import Target, Targets
from realact.motion.torso import BODY_CHANNELS, body_pose
from realact.motion.tracks import Curve, Layer, Movement, Span, Track, held, strongest
from realact.motion.walking import Foot, Gait, Walk

_TICK, _LONGEST_CATCH_UP = 0.5, 600.0
"""Seconds between decisions, and the longest stretch that is still planned though no pose was asked for in it."""
_FIRST_SHIFT = 7.0
_QUICK_SHIFT, _STEP_SECONDS, _LIFT = 0.6, 0.5, 0.026
# Stand-ins: the clips show too little of knees and feet.
_SOFT_KNEE = radians(13.5)
_EVEN_SHARE = 0.25
"""The share of shifts from one leg that end on both. After any other, the free foot steps."""
_WIDER, _NARROWER = 0.04, 0.012
"""Metres by which each foot moves at full openness, and at none."""
_TURN_SHARE, _WIDEST_TURN, _LEAST_TURN = 0.6, radians(35), radians(10)
"""The share of somebody's bearing that the feet take, its limit, and the change that is worth a step."""
_LONG_LOOK = 2.5
_HIPS_SHARES = {"waist": 1.0, "whole": 0.3}
"""How much of the feet's turn is added to the hips, which a look of the whole body has mostly turned already."""

_BODY = len(BODY_CHANNELS)
_OF_WEIGHT = np.sign(body_pose(hips_side=1, hips_forward=1, hips_tilt=1, side_bend=1, head_tilt=1))
"""The channels that give way while something else has the legs."""
_NOTHING, _ALL = np.zeros(1), np.ones(1)
_AHEAD, _NEUTRAL = np.array([0.0, 1.0]), np.array([1.0, 0.0])


@dataclass(frozen=True, slots=True)
class _Spot:
    """A foot's place: metres out and forward from its usual one, and its toes' turn out, all turned by `heading`."""

    out: float = 0.0
    forward: float = 0.0
    toes: float = 0.0
    heading: float = 0.0
    openness: float = 0.0
    """That of the style for which it was chosen."""


class Standing:
    """A seeded planner of weight shifts and small steps, which gives offsets for the body's channels and the feet."""

    def __init__(self, skeleton: Skeleton, gait: Gait, targets: Targets, seed: int) -> None:
        self._legs, self._gait, self._targets, self._seed = Legs(skeleton), gait, targets, seed
        self._half_width: float = skeleton.rest_position("LeftFoot")[0]
        self._moves, self._manner, self._facing = Layer(), Layer(), Layer()
        self._pauses: dict[str, Layer] = {"": Layer(strongest)}
        self._spots, self._heading = [_Spot(), _Spot()], 0.0
        self._weight = 0.0
        """From -1, all on the right leg, to 1, all on the left."""
        self._first = self._last = self._channels(0.0, 0.0)
        self._next_tick: float = inf
        self._begins, self._next_shift = 0.0, _FIRST_SHIFT

    def rest(self, style: Style, span: Span) -> Movement:
        """Take the width of the stance, and the size and rate of shifts, from a resting style."""
        self._begins = min(self._begins, span.start)
        return self._manner.add(Track(_at_once(span), held(np.array([liveliness(style), style.openness]))))

    def face(self, target: Target, span: Span, influence: Influence) -> Movement:
        """Follow a long look with the feet: one of the whole body, or of the waist toward the visitor.

        Any other look from the waist brings them back to the front.
        """
        if influence not in _HIPS_SHARES or span.release - span.start < _LONG_LOOK:
            return Movement()
        follows, path = influence == "whole" or target == "visitor_body", self._targets.follow(target)

        def heading(time: float) -> Floats:
            x, _, z = to_floor_frame(path(time), self._gait.floor(time)) if follows else (0.0, 0.0, 1.0)
            turn = clamp(_TURN_SHARE * atan2(x, max(z, 0.25)), -_WIDEST_TURN, _WIDEST_TURN)
            return np.array([turn, _HIPS_SHARES[influence]])

        return self._facing.add(Track(_at_once(span), heading))

    def pause(self, span: Span) -> Movement:
        """Leave the legs to another movement: the weight goes back onto both, and no step begins."""
        return self._pauses[""].add(Track(span.at_least(0.5), held(_ALL)))

    def pause_for(self, walk: Walk) -> Movement:
        return self.pause(Span(walk.start, walk.start, walk.end, walk.end + 1.2))

    def hold(self, part: str, pose: Floats, span: Span) -> Movement:
        """Pause for as long as the legs or the whole stance are held in any pose but the plain one."""
        if part not in ("legs", "stance") or not (pose.any() or part in self._pauses):
            return Movement()
        return self._pauses.setdefault(part, Layer()).add(Track(span, held(_ALL if pose.any() else _NOTHING)))

    def forget(self, before: float) -> None:
        self._plan(before, before)
        for layer in self._moves, self._manner, self._facing, *self._pauses.values():
            layer.forget(before)

    def at(self, time: Num, feet: tuple[Foot, Foot]) -> tuple[Floats, tuple[Foot, Foot]]:
        """Return the offsets for the body's channels, and the gait's feet moved to where they stand."""
        self._plan(*((time[0], time[-1]) if isinstance(time, np.ndarray) else (time, time)))
        mixed = self._moves.over(self._first, time)
        body, moves, paused = mixed[:_BODY], unstack(mixed[_BODY:]), self._paused(time)
        if ever(paused > 0.0):
            body = body * (1.0 - spread(_OF_WEIGHT, time) * paused)
        return body, (_moved(feet[0], *moves[:4]), _moved(feet[1], *moves[4:]))

    def _paused(self, time: Num) -> Num:
        paused: Num = 0.0
        for layer in self._pauses.values():
            if not layer.is_empty:
                paused = paused + unstack(layer.over(_NOTHING, time))[0]
        return clamp(paused, 0.0, 1.0)

    def _plan(self, first: float, last: float) -> None:
        if self._next_tick == inf:
            self._next_tick = self._begins + _TICK / 2
        if first > self._next_tick + _LONGEST_CATCH_UP:
            self._next_tick = first // _LONGEST_CATCH_UP * _LONGEST_CATCH_UP
        while self._next_tick < last:
            self._next_tick += _TICK * max(1, ceil(self._decide(self._next_tick) / _TICK))

    def _decide(self, now: float) -> float:
        """Start a move if one is due, and return its seconds."""
        lively, openness = self._manner.over(_NEUTRAL, now).tolist()
        wanted, hips_share = self._facing.over(_AHEAD, now).tolist()
        if abs(wanted - self._heading) > _LEAST_TURN or abs(wanted) < 0.3 * abs(self._heading):
            self._heading = wanted
        misplaced = [
            side
            for side, spot in enumerate(self._spots)
            if spot.heading != self._heading or abs(spot.openness - openness) > 0.4
        ]
        if not (misplaced or now >= self._next_shift) or self._paused(now) > 0.0:
            return 0.0
        random, shift = Random(f"{self._seed} {now}"), PEOPLE["shift"]
        deviation = shift["log_spread"]
        gap = shift["every_seconds"] * exp(clamp(random.gauss(0, deviation), -0.8, 0.45) - deviation**2 / 2)
        self._next_shift = now + gap / min(lively**0.3, 1.0)
        if misplaced:
            # The foot on the side of the turn leads.
            free: int | None = misplaced[0] if self._heading > self._spots[0].heading else misplaced[-1]
            weight, seconds = 0.8 if free else -0.8, _QUICK_SHIFT
        else:
            weight = random.uniform(0.8, 1.1) * (-1 if (self._weight or random.uniform(-1, 1)) > 0 else 1)
            free = int(weight > 0)
            seconds = shift["seconds"] * random.uniform(0.8, 1.25) / lively**0.3
            if abs(self._weight) > 0.5 and random.random() < _EVEN_SHARE:
                weight, free, self._next_shift = 0.15 * self._weight, None, now + max(seconds, 0.4 * gap)
        if free is not None:
            self._spots[free] = self._new_spot(self._spots[free], lively, openness, random)
        self._weight = weight
        return self._move(now, seconds, self._channels(lively, hips_share), free)

    def _new_spot(self, old: _Spot, lively: float, openness: float, random: Random) -> _Spot:
        usual = openness * (_WIDER if openness > 0 else _NARROWER)
        aside = 0.5 * PEOPLE["step"]["metres"] * random.uniform(0.6, 1.2)
        out = usual + (aside if old.out <= usual else -aside)
        forward = random.uniform(0.0, 0.04) * lively**0.2 * (1.0 if old.forward < 0.01 else -0.4)
        return _Spot(out, forward, radians(4 * openness + random.uniform(-3, 6)), self._heading, openness)

    def _channels(self, lively: float, hips_share: float) -> Floats:
        """Return the body's offsets for the planned stance, then each foot's: to the left, up, forward and yaw."""
        weight, (left, right) = self._weight, self._spots
        feet = []
        for spot, out in (left, 1.0), (right, -1.0):
            x, z = _turned(out * (self._half_width + spot.out), spot.forward, spot.heading)
            feet += [x - out * self._half_width, 0.0, z, spot.heading + out * spot.toes]
        over = 0.5 * PEOPLE["shift"]["metres"] * min(lively**0.8, 1.15) * weight + 0.5 * (left.out - right.out)
        ahead = 0.5 * (left.forward * (1 + weight) + right.forward * (1 - weight))
        reaches = (left.out - over, left.forward - ahead), (right.out + over, right.forward - ahead)
        tilt = degrees(self._legs.tilt_to_soften(int(weight > 0), abs(weight), _SOFT_KNEE, reaches))
        heading = 0.5 * (left.heading + right.heading)
        x, z = _turned(over, ahead, heading)
        # The free hip comes forward, and the chest keeps the bearing that gaze gives it.
        turn = degrees(heading) * hips_share + 2.5 * weight * lively**0.5
        body = body_pose(
            hips_side=-x, hips_forward=z, hips_tilt=tilt, side_bend=-1.12 * tilt, head_tilt=-0.8 * weight,
            hips_turn=-turn, twist=0.9 * turn,
        )  # fmt: skip
        return np.concatenate([body, feet])

    def _move(self, start: float, shift_seconds: float, goal: Floats, free: int | None) -> float:
        lifts = 0.62 * shift_seconds
        seconds = max(1.5 * shift_seconds, lifts + _STEP_SECONDS)
        times = np.linspace(0.0, seconds, ceil(seconds * 24) + 1)
        stepped = (times - lifts) / _STEP_SECONDS
        # The hips go a little too far and settle. The trunk follows them late, so that the body bends as it shifts.
        settled = ease((times - shift_seconds) / (seconds - shift_seconds))
        hips = (1.06 - 0.06 * settled) * ease(times / shift_seconds)
        shares = np.repeat(ease(times / seconds)[:, None], len(goal), axis=1)
        shares[:, :3] = hips[:, None]
        shares[:, BODY_CHANNELS.index("hips_tilt")] = ease(times / shift_seconds)
        shares[:, BODY_CHANNELS.index("side_bend")] = ease(times / (0.5 * (seconds + shift_seconds)))
        shares[:, _BODY:] = ease((stepped[:, None] - 0.25) / 0.5)
        keys = self._last + shares * (goal - self._last)
        if free is not None:
            keys[:, _BODY + 4 * free + 1] = _LIFT * ease(stepped / 0.36) * ease((1.0 - stepped) / 0.36)
        self._moves.add(Track(_at_once(Span(start, start)), Curve((start + times).tolist(), keys)))
        self._last = goal
        return seconds


def _at_once(span: Span) -> Span:
    return replace(span, full=span.start, end=span.release).at_least(0.001)


def _turned(x: Num, z: Num, heading: Num) -> tuple[Num, Num]:
    sine, cosine = sin_cos(heading)
    return x * cosine + z * sine, z * cosine - x * sine


def _moved(foot: Foot, left: Num, up: Num, forward: Num, yaw: Num) -> Foot:
    """Offset a foot in its own frame, so that it stays planted while a walk turns the body over it."""
    (x, y, z), (left, forward) = foot.ankle, _turned(left, forward, foot.yaw)
    return Foot((x + left, y + up, z + forward), foot.yaw + yaw, foot.pitch)
