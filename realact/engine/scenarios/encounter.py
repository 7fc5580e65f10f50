"""The course of any visit, on which the other scenarios for visitors build."""

from pathlib import Path
from typing import ClassVar

from realact.engine.behaviours import reactions
from realact.engine.behaviours.attention import GAZE_SECONDS
from realact.engine.behaviours.reflex_cues import startle
from realact.engine.scenarios.focus import Focus
from realact.engine.scenarios.responses import Responder
from realact.engine.scenarios.scenario import M, Scenario, ScenarioContext, Transition
from realact.messages.sensing import Cue

NOTICE_SECONDS = 0.6
GREET_SECONDS = 1.8
FAREWELL_SECONDS = 3.0
ATTRACT_SECONDS = 40.0
# In any other phase, a handover starts again from `engage`.
NO_HANDOVER_PHASES = ("attract", "notice", "greet", "farewell", "closed")


class Encounter(Scenario[M]):
    """A scenario that notices a visitor, greets them, answers waves and smiles, and says goodbye."""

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
    TEXTS: ClassVar[dict[str, str]] = {
        # These two take the place of `invite` in a scenario that has none of its own.
        "invite_no_game": "Step up and wave",
        "invite_no_game_by_buttons": "Press Start to meet me",
        "hello": "Hello!",
        "goodbye": "Goodbye!",
        "closed": "I am resting. See you soon!",
        "round": "Round {round} of {rounds}",
        "yes": "Yes",
        "no": "No",
        "visitor": "You",
        "character": "Me",
    }
    REPERTOIRE: ClassVar[tuple[Path, ...]] = (Path(__file__).with_suffix(".toml"),)
    """The files of its responses and lines. A later one replaces the occasions that it names."""

    def __init__(self, scene: ScenarioContext, memory: M) -> None:
        super().__init__(scene, memory)
        self.responder = Responder(self.actor, self.REPERTOIRE, memory.responses, memory.dice.seed)

    @classmethod
    def all_transitions(cls) -> list[Transition]:
        """Return TRANSITIONS, and the ways out that any phase has: closing time, and a change of partner."""
        closings = [Transition("close", phase, "closed") for phase in cls.PHASES if phase != "closed"]
        handovers = [Transition("handover", phase, "engage") for phase in cls.PHASES if phase not in NO_HANDOVER_PHASES]
        return [*cls.TRANSITIONS, *closings, *handovers]

    def advance(self) -> None:
        if self.memory.phase == "attract":
            reactions.invite(self.actor)
            self.wait(self.memory.dice.around(ATTRACT_SECONDS))
        else:
            self.fire("proceed")

    def on_cue(self, cue: Cue) -> None:
        match cue.cue:
            case "arrive" | "leave":
                self.fire(cue.cue)
            case "handover" if self.memory.phase not in NO_HANDOVER_PHASES:
                self.on_new_partner()
                self.show_only()
                self.actor.hush()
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

    def on_new_partner(self) -> None:
        """Forget what belonged to the last partner. Called when a visit begins, and when it passes to a companion."""

    def on_enter_attract(self) -> None:
        self.show_only("invite")
        reactions.look_back_at_room(self.actor)
        self.wait(ATTRACT_SECONDS / 2)

    def on_enter_notice(self) -> None:
        self.on_new_partner()
        self.show_only("hello")
        reactions.notice(self.actor)
        self.responder.begin_visit()
        self.responder.prepare("greeting")
        self.wait(NOTICE_SECONDS)

    def on_enter_greet(self) -> None:
        reactions.greet(self.actor)
        self.responder.perform("greeting", "greet", hands=[self.free_hand])
        self.responder.speak("greeting", interrupt=True)
        self.wait(GREET_SECONDS)

    def on_enter_engage(self) -> None:
        self.show_only()

    def on_enter_farewell(self) -> None:
        """Say goodbye, unless the next visitor already stands there and would take it as meant for them."""
        self.actor.hush()
        if self.room.partner is None:
            self.show_only("goodbye")
            reactions.keep_eyes_on_visitor(self.actor, GAZE_SECONDS, "wave")
            if not self.actor.is_busy_with("wave"):
                self.responder.perform("farewell", "wave", hands=["RIGHT_HAND"], priority="high")
            self.responder.speak("farewell")
        self.wait(FAREWELL_SECONDS)

    def on_enter_closed(self) -> None:
        self.show_only("closed")
        reactions.look_back_at_room(self.actor)
