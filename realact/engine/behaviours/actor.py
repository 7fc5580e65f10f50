"""One character: its personality and emotion, its controllers, its attention and its scheduler.

The actor runs the controllers when they are due and carries every request to the scheduler. What the
character does about an event is in `reactions`, `reflex` and the scenarios, which act through it.
"""

from dataclasses import dataclass, field, fields
from functools import partial
from typing import Self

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
from realact.engine.behaviours.controller import Controller, Modality
from realact.engine.behaviours.cospeech import ACCOMPANIMENTS
from realact.engine.behaviours.distance import DistanceController
from realact.engine.behaviours.emblems import EmblemController
from realact.engine.behaviours.face import FaceController
from realact.engine.behaviours.gaze import GazeController
from realact.engine.behaviours.idle import IdleController
from realact.engine.behaviours.request import Channel, Request, Situation
from realact.engine.behaviours.scheduler import Scheduler
from realact.engine.behaviours.speaker import PATIENCE_SECONDS, Speaker, SpeechState
from realact.messages.inputs import Feedback, Language
from realact.messages.outputs import Emotion, Output, Traits
from realact.messages.style import Catalogue
from realact.messages.world import Zone

EMOTION_REPORT_SECONDS = 0.5


@dataclass(slots=True)
class ActorState:
    """A character's saved state. Each field that holds a Controller is run when it is due, in this order."""

    personality: Personality
    emotion: EmotionState
    attention: AttentionController
    scheduler: Scheduler
    emblems: EmblemController = field(default_factory=EmblemController)
    gaze: GazeController = field(default_factory=GazeController)
    blinks: BlinkController = field(default_factory=BlinkController)
    face: FaceController = field(default_factory=FaceController)
    idle: IdleController = field(default_factory=IdleController)
    distance: DistanceController = field(default_factory=DistanceController)
    next_report: float = 0.0
    adoption: Adoption = field(default_factory=Adoption)
    startled_until: float = 0.0
    speech: SpeechState = field(default_factory=SpeechState)
    language: str = ""
    """The language that the visitor chose, if they did."""

    @classmethod
    def fresh(cls, settings: CharacterSettings, rules: FuzzySettings, seed: int) -> Self:
        name, temperament = settings.name, settings.personality if settings.personality_affects.emotion else NEUTRAL
        warmth = story_role_of(temperament, rules).warmth
        emotion = EmotionState.at_rest(temperament, Dice(f"{seed}/{name}/emotion"), warmth)
        state = cls(settings.personality, emotion, AttentionController(name), Scheduler(name))
        state.idle.stable_leans_forward = settings.stable_leans == "forward"
        state.speech.dice = Dice(f"{seed}/{name}/speech")
        for stream, controller in state.controllers().items():
            controller.dice = Dice(f"{seed}/{name}/{stream}")
        return state

    def controllers(self) -> dict[str, Controller]:
        return {each.name: value for each in fields(self) if isinstance(value := getattr(self, each.name), Controller)}


