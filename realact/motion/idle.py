"""Generates idle motion: breathing, swaying and, when the body is tense, fidgeting.

All of it is a sum of sines of the time, at rates with no common period, so it needs no memory and never
visibly repeats. The sway's rates and sizes are people's, from `standing.json`, which tools/fit_standing.py writes.
"""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np

from realact.messages.style import Style
from realact.motion.algebra import Num, clamp, ease, spread, transform, unstack
from realact.motion.arms import ARM_CHANNELS, BEND, FINGERS, ROLL
from realact.motion.body_shape import BodyShape
from realact.motion.hands import shape_hand
from realact.motion.pose import Floats
from realact.motion.torso import BODY_CHANNELS, body_pose

PEOPLE: dict[str, Any] = json.loads(Path(__file__).with_name("standing.json").read_bytes())

_CALM_BREATH, _QUICK_BREATH = 0.23, 0.41
_DRIFTS = 2 * tuple(PEOPLE["hertz"])
_JITTERS = (0.53, 0.79, 1.13, 1.61, 2.09)
"""Hertz. Each drift is there as a sine and as a cosine, so that each direction of sway has a phase of its own."""

_BREATH = body_pose(slump=-1.0, shrug_left=1.0, shrug_right=1.0)
_SWAY = {
    "side": body_pose(hips_side=0.4, side_bend=12),
    "forward": body_pose(hips_forward=0.8, lean=25),
    "lean": body_pose(lean=0.7),
    "turn": body_pose(hips_turn=0.25, twist=0.2),
    "tilt": body_pose(side_bend=0.3),
}
"""How the body makes one metre or degree of each sway. Shifts, gaze and gestures make up the rest of what people do."""
_HEAD_DRIFT = body_pose(head_down=0.7, head_turn=0.7, head_tilt=1.2)
_FIDGET = body_pose(
    hips_side=0.002, twist=1.0, head_down=0.6, head_turn=0.8, head_tilt=0.9, shrug_left=1.6, shrug_right=1.6
)
_LIVELINESS, _TENSION = BODY_CHANNELS.index("liveliness"), BODY_CHANNELS.index("tension")


def liveliness(style: Style) -> float:
    """Return how much a body moves as it stands, where 1 is as much as most people."""
    return float(clamp(style.extent * style.speed, 0.45, 1.6))


class Idle:
    """A seeded generator of idle motion for the body and both arms."""

    def __init__(self, body: BodyShape, seed: int) -> None:
        random = np.random.default_rng(seed % 2**32)
        self._rates = 2 * np.pi * np.array([_CALM_BREATH, _QUICK_BREATH, *_DRIFTS, *_JITTERS])
        self._phases = random.uniform(0, 2 * np.pi, len(self._rates))
        drifts, jitters = slice(2, 2 + len(_DRIFTS)), slice(2 + len(_DRIFTS), None)
        sines, cosines = self._phases[drifts].reshape(2, -1)
        cosines[:] = sines + np.pi / 2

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

        trunk = noise(_HEAD_DRIFT, drifts)
        for name, pose in _SWAY.items():
            phases = random.uniform(0, 2 * np.pi, len(sines))
            trunk[:, drifts] += np.outer(pose, PEOPLE["sway"][name] * np.array([np.cos(phases), np.sin(phases)]))
        sway = [trunk, *(hand_noise(0.005, 0.05, 0.025, drifts) for _ in range(2))]
        fidget = [noise(_FIDGET, jitters), *(hand_noise(0.005, 0.09, 0.11, jitters) for _ in range(2))]
        self._mixtures = np.vstack(sway) + np.vstack(fidget)
        self._mixtures[: len(_BREATH), :2] = _BREATH[:, None]
        self._kinds = np.array([0, 1, *[2] * len(_DRIFTS), *[3] * len(_JITTERS)])

    def at(self, time: Num, resting: Sequence[Num]) -> tuple[Floats, Floats, Floats]:
        """Return the offsets for the body and for each resting arm, given the body's `resting` channels."""
        waves = np.sin(spread(self._rates, time) * time + spread(self._phases, time))
        tension, lively, (first, second) = resting[_TENSION], resting[_LIVELINESS], unstack(waves[4:6])
        bout = 0.25 + 0.75 * ease(0.5 + 0.7 * (first + second))
        strengths = np.array([1.0 - tension, 1.2 * tension, lively**0.85, tension * bout])
        motion = transform(self._mixtures, waves * strengths.take(self._kinds, 0))
        arms = len(BODY_CHANNELS)
        return motion[:arms], motion[arms : arms + ARM_CHANNELS], motion[arms + ARM_CHANNELS :]
