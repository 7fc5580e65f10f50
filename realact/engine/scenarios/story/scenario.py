"""Plays a story, scene by scene and step by step."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, get_args

from realact.base.errors import InputError
from realact.engine.behaviours.cast import CastMember
from realact.engine.scenarios import steps
from realact.engine.scenarios.focus import Focus
from realact.engine.scenarios.scenario import Memory, Scenario, ScenarioContext, Transition
from realact.engine.scenarios.story.acting import Acting
from realact.engine.scenarios.story.ensemble import Ensemble
from realact.engine.scenarios.story.movement import Movement
from realact.engine.scenarios.story.outputs import END, Casting, Overrun, SceneBegan
from realact.engine.scenarios.story.player import PlayerState
from realact.engine.scenarios.story.senses import Senses
from realact.engine.scenarios.story.settings import StorySettings, StoryStep, overruled
from realact.engine.scenarios.story.tasks import ActingVerb, MovementVerb, Plan, SceneVerb, SenseVerb, Task
from realact.engine.scenarios.task_runner import TaskRunner
from realact.messages.outputs import Output, Phase
from realact.messages.speech import SpeechEnded

OPENING_SECONDS, CLOSING_SECONDS = 1.0, 1.5
LONGEST_PAUSE_SECONDS = 2.5
"""A scene's spare time goes between its paragraphs, up to this much each. The rest is lived out at its end."""
USUAL_PARAGRAPH_SECONDS = 6.0
PREPARED_GROUPS = 3
"""The voice works this many groups of steps ahead."""


@dataclass(slots=True)
class StoryMemory(Memory):
    """The state of a story. `scene` counts from 1, and `group` is the index of its next steps."""

    phase: str = "opening"
    players: dict[str, PlayerState] = field(default_factory=dict)
    runner: TaskRunner[Task] = field(default_factory=TaskRunner)
    scene: int = 0
    scene_began: float = 0.0
    group: int = 0
    paragraphs_left: int = 0


