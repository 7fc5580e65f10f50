"""Models empathy and coping, which the thesis describes but does not implement. The numbers are stand-ins."""

from typing import Literal

from realact.character.personality import Personality

Coping = Literal["rally", "withdraw"]
LOSING_STREAK = 2


def empathy(personality: Personality) -> float:
    """Return how much of the visitor's luck the character feels as its own. Below zero, it feels the opposite."""
    agreeableness = personality.agreeableness
    return agreeableness if agreeableness > 0 else agreeableness / 2


def coping(personality: Personality, losses_in_a_row: int) -> Coping | None:
    """Return how the character copes with a losing streak, if at all.

    Extraverts rally and the unstable withdraw. One who is both rallies first, and withdraws as losses go on.
    """
    if losses_in_a_row < LOSING_STREAK:
        return None
    despair = 0.6 * personality.neuroticism * (losses_in_a_row - LOSING_STREAK + 1)
    if max(despair, personality.extraversion) < 0.15:
        return None
    return "withdraw" if despair > personality.extraversion else "rally"
