"""Maps valence and arousal to action units of the Facial Action Coding System."""

from realact.character.affect import CALM, Affect, BasicEmotion
from realact.character.personality import ByType, Personality

ActionUnits = dict[int, float]

# Table 3.4. The filter is that of RealAct's model. Intensity and the neutral values are stand-ins: the model
# divides an introvert's amounts by only 1.3, which the filter's removal of their faint ones cancels on average.
INTENSITY = ByType(0.8, 1.0, 1.0, 0.58, 0.58)
HIDDEN_WITHIN = ByType(0.17, 0.1, 0.1, 0.25, 0.25)
SMALLEST_SHOWN = 0.1

# Amount per unit of valence and of arousal: Boukricha et al. (2009) as RealAct's model tunes them, with AU 15 on.
REGRESSION = {
    1: (0.06, -0.04),
    2: (-0.04, 0.20),
    4: (-0.72, 0.44),
    5: (-0.06, 0.64),
    6: (-0.16, 0.18),
    7: (-0.10, -0.02),
    10: (-0.40, 0.40),
    12: (1.14, 0.18),
    15: (-0.92, -0.04),
    25: (-0.22, 0.46),
    26: (-0.04, 0.46),
    43: (-0.22, -0.22),
}
# The regression has no Duchenne smile and hardly any sadness, so EMFACS's prototypes are blended in.
# Their units are EMFACS's, with a few added so that anger is no smirk and the mouth reads from across a room.
# The amounts and the blend are stand-ins.
PROTOTYPES: dict[BasicEmotion, ActionUnits] = {
    "happy": {6: 0.9, 12: 1.0},
    "sad": {1: 1.3, 4: 0.5, 15: 1.0},
    "surprise": {1: 1.2, 2: 1.2, 5: 0.9, 26: 0.8},
    "fear": {1: 1.3, 2: 0.6, 4: 0.5, 5: 1.1, 7: 0.2, 20: 0.9, 25: 0.5, 26: 0.35},
    "angry": {4: 1.3, 5: 0.6, 7: 0.7, 9: 0.4, 15: 0.65, 17: 0.4, 23: 0.8},
    "disgust": {4: 0.4, 7: 0.6, 9: 1.2, 10: 0.8, 15: 0.6, 16: 0.4},
}
REGRESSION_SHARE, PROTOTYPE_SHARE = 0.35, 0.7
# A smile opens into a grin between these amounts of AU 12. A stand-in, which leaves an introvert's smile closed.
GRIN_FROM, GRIN_FULL = 0.58, 0.85


def action_units(personality: Personality, affect: Affect) -> ActionUnits:
    """Return the action units that show `affect`. Slight feelings stay hidden, the more so for introverts."""
    hidden = HIDDEN_WITHIN.at(personality)
    valence, arousal = (value if abs(value) > hidden else 0.0 for value in (affect.valence, affect.arousal))
    shown = Affect(valence, arousal, {name: level for name, level in affect.named.items() if level > hidden})
    if shown == CALM:
        return {}
    # An emotion stirred by name shows as its prototype, since the regression cannot tell it from its neighbours.
    unnamed = 1 - max(shown.named.values(), default=0.0)
    units = {
        au: unnamed * REGRESSION_SHARE * (by_valence * valence + by_arousal * arousal)
        for au, (by_valence, by_arousal) in REGRESSION.items()
    }
    for emotion, level in shown.basic_emotions(personality.dominance).items():
        for au, amount in PROTOTYPES[emotion].items():
            units[au] = units.get(au, 0.0) + (1 - unnamed * (1 - PROTOTYPE_SHARE)) * level * amount
    intensity = INTENSITY.at(personality)
    scaled = {au: min(1.0, amount * intensity) for au, amount in sorted(units.items())}
    return {au: amount for au, amount in with_teeth(scaled).items() if amount >= SMALLEST_SHOWN}


def with_teeth(units: ActionUnits) -> ActionUnits:
    """Return the units with the lips parted as far as their smile is broad."""
    parted = min(1.0, (units.get(12, 0.0) - GRIN_FROM) / (GRIN_FULL - GRIN_FROM))
    return units | {25: parted} if parted > units.get(25, 0.0) else units