class Actor:
    """Turns what one character is asked to do and feel into blocks and reports in `outputs`.

    Set `now` before acting, and `cause` to the time of the event being answered.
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
        self.settings, self.reflex_tree = settings, settings.reflex_tree
        self.emotion = EmotionModel(emotion, state.emotion)
        self._manner_of = partial(Manner, rules=rules, clone=settings.expressivity, adoption=state.adoption)
        self.manner, self._neutral = self._manner_of(state.personality), self._manner_of(NEUTRAL)
        self.now = self.cause = 0.0
        self.stirred = False
        self.speaker = Speaker(self, state.speech, state.scheduler, state.gaze)
        self._controllers = list(state.controllers().values())
        self._triggers, self._effects, self._outputs = emotion.triggers, settings.personality_affects, outputs

    @property
    def startled_until(self) -> float:
        return self.state.startled_until

    def attends_until(self, channel: Channel) -> float | None:
        """Return when attention lets go of this channel, or None if it is free."""
        return flag.until if (flag := self.state.attention.flags.get(channel)) else None

    def is_busy_with(self, source: str) -> bool:
        """Return whether a request from this source is live or waiting."""
        return self.state.scheduler.is_busy_with(self.now, source)

    def situation(self, modality: Modality) -> Situation:
        """Return the time, manner and emotion. The manner is neutral if personality must not affect this modality."""
        manner = self.manner if getattr(self._effects, modality) else self._neutral
        return Situation(self.now, manner, self.emotion.at(self.now))

    def submit(self, *requests: Request | None) -> None:
        for request in requests:
            if request is not None:
                self.state.scheduler.submit(self.now, request, self.cause)
        self.stirred = True

    @property
    def is_speaking(self) -> bool:
        """Whether a line is being said or is waiting."""
        return self.speaker.is_speaking

    def say(
        self,
        text: str,
        source: str = "scenario",
        *,
        interrupt: bool = False,
        patience: float = PATIENCE_SECONDS,
        stress_at: float | None = None,
        gestures: bool = True,
        caption: bool = True,
    ) -> str:
        """Say a line after those before it, and return the id that its `speech` and `speech_end` will have.

        interrupt: stop and drop the earlier lines.
        patience: the seconds after which it is dropped, if it is still waiting.
        stress_at: the engine time at which its first stressed vowel falls, whatever else is being said then.
        gestures: whether the hands may join in, beside head, brows and gaze.
        """
        if interrupt:
            self.hush()
        kinds = [kind for kind in ACCOMPANIMENTS if gestures or kind != "gesture"]
        return self.speaker.say(text, source, patience=patience, stress_at=stress_at, kinds=kinds, caption=caption)

    def prepare(self, *texts: str, rate: float | None = None) -> None:
        """Have the voice make these lines ahead, so that each starts in the very step in which it is said.

        A `rate` takes the place of the character's own.
        """
        for text in texts:
            self.speaker.prepare(text, rate)

    @property
    def language(self) -> str:
        """The code of the language that the character speaks, in lower case."""
        return (self.state.language or self.settings.language or "en").lower()

    @property
    def chosen_language(self) -> str:
        """The visitor's language, or "" if it is the site's first."""
        return self.state.language

    def switch_language(self, code: str) -> bool:
        """Go over to a language, or with "" back to the site's first. Return whether that was a change."""
        before, self.state.language = self.language, ""
        if code.lower() != self.language:
            self.state.language = code.lower()
        if self.language != before:
            self.report(Language(self.language))
        return self.language != before

    def hush(self) -> None:
        """Stop speaking, and drop the lines that wait."""
        self.speaker.hush()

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
            self.state.emblems.next_due = peak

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
        """Apply an edit. Traits that an operator has set meanwhile stay, unless the edit was to the personality."""
        idle = self.state.idle
        idle.stable_leans_forward, idle.stance = settings.stable_leans == "forward", None
        self.state.scheduler.actor = self.state.attention.actor = settings.name
        self.become(self.state.personality if settings.personality == before.personality else settings.personality)

    def set_visitor_zone(self, zone: Zone) -> None:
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
        """Return the shifts that take a fresh body to this one's spot on the floor and its stance."""
        idle, spot = self.state.idle, self.state.distance.spot
        walk = () if spot == "home" else (Locomotion(id="step", target=spot),)
        return (*walk, idle.stance_shift(idle.stance)) if idle.stance else walk

    def next_due(self) -> float:
        state = self.state
        dues = [controller.next_due for controller in self._controllers]
        return min(
            state.next_report, state.attention.next_due(), state.scheduler.next_due(), self.speaker.next_due(), *dues
        )

    def advance(self) -> None:
        """Run the controllers that are due, then send what can be sent."""
        state, now = self.state, self.now
        self.cause = now
        self._outputs += state.attention.update(now)
        if now >= state.next_report:
            self._report_emotion()
        self.speaker.advance()
        for controller in self._controllers:
            if now >= controller.next_due:
                controller.act(self)
        reports = state.scheduler.dispatch(now, state.attention.flags)
        self._outputs += reports
        self.speaker.follow(reports)
        self.stirred = False

    def _report_emotion(self) -> None:
        self.state.next_report = (self.now // EMOTION_REPORT_SECONDS + 1) * EMOTION_REPORT_SECONDS
        affect, mood = self.emotion.at(self.now), round(self.emotion.mood(self.now), 4)
        valence, arousal = round(affect.valence, 4), round(affect.arousal, 4)
        self._outputs.append(Emotion(self.name, valence, arousal, self.emotion.triggers, mood))
