"""Turns smile levels into one cue for each smile."""

from dataclasses import dataclass

from realact.messages.sensing import Face

BEGINS_AT = 0.5
ENDS_BELOW = 0.35
ONSET_SECONDS = 0.1  # Speech stretches the mouth for less than this.
OFFSET_SECONDS = 0.5
HIDDEN_SECONDS = 2.0
UNEXAMINED_SECONDS = 10.0


@dataclass(slots=True)
class Smile:
    """A detector of the partner's smiles.

    The sensor that saw a smile begin also ends it, so one that cannot see it does not make it flicker.
    """

    showing: bool = False
    sensor: str | None = None
    began: float = 0.0
    shown: float = 0.0

    def see(self, sensor: str, time: float, face: Face | None) -> bool:
        """Return whether a smile begins with this reading. `face` is None if one was sought and not found."""
        if self.sensor not in (None, sensor) and time - self.shown < HIDDEN_SECONDS:
            return False
        if face is None or face.smile < (ENDS_BELOW if self.showing else BEGINS_AT):
            if not self.showing or time - self.shown > (OFFSET_SECONDS if face else HIDDEN_SECONDS):
                self.showing, self.sensor = False, None
            return False
        if self.sensor != sensor:
            self.sensor, self.began = sensor, time
        self.shown = time
        begins = not self.showing and round(time - self.began, 3) >= ONSET_SECONDS
        self.showing = self.showing or begins
        return begins

    def is_showing(self, now: float) -> bool:
        return self.showing and now - self.shown < UNEXAMINED_SECONDS
