"""Reads a file of expectations.

run: visits/*.mcap                  settings and sentences at the top hold for the whole file
never a warning

[A shy character]                   a heading begins a group, which adds to them
personality: LELS
with seed 3                         so does a line that begins with "with", within the heading's group
with seed 4, at most 2 nods         and this is a group of one sentence
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from realact.base.errors import InputError, suggest
from realact.base.settings import read_text
from realact.testing.phrases import unmask
from realact.testing.rules import Rule, TraceMatch
from realact.testing.sentences import read_sentence
from realact.testing.setups import KEYS, key_named, read_values

SUFFIX = ".expect"
MAX_FILE_BYTES = 2**20
MAX_LINE_LENGTH = 4000
MAX_SENTENCES = 2000
MAX_MISTAKES = 10

_KEY = rf"(?:{'|'.join(sorted(KEYS, key=len, reverse=True))})s?"
_VALUE = r'(?:"[^"]*"|(?!and )[^\s,:](?:[^\s,:]|[,:](?=\S))*(?: (?:m?s|min|[cm]?m|%)(?!\w))?)'
_PAIR = rf"(?<!\S)(?:the )?({_KEY})(?: ?[=:] ?| of | )({_VALUE})|(?<!\S)({_VALUE}) ({_KEY})\b"
_WITH = re.compile(rf"with (?:{_PAIR})(?:(?:,? and |, )(?:{_PAIR}))*", re.IGNORECASE)
_TYPOGRAPHY = str.maketrans("\u201c\u201d\u201e\u2018\u2019\u2013\u2212", '"""\'\'--')


@dataclass
class ExpectationGroup:
    """A group of expectations, with the settings to run them under. It includes all that it inherits."""

    name: str
    line: int
    choices: dict[str, list[Any]] = field(default_factory=dict)
    checks: list[Rule | TraceMatch] = field(default_factory=list)
    parts: list["ExpectationGroup"] = field(default_factory=list)


def load_expectations(path: Path) -> list[ExpectationGroup]:
    return read_expectations(read_text(path, MAX_FILE_BYTES), str(path), path.parent)


def read_expectations(text: str, source: str, folder: Path = Path()) -> list[ExpectationGroup]:
    """Parse the text of an expectations file. Raises InputError with a line for each mistake."""
    reader, mistakes = _Reader(folder), []
    for number, written in enumerate(re.split(r"\r\n?|\n", text), 1):
        try:
            reader.read(written, number)
        except ValueError as error:
            mistakes.append(f"{source}, line {number}: {unmask(str(error))}")
        if len(mistakes) == MAX_MISTAKES:
            break
    groups = [] if mistakes else list(_flattened(reader.top, ExpectationGroup("", 1)))
    for group in groups:
        if not group.checks:
            problem = "nothing is expected here; add a sentence, such as: within 0.3 s of a wave, a WAVE block"
            mistakes.append(f"{source}, line {group.line}: {problem}")
    if mistakes:
        raise InputError("\n".join(mistakes[:MAX_MISTAKES]))
    return groups


class _Reader:
    def __init__(self, folder: Path) -> None:
        self.top = self._section = self._group = ExpectationGroup("", 1)
        self._folder, self._count = folder, 0

    def read(self, written: str, number: int) -> None:
        if len(written) > MAX_LINE_LENGTH:
            raise ValueError(f"longer than the limit of {MAX_LINE_LENGTH} characters; break it up.")
        line = " ".join(written.translate(_TYPOGRAPHY).split())
        line = re.sub(r'("[^"]*")|(?:^| )(?:#|//).*', lambda found: found[1] or "", line)
        line = re.sub(r"^(?:[-*\u2022]|\d{1,3}[.)]) ", "", line).strip(" ,;")
        if not line.strip("-=_"):
            return
        self._count += 1
        if self._count > MAX_SENTENCES:
            raise ValueError(f"past the limit of {MAX_SENTENCES} lines; split the file.")
        setting = re.fullmatch(r"([a-z-]+)(?: ?([:=]) ?| )(.*)", line, re.IGNORECASE)
        if heading := re.fullmatch(r"\[(.+)\]|(?:case|test)(?: ?: ?| )(.+?):?", line, re.IGNORECASE):
            self._section = self._group = self._begin(self.top, (heading[1] or heading[2]).strip(), number)
        elif (
            setting
            and (key := key_named(setting[1]))
            and (setting[2] or setting[1].lower() not in ("visitor", "visitors"))
        ):
            self._set(self._group, key, setting[3])
        elif given := _WITH.match(line):
            self._with(given[0], line[given.end() :].strip(" ,:"), number)
        elif (start := line.lower().rfind(" with ")) > 0 and _WITH.fullmatch(line[start + 1 :].rstrip(".")):
            self._with(line[start + 1 :].rstrip("."), line[:start].rstrip(" ,"), number)
        else:
            try:
                self._group.checks += read_sentence(line, number)
            except ValueError as error:
                if (
                    setting
                    and setting[2]
                    and setting[1].lower() not in ("never", "phases", "expect", "valence", "arousal")
                ):
                    remedy = suggest(setting[1][:60], KEYS.values())
                    raise ValueError(f"'{setting[1]:.60}' is no setting; {remedy}") from error
                if number == 1 and "no event" in str(error):
                    raise ValueError(f"{error} If this line is a title, begin it with #.") from error
                raise

    def _with(self, settings: str, sentence: str, number: int) -> None:
        if sentence:
            group = self._begin(self._group, settings, number)
            group.checks += read_sentence(sentence, number)
        else:
            group = self._group = self._begin(self._section, settings, number)
        for key, value, amount, fault in re.findall(_PAIR, settings[len("with ") :], re.IGNORECASE):
            self._set(group, key_named(key or fault) or "", value or amount)

    def _begin(self, parent: ExpectationGroup, name: str, number: int) -> ExpectationGroup:
        parent.parts.append(group := ExpectationGroup(name[:100], number))
        return group

    def _set(self, group: ExpectationGroup, key: str, text: str) -> None:
        if key in group.choices and (key != "run" or group.checks):
            raise ValueError(
                f"{key} is given twice; list the values on one line, or begin another case with a [heading]."
            )
        group.choices[key] = group.choices.get(key, []) + read_values(key, text, self._folder)


def _flattened(group: ExpectationGroup, parent: ExpectationGroup) -> Iterator[ExpectationGroup]:
    name = ", ".join(filter(None, (parent.name, group.name)))
    whole = ExpectationGroup(name, group.line, parent.choices | group.choices, parent.checks + group.checks)
    # Sentences above groups that each name their own input have nothing else to run on.
    is_preamble = "run" not in whole.choices and any("run" in part.choices for part in group.parts)
    if not group.parts or (group.checks and not is_preamble):
        yield whole
    for part in group.parts:
        yield from _flattened(part, whole)
