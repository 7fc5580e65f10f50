"""One character: its personality and emotion, its controllers, its attention and its scheduler.

The actor runs the idle controllers when they are due and carries every request to the scheduler. What the
character does about an event is in `reactions`, `reflex` and `game_moves`, which act through it.
"""

import math
from dataclasses import dataclass, field
from functools import partial
from typing import Literal, Self

from realact.base.dice import Dice
from realact.bml.document import Behaviour, Locomotion
from realact.character.affect import BasicEmotion
from realact.character.emotion import EmotionModel, EmotionState
from realact.character.expressivity import Adoption
from realact.character.fuzzy import story_role_of
from realact.character.fuzzy_settings import FuzzySettings
from realact.character.personality import NEUTRAL, Personality
from realact.character.settings import CharacterSettings, EmotionSettings
from realact.character.style import Manner
from realact.engine.behaviours.attention import AttentionController
from realact.engine.behaviours.blinks import BlinkController
from realact.engine.behaviours.distance import DistanceController
from realact.engine.behaviours.face import FaceController
from realact.engine.behaviours.gaze import GazeController
from realact.engine.behaviours.gestures import emblem_for, gesture
from realact.engine.behaviours.idle import IdleController, lean_shift
from realact.engine.behaviours.request import Channel, Request, Situation
from realact.engine.behaviours.scheduler import Scheduler
from realact.messages.inputs import Feedback
from realact.messages.outputs import Emotion, Traits
from realact.messages.ports import Output
from realact.messages.style import Catalogue
from realact.messages.world import Zone

EMOTION_REPORT_SECONDS = 0.5


@dataclass(slots=True)
class ActorState:
    personality: Personality
    emotion: EmotionState
    gaze: GazeController
    blinks: BlinkController
    face: FaceController
    idle: IdleController
    distance: DistanceController
    attention: AttentionController
    scheduler: Scheduler
    next_report: float = 0.0
    next_outburst: float = math.inf
    adoption: Adoption = field(default_factory=Adoption)
    startled_until: float = 0.0

    @classmethod
    def fresh(cls, settings: CharacterSettings, rules: FuzzySettings, seed: int) -> Self:
        def dice(stream: str) -> Dice:
            return Dice(f"{seed}/{settings.name}/{stream}")

        temperament = settings.personality if settings.personality_affects.emotion else NEUTRAL
        return cls(
            settings.personality,
            EmotionState.at_rest(temperament, dice("emotion"), story_role_of(temperament, rules).warmth),
            GazeController(dice("gaze")),
            BlinkController(dice("blinks")),
            FaceController(dice("face")),
            IdleController(dice("idle"), stable_leans_forward=settings.stable_leans == "forward"),
            DistanceController(),
            AttentionController(settings.name),
            Scheduler(settings.name),
        )


