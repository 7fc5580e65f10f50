"""One member of the cast on the stage: an Actor, where it stands, and what the script has it hold and feel."""

import math
from collections.abc import Sequence
from dataclasses import replace

from realact.base.dice import Dice
from realact.bml import document as bml
from realact.bml.speech import natural_times
from realact.character.affect import BasicEmotion
from realact.engine.behaviours import gestures, reactions
from realact.engine.behaviours.actor import Actor, ActorState
from realact.engine.behaviours.request import Part, Request
from realact.messages.ports import Output
from realact.messages.sensing import Vec3
from realact.messages.style import Style
from realact.motion.performer import POSTURES
from realact.motion.walking import Placing
from realact.site.loading import Site
from realact.story.beats import Member
from realact.story.floor import ahead
from realact.story.news import Position, View
from realact.story.walker import Walker

AHEAD = "room"
"""The target straight ahead, which idle gaze rests on when there is nobody to look at."""
RENEW_SECONDS = 3.0
OPEN_ARMS_SHARE = 0.25
"""An extravert holds the hands out to a visitor. Seen from the side, and all through a story, that looks odd."""
POSTURE_SECONDS, POSTURE_KEPT_SECONDS = 1.0, 8.0
EXPRESSION = {"start": 0.0, "attackPeak": 0.3, "relax": 1.7, "end": 2.4}
_RELAXED = {"torso": "UPRIGHT", "arms": "ARMS_DOWN", "legs": "LEGS_STRAIGHT", "stance": "STANDING"}
_ARMS: tuple[Part, ...] = ("left_arm", "right_arm")


