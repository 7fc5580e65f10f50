"""Loads a site's own scenario, the only Python that RealAct takes from a site."""

import sys
import traceback
from pathlib import Path
from types import ModuleType

from realact.base.errors import InputError
from realact.base.settings import read_text
from realact.engine.scenarios.declarations import check_declarations
from realact.engine.scenarios.encounter import Encounter
from realact.engine.scenarios.registry import ScenarioClass

MODULE_PREFIX = "realact_site_"


def load_scenario(path: Path) -> ScenarioClass:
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
    try:
        check_declarations(found[0])
    except ValueError as error:
        raise InputError(f"{path}: {error}") from error
    return found[0]


def blame(error: Exception) -> str | None:
    """Describe an error at the last line of a site's code in its traceback. Return None if there is no such line."""
    places = [
        f"{frame.f_code.co_filename}, line {line}"
        for frame, line in traceback.walk_tb(error.__traceback__)
        if frame.f_globals.get("__name__", "").startswith(MODULE_PREFIX)
    ]
    return f"{places[-1]}: {type(error).__name__}: {error}" if places else None
