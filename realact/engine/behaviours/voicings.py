"""Asks the voice for the timing of lines, and keeps its answers. With no voice, or no answer, a line is a caption."""

import math
from collections.abc import Callable
from dataclasses import dataclass, field, replace

from realact.bml.document import Block
from realact.bml.speech import speeches, with_voicings
from realact.bml.timing import estimate
from realact.messages.speech import Line, VoiceReady, VoiceReply, VoiceRequest, Voicing
from realact.messages.style import Catalogue

ANSWER_SECONDS, LOADING_SECONDS = 4.0, 15.0
"""How long the voice may go without answering, and how long after it has started."""
KEPT_LINES = 48
FASTEST_RATE = 2.0
"""A block's timing can make the voice this much faster."""


@dataclass(slots=True)
class RequestedLine:
    """A line that the voice was asked for. If it `is_answered` and has no `voicing`, it cannot be spoken."""

    key: str
    line: Line
    is_ahead: bool
    is_answered: bool = False
    voicing: Voicing | None = None


@dataclass(slots=True)
class Voicings:
    """The lines that were asked for, the last used last. Whoever owns it sends on what `take_requests` gives."""

    has_voice: bool = False
    lines: dict[str, RequestedLine] = field(default_factory=dict)
    requests: list[VoiceRequest] = field(default_factory=list)
    deadline: float = math.inf
    loads_until: float = 0.0
    kept: int = KEPT_LINES

    def receive(self, now: float, message: VoiceReady | VoiceReply) -> None:
        if isinstance(message, VoiceReady):
            earlier, self.has_voice, self.lines, self.deadline = self.lines, message.ready, {}, math.inf
            self.loads_until = now + LOADING_SECONDS
            for each in earlier.values():
                if each.is_ahead:
                    self.prepare(now, each.line)
            return
        self.loads_until = 0.0
        for each in self.lines.values():
            if each.key == message.key:
                each.is_answered, each.voicing = True, message.voicing
        self.deadline = math.inf if all(each.is_answered for each in self.lines.values()) else now + ANSWER_SECONDS

    def expire(self, now: float) -> None:
        """Give up on the unanswered lines if the voice has fallen silent. A late answer still serves the next time."""
        if now >= self.deadline:
            self.deadline = math.inf
            for each in self.lines.values():
                each.is_answered = True

    def take_requests(self) -> list[VoiceRequest]:
        requests, self.requests = self.requests, []
        return requests

    def prepare(self, now: float, line: Line) -> None:
        """Ask for a line ahead of need, unless the voice has it already."""
        self._request(now, line.text, line, ahead=True)

    def forget_failures(self) -> None:
        """Let the lines that the voice failed on be asked for again."""
        if self.has_voice:
            self.lines = {name: each for name, each in self.lines.items() if each.voicing or not each.is_answered}

    def voice(
        self, now: float, block: Block, line_of: Callable[[str], Line], catalogue: Catalogue
    ) -> tuple[Block, bool]:
        """Return the block with the voicings that have come, and whether that is all. Ask for the missing ones.

        Where the block's timing leaves a line less time than it takes, the line is asked for again, faster.
        """
        if not (self.has_voice and speeches(block)):
            return block, True
        asked = {each.id: self._needed(now, each.text, line_of(each.text)) for each in speeches(block)}
        voicings = {name: each.voicing for name, each in asked.items()}
        if not all(each.is_answered for each in asked.values()):
            return with_voicings(block, voicings), False
        for name, times in estimate(with_voicings(block, voicings), catalogue).times.items():
            voicing, given = voicings.get(name), times["end"] - times["start"]
            if voicing and 0 < given < 0.97 * voicing.seconds:
                # Durations are whole frames, so a voice speeds up a little less than it is asked to.
                factor, line = min(FASTEST_RATE, round((voicing.seconds / given) ** 1.3, 2)), voicing.line
                faster = replace(line, prosody=replace(line.prosody, rate=round(line.prosody.rate * factor, 2)))
                asked[name] = self._needed(now, f"{factor}\n{line.text}", faster)
                voicings[name] = asked[name].voicing or voicing
        return with_voicings(block, voicings), all(each.is_answered for each in asked.values())

    def _needed(self, now: float, name: str, line: Line) -> RequestedLine:
        """Return the line that is needed now. One that was prepared or is on its way serves, whatever its prosody."""
        known = self.lines.get(name)
        return self._request(
            now, name, known.line if known and known.line.language == line.language else line, ahead=False
        )

    def _request(self, now: float, name: str, line: Line, *, ahead: bool) -> RequestedLine:
        known = self.lines.pop(name, None)
        is_hurried = known is not None and known.is_ahead and not (ahead or known.is_answered)
        if known is None or known.line != line or is_hurried:
            known = RequestedLine(line.key, line, ahead)
            if self.has_voice:
                self.requests.append(VoiceRequest(line, ahead))
                self.deadline = min(self.deadline, max(self.loads_until, now + ANSWER_SECONDS))
        self.lines[name] = known
        # A line that is still awaited must stay, or it would be asked for without end.
        spare = [name for name, each in self.lines.items() if each.is_answered or each.is_ahead]
        for old in spare[: max(0, len(self.lines) - self.kept)]:
            del self.lines[old]
        return known
