"""Works out from a game's winners what is notable about a round or its end, and how much it matters."""

from collections.abc import Sequence
from itertools import accumulate, takewhile
from typing import NamedTuple

from realact.engine.scenarios.rps.outputs import Winner

POINTS: dict[Winner, int] = {"character": 1, "draw": 0, "visitor": -1}


class Stakes(NamedTuple):
    """An occasion of the repertoire, its circumstances with the most notable first, and its weight from 0 to 1."""

    occasion: str
    circumstances: tuple[str, ...] = ()
    level: float = 0.0


def is_match_point(winners: Sequence[Winner], rounds: int) -> bool:
    """Return whether the game is still open, and a win in the next round could settle it."""
    left = rounds - len(winners)
    return bool(winners) and left - 1 <= abs(_leads(winners)[-1]) <= left


def of_next_round(winners: Sequence[Winner], rounds: int) -> tuple[str, ...]:
    """Return the circumstances of the round that follows these."""
    holds = {"first": not winners, "match_point": is_match_point(winners, rounds), "last": len(winners) == rounds - 1}
    return tuple(filter(holds.get, holds))


def of_round(winners: Sequence[Winner], rounds: int) -> Stakes:
    """Return the stakes of the last of these rounds. The weights are stand-ins."""
    last, leads = winners[-1], _leads(winners)
    run = len(list(takewhile(last.__eq__, reversed(winners))))
    own = [POINTS[last] * lead for lead in leads]
    weights = {
        "comeback": 0.5 * (own[-1] >= 0 and min(own[-3:]) < 0),
        "long_streak": 0.4 * (run >= 3),
        "match_point": 0.5 * is_match_point(winners[:-1], rounds),
        "streak": 0.35 * (run >= 2),
    }
    occasion = {"character": "win", "visitor": "loss", "draw": "draw"}[last]
    return Stakes(occasion, tuple(filter(weights.get, weights)), min(1.0, sum(weights.values())))


def of_game(winners: Sequence[Winner]) -> Stakes:
    """Return the stakes of a game that has all its rounds."""
    leads = _leads(winners)
    if not (lead := leads[-1]):
        return Stakes("tie", (), 0.5)
    holds = {
        "comeback": any(each * lead < 0 for each in leads),
        "sweep": abs(lead) > 1 and not {"character", "visitor"} <= {*winners},
        "close": abs(lead) == 1,
    }
    return Stakes("victory" if lead > 0 else "defeat", tuple(filter(holds.get, holds)), 1.0)


def _leads(winners: Sequence[Winner]) -> list[int]:
    """Return the character's lead before the first round and after each."""
    return list(accumulate((POINTS[each] for each in winners), initial=0))
