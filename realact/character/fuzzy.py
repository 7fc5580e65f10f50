"""The two-layer fuzzy model of story characters (Su, Pham and Wardhani 2007).

Layer one takes a personality to a role and a warmth. Layer two takes those and an emotion's level to horizontal,
vertical and sagittal Shape. Both are Mamdani systems: a rule is as true as its least true condition, each output
set is cut off at its truest rule, and the answer is the centroid of their union.

The paper gives the kinds of the sets but not their parameters, so those here are stand-ins.
"""

import math
from collections.abc import Callable, Sequence
from typing import NamedTuple

from realact.character.affect import BasicEmotion
from realact.character.fuzzy_settings import ROLES, WARMTHS, FuzzySettings, Role, Warmth
from realact.character.personality import Personality
from realact.messages.style import Shape

TRAIT_RISE = 0.3, 0.7
ROLE_PEAKS, ROLE_SIGMA = (0.0, 0.25, 0.5, 0.75, 1.0), 0.087
WARMTH_PEAKS, WARMTH_HALF_WIDTH = (3 / 12, 5 / 12, 7 / 12, 9 / 12), 2 / 12
LEVEL_PEAKS, LEVEL_HALF_WIDTH = (0.0, 0.5, 1.0), 0.5
SHAPE_PEAKS, SHAPE_SIGMA = (-1.0, -0.5, 0.0, 0.5, 1.0), 0.21
# A multiple of 12 intervals puts a sample on every corner of the triangles.
INTERVALS = 60


class StoryRole(NamedTuple):
    """A character's place in a story. Both run from 0 (antagonist, cold) to 1 (protagonist, warm)."""

    role: float
    warmth: float

    @property
    def role_label(self) -> Role:
        return ROLES[_truest(_gaussians(self.role, ROLE_PEAKS, ROLE_SIGMA))]

    @property
    def warmth_label(self) -> Warmth:
        return WARMTHS[_truest(_triangles(self.warmth, WARMTH_PEAKS, WARMTH_HALF_WIDTH))]


def story_role_of(personality: Personality, rules: FuzzySettings) -> StoryRole:
    """Infer a personality's story role and warmth, which is layer one of the model."""
    low, high = TRAIT_RISE
    highs = [max(0.0, min(1.0, ((trait + 1) / 2 - low) / (high - low))) for trait in personality.ocean]
    truths = [{"H": each, "L": 1 - each} for each in highs]
    roles, warmths = dict.fromkeys(ROLES, 0.0), dict.fromkeys(WARMTHS, 0.0)
    for letters, (role, warmth) in rules.personality_rules.items():
        truth = min(map(dict.__getitem__, truths, letters))
        roles[role], warmths[warmth] = max(roles[role], truth), max(warmths[warmth], truth)
    return StoryRole(_ROLE.centroid([*roles.values()]), _WARMTH.centroid([*warmths.values()]))


def shape_of(part: StoryRole, emotion: BasicEmotion, level: float, rules: FuzzySettings) -> Shape:
    """Infer the Shape for a story role and an emotion at `level`, 0..1, which is layer two of the model."""
    roles = zip(ROLES, _gaussians(part.role, ROLE_PEAKS, ROLE_SIGMA), strict=True)
    warmths = list(zip(WARMTHS, _triangles(part.warmth, WARMTH_PEAKS, WARMTH_HALF_WIDTH), strict=True))
    levels = _triangles(level, LEVEL_PEAKS, LEVEL_HALF_WIDTH)
    cuts = [[0.0] * len(SHAPE_PEAKS) for _ in Shape._fields]
    for role, role_truth in roles:
        for warmth, warmth_truth in warmths:
            if warmth_truth and (rule := rules.emotion_rules[emotion].get(f"{role}, {warmth}")):
                for steps, level_truth in zip(rule, levels, strict=True):
                    truth = min(role_truth, warmth_truth, level_truth)
                    for axis, step in zip(cuts, steps, strict=True):
                        axis[step + 2] = max(axis[step + 2], truth)
    return Shape(*map(_SHAPE.centroid, cuts))


class _Output:
    """An output variable's sets, sampled once over its range."""

    def __init__(self, low: float, high: float, memberships: Callable[[float], list[float]]) -> None:
        self._points = [low + (high - low) * index / INTERVALS for index in range(INTERVALS + 1)]
        self._sets = list(zip(*map(memberships, self._points), strict=True))
        self._middle = (low + high) / 2

    def centroid(self, cuts: Sequence[float]) -> float:
        union = [0.0] * len(self._points)
        for cut, samples in zip(cuts, self._sets, strict=True):
            if cut > 0:
                union = [y if y > (z := x if x < cut else cut) else z for x, y in zip(samples, union, strict=True)]
        # The trapezoid rule: each end has half an interval to itself.
        union[0] /= 2
        union[-1] /= 2
        area = math.fsum(union)
        return math.fsum(map(float.__mul__, union, self._points)) / area if area else self._middle


def _gaussians(value: float, peaks: Sequence[float], sigma: float) -> list[float]:
    return [math.exp(-((value - peak) ** 2) / (2 * sigma**2)) for peak in peaks]


def _triangles(value: float, peaks: Sequence[float], half_width: float) -> list[float]:
    return [max(0.0, 1 - abs(value - peak) / half_width) for peak in peaks]


def _truest(truths: Sequence[float]) -> int:
    """Return the index of the truest label. A tie goes to the later, kinder one."""
    return max(range(len(truths)), key=lambda index: (round(truths[index], 6), index))


_ROLE = _Output(0.0, 1.0, lambda value: _gaussians(value, ROLE_PEAKS, ROLE_SIGMA))
_WARMTH = _Output(0.0, 1.0, lambda value: _triangles(value, WARMTH_PEAKS, WARMTH_HALF_WIDTH))
_SHAPE = _Output(-1.0, 1.0, lambda value: _gaussians(value, SHAPE_PEAKS, SHAPE_SIGMA))
