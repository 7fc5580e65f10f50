"""The base of every scenario: what it declares to the rest of RealAct, and the state machine that runs it.

A scenario is a `transitions` machine over the TRANSITIONS table. Entering a phase calls `on_enter_<phase>`,
which may `wait` for a while; the engine then fires `proceed`, since the library's own timeouts run on a real
clock. Everything that a scenario remembers is in its `memory`, as plain data.
"""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from transitions import Machine

from realact.base.dice import Dice
from realact.base.errors import InputError, RunError, suggest
from realact.base.settings import Settings
from realact.bml.document import Mode
from realact.engine.behaviours import face, gestures, reactions
from realact.engine.behaviours.cast import Cast, CastMember
from realact.engine.perception.perceiver import Perceiver
from realact.engine.scenarios.asking import YES_OR_NO, Asker
from realact.engine.scenarios.focus import FOCUSES, Focus
from realact.engine.scenarios.responses import ResponseHistory
from realact.engine.scenarios.step_player import Step, StepPlayer, StepState
from realact.engine.scenarios.steps import MODES, begin_step
from realact.messages.outputs import Display, Output, Phase, Result
from realact.messages.questions import Answer, Choice
from realact.messages.sensing import Cue, Sensing
from realact.messages.speech import SpeechEnded

SHORTEST_WAIT_SECONDS = 0.01
MAX_PHASES_AT_ONCE = 1000
# Where the visitor is, only perception says, and whether the place is open, only its hours.
NOT_FOR_OPERATORS = ("arrive", "leave", "handover", "open", "close")


class Transition(NamedTuple):
    """A way from one phase to another. Of several with one trigger and source, the first that holds is taken."""

    trigger: str
    source: str
    dest: str
    condition: str | None = None


@dataclass(slots=True)
class Memory:
    """A scenario's saved state. A scenario that remembers more declares a subclass, whose fields have defaults."""

    dice: Dice
    phase: str = "attract"
    deadline: float = math.inf
    display: Display = field(default_factory=Display)
    responses: ResponseHistory = field(default_factory=ResponseHistory, kw_only=True)
    steps: StepState = field(default_factory=StepState, kw_only=True)


class ScenarioContext(NamedTuple):
    """The parts of the engine that a scenario works with, and its own table of `settings`."""

    actors: Cast
    room: Perceiver
    outputs: list[Output]
    settings: Settings
    asker: Asker


M = TypeVar("M", bound=Memory)


