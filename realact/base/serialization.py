"""Turns a tree of dataclasses into JSON and back, exactly."""

from functools import cache
from typing import Any

from pydantic import ConfigDict, TypeAdapter


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    # Inside a list, because pydantic takes no config for a bare dataclass. "Never" is stored as "Infinity".
    return TypeAdapter(list[kind], config=ConfigDict(ser_json_inf_nan="strings"))


def to_json(kind: Any, value: object) -> bytes:
    return _adapter(kind).dump_json([value])[1:-1]


def from_json(kind: Any, text: bytes) -> Any:
    """Parse JSON as a value of type `kind`. Raises ValueError if it is not one."""
    (value,) = _adapter(kind).validate_json(b"[" + text + b"]")
    return value
