"""Finds a thumbs-up or a thumbs-down that is held for a moment."""

from dataclasses import dataclass, field

from realact.engine.perception.holding import HeldPosture
from realact.messages.sensing import Body, Cue, Hand, Sensing

HOLD_SECONDS = 0.25


@dataclass(slots=True)
class Thumbs:
    """A detector of one person's thumbs, as one sensor sees them. Two thumbs up are one answer."""

    held: HeldPosture = field(default_factory=HeldPosture)
    shown: list[str | None] = field(default_factory=lambda: [None, None])
    looked: list[float] = field(default_factory=lambda: [0.0, 0.0])

    def see(self, time: float, body: Body, sensing: Sensing) -> list[Cue]:
        looks = body.left_hand, body.right_hand
        if not sensing.thumbs or not (isinstance(looks[0], Hand) or isinstance(looks[1], Hand)):
            return []
        # A sensor may read the hands by turns, so each one's last reading stands for a moment.
        for side, look in enumerate(looks):
            if isinstance(look, Hand):
                self.shown[side], self.looked[side] = thumb_cue(look), time
            elif not 0 <= time - self.looked[side] < HOLD_SECONDS:
                self.shown[side] = None
        cues = set(filter(None, self.shown))
        if len(cues) != 1:
            return self.held.see(time, None, HOLD_SECONDS)
        fresh = any(isinstance(look, Hand) and look.thumb for look in looks)
        return self.held.see(time, cues.pop(), HOLD_SECONDS) if fresh else []


def thumb_cue(hand: Hand) -> str | None:
    return f"thumbs_{hand.thumb}" if hand.thumb else None
