"""The descriptor of the `rps` scenario."""

from realact.engine.scenarios.rps.fixed_outcomes import FixedOutcomes
from realact.engine.scenarios.rps.game import RockPaperScissors
from realact.engine.scenarios.rps.settings import GameSettings


class Rps(RockPaperScissors):
    """Rock-paper-scissors, played fairly unless the settings fix the outcomes."""

    @classmethod
    def variant(cls, settings: GameSettings) -> type[RockPaperScissors]:
        return FixedOutcomes if settings.policy == "fixed" else RockPaperScissors
