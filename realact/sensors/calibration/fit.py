"""Fits a sensor's placement, so that the positions it measured fall on the floor marks."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import least_squares

from realact.base.errors import RunError
from realact.messages.sensing import Vec3
from realact.sensors import overhead_geometry as overhead
from realact.sensors.calibration.marks import FloorMark
from realact.sensors.placement import Placement
from realact.sensors.settings import SensorSettings

Points = NDArray[np.floating[Any]]
Values = dict[str, float]
Unknowns = dict[str, tuple[float, float]]

STANDING_ERROR = 0.03  # Metres by which a person misses a mark.
WORST_FIT = 0.2  # As a share of the way between two marks.
LENGTHS, ANGLES = ("height", "offset", "forward"), ("tilt", "turn", "roll")

# For each unknown: its likeliest value, and how far from that it may well be.
RIGID: Unknowns = {
    "height": (1, 5),
    "offset": (0, 5),
    "forward": (0, 1),
    "tilt": (0, 90),
    "turn": (0, 360),
    "roll": (0, 2),
}
# A camera judges distance by size. This person's own size is found and left out; the lens's stretch is kept.
CAMERA: Unknowns = {**RIGID, "size": (1, 0.07), "stretch": (1, 0.5)}
OVERHEAD: Unknowns = {"height": (3, 10), "offset": (0, 10), "forward": (2, 10), "turn": (0, 3600)}
# Beyond these, a sensor upside down or inside out would explain swapped marks.
BOUNDS = {"tilt": (-90, 90), "roll": (-45, 45), "size": (0.5, 2), "stretch": (0.2, 5)}


@dataclass(frozen=True, slots=True)
class Calibration:
    """A fitted placement: `keys` for the sensor's table, and the remaining `error` in metres."""

    keys: Values
    error: float


def settings_for_calibration(settings: SensorSettings) -> SensorSettings:
    """Return the settings to run the sensor with during calibration, so that `fit` can interpret its positions."""
    if settings.where.kind == "overhead":
        return settings
    return settings.model_copy(update=dict.fromkeys((*LENGTHS, *ANGLES), 0.0))


def fit(settings: SensorSettings, marks: Sequence[FloorMark], seen: Sequence[Vec3]) -> Calibration:
    """Fit the placement that maps the `seen` positions onto the marks. Raises RunError if none does."""
    heads, points = np.array([mark.head for mark in marks]), np.array(seen)
    allowed = WORST_FIT * math.dist(heads[0], heads[1])
    found = _solve(settings, heads, points)
    if found.error <= allowed:
        return found
    if _solve(settings, heads * (-1, 1, 1), points).error <= allowed:
        raise RunError(
            f"{settings.name} saw left and right swapped, so nothing was saved. Take the marks in the order "
            "given or, if its picture is like a mirror's, change `mirrored` in its table."
        )
    raise RunError(
        f"what {settings.name} saw misses the marks by {found.error:.2f} m, so nothing was saved. Measure the "
        "marks again, walk from one to the next without stopping, and keep other people out of view."
    )


def _solve(settings: SensorSettings, heads: Points, points: Points) -> Calibration:
    kind = settings.where.kind
    if kind == "overhead":
        unknowns, place = OVERHEAD, _from_above(settings, points)
        heads = heads[:, ::2]
    else:
        unknowns, place = CAMERA if kind in ("webcam", "video") else RIGID, _in_space(points)
    likeliest, leeway = np.array(list(unknowns.values()), float).T

    bounds = np.array([BOUNDS.get(key, (-np.inf, np.inf)) for key in unknowns]).T

    def named(guess: Points) -> Values:
        return dict(zip(unknowns, guess.tolist(), strict=True))

    def misfit(guess: Points) -> Points:
        return np.append((place(named(guess)) - heads) / STANDING_ERROR, (guess - likeliest) / leeway)

    starts = [np.array(list((named(likeliest) | {"turn": turn}).values())) for turn in (0, 90, -90, 180)]
    best = named(
        min((least_squares(misfit, start, bounds=bounds) for start in starts), key=lambda result: result.cost).x
    )
    error = float(np.sqrt(np.square(place(best) - heads).sum(axis=1).mean()))
    keys = {key: round(best[key], 2) + 0.0 for key in LENGTHS}
    keys |= {key: round(math.remainder(best[key], 360), 1) + 0.0 for key in ANGLES if key in best}
    if "stretch" in best:
        half_width = math.tan(math.radians(settings.field_of_view) / 2)
        keys["field_of_view"] = round(2 * math.degrees(math.atan2(half_width, best["stretch"])), 1)
    return Calibration(keys, error)


def _pose(placement: Placement, values: Values) -> tuple[Points, Points]:
    """Return the sensor's rotation and origin. Unlike ToStage it does not round: the solver takes tiny steps."""
    update = {key: values[key] for key in (*LENGTHS, *ANGLES) if key in values}
    to_stage = placement.model_copy(update=update).to_stage(overhead.USUAL_HEIGHT)
    return np.array(to_stage.rows), np.array(to_stage.origin)


def _in_space(points: Points) -> Callable[[Values], Points]:
    def place(values: Values) -> Points:
        rotation, origin = _pose(Placement(), values)
        sized = points * values.get("size", 1.0) * np.array([1, 1, values.get("stretch", 1.0)])
        placed: Points = sized @ rotation.T + origin
        return placed

    return place


def _from_above(settings: SensorSettings, points: Points) -> Callable[[Values], Points]:
    placement = overhead.looking_down(settings)
    rotation, origin = _pose(placement, {})
    rays = (points - (0, overhead.HEAD_HEIGHT - overhead.BODY_HEIGHT, 0) - origin) @ rotation

    def place(values: Values) -> Points:
        rotation, origin = _pose(placement, values)
        turned = rays @ rotation.T
        # A camera below the bodies would fit just as well, turned half round.
        above = max(origin[1] - overhead.BODY_HEIGHT, 0.0)
        placed: Points = origin - turned * above / turned[:, 1:2]
        return placed[:, ::2]

    return place
