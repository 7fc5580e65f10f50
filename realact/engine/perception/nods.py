"""Finds nods and shakes of the head: quick strokes to and fro along one axis, while the other axis rests."""

from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple

from realact.messages.sensing import Body, Cue, Sensing

WINDOW_SECONDS = 1.8
SHORTEST_STEP_SECONDS, LONGEST_STEP_SECONDS = 0.025, 0.45
REVERSAL_DEGREES = 2.0
FASTEST_DEGREES_A_SECOND = 700.0  # A faster change is the tracker's slip.
FACING_DEGREES = 45.0
DOMINANCE = 1.5
PAUSE_SECONDS = 1.2  # Nodding or shaking that resumes sooner is the same answer.


class Pattern(NamedTuple):
    """A gesture as successive strokes: the least degrees of each and of all, and the most seconds that they take."""

    strokes: int
    each: float
    total: float
    seconds: float


PATTERNS = {
    "nod": (Pattern(2, 9.0, 20.0, 0.8), Pattern(3, 3.0, 14.0, 1.2), Pattern(4, 2.5, 12.0, 1.4)),
    # One turn and back is a glance.
    "shake": (Pattern(3, 5.5, 22.0, 1.2), Pattern(4, 3.0, 15.0, 1.4)),
}


class Look(NamedTuple):
    """One reading of the head's direction."""

    time: float
    yaw: float
    pitch: float


@dataclass(slots=True)
class Nods:
    """A detector of one person's nods and shakes, as one sensor sees them. `found` is when it last saw either."""

    looks: list[Look] = field(default_factory=list)
    found: float | None = None

    def see(self, time: float, body: Body, sensing: Sensing) -> list[Cue]:
        direction = body.head_direction
        if not sensing.nods:
            self.looks.clear()
        elif direction and not direction.rough and self._add(Look(time, direction.yaw, direction.pitch)):
            for cue in PATTERNS:
                if self._shows(cue):
                    before, self.found = self.found, time
                    return [Cue(cue, time)] if before is None or not 0 <= time - before < PAUSE_SECONDS else []
        return []

    def _add(self, look: Look) -> bool:
        if self.looks:
            last = self.looks[-1]
            step = look.time - last.time
            if 0 <= step < SHORTEST_STEP_SECONDS:
                return False
            jump = max(abs(look.yaw - last.yaw), abs(look.pitch - last.pitch))
            if not (0 < step < LONGEST_STEP_SECONDS and jump < FASTEST_DEGREES_A_SECOND * step):
                self.looks.clear()
        self.looks = [each for each in self.looks if look.time - each.time < WINDOW_SECONDS] + [look]
        return True

    def _shows(self, cue: str) -> bool:
        """Return whether the gesture's last stroke is under way."""
        yaws, pitches = [each.yaw for each in self.looks], [each.pitch for each in self.looks]
        along, across = (pitches, yaws) if cue == "nod" else (yaws, pitches)
        ends = _stroke_ends(along)
        if not ends or ends[-1] < len(along) - 1:
            return False
        for pattern in PATTERNS[cue]:
            if len(ends) <= pattern.strokes:
                continue
            own = ends[-pattern.strokes - 1 :]
            sizes = [abs(along[end] - along[start]) for start, end in pairwise(own)]
            # The head may have rested, or drifted, before its first stroke.
            start = max(at for at in range(own[0], own[1]) if abs(along[at] - along[own[0]]) <= 0.2 * sizes[0])
            other = across[start:]
            if (
                min(sizes) >= pattern.each
                and sum(sizes) >= pattern.total
                and self.looks[-1].time - self.looks[start].time <= pattern.seconds
                and sum(sizes) > DOMINANCE * sum(abs(other[b] - other[a]) for a, b in pairwise(_stroke_ends(other)))
                and abs(max(yaws[start:]) + min(yaws[start:])) / 2 < FACING_DEGREES
            ):
                return True
        return False


def _stroke_ends(angles: list[float]) -> list[int]:
    """Return the indices at which strokes begin and end. A reversal under REVERSAL_DEGREES ends no stroke."""
    ends: list[int] = []
    low = high = 0
    for at, angle in enumerate(angles):
        if ends:
            rising = 1 if angles[ends[-1]] > angles[ends[-2]] else -1
            further = rising * (angle - angles[ends[-1]])
            if further > 0:
                ends[-1] = at
            elif further <= -REVERSAL_DEGREES:
                ends.append(at)
        else:
            low, high = at if angle < angles[low] else low, at if angle > angles[high] else high
            if angles[high] - angles[low] >= REVERSAL_DEGREES:
                ends = sorted((low, high))
    return ends
