"""Speaks one line for `realact say`, into a WAV file or on the stage."""

import math
import wave
from pathlib import Path

from realact.app import build
from realact.app.live_site import LiveSite
from realact.app.voice import can_speak
from realact.base.atomic_files import when_complete
from realact.base.errors import InputError
from realact.bml import document as bml
from realact.bml.writer import write_block
from realact.character.affect import CALM
from realact.character.prosody import prosody_of
from realact.character.style import Manner
from realact.messages.inputs import Input, Perform, Receipt
from realact.messages.speech import Line, SpeechBegan, SpeechEnded, VoiceReady
from realact.realizers.stage import StageRealizer
from realact.realizers.stage.file_player import POLL_SECONDS, is_in_view
from realact.runtime.host import run_live
from realact.runtime.ports import Source, Step
from realact.runtime.terminal_output import TerminalPrinter
from realact.runtime.trace import TraceWriter
from realact.site.loading import Site
from realact.voice.synthesiser import Synthesiser
from realact.voice.worker import PATIENCE_SECONDS
from realact.web.listening import has_desktop

LINGER_SECONDS = 1.5


def write_wav(site: Site, text: str, path: Path, trace: Path | None) -> None:
    """Write the line as the site's character says it when calm. Raises InputError or RunError."""
    config, character = site.config, site.config.character
    style = Manner(character.personality, config.fuzzy, character.expressivity).style(CALM)
    line = Line(_checked(text), prosody_of(style), config.seed)
    synthesiser = Synthesiser(config.voice, config.stage.skeleton, character.language or "en")
    voicing = synthesiser.voicing(line)
    with when_complete(path) as file, wave.open(file, "wb") as sound:
        sound.setparams((1, 2, synthesiser.rate(line), 0, "NONE", ""))
        sound.writeframes(b"".join(synthesiser.audio(line)))
    if trace:
        words = tuple((word.text, word.start, word.end) for word in voicing.words)
        began = SpeechBegan(character.name, "say", line.text, words, round(voicing.seconds, 3), True, "say")
        writer = TraceWriter(trace)
        writer.observe(Step(0.0, (), (began,)))
        writer.close(0.0)


def perform(site: Site, text: str, trace: Path | None, *, port: int | None, browser: bool) -> None:
    """Have the character say the line on the stage, and return when it is over."""
    xml = write_block(bml.Block("say", (bml.Speech(id="line", text=_checked(text)),)))
    live = LiveSite(site, None, lambda: site, port=port, browser=browser, kiosk=False, own_files=True)
    prompt = _Prompt(xml, live.stage if browser and has_desktop() else None, awaits_voice=can_speak(site.config))
    files = build.open_files(build.OutputFiles(trace=trace), site, live.engine, live.stage, live=True)
    run_live(live.engine, [*live.show.parts, *files, live.show, prompt, TerminalPrinter(visitors=False)])


def _checked(text: str) -> str:
    if not any(each.isalnum() for each in text):
        raise InputError("there are no words to say; put the line in quotes.")
    return " ".join(text.split())


class _Prompt(Source):
    """Sends one block once the voice has loaded and a page shows the `viewed` stage, and ends soon after its line."""

    finite = True

    def __init__(self, xml: str, viewed: StageRealizer | None, *, awaits_voice: bool) -> None:
        self._xml, self._viewed, self._awaits_voice = xml, viewed, awaits_voice
        self._due, self._end, self._is_sent = 0.0, math.inf, False

    def next_due(self) -> float:
        return self._due

    def take(self, now: float) -> list[Input]:
        self._due = now + POLL_SECONDS if now < self._end else math.inf
        if self._is_sent or (self._awaits_voice and now < PATIENCE_SECONDS):
            return []
        self._is_sent = self._viewed is None or is_in_view(self._viewed.poses_given, now)
        return [Perform(self._xml, now, "say")] if self._is_sent else []

    def observe(self, step: Step) -> None:
        for each in (*step.inputs, *step.outputs):
            if isinstance(each, VoiceReady):
                self._awaits_voice = False
            elif isinstance(each, SpeechEnded):
                self._end = step.t + LINGER_SECONDS
            elif isinstance(each, Receipt) and each.id is None:
                self._end = step.t
