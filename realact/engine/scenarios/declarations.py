"""Checks what a scenario declares, to refuse at the start what would otherwise fail only during a visit."""

import re
from collections.abc import Collection
from dataclasses import fields

from realact.base.errors import suggest
from realact.base.settings import Settings
from realact.engine.scenarios.focus import FOCUSES
from realact.engine.scenarios.scenario import Scenario
from realact.messages.outputs import Result
from realact.messages.sensing import Sensing

RESERVED_VALUES = ("t", "values", "points", "outcome", "describe")


def check_declarations(scenario: type) -> None:
    """Raise ValueError, with the remedy, for the first mistake in a scenario's class."""
    if not issubclass(scenario, Scenario):
        raise ValueError(f"{scenario.__name__} is no subclass of realact.Encounter.")
    for phase, focus in scenario.PHASES.items():
        if not hasattr(scenario, f"on_enter_{phase}"):
            raise ValueError(f"the phase '{phase}' needs a method on_enter_{phase}.")
        if not isinstance(focus, Sensing):
            _require(str(focus), FOCUSES, f"the phase '{phase}'", "focus")
    for _, source, dest, condition in scenario.TRANSITIONS:
        for phase in (source, dest):
            _require(phase, scenario.PHASES, "a transition", "phase")
        if condition and not hasattr(scenario, condition):
            raise ValueError(f"the condition '{condition}' needs a method of that name.")
    for phase in (*scenario.PLAY_PHASES, *filter(None, [scenario.END_PHASE])):
        _require(phase, scenario.PHASES, "PLAY_PHASES or END_PHASE", "phase")
    for cue, phases in scenario.BUTTONS.items():
        if cue not in scenario.TEXTS:
            raise ValueError(f"the button '{cue}' needs a label of that key in TEXTS.")
        for phase in phases:
            _require(phase, scenario.PHASES, f"the button '{cue}'", "phase")
    for key in (*scenario.TEXTS, *filter(None, [scenario.TABLE])):
        if not re.fullmatch(r"[a-z0-9_]+", key):
            raise ValueError(f"'{key}' is a key in a site's file, so write it in lower case, digits and underscores.")
    if not issubclass(scenario.SETTINGS, Settings) or (scenario.TABLE is None) != (scenario.SETTINGS is Settings):
        raise ValueError("TABLE, the name of a table, and SETTINGS, a subclass of realact.Settings, go together.")
    if result := scenario.RESULT:
        if not issubclass(result, Result):
            raise ValueError("RESULT must be a dataclass derived from realact.Result.")
        if taken := [each.name for each in fields(result) if each.name in RESERVED_VALUES]:
            raise ValueError(f"a value of {result.__name__} cannot be called '{taken[0]}'; rename it.")


def _require(name: str, known: Collection[str], user: str, kind: str) -> None:
    if name not in known:
        raise ValueError(f"{user} names '{name}', no {kind}; {suggest(name, known)}")
