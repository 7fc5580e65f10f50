"""Writes docs/settings.md again from the settings' models: python tools/write_settings.py

The tables, keys, defaults and allowed values come from the models. Each key's meaning, and the text under each
heading, are written in the page itself and kept. A new key gets an empty meaning, which a test refuses.
"""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, Union, get_args, get_origin

from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from realact.base.settings import Settings
from realact.character.personality import NEUTRAL
from realact.engine.scenarios.registry import SCENARIOS, ScenarioClass
from realact.realizers.stage_settings import Texts
from realact.site.loading import SiteConfig
from realact.study.design import Design

PAGE = Path(__file__).resolve().parent.parent / "docs/settings.md"
LONGEST_DEFAULT = 50
# A story's table is made from its script, and nobody writes it.
UNWRITTEN = {"story"}
# These hold only the words on a page, so their keys are listed without a table.
WORDINGS = ("### `[stage.texts]`", "### `[wording]`")
_ROW = re.compile(r"^\| `(\w+)` \|[^|]*\|[^|]*\| ?(.*?) ?\|$", re.MULTILINE)

Fields = dict[str, FieldInfo]


def _own_scenarios() -> list[ScenarioClass]:
    return [SCENARIOS[name] for name in SCENARIOS if SCENARIOS.package(name) is None and name not in UNWRITTEN]


def site_fields() -> Fields:
    """Return the keys of a site's file, with the tables of RealAct's own scenarios."""
    tables = {each.TABLE: FieldInfo(annotation=each.SETTINGS) for each in _own_scenarios() if each.TABLE}
    return SiteConfig.model_fields | tables


def tables_in(annotation: Any, path: str) -> Iterator[tuple[str, type[Settings]]]:
    """Yield each model within an annotation, with its TOML path. A path that ends in [] is a list of tables."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if origin is None and isinstance(annotation, type) and issubclass(annotation, Settings):
        yield path, annotation
    elif origin is dict:
        yield from tables_in(arguments[1], f"{path}.NAME")
    else:
        for each in arguments:
            yield from tables_in(each, f"{path}[]" if origin in (list, tuple) else path)


def sections(fields: Fields, title: str, path: str, seen: set[type]) -> Iterator[tuple[str, Fields]]:
    """Yield a table's heading and keys, and then those of each table within it, each model once.

    A key that only holds a table gets that table's heading in place of a row.
    """
    rows, inner = dict(fields), []
    for key, field in fields.items():
        for at, model in tables_in(field.annotation, f"{path}.{key}".lstrip(".")):
            if model not in seen:
                seen.add(model)
                inner.append((at, model))
                if not _has_a_short_form(field.annotation):
                    del rows[key]
    yield title, rows
    for at, model in inner:
        name = at.replace("[]", "")
        heading = f"### `[[{name}]]`" if at.endswith("[]") else f"### `[{name}]`"
        yield from sections(_fields_of(model), heading, name, seen)


def _fields_of(model: type[Settings]) -> Fields:
    if model is Texts:
        theirs = {key: text for scenario in _own_scenarios() for key, text in scenario.TEXTS.items()}
        return model.model_fields | {key: FieldInfo(annotation=str, default=text) for key, text in theirs.items()}
    return dict(sorted(model.model_fields.items(), key=lambda item: not item[1].is_required()))


def _has_a_short_form(annotation: Any) -> bool:
    """Return whether a key may hold a plain value in place of its table."""
    is_union = get_origin(annotation) in (Union, UnionType)
    return is_union and any(each is not NoneType and not any(tables_in(each, "")) for each in get_args(annotation))


def default_of(field: FieldInfo) -> str:
    if field.is_required():
        return "required"
    value = to_jsonable_python(field.get_default(call_default_factory=True))
    if field.default is NEUTRAL:
        return '`"neutral"`'
    if value in (None, "", [], {}):
        return ""
    written = re.sub(r"(?<=\d)\.0\b", "", json.dumps(value)) if not isinstance(value, str) else f'"{value}"'
    return "built in" if isinstance(value, dict) or len(written) > LONGEST_DEFAULT else f"`{written}`"


def allowed(annotation: Any, *limits: Any) -> str:
    """Return a key's choices or range, or nothing if its model declares neither."""
    origin, arguments = get_origin(annotation), get_args(annotation)
    if annotation is Path:
        return "a path"
    if origin is Literal:
        return ", ".join(f"`{each}`" for each in arguments)
    if origin is Annotated:
        more = (limit for each in arguments[1:] for limit in getattr(each, "metadata", [each]))
        return allowed(arguments[0], *limits, *more)
    if origin in (Union, UnionType, list) or (origin is tuple and (... in arguments or len(set(arguments)) == 1)):
        return ", ".join(dict.fromkeys(filter(None, (allowed(each, *limits) for each in arguments))))
    words = {"ge": "from", "gt": "above", "le": "up to", "lt": "below"}
    bounds = {name: getattr(each, name) for each in limits for name in words if hasattr(each, name)}
    if annotation not in (int, float):
        return ""
    if bounds.keys() == {"ge", "le"}:
        return f"{bounds['ge']:.10g} to {bounds['le']:.10g}"
    return ", ".join(f"{word} {bounds[name]:.10g}" for name, word in words.items() if name in bounds)


def table_of(fields: Fields, meanings: dict[str, str]) -> str:
    rows = [
        (f"`{key}`", default_of(field), allowed(field.annotation, *field.metadata), meanings.get(key, ""))
        for key, field in fields.items()
    ]
    lines = ["|" + "".join(f" {cell} |" if cell else " |" for cell in row) for row in rows]
    return "\n".join(["| Key | Default | Allowed | Meaning |", "|---|---|---|---|", *lines]) if rows else ""


def written(page: str) -> str:
    """Return the page as the models now have it, with the meanings and text that `page` has."""
    opening, *parts = re.split(r"^(##+ .*)\n", page, flags=re.MULTILINE)
    before = dict(zip(parts[::2], parts[1::2], strict=True))
    blocks = [opening.strip()]
    for title, root in (("## A site's file", site_fields()), ("## A study's design", Design.model_fields)):
        for heading, fields in sections(root, title, "", set()):
            old = before.get(heading, "")
            if heading in WORDINGS:
                table = "Its keys are " + ", ".join(f"`{key}`" for key in fields) + "."
            else:
                table = table_of(fields, dict(_ROW.findall(old)))
            blocks += [heading, re.split(r"\| Key \||Its keys are", old)[0].strip(), table]
    return "\n\n".join(filter(None, blocks)) + "\n"


def unexplained(page: str) -> list[str]:
    """Return the keys that have no meaning written beside them."""
    return [key for key, meaning in _ROW.findall(page) if not meaning]


if __name__ == "__main__":
    PAGE.write_text(page := written(PAGE.read_text("utf-8")), "utf-8")
    if missing := unexplained(page):
        print(f"Now write the meaning of {', '.join(missing)} in {PAGE}.")
