"""Compares the fuzzy model with scikit-fuzzy on the same rules and sets. The tests check results against it too.

python tools/bench_fuzzy.py
"""

import operator
import random
import time
from functools import reduce

import numpy as np
import skfuzzy
from skfuzzy import control

from realact.character import fuzzy
from realact.character.fuzzy_settings import ROLES, WARMTHS, FuzzySettings
from realact.character.personality import TRAITS, Personality
from realact.messages.style import Shape

STEPS = "-2", "-1", "0", "1", "2"
LEVELS = "neutral", "low", "high"
# Inputs are sampled finely, since scikit-fuzzy interpolates their sets. Outputs are sampled as ours are.
INPUT = np.linspace(0, 1, 601)
UNIT, SIGNED = (np.linspace(low, 1, fuzzy.INTERVALS + 1) for low in (0, -1))


def gaussians(variable, names, peaks, sigma):
    for name, peak in zip(names, peaks, strict=True):
        variable[name] = skfuzzy.gaussmf(variable.universe, peak, sigma)
    return variable


def triangles(variable, names, peaks, half_width):
    for name, peak in zip(names, peaks, strict=True):
        variable[name] = skfuzzy.trimf(variable.universe, [peak - half_width, peak, peak + half_width])
    return variable


class SkfuzzyModel:
    """Both layers of the fuzzy model in scikit-fuzzy, for one emotion."""

    def __init__(self, rules: FuzzySettings, emotion: str) -> None:
        traits = [control.Antecedent(INPUT, trait) for trait in TRAITS]
        for trait in traits:
            trait["L"] = skfuzzy.trapmf(INPUT, [0, 0, *fuzzy.TRAIT_RISE])
            trait["H"] = skfuzzy.trapmf(INPUT, [*fuzzy.TRAIT_RISE, 1, 1])
        role = gaussians(control.Consequent(UNIT, "role"), ROLES, fuzzy.ROLE_PEAKS, fuzzy.ROLE_SIGMA)
        warmth = triangles(control.Consequent(UNIT, "warmth"), WARMTHS, fuzzy.WARMTH_PEAKS, fuzzy.WARMTH_HALF_WIDTH)
        self.first = self._system(
            control.Rule(reduce(operator.and_, map(operator.getitem, traits, letters)), [role[r], warmth[w]])
            for letters, (r, w) in rules.personality_rules.items()
        )

        role = gaussians(control.Antecedent(INPUT, "role"), ROLES, fuzzy.ROLE_PEAKS, fuzzy.ROLE_SIGMA)
        warmth = triangles(control.Antecedent(INPUT, "warmth"), WARMTHS, fuzzy.WARMTH_PEAKS, fuzzy.WARMTH_HALF_WIDTH)
        level = triangles(control.Antecedent(INPUT, "level"), LEVELS, fuzzy.LEVEL_PEAKS, fuzzy.LEVEL_HALF_WIDTH)
        axes = [
            gaussians(control.Consequent(SIGNED, axis), STEPS, fuzzy.SHAPE_PEAKS, fuzzy.SHAPE_SIGMA)
            for axis in Shape._fields
        ]
        self.second = self._system(
            control.Rule(
                role[pair.split(", ")[0]] & warmth[pair.split(", ")[1]] & level[name],
                [axis[str(step)] for axis, step in zip(axes, steps, strict=True)],
            )
            for pair, by_level in rules.emotion_rules[emotion].items()
            for name, steps in zip(LEVELS, by_level, strict=True)
        )

    def evaluate(self, personality: Personality, level: float) -> list[float]:
        """Role, warmth, and the three of Shape."""
        self.first.inputs({trait: (value + 1) / 2 for trait, value in zip(TRAITS, personality.ocean, strict=True)})
        self.first.compute()
        self.second.inputs({**self.first.output, "level": level})
        self.second.compute()
        return [self.first.output["role"], self.first.output["warmth"], *map(self.second.output.get, Shape._fields)]

    @staticmethod
    def _system(rules):
        return control.ControlSystemSimulation(control.ControlSystem(list(rules)))


def evaluate(rules: FuzzySettings, emotion: str, personality: Personality, level: float) -> list[float]:
    part = fuzzy.story_role_of(personality, rules)
    return [*part, *fuzzy.shape_of(part, emotion, level, rules)]


def cases(count: int) -> list[tuple[Personality, float]]:
    dice = random.Random(0)
    return [(Personality(*(dice.uniform(-1, 1) for _ in TRAITS)), dice.random()) for _ in range(count)]


def main() -> None:
    rules, inputs = FuzzySettings(), cases(100)
    peer = SkfuzzyModel(rules, "happy")
    seconds, results = [], []
    for function in peer.evaluate, lambda *case: evaluate(rules, "happy", *case):
        began = time.process_time()
        results.append([function(*case) for case in inputs])
        seconds.append((time.process_time() - began) / len(inputs))
    print(f"both layers: scikit-fuzzy {seconds[0] * 1e3:.1f} ms, RealAct {seconds[1] * 1e3:.3f} ms")
    print(f"{seconds[0] / seconds[1]:.0f} times as fast (target 20)")
    print(f"largest difference: {np.abs(np.subtract(*results)).max():.4f}")


if __name__ == "__main__":
    main()
