"""Splits text into sentences, for captions, streamed speech and reading scripts."""

import re
from itertools import pairwise

TITLES = ("mr", "mrs", "ms", "dr", "st", "prof", "capt", "col", "gen", "lt", "sgt", "rev", "mme", "mlle", "mt")
"""Abbreviations that stand before a name."""
_ABBREVIATIONS = frozenset((*TITLES, "approx", "ca", "cf", "vs", "bzw", "nr"))
_BEFORE_A_NUMBER = frozenset(("no", "c", "p", "pp", "fig", "vol", "jan", "feb", "aug", "sept", "oct", "nov", "dec"))
_MAY_END_A_SENTENCE = frozenset(("etc", "jr", "sr", "inc", "ltd", "co", "ft", "a.m", "p.m", "b.c", "a.d"))
_END = re.compile(r"""(?<![\w.])([\w.]*?)([.!?\u2026]+)[)"'\u201d\u2019]*(?=\s+(\S)|\s*$)|[\u3002\uff01\uff1f]""")
_INITIALS = re.compile(r"[A-HJ-Z]|(?:[^\W\d]\.)+[^\W\d]")
_CLAUSE_END = re.compile(r"[,;:\u2013\u2014][)\"'\u201d\u2019]*(?=\s)|\n")
MIN_CLAUSE_WORDS = 3
MAX_CLAUSE_CHARACTERS = 200


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Return where each sentence starts and ends. The dot of an abbreviation or an initial ends none."""
    ends = [found.end() for found in _END.finditer(text) if found[2] != "." or _is_a_full_stop(found[1], found[3])]
    return [(start, end) for start, end in pairwise([0, *ends, len(text)]) if text[start:end].strip()]


def split_clauses(text: str, *, is_whole: bool) -> tuple[list[str], str]:
    """Return the clauses that a growing text has completed, and the rest. If it `is_whole`, nothing is left."""
    clauses = []
    while end := _first_clause_end(text := text.lstrip()) or (len(text) if is_whole else 0):
        clauses.append(text[:end].strip())
        text = text[end:]
    return [each for each in clauses if any(map(str.isalnum, each))], text


def _first_clause_end(text: str) -> int:
    """Return where the first clause ends, or 0. Only what follows a dot shows whether it ended a sentence."""
    head = text[:MAX_CLAUSE_CHARACTERS]
    ends = [end for _, end in sentence_spans(head)[:-1]] + [
        found.end()
        for found in _CLAUSE_END.finditer(head)
        if found[0] == "\n" or len(head[: found.end()].split()) >= MIN_CLAUSE_WORDS
    ]
    return min(ends, default=0 if head == text else head.rfind(" ") + 1 or len(head))


def _is_a_full_stop(word: str, following: str | None) -> bool:
    lower = word.lower()
    if following is None:
        return True
    if lower in _MAY_END_A_SENTENCE:
        return following.isupper()
    if lower in _BEFORE_A_NUMBER and following.isdigit():
        return False
    return lower not in _ABBREVIATIONS and not _INITIALS.fullmatch(word)
