"""Finds a scenario by the name that a site gives it."""

from typing import Any

from realact.base.errors import InputError
from realact.base.plugins import PluginError, Plugins
from realact.engine.scenarios.declarations import check_declarations
from realact.engine.scenarios.scenario import Scenario

ScenarioClass = type[Scenario[Any]]

SCENARIOS = Plugins("realact.scenarios", type)
DEFAULT = "rps"
BUILT_IN = ("encounter", "rps", "mimicry")
"""The scenarios whose tables and texts every site has, so that a flag can switch between them."""


def is_file(name: str) -> bool:
    return name.lower().endswith(".py")


def is_script(name: str) -> bool:
    return name.lower().endswith(".toml")


def scenario_names() -> list[str]:
    return list(SCENARIOS)


def find_scenario(name: str, own: ScenarioClass | None = None) -> ScenarioClass:
    """Return the installed scenario of this name. For a Python file, return `own`, the class in that file."""
    if is_script(name):
        from realact.engine.scenarios.script.scenario import Script

        return Script
    if is_file(name):
        if own is None:
            raise InputError(f"the scenario {name} is a site's own Python; name that site with --site.")
        return own
    found = SCENARIOS[name]
    try:
        check_declarations(found)
    except ValueError as error:
        raise PluginError(f"the installed scenario '{name}' cannot be used: {error}") from error
    return found
