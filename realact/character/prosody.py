"""Turns a movement style into a manner of speaking."""

from realact.messages.speech import Prosody
from realact.messages.style import Style


def prosody_of(style: Style) -> Prosody:
    """Return the prosody of a Style, in coarse steps, so that a prepared line outlasts small changes of mood."""
    return Prosody(rate=round(style.speed**0.25 * 25) / 25)
