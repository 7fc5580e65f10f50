"""Speaks one character's lines.

A line is a request for the part `voice`. It waits in the scheduler until its timing has come from the voice and the
lines before it have ended. Once it is sent, its words are reported and accompanied, and idle gestures pause.
"""

import math
from collections.abc import Collection, Iterable
from dataclasses import dataclass, field, replace
from typing import Literal, Protocol

from realact.base.dice import Dice
from realact.bml import document as bml
from realact.bml.sent import SentBlock
from realact.bml.speech import Utterance, natural_times, speeches
from realact.bml.timing import estimate
from realact.character.prosody import prosody_of
from realact.engine.behaviours.controller import Character
from realact.engine.behaviours.cospeech import ACCOMPANIMENTS, Accompaniment, Move, accompany
from realact.engine.behaviours.gaze import GazeController
from realact.engine.behaviours.request import Channel, Part, Request
from realact.engine.behaviours.scheduler import Report, Scheduler
from realact.engine.behaviours.voicings import Voicings
from realact.messages.outputs import Output
from realact.messages.speech import Line, SpeechBegan, SpeechEnded, SpokenWord, VoiceReady, VoiceReply

PATIENCE_SECONDS = 600.0
TIMED_PATIENCE_SECONDS = 0.15
"""A line that is meant for a beat is dropped if it would be this late."""
STILL_AFTER_SECONDS = 0.5
"""Idle gestures stay paused this long after a line, which bridges the gap to the next."""
LOOK_AWAY_DEGREES = 11.0
ARMS: tuple[Part, ...] = ("left_arm", "right_arm")
_AUTHORED: dict[str, Accompaniment] = {
    **dict.fromkeys(("gesture", "pointing", "posture"), "gesture"),
    **dict.fromkeys(("face", "faceFacs"), "face"),
    **dict.fromkeys(("gaze", "headDirectionShift"), "gaze"),
    "head": "head",
}

Outcome = Literal["finished", "interrupted", "dropped"]


class SpeakingCharacter(Character, Protocol):
    """What a Speaker can ask of its character. `Actor` implements it."""

    name: str
    cause: float
    stirred: bool

    @property
    def chosen_language(self) -> str: ...

    def attend(self, channel: Channel, seconds: float, reason: str) -> None: ...

    def report(self, output: Output) -> None: ...


@dataclass(slots=True)
class WaitingLine:
    """A request with speech that has not been sent. `stress_at` is when its first stressed vowel must fall."""

    texts: tuple[str, ...]
    kinds: tuple[Accompaniment, ...]
    stress_at: float | None = None


@dataclass(slots=True)
class SentLine:
    """A line of the block `id`, in engine times. `report` is given out when it starts."""

    id: str
    text: str
    start: float
    end: float
    report: SpeechBegan | None
    moves: list[Move]

    @property
    def next_due(self) -> float:
        return min(self.start if self.report else self.end, self.moves[0].due if self.moves else math.inf)


@dataclass(slots=True)
class SpeechState:
    """A character's saved speech. `voice` and `variant` are a Line's, and `ended` waits to be told to the scenario."""

    dice: Dice = field(default_factory=lambda: Dice("speech"))
    voice: str = ""
    variant: int = 0
    voicings: Voicings = field(default_factory=Voicings)
    waiting: dict[str, WaitingLine] = field(default_factory=dict)
    sent: list[SentLine] = field(default_factory=list)
    ended: list[SpeechEnded] = field(default_factory=list)


