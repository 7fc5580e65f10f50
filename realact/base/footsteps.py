"""Plans the footsteps of a walk. The realizer's gait and the engine's prediction of it both use this.

The character keeps its heading for a step or two; for more it turns, walks and turns back.
"""

from itertools import pairwise
from math import atan2, ceil, cos, fsum, hypot, radians, remainder, sin, tau

Placing = tuple[float, float, float]
"""X, Z and heading on the floor."""

STRIDE, _SIDE_STEP, _TURN = 0.42, 0.24, radians(92)
_WITHOUT_TURNING, _NEAR_ENOUGH, _FURTHEST = 1.05, 0.02, 50.0
LEAD = 0.35
"""The body sets off this share of a step before the foot lifts, and settles as long after it lands."""


def plan_footsteps(feet: list[Placing], goal: Placing, half_width: float) -> list[tuple[int, Placing]]:
    """Return which foot moves by how much, step by step. Side 0 is the left."""
    x, z, heading = (0.5 * (left + right) for left, right in zip(*feet, strict=True))
    to_x, to_z = (max(-_FURTHEST, min(_FURTHEST, each)) for each in goal[:2])
    route = [(x, z, heading)]
    if hypot(to_x - x, to_z - z) > _WITHOUT_TURNING:
        heading += remainder(atan2(to_x - x, to_z - z) - heading, tau)
        route += [(x, z, heading), (to_x, to_z, heading)]
    elif abs(remainder(heading - goal[2], tau)) > 0.1:
        route.append((x, z, heading - remainder(heading - goal[2], tau)))
    route.append((to_x, to_z, heading - remainder(heading - goal[2], tau)))
    feet, moves = list(feet), []
    for here, there in pairwise(route):
        for side, placing in _footfalls(here, there, feet):
            move = moved(foot_beside(placing, side, half_width), feet[side], -1.0)
            if max(map(abs, move)) > _NEAR_ENOUGH:
                moves.append((side, move))
                feet[side] = moved(feet[side], move)
    return moves


def _footfalls(here: Placing, there: Placing, feet: list[Placing]) -> list[tuple[int, Placing]]:
    """Plan the footfalls. Going straight, feet pass each other; sideways or turning, one leads and one
    closes up.
    """
    way = x, z, turn = moved(there, here, -1.0)
    sine, cosine = sin(here[2]), cos(here[2])
    leftward, forward = x * cosine - z * sine, x * sine + z * cosine
    if abs(leftward) > 0.15 * abs(forward) + 0.03 or abs(turn) > 0.1:
        count = ceil(max(abs(leftward) / _SIDE_STEP, abs(forward) / STRIDE, abs(turn) / _TURN) - 1e-6)
        lead = 0 if (turn if abs(turn) > 0.1 else leftward) > 0 else 1
        stops = [moved(here, way, number / count) for number in range(1, count + 1)]
        return [(side, stop) for stop in stops for side in (lead, 1 - lead)]
    count = max(1, ceil(abs(forward) / STRIDE))
    behind = min((1, 0), key=lambda side: round(feet[side][0] * x + feet[side][1] * z, 2))
    return [((behind + number) % 2, moved(here, way, min(1.0, (number + 1) / count))) for number in range(count + 1)]


def foot_beside(placing: Placing, side: int, half_width: float) -> Placing:
    """Return where a foot stands when the body is at `placing`."""
    x, z, heading = placing
    out = -half_width if side else half_width
    return x + out * cos(heading), z - out * sin(heading), heading


def step_time(move: Placing) -> float:
    return 0.42 + 0.22 * hypot(move[0], move[1]) + 0.1 * abs(move[2])


def natural_time(moves: list[tuple[int, Placing]]) -> float:
    times = [step_time(move) for _, move in moves]
    return fsum(times) + LEAD * (times[0] + times[-1]) if times else 0.3


def moved(placing: Placing, move: Placing, share: float = 1.0) -> Placing:
    return placing[0] + share * move[0], placing[1] + share * move[1], placing[2] + share * move[2]
