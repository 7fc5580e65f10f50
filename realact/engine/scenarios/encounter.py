"""The course of any visit, on which the other scenarios build.

A scenario is a `transitions` machine over the TRANSITIONS table. Entering a phase calls `on_enter_<phase>`,
which may `wait` for a while; the engine then fires `proceed`, since the library's own timeouts run on a real
clock. Everything that a scenario remembers is in its `memory`, as plain data.
"""

import math
from collections.abc import Collection
from dataclasses import dataclass, field, replace
from typing import Any, ClassVar, Generic, NamedTuple, TypeVar

from transitions import Machine

from realact.base.dice import Dice
from realact.base.errors import RunError, suggest
from realact.bml.document import Mode
from realact.engine.behaviours import face, gestures, reactions
from realact.engine.behaviours.actor import Actor
from realact.engine.behaviours.reflex_cues import startle
from realact.engine.perception.partner_cues import PLAYING
from realact.engine.perception.perceiver import Perceiver
from realact.engine.scenarios.settings import GameSettings, MimicrySettings
from realact.messages.outputs import Display, Phase
from realact.messages.ports import Output
from realact.messages.sensing import Cue, Focus

NOTICE_SECONDS = 0.6
GREET_SECONDS = 1.8
FAREWELL_SECONDS = 3.0
ATTRACT_SECONDS = 40.0
SHORTEST_WAIT_SECONDS = 0.01
MAX_PHASES_AT_ONCE = 1000
# Where the visitor is, only perception says, and whether the place is open, only its hours.
NOT_FOR_OPERATORS = ("arrive", "leave", "handover", "open", "close")
# In any other phase, a handover starts again from `engage`.
BEFORE_OR_AFTER = ("attract", "notice", "greet", "farewell", "closed")


class Transition(NamedTuple):
    """Of several with the same trigger and source, the first whose condition holds is taken."""

    trigger: str
    source: str
    dest: str
    condition: str | None = None


@dataclass(slots=True)
class Memory:
    dice: Dice
    phase: str = "attract"
    deadline: float = math.inf
    display: Display = field(default_factory=Display)


@dataclass(frozen=True, slots=True)
class ScenarioContext:
    """What a scenario works with."""

    actor: Actor
    room: Perceiver
    outputs: list[Output]
    game: GameSettings
    mimicry: MimicrySettings


M = TypeVar("M", bound=Memory)


