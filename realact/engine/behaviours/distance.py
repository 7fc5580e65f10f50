"""Keeps personal space by stepping back from somebody too close, and toward somebody far."""

import math
from dataclasses import dataclass

from realact.bml.document import Locomotion
from realact.engine.behaviours.controller import Character, Controller
from realact.engine.behaviours.request import Request, Situation
from realact.messages.world import Zone

SPOTS: dict[Zone, str] = {"close": "back", "near": "home", "far": "forward"}
# Stand-ins. Retreat is immediate; other steps wait to see whether the visitor stays there.
SETTLE_SECONDS = 1.5
WARY_SECONDS = 4.0
STEP_SECONDS = 1.3


@dataclass(slots=True)
class DistanceController(Controller):
    """Steps to the spot that suits the visitor's distance."""

    zone: Zone = "near"
    spot: str = "home"
    next_due: float = math.inf
    wary_until: float = 0.0

    def notice(self, now: float, zone: Zone) -> None:
        if zone != self.zone:
            self.zone = zone
            self.next_due = now if zone == "close" else max(now + SETTLE_SECONDS, self.wary_until)

    def retreat(self, situation: Situation) -> Request | None:
        self.next_due = self.wary_until = situation.now + WARY_SECONDS
        return self._step(situation, "back")

    def act(self, character: Character) -> None:
        """Step toward or away from the visitor. While a ball is in flight, step only if they are too close."""
        if character.now < character.startled_until and self.zone != "close":
            self.next_due = character.startled_until
        else:
            self.next_due = math.inf
            character.submit(self._step(character.situation("gesture"), SPOTS[self.zone]))

    def _step(self, situation: Situation, spot: str) -> Request | None:
        if spot == self.spot:
            return None
        self.spot = spot
        seconds = STEP_SECONDS / situation.speed
        step = Locomotion(id="step", target=spot, sync={"start": 0.0, "end": seconds})
        # Every step is high and patient, so steps keep their order and `spot` stays true.
        return Request("high", f"distance.{spot}", (step,), ("legs",), seconds, patience=30.0, urgent=spot == "back")
