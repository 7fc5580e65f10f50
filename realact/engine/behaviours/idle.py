"""Idle gestures and postures, after Table 3.3: posture shifts, self-adaptors, lean, twitches and spaciousness."""

import math
from dataclasses import dataclass, field, replace

from realact.bml.document import Mode, Posture, PostureElement, Time
from realact.character.expressivity_scales import ACTIVATION_BASE
from realact.character.personality import ByType
from realact.engine.behaviours.controller import Character, Controller
from realact.engine.behaviours.gestures import gesture
from realact.engine.behaviours.request import Request, Situation
from realact.messages.style import Catalogue, GestureKind, Style

# The pause is that of RealAct's model. Whatever is not a posture shift is a self-adaptor.
PAUSE_SECONDS = ByType(6.0, 3.0, 9.0, 4.0, 10.0)
POSTURE_SHIFT_SHARE = ByType(0.6, 0.1, 0.9, 0.1, 0.9)
# Stand-ins: as a visit goes on, posture shifts thin out toward this share of their first rate.
SETTLED_SHARE, SETTLING_SECONDS = 0.4, 90.0
TWITCH_INTERVAL_SECONDS = 11.0
STALE_SECONDS = 5.0
HANDS: tuple[Mode, ...] = ("LEFT_HAND", "RIGHT_HAND")


@dataclass(slots=True)
class IdleController(Controller):
    """Chooses the stance, idle gestures and twitches. With `stable_leans_forward` off, the lean is reversed.

    A script may set three limits. `habits` are the only lexemes to choose from, if there are any. `held` has the
    posture that it keeps each part in. `open_arms` is the share of an open stance that is shown.
    """

    stable_leans_forward: bool = True
    visit_began: float | None = None
    crowded: bool = False
    next_stance: float = 0.0
    next_gesture: float = 2.0
    next_twitch: float = 5.0
    last_lexeme: str = ""
    lean: str = ""
    stance: Style | None = None
    new_personality: bool = True
    habits: tuple[str, ...] = ()
    held: dict[str, str] = field(default_factory=dict)
    open_arms: float = 1.0

    @property
    def next_due(self) -> float:
        return min(self.next_stance, self.next_gesture, self.next_twitch)

    def act(self, character: Character) -> None:
        # It keeps track of the stance, so it waits rather than have a shift dropped. A new personality shows at once.
        if (until := character.attends_until("body")) and not self.new_personality:
            self.next_stance = max(self.next_stance, until)
        character.submit(*self.update(character.situation("gesture"), character.catalogue))

    def update(self, situation: Situation, catalogue: Catalogue) -> list[Request]:
        now = situation.now
        requests = [
            self._stand(situation) if now >= self.next_stance else None,
            self._fidget(situation, catalogue) if now >= self.next_gesture else None,
            self._twitch(situation, catalogue) if now >= self.next_twitch else None,
        ]
        return [request for request in requests if request]

    def restart(self, now: float) -> None:
        """Show a new personality at once."""
        self.next_stance, self.next_gesture = now, min(self.next_gesture, now + 1.5)
        self.new_personality = True

    def stance_shift(self, style: Style) -> Posture:
        """Build the shift to the resting posture, without the parts that are `held`."""
        sync: dict[str, Time] = {"start": 0.0, "end": 1.5 / style.speed}
        return Posture(
            id="posture",
            stance=None if "stance" in self.held else "STANDING",
            poses=() if "torso" in self.held else (PostureElement("WHOLEBODY", self.lean),),
            shift=True,
            sync=sync,
            style=replace(style, openness=min(style.openness, self.open_arms * style.openness)),
        )

    def _stand(self, situation: Situation) -> Request | None:
        self.next_stance, self.new_personality = situation.now + 3.0, False
        stability = -situation.personality.neuroticism * (1 if self.stable_leans_forward else -1)
        forward, style = stability + 0.5 * situation.affect.valence, situation.manner.stance(situation.affect)
        lean = "UPRIGHT" if abs(forward) < 0.45 else "LEAN_FORWARD" if forward > 0 else "LEAN_BACK"
        if lean == self.lean and self.stance and _alike(self.stance, style):
            return None
        self.lean, self.stance = lean, style
        return Request("low", "idle.lean", (self.stance_shift(style),))

    def _fidget(self, situation: Situation, catalogue: Catalogue) -> Request | None:
        now, personality = situation.now, situation.personality
        pause = self.dice.around(PAUSE_SECONDS.at(personality)) * 2 ** (-situation.affect.arousal / 2)
        pause /= math.pow(ACTIVATION_BASE, situation.manner.habits.activation)
        shifts = self.dice.chance(POSTURE_SHIFT_SHARE.at(personality))
        request = self._draw(situation, catalogue, "posture_shift" if shifts else "self_adaptor")
        self.next_gesture = now + request.duration + pause
        if not shifts:
            return request
        visit_seconds = 0.0 if self.visit_began is None else now - self.visit_began
        request.resumable = True
        restless = SETTLED_SHARE + (1 - SETTLED_SHARE) * math.exp(-visit_seconds / SETTLING_SECONDS)
        return request if self.dice.chance(restless) else None

    def _twitch(self, situation: Situation, catalogue: Catalogue) -> Request | None:
        self.next_twitch = situation.now + self.dice.around(TWITCH_INTERVAL_SECONDS)
        if not self.dice.chance(situation.personality.neuroticism):
            return None
        return self._draw(situation, catalogue, "twitch")

    def _draw(self, situation: Situation, catalogue: Catalogue, kind: GestureKind) -> Request:
        """Choose any gesture of this kind but the last one. Only open characters with room choose spacious ones."""
        style = situation.style
        spacious_weight = 0.0 if self.crowded else 2.5 * max(0.0, style.openness)
        lexeme = self.dice.weighted(
            {
                info.lexeme: (spacious_weight if info.spacious else 1.0) * (info.lexeme != self.last_lexeme)
                for info in catalogue.values()
                if info.kind == kind and (not self.habits or info.lexeme in self.habits)
            }
        )
        if kind != "twitch":
            self.last_lexeme = lexeme
        request = gesture(catalogue[lexeme], style, "low", f"idle.{kind}", self.dice.choice(HANDS))
        request.patience, request.paused_by = STALE_SECONDS, "body"
        return request


def _alike(one: Style, other: Style) -> bool:
    """Return whether two styles look alike while standing still."""
    stances = ((style.openness, style.tension, *style.shape) for style in (one, other))
    return math.dist(*stances) < 0.2
