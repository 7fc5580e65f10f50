"""The named settings of the sensors, from which a scenario picks one for each phase."""

from realact.messages.sensing import EVERYTHING, Interest, Sensing

Focus = str | Sensing
"""A key of FOCUSES, or a scenario's own rates."""

FOCUSES = {
    "room": Sensing(pose=10.0, face=5.0, search=2.0),  # Nobody is here.
    "greeting": Sensing(pose=7.5, face=10.0),  # A wave is likely.
    "standing": Sensing(pose=5.0, face=7.5),  # A wave or a smile is possible.
    "countdown": Sensing(pose=10.0, face=5.0, search=0.0, hand_in_play=True),  # A hand is about to matter.
    "throw": Sensing(pose=15.0, hands=30.0, search=0.0, hand_in_play=True),  # Its shape counts now.
    "everything": EVERYTHING,
}


def rates(focus: Focus) -> Sensing:
    return FOCUSES[focus] if isinstance(focus, str) else focus


def interest(focus: Focus, partner: tuple[tuple[str, int], ...] = ()) -> Interest:
    return Interest(focus if isinstance(focus, str) else "custom", partner, rates(focus))
