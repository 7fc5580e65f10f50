"""Idle gestures and postures, after Table 3.3: posture shifts, self-adaptors, lean, twitches and spaciousness."""

import math
from dataclasses import dataclass, field

from realact.bml.document import Mode, Posture, PostureElement, Time
from realact.character.expressivity_scales import ACTIVATION_BASE
from realact.character.personality import ByType
from realact.engine.behaviours.controller import Character, Controller
from realact.engine.behaviours.gestures import gesture
from realact.engine.behaviours.request import Request, Situation
from realact.messages.style import Catalogue, GestureInfo, GestureKind, Style

# The pause is that of RealAct's model. Whatever is not a posture shift is a self-adaptor.
PAUSE_SECONDS = ByType(6.0, 3.0, 9.0, 4.0, 10.0)
POSTURE_SHIFT_SHARE = ByType(0.6, 0.1, 0.9, 0.1, 0.9)
# Stand-ins: as a visit goes on, posture shifts thin out toward this share of their first rate.
SETTLED_SHARE, SETTLING_SECONDS = 0.4, 90.0
TWITCH_INTERVAL_SECONDS = 11.0
STALE_SECONDS, BETWEEN_CLIPS_SECONDS = 5.0, 0.5
# A posture shift of the hands leaves them there, as people do, for about this long.
RESTS = {
    "HANDS_ON_HIPS": "ARMS_AKIMBO",
    "CLASP_HANDS": "HANDS_CLASPED",
    "FOLD_ARMS": "ARMS_CROSSED",
    "HANDS_BEHIND_BACK": "HANDS_BEHIND",
}
REST_SECONDS = 22.0
# These rests are too closed, or too far from a gesture, to be kept up before a visitor.
RESTS_ALONE = ("ARMS_CROSSED", "HANDS_BEHIND")
# Stand-ins: how often the hand that is not playing goes to the hip, at no openness and at full.
FREE_HAND_ON_HIP = 0.2, 0.95
# People fidget with one hand for a while, and leave the other at rest.
HAND_CHANGE_SHARE, BOTH_HANDS_WEIGHT = 0.1, 0.35
HANDS: tuple[Mode, ...] = ("LEFT_HAND", "RIGHT_HAND")


