"""The thesis's smile study: the character smiles when the visitor does, or at times of its own.

Those are random, or yoked: the times at which it answered somebody else.
"""

import math
from typing import Annotated, Literal

from pydantic import Field

from realact.base.settings import Settings
from realact.engine.behaviours import reactions
from realact.engine.scenarios.encounter import Encounter
from realact.engine.scenarios.scenario import Memory
from realact.messages.sensing import Cue


class MimicrySettings(Settings):
    """The [mimicry] table. Yoked smiles come at `times`, in seconds from the visitor's arrival."""

    smiles: Literal["contingent", "non-contingent", "yoked"] = "contingent"
    times: tuple[Annotated[float, Field(ge=0, le=86400)], ...] = Field((), max_length=10_000)
    interval: float = Field(10.0, ge=1, le=3600)


class Mimicry(Encounter[Memory]):
    """An encounter in which the timing of the character's smiles is the study's condition."""

    TABLE, SETTINGS, NEEDS = "mimicry", MimicrySettings, ("smile",)
    settings: MimicrySettings

    def on_cue(self, cue: Cue) -> None:
        # An unanswered smile must not reach emotion either, or it would show in the face after all.
        if self.settings.smiles == "contingent" or cue.cue != "smile":
            super().on_cue(cue)

    def on_enter_engage(self) -> None:
        super().on_enter_engage()
        if self.settings.smiles != "contingent":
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
        if self.settings.smiles != "yoked":
            self.wait(self.memory.dice.around(self.settings.interval))
            return
        arrived = self.actor.state.idle.visit_began or 0.0
        moments = (arrived + seconds for seconds in self.settings.times)
        self.memory.deadline = min((moment for moment in moments if moment > after), default=math.inf)