class Scenario(Generic[M]):
    """The course of an interaction. The class is its descriptor, which is all that studies, tests and pages know."""

    MEMORY: ClassVar[type[Memory]] = Memory
    PHASES: ClassVar[dict[str, Focus]] = {}
    """Each phase, and what the sensors look for during it."""
    TRANSITIONS: ClassVar[list[Transition]] = []
    TABLE: ClassVar[str | None] = None
    """The name of its table in a site's file, which SETTINGS reads."""
    SETTINGS: ClassVar[type[Settings]] = Settings
    TEXTS: ClassVar[dict[str, str]] = {}
    """Its texts for the screen, by key. A site's [stage.texts] replaces them."""
    RESULT: ClassVar[type[Result] | None] = None
    PLAY_PHASES: ClassVar[tuple[str, ...]] = ()
    """The phases of a game or other activity. The first begins one."""
    END_PHASE: ClassVar[str | None] = None
    """The phase that ends that activity. Without one, a study runs the scenario for a set time."""
    FINISHES: ClassVar[bool] = False
    """Whether it reports `Finished` at its end, which then ends a study's block in place of END_PHASE."""
    BUTTONS: ClassVar[dict[str, tuple[str, ...]]] = {}
    """The cues that a visitor can give by a button, each with the phases in which it counts. TEXTS has the labels."""
    NEEDS: ClassVar[tuple[str, ...]] = ()
    """The cues that some sensor must deliver."""
    PRIVACY: ClassVar[str] = ""
    """A sentence for the privacy sign, if it does more with what it sees than answer."""

    def __init__(self, scene: ScenarioContext, memory: M) -> None:
        self.actors, self.actor, self.room, self.memory = scene.actors, scene.actors.lead, scene.room, memory
        self.settings: Any = scene.settings
        self.asker, self._outputs = scene.asker, scene.outputs
        self.step_player = StepPlayer(self.actor, memory.steps, self.show, memory.dice.seed)
        self._entered = 0.0, 0  # The latest moment at which phases were entered, and how many.
        self._machine = Machine(
            states=[{"name": phase, "on_enter": lambda phase=phase: self._enter(phase)} for phase in self.PHASES],
            initial=memory.phase,
            queued=True,
            auto_transitions=False,
        )
        ways = self.all_transitions()
        for trigger, source, dest, condition in ways:
            self._machine.add_transition(trigger, source, dest, conditions=condition and getattr(self, condition))
        self._triggers = {
            phase: tuple(dict.fromkeys(each.trigger for each in ways if each.source == phase)) for phase in self.PHASES
        }

    @classmethod
    def all_transitions(cls) -> list[Transition]:
        return cls.TRANSITIONS

    @classmethod
    def descriptor(cls, settings: Any) -> "type[Scenario[Any]]":
        """Return the class that declares the scenario. Only a script's phases depend on its settings."""
        return cls

    @classmethod
    def variant(cls, settings: Any) -> "type[Scenario[Any]]":
        """Return the class that runs the scenario with these settings."""
        return cls

    @classmethod
    def cast(cls, settings: Any, character: CastMember) -> list[CastMember]:
        """Return the characters that take part, given the site's own."""
        return [character]

    @classmethod
    def summary(cls, settings: Any) -> str:
        """Return a few words on what these settings make of it, for a study's outline."""
        return ""

    @property
    def focus(self) -> Focus:
        return self.PHASES[self.memory.phase]

    @property
    def sensing(self) -> Sensing:
        focus = self.focus
        return FOCUSES[focus] if isinstance(focus, str) else focus

    @property
    def holds_partner(self) -> bool:
        """Whether the partner is in the middle of something that nobody else may take from them."""
        return self.sensing.hand_in_play

    @property
    def free_hand(self) -> Mode:
        return "RIGHT_HAND"

    def phase(self) -> Phase:
        name = self.memory.phase
        return Phase(name, tuple(each for each in self._triggers[name] if each not in NOT_FOR_OPERATORS))

    def standing(self) -> list[Output]:
        """Return what a latecomer must be told beside the phase and the display."""
        return []

    def begin(self) -> None:
        self._enter(self.memory.phase)

    def advance(self) -> None:
        """Act on the deadline that `wait` set."""
        self.fire("proceed")

    def command(self, name: str) -> None:
        if name not in NOT_FOR_OPERATORS:
            self.fire(name)

    def on_cue(self, cue: Cue) -> None:
        """Answer something that the visitor did."""

    def on_speech_end(self, line: SpeechEnded) -> None:
        """Answer the end of a line, which has the id that `say` returned."""

    def on_steps_end(self, then: str) -> None:
        """Act on the end of the steps that `do` began. Here, fire their trigger."""
        self.fire(then)

    def on_language(self) -> None:
        """Act on the visitor's choice of another language, which `actor.language` now gives."""

    def on_answer(self, answer: Answer) -> None:
        """Act on a question's answer or timeout. Here, fire the trigger of the answer's name, or else `proceed`."""
        named = answer.answer in self._triggers[self.memory.phase] and answer.answer not in NOT_FOR_OPERATORS
        self.fire(answer.answer if answer.answer and named else "proceed")

    def fire(self, trigger: str) -> None:
        """Take the transition with this trigger, if the present phase has one."""
        if trigger in self._triggers[self.memory.phase]:
            self._machine.dispatch(trigger)

    def wait(self, seconds: float) -> None:
        """Set the phase's deadline. Some time always passes, so that a wait for no time cannot stop the clock."""
        self.memory.deadline = self.actor.now + max(SHORTEST_WAIT_SECONDS, seconds)

    def show(self, **changes: Any) -> None:
        """Change some fields of the display, and keep the others."""
        self._display(replace(self.memory.display, **changes))

    def show_only(self, prompt: str | None = None, **values: Any) -> None:
        """Clear the display, and show this instead."""
        self._display(type(self.memory.display)(prompt, **values))

    def do(self, *steps: dict[str, Any], then: str = "done") -> None:
        """Play a script's steps in order, and fire `then` after the last. They stop when the phase ends."""
        self.step_player.start([self._step(each) for each in steps], then)

    def stop_steps(self) -> None:
        for name in dict.fromkeys(track.name for track in self.memory.steps.runner.tracks):
            self.step_player.stop(name)

    def gesture(self, lexeme: str, hand: str = "") -> None:
        """Perform a gesture of the catalogue ahead of idle gestures, with the `hand` left, right or both."""
        lexeme = _one_of(self.actor.catalogue, lexeme, "gesture")
        style = self.actor.situation("gesture").style
        mode = MODES[_one_of(MODES, hand, "hand")] if hand else self.free_hand
        self.actor.submit(gestures.gesture(self.actor.catalogue[lexeme], style, "high", "scenario", mode))

    def point(self, target: str, hand: str = "any") -> None:
        """Point at a BML target, with the nearer hand unless another is named."""
        begin_step(self.actor, self._step({"point": target, "hand": hand}), "scenario")

    def nod(self) -> None:
        begin_step(self.actor, Step(nod=True), "scenario")

    def say(self, text: str, *, interrupt: bool = False) -> str:
        """Say a line after the earlier ones, or at once if it may `interrupt` them. Return its id."""
        return self.actor.say(text, interrupt=interrupt)

    def ask(
        self,
        text: str = "",
        answers: Iterable[str | Choice] = YES_OR_NO,
        *,
        timeout: float | None = None,
        free_text: bool = False,
    ) -> str:
        """Say and show a question, and return its id. It ends with `on_answer`, or when the phase does.

        `timeout` is the seconds to wait after it has been said.
        """
        return self.asker.ask(text, answers, timeout=timeout, free_text=free_text)

    def prepare(self, *texts: str) -> None:
        """Have the voice make these lines ahead, so that they start with no delay."""
        self.actor.prepare(*texts)

    def look(self, target: str, seconds: float) -> None:
        reactions.look(self.actor, target, seconds, "scenario")

    def signal(self, name: str) -> None:
        """Show a brief expression of the face: one of `face.SIGNALS`."""
        self.actor.submit(face.signal(self.actor.situation("face"), _one_of(face.SIGNALS, name, "signal"), "high"))

    def report(self, output: Output) -> None:
        self._outputs.append(output)

    def _step(self, written: dict[str, Any]) -> Step:
        """Return a step, or raise ValueError. The engine knows neither the site's targets nor its pictures."""
        try:
            step = Step.from_table(written, "a step")
        except InputError as error:
            raise ValueError(str(error)) from error
        for _, problem in step.mistakes(self.actor.catalogue, [step.point, step.walk, step.look], [step.picture or ""]):
            raise ValueError(problem)
        return step

    def _display(self, display: Display) -> None:
        if display != self.memory.display:
            self.memory.display = display
            self.report(display)

    def _enter(self, phase: str) -> None:
        moment, count = self._entered
        self._entered = self.actor.now, count + 1 if moment == self.actor.now else 1
        if self._entered[1] > MAX_PHASES_AT_ONCE:
            raise RunError(f"the scenario goes round through the phase '{phase}' with no wait; call wait() on the way.")
        self.asker.withdraw()
        self.stop_steps()
        self.memory.phase, self.memory.deadline = phase, math.inf
        self.report(self.phase())
        getattr(self, f"on_enter_{phase}")()
        self.actor.feel(phase)


def _one_of(names: Collection[str], written: str, kind: str) -> str:
    """Return the name that is `written`, in any case."""
    for name in (written, written.upper(), written.lower()):
        if name in names:
            return name
    raise ValueError(f"there is no {kind} '{written}'; {suggest(written, names)}")
