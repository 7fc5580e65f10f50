"""Turns a line's tokens into phonemes, spelled as Piper's voices know them: in espeak-ng's IPA.

English takes its phones from the lexicon. Every other language needs the espeak-ng program.
"""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import NamedTuple

from realact.base.sentences import sentence_spans
from realact.voice.analogy import Phones, align
from realact.voice.lexicon import LONGEST_WORD, Lexicon
from realact.voice.normalise import normalise


class Phoneme(NamedTuple):
    """A `phone` for the lips, in ARPAbet or IPA, and its `spelling` for the voice. A space or a comma has no phone."""

    phone: str
    spelling: str


class Token(NamedTuple):
    """What to `say` for a run of text between spaces, the punctuation that is heard after it, and if it is last."""

    say: str
    mark: str
    ends_sentence: bool


SPACE = Phoneme("", " ")
LONGEST_SENTENCE = 40
"""Tokens. The voices were trained on short sentences, and slur in much longer ones."""

_CONSONANTS = dict(
    zip(
        "B CH D DH F G HH JH K L M N NG P R S SH T TH V W Y Z ZH".split(),
        "b tʃ d ð f ɡ h dʒ k l m n ŋ p ɹ s ʃ t θ v w j z ʒ".split(),
        strict=True,
    )
)
_AMERICAN = {"AA": "ɑː", "AE": "æ", "AH": "ʌ", "AO": "ɔː", "AW": "aʊ", "AY": "aɪ", "EH": "ɛ", "ER": "ɜː", "EY": "eɪ"}
_AMERICAN |= {"IH": "ɪ", "IY": "iː", "OW": "oʊ", "OY": "ɔɪ", "UH": "ʊ", "UW": "uː", "AH0": "ə", "ER0": "ɚ", "IY0": "i"}
_BRITISH = _AMERICAN | {"AA": "ɒ", "AE": "a", "OW": "əʊ", "ER0": "ə"}
_BRITISH_BEFORE_R = {"AA": "ɑː", "EH": "eə", "IH": "iə", "IY": "iə", "UH": "ʊə"}
_BRITISH_WORDS = dict.fromkeys(("of", "from", "what", "what's"), "ɒ")
_UNSTRESSED = frozenset(
    "a an the to of in on at is it and for with was were are be his her your you i we as my can has have had from "
    "he she they i'm it's".split()
)
_MARKS = {"…": ".", "。": ".", "！": "!", "？": "?", "，": ",", "—": ",", "–": ",", "-": ",", ")": ","}
_EDGES = re.compile(r"^[\W_]+|[\W_]+$")


def tokens_of(text: str, pronunciations: Mapping[str, str]) -> list[Token]:
    """Return one Token for each of `text.split()`. The first token of a respelled phrase says all of it."""
    found = list(re.finditer(r"\S+", text))
    written, ends = [each[0] for each in found], {end for _, end in sentence_spans(text)}
    tokens, length = [], 0
    for at, say in enumerate(_respelled(written, pronunciations)):
        is_last, length = found[at].end() in ends or at == len(found) - 1, length + 1
        tail = re.split(r"\w", written[at])[-1]
        marks = [mark for each in tail if (mark := _MARKS.get(each, each)) in (",.;:!?" if is_last else ",;:")]
        following = written[at + 1] if at + 1 < len(written) else ""
        pauses = following.startswith("(") or set(following) <= set("-–—")
        mark = min(marks, key="?!.;:,".index, default="." if is_last else "," if pauses else "")
        if is_last := is_last or length >= LONGEST_SENTENCE or (length > LONGEST_SENTENCE / 2 and bool(mark)):
            length = 0
        tokens.append(Token(say, mark, is_last))
    return tokens


