"""Emblems: the gestures in which a strong emotion breaks out."""

import math
from dataclasses import dataclass

from realact.character.affect import Affect
from realact.engine.behaviours.controller import Character, Controller
from realact.engine.behaviours.gestures import gesture
from realact.messages.style import Style

STRONG_VALENCE = 0.45


@dataclass(slots=True)
class EmblemController(Controller):
    """Shows a strong emotion in a gesture. An event sets `next_due` to the peak of the emotion that it causes."""

    next_due: float = math.inf

    def act(self, character: Character) -> None:
        self.next_due = math.inf
        situation = character.situation("gesture")
        lexeme = _emblem_for(situation.affect, situation.style)
        if lexeme and not (character.is_busy_with("emblem") or character.is_busy_with("coping")):
            character.submit(gesture(character.catalogue[lexeme], situation.style, "mid", "emblem"))


def _emblem_for(affect: Affect, style: Style) -> str | None:
    if affect.valence > STRONG_VALENCE:
        return "CHEER" if style.openness > 0.5 and affect.valence > 0.7 else "FIST_PUMP"
    if affect.valence < -STRONG_VALENCE:
        return "CLENCHED_FIST" if affect.arousal > 0.2 else "SHRUG"
    return None
