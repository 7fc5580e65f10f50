"""Computes the mouth's shape from timed phones, or from spelling where there is no voice.

Neighbouring phones blend by how much each needs the jaw and the lips (Cohen and Massaro's dominance). Contacts then
override the blend, as in JALI: the lips always shut for p, b and m, and touch the teeth for f and v. The weights are
stand-ins, set by eye.
"""

# ruff: noqa: RUF001
# IPA letters look like Latin ones.

import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from realact.motion.algebra import Num
from realact.motion.pose import Floats

Word = tuple[str, float, float]
"""Its text, and when it starts and ends."""
Phone = tuple[str, float, float]
"""Its symbol in ARPAbet (`AH0`) or IPA, and when it starts and ends."""

SHAPES = (
    *("jawOpen", "mouthLowerDown", "mouthUpperUp", "mouthStretch", "mouthFunnel", "mouthPucker"),
    *("mouthPress", "mouthRollLower", "mouthRollUpper", "mouthShrugLower", "tongueOut"),
)
"""The ARKit shapes that speech moves, without their sides."""
LEAD, TAIL = 0.16, 0.14
"""The most seconds by which a phone shows before and after its sound."""


@dataclass(frozen=True, slots=True)
class Viseme:
    """A mouth shape. `jaw` and `lips` say how strongly it holds each against its neighbours."""

    shapes: Mapping[str, float]
    jaw: float = 1.0
    lips: float = 1.0
    is_contact: bool = False
    is_vowel: bool = False


def _vowel(jaw: float, lips: float = 1.0, **shapes: float) -> Viseme:
    return Viseme({"jawOpen": jaw, **shapes}, lips=lips, is_vowel=True)


# By IPA symbol. Most Latin letters mean much the same, so spelling uses this table too.
_VISEMES = {
    "aɑæɐʌä": _vowel(0.42, mouthLowerDown=0.25, mouthUpperUp=0.35),
    "eɛ": _vowel(0.28, mouthStretch=0.25, mouthLowerDown=0.35, mouthUpperUp=0.38),
    "iɪjyɨᵻɯ": _vowel(0.12, mouthStretch=0.35, mouthLowerDown=0.45, mouthUpperUp=0.4),
    "əɜɤ": _vowel(0.24, 0.4, mouthLowerDown=0.25, mouthUpperUp=0.15),
    "oɔɒøœ": _vowel(0.3, 2.0, mouthFunnel=0.55, mouthPucker=0.35),
    "uʊʉʏ": _vowel(0.12, 2.5, mouthFunnel=0.4, mouthPucker=0.7),
    "wʍɥ": Viseme({"jawOpen": 0.05, "mouthFunnel": 0.25, "mouthPucker": 0.9}, 2.0, 5.0),
    "rɹɻɚɝ": Viseme({"jawOpen": 0.1, "mouthFunnel": 0.35, "mouthPucker": 0.2}, 0.8, 0.8),
    "szc": Viseme({"jawOpen": 0.02, "mouthStretch": 0.2, "mouthLowerDown": 0.45, "mouthUpperUp": 0.3}, 4.0, 0.6),
    "ʃʒʧʤɕʑʂʐ": Viseme({"jawOpen": 0.03, "mouthFunnel": 0.6, "mouthLowerDown": 0.3, "mouthUpperUp": 0.3}, 4.0, 2.5),
    "θð": Viseme({"jawOpen": 0.14, "mouthLowerDown": 0.25, "mouthUpperUp": 0.2, "tongueOut": 0.3}, 2.0),
    "tdnlɾɫɲʎ": Viseme({"jawOpen": 0.1, "mouthLowerDown": 0.3, "mouthUpperUp": 0.3}, 1.0, 0.15),
    "kgɡŋqxçɣʁχhɦʔ": Viseme({"jawOpen": 0.16, "mouthLowerDown": 0.25, "mouthUpperUp": 0.15}, 0.25, 0.1),
    "pbm": Viseme({"mouthPress": 0.4, "mouthRollLower": 0.2, "mouthRollUpper": 0.15}, 0.5, 0.05, is_contact=True),
    "fvʋɱ": Viseme({"jawOpen": 0.05, "mouthRollLower": 0.55, "mouthUpperUp": 0.5}, 0.5, 0.05, is_contact=True),
}  # fmt: skip
_BY_SYMBOL = {symbol: index for index, symbols in enumerate(_VISEMES) for symbol in symbols}
_ARPABET = {
    "AA": "a", "AE": "a", "AH": "ʌ", "AO": "o", "AW": "au", "AY": "ai", "EH": "e", "ER": "ɝ", "EY": "ei", "IH": "i",
    "IY": "i", "OW": "ou", "OY": "oi", "UH": "u", "UW": "u", "CH": "ʧ", "JH": "ʤ", "SH": "ʃ", "ZH": "ʒ", "TH": "θ",
    "DH": "ð", "NG": "ŋ", "HH": "h", "SIL": "", "SP": "",
}  # fmt: skip
_TARGETS = np.array([[each.shapes.get(shape, 0.0) for shape in SHAPES] for each in _VISEMES.values()])
_DOMINANCE = np.array([[each.jaw] + [each.lips] * (len(SHAPES) - 1) for each in _VISEMES.values()])
_IS_CONTACT, _IS_VOWEL = np.array([(each.is_contact, each.is_vowel) for each in _VISEMES.values()]).T
_ROUNDING = np.isin(SHAPES, ("mouthFunnel", "mouthPucker"))
_REACH = np.where(_TARGETS[:, _ROUNDING].sum(axis=1) > 0.5, 0.15, 0.11)
"""Seconds in which a shape comes and goes. Rounded lips take longer."""
_SHUT = _BY_SYMBOL["p"]
_YIELDS_TO_CONTACT = np.array([0.7 if shape == "mouthPucker" else 1.0 for shape in SHAPES])
"""Lips can stay a little pursed while they are shut."""
_UNSTRESSED = 0.65
_REST_DOMINANCE = 0.04
_CONTACT_LEAD = 0.02
"""The lips meet before a phone begins, since a stop is silent until they part."""
_CONTACT_RAMP, _SHORTEST_CONTACT = 0.055, 0.042
"""A contact lasts for longer than a frame at 25 a second, so that no video misses it."""
_SHORTEST_LETTER = 0.075


