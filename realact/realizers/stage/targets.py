"""Resolves a BML `target` to a name in the World, a built-in prop or a point."""

import math
from collections.abc import Mapping

from realact.base.errors import suggest
from realact.bml.feedback import NO_SUCH_TARGET
from realact.bml.plan import RefusalError
from realact.messages.sensing import Vec3

PROPS: dict[str, Vec3] = {
    "bluebox": (1.0, 1.5, 1.5),
    "greenbox": (-1.0, 1.5, 1.5),
    "redbox": (0.0, 0.8, 1.5),
}
"""Unseen stand-ins for the boxes that ASAP's examples and RealizerTester look and point at."""

VISITOR_NAMES = ("user", "camera", "audience", "viewer")
"""What other realizers' scenes call whoever is watching."""

FARTHEST_METRES = 100.0


def find_target(written: str, named: Mapping[str, Vec3]) -> str | Vec3:
    """Return one of the `named` targets, or the point `x y z` or, on the floor, `x z`. Raises RefusalError."""
    if written in named:
        return written
    if point := _point(written):
        return point
    # SmartBody can name a joint of someone, as in visitor:head.
    folded = written.partition(":")[0].casefold()
    meant = "visitor" if folded in VISITOR_NAMES else None
    if name := next((name for name in named if name.casefold() == folded), meant):
        return name
    advice = f"Name it under [stage.targets] or with --target, or {suggest(written[:60], named)}"
    raise RefusalError(NO_SUCH_TARGET, f"there is no target '{written:.60}'. {advice}")


def _point(written: str) -> Vec3 | None:
    try:
        numbers = [float(word) for word in written.replace(",", " ").split()]
    except ValueError:
        return None
    if len(numbers) not in (2, 3) or not math.hypot(*numbers) <= FARTHEST_METRES:
        reason = f"'{written:.60}' is not one point; write 'x y z' in metres, within {FARTHEST_METRES:g} m."
        raise RefusalError(NO_SUCH_TARGET, reason)
    return numbers[0], numbers[1] if len(numbers) == 3 else 0.0, numbers[-1]
