"""Reads thumbs, an open palm and a pointing finger from a hand's 21 landmarks, by geometry alone.

`points` are pixels with depth, and tell directions. `world` is in metres, and tells what is straight or curled.
"""

import math

import numpy as np

from realact.messages.sensing import Fingers, Thumb
from realact.sensors.vision.nets import Floats, length

WRIST, THUMB_KNUCKLE, THUMB_TIP, INDEX_KNUCKLE, MIDDLE_KNUCKLE, LITTLE_KNUCKLE = 0, 2, 4, 5, 9, 17
KNUCKLES, TIPS = [5, 9, 13, 17], [8, 12, 16, 20]
BESIDE_THE_THUMB = [5, 6, 7, 10]

STRAIGHT, CURLED, LOOSELY_CURLED = 1.35, 1.15, 1.45
"""A fingertip's distance from the wrist, over its knuckle's."""
THUMB_GAP, THUMB_BEYOND_FINGERS = 0.4, 0.22  # Palm lengths.
LITTLE_FINGER_OUT = 0.3  # Beside a thumb, that means "call me".
THUMB_TILT = math.radians(60)
BROADSIDE = 0.55


def reaches(world: Floats) -> Floats:
    """Return how straight each of the four fingers is, for (..., 21, 3) landmarks: about 0.8 to 1.8."""
    from_wrist = np.linalg.norm(world - world[..., :1, :], axis=-1)
    ratios: Floats = from_wrist[..., TIPS] / from_wrist[..., KNUCKLES]
    return ratios


def read_thumb(points: Floats, world: Floats) -> Thumb | None:
    """Return which way the thumb points, if it stands clear of a fist, above or below all the fingers."""
    reach, palm = reaches(world), length(world[MIDDLE_KNUCKLE] - world[WRIST])
    gap = np.linalg.norm(world[BESIDE_THE_THUMB] - world[THUMB_TIP], axis=1).min()
    if reach.max() > LOOSELY_CURLED or reach.mean() > CURLED + 0.1 or gap < THUMB_GAP * palm:
        return None
    if reach[3] - reach[1:3].mean() > LITTLE_FINGER_OUT:
        return None
    across, down = points[THUMB_TIP, :2] - points[THUMB_KNUCKLE, :2]
    beyond = ((points[THUMB_TIP, 1] - points[INDEX_KNUCKLE:, 1]) * np.sign(down)).min()
    clear = beyond > THUMB_BEYOND_FINGERS * length(points[MIDDLE_KNUCKLE] - points[WRIST])
    if not clear or math.atan2(abs(across), abs(down)) > THUMB_TILT:
        return None
    return "down" if down > 0 else "up"


def read_fingers(points: Floats, world: Floats, *, right: bool) -> Fingers | None:
    """Return how the fingers of a `right` or left hand are held, or None if they are neither straight nor curled."""
    index, *others = reach = reaches(world)
    if reach.min() > STRAIGHT:
        normal = np.cross(points[INDEX_KNUCKLE] - points[WRIST], points[LITTLE_KNUCKLE] - points[WRIST])
        return "palm" if normal[2] * (-1 if right else 1) > BROADSIDE * length(normal) else "open"
    if index > LOOSELY_CURLED and max(others) < CURLED:
        return "index"
    return "closed" if (reach < CURLED).sum() >= 2 else None


def farthest_tip(points: Floats, fingers: Fingers | None) -> Floats:
    """Return the pixel at the tip of the index finger if that points, and else of the middle finger."""
    tip: Floats = points[TIPS[fingers != "index"], :2]
    return tip
