"""Generates idle motion: breathing, swaying and, when the body is tense, fidgeting.

All of it is a sum of sines of the time, at rates with no common period, so it needs no memory and never
visibly repeats.
"""

import numpy as np

from realact.motion.algebra import Num, ease, spread, transform
from realact.motion.arms import ARM_CHANNELS, BEND, FINGERS, ROLL
from realact.motion.body_shape import BodyShape
from realact.motion.hands import shape_hand
from realact.motion.pose import Floats
from realact.motion.torso import BODY_CHANNELS, body_pose

_CALM_BREATH, _QUICK_BREATH = 0.23, 0.41
_DRIFTS = (0.043, 0.071, 0.113, 0.167, 0.197, 0.29)
_JITTERS = (0.53, 0.79, 1.13, 1.61, 2.09)
"""Hertz."""

_BREATH = body_pose(slump=-1.0, shrug_left=1.0, shrug_right=1.0)
_SWAY = body_pose(
    hips_side=0.007, hips_forward=0.004, hips_turn=1.2, lean=0.5, twist=1.0, side_bend=0.6, head_down=0.7,
    head_turn=0.7, head_tilt=1.2,
)  # fmt: skip
_FIDGET = body_pose(
    hips_side=0.002, twist=1.0, head_down=0.6, head_turn=0.8, head_tilt=0.9, shrug_left=1.6, shrug_right=1.6
)
_LIVELINESS, _TENSION = BODY_CHANNELS.index("liveliness"), BODY_CHANNELS.index("tension")


class Idle:
    """A seeded generator of idle motion for the body and both arms."""

    def __init__(self, body: BodyShape, seed: int) -> None:
        random = np.random.default_rng(seed % 2**32)
        self._rates = 2 * np.pi * np.array([_CALM_BREATH, _QUICK_BREATH, *_DRIFTS, *_JITTERS])
        self._phases = random.uniform(0, 2 * np.pi, len(self._rates))
        drifts, jitters = slice(2, 2 + len(_DRIFTS)), slice(2 + len(_DRIFTS), None)

        def noise(sizes: Floats, waves: slice) -> Floats:
            """Return a matrix from waves to channels, each channel with a mixture of its own."""
            mixtures = np.zeros((len(sizes), len(self._rates)))
            mixtures[:, waves] = random.normal(size=mixtures[:, waves].shape)
            return np.asarray(sizes[:, None] * mixtures / np.linalg.norm(mixtures, axis=1, keepdims=True))

        def hand_noise(travel: float, turn: float, curl: float, waves: slice) -> Floats:
            sizes = np.zeros(ARM_CHANNELS)
            sizes[:3], sizes[[ROLL, BEND]] = (travel, 0.5 * travel, travel), turn
            matrix = noise(sizes, waves)
            fist, flat = shape_hand("fist", body.skeleton), shape_hand("flat", body.skeleton)
            closing = np.subtract(fist.rotations, flat.rotations)
            matrix[FINGERS] = closing[:, None] * np.repeat(noise(np.full(5, curl), waves), 12, axis=0)
            return matrix

        sway = [noise(_SWAY, drifts), *(hand_noise(0.005, 0.05, 0.025, drifts) for _ in range(2))]
        fidget = [noise(_FIDGET, jitters), *(hand_noise(0.005, 0.09, 0.11, jitters) for _ in range(2))]
        self._mixtures = np.vstack(sway) + np.vstack(fidget)
        self._mixtures[: len(_BREATH), :2] = _BREATH[:, None]
        self._kinds = np.array([0, 1, *[2] * len(_DRIFTS), *[3] * len(_JITTERS)])

    def at(self, time: Num, resting: Floats) -> tuple[Floats, Floats, Floats]:
        """Return the offsets for the body and for each resting arm, given the body's `resting` channels."""
        waves = np.sin(spread(self._rates, time) * time + spread(self._phases, time))
        tension = resting[_TENSION]
        bout = 0.25 + 0.75 * ease(0.5 + 0.7 * (waves[4] + waves[5]))
        strengths = np.array([1.0 - tension, 1.2 * tension, resting[_LIVELINESS], tension * bout])
        motion = transform(self._mixtures, waves * strengths[self._kinds])
        arms = len(BODY_CHANNELS)
        return motion[:arms], motion[arms : arms + ARM_CHANNELS], motion[arms + ARM_CHANNELS :]
