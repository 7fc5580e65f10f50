"""Represents the lines of a trace as events, with patterns to match them and a short description of each."""

import json
import operator
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal, NamedTuple

from realact.messages.world import World
from realact.runtime.ports import Step
from realact.runtime.trace import trace_line

Comparison = Literal["=", "!=", "<", "<=", ">", ">=", "contains", "under"]

_ELEMENT = re.compile(r"<(?:\w+:)?(\w+)([^>]*)>")
_ATTRIBUTE = re.compile(r'([\w:]+)="([^"]*)"')
_ORDERS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


class TraceEvent:
    """One line of a trace. Raises ValueError if `line` is not one."""

    def __init__(self, line: bytes) -> None:
        self.line = line
        self.fields: dict[str, Any] = json.loads(line)
        match self.fields:
            case {"t": float(t) | int(t), "type": str(kind)} if 0 <= t < 1e12:
                self.t, self.type = float(t), kind
            case _:
                raise ValueError("it needs a time `t` and a `type`")

    def values(self, field: str) -> list[Any]:
        """Return a field's values. A block also has its BML's attributes, and `does`: its elements and lexemes."""
        if field not in self.fields:
            return self.bml.get(field, [None])
        value = self.fields[field]
        return value if isinstance(value, list) else [value]

    @cached_property
    def bml(self) -> dict[str, list[str]]:
        found: dict[str, list[str]] = {}
        for tag, attributes in _ELEMENT.findall(str(self.fields.get("xml", ""))):
            for name, value in [("element", tag.lower().removesuffix("shift")), *_ATTRIBUTE.findall(attributes)]:
                found.setdefault(name.lower(), []).append(value)
        if found:
            # Many expressions raise the lips' corners, but only one answers a smile.
            faces = ["blink"] * ("45" in found.get("au", ())) + ["smile"] * (self.fields.get("source") == "face.smile")
            elements = ["face" if each.startswith("face") else each for each in found["element"]]
            found["does"] = [*found.get("lexeme", ()), *faces, *elements]
        return found

    def __str__(self) -> str:
        return f"{self.t:9.3f} s  {self.type:<9} {self._gist()}"

    def _gist(self) -> str:
        match self.fields:
            case {"type": "decision", "id": name, "source": source, "priority": rank, "decision": did, "reason": why}:
                return f"{name} ({source}, {rank}) {did}: {why}"
            case {"type": "block", "id": name, "source": source, "priority": rank}:
                shown = [each for each in self.values("does") if each not in ("bml", "description", "style", None)]
                return f"{name} ({source}, {rank}) {' '.join(dict.fromkeys(map(str, shown))):.80}"
            case {"type": "cue", "cue": cue}:
                return f"{cue} {self.fields.get('hand') or self.fields.get('answer') or ''}".rstrip()
            case {"type": "speech", "actor": actor, "text": text}:
                return f"{actor}: {json.dumps(text, ensure_ascii=False):.160}"
            case {"type": "phase", "phase": phase}:
                return str(phase)
        rest = {key: value for key, value in self.fields.items() if key not in ("t", "type", "actor")}
        return f"{', '.join(f'{key} {json.dumps(value)}' for key, value in rest.items()):.160}"


def events_of(steps: Iterable[Step]) -> Iterator[TraceEvent]:
    """Yield the events that --trace would write for these steps."""
    for step in steps:
        yield from (TraceEvent(trace_line(step.t, each)) for each in step.outputs if not isinstance(each, World))


class FieldCondition(NamedTuple):
    """A comparison of one field of an event with a value.

    Words are in lower case. `under` is for sources, where gaze also matches gaze.avert and the like.
    """

    field: str
    comparison: Comparison
    value: str | float | None

    def holds(self, event: TraceEvent) -> bool:
        return any(map(self._holds_for, event.values(self.field))) != (self.comparison == "!=")

    def _holds_for(self, actual: Any) -> bool:
        wanted = self.value
        if wanted is None or actual is None:
            return actual is wanted
        if isinstance(wanted, str):
            text = str(actual).lower()
            if self.comparison == "contains":
                return wanted in text
            return text == wanted or (self.comparison == "under" and text.startswith(f"{wanted}."))
        try:
            return _ORDERS.get(self.comparison, operator.eq)(float(actual), wanted)
        except (TypeError, ValueError, OverflowError):
            return False


class EventShape(NamedTuple):
    """An event type, with the conditions that an event of that type must meet to match."""

    type: str
    conditions: tuple[FieldCondition, ...] = ()

    def fits(self, event: TraceEvent) -> bool:
        return event.type == self.type and all(each.holds(event) for each in self.conditions)


class Name(NamedTuple):
    """A word that must be checked against the site, such as a lexeme. `kind` is a key of NAMED_BY."""

    kind: str
    word: str


@dataclass(frozen=True)
class Pattern:
    """A pattern that matches an event of any of its shapes. `text` is how the user wrote it."""

    text: str
    shapes: tuple[EventShape, ...]
    names: tuple[Name, ...] = ()

    def matches(self, event: TraceEvent) -> bool:
        return any(shape.fits(event) for shape in self.shapes)


NAMED_BY: Mapping[str, tuple[str, str]] = {
    "cue": ("cue", "cue"),
    "phase": ("phase", "phase"),
    "behaviour": ("block", "does"),
    "source": ("decision", "source"),
    "prompt": ("display", "prompt"),
    "value": ("result", ""),
}
"""The type and field in which each kind of Name shows. A result's value is named by the field itself."""
