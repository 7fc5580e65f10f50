"""The little English grammar that action descriptions need: words and their stems, sentences and clauses."""

import re
import tomllib
from collections.abc import Iterator, Sequence
from functools import lru_cache
from importlib import resources
from typing import NamedTuple

from snowballstemmer import stemmer

from realact.base.sentences import sentence_spans

_DATA = tomllib.loads(resources.files(__package__).joinpath("english.toml").read_text("utf-8"))
WORDS: dict[str, frozenset[str]] = {kind: frozenset(words.split()) for kind, words in _DATA["words"].items()}
"""The closed classes, by their names in english.toml."""
_PLAIN_FORMS = {form: plain for plain, forms in _DATA["irregular"].items() for form in forms.split()}
_GRAMMAR = ("articles", "pronouns", "possessives", "prepositions", "auxiliaries", "negators", "joiners", "fillers")
GRAMMAR_WORDS = frozenset().union(*(WORDS[kind] for kind in _GRAMMAR))

_STEMMER = stemmer("english")
_TOKEN = re.compile(r"\w+(?=n't\b)|n't\b|'s\b|\w+(?:'(?!s\b)\w+)?|[,;:()\u2013\u2014]| - ", re.IGNORECASE)
_NOT_ONLY = re.compile(r"\bnot only ", re.IGNORECASE)
_AS_WELL = re.compile(r"\b(?:as well as|but also)\b", re.IGNORECASE)
_QUOTED = re.compile(r"""["\u201c\u201e\u00ab]([^"\u201c\u201d\u00bb]*)(?:["\u201d\u201c\u00bb]|$)""")
_SINGLY_QUOTED = re.compile(r"(?<![^ ])['\u2018](\S[^\u2018]{0,600}?[.,!?])['\u2019](?!\w)")
_CALLED = r"(?:all|(?:the |an? )?[A-Z][\w.]{0,30}(?: [A-Z]\w{0,30})?|(?:the|an?) \w{1,30})(?<!\.)"
_STAGE_DIRECTION = re.compile(
    rf"^\(?(?i:(?:re-?)?(enter|exit|exeunt))(?: ({_CALLED}(?:(?:,| and|, and) {_CALLED}){{0,20}})\b)?"
)


class Word(NamedTuple):
    """A word as it is written, in lower case, and stemmed."""

    written: str
    lower: str
    stem: str


class Clause(NamedTuple):
    """The words of a clause. `joiner` is the word or comma before it, if any."""

    joiner: str
    words: list[Word]

    @property
    def text(self) -> str:
        return re.sub(r" (?='s\b|n't\b)", "", " ".join(word.written for word in self.words))


@lru_cache(maxsize=8192)
def stem(word: str) -> str:
    """Return the stem that every form of a word shares.

    Shakes, shook and shaking share one, as do angry and angrily. But cheerful is not cheer.
    """
    if (plain := word.removesuffix("ly")).endswith("ful") or word in WORDS["unstemmed"]:
        return plain if plain.endswith("ful") else word
    found: str = _STEMMER.stemWord(_PLAIN_FORMS.get(word, word)[:40])
    return re.sub(r"(?:(?<=\w\wi)|(?<=ff))li$", "", found)


def words_of(text: str) -> list[Word]:
    words: list[Word] = []
    for written in _TOKEN.findall(_AS_WELL.sub("and", _NOT_ONLY.sub("", text.replace("\u2019", "'")))):
        lower = written.lower().strip()
        # "Left" is the verb only right after its subject.
        after_subject = words and (words[-1].lower in WORDS["before_a_verb"] or words[-1].written.istitle())
        words.append(Word(written, lower, stem("leave" if lower == "left" and after_subject else lower)))
    return words


def sentences_of(text: str) -> list[str]:
    return [_STAGE_DIRECTION.sub(_subject_first, text[start:end].strip()) for start, end in sentence_spans(text)]


def _subject_first(direction: re.Match[str]) -> str:
    """Rewrite a stage direction such as 'Enter Ann and Ben' as 'Ann and Ben enters'."""
    verb, who = direction[1].lower(), direction[2]
    if not who and verb != "exeunt":
        return direction[0]
    return f"{who or 'Everyone'} {'enters' if verb == 'enter' else 'exits'}"


def quotations_of(text: str) -> Iterator[tuple[str, bool]]:
    """Yield the pieces of a text in order, each with whether it is between quotation marks."""
    pieces = _QUOTED.split(text)
    for index, piece in enumerate(pieces if len(pieces) > 1 else _SINGLY_QUOTED.split(text)):
        if any(map(str.isalnum, piece)):
            yield piece.strip(), index % 2 == 1


def is_joiner(word: Word) -> bool:
    return word.lower in WORDS["joiners"] or not (word.lower[0].isalnum() or word.lower[0] == "'")


def clauses_of(words: Sequence[Word]) -> list[Clause]:
    clauses = [Clause("", [])]
    for index, word in enumerate(words):
        around = tuple(each.lower for each in words[max(0, index - 1) : index + 2])
        if word.lower == "," and _is_between_adjectives(words, index):
            continue
        if not is_joiner(word) or "_".join(around) in WORDS["unbroken"]:
            clauses[-1].words.append(word)
        elif clauses[-1].words:
            clauses.append(Clause(word.lower, []))
        elif word.lower.isalpha():
            clauses[-1] = Clause(word.lower, [])
    return [clause for clause in clauses if clause.words]


def _is_between_adjectives(words: Sequence[Word], comma: int) -> bool:
    """Return whether the comma is between adjectives, as in 'a small, reluctant nod'."""
    if not 2 <= comma < len(words) - 2 or words[comma - 2].lower not in ("a", "an"):
        return False
    after = words[comma + 1]
    return after.written.islower() and after.lower not in GRAMMAR_WORDS and not after.lower.endswith(("s", "ing"))


def negations(words: Sequence[Word], inherited: bool = False) -> list[bool]:
    """Return whether each word is negated. Two negations cancel, as in "cannot stop laughing"."""
    flags, negated = [], inherited
    for index, word in enumerate(words):
        flags.append(negated)
        after = words[index + 1].lower if index + 1 < len(words) else ""
        if word.lower in WORDS["negators"] or (word.lower, after) == ("rather", "than"):
            negated = True
        elif word.stem in _CEASING and (after.endswith("ing") or (after == "to" and word.stem != "stop")):
            negated = not negated
        elif word.stem == "help" and negated and after.endswith("ing"):
            negated = False
    return flags


def is_addressed(sentence: str) -> bool:
    """Return whether a sentence among the narration must be speech, since narrators do not say I or you."""
    return any(word.lower.partition("'")[0] in WORDS["speakers"] for word in words_of(sentence))


_CEASING = frozenset(map(stem, WORDS["ceasing"]))
BODY_PARTS = frozenset(map(stem, WORDS["body_parts"]))
