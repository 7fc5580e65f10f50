"""Makes the small recording, with every kind of input, that later versions must still open.

python tools/make_format_fixture.py tests/fixtures/format-2.mcap

Run it once for each new format. The files of formats that were released are never made again.
"""

import math
import sys
from contextlib import closing
from pathlib import Path

from realact.messages.api import ApiCommand, ApiDisconnect
from realact.messages.inputs import (
    Command,
    ExternalBlock,
    Feedback,
    Hours,
    Perform,
    SetLanguage,
    SetPersonality,
    Status,
)
from realact.messages.sensing import Body, Cue, Face, Frame, Hand, Place, Unseen
from realact.messages.speech import Phone, SpokenWord, VoiceReady, VoiceReply, VoiceRequest, Voicing
from realact.recording.recorder import Recorder
from realact.runtime.ports import Source, Step
from realact.runtime.stepping import Stepper
from realact.site.loading import load_site

SECONDS = 20.0


def frame(t: float) -> Frame:
    """Somebody walks by, smiling for a while, with a hand that is read now and then."""
    head = (round(0.3 * math.sin(t), 2), 1.65, 2.0)
    hand = Hand("paper", 0.9, (0.3, 1.2, 1.7)) if t % 1 == 0 else Unseen.ABSENT
    body = Body(1, head, {"head": head, "neck": (head[0], 1.5, 2.0)}, right_hand=hand, face=Face(0.9 if t > 15 else 0))
    return Frame("camera", t, (body,))


class Voice(Source):
    """Answers each request at once, with a third of a second to a word."""

    def __init__(self) -> None:
        self._replies: list[VoiceReply] = []

    def observe(self, step: Step) -> None:
        for line in (each.line for each in step.outputs if isinstance(each, VoiceRequest)):
            words = tuple(SpokenWord(word, n / 3, (n + 1) / 3, n / 3) for n, word in enumerate(line.text.split()))
            voicing = Voicing(line, len(words) / 3, words, (Phone("AH", 0.0, 0.1),))
            self._replies.append(VoiceReply(line.key, voicing, step.t))

    def next_due(self) -> float:
        return self._replies[0].time if self._replies else math.inf

    def take(self, now: float) -> list:
        replies, self._replies = self._replies, []
        return replies


def main(out: Path) -> None:
    site = load_site(sensors=["none"], realizers=["stage"], seed=1)
    inputs = [
        Status("camera", True, 0.5, "30 frames a second"),
        VoiceReady(True, 0.6),
        Cue("arrive", 1.0),
        Place((0.2, 1.6, 1.8), 1.0),
        Feedback("stage", "b1:start", 1.1),
        Cue("wave", 2.0),
        SetPersonality((0.0, 0.0, 1.0, 0.0, -1.0), 3.0),
        Command("play", 4.0),
        Cue("throw", 7.5, "rock", 0.8),
        Perform('<bml id="a"><head id="h" lexeme="NOD"/></bml>', 9.0),
        load_site(sensors=["none"], realizers=["stage"], seed=1, personality="LELS").as_input(10.0),
        Cue("leave", 11.0),
        Hours(False, 12.0),
        Hours(True, 13.0),
        *(frame(14 + number / 10) for number in range(30)),
        SetLanguage("en", 17.0),
        ApiCommand("a", "q", {"do": "ask", "answers": ["yes", "no"]}, 17.0),
        ApiCommand("a", 1, {"do": "say", "text": "Look here.", "point": "score"}, 17.0),
        ApiCommand("a", None, {}, 17.0, "not valid JSON."),
        Cue("heard", 17.1, answer="yes"),
        ExternalBlock("b", '<bml id="b"><head id="h" lexeme="SHAKE"/></bml>', 18.0),
        ApiCommand("a", 2, {"do": "say", "text": "Streamed", "more": True}, 19.7),
        ApiDisconnect("a", 19.8),
        Status("camera", False, SECONDS, "it was unplugged"),
    ]
    engine = site.engine()
    with closing(Stepper(engine, [Recorder(out, site, engine), Voice()])) as rig:
        rig.turn(0.0, [])
        for message in inputs:
            while (due := max(rig.now, rig.next_due())) < message.time:
                rig.turn(due, [])
            rig.turn(message.time, [message])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