class Actor:
    """Set `now` before acting, and `cause` to the time of the event being answered. It reports to `outputs`.

    `stirred` says that something has acted on it since `advance`, so that `next_due` is out of date.
    """

    def __init__(
        self,
        settings: CharacterSettings,
        emotion: EmotionSettings,
        rules: FuzzySettings,
        catalogue: Catalogue,
        state: ActorState,
        outputs: list[Output],
    ) -> None:
        self.name, self.catalogue, self.state = settings.name, catalogue, state
        self.reflex_tree = settings.reflex_tree
        self.emotion = EmotionModel(emotion, state.emotion)
        self._manner_of = partial(Manner, rules=rules, clone=settings.expressivity, adoption=state.adoption)
        self.manner, self._neutral = self._manner_of(state.personality), self._manner_of(NEUTRAL)
        self.now = self.cause = 0.0
        self.stirred = False
        self._triggers, self._effects, self._outputs = emotion.triggers, settings.personality_affects, outputs

    def situation(self, controller: Literal["gaze", "gesture", "face"]) -> Situation:
        """The present, as this controller may know it."""
        manner = self.manner if getattr(self._effects, controller) else self._neutral
        return Situation(self.now, manner, self.emotion.at(self.now))

    def submit(self, *requests: Request | None) -> None:
        for request in requests:
            if request is not None:
                self.state.scheduler.submit(self.now, request, self.cause)
        self.stirred = True

    def attend(self, channel: Channel, seconds: float, reason: str) -> None:
        self._outputs.append(self.state.attention.attend(channel, self.now + seconds, reason))
        self.stirred = True

    def feel(self, event: str, strength: float = 1.0) -> None:
        """Let the event's trigger, if it has one, act on emotion, and show the result soon."""
        trigger = self._triggers.get(event)
        if trigger is None:
            return
        self.emotion.trigger(self.now, event, strength)
        peak = self.now + min(trigger.seconds, 1.0)
        self.state.face.renew_by(peak)
        self.stirred = True
        # Smiles and waves are answered in kind, not with an emblem.
        if trigger.valence and trigger.need != "belonging":
            self.state.next_outburst = peak

    def stir(self, emotion: BasicEmotion, intensity: float) -> None:
        """Raise one emotion by name, and show it at once."""
        self.emotion.stir(self.now, emotion, intensity)
        self.state.face.renew_by(self.now)
        self.state.idle.next_stance = self.now
        self.stirred = True

    def become(self, personality: Personality) -> None:
        self.state.personality, self.manner = personality, self._manner_of(personality)
        felt = self.manner if self._effects.emotion else self._neutral
        self.emotion.change_personality(self.now, felt.personality, felt.part.warmth)
        self.state.idle.restart(self.now)
        self.stirred = True
        self.introduce()

    def take_settings(self, settings: CharacterSettings, before: CharacterSettings) -> None:
        """After an edit. Traits that an operator has set meanwhile stay, unless the edit was to the personality."""
        idle = self.state.idle
        idle.stable_leans_forward, idle.stance = settings.stable_leans == "forward", None
        self.state.scheduler.actor = self.state.attention.actor = settings.name
        self.become(self.state.personality if settings.personality == before.personality else settings.personality)

    def mind_distance(self, zone: Zone) -> None:
        self.stirred |= zone != self.state.distance.zone
        self.state.idle.crowded = zone == "close"
        self.state.distance.notice(self.now, zone)

    def take_feedback(self, feedback: Feedback) -> None:
        self.stirred |= self.state.scheduler.correct(feedback)

    def report(self, output: Output) -> None:
        self._outputs.append(output)

    def introduce(self) -> None:
        self._outputs.append(Traits(self.name, self.state.personality.ocean))

    def resting_pose(self) -> tuple[Behaviour, ...]:
        """Give the shifts that take a fresh body to this one's spot on the floor and its stance."""
        idle, spot = self.state.idle, self.state.distance.spot
        walk = () if spot == "home" else (Locomotion(id="step", target=spot),)
        return (*walk, lean_shift(idle.lean, idle.stance)) if idle.stance else walk

    def next_due(self) -> float:
        state = self.state
        return min(
            state.next_report,
            state.next_outburst,
            state.gaze.next_due,
            state.blinks.next_due,
            state.face.next_due,
            state.idle.next_due,
            state.distance.next_due,
            state.attention.next_due(),
            state.scheduler.next_due(),
        )

    def advance(self) -> None:
        """Run the controllers that are due, then send what can be sent."""
        state, now = self.state, self.now
        self.cause = now
        self._outputs += state.attention.update(now)
        if now >= state.next_report:
            self._report_emotion()
        if now >= state.next_outburst:
            self._break_out()
        if now >= state.gaze.next_due:
            self._move_gaze()
        if now >= state.blinks.next_due:
            self.submit(state.blinks.update(self.situation("gaze")))
        if now >= state.face.next_due:
            self.submit(*state.face.update(self.situation("face")))
        if now >= state.idle.next_due:
            self._idle()
        if now >= state.distance.next_due:
            self._step()
        self._outputs += state.scheduler.dispatch(now, state.attention.flags)
        self.stirred = False

    def _move_gaze(self) -> None:
        gaze, attending = self.state.gaze, self.state.attention.flags.get("gaze")
        # The controller keeps track of where the eyes are, so it waits rather than have a move dropped.
        if attending and not gaze.glancing:
            gaze.next_due = attending.until
        else:
            self.submit(gaze.update(self.situation("gaze")))

    def _idle(self) -> None:
        idle = self.state.idle
        # The controller keeps track of the stance, so that waits too.
        if attending := self.state.attention.flags.get("body"):
            idle.keep_stance(attending.until)
        self.submit(*idle.update(self.situation("gesture"), self.catalogue))

    def _step(self) -> None:
        """Not from under a ball, unless somebody is too close."""
        distance = self.state.distance
        if self.now < self.state.startled_until and distance.zone != "close":
            distance.next_due = self.state.startled_until
        else:
            self.submit(distance.update(self.situation("gesture")))

    def _report_emotion(self) -> None:
        self.state.next_report = (self.now // EMOTION_REPORT_SECONDS + 1) * EMOTION_REPORT_SECONDS
        affect, mood = self.emotion.at(self.now), round(self.emotion.mood(self.now), 4)
        valence, arousal = round(affect.valence, 4), round(affect.arousal, 4)
        self._outputs.append(Emotion(self.name, valence, arousal, self.emotion.triggers, mood))

    def _break_out(self) -> None:
        self.state.next_outburst = math.inf
        situation = self.situation("gesture")
        lexeme = emblem_for(situation.affect, situation.style)
        if lexeme and not any(self.state.scheduler.is_busy_with(self.now, each) for each in ("emblem", "coping")):
            self.submit(gesture(self.catalogue[lexeme], situation.style, "mid", "emblem"))
