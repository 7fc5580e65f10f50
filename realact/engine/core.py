"""Wires the pure parts together: perception, a scenario and the characters.

The engine does no I/O and reads no clock. Its outputs depend only on its settings and on the `now` and the
inputs of each step, so live running, simulation and replay differ only in where those come from.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, Generic

from pydantic import Field

from realact.base.dice import Dice
from realact.base.serialization import from_json, to_json
from realact.bml.document import Behaviour
from realact.character.fuzzy_settings import FuzzySettings
from realact.character.personality import Personality
from realact.character.settings import CharacterSettings, EmotionSettings
from realact.engine import snapshots
from realact.engine.behaviours import external, reactions
from realact.engine.behaviours.actor import ActorState
from realact.engine.behaviours.cast import Cast, CastMember
from realact.engine.behaviours.onlookers import Onlookers
from realact.engine.behaviours.operator import perform
from realact.engine.behaviours.targets import bearing, locate
from realact.engine.hearing import HearingSettings, attend_to_speech
from realact.engine.perception.expressivity import ExpressivityWatcher
from realact.engine.perception.perceiver import Perceiver, PerceptionState
from realact.engine.perception.settings import PerceptionSettings
from realact.engine.scenarios.api_player import ApiPlayer, ApiState
from realact.engine.scenarios.asking import Asker, Questions
from realact.engine.scenarios.focus import interest, rates
from realact.engine.scenarios.registry import ScenarioClass, find_scenario
from realact.engine.scenarios.scenario import M, ScenarioContext
from realact.engine.scenarios.settings import ScenarioSettings
from realact.messages.api import ApiCommand, ApiDisconnect
from realact.messages.inputs import (
    Command,
    ExternalBlock,
    Feedback,
    Hours,
    Input,
    Language,
    Perform,
    Reconfigure,
    SetLanguage,
    SetPersonality,
    Status,
)
from realact.messages.outputs import Output, Traits
from realact.messages.questions import Answer
from realact.messages.sensing import HEAD_CUES, POINTING_CUES, THUMB_CUES, Cue, Followed, Frame, Interest, Place
from realact.messages.speech import VoiceReady, VoiceReply
from realact.messages.style import Catalogue
from realact.messages.world import EMPTY_ROOM, World

FOLLOW_DEGREES = 12.0
SEEN_ANSWERS = (*HEAD_CUES, *THUMB_CUES, *POINTING_CUES)


class EngineSettings(ScenarioSettings):
    """The part of a site's settings that the engine reads."""

    seed: int = Field(0, ge=0)
    character: CharacterSettings = CharacterSettings()
    emotion: EmotionSettings = EmotionSettings()
    fuzzy: FuzzySettings = FuzzySettings()
    perception: PerceptionSettings = PerceptionSettings()
    hearing: HearingSettings = HearingSettings()


@dataclass(slots=True)
class EngineState(Generic[M]):
    """Everything that changes as the engine runs. `glanced` counts the bystanders, in order, already looked at."""

    perception: PerceptionState
    actors: list[ActorState]
    scenario: M
    begun: bool = False
    world: World = EMPTY_ROOM
    interest: Interest | None = None
    followed_bearing: float = 0.0
    watcher: ExpressivityWatcher = field(default_factory=ExpressivityWatcher)
    followed: Followed = field(default_factory=Followed)
    glanced: int = 0
    onlookers: Onlookers = field(default_factory=Onlookers)
    external_blocks: list[ExternalBlock] = field(default_factory=list)
    questions: Questions = field(default_factory=Questions)
    api: ApiState = field(default_factory=ApiState)
    version: int = snapshots.VERSION


