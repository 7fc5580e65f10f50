"""The geometry that an overhead camera assumes, since from above it cannot see how tall anybody is."""

from realact.sensors.placement import Placement

USUAL_HEIGHT = 3.0
USUAL_FORWARD = 2.0
BODY_HEIGHT = 1.1  # Where the middle of a person's outline is.
HEAD_HEIGHT = 1.6


def looking_down(placement: Placement) -> Placement:
    """Return the placement with an overhead camera's defaults.

    A tilt of 0 means straight down, since it is never mounted level. An unmeasured camera is taken to be over the
    visitor's usual position.
    """
    forward = placement.forward or (USUAL_FORWARD if placement.height is None else 0.0)
    return placement.model_copy(update={"tilt": placement.tilt or -90.0, "forward": forward})
