"""Runs a script as a scenario. Each script becomes a subclass of `Script`, with its phases and transitions.

The script starts from `engage`, once a visitor is greeted. A game also returns through `engage`, to the step after it.
"""

import math
from dataclasses import dataclass, field, replace
from functools import lru_cache, partialmethod
from itertools import takewhile
from typing import Any, ClassVar

from realact.engine.behaviours import reactions
from realact.engine.scenarios.encounter import Encounter
from realact.engine.scenarios.focus import FOCUSES, Focus
from realact.engine.scenarios.rps.game import RockPaperScissors, RpsMemory
from realact.engine.scenarios.rps.scenario import Rps
from realact.engine.scenarios.scenario import Memory, Scenario, Transition
from realact.engine.scenarios.script.settings import GAME_COUNTS, SCORE, ScriptPhase, ScriptSettings, go_to, holds
from realact.engine.scenarios.step_player import in_language
from realact.messages.outputs import Finished, Result, Score
from realact.messages.questions import Answer, Choice
from realact.messages.sensing import ANSWER_CUES, SPEECH_CUES, Cue, Listening

QUIZ_TEXTS = {"round": "Question {round} of {rounds}", "character": ""}


@dataclass(frozen=True, slots=True)
class Reply(Result):
    """The reply to the `question`, which is a phase's name. `given` is None if time ran out."""

    question: str
    given: str | None
    correct: bool | None = None

    def points(self) -> Score:
        return Score(visitor=int(bool(self.correct)))

    def outcome(self) -> str:
        if self.given is None or self.correct is None:
            return "answered" if self.given else "unanswered"
        return "right" if self.correct else "wrong"

    def describe(self) -> str:
        verdict = f" ({self.outcome()})" if self.given and self.correct is not None else ""
        return f"{self.question}: {self.given or 'no answer'}{verdict}"


@dataclass(slots=True)
class Progress:
    """How far a visit has got. `after_game` is the phase and step that follow the game that is on.

    `first_step` is where the steps under way began, and `counts` are as they were then.
    """

    first_step: int = 0
    counts: dict[str, int] = field(default_factory=dict)
    after_game: tuple[str, int] | None = None
    questions: list[str] = field(default_factory=list)
    finished: bool = False


@dataclass(slots=True)
class ScriptMemory(Memory):
    progress: Progress = field(default_factory=Progress)


@dataclass(slots=True)
class GameScriptMemory(RpsMemory):
    progress: Progress = field(default_factory=Progress)


