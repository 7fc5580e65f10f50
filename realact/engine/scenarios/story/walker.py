"""Predicts where one character is and will be. It plans the same footsteps as the realizer, so the two agree."""

import math
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from realact.base.footsteps import LEAD, Placing, foot_beside, moved, natural_time, plan_footsteps, step_time
from realact.bml.document import Locomotion
from realact.engine.scenarios.story.floor import CLEARANCE, Point, heading_to

PACES = 0.6, 1.17
"""The slowest and the briskest that the gait can keep to."""
HALF_STANCE_METRES = 0.105
"""From the middle to a foot, between the woman's and the man's."""
CHECK_SECONDS = 0.15


@dataclass(slots=True)
class Walker:
    """A character's way across the floor. `rest` is where it stands from `arrives` on, and `path` leads there."""

    rest: Placing
    arrives: float = 0.0
    path: list[tuple[float, Placing]] = field(default_factory=list)

    @property
    def spot(self) -> Point:
        return self.rest[0], self.rest[1]

    def placing(self, now: float) -> Placing:
        index = bisect_right(self.path, now, key=lambda each: each[0])
        if not 0 < index < len(self.path):
            return self.rest
        (left, here), (reached, there) = self.path[index - 1 : index + 1]
        return moved(here, moved(there, here, -1.0), (now - left) / (reached - left))

    def set_off(
        self, now: float, way: Sequence[Point], heading: float, pace: float, others: Sequence["Walker"]
    ) -> list[Locomotion]:
        """Return the walk as BML, or nothing if it would meet one of the `others` who is still on the move."""
        walk, legs, slowness = Walker(self.rest, now), [], 1 / max(PACES[0], min(PACES[1], pace))
        headings = [*(heading_to(here, there) for here, there in pairwise(way)), heading]
        for number, ((x, z), radians) in enumerate(zip(way, headings, strict=True), 1):
            facing, start = round(math.degrees(math.remainder(radians, math.tau))), walk.arrives
            walk._extend((x, z, math.radians(facing)), slowness)
            sync = {"start": round(start - now, 6), "end": round(walk.arrives - now, 6)}
            legs.append(Locomotion(id=f"walk{number}", target=f"{x:g} {z:g}", facing=facing, sync={**sync}))
        for other in (each for each in others if each.arrives > now):
            checks = math.ceil((max(walk.arrives, other.arrives) - now) / CHECK_SECONDS)
            times = (now + number * CHECK_SECONDS for number in range(checks + 1))
            if any(math.dist(walk.placing(t)[:2], other.placing(t)[:2]) < CLEARANCE for t in times):
                return []
        self.rest, self.arrives, self.path = walk.rest, walk.arrives, walk.path
        return legs

    def _extend(self, goal: Placing, slowness: float) -> None:
        """Add a walk to `goal`. Each footstep carries the body half as far as the foot."""
        feet = [foot_beside(self.rest, side, HALF_STANCE_METRES) for side in (0, 1)]
        moves, here, time = plan_footsteps(feet, goal, HALF_STANCE_METRES), self.rest, self.arrives
        self.path.append((time, here))
        time += slowness * LEAD * step_time(moves[0][1]) if moves else 0.0
        for _, move in moves:
            time, here = time + slowness * step_time(move), moved(here, move, 0.5)
            self.path.append((time, here))
        self.rest, self.arrives = goal, self.arrives + slowness * natural_time(moves)
