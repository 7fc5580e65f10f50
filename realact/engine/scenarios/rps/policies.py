"""How the character chooses its throw. A policy sees only finished rounds, never the hand to come.

The one exception is in fixed_outcomes.py.
"""

from collections.abc import Callable, Sequence

from realact.base.dice import Dice
from realact.engine.scenarios.rps.outputs import Winner
from realact.engine.scenarios.rps.settings import GameSettings
from realact.messages.sensing import THROWS, Throw

BEATEN_BY: dict[Throw, Throw] = {"rock": "paper", "paper": "scissors", "scissors": "rock"}

Policy = Callable[[GameSettings, Dice, Sequence[Throw]], Throw]


def winner_of(character: Throw, visitor: Throw) -> Winner:
    if character == visitor:
        return "draw"
    return "character" if character == BEATEN_BY[visitor] else "visitor"


def hand_for(winner: Winner, visitor: Throw) -> Throw:
    return next(hand for hand in THROWS if winner_of(hand, visitor) == winner)


def fair(settings: GameSettings, dice: Dice, visitor_throws: Sequence[Throw]) -> Throw:
    return dice.choice(THROWS)


def counter(settings: GameSettings, dice: Dice, visitor_throws: Sequence[Throw]) -> Throw:
    """Choose a hand that tends to beat what the visitor has thrown most in this game."""
    return BEATEN_BY[dice.weighted({hand: (1.0 + visitor_throws.count(hand)) ** 2 for hand in THROWS})]


def sequence(settings: GameSettings, dice: Dice, visitor_throws: Sequence[Throw]) -> Throw:
    return settings.sequence[len(visitor_throws) % len(settings.sequence)]


POLICIES: dict[str, Policy] = {"fair": fair, "counter": counter, "sequence": sequence, "fixed": fair}
