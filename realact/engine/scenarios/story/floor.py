"""The stage's floor: starting positions, and paths that keep clear of everybody. Points are x and z in metres.

Left and right are the audience's, so left is -X. Every distance here was set by eye.
"""

import heapq
import math
from collections.abc import Iterator, Sequence
from hashlib import blake2b

import numpy as np

Point = tuple[float, float]

CLEARANCE = 0.6
"""Between the middles of two people who pass."""
STANDING_CLEARANCE = 0.7
"""Between the middles of two people who stand."""
ROW_LENGTH, ROW_DEPTH = 7, 1.4
_HEADINGS = {"left": -math.pi / 2, "right": math.pi / 2, "front": 0.0, "back": math.pi}
_DETOUR, _DETOUR_POINTS = 0.78, 8
_COST_OF_A_CORNER = 1.0
_WING_BEYOND_THE_EDGE = 1.9


class Floor:
    """A floor whose size follows from the cast's. `half_width` is the part that the picture shows people in."""

    def __init__(self, cast_size: int, reach: float = 0.0) -> None:
        self._cast_size = cast_size
        self._rows = math.ceil(cast_size / ROW_LENGTH)
        self._in_a_row = math.ceil(cast_size / self._rows)
        self.half_width = max(1.8, 0.7 * self._in_a_row - 0.5, reach)
        self.front, self.back = 0.7, -ROW_DEPTH * self._rows

    def mark(self, number: int) -> Point:
        """Return a starting spot. Rows bend toward the audience, each seen through the gaps of the one before."""
        row, column = divmod(number, self._in_a_row)
        spacing = min(1.8, 2 * (self.half_width - 0.3) / max(1, self._in_a_row - 1))
        x = spacing * (column - (self._in_a_row - 1) / 2 + (row / self._rows - 0.3) * (self._rows > 1))
        return x, 0.4 * (x / self.half_width) ** 2 - 0.2 - row * ROW_DEPTH

    def wing(self, side: float) -> Point:
        return math.copysign(self.half_width + _WING_BEYOND_THE_EDGE, side), -0.3

    def point(self, place: str) -> Point:
        """Return the spot for 'x z' or for directions such as 'back left'. Any other name has one by the edge."""
        words = place.split()
        if place[0] in "+-.0123456789" and len(words) == 2:
            return float(words[0]), float(words[1])
        if not {"left", "right", "front", "back", "centre"}.issuperset(words):
            side, depth = blake2b(place.encode(), digest_size=2).digest()
            return math.copysign(self.half_width, side - 127.5), self.back * (0.3 + 0.7 * depth / 255)
        x = (self.half_width - 0.4) * (("right" in words) - ("left" in words))
        return x, self.front if "front" in words else self.back if "back" in words else -0.2

    def direction(self, place: str, start: Point) -> Point:
        """Return a point to face or to look at. Left is to the left from anywhere."""
        heading = _HEADINGS.get(place)
        return self.point(place) if heading is None else ahead(start, heading, 4.0)

    def holds(self, point: Point) -> bool:
        return abs(point[0]) <= self.half_width + 0.1 and self.back - 0.6 <= point[1] <= self.front + 0.3

    def free_spot(self, wanted: Point, taken: Sequence[Point]) -> Point:
        """Return the nearest spot that is clear of those `taken`, on the same side of the stage's edge."""
        spots = (spot for ring in range(60) for spot in around(wanted, 0.2 * ring, 12))
        return next(spot for spot in spots if is_free(spot, taken) and (self.holds(spot) or not self.holds(wanted)))


def is_free(spot: Point, taken: Sequence[Point]) -> bool:
    return all(math.dist(spot, other) >= STANDING_CLEARANCE for other in taken)


def around(middle: Point, radius: float, count: int) -> Iterator[Point]:
    for number in range(count):
        yield ahead(middle, math.tau * number / count, radius)


def ahead(start: Point, heading: float, metres: float) -> Point:
    return round(start[0] + metres * math.sin(heading), 2), round(start[1] + metres * math.cos(heading), 2)


def heading_to(start: Point, goal: Point) -> float:
    """Return the heading from `start` to `goal`, in radians from +Z toward +X."""
    return math.atan2(goal[0] - start[0], goal[1] - start[1])


def turn_between(one: float, other: float) -> float:
    return abs(math.remainder(one - other, math.tau))


def way(start: Point, goal: Point, standing: Sequence[Point]) -> list[Point] | None:
    """Return the corners and the goal of a short path round those `standing`, or None if they block it."""
    if not standing:
        return [goal]
    people = np.array(standing)
    points = [goal, *(each for person in standing for each in around(person, _DETOUR, _DETOUR_POINTS))]
    ends, reached = np.array(points), set()
    frontier: list[tuple[float, float, list[Point]]] = [(0.0, 0.0, [start])]
    while frontier:
        _, length, path = heapq.heappop(frontier)
        here = path[-1]
        if here == goal:
            return path[1:] or [goal]
        if here not in reached:
            reached.add(here)
            for index in np.flatnonzero(_gaps(np.array(here), ends, people) >= CLEARANCE):
                further = length + math.dist(here, points[index]) + _COST_OF_A_CORNER
                heapq.heappush(frontier, (further + math.dist(points[index], goal), further, [*path, points[index]]))
    return None


def _gaps(start: np.ndarray, ends: np.ndarray, people: np.ndarray) -> np.ndarray:
    """Return how near the line to each end comes to anybody."""
    lines, offsets = (ends - start)[:, None], (people - start)[None]
    shares = np.clip((lines * offsets).sum(2) / np.maximum((lines * lines).sum(2), 1e-9), 0, 1)
    return np.asarray(np.linalg.norm(offsets - shares[..., None] * lines, axis=2).min(1))
