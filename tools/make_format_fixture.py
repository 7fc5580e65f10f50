"""Makes the small recording, with every kind of input, that later versions must still open.

python tools/make_format_fixture.py tests/fixtures/format-1.mcap

Run it once for each new format. The files of formats that were released are never made again.
"""

import math
import sys
from contextlib import closing
from pathlib import Path

from realact.messages.inputs import Command, Feedback, Hours, Perform, SetPersonality, Status
from realact.messages.sensing import Body, Cue, Face, Frame, Hand, Place, Unseen
from realact.recording.recorder import Recorder
from realact.runtime.stepping import Stepper
from realact.site.loading import load_site

SECONDS = 20.0


def frame(t: float) -> Frame:
    """Somebody walks by, smiling for a while, with a hand that is read now and then."""
    head = (round(0.3 * math.sin(t), 2), 1.65, 2.0)
    hand = Hand("paper", 0.9, (0.3, 1.2, 1.7)) if t % 1 == 0 else Unseen.ABSENT
    body = Body(1, head, {"head": head, "neck": (head[0], 1.5, 2.0)}, right_hand=hand, face=Face(0.9 if t > 15 else 0))
    return Frame("camera", t, (body,))


def main(out: Path) -> None:
    site = load_site(sensors=["none"], realizers=["stage"], seed=1)
    inputs = [
        Status("camera", True, 0.5, "30 frames a second"),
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
        Status("camera", False, SECONDS, "it was unplugged"),
    ]
    engine = site.engine()
    with closing(Stepper(engine, [Recorder(out, site, engine)])) as rig:
        rig.turn(0.0, [])
        for message in inputs:
            while (due := max(rig.now, rig.next_due())) < message.time:
                rig.turn(due, [])
            rig.turn(message.time, [message])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
