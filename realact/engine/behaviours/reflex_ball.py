"""The flight of a ball that is thrown at a character. It is the same for every character until it gets there."""

import math
from typing import Literal, NamedTuple

from realact.messages.reflex import BALL_RADIUS, Arc, Flight
from realact.messages.sensing import Vec3

Fate = Literal["caught", "blocked", "missed"]

# A slow ball under true gravity would be lobbed, and come from above whoever threw it.
FALL_IN_FLIGHT, GRAVITY = 2.0, 9.8
# Metres from the shoulder at which a hand takes it, and from the breastbone at which it strikes raised arms.
CATCHING_DISTANCE, BLOCKING_DISTANCE = 0.47, 0.35
HELD_SECONDS = 0.45
REBOUND, FLOOR_REBOUND, BOUNCES = 0.25, 0.5, 3
_HALVINGS = 20


class Landmarks(NamedTuple):
    """Three points on the character, in stage space. `shoulder` is the one on the ball's side."""

    chin: Vec3
    breastbone: Vec3
    shoulder: Vec3


def throw(now: float, origin: Vec3, landmarks: Landmarks, seconds: float, fate: Fate) -> Flight:
    """Plan the flight of a ball from `origin` that would strike the chin after `seconds`."""
    aim, breastbone, shoulder = landmarks
    dx, dy, dz = ((to - start) / seconds for start, to in zip(origin, aim, strict=True))
    flying = Arc(now, origin, (dx, dy + 0.5 * FALL_IN_FLIGHT * seconds, dz), FALL_IN_FLIGHT)
    meets = _comes_within(flying, shoulder, CATCHING_DISTANCE, now + seconds)
    if fate == "caught":
        held = Arc(meets, flying.position_at(meets))
        dropped = Arc(meets + HELD_SECONDS, held.position, _outward(held.position, breastbone), GRAVITY)
        arcs = [flying, held, dropped]
    elif fate == "blocked":
        # It shrinks away from a ball at its side, which so gets further.
        distance = BLOCKING_DISTANCE - math.dist(shoulder, breastbone)
        strikes = _comes_within(flying, breastbone, distance, now + seconds)
        (x, y, z), point = flying.velocity_at(strikes), flying.position_at(strikes)
        out_x, _, out_z = _outward(point, breastbone)
        arcs = [flying, Arc(strikes, point, (out_x - REBOUND * x, -REBOUND * y, out_z - REBOUND * z), GRAVITY)]
    else:
        arcs = [flying, Arc(now + seconds, aim, flying.velocity_at(now + seconds), GRAVITY)]
    for _ in range(BOUNCES):
        lands = _lands(arcs[-1])
        x, y, z = (FLOOR_REBOUND * each for each in arcs[-1].velocity_at(lands))
        arcs.append(Arc(lands, arcs[-1].position_at(lands), (x, -y, z), GRAVITY))
    return Flight(tuple(arcs), meets, _lands(arcs[-1]))


def _comes_within(arc: Arc, point: Vec3, distance: float, latest: float) -> float:
    earliest = arc.start
    for _ in range(_HALVINGS):
        middle = (earliest + latest) / 2
        earliest, latest = (
            (middle, latest) if math.dist(arc.position_at(middle), point) > distance else (earliest, middle)
        )
    return latest


def _outward(point: Vec3, breastbone: Vec3) -> Vec3:
    """Return the velocity that takes a falling ball clear of the body."""
    bearing = math.atan2(point[0] - breastbone[0], point[2] - breastbone[2])
    return 0.6 * math.sin(bearing), 0.0, 0.6 * math.cos(bearing)


def _lands(arc: Arc) -> float:
    rise, height = arc.velocity[1], max(0.0, arc.position[1] - BALL_RADIUS)
    return arc.start + (rise + math.sqrt(rise * rise + 2 * arc.fall * height)) / arc.fall
