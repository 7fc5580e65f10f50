"""Loads a site's own scenario, the only Python that RealAct takes from a site."""

import sys
import traceback
from pathlib import Path
from types import ModuleType
from typing import Any

from realact.base.errors import InputError, suggest
from realact.base.settings import read_text
from realact.engine.scenarios.encounter import Encounter

MODULE_PREFIX = "realact_site_"


def load_scenario(path: Path) -> type[Encounter[Any]]:
    """Run a scenario's file, and return the one subclass of Encounter that it defines."""
    source = read_text(path)
    module = ModuleType(MODULE_PREFIX + path.stem)
    module.__file__ = str(path)
    # Dataclasses look their module up by name.
    sys.modules[module.__name__] = module
    try:
        exec(compile(source, path, "exec"), vars(module))
    except Exception as error:
        raise InputError(blame(error) or f"{path}: {error}") from error
    found = [
        each
        for each in vars(module).values()
        if isinstance(each, type) and issubclass(each, Encounter) and each.__module__ == module.__name__
    ]
    if len(found) != 1:
        raise InputError(f"{path}: it must define one subclass of realact.Encounter, not {len(found)}.")
    _check_tables(found[0], path)
    return found[0]


def _check_tables(scenario: type[Encounter[Any]], path: Path) -> None:
    """Refuse now what would otherwise fail only once a visit reaches that phase."""
    for phase in scenario.PHASES:
        if not hasattr(scenario, f"on_enter_{phase}"):
            raise InputError(f"{path}: the phase '{phase}' needs a method on_enter_{phase}.")
    for _, source, dest, condition in scenario.TRANSITIONS:
        for phase in (source, dest):
            if phase not in scenario.PHASES:
                raise InputError(f"{path}: a transition names '{phase}', no phase; {suggest(phase, scenario.PHASES)}")
        if condition and not hasattr(scenario, condition):
            raise InputError(f"{path}: the condition '{condition}' needs a method of that name.")


def blame(error: Exception) -> str | None:
    """Describe an error at the last line of a site's code in its traceback. Return None if there is no such line."""
    places = [
        f"{frame.f_code.co_filename}, line {line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith(MODULE_PREFIX)
    ]
    return f"{places[-1]}: {type(error).__name__}: {error}" if places else None