class Engine:
    """Turns what the sensors and operators give into what the character does, one step at a time.

    `lead_realizer` is the one whose feedback corrects the scheduler. `snapshot` resumes an earlier engine.
    `own_scenario` is the class in the file that the settings name, if they name one.
    """

    def __init__(
        self,
        settings: EngineSettings,
        catalogue: Catalogue,
        lead_realizer: str | None = None,
        snapshot: bytes | None = None,
        own_scenario: ScenarioClass | None = None,
    ) -> None:
        kind = _scenario_class(settings, own_scenario)
        self._state: EngineState[Any] = (
            from_json(_state_type(kind), snapshots.migrate(snapshot)) if snapshot else _fresh(settings, kind)
        )
        self._own_scenario = own_scenario
        self._outputs: list[Output] = []
        self._admitted_inputs: list[Input] = []
        self._wire(settings, catalogue, lead_realizer)

    def _wire(self, settings: EngineSettings, catalogue: Catalogue, lead_realizer: str | None) -> None:
        state, outputs = self._state, self._outputs
        self._settings, self._lead_realizer = settings, lead_realizer
        self._room = Perceiver(settings.perception, state.perception)
        kind = _scenario_class(settings, self._own_scenario)
        self._cast = Cast(_members(settings, kind), settings.emotion, catalogue, state.actors, outputs)
        self._actor = self._cast.lead
        self._asker = Asker(self._actor, state.questions)
        context = ScenarioContext(self._cast, self._room, outputs, settings.table(kind), self._asker)
        self._scenario = kind(context, state.scenario)
        self._api = ApiPlayer(self._actor, self._asker, state.api, self._scenario.show, f"{settings.seed}/api")

    @property
    def admitted_inputs(self) -> Sequence[Input]:
        """The last step's inputs, without ignored people and unwanted transcripts. Only these may be stored."""
        return self._admitted_inputs

    def snapshot(self) -> bytes:
        """Return the whole state between two steps, as JSON."""
        return to_json(_state_type(type(self._scenario)), self._state)

    def standing(self) -> list[Output]:
        """Return the latest world, traits, phase, display, question and interest, for an observer that joins late."""
        state = self._state
        if state.interest is None:
            return []
        traits = [Traits(actor.name, actor.state.personality.ocean) for actor in self._cast]
        language = [Language(self._actor.language)] if self._actor.chosen_language else []
        followed = [state.followed] if state.followed != Followed() else []
        scenario = self._scenario.phase(), state.scenario.display, *self._scenario.standing()
        return [
            state.world,
            *traits,
            *language,
            *scenario,
            *filter(None, [self._asker.question]),
            state.interest,
            *followed,
        ]

    def resting_pose(self) -> tuple[Behaviour, ...]:
        """Return the shifts that take a fresh body to the spot and stance of the character."""
        return self._actor.resting_pose()

    def next_due(self) -> float:
        """Return when the engine needs a step if no input comes first."""
        state = self._state
        players = self._api.next_due(), self._scenario.step_player.next_due()
        deadline = min(state.scenario.deadline, self._asker.next_due(), *players)
        return min(self._cast.next_due(), deadline, self._room.next_due(), state.onlookers.next_share)

    def step(self, now: float, inputs: Sequence[Input] = ()) -> list[Output]:
        """Take the inputs in order, then do whatever is due. `now` never goes backward."""
        state, outputs = self._state, self._outputs
        self._cast.set_clock(now, now)
        if not state.begun:
            self._begin()
        was_parting = state.scenario.phase == "farewell"
        self._admitted_inputs = []
        for message in inputs:
            seen = self._settings.perception.admit(message) if isinstance(message, Frame) else message
            self._admitted_inputs.append(self._settings.hearing.admit(seen) if isinstance(seen, Cue) else seen)
            self._receive(now, seen)
        if now >= self._room.next_due():
            self._answer(self._room.advance(now))
        if state.external_blocks:
            external.pass_on(self._actor, state.external_blocks)
        self._do_what_is_due(now)
        if ended := self._cast.take_ended_lines():
            for line in ended:
                self._asker.end_line(line)
                self._api.end_line(line)
                self._scenario.step_player.end_line(line)
                self._scenario.on_speech_end(line)
            self._do_what_is_due(now)
        if (state.world.others or now >= state.onlookers.next_share) and self._glance(now):
            self._cast.advance()
        if was_parting and state.scenario.phase != "farewell":
            self._actor.switch_language("")
        given = outputs.copy()
        outputs.clear()
        return given

    def _do_what_is_due(self, now: float) -> None:
        if now >= self._asker.next_due():
            self._cast.set_clock(now, now)
            self._pass_on(self._asker.time_out())
        memory, scenario = self._state.scenario, self._scenario
        while now >= min(memory.deadline, scenario.step_player.next_due()):
            self._cast.set_clock(now, now)
            if now >= memory.deadline:
                memory.deadline = math.inf
                scenario.advance()
            for name in scenario.step_player.run():
                scenario.on_steps_end(name)
        self._api.run(self._outputs)
        self._update_interest()
        self._cast.advance()

    def _begin(self) -> None:
        self._state.begun = True
        self._outputs.append(self._state.world)
        for actor in self._cast:
            actor.introduce()
        self._scenario.begin()

    def _receive(self, now: float, message: Input) -> None:
        self._cast.set_clock(now, message.time)
        match message:
            case Frame() | Cue() | Place() if self._state.scenario.phase != "closed":
                sensing = self._asker.sensing(self._scenario.sensing)
                self._answer(self._room.perceive(now, message, sensing, held=self._scenario.holds_partner))
                if self._settings.character.expressivity.adopt and isinstance(message, Frame):
                    self._learn_from(message)
            case Feedback():
                self._outputs.append(message)
                if message.realizer == self._lead_realizer:
                    self._cast.take_feedback(message)
            case Status():
                self._outputs.append(message)
            case ExternalBlock():
                self._state.external_blocks.append(message)
            case ApiCommand() | ApiDisconnect():
                self._api.receive(message)
            case VoiceReady() | VoiceReply():
                for actor in self._cast:
                    actor.speaker.receive(message)
            case SetPersonality():
                self._actor.become(Personality(*message.ocean))
            case SetLanguage():
                if self._actor.switch_language(message.language):
                    self._scenario.on_language()
            case Perform():
                self._outputs += perform(self._actor, message)
            case Command():
                self._scenario.command(message.name)
            case Hours(open=True):
                self._scenario.fire("open")
            case Hours():
                self._answer(self._room.perceive(now, Cue("leave", message.time), self._scenario.sensing))
                self._scenario.fire("close")
                self._actor.switch_language("")
            case Reconfigure():
                self._reconfigure(message)

    def _reconfigure(self, edit: Reconfigure) -> None:
        """Apply edited settings. The visit and the character's state stay; only a new kind of scenario restarts."""
        before, state, now = self._settings, self._state, self._actor.now
        keys = EngineSettings.keys_for(edit.config.get("scenario", ""))
        table = {key: value for key, value in edit.config.items() if key in keys}
        settings = EngineSettings.from_table(table, "the edited config")
        if name := find_scenario(settings.scenario, self._own_scenario).TABLE:
            settings = settings.model_copy(update={name: edit.config.get(name, {})})
        kind = _scenario_class(settings, self._own_scenario)
        restarts = kind is not type(self._scenario)
        if restarts:
            closed, state.scenario = state.scenario.phase == "closed", kind.MEMORY(state.scenario.dice)
            if closed and "closed" in kind.PHASES:
                state.scenario.phase = "closed"
        self._wire(settings, edit.catalogue, edit.lead_realizer)
        self._cast.set_clock(now, now)
        self._actor.take_settings(settings.character, before.character)
        self._api.drop_impossible()
        if restarts:
            self._scenario.begin()
            if self._room.partner:
                self._scenario.fire("arrive")

    def _learn_from(self, frame: Frame) -> None:
        """Adopt the visitor's way of gesturing, but not from movements that the scenario asked for."""
        gesture = self._state.watcher.see(frame, self._room.partner_tracks)
        if gesture and not self._scenario.sensing.hand_in_play:
            self._actor.state.adoption.learn(gesture, self._settings.character.expressivity.adopt)

    def _answer(self, cues: list[Cue]) -> None:
        before = self._state.world
        moved = self._room.partner != before.partner or self._room.others != before.others
        if moved:
            self._report_world()
        if self._room.followed != self._state.followed:
            self._state.followed = self._room.followed
            self._outputs.append(self._state.followed)
        for cue in cues:
            self._outputs.append(self._settings.hearing.admit(cue))
            self._actor.cause = cue.time
            if self._state.interest and self._state.interest.sensing.listening:
                attend_to_speech(self._actor, cue, self._settings.hearing)
            self._heed_bystander(cue)
            # The question comes first, so that a cue does not answer one that it has itself led to.
            phase, answer = (
                self._state.scenario.phase,
                self._asker.take(cue, from_companion=self._room.subject is not None),
            )
            self._scenario.on_cue(cue)
            if answer and self._state.scenario.phase == phase:
                self._pass_on(answer)
            if cue.cue in ("leave", "handover"):
                self._actor.state.adoption.forget()
                self._state.watcher = ExpressivityWatcher()
        if moved:
            self._follow_partner_movement(before)

    def _pass_on(self, answer: Answer) -> None:
        if answer.source == "scenario":
            self._scenario.on_answer(answer)

    def _report_world(self) -> None:
        """Update and report the world. The target `bystander` is whoever was last glanced at."""
        state, others = self._state, self._room.others
        state.glanced = min(state.glanced, len(others))
        chosen = state.onlookers.chosen
        bystander = others[chosen if chosen is not None and chosen < len(others) else -1] if others else None
        state.world = locate(self._room.partner, others, bystander, self._settings.character.eye_follow, state.world)
        self._outputs.append(state.world)

    def _follow_partner_movement(self, before: World) -> None:
        state, actor, partner = self._state, self._actor, self._state.world.partner
        actor.set_visitor_zone(partner.zone if partner else "near")
        if partner is None:
            return
        direction = bearing(partner.position)
        if before.partner is None:
            state.followed_bearing = direction
        elif abs(direction - state.followed_bearing) > FOLLOW_DEGREES:
            state.followed_bearing = direction
            reactions.follow(actor)

    def _heed_bystander(self, cue: Cue) -> None:
        """Look at a passer-by while nobody is visiting, or at the companion who has just answered."""
        actor, onlookers, subject = self._actor, self._state.onlookers, self._room.subject
        if subject is None:
            return
        if self._state.scenario.phase == "attract" and onlookers.is_ready_for(cue.cue, actor.now):
            self._choose_bystander(subject)
            onlookers.answer_passer_by(actor, cue.cue)
        elif cue.cue in SEEN_ANSWERS:
            self._choose_bystander(subject)
            onlookers.look_at_answerer(actor)

    def _glance(self, now: float) -> bool:
        """Look at a newcomer, or at the next of the partner's group, if the eyes are free. Say whether it did."""
        state, actor = self._state, self._actor
        visited = state.world.partner is not None
        free = visited and "gaze" not in actor.state.attention.flags and not self._scenario.sensing.hand_in_play
        if free and state.glanced < len(state.world.others):
            state.glanced += 1
            self._choose_bystander(state.glanced - 1)
            actor.cause = actor.now
            reactions.glance_at_bystander(actor)
            return True
        companions = self._room.companions(now) if visited else []
        if (companion := state.onlookers.next_companion(actor, companions, free=free)) is None:
            return False
        self._choose_bystander(companion)
        actor.cause = actor.now
        state.onlookers.share_gaze(actor)
        return True

    def _choose_bystander(self, index: int) -> None:
        self._state.onlookers.chosen = index
        self._report_world()

    def _update_interest(self) -> None:
        before, tracks = self._state.interest, self._room.partner_tracks
        focus = "everything" if self._settings.perception.examine_all else self._scenario.focus
        if self._asker.question:
            focus = self._asker.sensing(rates(focus))
        if self._settings.hearing.free_text and self._room.partner:
            focus = self._settings.hearing.with_free_text(rates(focus))
        if before is None or focus not in (before.focus, before.sensing) or before.partner != tracks:
            self._state.interest = interest(focus, tracks)
            self._outputs.append(self._state.interest)


def _scenario_class(settings: EngineSettings, own: ScenarioClass | None) -> ScenarioClass:
    scenario = settings.descriptor(own)
    return scenario.variant(settings.table(scenario))


def _members(settings: EngineSettings, kind: ScenarioClass) -> list[CastMember]:
    return kind.cast(settings.table(kind), CastMember(settings.character, settings.fuzzy))


def _state_type(kind: ScenarioClass) -> Any:
    generic: Any = EngineState
    return generic[kind.MEMORY]


def _fresh(settings: EngineSettings, kind: ScenarioClass) -> EngineState[Any]:
    actors = [ActorState.fresh(member.settings, member.rules, settings.seed) for member in _members(settings, kind)]
    return EngineState(PerceptionState(), actors, kind.MEMORY(Dice(f"{settings.seed}/scenario")))