class Player:
    """`partner` is whom it last had to do with, and `watched` those whose heads its BML names."""

    def __init__(self, member: Member, site: Site, placing: Placing, on_stage: bool, outputs: list[Output]) -> None:
        config = site.config
        own = {"name": member.name, "personality": member.personality, "reflex_tree": member.reaction}
        settings = config.character.model_copy(update=own)
        state = ActorState.fresh(settings, member.rules, config.seed)
        self.name, self.member, self.on_stage = member.name, member, on_stage
        self.actor = Actor(settings, config.emotion, member.rules, site.catalogue, state, outputs)
        self.walker = Walker(member.skeleton, placing)
        self.dice = Dice(f"{config.seed}/{member.name}/story")
        self.partner: Player | None = None
        self.watched: list[Player] = []
        self.pointed_at = ""
        self.has_turned_away = self.is_leaving = False
        self.reacts_until = self.looks_until = -math.inf
        self.held: dict[str, str] = {}
        self._outputs, self._decay_seconds = outputs, config.emotion.decay_seconds
        self._feeling: tuple[BasicEmotion, float] | None = None
        self._next_renewal = math.inf

    @property
    def now(self) -> float:
        return self.actor.now

    @property
    def placing(self) -> Placing:
        return self.walker.placing(self.now)

    @property
    def is_walking(self) -> bool:
        return self.now < self.walker.arrives

    @property
    def busy_seconds(self) -> float:
        """Until it neither walks nor reacts."""
        return max(0.0, self.walker.arrives - self.now, self.reacts_until - self.now)

    def next_due(self) -> float:
        return min(self.actor.next_due(), self._next_renewal)

    def advance(self) -> None:
        if self.now >= self._next_renewal:
            self._renew()
        idle = self.actor.state.idle
        if self.now >= idle.next_due:
            for request in idle.update(self.actor.situation("gesture"), self.member.habits):
                self.actor.submit(replace(request, behaviours=tuple(map(self._staged, request.behaviours))))
        self.actor.advance()

    def report_position(self) -> None:
        x, z, heading = self.placing
        self._outputs.append(Position(self.name, round(x, 2), round(z, 2), round(math.degrees(heading)), self.on_stage))
        self.update_view()

    def update_view(self) -> None:
        x, z, heading = self.placing
        far_x, far_z = ahead((x, z), heading, 3.0)
        targets = {each.name: each.walker.eyes(self.now) for each in self.watched}
        self._outputs.append(View({AHEAD: (far_x, 1.55, far_z), **targets}, actor=self.name))

    def target(self, what: "Player | Vec3") -> str:
        """Its name in this character's BML."""
        if not isinstance(what, Player):
            return " ".join(f"{each:.2f}" for each in what)
        if what not in self.watched:
            anchored = [each for each in self.watched if each.name == self.actor.state.gaze.anchor]
            self.watched = [*anchored, *self.watched[-1:], what]
            self.update_view()
        return what.name

    def look(self, what: "Player | Vec3", seconds: float, reason: str) -> None:
        if self.now >= self.reacts_until:
            reactions.look(self.actor, self.target(what), seconds, reason)

    def attend_to(self, other: "Player | None", seconds: float = 0.0, reason: str = "partner") -> None:
        """Idle gaze now keeps returning to them. With `seconds`, it goes there at once, unless the script has it."""
        gaze = self.actor.state.gaze
        gaze.anchor = self.target(other) if other and not self.has_turned_away else AHEAD
        if seconds and self.now >= max(self.looks_until, self.reacts_until):
            reactions.look(self.actor, gaze.anchor, seconds, reason)

    def look_aside(self, direction: bml.Direction, degrees: float, seconds: float) -> None:
        gaze = self.actor.state.gaze
        sync: dict[str, bml.Time] = {"start": 0.0, "end": 0.6 / self.actor.situation("gaze").speed}
        shift = bml.Gaze(
            id="gaze",
            target=gaze.anchor,
            influence="HEAD",
            offset_angle=degrees,
            offset_direction=direction,
            shift=True,
            sync=sync,
        )
        gaze.come_back_after(self.now, seconds)
        self.actor.attend("gaze", seconds, "script")
        self._submit("look", (shift,), ("gaze",), seconds)

    def say(self, text: str) -> float:
        """Gives the seconds that it takes."""
        speech = bml.Speech(id="speech", text=text)
        self._submit("speech", (speech,), (), 0.0)
        return natural_times(speech)["end"]

    def stress(self) -> None:
        """Perhaps a beat of the hand, as speech has them: the more often, the more outgoing."""
        situation = self.actor.situation("gesture")
        if "arms" not in self.held and self.dice.chance(0.5 + 0.45 * situation.personality.extraversion):
            beats = [info for info in self.actor.catalogue.values() if info.kind == "beat"]
            request = gestures.gesture(self.dice.choice(beats), situation.style, "mid", "story.beat", self._hand(None))
            request.patience = 0.2
            self.actor.submit(request)

    def gesture(self, lexeme: str, pace: float, aim: "Player | Vec3 | None", mutual: bool = False) -> dict[str, float]:
        """Gives its sync times. POINT is aimed. A `mutual` one has no Style, so that two people's hands meet."""
        info, style = self.actor.catalogue[lexeme], Style() if mutual else self.actor.situation("gesture").style
        times = {name: time / max(0.6, min(1.6, style.speed * pace)) for name, time in info.sync.items()}
        hand = self._hand(aim) if lexeme == "POINT" else "RIGHT_HAND"
        request = gestures.gesture(info, style, "high", "story.gesture", hand, [*times.values()])
        if lexeme == "POINT" and aim:
            pointing = bml.Pointing(id="gesture", target=self.target(aim), mode=hand, sync={**times}, style=style)
            request.behaviours = (pointing,)
        # It takes both arms, so that no idle gesture goes on beside it.
        request.parts, request.urgent = (*request.parts, *_ARMS), True
        self.actor.submit(request)
        self.actor.attend("body", request.duration, "script")
        return times

    def move_head(self, lexeme: str) -> float:
        style, repetition = self.actor.situation("gesture").style, 1 if lexeme == "TILT" else 2
        seconds = 1.3 / math.sqrt(style.speed)
        head = bml.Head(
            id="head", lexeme=lexeme, repetition=repetition, amount=0.7, sync={"start": 0.0, "end": seconds}
        )
        self._submit("head", (head,), ("head",), seconds)
        return seconds

    def express(self, units: dict[int, float]) -> None:
        shown = [bml.FaceFacs(id=f"au{au}", au=au, amount=amount, sync={**EXPRESSION}) for au, amount in units.items()]
        self._submit("face", shown, (), 0.0)

    def hold(self, lexemes: Sequence[str]) -> None:
        """Until the scene ends or another posture replaces it."""
        for lexeme in lexemes:
            self.held[POSTURES[lexeme]] = lexeme
            if lexeme in ("ARMS_DOWN", "STANDING"):
                del self.held[POSTURES[lexeme]]
        self._shift(lexemes)
        self.actor.attend("body", POSTURE_KEPT_SECONDS, "script")

    def let_go(self, *parts: str) -> bool:
        """Of these parts' postures, or of all. Gives whether any was held."""
        released = [part for part in self.held if part in parts or not parts]
        if released:
            self._shift([_RELAXED[part] for part in released])
            self.held = {part: lexeme for part, lexeme in self.held.items() if part not in released}
            self.actor.state.idle.lean = ""
        return bool(released)

    def walk(self, legs: Sequence[bml.Locomotion]) -> None:
        seconds = self.walker.arrives - self.now
        self._submit("walk", legs, ("legs",), seconds)
        self.actor.attend("body", seconds, "walk")

    def feel(self, emotion: BasicEmotion | None, level: float) -> None:
        """Keep the emotion at this level, times the personality's proneness to it. None lets it fade."""
        self._feeling = (emotion, level) if emotion else None
        self._next_renewal = self.now + RENEW_SECONDS if emotion else math.inf
        if emotion:
            felt = self.actor.emotion.at(self.now).named.get(emotion, 0.0)
            self.actor.stir(emotion, max(0.0, level - felt))

    def _renew(self) -> None:
        self._next_renewal = self.now + RENEW_SECONDS
        if self._feeling:
            emotion, level = self._feeling
            self.actor.emotion.stir(self.now, emotion, level * (1 - math.exp(-RENEW_SECONDS / self._decay_seconds)))

    def _staged(self, behaviour: bml.Behaviour) -> bml.Behaviour:
        """An idle stance gives way to the postures that the script has it hold."""
        if not isinstance(behaviour, bml.Posture) or behaviour.style is None:
            return behaviour
        openness = min(behaviour.style.openness, OPEN_ARMS_SHARE * behaviour.style.openness)
        return replace(
            behaviour,
            stance=None if "stance" in self.held else behaviour.stance,
            poses=() if "torso" in self.held else behaviour.poses,
            style=replace(behaviour.style, openness=openness),
        )

    def _shift(self, lexemes: Sequence[str]) -> None:
        parts = {lexeme: POSTURES[lexeme] for lexeme in lexemes}
        posture = bml.Posture(
            id="posture",
            stance=next((lexeme for lexeme, part in parts.items() if part == "stance"), None),
            poses=tuple(bml.PostureElement(part.upper(), lexeme) for lexeme, part in parts.items() if part != "stance"),
            shift=True,
            sync={"start": 0.0, "end": POSTURE_SECONDS},
        )
        if "arms" in parts.values():
            # Taking the arms for a moment ends any idle gesture that would hide the posture.
            self._submit("posture", (bml.Wait(id="wait", duration=0.0),), _ARMS, 0.0)
        self._submit("posture", (posture,), (), 0.0)

    def _hand(self, aim: "Player | Vec3 | None") -> bml.Mode:
        if aim is None:
            return self.dice.choice(("LEFT_HAND", "RIGHT_HAND", "RIGHT_HAND"))
        (x, z, heading), (to_x, _, to_z) = self.placing, aim.walker.eyes(self.now) if isinstance(aim, Player) else aim
        return "LEFT_HAND" if (to_x - x) * math.cos(heading) - (to_z - z) * math.sin(heading) > 0.3 else "RIGHT_HAND"

    def _submit(self, what: str, behaviours: Sequence[bml.Behaviour], parts: tuple[Part, ...], seconds: float) -> None:
        self.actor.submit(Request("high", f"story.{what}", tuple(behaviours), parts, seconds, urgent=True))
