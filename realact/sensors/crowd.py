"""Limits a crowd to the people who stand nearest to the screen."""

import math
from collections.abc import Iterable

from realact.messages.sensing import Body

MAX_BODIES = 32


def nearest(bodies: Iterable[Body]) -> tuple[Body, ...]:
    """Return at most MAX_BODIES. A body with no position counts as near, since it is taken for the partner."""
    crowd = tuple(bodies)
    return crowd if len(crowd) <= MAX_BODIES else tuple(sorted(crowd, key=_distance)[:MAX_BODIES])


def _distance(body: Body) -> float:
    return math.hypot(body.position[0], body.position[2]) if body.position else 0.0
