"""Maps personality and emotion to Laban Effort, after PERFORM (Durupinar et al. 2016)."""

from realact.character.affect import Affect
from realact.character.personality import Personality
from realact.messages.style import Effort

# Equation 9: a row for each of Space, Weight, Time and Flow, and a column for each of O, C, E, A and N.
TRAITS_TO_EFFORT = (
    (-0.921, 0.928, -0.894, 0.0, -1.0),
    (0.0, 0.0, 0.0, -1.0, 0.0),
    (0.0, -0.857, 0.99, -1.0, 0.97),
    (-0.931, 0.938, -1.0, 0.0, -0.762),
)
# PERFORM leaves emotion for later. The signs are those of Su's Table 6, in which positive emotions are flexible,
# light, quick and free. The sizes are stand-ins.
BY_VALENCE = Effort(space=-0.3, weight=-0.5, time=0.2, flow=-0.4)
BY_AROUSAL = Effort(space=0.0, weight=0.2, time=0.4, flow=0.0)


def effort_of(personality: Personality) -> Effort:
    """Return a personality's Effort: on each factor, the sum of the strongest pull each way (equations 10 to 12)."""
    pulls = ([weight * trait for weight, trait in zip(row, personality.ocean, strict=True)] for row in TRAITS_TO_EFFORT)
    return Effort(*(max(0.0, *each) + min(0.0, *each) for each in pulls))


def shifted(effort: Effort, affect: Affect) -> Effort:
    """Return `effort` as shifted by the current emotion."""
    return Effort(
        *[
            max(-1.0, min(1.0, own + affect.valence * by_valence + affect.arousal * by_arousal))
            for own, by_valence, by_arousal in zip(effort, BY_VALENCE, BY_AROUSAL, strict=True)
        ]
    )
