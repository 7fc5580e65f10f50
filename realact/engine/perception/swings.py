"""Tells a whole-arm wave from throws, serves and drawings in the air, by one swing to the side and back.

Lengths are in shoulder widths, from the shoulder, and mirrored for the left arm, so that a child's wave at one
metre is an adult's at four.
"""

import math
from collections.abc import Sequence
from itertools import pairwise
from operator import mul
from typing import NamedTuple

from realact.engine.perception import swing_weights

RETRACE_SHARES = (0.3, 0.6, 0.85)
HELD_UP = 0.25
LEVEL = 0.25
LEAD_IN_SECONDS = 0.5


class HandSample(NamedTuple):
    """A hand at one moment. `forearm` is its height over the elbow, and `squareness` 1 if facing the screen."""

    time: float
    out: float
    up: float
    ahead: float
    tip_out: float
    forearm: float
    other_out: float
    other_up: float
    shoulder_x: float
    shoulder_y: float
    shoulder_z: float
    squareness: float


class Swing(NamedTuple):
    """The features of a swing that the classifier weighs. A change here needs a run of tools/fit_waves.py."""

    width: float
    level_width: float
    seconds: float
    height: float
    highest: float
    height_at_turn: float
    lowest: float
    rise: float
    depth: float
    depth_with_lead_in: float
    drift_up: float
    drift_ahead: float
    ahead: float
    innermost: float
    outermost: float
    forearm: float
    both_hands: float
    both_overhead: float
    other_hand: float
    trunk_travel: float
    turned_away: float
    held_up: float
    only_out_and_back: float
    earlier_strokes: float


def wave_odds(swing: Swing) -> float:
    """Return the classifier's score for the swing, which is above zero for a wave."""
    terms = (1.0, *swing)
    hidden = [math.tanh(sum(map(mul, unit, terms))) for unit in swing_weights.HIDDEN]
    return float(sum(map(mul, swing_weights.OUTPUT, (*terms, *hidden))))


def describe(samples: Sequence[HandSample], turn: int, earlier_strokes: int) -> Swing:
    """Return the features of a swing that turned back at `samples[turn]`. The last sample is the present."""
    apex, last = samples[turn], samples[-1]
    first = _start_of_swing(samples, turn)
    time, out, up, ahead, _, forearm, other_out, other_up, x, y, z, squareness = zip(*samples[first:], strict=True)
    width = min(abs(last.out - apex.out), abs(out[0] - apex.out))
    size, count, top = width + 0.3, len(time), max(up)

    # A wave comes back the way it went. A throw, a circle and a cross come back another way.
    there, back = samples[first : turn + 1][::-1], samples[turn:]
    retraced = [(_passing(there, share * width), _passing(back, share * width)) for share in RETRACE_SHARES]
    level = [side for side, height in zip(out, up, strict=True) if height > top - LEVEL]
    with_lead_in = [each.ahead for each in samples if each.time > time[0] - LEAD_IN_SECONDS and each.up > 0] or [0]
    mismatch = math.dist(out + up, other_out + other_up) / math.sqrt(count)
    last_low = next((each for each in reversed(samples) if each.up < HELD_UP), samples[0])
    return Swing(
        width=math.log(width + 0.1),
        level_width=math.log(max(level) - min(level) + 0.1),
        seconds=math.log(last.time - time[0] + 0.1),
        height=sum(up) / count,
        highest=min(top, 1.0),
        height_at_turn=apex.up,
        lowest=min(up),
        rise=(top - min(up)) / size,
        depth=(max(ahead) - min(ahead)) / size,
        depth_with_lead_in=max(with_lead_in) - min(with_lead_in),
        drift_up=sum(abs(going[0] - coming[0]) for going, coming in retraced) / size,
        drift_ahead=sum(abs(going[1] - coming[1]) for going, coming in retraced) / size,
        ahead=min(sum(ahead) / count, 1.5),
        innermost=min(out),
        outermost=max(out),
        forearm=sum(forearm) / count,
        both_hands=math.exp(-mismatch),
        both_overhead=math.exp(-mismatch) * min(max(min(top, max(other_up)) - 0.5, 0.0), 0.5),
        other_hand=min(max(max(other_up) + 1, 0.0), 1.5) * (1 - math.exp(-mismatch)),
        trunk_travel=math.sqrt(math.hypot(max(x) - min(x), max(y) - min(y), max(z) - min(z)) / size),
        turned_away=1 - min(squareness),
        held_up=min(last.time - last_low.time, 1.5),
        only_out_and_back=apex.out > last.out and not earlier_strokes,
        earlier_strokes=earlier_strokes,
    )


def _start_of_swing(samples: Sequence[HandSample], turn: int) -> int:
    """Return the index of the sample at which the swing began.

    That is where the hand, on its way to the turn, was as far from it as it is now, or else farthest from it.
    """
    reach = samples[-1].out - samples[turn].out
    first = turn - 1
    while first > 0 and (samples[first].out - samples[turn].out) / reach < 1:
        if (samples[first - 1].out - samples[first].out) / reach < -0.1:
            break
        first -= 1
    return first


def _passing(stroke: Sequence[HandSample], distance: float) -> tuple[float, float]:
    """Return the height and depth at which a stroke first came this far sideways from its first sample."""
    origin = stroke[0].out
    for near, far in pairwise(stroke):
        to_near, to_far = abs(near.out - origin), abs(far.out - origin)
        if to_far >= distance > to_near:
            share = (distance - to_near) / (to_far - to_near)
            return near.up + share * (far.up - near.up), near.ahead + share * (far.ahead - near.ahead)
    return stroke[-1].up, stroke[-1].ahead
