"""What the game reports: the result of each round, and what the screen shows of it."""

from dataclasses import dataclass, field
from typing import Literal

from realact.messages.outputs import Display, Result, Score
from realact.messages.sensing import Throw

Winner = Literal["character", "visitor", "draw"]


@dataclass(frozen=True, slots=True)
class Round(Result):
    """One throw of the game. `visitor` and `winner` are None if the visitor's hand was not seen.

    `response_time` is the seconds from the last beat until the hand was known, and None for one that was chosen
    beforehand. A hand is `late` if it took its shape after there was time to see the character's.
    """

    round: int
    character: Throw
    visitor: Throw | None
    winner: Winner | None
    confidence: float | None = None
    response_time: float | None = None
    late: bool = False
    type: Literal["round"] = field(default="round", kw_only=True)

    def points(self) -> Score:
        return Score(int(self.winner == "visitor"), int(self.winner == "character"))

    def outcome(self) -> str:
        return Result.outcome(self) if self.winner else "unseen"

    def describe(self) -> str:
        theirs = f"a late {self.visitor}" if self.late else self.visitor or "an unseen hand"
        ending = {None: "they play again", "draw": "they draw"}.get(self.winner, f"the {self.winner} wins")
        return f"round {self.round}: it throws {self.character} against {theirs}, and {ending}"


@dataclass(frozen=True, slots=True)
class GameDisplay(Display):
    """A display with both hands.

    The `beats` are rock, paper, scissors, and the throw. `late` marks a hand that a sensor saw take its shape late.
    """

    character_hand: Throw | None = None
    visitor_hand: Throw | None = None
    late: Literal[True] | None = None