class Speaker:
    """Queues, times, reports and accompanies the lines of one character."""

    def __init__(
        self, character: SpeakingCharacter, state: SpeechState, scheduler: Scheduler, gaze: GazeController
    ) -> None:
        self._character, self._state, self._scheduler, self._gaze = character, state, scheduler, gaze

    @property
    def is_speaking(self) -> bool:
        """Whether a line is being said or is waiting."""
        return bool(self._state.sent or self._state.waiting)

    def say(
        self,
        text: str,
        source: str,
        *,
        patience: float = PATIENCE_SECONDS,
        stress_at: float | None = None,
        kinds: Collection[Accompaniment] = ACCOMPANIMENTS,
        caption: bool = True,
    ) -> str:
        """Queue a line with the `kinds` of move that may go with it, and return its id."""
        speech = bml.Speech(id="speech", text=" ".join(text.split()), captioned=caption)
        request = Request("high", source, (speech,), patience=patience, urgent=stress_at is not None)
        return self.submit(request, [each for each in ACCOMPANIMENTS if each in kinds], stress_at)

    def submit(
        self, request: Request, kinds: Iterable[Accompaniment] | None = None, stress_at: float | None = None
    ) -> str:
        """Queue a request that holds speech, and return its id. Its own behaviours rule out moves of their kinds."""
        character = self._character
        request.parts, request.awaits_voice = (*request.parts, "voice"), True
        name = self._scheduler.submit(character.now, request, character.cause)
        texts = tuple(each.text for each in request.behaviours if isinstance(each, bml.Speech))
        kinds = unauthored(request.behaviours) if kinds is None else kinds
        self._state.waiting[name] = WaitingLine(texts, tuple(kinds), stress_at)
        character.stirred = True
        return name

    def prepare(self, text: str, rate: float | None = None) -> None:
        """Have the voice make a line ahead. A `rate` takes the place of the character's own."""
        if text := " ".join(text.split()):
            line = self._line(text)
            line = replace(line, prosody=replace(line.prosody, rate=rate or line.prosody.rate))
            self._state.voicings.prepare(self._character.now, line)
            self._character.stirred = True

    def hush(self, source: str = "hush", names: Collection[str] | None = None) -> None:
        """Stop the line that is being said and drop those that wait, or only those of these ids."""
        state, character = self._state, self._character
        names = [*state.waiting, *(line.id for line in state.sent)] if names is None else names
        reports = self._scheduler.cancel(character.now, names, source)
        for report in reports:
            character.report(report)
        self.follow(reports)
        character.stirred = True

    def seconds(self, text: str) -> float:
        """Return how long a line will last. It is an estimate unless the line has been prepared."""
        known = self._state.voicings.lines.get(text)
        return natural_times(bml.Speech(id="speech", text=text, voicing=known.voicing if known else None))["end"]

    def receive(self, message: VoiceReady | VoiceReply) -> None:
        self._state.voicings.receive(self._character.now, message)
        self._character.stirred = True

    def voice(self, block: bml.Block) -> tuple[bml.Block, bool]:
        """Return the block with the timing of its speech, and whether all of that has come."""
        character = self._character
        self._state.voicings.expire(character.now)
        return self._state.voicings.voice(character.now, block, self._line, character.catalogue)

    def next_due(self) -> float:
        state = self._state
        return min([state.voicings.deadline, *[line.next_due for line in state.sent]])

    def advance(self) -> None:
        """Time the waiting lines, and report and accompany those that were sent. Call it before the dispatch."""
        state, now = self._state, self._character.now
        state.voicings.expire(now)
        for name, waiting in state.waiting.items():
            self._time(name, waiting)
        for request in state.voicings.take_requests():
            self._character.report(request)
        for line in [line for line in state.sent if line.next_due <= now]:
            self._proceed(line)

    def follow(self, reports: Iterable[Report]) -> None:
        """Take note of what the scheduler did with lines."""
        state = self._state
        for report in reports if state.waiting or state.sent else ():
            if isinstance(report, SentBlock):
                if waiting := state.waiting.pop(report.block.id, None):
                    self.begin(report.block, report.source, waiting.kinds, self._character.now)
            elif report.decision == "dropped" and report.id in state.waiting:
                for text in state.waiting.pop(report.id).texts:
                    self._end(report.id, text, "dropped")
            elif report.decision == "interrupted":
                for line in [line for line in state.sent if line.id == report.id]:
                    state.sent.remove(line)
                    self._end(line.id, line.text, "dropped" if line.report else "interrupted")

    def begin(self, block: bml.Block, source: str, kinds: Collection[Accompaniment], start: float) -> None:
        """Follow the speech of a block that starts at `start`."""
        character, solved = self._character, estimate(block, self._character.catalogue).times
        self._state.voicings.forget_failures()
        for speech in [each for each in block.behaviours if isinstance(each, bml.Speech)]:
            if speech.id not in solved:
                self._end(block.id, speech.text, "dropped")
                continue
            said = Utterance(speech, {point: start + time for point, time in solved[speech.id].items()})
            report, moves = said.report(character.name, block.id, source), self._accompany(said.spoken_words(), kinds)
            line = SentLine(block.id, speech.text, said.start, said.end, report, moves)
            self._state.sent.append(line)
            if line.start <= character.now:
                self._report_start(line)

    def _accompany(self, words: list[SpokenWord], kinds: Collection[Accompaniment]) -> list[Move]:
        character = self._character
        return accompany(words, kinds, character.situation("gesture"), character.catalogue, self._state.dice)

    def _line(self, text: str) -> Line:
        state, style = self._state, self._character.situation("gesture").style
        seed = int(Dice(state.dice.seed).uniform(0, 2**31))
        return Line(text, prosody_of(style), seed, state.voice, state.variant, self._character.chosen_language)

    def _time(self, name: str, waiting: WaitingLine) -> None:
        """Give a waiting request its voicing and length. One for a beat goes as a caption if the voice is late."""
        queued = self._scheduler.waiting(name)
        if queued is None or not queued.request.awaits_voice:
            return
        request = queued.request
        block, is_complete = self.voice(bml.Block(name, request.behaviours, request.constraints))
        if waiting.stress_at is not None:
            words = [word for each in speeches(block) for word in Utterance(each, natural_times(each)).spoken_words()]
            request.not_before = waiting.stress_at - (words[0].stress if words else 0.0)
            queued.until = max(waiting.stress_at, self._character.now) + TIMED_PATIENCE_SECONDS
            is_complete |= self._character.now >= request.not_before
        if is_complete:
            request.behaviours, request.awaits_voice = block.behaviours, False
            request.duration = estimate(block, self._character.catalogue).duration

    def _proceed(self, line: SentLine) -> None:
        now = self._character.now
        if now >= line.start:
            self._report_start(line)
        while line.moves and line.moves[0].due <= now:
            self._make(line.moves.pop(0))
        if now >= line.end:
            self._state.sent.remove(line)
            self._end(line.id, line.text, "finished")

    def _report_start(self, line: SentLine) -> None:
        character = self._character
        if line.report:
            character.report(line.report)
            line.report = None
            character.attend("body", line.end - character.now + STILL_AFTER_SECONDS, "speech")
            idle = [each.id for each in self._scheduler.live if each.request.paused_by == "body"]
            for report in self._scheduler.cancel(character.now, idle, "speech"):
                character.report(report)

    def _make(self, move: Move) -> None:
        """Make a move, unless something that matters more has that part of the body."""
        character, gaze = self._character, self._gaze
        if character.now < character.startled_until:
            return
        if move.request:
            parts = (*move.request.parts, *(ARMS if move.kind == "gesture" else ()))
            if self._scheduler.is_idle(character.now, parts):
                character.submit(move.request)
        elif character.attends_until("gaze") or gaze.glancing:
            return
        elif move.direction:
            gaze.come_back_after(character.now, move.seconds)
            away = bml.Gaze(
                id="gaze", target=gaze.anchor, influence="HEAD", shift=True, sync={"start": 0.0, "end": 0.4}
            )
            away = replace(away, offset_angle=LOOK_AWAY_DEGREES, offset_direction=move.direction)
            character.submit(Request("low", "speech.gaze", (away,), ("gaze",), 0.4, patience=0.2, urgent=True))
        else:
            character.submit(gaze.look_at(character.situation("gaze"), gaze.anchor, move.seconds, "mid", "speech.gaze"))

    def _end(self, name: str, text: str, outcome: Outcome) -> None:
        self._state.ended.append(SpeechEnded(self._character.name, name, text, outcome))
        self._character.report(self._state.ended[-1])


def unauthored(behaviours: Iterable[bml.Behaviour]) -> list[Accompaniment]:
    """Return the kinds of move that these behaviours leave to the character."""
    given = {_AUTHORED.get(each.kind) for each in behaviours}
    return [kind for kind in ACCOMPANIMENTS if kind not in given]