class Story(Scenario[StoryMemory]):
    """The scenario in which the cast of a script acts its scenes. It takes no notice of visitors."""

    MEMORY, TABLE, SETTINGS, END_PHASE = StoryMemory, "story", StorySettings, END
    PHASES: ClassVar[dict[str, Focus]] = {"opening": "room", "scene": "room", END: "room"}
    TRANSITIONS: ClassVar[list[Transition]] = [
        Transition("next", "opening", "scene"),
        Transition("next", "scene", "scene"),
        Transition("finish", "opening", END),
        Transition("finish", "scene", END),
    ]
    settings: StorySettings

    def __init__(self, scene: ScenarioContext, memory: StoryMemory) -> None:
        super().__init__(scene, memory)
        self._ensemble = ensemble = Ensemble(
            self.settings, [*self.actors], memory.players, memory.runner, memory.dice.seed
        )
        senses = Senses(ensemble)
        self._acting, self._movement = Acting(ensemble, senses), Movement(ensemble)
        self._groups = [_groups(each.steps) for each in self.settings.scenes]
        performers = (self, SceneVerb), (self._acting, ActingVerb), (self._movement, MovementVerb), (senses, SenseVerb)
        self._methods: dict[str, Callable[[Task], Plan]] = {
            verb: getattr(performer, verb) for performer, verbs in performers for verb in get_args(verbs)
        }

    @classmethod
    def cast(cls, settings: StorySettings, character: CastMember) -> list[CastMember]:
        if not settings.cast:
            raise InputError("the scenario story needs a script; play one with: realact story SCRIPT")
        return [
            CastMember(
                character.settings.model_copy(
                    update={"name": each.name, "personality": each.personality, "reflex_tree": each.reaction}
                ),
                overruled(
                    character.rules,
                    each.role if "role" in each.given else None,
                    each.warmth if "warmth" in each.given else None,
                ),
            )
            for each in settings.cast
        ]

    def phase(self) -> Phase:
        return Phase(f"scene {self.memory.scene}" if self.memory.phase == "scene" else self.memory.phase)

    def standing(self) -> list[Output]:
        return [each for player in self._ensemble for each in (player.position(), player.view())]

    def begin(self) -> None:
        self.on_enter_opening()

    def command(self, name: str) -> None:
        """Raise the curtain at the first `start`."""
        if name == "start" and not self.memory.runner.started:
            self._ensemble.start([OPENING_SECONDS, Task("next_scene")])
            self.advance()

    def advance(self) -> None:
        self.memory.runner.run(self.actor.now, lambda task: self._methods[task.do](task))
        self.memory.deadline = self.memory.runner.next_due()

    def on_speech_end(self, line: SpeechEnded) -> None:
        steps.end_line(self.memory.runner, self.actor.now, line)
        self.advance()

    def on_enter_opening(self) -> None:
        voices = [each.skeleton for each in self.settings.cast]
        for number, player in enumerate(self._ensemble):
            speech = player.actor.state.speech
            speech.voice, speech.variant = voices[number], voices[:number].count(voices[number])
            member, idle = player.member, player.actor.state.idle
            idle.habits, idle.keeps_rests = member.habits, False
            self.report(Casting(member.name, member.role, member.warmth, member.reaction))
            player.report_position()
        if not self.settings.waits:
            self.command("start")

    def on_enter_scene(self) -> None:
        """Drop the last scene's postures and feelings, and get the right people onto the stage."""
        memory, ensemble, scene = self.memory, self._ensemble, self.settings.scenes[self.memory.scene - 1]
        memory.scene_began, memory.group = ensemble.now, 0
        memory.paragraphs_left = sum(step.opens for step in scene.steps)
        self.report(SceneBegan(scene.title, scene.line))
        for player in ensemble:
            player.let_go("arms", "torso", "legs")
            self._acting.let_feeling_fade(player)
        needs = scene.first_needs()
        needed = {*needs, *(step.who for step in scene.steps if step.in_a_crowd)}
        for player in ensemble.beside(None) if memory.scene > 1 and scene.is_elsewhere else ():
            if player.name not in needed:
                memory.runner.fork(self._movement.leave(player, player.walker.spot[0]))
        for name, step in needs.items():
            if not (
                step.brings_on(name) or (step.move == "follow" and name in step.toward) or ensemble[name].state.on_stage
            ):
                memory.runner.fork([Task("enter", name)])

    def on_enter_end(self) -> None:
        """Leave the cast standing as they are."""

    def next_scene(self, _task: Task) -> Plan:
        if self.memory.scene == len(self.settings.scenes):
            return [max(player.busy_seconds for player in self._ensemble) + CLOSING_SECONDS, Task("finish")]
        self.memory.scene += 1
        self.fire("next")
        return [Task("pause")]

    def pause(self, _task: Task) -> Plan:
        """Spend some of the scene's spare time before a paragraph, and all that is left after the last."""
        memory = self.memory
        scene, groups = self.settings.scenes[memory.scene - 1], self._groups[memory.scene - 1]
        taken = self.actor.now - memory.scene_began
        if memory.group == len(groups):
            if scene.seconds and taken > scene.seconds + 0.5:
                self.report(Overrun(scene.line, scene.title, scene.seconds, math.ceil(taken)))
            return [(scene.seconds or 0.0) - taken, Task("next_scene")]
        if not (memory.group and groups[memory.group][0].opens and scene.seconds):
            return [Task("next_steps")]
        memory.paragraphs_left -= 1
        slack = scene.seconds - taken - memory.paragraphs_left * USUAL_PARAGRAPH_SECONDS
        return [min(LONGEST_PAUSE_SECONDS, slack / (memory.paragraphs_left + 1)), Task("next_steps")]

    def next_steps(self, _task: Task) -> Plan:
        """Start the scene's next steps together."""
        memory = self.memory
        memory.runner.fork(*([Task("act", step=step)] for step in self._groups[memory.scene - 1][memory.group]))
        memory.group += 1
        for group in self._groups[memory.scene - 1][memory.group : memory.group + PREPARED_GROUPS]:
            for step in group:
                if step.say and step.who:
                    self.actors[step.who].prepare(step.say)
        return [Task("pause")]

    def finish(self, _task: Task) -> Plan:
        self.fire("finish")
        return []


def _groups(script: Sequence[StoryStep]) -> list[list[StoryStep]]:
    """Group the steps that start together. Whoever follows does not wait until the leader has arrived."""
    groups: list[list[StoryStep]] = []
    for step in script:
        walkers = [each.who for each in groups[-1] if each.move] if groups else []
        if groups and (step.joins or (step.move == "follow" and walkers and step.who not in walkers)):
            groups[-1].append(step)
        else:
            groups.append([step])
    return groups
