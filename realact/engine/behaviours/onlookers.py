"""Gives attention to people other than the partner: passers-by, newcomers and the partner's group."""

import math
from dataclasses import dataclass

from realact.character.personality import ByType
from realact.engine.behaviours import reactions
from realact.engine.behaviours.actor import Actor

GLANCE_SECONDS, GLANCE_PAUSE_SECONDS = 1.2, 3.0
BECKON_SECONDS, BECKON_PAUSE_SECONDS = 2.5, 8.0
ANSWER_SECONDS = 1.2
RETRY_SECONDS = 0.5
# Stand-ins: an extravert turns to the others sooner, and looks longer.
SHARE_PAUSE_SECONDS = ByType(6.0, 4.5, 4.5, 8.0, 8.0)
SHARE_SECONDS = ByType(1.6, 2.0, 2.0, 1.1, 1.1)


@dataclass(slots=True)
class Onlookers:
    """The looks at other people. `chosen` is the index, among them, of whoever the target `bystander` follows.

    The pauses keep the character calm beside a busy corridor.
    """

    chosen: int | None = None
    next_glance: float = 0.0
    next_beckon: float = 0.0
    next_share: float = math.inf

    def is_ready_for(self, cue: str, now: float) -> bool:
        """Return whether a passer-by's cue gets an answer."""
        return (cue == "passer_by" and now >= self.next_glance) or (cue == "interested" and now >= self.next_beckon)

    def answer_passer_by(self, actor: Actor, cue: str) -> None:
        """Glance at a passer-by, or hold the look and beckon if they are interested."""
        beckons = cue == "interested"
        reactions.look(actor, "bystander", BECKON_SECONDS if beckons else GLANCE_SECONDS, cue)
        self.next_glance = actor.now + GLANCE_PAUSE_SECONDS
        if beckons:
            reactions.invite(actor)
            self.next_beckon = actor.now + BECKON_PAUSE_SECONDS

    def look_at_answerer(self, actor: Actor) -> None:
        reactions.look(actor, "bystander", ANSWER_SECONDS, "answer")

    def next_companion(self, actor: Actor, companions: list[int], *, free: bool) -> int | None:
        """Return whose turn it is for a look, if one is due. It waits until the eyes are `free`.

        A larger group gets looks more often.
        """
        if not companions:
            self.next_share = math.inf
            return None
        due = actor.now >= self.next_share
        if due and not free:
            self.next_share = actor.now + RETRY_SECONDS
            return None
        if due or self.next_share == math.inf:
            pause = SHARE_PAUSE_SECONDS.at(actor.state.personality) / math.sqrt(len(companions))
            self.next_share = (
                actor.now + SHARE_SECONDS.at(actor.state.personality) + actor.state.gaze.dice.around(pause)
            )
        if not due:
            return None
        return next((each for each in companions if self.chosen is None or each > self.chosen), companions[0])

    def share_gaze(self, actor: Actor) -> None:
        reactions.look(actor, "bystander", SHARE_SECONDS.at(actor.state.personality), "companion", "mid")
