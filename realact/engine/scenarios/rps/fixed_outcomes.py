"""A rigged game, for studies in which winning must not differ between conditions.

The character keeps its fist closed on the last beat, reads the visitor's hand, and shows its own a fixed `delay`
after the beat. That delay depends neither on its personality nor on how soon the hand was read.
"""

from realact.engine.behaviours import reactions
from realact.engine.scenarios.rps import moves
from realact.engine.scenarios.rps.game import REVEAL_SECONDS, RockPaperScissors
from realact.engine.scenarios.rps.policies import hand_for
from realact.messages.sensing import Cue

OPENING_SECONDS = 0.2
"""From the choice until the hand is on show."""


class FixedOutcomes(RockPaperScissors):
    """The game with its winners set in advance. `memory.thrown` stays false until the hand is chosen."""

    @property
    def _lands(self) -> float:
        return self.memory.throw_at + self.settings.delay

    def advance(self) -> None:
        memory = self.memory
        if memory.phase == "go" and self.actor.now < memory.throw_at:
            memory.deadline = memory.throw_at
            moves.wind_up(self.actor, self._lands)
        elif memory.phase == "go":
            self.fire("proceed")
        elif memory.phase == "hands" and not memory.thrown:
            self._choose()
        elif memory.phase == "hands" and memory.display.character_hand is None:
            self.show(character_hand=memory.committed)
            self.wait(REVEAL_SECONDS)
        else:
            super().advance()

    def on_enter_hands(self) -> None:
        self.memory.throw_at = min(self.memory.throw_at, self.actor.now)
        self.memory.deadline = self._lands - OPENING_SECONDS
        self.show(prompt="show")
        reactions.keep_eyes_on_visitor(self.actor, self.settings.delay, "game")

    def _see_throw(self, cue: Cue) -> None:
        memory = self.memory
        if not memory.thrown and (memory.phase != "hands" or memory.seen is None):
            memory.seen = cue

    def _choose(self) -> None:
        """Choose the hand that gives the outcome. Against an unseen hand, the one drawn at Ready stands."""
        memory, outcomes = self.memory, self.settings.outcomes
        if (seen := self._visitor_throw) and seen.hand:
            memory.committed = hand_for(outcomes[len(self.game.winners) % len(outcomes)], seen.hand)
        memory.thrown, memory.deadline = True, self._lands
        moves.throw(self.actor, memory.committed, self._lands)