def _respelled(written: list[str], pronunciations: Mapping[str, str]) -> Iterator[str]:
    """An entry matches in any case, unless it is in capitals: 'WHO' must not change 'who'."""
    table = {
        tuple(_EDGES.sub("", word if key.isupper() else word.casefold()) for word in key.split()): said
        for key, said in pronunciations.items()
    }
    bare = [_EDGES.sub("", token) for token in written]
    at, longest = 0, max(map(len, table), default=0)
    while at < len(written):
        said, size = written[at], 1
        for count in range(1, min(longest, len(written) - at) + 1):
            *words, last = bare[at : at + count]
            for stem in (last, re.sub("['’]s$", "", last)):
                key = (*words, stem)
                if stem and (entry := table.get(key) or table.get(tuple(word.casefold() for word in key))):
                    said, size = entry + "'s" * (stem != last), count
        yield from (said, *[""] * (size - 1))
        at += size


@cache
def lexicon() -> Lexicon:
    return Lexicon()


def english(tokens: list[Token], british: bool) -> list[list[Phoneme]]:
    """Return each token's phonemes. Piper's American voices too are often trained on `british` spellings."""
    words = [(at, word) for at, said in enumerate(normalise([token.say for token in tokens])) for word in said.split()]
    spelled: list[list[Phoneme]] = [[] for _ in tokens]
    for index, (at, word) in enumerate(words):
        before_at, before = words[index - 1] if index else (at, "")
        after_at, after = words[index + 1] if index + 1 < len(words) else (at, "")
        before = "" if before_at != at and tokens[before_at].mark else before
        after = "" if after_at != at and tokens[at].mark else after
        # A small word keeps its stress before a pause, and a British r is heard only before a vowel.
        stressed = word.lower() not in _UNSTRESSED or not (after or word.lower() in ("it", "you"))
        linked = after[:1].lower() in tuple("aeiou")
        phonemes = _spell(word.lower(), lexicon().phones(word, before, after), british, stressed, linked)
        spelled[at] += [*[SPACE] * bool(spelled[at]), *phonemes]
    return spelled


def _spell(word: str, phones: Phones, british: bool, stressed: bool, linked: bool) -> Iterator[Phoneme]:
    vowels = _BRITISH if british else _AMERICAN
    names = [*(phone.rstrip("012") for phone in phones), "AH" if linked else "", ""]
    aligned = align(word, " ".join(phones)) if british and len(word) <= LONGEST_WORD else None
    letters = [word[at:] for at, own in enumerate(aligned) for _ in own] if aligned else [""] * len(phones)
    for at, phone in enumerate(phones):
        name, following = names[at], names[at + 1]
        if name in _CONSONANTS:
            if not (british and name == "R" and following not in vowels):
                yield Phoneme(phone, _CONSONANTS[name])
            continue
        sound = vowels.get(phone, vowels[name])
        if british:
            around = [names[at - 1], following, names[at + 2]]
            sound = _BRITISH_WORDS.get(word) or _british_vowel(letters[at], phone, around) or sound
        if name == "ER" and following in vowels:
            sound += "ɹ"
        yield Phoneme(phone, ({"1": "ˈ", "2": "ˌ"}.get(phone[-1], "") if stressed else "") + sound)


def _british_vowel(letters: str, phone: str, around: list[str]) -> str | None:
    """Tell apart, by spelling, vowels that CMUdict's American merges, such as those of 'lot', 'father' and 'bought'.

    `letters` run from the vowel's to the word's end. `around` is the phone before it and the two after it.
    """
    name, (before, following, then) = phone.rstrip("012"), around
    if following == "R" and (then not in _BRITISH or letters[1:] in ("r", "re", "ar", "er", "ere", "ir", "ur")):
        return _BRITISH_BEFORE_R.get(name)
    if following == "R" and name == "UH":
        return "ʊə"
    if name in ("AA", "AO") and re.match("a[uw]|ough", letters):
        return "ɔː"
    if name == "AA" and letters.startswith("a") and before != "W":
        return "ɑː"
    if name == "AO" and letters.startswith("o") and following in ("F", "TH", "S", "NG", "G", "N"):
        return "ɒ"
    if phone == "IY0" and before == "L" and letters == "y":
        return "ɪ"
    if phone == "AH0" and letters.startswith("a") and not before:
        return "ɐ"
    if phone == "AH0" and re.match("i[^aour]|e[^lnr]", letters) and following != "L":
        return "ɪ"
    return None
