"""Recognises the layout of printed plays, where a speech begins with its speaker's name and a full stop."""

import re
from collections import Counter
from collections.abc import Sequence

from realact.base.sentences import TITLES

_WORD = r"[^\W\da-z_][\w'\u2019-]{1,30}"
_TITLE = rf"(?i:{'|'.join(TITLES)})\."
_SPEECH = re.compile(
    rf"\s*(?P<name>(?:{_TITLE} ?)?+{_WORD}(?: {_WORD}){{0,2}})"
    r"(?:\.? ?[(\[](?P<aside>[^()\[\]:]*)[)\]])?(?:\.|(?<=[)\]]))\s+(?P<text>\S.*)"
)
_NOT_NAMES = ("scene", "act", "int", "ext", "enter", "exit", "exeunt", "pause", "silence", "beat", "yes", "no")


def with_labelled_speeches(lines: Sequence[str]) -> list[str]:
    """Rewrite 'Tom. Hello.' as '<Tom> Hello.', and join the wrapped lines of speeches and directions.

    Every line keeps its number. 'BANG. Kit jumps.' has the same form, so a name counts only if it is in capitals and
    comes back, or if most paragraphs of the script begin in this way and some name comes back.
    """
    found = {number: match for number, line in enumerate(lines) if (match := _speech(line))}
    opening = [number for number, line in enumerate(lines) if line.strip() and _opens_a_paragraph(lines, number)]
    spaced = [number for number in opening if number in found]
    # Where empty lines part the speeches, a line inside a paragraph is only wrapped.
    is_spaced = 2 * len(spaced) > len(found)
    starts = opening if is_spaced else [number for number, line in enumerate(lines) if line.strip()]
    speeches = {number: found[number] for number in starts if number in found}
    times = Counter(match["name"] for match in speeches.values())
    others = [
        number for number in starts if number not in speeches and not lines[number].lstrip().startswith(("[", "("))
    ]
    is_a_play = len(speeches) > len(others) and (max(times.values()) > 1 or not others) and len(speeches) > 1
    result = list(lines)
    for number, match in speeches.items():
        if (is_a_play and not _is_a_noise(match, times)) or (match["name"].isupper() and times[match["name"]] > 1):
            aside = f"({match['aside']}) " if match["aside"] else ""
            result[number] = f"<{match['name']}> {aside}{match['text']}"
    if is_a_play and is_spaced:
        for number in opening:
            if number in speeches or lines[number].lstrip().startswith("["):
                _unwrap(result, number)
    return result


def _speech(line: str) -> re.Match[str] | None:
    match = _SPEECH.fullmatch(line)
    return match if match and match["name"].split()[0].lower() not in _NOT_NAMES else None


def _is_a_noise(match: re.Match[str], times: Counter[str]) -> bool:
    """Return whether a word that stands once is followed by what a speaker does, as in 'BANG. Kit jumps.'"""
    deed = re.fullmatch(r"(\w+) [a-z]{2,}s\.", match["text"].strip())
    return times[match["name"]] == 1 and deed is not None and deed[1].upper() in map(str.upper, times)


def _opens_a_paragraph(lines: Sequence[str], number: int) -> bool:
    return number == 0 or not lines[number - 1].strip()


def _unwrap(lines: list[str], first: int) -> None:
    end = next((number for number in range(first, len(lines)) if not lines[number].strip()), len(lines))
    text = " ".join(line.strip() for line in lines[first:end])
    # Printers leave a direction at the end of a speech open: '[Exit Tom.'
    lines[first:end] = [text + "]" * (text.rfind("[") > text.rfind("]")), *[""] * (end - first - 1)]
