"""The `[hearing]` table, and what a character does while it is spoken to, whatever the scenario."""

import re
from dataclasses import replace
from typing import Annotated

from pydantic import AfterValidator

from realact.base.settings import Settings
from realact.bml import document as bml
from realact.engine.behaviours import reactions
from realact.engine.behaviours.actor import Actor
from realact.engine.behaviours.request import Request
from realact.messages.sensing import Cue, Listening, Sensing

ATTENTION_SECONDS = 2.5
NOD_AMOUNT, NOD_SECONDS = 0.3, 0.55


def _microphone(written: str) -> str:
    if not re.fullmatch(r"page|microphone(:[0-9]{1,3})?", name := written.strip().lower()):
        raise ValueError(f"'{written:.60}' is not a choice; write page, microphone, or microphone:N for a device.")
    return name


class HearingSettings(Settings):
    """The [hearing] table.

    With `free_text` it transcribes a visitor between questions too. Only with `transcripts` does any text get into
    traces and recordings.
    """

    enabled: bool = False
    microphone: Annotated[str, AfterValidator(_microphone)] = "page"
    interruptions: bool = True
    nods: bool = True
    free_text: bool = False
    transcripts: bool = False

    @property
    def uses_page(self) -> bool:
        return self.enabled and self.microphone == "page"

    @property
    def device(self) -> int | None:
        """The number of a microphone other than the system's default."""
        return int(number) if (number := self.microphone.partition(":")[2]) else None

    def admit(self, cue: Cue) -> Cue:
        """Return the cue as it may be stored. An empty text still answers an open question in a replay."""
        return cue if cue.text is None or self.transcripts else replace(cue, text="")

    def with_free_text(self, sensing: Sensing) -> Sensing:
        """Return `sensing` with free text, unless a question or a game has the visitor's attention."""
        if not self.enabled or sensing.listening or sensing.hand_in_play:
            return sensing
        return replace(sensing, listening=Listening(free_text=True))


def attend_to_speech(actor: Actor, cue: Cue, settings: HearingSettings) -> None:
    """Look at a speaker and nod along. Stop a line that they speak over, unless it is only a caption."""
    speech = actor.state.speech
    if cue.cue == "speech_began" and settings.interruptions and speech.sent and speech.voicings.has_voice:
        actor.speaker.hush("visitor")
    if cue.cue in ("speech_began", "speech_paused"):
        reactions.keep_eyes_on_visitor(actor, ATTENTION_SECONDS, "listening")
    if cue.cue == "speech_paused" and settings.nods and not actor.is_speaking:
        style = actor.situation("gesture").style
        seconds = speech.dice.uniform(0.9, 1.1) * NOD_SECONDS / style.speed**0.5
        amount = round(NOD_AMOUNT * style.extent * speech.dice.uniform(0.8, 1.2), 3)
        nod = bml.Head(id="head", lexeme="NOD", amount=amount, sync={"start": 0.0, "end": seconds})
        actor.submit(Request("mid", "listening.nod", (nod,), ("head",), seconds, patience=0.3))
