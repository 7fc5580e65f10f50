"""The thesis's smile study: the character smiles when the visitor does, or at times of its own.

Those are random, or yoked: the times at which it answered somebody else.
"""

import math

from realact.engine.behaviours import reactions
from realact.engine.scenarios.encounter import Encounter, Memory, ScenarioContext
from realact.messages.sensing import Cue


class Mimicry(Encounter[Memory]):
    def __init__(self, scene: ScenarioContext, memory: Memory) -> None:
        super().__init__(scene, memory)
        self._contingent, self._settings = scene.mimicry.smiles == "contingent", scene.mimicry

    def on_cue(self, cue: Cue) -> None:
        # An unanswered smile must not reach emotion either, or it would show in the face after all.
        if self._contingent or cue.cue != "smile":
            super().on_cue(cue)

    def on_enter_engage(self) -> None:
        super().on_enter_engage()
        if not self._contingent:
            # A yoked smile that fell within the greeting comes at once.
            self._plan_smile(after=-math.inf)

    def advance(self) -> None:
        if self.memory.phase != "engage":
            super().advance()
            return
        # The same smile and the same feeling as in the contingent condition: only the timing differs.
        reactions.smile(self.actor)
        self.actor.feel("smile")
        self._plan_smile(after=self.actor.now)

    def _plan_smile(self, after: float) -> None:
        if self._settings.smiles != "yoked":
            self.wait(self.memory.dice.around(self._settings.interval))
            return
        arrived = self.actor.state.idle.visit_began or 0.0
        moments = (arrived + seconds for seconds in self._settings.times)
        self.memory.deadline = min((moment for moment in moments if moment > after), default=math.inf)
