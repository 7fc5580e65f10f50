"""Turns personality and emotion into a movement style. The stage, stories and BVH files all take theirs from here.

Each model governs its own quantities, so that none is scaled twice:

- RealAct's tables: speed, extent, openness and tension, by extraversion and neuroticism.
- PERFORM: Effort. Its Time also sets the speed, but only from what RealAct's tables leave open.
- The fuzzy model: Shape, by role, warmth and emotion.
- A cloned expressivity: repetition, power, fluidity and activation. Its two extents take the place of the
  personality's speed, extent and openness.
"""

import math
from dataclasses import replace

from realact.character.affect import Affect, BasicEmotion
from realact.character.effort import effort_of, shifted
from realact.character.expressivity import Adoption, Habits, cloned
from realact.character.fuzzy import shape_of, story_role_of
from realact.character.fuzzy_settings import FuzzySettings
from realact.character.personality import NEUTRAL, ByType, Personality
from realact.character.settings import ExpressivitySettings
from realact.messages.style import Shape, Style

# Table 3.3's speed, within the ranges of RealAct's model (fast 1.2 to 1.7, slow 0.5 to 0.9).
SPEED = ByType(1.0, 1.4, 1.3, 0.75, 0.7)
# Table 3.3's spatial extent. The sizes here, and every weight below, are stand-ins.
EXTENT = ByType(1.0, 1.25, 1.25, 0.75, 0.75)
SUDDEN_SPEEDS_UP = 1.2
# Su's Table 5: warm behaviour spreads, rises and advances. This is the Shape of the warmest at rest.
WARMEST_SHAPE = 0.3
# The fuzzy model is evaluated at these steps of an emotion's level, when first needed, and interpolated between.
LEVEL_STEPS = 10

BUILT_IN_RULES = FuzzySettings()


class Manner:
    """Gives one personality's movement style for any emotion. Make a new one when the personality changes."""

    def __init__(
        self,
        personality: Personality = NEUTRAL,
        rules: FuzzySettings = BUILT_IN_RULES,
        clone: ExpressivitySettings | None = None,
        adoption: Adoption | None = None,
    ) -> None:
        self.personality, self.effort = personality, effort_of(personality)
        self.part = story_role_of(personality, rules)
        self._rules, self._dominance = rules, personality.dominance
        self._shapes: dict[tuple[BasicEmotion, int], Shape] = {}
        own = Habits(_speed_of(personality), EXTENT.at(personality), 0.8 * personality.extraversion)
        self._own_openness = own.openness
        self._habits, self._adoption = own.cloning(cloned(clone)) if clone else own, adoption

    @property
    def habits(self) -> Habits:
        return self._adoption.applied_to(self._habits) if self._adoption else self._habits

    def speed(self, affect: Affect) -> float:
        return self.habits.speed * (1 + 0.12 * affect.arousal + 0.05 * affect.valence)

    def style(self, affect: Affect) -> Style:
        habit = WARMEST_SHAPE * 4 * (self.part.warmth - 0.5)
        horizontal, vertical, sagittal = [max(-1.0, min(1.0, habit + each)) for each in self.shape(affect)]
        space, weight, time, flow = shifted(self.effort, affect)
        habits = self.habits
        return Style(
            speed=self.speed(affect),
            extent=habits.extent,
            openness=habits.openness,
            tension=0.8 * max(0.0, self.personality.neuroticism) + 0.2 * max(0.0, affect.arousal),
            space=space,
            weight=weight,
            time=time,
            flow=flow,
            horizontal=horizontal,
            vertical=vertical,
            sagittal=sagittal,
            power=habits.power,
            fluidity=habits.fluidity,
            repetition=round(habits.repetition),
        )

    def stance(self, affect: Affect) -> Style:
        """Return the style for standing. Its openness is not cloned: gesture size does not say where hands rest."""
        return replace(self.style(affect), openness=self._own_openness)

    def shape(self, affect: Affect) -> Shape:
        """Return the fuzzy model's Shape for each emotion that is felt, averaged by their levels."""
        felt = [(name, level) for name, level in affect.basic_emotions(self._dominance).items() if level > 0.01]
        total, mixed = math.fsum([level for _, level in felt]), [0.0, 0.0, 0.0]
        for emotion, level in felt:
            step = min(int(level * LEVEL_STEPS), LEVEL_STEPS - 1)
            beyond = level * LEVEL_STEPS - step
            for axis, (below, above) in enumerate(
                zip(self._at(emotion, step), self._at(emotion, step + 1), strict=True)
            ):
                mixed[axis] += level / total * (below + beyond * (above - below))
        return Shape(*mixed)

    def _at(self, emotion: BasicEmotion, step: int) -> Shape:
        if (emotion, step) not in self._shapes:
            self._shapes[emotion, step] = shape_of(self.part, emotion, step / LEVEL_STEPS, self._rules)
        return self._shapes[emotion, step]


def _speed_of(personality: Personality) -> float:
    """Return a calm personality's speed: Table 3.3's, times that of the Time which the table leaves open.

    The table has neuroticism only beside marked extraversion or introversion. Between those it is PERFORM's, whose
    Table II makes the neurotic Sudden and the stable Sustained.
    """
    neuroticism = personality.neuroticism * (1 - abs(personality.extraversion))
    time = effort_of(replace(personality, extraversion=0.0, neuroticism=neuroticism)).time
    return SPEED.at(personality) * math.pow(SUDDEN_SPEEDS_UP, time)


NEUTRAL_MANNER = Manner()


def style_of(personality: Personality, affect: Affect) -> Style:
    """Return a personality's Style, with the built-in rules and no clone."""
    return Manner(personality).style(affect)
