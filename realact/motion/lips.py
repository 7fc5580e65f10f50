"""Guesses mouth shapes for speech from its spelling. They suit captions; they are not lip-readable."""

import unicodedata
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from realact.motion.pose import Floats
from realact.motion.tracks import Curve

Word = tuple[str, float, float]
"""Its text, and when it starts and ends."""

_VISEMES = {
    "a": {"jawOpen": 0.34, "mouthLowerDown": 0.25, "mouthUpperUp": 0.15},
    "e": {"jawOpen": 0.2, "mouthStretch": 0.25, "mouthLowerDown": 0.3, "mouthUpperUp": 0.15},
    "iy": {"jawOpen": 0.1, "mouthStretch": 0.3, "mouthLowerDown": 0.3, "mouthUpperUp": 0.2},
    "o": {"jawOpen": 0.24, "mouthFunnel": 0.45, "mouthPucker": 0.25},
    "uw": {"jawOpen": 0.08, "mouthFunnel": 0.25, "mouthPucker": 0.6},
    "bmp": {"mouthPress": 0.4, "mouthRollLower": 0.15},
    "fv": {"jawOpen": 0.05, "mouthRollLower": 0.45, "mouthUpperUp": 0.25},
    "cdghjklnqrstxz": {"jawOpen": 0.07, "mouthLowerDown": 0.2, "mouthUpperUp": 0.12},
}
_BY_LETTER = {letter: index for index, letters in enumerate(_VISEMES) for letter in letters}
_SILENCE = len(_VISEMES)
_SHORTEST_SHAPE, _PAUSE = 0.075, 0.15


def mouth_curve(words: Sequence[Word], shapes: Callable[[Mapping[str, float]], Floats]) -> Curve:
    """Return the mouth's morph weights over time. `shapes` turns a viseme's named weights into morph weights."""
    times, visemes = [words[0][1]], [_SILENCE]

    def key(time: float, viseme: int) -> None:
        if time >= times[-1] + _SHORTEST_SHAPE / 2:
            times.append(time)
            visemes.append(viseme)

    for (text, start, end), following in zip(words, [*(word[1] for word in words[1:]), np.inf], strict=True):
        spelled = [_viseme(letter) for letter in unicodedata.normalize("NFKD", text.lower()) if letter.isalnum()]
        count = min(len(spelled), max(1, round((end - start) / _SHORTEST_SHAPE)))
        for number in range(count):
            share = (number + 0.5) / count
            key(start + share * (end - start), spelled[int(share * len(spelled))])
        if following - end > _PAUSE:
            key(end + _SHORTEST_SHAPE / 2, _SILENCE)
            if following < np.inf:
                key(following - _SHORTEST_SHAPE / 2, _SILENCE)
    return Curve(times, np.array([*map(shapes, _VISEMES.values()), shapes({})])[visemes])


def _viseme(letter: str) -> int:
    """Return a letter's viseme. Letters of other scripts get one too, so that the mouth moves in any language."""
    return _BY_LETTER.get(letter, ord(letter) % len(_VISEMES))