class Script(Encounter[Any]):
    """An encounter that follows SCRIPT. If that plays, the class also derives from the game and reads [game]."""

    TABLE, SETTINGS = "script", ScriptSettings
    SCRIPT: ClassVar[ScriptSettings]
    memory: ScriptMemory

    @classmethod
    def descriptor(cls, settings: ScriptSettings) -> type[Scenario[Any]]:
        base: Any = RockPaperScissors if settings.plays else Encounter
        return _compile(settings.model_dump_json(), base)

    @classmethod
    def variant(cls, settings: Any) -> type[Scenario[Any]]:
        if not cls.SCRIPT.plays:
            return cls
        game: Any = Rps.variant(settings)
        return _compile(cls.SCRIPT.model_dump_json(), game)

    @classmethod
    def summary(cls, settings: Any) -> str:
        return cls.SCRIPT.file.name

    @property
    def _phase(self) -> ScriptPhase | None:
        """The present phase, if it is one of the script's."""
        return self.SCRIPT.phases.get(self.memory.phase)

    def advance(self) -> None:
        if self._phase:
            self._move_on(self._phase)
        else:
            super().advance()

    def command(self, name: str) -> None:
        if self._phase and name in (f"answer_{answer}" for answer in self._phase.ask):
            self._take(self._phase, name.removeprefix("answer_"))
        else:
            super().command(name)

    def on_cue(self, cue: Cue) -> None:
        before = self.memory.phase
        if cue.cue == "handover" and self._phase and not self.memory.progress.finished:
            # The companion has heard it so far, so the script goes on with them.
            reactions.follow(self.actor)
        else:
            super().on_cue(cue)
        if self._phase and self.memory.phase == before and cue.cue in self._phase.on:
            self.fire(f"on_{cue.cue}")

    def on_answer(self, answer: Answer) -> None:
        if self._phase is None:
            super().on_answer(answer)
        elif answer.answer:
            self._take(self._phase, answer.answer)
        elif answer.outcome == "timeout":
            self._score(self._phase, None)
            self._move_on(self._phase)

    def on_new_partner(self) -> None:
        super().on_new_partner()
        self.memory.progress = Progress()
        self.memory.steps.counts = dict.fromkeys(self.SCRIPT.counts, 0)
        self.memory.steps.visits += 1
        self.step_player.prepare(self.SCRIPT.phases[self.SCRIPT.start].do[:1])

    def on_language(self) -> None:
        """Begin the phase again in the new language, without counting anything twice."""
        if phase := self._phase:
            self.stop_steps()
            self.memory.deadline, self.memory.steps.counts = math.inf, dict(self.memory.progress.counts)
            self._begin(phase)

    def on_enter_engage(self) -> None:
        progress = self.memory.progress
        if progress.after_game and isinstance(self.memory, RpsMemory):
            rounds = map(self.memory.game.winners.count, ("visitor", "character"))
            self.memory.steps.counts |= zip(GAME_COUNTS, rounds, strict=True)
        self.show_only()
        self.fire(go_to(progress.after_game[0] if progress.after_game else self.SCRIPT.start))

    def enter_script_phase(self, name: str) -> None:
        phase, progress = self.SCRIPT.phases[name], self.memory.progress
        progress.first_step, progress.after_game = progress.after_game[1] if progress.after_game else 0, None
        progress.counts, progress.finished = dict(self.memory.steps.counts), False
        if phase.right:
            # Coming to a question again begins the quiz anew from there.
            progress.questions = [*takewhile(lambda each: each != name, progress.questions), name]
            total = sum(bool(each.right) for each in self.SCRIPT.phases.values())
            self.show(round=len(progress.questions), rounds=total, visitor_score=progress.counts.get(SCORE, 0))
        self._begin(phase)

    def on_steps_end(self, then: str) -> None:
        if (phase := self._phase) is None or then != self.memory.phase:
            return
        progress = self.memory.progress
        self._show_score()
        if (end := self._end_of_steps(phase)) < len(phase.do):
            progress.after_game = then, end + 1
            self.fire("play")
        elif phase.ask:
            # The question stays in view for whoever missed it.
            if self.memory.display.text is None and (lines := [step.say for step in phase.do if step.say]):
                self.show(text=self.step_player.last_text(lines[-1]))
            if phase.moves_on:
                self.asker.set_timeout(phase.patience)
        elif phase.moves_on:
            self.wait(phase.patience)
        elif not (phase.on or progress.finished):
            progress.finished = True
            self.report(Finished())

    def _begin(self, phase: ScriptPhase) -> None:
        """Open the phase's question, start its steps, and prepare the first line of each phase that may follow."""
        steps = phase.do[self.memory.progress.first_step : self._end_of_steps(phase)]
        if not (steps and steps[0].show):
            self.show(text=None)
        if phase.ask:
            self.ask("", map(self._choice, phase.ask))
        self.step_player.start(steps, self.memory.phase)
        self.step_player.prepare([step for way in phase.ways_out() for step in self.SCRIPT.phases[way.phase].do[:1]])

    def _end_of_steps(self, phase: ScriptPhase) -> int:
        """Return the index of the next game among the phase's steps, or else their number."""
        later = range(self.memory.progress.first_step, len(phase.do))
        return next((index for index in later if phase.do[index].play), len(phase.do))

    def _choice(self, name: str) -> Choice:
        texts = [each.text for each in in_language(self.SCRIPT.answers.get(name, {}), self.actor.language)]
        return Choice(name, texts[0], phrases=tuple(texts)) if texts else Choice(name)

    def _take(self, phase: ScriptPhase, answer: str) -> None:
        self._score(phase, answer)
        self.fire(f"answer_{answer}")

    def _score(self, phase: ScriptPhase, answer: str | None) -> None:
        reply = Reply(self.memory.phase, answer, answer == phase.right if phase.right else None)
        self.report(reply)
        counts = self.memory.steps.counts
        counts[SCORE] = counts.get(SCORE, 0) + bool(reply.correct)
        self._show_score()

    def _show_score(self) -> None:
        if self.memory.display.rounds:
            self.show(visitor_score=self.memory.steps.counts.get(SCORE, 0))

    def _move_on(self, phase: ScriptPhase) -> None:
        goals = [goal for test, goal in phase.when.items() if holds(test, self.memory.steps.counts)]
        if phase.chance and not goals:
            rest = {phase.fallback: 1 - sum(phase.chance.values())} if phase.fallback else {}
            weights = {goal: phase.chance.get(goal, 0) + rest.get(goal, 0) for goal in (*phase.chance, *rest)}
            goals = [self.memory.dice.weighted(weights)]
        self.fire(go_to(goals[0] if goals else phase.fallback or ""))


@lru_cache(maxsize=32)
def _compile(written: str, base: type[Encounter[Any]]) -> type[Scenario[Any]]:
    """Return the class for a script in JSON. One script keeps one class, so another edit does not restart it."""
    script = ScriptSettings.model_validate_json(written)
    ways = [
        way for way in base.TRANSITIONS if way.trigger != "play" and (way.source != "engage" or way.trigger == "leave")
    ]
    ways.append(Transition(go_to(script.start), "engage", script.start))
    for name, phase in script.phases.items():
        ways += [Transition(way.trigger, name, way.phase) for way in phase.ways_out()]
        ways.append(Transition("leave", name, "farewell"))
        if any(step.play for step in phase.do):
            ways += [Transition("play", name, "ready"), Transition(go_to(name), "engage", name)]
    is_quiz = not script.plays and any(phase.right for phase in script.phases.values())
    declarations = {
        "SCRIPT": script,
        "PHASES": base.PHASES | {name: _focus(phase) for name, phase in script.phases.items()},
        "TRANSITIONS": list(dict.fromkeys(ways)),
        "TEXTS": {key: text for key, text in base.TEXTS.items() if key != "invite"} | (QUIZ_TEXTS if is_quiz else {}),
        "FINISHES": any(not script.phases[name].ways_out() for name in script.reachable()),
        **{f"on_enter_{name}": partialmethod(Script.enter_script_phase, name) for name in script.phases},
    }
    if script.plays:
        declarations |= {"MEMORY": GameScriptMemory, "TABLE": base.TABLE, "SETTINGS": base.SETTINGS}
        return type("Script", (Script, base), declarations)
    return type("Script", (Script,), declarations | {"MEMORY": ScriptMemory, "RESULT": Reply})


def _focus(phase: ScriptPhase) -> Focus:
    """Return what the sensors must look for, to find the cues that lead out of a phase."""
    name, cues = "greeting" if "wave" in phase.on else "standing", phase.on.keys()
    if cues.isdisjoint(("throw", *ANSWER_CUES, *SPEECH_CUES)):
        return name
    listening = None if cues.isdisjoint(("heard", *SPEECH_CUES)) else Listening()
    return replace(FOCUSES[name].including(cues), hands=15.0 if "throw" in cues else 0.0, listening=listening)