class Encounter(Generic[M]):
    MEMORY: ClassVar[type[Memory]] = Memory
    # Each phase, and what the sensors should look for during it.
    PHASES: ClassVar[dict[str, Focus]] = {
        "attract": "room",
        "notice": "greeting",
        "greet": "greeting",
        "engage": "standing",
        "farewell": "room",
        "closed": "room",
    }
    TRANSITIONS: ClassVar[list[Transition]] = [
        Transition("arrive", "attract", "notice"),
        Transition("proceed", "notice", "greet"),
        Transition("proceed", "greet", "engage"),
        Transition("leave", "notice", "attract"),
        Transition("leave", "greet", "farewell"),
        Transition("leave", "engage", "farewell"),
        Transition("arrive", "farewell", "notice"),
        Transition("proceed", "farewell", "attract"),
        Transition("open", "closed", "attract"),
    ]

    def __init__(self, scene: ScenarioContext, memory: M) -> None:
        self.actor, self.room, self.memory, self._outputs = scene.actor, scene.room, memory, scene.outputs
        self._entered = 0.0, 0  # The latest moment at which phases were entered, and how many.
        self._machine = Machine(
            states=[{"name": phase, "on_enter": lambda phase=phase: self._enter(phase)} for phase in self.PHASES],
            initial=memory.phase,
            queued=True,
            auto_transitions=False,
        )
        closings = [Transition("close", phase, "closed") for phase in self.PHASES if phase != "closed"]
        handovers = [Transition("handover", phase, "engage") for phase in self.PHASES if phase not in BEFORE_OR_AFTER]
        ways = [*self.TRANSITIONS, *closings, *handovers]
        for trigger, source, dest, condition in ways:
            self._machine.add_transition(trigger, source, dest, conditions=condition and getattr(self, condition))
        self._triggers = {
            phase: tuple(dict.fromkeys(each.trigger for each in ways if each.source == phase)) for phase in self.PHASES
        }

    @property
    def focus(self) -> Focus:
        return self.PHASES[self.memory.phase]

    @property
    def holds_partner(self) -> bool:
        """Whether the partner is in the middle of something that nobody else may take from them."""
        return self.focus in PLAYING

    @property
    def free_hand(self) -> Mode:
        return "RIGHT_HAND"

    def phase(self) -> Phase:
        name = self.memory.phase
        return Phase(name, tuple(each for each in self._triggers[name] if each not in NOT_FOR_OPERATORS))

    def begin(self) -> None:
        self._enter(self.memory.phase)

    def advance(self) -> None:
        """The deadline has come."""
        if self.memory.phase == "attract":
            reactions.invite(self.actor)
            self.wait(self.memory.dice.around(ATTRACT_SECONDS))
        else:
            self.fire("proceed")

    def command(self, name: str) -> None:
        if name not in NOT_FOR_OPERATORS:
            self.fire(name)

    def on_cue(self, cue: Cue) -> None:
        match cue.cue:
            case "arrive" | "leave":
                self.fire(cue.cue)
            case "handover" if self.memory.phase not in BEFORE_OR_AFTER:
                self.on_new_partner()
                self.show(Display())
                reactions.follow(self.actor)
                self.fire("handover")
            case "wave":
                reactions.wave(self.actor, self.free_hand)
            case "smile":
                reactions.smile(self.actor)
            case "too_close":
                reactions.recoil(self.actor, cue.cue)
            case "startle":
                # Feeling it is one of the reflex's own steps.
                startle(self.actor, cue, self.room.partner, self.free_hand)
                return
        self.actor.feel(cue.cue)

    def fire(self, trigger: str) -> None:
        """Take this way out of the present phase, if it has one."""
        if trigger in self._triggers[self.memory.phase]:
            self._machine.dispatch(trigger)

    def wait(self, seconds: float) -> None:
        """Set the phase's deadline. Some time always passes, so that a wait for no time cannot stop the clock."""
        self.memory.deadline = self.actor.now + max(SHORTEST_WAIT_SECONDS, seconds)

    def show(self, display: Display | None = None, **changes: Any) -> None:
        """Replace what the screen shows, or change some of it."""
        display = display or replace(self.memory.display, **changes)
        if display != self.memory.display:
            self.memory.display = display
            self._outputs.append(display)

    def gesture(self, lexeme: str) -> None:
        """One of the catalogue's, in the character's own style, ahead of its idle gestures."""
        lexeme = _one_of(self.actor.catalogue, lexeme, "gesture")
        style = self.actor.situation("gesture").style
        self.actor.submit(gestures.gesture(self.actor.catalogue[lexeme], style, "high", "scenario", self.free_hand))

    def look(self, target: str, seconds: float) -> None:
        reactions.look(self.actor, target, seconds, "scenario")

    def signal(self, name: str) -> None:
        """A brief expression of the face: one of `face.SIGNALS`."""
        self.actor.submit(face.signal(self.actor.situation("face"), _one_of(face.SIGNALS, name, "signal"), "high"))

    def report(self, output: Output) -> None:
        self._outputs.append(output)

    def on_new_partner(self) -> None:
        """Forget what belonged to the last partner. Called when a visit begins, and when it passes to a companion."""

    def on_enter_attract(self) -> None:
        self.show(Display("invite"))
        reactions.lose_interest(self.actor)
        self.wait(ATTRACT_SECONDS / 2)

    def on_enter_notice(self) -> None:
        self.on_new_partner()
        self.show(Display("hello"))
        reactions.notice(self.actor)
        self.wait(NOTICE_SECONDS)

    def on_enter_greet(self) -> None:
        reactions.greet(self.actor)
        self.wait(GREET_SECONDS)

    def on_enter_engage(self) -> None:
        self.show(Display())

    def on_enter_farewell(self) -> None:
        """Say goodbye, unless the next visitor already stands there and would take it as meant for them."""
        if self.room.partner is None:
            self.show(Display("goodbye"))
            reactions.wave(self.actor, "RIGHT_HAND")
        self.wait(FAREWELL_SECONDS)

    def on_enter_closed(self) -> None:
        self.show(Display("closed"))
        reactions.lose_interest(self.actor)

    def _enter(self, phase: str) -> None:
        moment, count = self._entered
        self._entered = self.actor.now, count + 1 if moment == self.actor.now else 1
        if self._entered[1] > MAX_PHASES_AT_ONCE:
            raise RunError(f"the scenario goes round through the phase '{phase}' with no wait; call wait() on the way.")
        self.memory.phase, self.memory.deadline = phase, math.inf
        self.report(self.phase())
        getattr(self, f"on_enter_{phase}")()
        self.actor.feel(phase)


def _one_of(names: Collection[str], written: str, kind: str) -> str:
    """The name that is `written`, in any case."""
    for name in (written, written.upper(), written.lower()):
        if name in names:
            return name
    raise ValueError(f"there is no {kind} '{written}'; {suggest(written, names)}")
