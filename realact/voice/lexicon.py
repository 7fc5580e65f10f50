"""Gives English words their ARPAbet phones: from CMUdict, from a stem and its ending, or by analogy."""

import re
from pathlib import Path

from realact.voice.analogy import Analogy, Phones

DICTIONARY = Path(__file__).parent / "data" / "cmudict.txt"
LONGEST_WORD = 30

# Where CMUdict's first reading is missing, or is the rarer one.
_PREFERRED = {
    "realact": "R IY1 L AE2 K T",
    "miz": "M IH1 Z",
    "hmm": "HH AH1 M",
    "mm": "AH1 M",
    "aw": "AO1",
    "are": "AA1 R",
    "our": "AW1 ER0",
    "am": "AE1 M",
    "was": "W AA1 Z",
    "wind": "W IH1 N D",
    "winds": "W IH1 N D Z",
    "lead": "L IY1 D",
    "bass": "B EY1 S",
    "bow": "B AW1",
    "dove": "D AH1 V",
    "tears": "T IH1 R Z",
    "polish": "P AA1 L IH0 SH",
    "laos": "L AW1 S",
}
# A word that is both a noun or adjective, and a verb. The last field says which it is when nothing tells.
_HOMOGRAPHS = {
    "close": ("K L OW1 S", "K L OW1 Z", 0),
    "conduct": ("K AA1 N D AH0 K T", "K AH0 N D AH1 K T", 1),
    "content": ("K AA1 N T EH0 N T", "K AH0 N T EH1 N T", 0),
    "desert": ("D EH1 Z ER0 T", "D IH0 Z ER1 T", 0),
    "excuse": ("IH0 K S K Y UW1 S", "IH0 K S K Y UW1 Z", 1),
    "live": ("L AY1 V", "L IH1 V", 1),
    "lives": ("L AY1 V Z", "L IH1 V Z", 1),
    "object": ("AA1 B JH EH0 K T", "AH0 B JH EH1 K T", 0),
    "perfect": ("P ER1 F IH0 K T", "P ER0 F EH1 K T", 0),
    "present": ("P R EH1 Z AH0 N T", "P R IH0 Z EH1 N T", 0),
    "produce": ("P R OW1 D UW0 S", "P R AH0 D UW1 S", 1),
    "project": ("P R AA1 JH EH0 K T", "P R AH0 JH EH1 K T", 0),
    "read": ("R EH1 D", "R IY1 D", 1),
    "record": ("R EH1 K ER0 D", "R IH0 K AO1 R D", 0),
    "records": ("R EH1 K ER0 D Z", "R IH0 K AO1 R D Z", 0),
    "refuse": ("R EH1 F Y UW2 S", "R IH0 F Y UW1 Z", 1),
    "subject": ("S AH1 B JH IH0 K T", "S AH0 B JH EH1 K T", 0),
    "tear": ("T IH1 R", "T EH1 R", 1),
    "use": ("Y UW1 S", "Y UW1 Z", 1),
    "wind": ("W IH1 N D", "W AY1 N D", 0),
}
_BEFORE_A_VERB = re.compile(r"i|you|we|they|he|she|who|to|please|will|can|may|must|\w+ould|let's|\w+n't|\w+'ll")
_BEFORE_A_NOUN = re.compile(r"an?|the|my|y?our|his|her|its|their|no|of|in|is|was|were|been|ha(ve|s|d)|\w+'(ve|s)")
_HISSES, _VOICELESS = ("S", "Z", "SH", "ZH", "CH", "JH"), ("P", "T", "K", "F", "TH", "S", "SH", "CH")
_ENDINGS = {"ing": "IH0 NG", "ly": "L IY0", "ness": "N AH0 S", "less": "L AH0 S", "ful": "F AH0 L", "ish": "IH0 SH"}
_ENDINGS |= {"'ll": "AH0 L", "'d": "D", "'ve": "AH0 V", "'re": "ER0"}
_INITIALISMS = frozenset(("US", "AI", "LA", "ID", "AD", "UN", "EU", "UK"))


class Lexicon:
    """The pronunciations of all English words, known or not."""

    def __init__(self) -> None:
        lines = (line.partition(" ") for line in DICTIONARY.read_text("ascii").splitlines())
        self._known = {word: phones for word, _, phones in lines} | _PREFERRED
        self._analogy = Analogy(self._known)

    def phones(self, word: str, before: str = "", after: str = "") -> Phones:
        """Return the phones of a word as `normalise` writes it. Its neighbours choose between two readings."""
        lower = word.lower()
        if word.endswith(".") or (word in _INITIALISMS and not (before.isupper() and len(before) > 1)):
            return self._spelled(lower)
        if lower in _HOMOGRAPHS:
            noun, verb, usual = _HOMOGRAPHS[lower]
            before = before.lower()
            is_verb = _BEFORE_A_VERB.fullmatch(before) or after.lower() in ("the", "your") or usual
            return tuple((verb if is_verb and not _BEFORE_A_NOUN.fullmatch(before) else noun).split())
        if lower == "the" and after[:1].lower() in tuple("aeio"):
            return "DH", "IY0"
        if found := self._derived(lower):
            return found
        if not re.search("[aeiouy]", lower) or (word.isupper() and len(word) <= 4):
            return self._spelled(lower)
        parts = re.findall(rf"[A-Z]{{1,{LONGEST_WORD}}}(?![a-z])|[A-Z]?[a-z']{{1,{LONGEST_WORD}}}", word)
        if len(parts) > 1:
            return tuple(phone for part in parts for phone in self.phones(part))
        # "Sooo" and "nooo" are drawn out in writing only.
        shorter = (self._derived(re.sub(r"(.)\1\1+", kept, lower)) for kept in (r"\1", r"\1\1"))
        return next(filter(None, shorter), None) or self._analogy.guess(lower.replace("'", "")) or self._spelled(lower)

    def _known_phones(self, *spellings: str) -> Phones:
        return next((tuple(self._known[each].split()) for each in spellings if each in self._known), ())

    def _derived(self, word: str) -> Phones:
        """Return the phones of a known word, of its British spelling, or of a known stem with an ending."""
        american = re.sub(r"(?<=\w\w)is(?=e|ation|ing)", "iz", re.sub(r"(?<=\w{3})our", "or", word))
        if found := self._known_phones(word, american, re.sub(r"(?<=[tb])re(?=s?$)", "er", word)):
            return found
        if len(word) > 3 and word.endswith("s") and (stem := self._known_phones(word[:-1].removesuffix("'"))):
            return (*stem, *(("IH0", "Z") if stem[-1] in _HISSES else ("S",) if stem[-1] in _VOICELESS else ("Z",)))
        if len(word) > 5 and word.endswith("ed") and (stem := self._known_phones(word[:-1], word[:-2])):
            return (*stem, *(("IH0", "D") if stem[-1] in ("T", "D") else ("T",) if stem[-1] in _VOICELESS else ("D",)))
        for ending, phones in _ENDINGS.items():
            rest = word.removesuffix(ending)
            if rest != word and len(rest) > 2 and (stem := self._known_phones(rest, f"{rest}e")):
                return (*stem, *phones.split())
        return ()

    def _spelled(self, letters: str) -> Phones:
        names = ("EY1" if letter == "a" else self._known[letter] for letter in letters if letter.isalpha())
        return tuple(" ".join(names).split())
