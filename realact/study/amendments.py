"""Stores versions of the design. Once real data exists, the design changes only by a logged amendment."""

import json
from collections.abc import Iterator
from typing import Any

from realact.base.errors import InputError
from realact.study.design import Design
from realact.study.rows import DesignRow, EventRow, ParticipantRow
from realact.study.store import Store
from realact.study.study import Study, frozen_design

MAX_SHOWN_CHANGES = 40
SHOWN_CHARACTERS = 70
_ABSENT = object()


def register(store: Store, study: Study, amendment: str | None = None) -> DesignRow:
    """Return the stored version of the study's design, adding it if it is new. `amendment` is the reason."""
    frozen, latest = study.frozen(), store.latest_design()
    changes = list(differences(_comparable(json.loads(latest.design)), _comparable(frozen))) if latest else []
    if latest and not changes:
        return latest
    binding = store.kind == "real" and bool(store.rows(ParticipantRow))
    if binding and _assigned_by(store.design()) != _assigned_by(study.design):
        raise _refusal(study, changes, "Other factors, levels or seed make it another study: give it its own --data.")
    if binding and not (amendment and amendment.strip()):
        raise _refusal(study, changes, 'Undo the change, try it with --pilot, or log it with --amend "the reason".')
    with store.transaction():
        if binding:
            store.add(EventRow(None, None, "amendment", "\n".join([str(amendment), *changes])))
        return store.add(DesignRow(json.dumps(frozen), str(amendment) if binding else ""))


def _comparable(frozen: dict[str, Any]) -> dict[str, Any]:
    """Fill in the defaults of keys that an earlier RealAct lacked, and drop the credits, which no participant sees."""
    design = frozen_design(Design.from_table(frozen["design"], "the stored design"))
    for page in design["questionnaires"].values():
        del page["credit"]
    return frozen | {"design": design}


def _refusal(study: Study, changes: list[str], remedy: str) -> InputError:
    hidden = len(changes) - MAX_SHOWN_CHANGES
    shown = changes[:MAX_SHOWN_CHANGES] + ([f"and {hidden} more"] if hidden > 0 else [])
    lines = "\n  ".join([f"{study.path}: the design has changed since real data was collected:", *shown])
    return InputError(f"{lines}\n{remedy}")


def _assigned_by(design: Design) -> object:
    return design.seed, [(factor.name, factor.varies, list(factor.levels)) for factor in design.factors]


def differences(old: Any, new: Any, place: str = "") -> Iterator[str]:
    """Yield a line for each value that differs. Key order counts only where it orders levels or items."""
    if isinstance(old, dict) and isinstance(new, dict):
        if place.endswith((".levels", ".items")) and old.keys() == new.keys() and list(old) != list(new):
            yield from differences(", ".join(old), ", ".join(new), place)
        for key in old | new:
            yield from differences(old.get(key, _ABSENT), new.get(key, _ABSENT), f"{place}.{key}")
    elif isinstance(old, list) and isinstance(new, list):
        for index in range(max(len(old), len(new))):
            before, after = (each[index] if index < len(each) else _ABSENT for each in (old, new))
            yield from differences(before, after, f"{place}[{index + 1}]")
    elif old != new:
        before, after = ("nothing" if each is _ABSENT else json.dumps(each, ensure_ascii=False) for each in (old, new))
        same = next((index for index, (a, b) in enumerate(zip(before, after, strict=False)) if a != b), 0)
        start = max(0, same - SHOWN_CHARACTERS // 3) if max(len(before), len(after)) > SHOWN_CHARACTERS else 0
        yield f"{place.removeprefix('.design')[1:]}: {_excerpt(before, start)} -> {_excerpt(after, start)}"


def _excerpt(text: str, start: int) -> str:
    end = start + SHOWN_CHARACTERS
    return f"{'...' if start else ''}{text[start:end]}{'...' if len(text) > end else ''}"
