"""Mimicry as a study's condition: the thesis's smiles, and mirrored nods, head tilt and lean.

Each is contingent, so that it answers the visitor, or comes at times of its own. Those are random, or yoked: the
times at which the character answered somebody else.
"""

import math
from dataclasses import dataclass, field, replace
from typing import Annotated, Literal

from pydantic import Field

from realact.base.dice import Dice
from realact.base.settings import Settings
from realact.engine.behaviours import mirroring, reactions
from realact.engine.scenarios.encounter import GREET_SECONDS, NOTICE_SECONDS, Encounter
from realact.engine.scenarios.focus import FOCUSES, Focus
from realact.engine.scenarios.scenario import Memory
from realact.messages.sensing import POSTURE_CUES, Cue

Timing = Literal["contingent", "non-contingent", "yoked"]
Seconds = Annotated[float, Field(ge=0, le=86400)]
Movement = Literal["nod", "tilt_left", "tilt_right", "tilt_level", "lean_forward", "lean_back", "lean_upright"]
MOVEMENTS = ("nod", *POSTURE_CUES)
RANDOM_MOVEMENTS = {
    "nod": (("nod",), None),
    "tilt": (("tilt_left", "tilt_right"), "tilt_level"),
    "lean": (("lean_forward", "lean_back"), "lean_upright"),
}
"""For each kind, the movements to choose from, and the one that ends them."""
MAX_WAITING = 200
MIRRORING = replace(FOCUSES["standing"], pose=10.0, postures=True).including(["nod"])


class MimicrySettings(Settings):
    """The [mimicry] table. Yoked smiles come at `times`, and yoked movements are `moves`, from the visitor's arrival.

    The kinds of movement in `mirror` follow the visitor's after `delay` seconds.
    """

    smiles: Timing = "contingent"
    times: tuple[Seconds, ...] = Field((), max_length=10_000)
    interval: float = Field(10.0, ge=1, le=3600)
    movements: Literal["none", Timing] = "none"
    mirror: tuple[Literal["nod", "tilt", "lean"], ...] = Field(("nod", "tilt", "lean"), min_length=1)
    delay: float = Field(4.0, ge=0, le=60)
    moves: tuple[tuple[Seconds, Movement], ...] = Field((), max_length=10_000)


@dataclass(slots=True)
class MimicryMemory(Memory):
    """The movements that wait, soonest first, and the next smile. In an older snapshot that is the `deadline`."""

    next_smile: float = -math.inf
    waiting: list[tuple[float, str]] = field(default_factory=list)
    drawn: int = 0


class Mimicry(Encounter[MimicryMemory]):
    """An encounter in which the timing of the character's smiles and movements is the study's condition."""

    MEMORY, TABLE, SETTINGS, NEEDS = MimicryMemory, "mimicry", MimicrySettings, ("smile",)
    settings: MimicrySettings

    @property
    def focus(self) -> Focus:
        """The sensors work alike in every condition with movements, so that all measure the visitor alike."""
        return MIRRORING if self.memory.phase == "engage" and self.settings.movements != "none" else super().focus

    def on_cue(self, cue: Cue) -> None:
        memory, settings = self.memory, self.settings
        if cue.cue in MOVEMENTS:
            mirrors = settings.movements == "contingent" and cue.cue.partition("_")[0] in settings.mirror
            if mirrors and memory.phase == "engage" and self.room.subject is None and len(memory.waiting) < MAX_WAITING:
                memory.waiting = sorted([*memory.waiting, (cue.time + settings.delay, cue.cue)])
                self._set_deadline()
        # An unanswered smile must not reach emotion either, or it would show in the face after all.
        elif settings.smiles == "contingent" or cue.cue != "smile":
            super().on_cue(cue)

    def on_enter_engage(self) -> None:
        super().on_enter_engage()
        memory, settings = self.memory, self.settings
        mirroring.release(self.actor)
        if settings.movements != "none":
            mirroring.hold_lean(self.actor, "UPRIGHT")
        memory.waiting = []
        if settings.movements == "yoked":
            # What fell within the greeting comes at once. After a handover, the past is not played again.
            moves = ((self._arrived + seconds, name) for seconds, name in settings.moves)
            memory.waiting = sorted((move for move in moves if move[0] >= self._since), key=lambda move: move[0])
        self._plan_smile(after=self._since)
        self._set_deadline()

    def on_enter_farewell(self) -> None:
        mirroring.release(self.actor)
        super().on_enter_farewell()

    def on_enter_closed(self) -> None:
        mirroring.release(self.actor)
        super().on_enter_closed()

    def advance(self) -> None:
        memory, now = self.memory, self.actor.now
        if memory.phase != "engage":
            super().advance()
            return
        if now >= memory.next_smile:
            # The same smile and the same feeling as in the contingent condition: only the timing differs.
            reactions.smile(self.actor)
            self.actor.feel("smile")
            self._plan_smile(after=now)
        while memory.waiting and memory.waiting[0][0] <= now:
            mirroring.mirror(self.actor, memory.waiting.pop(0)[1])
        self._set_deadline()

    @property
    def _arrived(self) -> float:
        return self.actor.state.idle.visit_began or 0.0

    @property
    def _since(self) -> float:
        """The time from which yoked acts are still to come."""
        just_greeted = self.actor.now - self._arrived < 2 * (NOTICE_SECONDS + GREET_SECONDS)
        return -math.inf if just_greeted else self.actor.now

    def _plan_smile(self, after: float) -> None:
        memory, settings = self.memory, self.settings
        if settings.smiles == "non-contingent":
            memory.next_smile = self.actor.now + memory.dice.around(settings.interval)
        else:
            moments = (self._arrived + seconds for seconds in settings.times if settings.smiles == "yoked")
            memory.next_smile = min((moment for moment in moments if moment > after), default=math.inf)

    def _set_deadline(self) -> None:
        memory, settings = self.memory, self.settings
        if memory.next_smile == -math.inf:
            memory.next_smile = memory.deadline
        if settings.movements == "non-contingent" and not memory.waiting:
            # The smiles have their own stream, so they are the same with and without movements.
            dice, memory.drawn = Dice(f"{memory.dice.seed}/movement/{memory.drawn}"), memory.drawn + 1
            choices, back = RANDOM_MOVEMENTS[dice.choice(settings.mirror)]
            begins = self.actor.now + dice.around(settings.interval)
            memory.waiting = [(begins, dice.choice(choices)), *([(begins + dice.uniform(2, 5), back)] if back else [])]
        memory.deadline = min([memory.next_smile, *(time for time, _ in memory.waiting[:1])])
