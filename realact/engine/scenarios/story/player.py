"""One member of the cast on the stage: an Actor, where it stands, and whom it has to do with."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field

from realact.base.dice import Dice
from realact.base.footsteps import Placing
from realact.bml import document as bml
from realact.engine.behaviours import reactions
from realact.engine.behaviours.actor import Actor
from realact.engine.scenarios import steps
from realact.engine.scenarios.story.floor import ahead
from realact.engine.scenarios.story.outputs import Position, View
from realact.engine.scenarios.story.settings import StoryCharacter
from realact.engine.scenarios.story.walker import Walker
from realact.messages.sensing import Vec3

SOURCE = "story"
AHEAD = "room"
"""The target straight ahead, which idle gaze rests on when there is nobody to look at."""
POSTURE_SECONDS, POSTURE_KEPT_SECONDS = 1.0, 8.0
_RELAXED = {"torso": "UPRIGHT", "arms": "ARMS_DOWN", "legs": "LEGS_STRAIGHT", "stance": "STANDING"}


@dataclass(slots=True)
class PlayerState:
    """What a story remembers of one character.

    `partner` is whom it last had to do with, and `watched` are those whose heads its BML names.
    """

    walker: Walker
    on_stage: bool
    dice: Dice
    partner: str = ""
    watched: list[str] = field(default_factory=list)
    pointed_at: str = ""
    has_turned_away: bool = False
    is_leaving: bool = False
    reacts_until: float = -1000.0
    looks_until: float = -1000.0


class Player:
    """Acts on one character of a story. `everybody` has the whole cast by name."""

    def __init__(
        self, member: StoryCharacter, actor: Actor, state: PlayerState, everybody: Mapping[str, "Player"]
    ) -> None:
        self.name, self.member, self.actor, self.state, self.walker = member.name, member, actor, state, state.walker
        self._everybody = everybody

    @property
    def now(self) -> float:
        return self.actor.now

    @property
    def placing(self) -> Placing:
        return self.walker.placing(self.now)

    @property
    def eyes(self) -> Vec3:
        x, z, _ = self.placing
        return round(x, 2), self.member.eye_height, round(z, 2)

    @property
    def held(self) -> dict[str, str]:
        """The postures that the script has it hold, by body part."""
        return self.actor.state.idle.held

    @property
    def is_walking(self) -> bool:
        return self.now < self.walker.arrives

    @property
    def busy_seconds(self) -> float:
        """The time until it neither walks nor reacts."""
        return max(0.0, self.walker.arrives - self.now, self.state.reacts_until - self.now)

    def position(self) -> Position:
        x, z, heading = self.placing
        return Position(self.name, round(x, 2), round(z, 2), round(math.degrees(heading)), self.state.on_stage)

    def view(self) -> View:
        x, z, heading = self.placing
        far_x, far_z = ahead((x, z), heading, 3.0)
        targets = {name: self._everybody[name].eyes for name in self.state.watched}
        return View({AHEAD: (far_x, 1.55, far_z), **targets}, actor=self.name)

    def report_position(self) -> None:
        self.actor.report(self.position())
        self.actor.report(self.view())

    def target(self, what: "Player | Vec3") -> str:
        """Return the name of a person or point in this character's BML."""
        if not isinstance(what, Player):
            return " ".join(f"{each:.2f}" for each in what)
        if what.name not in (watched := self.state.watched):
            anchored = [name for name in watched if name == self.actor.state.gaze.anchor]
            self.state.watched = [*anchored, *watched[-1:], what.name]
            self.actor.report(self.view())
        return what.name

    def look(self, what: "Player | Vec3", seconds: float, reason: str) -> None:
        if self.now >= self.state.reacts_until:
            reactions.look(self.actor, self.target(what), seconds, reason)

    def attend_to(self, other: "Player | None", seconds: float = 0.0, reason: str = "partner") -> None:
        """Have idle gaze keep returning to them. With `seconds`, it goes there at once, unless the script has it."""
        gaze, state = self.actor.state.gaze, self.state
        gaze.anchor = self.target(other) if other and not state.has_turned_away else AHEAD
        if seconds and self.now >= max(state.looks_until, state.reacts_until):
            reactions.look(self.actor, gaze.anchor, seconds, reason)

    def gesture(self, lexeme: str, pace: float, aim: "Player | Vec3 | None", mutual: bool) -> dict[str, float]:
        """Make a gesture and return its sync times. POINT is aimed. A `mutual` one has no Style, so that hands meet."""
        hand: bml.Mode = "RIGHT_HAND"
        at = ""
        if lexeme == "POINT" and aim:
            (x, z, heading), (to_x, _, to_z) = self.placing, aim.eyes if isinstance(aim, Player) else aim
            at, leftward = self.target(aim), (to_x - x) * math.cos(heading) - (to_z - z) * math.sin(heading)
            hand = "LEFT_HAND" if leftward > 0.3 else hand
        return steps.gesture(self.actor, lexeme, SOURCE, hand, pace, at, styled=not mutual)

    def hold(self, postures: dict[str, str]) -> None:
        """Hold postures, given by body part, until the scene ends or others replace them."""
        for part, lexeme in postures.items():
            self.held[part] = lexeme
            if lexeme in ("ARMS_DOWN", "STANDING"):
                del self.held[part]
        self._shift(postures)
        self.actor.attend("body", POSTURE_KEPT_SECONDS, "script")

    def let_go(self, *parts: str) -> bool:
        """Release the postures of these parts, and return whether any was held."""
        released = {part: _RELAXED[part] for part in parts if self.held.pop(part, None)}
        if released:
            self._shift(released)
            self.actor.state.idle.lean = ""
        return bool(released)

    def _shift(self, postures: dict[str, str]) -> None:
        poses = tuple(bml.PostureElement(part.upper(), lexeme) for part, lexeme in postures.items() if part != "stance")
        sync: dict[str, bml.Time] = {"start": 0.0, "end": POSTURE_SECONDS}
        if "arms" in postures:
            # Taking the arms for a moment ends any idle gesture that would hide the posture.
            steps.submit(self.actor, f"{SOURCE}.posture", (bml.Wait(id="wait", duration=0.0),), steps.ARMS)
        posture = bml.Posture(id="posture", stance=postures.get("stance"), poses=poses, shift=True, sync=sync)
        steps.submit(self.actor, f"{SOURCE}.posture", (posture,))