def spelled(words: Sequence[Word]) -> list[Phone]:
    """Guess phones from the words' letters. Those of other scripts get one too, so any language moves the mouth."""
    phones: list[Phone] = []
    for text, start, end in words:
        letters = [each for each in unicodedata.normalize("NFKD", text.lower()) if each.isalnum()]
        count = min(len(letters), max(1, round((end - start) / _SHORTEST_LETTER)))
        for number in range(count):
            share = letters[number * len(letters) // count : (number + 1) * len(letters) // count]
            letter = next((each for each in share if each in "pbm"), share[len(share) // 2])
            symbol = letter if letter in _BY_SYMBOL else "atoseniku"[ord(letter) % 9]
            step = (end - start) / count
            phones.append((symbol, start + number * step, start + (number + 1) * step))
    return phones


class Mouth:
    """The mouth of one utterance as a function of time. It gives the weights of SHAPES, and then that of a contact."""

    def __init__(self, phones: Sequence[Phone]) -> None:
        visemes, starts, ends, stress = np.array(list(_segments(phones)) or [(0, -1e9, -1e9, 0)]).T
        kinds = visemes.astype(np.intp)
        self._count = len(kinds)
        # A shape peaks early in its sound, and then starts toward the next.
        self._peaks = starts + 0.15 * (ends - starts), starts + 0.6 * (ends - starts)
        self._reach = _REACH[kinds], 0.4 * (ends - starts) + 0.75 * _REACH[kinds]
        self._dominance = _DOMINANCE[kinds]
        self._targets = _TARGETS[kinds] * np.where(_IS_VOWEL[kinds], stress, 1.0)[:, None]
        self._contacts = np.array([_IS_CONTACT[kinds] & (kinds != _SHUT), kinds == _SHUT], dtype=float)
        meets, parts = starts - _CONTACT_LEAD, starts + 0.8 * (ends - starts)
        self._held = (meets + parts) / 2, np.maximum(parts - meets, _SHORTEST_CONTACT) / 2
        self._over = np.maximum.accumulate(ends + TAIL)
        # Only a few phones show at once, so a pose costs the same however long the speech is.
        self._window = np.arange(np.max(np.searchsorted(starts - LEAD, self._over) - np.arange(len(starts))))

    def __call__(self, time: Num) -> Floats:
        times = np.atleast_1d(time)[:, None]
        wanted = self._over.searchsorted(times) + self._window
        exists = wanted < self._count
        near = wanted * exists
        rising = 1.0 + (times - self._peaks[0][near]) / self._reach[0][near]
        falling = 1.0 - (times - self._peaks[1][near]) / self._reach[1][near]
        shown = exists * np.minimum(rising, falling).clip(0.0, 1.0) ** 2
        pull = shown[..., None] * self._dominance[near]
        # Rest pulls only where no phone does, so a weak phone on its own still shows.
        rest = _REST_DOMINANCE + (1.0 - shown.sum(axis=1, keepdims=True)).clip(0.0) ** 2
        shapes = (pull * self._targets[near]).sum(axis=1) / (pull.sum(axis=1) + rest)

        share = (1.0 + (self._held[1][near] - abs(times - self._held[0][near])) / _CONTACT_RAMP).clip(0.0, 1.0)
        touching = (self._contacts[:, near] * exists * share * share * (3.0 - 2.0 * share)).max(axis=2)
        for touch, viseme in zip(touching, (_BY_SYMBOL["f"], _SHUT), strict=True):
            shapes += touch[:, None] * (_TARGETS[viseme] - shapes * _YIELDS_TO_CONTACT)
        channels = np.vstack([shapes.T, touching.max(axis=0)])
        return channels if isinstance(time, np.ndarray) else channels[:, 0]


def _segments(phones: Sequence[Phone]) -> Iterator[tuple[int, float, float, float]]:
    """Yield a viseme, its start, its end and its strength for each sound. A diphthong gives two."""
    for symbol, start, end in sorted(phones, key=lambda phone: phone[1]):
        visemes, strength = _read(symbol)
        for number, viseme in enumerate(visemes):
            first, last = (start + (end - start) * (edge / len(visemes)) ** 0.7 for edge in (number, number + 1))
            yield viseme, first, last, strength


@lru_cache(maxsize=1024)
def _read(symbol: str) -> tuple[tuple[int, ...], float]:
    """Return a phone's visemes, and how fully a vowel is made. Marks of stress and length have no viseme."""
    name = symbol.rstrip("012")
    sounds = _ARPABET.get(name, name.lower()).replace("tʃ", "ʧ").replace("dʒ", "ʤ")
    return tuple(_BY_SYMBOL[each] for each in sounds if each in _BY_SYMBOL), _UNSTRESSED if symbol[-1:] == "0" else 1.0
