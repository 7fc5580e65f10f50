"""Guesses how an unknown word is said, by analogy with the dictionary (after Dedina and Nusbaum's PRONOUNCE).

For each letter it finds the dictionary words that share the longest run of letters around it, aligns their letters
with their phones, and lets them vote on that letter's sound.
"""

from collections import Counter
from collections.abc import Mapping
from functools import lru_cache

Phones = tuple[str, ...]

LONGEST_RUN = 7
VOTERS = 12
_VOWELS = "AA AE AH AO AW AY EH ER EY IH IY OW OY UH UW"
# What each letter can sound like, most usual first. Any letter can also be silent.
_LETTERS = {
    "a": f"{_VOWELS} W+AA",
    "b": "B",
    "c": "K S CH SH",
    "d": "D T JH",
    "e": f"{_VOWELS} Y Y+UW",
    "f": "F V",
    "g": "G JH ZH F K",
    "h": "HH",
    "i": f"{_VOWELS} Y AY+AH",
    "j": "JH Y HH ZH",
    "k": "K",
    "l": "L AH+L Y",
    "m": "M AH+M M+AH",
    "n": "N NG N+Y",
    "o": f"{_VOWELS} W W+AH",
    "p": "P F",
    "q": "K",
    "r": "R ER",
    "s": "S Z SH ZH IH+Z",
    "t": "T TH DH SH CH D",
    "u": f"{_VOWELS} W Y+UW Y+AH Y+UH Y+ER",
    "v": "V F",
    "w": "W V F",
    "x": "K+S G+Z K+SH Z",
    "y": f"{_VOWELS} Y",
    "z": "Z S ZH T+S",
}
_NEVER_SILENT = "fmnvz"
_SOUNDS = {letter: [tuple(each.split("+")) for each in sounds.split()] for letter, sounds in _LETTERS.items()}


class Analogy:
    """Pronounces words of the letters a to z from a `dictionary` of words and their ARPAbet phones."""

    def __init__(self, dictionary: Mapping[str, str]) -> None:
        self._dictionary = dictionary
        self._words = " {} ".format(" ".join(word for word in dictionary if word.isalpha()))
        self.guess = lru_cache(2000)(self._guess)

    def _guess(self, word: str) -> Phones:
        padded, votes = f" {word} ", [Counter[Phones]() for _ in word]
        longest = [0] * len(word)
        known = [self._known_length(padded[start : start + LONGEST_RUN]) for start in range(len(padded))]
        for size in range(max(known), 0, -1):
            for start in (start for start, length in enumerate(known) if length >= size):
                letters = [at for at in range(start - 1, start + size - 1) if 0 <= at < len(word)]
                # Runs one letter shorter than a letter's longest also vote, with less weight.
                if not (open_letters := [at for at in letters if longest[at] <= size + 1]):
                    continue
                examples = self._examples(padded[start : start + size])
                for sounds, offset in examples:
                    for at in open_letters:
                        longest[at] = longest[at] or size
                        context = min(at + 1 - start, start + size - 2 - at, 2)
                        votes[at][sounds[offset + at + 1 - start]] += 2**size * 4**context / len(examples) ** 0.5
        for letter, vote in zip(word, votes, strict=True):
            if letter in _NEVER_SILENT:  # Its silent votes came from words that double it.
                vote[()], vote[_SOUNDS[letter][0]] = 0, max(1, vote[_SOUNDS[letter][0]])
        return _with_one_stress(_joined([phone for vote in votes for phone in _winner(vote)]))

    def _known_length(self, run: str) -> int:
        """Return the length of the longest start of `run` that any word holds, in one pass over the words."""
        size, at = 0, 0
        while size < len(run) and (at := self._words.find(run[: size + 1], at)) >= 0:
            size += 1
        return size

    def _examples(self, run: str) -> list[tuple[list[Phones], int]]:
        """Return words that hold `run`, as each letter's phones and the place of the run's first letter."""
        found: list[tuple[list[Phones], int]] = []
        at = -1
        # A short run is common, so its examples are taken from all over the alphabet.
        stride = len(self._words) // VOTERS if len(run) < 4 and run[0] != " " else 0
        while len(found) < VOTERS and (at := self._words.find(run, max(at + 1, len(found) * stride))) >= 0:
            start = self._words.rfind(" ", 0, at + 1) + 1
            word = self._words[start : self._words.find(" ", start)]
            if word and (sounds := align(word, self._dictionary[word])):
                found.append((sounds, at - start))
        return found


@lru_cache(2000)
def align(word: str, pronunciation: str) -> list[Phones] | None:
    """Return the phones of each letter, or None if the spelling cannot give them."""
    phones = pronunciation.split()
    plain = tuple(phone.rstrip("012") for phone in phones)

    def rest(letter: int, phone: int) -> list[Phones] | None:
        if len(phones) - phone > 2 * (len(word) - letter):
            return None
        if letter == len(word):
            return []
        for sound in (*_SOUNDS.get(word[letter], ()), ()):
            end = phone + len(sound)
            if sound == ("ER",) and word[letter] != "r" and word[letter + 1 : letter + 2] == "r":
                continue  # The r takes it, so that every word agrees.
            if plain[phone:end] == sound and (others := rest(letter + 1, end)) is not None:
                return [tuple(phones[phone:end]), *others]
        return None

    return rest(0, 0)


def _winner(votes: Counter[Phones]) -> Phones:
    """Choose the sound first and then its stress, so that a vowel's votes are not split."""
    plain = {sound: tuple(phone.rstrip("012") for phone in sound) for sound in votes}
    totals = {sound: sum(votes[other] for other in votes if plain[other] == plain[sound]) for sound in votes}
    return max(votes, key=lambda sound: (totals[sound], votes[sound]), default=())


def _joined(phones: list[str]) -> list[str]:
    """Mend the joints between letters that took their sounds from different words."""
    return [
        "R" if phone.startswith("ER") and before[:2] in ("AA", "AO", "EH", "AH") else phone
        for phone, before in zip(phones, ["", *phones], strict=False)
        if phone != before
    ]


def _with_one_stress(phones: list[str]) -> Phones:
    vowels = [at for at, phone in enumerate(phones) if phone[-1].isdigit()]
    stressed = [at for at in vowels if phones[at][-1] == "1"] or [at for at in vowels if phones[at] != "AH0"][:1]
    main = (stressed or vowels[:1] or [-1])[-1]
    return tuple(f"{phone[:-1]}1" if at == main else phone.replace("1", "2") for at, phone in enumerate(phones))
