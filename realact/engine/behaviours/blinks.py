"""Generates blinks, which go on whatever the character attends to."""

from dataclasses import dataclass

from realact.bml.document import FaceFacs
from realact.character.personality import ByType
from realact.engine.behaviours.controller import Character, Controller
from realact.engine.behaviours.request import Request, Situation

# Table 3.2. Normal is the thesis's 11.6. High is a stand-in near the top of the human range; its model has 57.
BLINKS_A_MINUTE = ByType(11.6, 28.0, 6.5, 26.0, 11.6)
BLINK = FaceFacs(id="blink", au=45, amount=1.0, sync={"start": 0.0, "attackPeak": 0.08, "relax": 0.12, "end": 0.28})


@dataclass(slots=True)
class BlinkController(Controller):
    """Blinks at the personality's rate, and faster when aroused."""

    next_due: float = 1.0

    def act(self, character: Character) -> None:
        character.submit(self.update(character.situation("gaze")))

    def update(self, situation: Situation) -> Request:
        rate = BLINKS_A_MINUTE.at(situation.personality) * 2 ** (situation.affect.arousal / 2)
        self.next_due = situation.now + self.dice.around(60 / rate)
        return Request("low", "gaze.blink", (BLINK,))
