"""Extracts wrist paths relative to the chest, on a body of standard size. All measures are taken from these."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.ndimage import gaussian_filter1d, maximum_filter1d

from realact.character.expressivity_scales import ARM
from realact.motion.algebra import Num, Vec, add, length, scale, subtract
from realact.motion.mocap.figure import Figure
from realact.motion.mocap.posing import UP, Axes, PosedFigure
from realact.motion.mocap.roles import SIDES
from realact.motion.pose import Floats

RATE = 30
OUT, UPWARD, FORWARD = range(3)

ROLES = [side + joint for side in SIDES for joint in ("Arm", "ForeArm", "Hand", "UpLeg")]
_HIGHEST_REST, _HIGHEST_HOME = 0.08, 0.3
"""Metres above the sacroiliac: for hands that hang, and for hands that wait at the waist between gestures."""
_AT_HOME, _AWAY, _HOME_SHARE = 0.05, 0.1, 0.1
_TRUNK_SMOOTHING = 0.15
_LONGEST_GAP = 0.4
_ARM_PER_SHOULDERS = 1.45


@dataclass(frozen=True, slots=True)
class Wrists:
    """The paths of both wrists relative to the chest.

    `paths` is (left and right, frames at RATE, out up forward). `shoulder` is how far out the shoulders are.

    `seen` is (left and right, frames): where it is False, the path is only a guess.
    """

    paths: Floats
    shoulder: float
    seen: NDArray[np.bool_] | None = None

    @property
    def times(self) -> Floats:
        return np.arange(self.paths.shape[1]) / RATE

    @property
    def rest_height(self) -> float:
        """The height at which the wrists hang, or wait between gestures. A clip cut from mid-gesture shows neither."""
        lowest = float(np.quantile(self.paths[..., UPWARD], 0.05, axis=1).max())
        if _HIGHEST_REST < lowest < _HIGHEST_HOME:
            above = maximum_filter1d(self.paths[..., UPWARD].max(0) - lowest, RATE // 2)
            lifts = np.count_nonzero(np.diff(above > _AWAY, prepend=False, append=False)) // 2
            if lifts > 1 and np.mean(above < _AT_HOME) > _HOME_SHARE:
                return lowest
        return min(_HIGHEST_REST, lowest)

    def at(self, times: Floats) -> Floats:
        own = self.times
        return np.array([[np.interp(times, own, axis) for axis in path.T] for path in self.paths]).transpose(0, 2, 1)


def wrists_of(figure: Figure) -> Wrists:
    rows = figure.trace(np.arange(int(figure.duration * RATE + 0.01) + 1) / RATE, _measured)
    return _gathered(rows)


def wrists_in(pose: PosedFigure) -> Floats:
    return _gathered(np.array(_measured(pose))).paths


def wrists_from(joints: Mapping[str, Vec]) -> Wrists:
    """Build wrist paths from the positions at RATE of each side's Arm, ForeArm, Hand and UpLeg."""
    return _gathered(np.array(_from_the_chest(joints)))


def sensed_wrists(times: Floats, joints: Mapping[str, Floats]) -> Wrists:
    """Build wrist paths from a sensor's (frames, 3) positions of ROLES, which are NaN where unseen. Y is up.

    Both shoulders must be seen at some time. Without hips the trunk is taken to be upright.
    """
    from scipy.interpolate import CubicSpline

    grid = np.arange(int((times[-1] - times[0]) * RATE + 0.01) + 1) / RATE + times[0]
    even: dict[str, Vec] = {}
    seen = {}
    for role, track in joints.items():
        known = np.isfinite(track).all(1)
        if known.sum() >= (2 if role.endswith(("tArm", "Hand")) else 0.5 * len(times)):
            path = CubicSpline(times, [np.interp(times, times[known], axis) for axis in track[known].T], axis=1)(grid)
            if role.endswith(("tArm", "UpLeg")):
                path = _steadied(path)
            even[role], seen[role] = tuple(path), _covered(grid, times[known])
    shoulders = float(np.median(length(subtract(even["LeftArm"], even["RightArm"]))))
    arms = [
        np.median((length(subtract(elbow, even[side + "Arm"])) + length(subtract(even[side + "Hand"], elbow)))[both])
        for side in SIDES
        if (elbow := even.get(side + "ForeArm"))
        and side + "Hand" in even
        and (both := seen[side + "ForeArm"] & seen[side + "Hand"]).any()
    ]
    arm = float(np.mean(arms)) if arms else _ARM_PER_SHOULDERS * shoulders
    for side in SIDES:
        even.setdefault(side + "Hand", subtract(even[side + "Arm"], scale(UP, arm)))
    wrists = _gathered(np.array(_from_the_chest(even, max(arm, 1e-3))))
    visible = [
        seen.get(side + "Hand", np.zeros(len(grid), bool)) & seen["LeftArm"] & seen["RightArm"] for side in SIDES
    ]
    return Wrists(wrists.paths, wrists.shoulder, np.array(visible))


def _steadied(path: Floats) -> Floats:
    """Smooth a trunk joint, whose jitter would shake both wrists. Smoothing twice keeps up with a body that walks."""
    once = gaussian_filter1d(path, _TRUNK_SMOOTHING * RATE, mode="nearest")
    return np.asarray(2 * once - gaussian_filter1d(once, _TRUNK_SMOOTHING * RATE, mode="nearest"))


def _covered(grid: Floats, sightings: Floats) -> NDArray[np.bool_]:
    """Return which moments are clear of any long gap between sightings."""
    bounded = np.concatenate([[-np.inf], sightings - 1e-6, [np.inf]])
    after = bounded.searchsorted(grid)
    lost = (bounded[after] - bounded[after - 1] > _LONGEST_GAP) & (grid - bounded[after - 1] > 1e-5)
    return np.asarray(~maximum_filter1d(lost, 3))


def _measured(pose: PosedFigure) -> list[Num]:
    return _from_the_chest({role: pose.position(role) for role in ROLES})


def _from_the_chest(joints: Mapping[str, Vec], arm: float | None = None) -> list[Num]:
    """Return both wrists' three coordinates, and then the shoulders' distance from the midline."""
    across, middle = subtract(joints["LeftArm"], joints["RightArm"]), add(joints["LeftArm"], joints["RightArm"])
    has_hips = {"LeftUpLeg", "RightUpLeg"} <= joints.keys()
    chest = Axes.of(across, subtract(middle, add(joints["LeftUpLeg"], joints["RightUpLeg"])) if has_hips else UP)
    rows: list[Num] = []
    for side, out in SIDES.items():
        shoulder, wrist = joints[side + "Arm"], joints[side + "Hand"]
        elbow = joints.get(side + "ForeArm", shoulder)
        size = ARM / (arm or length(subtract(elbow, shoulder)) + length(subtract(wrist, elbow)))
        rows += add(scale(chest.measure(subtract(wrist, scale(middle, 0.5)), out), size), (0.0, ARM, 0.0))
    return [*rows, 0.5 * size * length(across)]


def _gathered(rows: Floats) -> Wrists:
    return Wrists(rows[:6].reshape(2, 3, -1).transpose(0, 2, 1), float(np.median(rows[6])))
