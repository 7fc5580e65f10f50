"""Represents emotion as a point on Russell's circumplex, and relates it to the six basic emotions."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Literal

from realact.base.errors import suggest

BasicEmotion = Literal["happy", "sad", "angry", "fear", "disgust", "surprise"]

# Pleasure, arousal and dominance (Russell and Mehrabian 1977).
BASIC_EMOTIONS: dict[BasicEmotion, tuple[float, float, float]] = {
    "happy": (0.81, 0.51, 0.46),
    "sad": (-0.63, -0.27, -0.33),
    "angry": (-0.51, 0.59, 0.25),
    "fear": (-0.64, 0.60, -0.43),
    "disgust": (-0.60, 0.35, 0.11),
    "surprise": (0.40, 0.67, -0.13),
}
_OTHER_NAMES: dict[str, BasicEmotion] = {
    "happiness": "happy",
    "joy": "happy",
    "sadness": "sad",
    "anger": "angry",
    "afraid": "fear",
    "fearful": "fear",
    "disgusted": "disgust",
    "surprised": "surprise",
}
# Stand-in: how sharply an emotion gives way to a better-aligned one.
SELECTIVITY = 12


def basic_emotion(word: str) -> BasicEmotion:
    """Parse an emotion's name, as a noun or adjective in any case. Raises ValueError with the nearest choice."""
    names: dict[str, BasicEmotion] = {name: name for name in BASIC_EMOTIONS}
    found = (names | _OTHER_NAMES).get(word.strip().lower())
    if found is None:
        raise ValueError(f"'{word}' is not an emotion; {suggest(word, names)}")
    return found


@dataclass(frozen=True, slots=True)
class Affect:
    """An emotional state: valence and arousal, each in -1..1.

    Anger, fear and disgust lie together on the circumplex. So where an event stirred one emotion by name,
    `named` keeps its level, which valence and arousal already include.
    """

    valence: float = 0.0
    arousal: float = 0.0
    named: Mapping[BasicEmotion, float] = field(default_factory=dict)

    @classmethod
    def of(cls, named: Mapping[BasicEmotion, float], valence: float = 0.0, arousal: float = 0.0) -> "Affect":
        """Build an affect from the `named` emotions, added to an unnamed valence and arousal."""
        for name, level in named.items():
            valence += level * BASIC_EMOTIONS[name][0]
            arousal += level * BASIC_EMOTIONS[name][1]
        return cls(max(-1.0, min(1.0, valence)), max(-1.0, min(1.0, arousal)), named)

    def basic_emotions(self, dominance: float = 0.0) -> dict[BasicEmotion, float]:
        """Return each basic emotion's level, 0..1. The unnamed affect goes to the nearest, by `dominance` too."""
        valence, arousal = self.valence, self.arousal
        for name, level in self.named.items():
            valence -= level * BASIC_EMOTIONS[name][0]
            arousal -= level * BASIC_EMOTIONS[name][1]
        unnamed = _nearest(valence, arousal, dominance)
        share = 1 - max(self.named.values(), default=0.0)
        return {name: min(1.0, self.named.get(name, 0.0) + share * level) for name, level in unnamed.items()}


def _nearest(valence: float, arousal: float, dominance: float) -> dict[BasicEmotion, float]:
    strength = min(1.0, math.hypot(valence, arousal))
    if strength < 1e-6:
        return dict.fromkeys(BASIC_EMOTIONS, 0.0)
    dominance *= 0.5 * strength
    length = math.hypot(valence, arousal, dominance)
    fit = {
        name: max(0.0, (valence * p + arousal * a + dominance * d) / (length * math.hypot(p, a, d)))
        for name, (p, a, d) in BASIC_EMOTIONS.items()
    }
    total = math.fsum([each**SELECTIVITY for each in fit.values()]) or 1.0
    return {name: strength * each * each**SELECTIVITY / total for name, each in fit.items()}


CALM = Affect()
