"""Turns a posture that is held into one cue."""

from dataclasses import dataclass

from realact.messages.sensing import Cue

LEAST_LOOKS = 3
LAPSE_SECONDS = 0.7  # Longer than the pause between looks at somebody who stands quite still.


@dataclass(slots=True)
class HeldPosture:
    """The posture that was last seen, as the name of its cue. It is reported once, and again after a lapse."""

    cue: str | None = None
    since: float = 0.0
    seen: float = 0.0
    looks: int = 0
    reported: bool = False

    def see(self, time: float, cue: str | None, seconds: float) -> list[Cue]:
        """Note one look, and return the cue if most looks have shown it for `seconds`."""
        if cue is None:
            self.looks -= 1
            if self.looks <= 0 and not self.reported:
                self.cue = None
            return []
        if cue != self.cue or not 0 <= time - self.seen < LAPSE_SECONDS:
            self.cue, self.since, self.looks, self.reported = cue, time, 0, False
        self.seen, self.looks = time, self.looks + 1
        if self.reported or self.looks < LEAST_LOOKS or time - self.since < seconds:
            return []
        self.reported = True
        return [Cue(cue, time)]

    def restart(self, time: float) -> None:
        """Count the hold from `time`, because the person is still moving."""
        self.since = time
