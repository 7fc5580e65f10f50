"""Turns a movement style into a manner of speaking, so that voice and body show one personality and one mood.

The directions follow the literature: extraverts speak faster, higher, louder and with more range (Nass and Lee 2001),
and a raised pitch sounds nervous (Apple et al. 1979). Every size is a stand-in.
"""

import math

from realact.messages.speech import Prosody
from realact.messages.style import Style


def prosody_of(style: Style) -> Prosody:
    """Return the prosody of a Style, in coarse steps, so that a prepared line outlasts small changes of mood."""
    # Speed carries extraversion, Sudden Time arousal, tension neuroticism, and a rising Shape joy.
    pace = math.log(style.speed) + 0.2 * style.time
    return Prosody(
        rate=_stepped(1 + 0.27 * pace, 0.04, 0.8, 1.24),
        pitch=_stepped(3 * pace + 1.25 * style.tension + 0.5 * style.vertical, 0.5, -2.5, 3.0),
        range=_stepped(1 + 0.35 * style.openness + 0.2 * style.vertical, 0.1, 0.6, 1.4),
        loudness=_stepped(1.5 * style.openness + 5 * pace, 1.0, -4.0, 4.0),
        pauses=_stepped(1 - 0.7 * pace + 0.25 * style.tension, 0.2, 0.6, 1.6),
    )


def _stepped(value: float, step: float, low: float, high: float) -> float:
    return max(low, min(high, round(round(value / step) * step, 2)))
