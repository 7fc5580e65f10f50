"""Splits text into sentences, for captions and for reading scripts."""

import re
from itertools import pairwise

TITLES = ("mr", "mrs", "ms", "dr", "st", "prof", "capt", "col", "gen", "lt", "sgt", "rev", "mme", "mlle", "mt")
"""Abbreviations that stand before a name."""
_ABBREVIATIONS = frozenset((*TITLES, "approx", "ca", "cf", "vs", "bzw", "nr"))
_BEFORE_A_NUMBER = frozenset(("no", "c", "p", "pp", "fig", "vol", "jan", "feb", "aug", "sept", "oct", "nov", "dec"))
_MAY_END_A_SENTENCE = frozenset(("etc", "jr", "sr", "inc", "ltd", "co", "ft", "a.m", "p.m", "b.c", "a.d"))
_END = re.compile(r"""(?<![\w.])([\w.]*?)([.!?\u2026]+)[)"'\u201d\u2019]*(?=\s+(\S)|\s*$)|[\u3002\uff01\uff1f]""")
_INITIALS = re.compile(r"[A-HJ-Z]|(?:[^\W\d]\.)+[^\W\d]")


def sentence_spans(text: str) -> list[tuple[int, int]]:
    """Return where each sentence starts and ends. The dot of an abbreviation or an initial ends none."""
    ends = [found.end() for found in _END.finditer(text) if found[2] != "." or _is_a_full_stop(found[1], found[3])]
    return [(start, end) for start, end in pairwise([0, *ends, len(text)]) if text[start:end].strip()]


def _is_a_full_stop(word: str, following: str | None) -> bool:
    lower = word.lower()
    if following is None:
        return True
    if lower in _MAY_END_A_SENTENCE:
        return following.isupper()
    if lower in _BEFORE_A_NUMBER and following.isdigit():
        return False
    return lower not in _ABBREVIATIONS and not _INITIALS.fullmatch(word)