@dataclass(slots=True)
class IdleController(Controller):
    """Chooses the stance, idle gestures and twitches. With `stable_leans_forward` off, the lean is reversed.

    A scenario may set limits. `habits` are the only lexemes to choose from, if there are any, and `barred` ones are
    never chosen. `held` has the posture that it keeps each part in. With `keeps_rests` off, hands always come down.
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
    barred: tuple[str, ...] = ()
    keeps_rests: bool = True
    arms: str = ""
    """The posture in which the hands rest, if it is not their style's own."""
    hand: Mode = "RIGHT_HAND"
    chosen_rest: str = ""
    rest_until: float = 0.0

    @property
    def next_due(self) -> float:
        due = min(self.next_stance, self.next_gesture, self.next_twitch)
        return min(due, self.visit_began or 0.0) if self._must_open_up else due

    @property
    def _must_open_up(self) -> bool:
        return self.visit_began is not None and self.arms in RESTS_ALONE

    def act(self, character: Character) -> None:
        # It keeps track of the stance, so it waits rather than have a shift dropped. A new personality shows at once.
        if (until := character.attends_until("body")) and not self.new_personality:
            self.next_stance = max(self.next_stance, until)
        character.submit(*self.update(character.situation("gesture"), character.catalogue))

    def update(self, situation: Situation, catalogue: Catalogue) -> list[Request]:
        now = situation.now
        requests = [
            self._stand(situation) if now >= self.next_stance or self._must_open_up else None,
            self._fidget(situation, catalogue) if now >= self.next_gesture else None,
            self._twitch(situation, catalogue) if now >= self.next_twitch else None,
        ]
        return [request for request in requests if request]

    def restart(self, now: float) -> None:
        """Show a new personality at once."""
        self.next_stance, self.next_gesture = now, min(self.next_gesture, now + 1.5)
        self.new_personality, self.chosen_rest = True, ""

    def rest_free_hand(self, situation: Situation) -> Request | None:
        """Choose where the left hand rests while the right one plays, unless it has a rest that will do."""
        if not self.keeps_rests or (situation.now < self.rest_until and self.arms in ("", "HAND_ON_HIP")):
            return None
        least, most = FREE_HAND_ON_HIP
        share = least + (most - least) * situation.manner.stance(situation.affect).openness
        self.chosen_rest = "HAND_ON_HIP" if self.dice.chance(share * (0.5 if self.arms else 1.0)) else ""
        self.rest_until = situation.now + self.dice.around(REST_SECONDS)
        return self._stand(situation, at_once=True)

    def stance_shift(self, style: Style) -> Posture:
        """Build the shift to the resting posture, without the parts that are `held`."""
        sync: dict[str, Time] = {"start": 0.0, "end": 1.5 / style.speed}
        parts = {"torso": PostureElement("WHOLEBODY", self.lean), "arms": PostureElement("ARMS", self.arms)}
        return Posture(
            id="posture",
            stance=None if "stance" in self.held else "STANDING",
            poses=tuple(pose for part, pose in parts.items() if pose.lexeme and part not in self.held),
            shift=True,
            sync=sync,
            style=style,
        )

    def _stand(self, situation: Situation, *, at_once: bool = False) -> Request | None:
        self.next_stance, self.new_personality = situation.now + 3.0, False
        stability = -situation.personality.neuroticism * (1 if self.stable_leans_forward else -1)
        forward, style = stability + 0.5 * situation.affect.valence, situation.manner.stance(situation.affect)
        lean = "UPRIGHT" if abs(forward) < 0.45 else "LEAN_FORWARD" if forward > 0 else "LEAN_BACK"
        arms, at_once = self._rest(situation), at_once or self._must_open_up
        if (lean, arms) == (self.lean, self.arms) and self.stance and _alike(self.stance, style):
            return None
        self.lean, self.arms, self.stance = lean, arms, style
        shift = self.stance_shift(style)
        self.arms = self.chosen_rest
        return Request("mid" if at_once else "low", "idle.lean", (shift,))

    def _rest(self, situation: Situation) -> str:
        """Return the posture in which the hands should rest now, or nothing if they have none to leave either."""
        unwelcome = RESTS_ALONE if self.visit_began is not None else ()
        keeps = self.chosen_rest not in (*unwelcome, "ARMS_AKIMBO" if self.crowded else "", "")
        if keeps and situation.now < self.rest_until and "arms" not in self.held:
            return self.chosen_rest
        self.chosen_rest = ""
        return self.arms and "ARMS_DOWN"

    def _fidget(self, situation: Situation, catalogue: Catalogue) -> Request | None:
        now, personality = situation.now, situation.personality
        if clip := self._idle_clip(situation, catalogue):
            self.next_gesture = now + clip.duration + BETWEEN_CLIPS_SECONDS
            return clip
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
        if not self.dice.chance(restless):
            return None
        if self.keeps_rests and self.last_lexeme in RESTS:
            self.chosen_rest, self.rest_until = RESTS[self.last_lexeme], now + self.dice.around(REST_SECONDS)
            # The stance takes the hands over while the gesture holds them.
            self.next_stance = now + 0.3 * request.duration
        return request

    def _idle_clip(self, situation: Situation, catalogue: Catalogue) -> Request | None:
        """Choose one of a site's gestures of the kind `idle`, which take the place of shifts and self-adaptors."""
        clips = [info for info in self._of_kind(catalogue, "idle") if info.lexeme not in self.barred]
        if not clips:
            return None
        clip = self.dice.choice([info for info in clips if info.lexeme != self.last_lexeme] or clips)
        self.last_lexeme = clip.lexeme
        request = gesture(clip, situation.style, "low", "idle.clip")
        request.patience, request.paused_by, request.resumable = STALE_SECONDS, "body", True
        return request

    def _of_kind(self, catalogue: Catalogue, kind: GestureKind) -> list[GestureInfo]:
        return [info for info in catalogue.values() if info.kind == kind and info.lexeme in (self.habits or catalogue)]

    def _twitch(self, situation: Situation, catalogue: Catalogue) -> Request | None:
        self.next_twitch = situation.now + self.dice.around(TWITCH_INTERVAL_SECONDS)
        if not self.dice.chance(situation.personality.neuroticism):
            return None
        return self._draw(situation, catalogue, "twitch")

    def _draw(self, situation: Situation, catalogue: Catalogue, kind: GestureKind) -> Request:
        """Choose any gesture of this kind but the last one. Only open characters with room choose spacious ones."""
        style = situation.style
        opened = max(0.0, style.openness)

        def weight(info: GestureInfo) -> float:
            if info.lexeme in (self.last_lexeme, *self.barred) or RESTS.get(info.lexeme) == self.arms:
                return 0.0
            if info.spacious:
                return 0.0 if self.crowded else 2.5 * opened
            if info.lexeme == "HANDS_BEHIND_BACK":
                return float(self.visit_began is None)
            if kind == "self_adaptor" and "left_arm" in info.parts:
                return BOTH_HANDS_WEIGHT
            return 1.0 - 0.9 * opened if info.lexeme in RESTS else 1.0

        lexeme = self.dice.weighted({info.lexeme: weight(info) for info in self._of_kind(catalogue, kind)})
        if kind != "twitch":
            self.last_lexeme = lexeme
            if self.dice.chance(HAND_CHANGE_SHARE):
                self.hand = "LEFT_HAND" if self.hand == "RIGHT_HAND" else "RIGHT_HAND"
        hand = self.dice.choice(HANDS) if kind == "twitch" else self.hand
        request = gesture(catalogue[lexeme], style, "low", f"idle.{kind}", hand)
        request.patience, request.paused_by = STALE_SECONDS, "body"
        return request


def _alike(one: Style, other: Style) -> bool:
    """Return whether two styles look alike while standing still."""
    stances = ((style.openness, style.tension, *style.shape) for style in (one, other))
    return math.dist(*stances) < 0.2
