"""Parses one XML element into a small tree, tolerating the ways in which people write BML.

Names match whatever their prefix, letter case, hyphens and underscores. Prefixes need no declaration, because
SmartBody's users never declare `sbm:`. A document type is refused, so nothing is expanded or fetched.
"""

import math
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from itertools import count
from typing import NoReturn, TypeVar
from xml.parsers import expat

from realact.base.errors import suggest
from realact.bml.limits import MAX_DEPTH, MAX_ELEMENTS

T = TypeVar("T")

_CLOSING_TAG = re.compile(r"</[^<>]{0,60}>")


@lru_cache(maxsize=512)
def fold(name: str) -> str:
    return name.rpartition(":")[2].lower().replace("-", "").replace("_", "")


@dataclass(slots=True)
class Node:
    """An XML element. `tag` is as written and `name` is folded. The getters raise ValueError with the remedy."""

    tag: str
    line: int
    written: dict[str, str]
    content: list["Node | str"] = field(default_factory=list)
    name: str = field(init=False)
    _values: dict[str, str] = field(init=False)
    _asked: set[str] = field(default_factory=set)

    def __post_init__(self) -> None:
        self.name = fold(self.tag)
        plain_last = sorted(self._attributes(), key=lambda name: ":" not in name)
        self._values = {fold(name): self.written[name].strip() for name in plain_last}

    @property
    def children(self) -> list["Node"]:
        return [child for child in self.content if isinstance(child, Node)]

    @property
    def text(self) -> str:
        return "".join(part if isinstance(part, str) else part.text for part in self.content)

    def find(self, name: str) -> Iterator["Node"]:
        """Yield the outermost elements of this folded name, which may be this element itself."""
        if self.name == name:
            yield self
            return
        for child in self.children:
            yield from child.find(name)

    def get(self, *names: str) -> str | None:
        """Return the first of these attributes that is present and not empty, and mark all of them as understood."""
        folded = [fold(name) for name in names]
        self._asked.update(folded)
        return next(filter(None, map(self._values.get, folded)), None)

    def accept(self, *names: str) -> None:
        """Mark these attributes as understood, so that they cause no warning though they have no effect."""
        self.get(*names)

    def require(self, *names: str) -> str:
        if value := self.get(*names):
            return value
        raise ValueError(f"<{self.tag}> needs the attribute '{names[0]}'.")

    def number(self, *names: str, within: tuple[float, float] = (-math.inf, math.inf)) -> float | None:
        text = self.get(*names)
        return None if text is None else parse_number(text, names[0], within)

    def choice(self, choices: Mapping[str, T], *names: str) -> T | None:
        if (text := self.get(*names)) is None:
            return None
        for choice, meaning in choices.items():
            if fold(choice) == fold(text):
                return meaning
        raise ValueError(f"{names[0]} '{text:.60}' is not a choice; {suggest(text[:60], choices)}")

    def not_understood(self) -> list[str]:
        """Return the attributes that no getter has asked for."""
        return [name for name in self._attributes() if fold(name) not in self._asked]

    def _attributes(self) -> list[str]:
        return [name for name in self.written if not name.startswith(("xml", "xsi:"))]


def parse_number(text: str, what: str, within: tuple[float, float] = (-math.inf, math.inf)) -> float:
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not math.isfinite(number):
        raise ValueError(f"{what} '{text:.60}' is not a number; write it like 0.5.")
    if not within[0] <= number <= within[1]:
        raise ValueError(f"{what} {number:g} is outside {within[0]:g}..{within[1]:g}.")
    return number


def parse(xml: str, first_line: int = 1) -> Node:
    """Parse one XML element. Raises ValueError with the line and the fault."""
    if closing := _CLOSING_TAG.match(xml):
        raise ValueError(f"line {first_line}: not well-formed XML: {closing[0]:.60} closes nothing.")
    parser = expat.ParserCreate("utf-8")
    parser.buffer_text = True
    path = [Node("", first_line, {})]
    counted = count(1)

    def line() -> int:
        return parser.CurrentLineNumber + first_line - 1

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(path) > MAX_DEPTH:
            raise ValueError(f"line {line()}: elements are nested more than {MAX_DEPTH} deep.")
        if next(counted) > MAX_ELEMENTS:
            raise ValueError(f"line {line()}: more than {MAX_ELEMENTS} elements; split it into blocks.")
        node = Node(tag, line(), attributes)
        path[-1].content.append(node)
        path.append(node)

    def refuse_document_type(*_: object) -> NoReturn:
        raise ValueError(f"line {line()}: a DOCTYPE is not allowed here.")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: path.pop()
    parser.CharacterDataHandler = lambda text: path[-1].content.append(text)
    parser.StartDoctypeDeclHandler = refuse_document_type
    try:
        parser.Parse(xml.encode(errors="replace"), True)
    except expat.ExpatError as error:
        fault = _explain(expat.ErrorString(error.code), path[-1])
        raise ValueError(f"line {error.lineno + first_line - 1}: not well-formed XML: {fault}.") from error
    return path[0].children[0]


def _explain(fault: str | None, innermost: Node) -> str | None:
    if innermost.tag and fault in (expat.errors.XML_ERROR_TAG_MISMATCH, expat.errors.XML_ERROR_NO_ELEMENTS):
        return f"expected </{innermost.tag:.60}>, to close the element of line {innermost.line}"
    if fault == expat.errors.XML_ERROR_UNDEFINED_ENTITY:
        return "entities are switched off; write the character itself"
    if fault == expat.errors.XML_ERROR_INVALID_TOKEN:
        return 'invalid token; put values in straight "quotes", and write & as &amp; and < as &lt;'
    return fault
