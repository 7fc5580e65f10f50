"""Tracks attention, which holds back idle behaviour of the gaze, of the body, or of both."""

import math
from dataclasses import dataclass, field

from realact.engine.behaviours.request import Channel
from realact.messages.outputs import Attention

# RealAct's model holds its flags for about this long.
GAZE_SECONDS = 2.0
BODY_SECONDS = 4.0


@dataclass(frozen=True, slots=True)
class Flag:
    """The reason why a channel is attending, and the time until which it does."""

    reason: str
    until: float


@dataclass(slots=True)
class AttentionController:
    """Holds a flag for each channel. An event establishes it, further events maintain it, and it closes by itself."""

    actor: str
    flags: dict[Channel, Flag] = field(default_factory=dict)

    def attend(self, channel: Channel, until: float, reason: str) -> Attention:
        held = self.flags.get(channel)
        if held is None or until > held.until:
            self.flags[channel] = Flag(reason, until)
        return Attention(self.actor, channel, "maintain" if held else "establish", reason)

    def next_due(self) -> float:
        return min([flag.until for flag in self.flags.values()], default=math.inf)

    def update(self, now: float) -> list[Attention]:
        over = [channel for channel, flag in self.flags.items() if flag.until <= now]
        return [Attention(self.actor, channel, "close", self.flags.pop(channel).reason) for channel in over]
