"""Joins the page's texts, a scenario's, and those that a site gives in [stage.texts]."""

import re

from realact.base.errors import suggest
from realact.engine.scenarios.encounter import Encounter
from realact.engine.scenarios.registry import BUILT_IN, SCENARIOS, ScenarioClass
from realact.engine.scenarios.settings import installed
from realact.realizers.stage_settings import StageSettings, Texts

_PLACEHOLDER = re.compile(r"\{(.*?)\}")


def resolve_texts(given: Texts, scenario: ScenarioClass) -> dict[str, str]:
    """Return every text that the screen can show in this scenario. The site's come before the scenario's."""
    declared = Encounter.TEXTS | scenario.TEXTS
    texts = {key: getattr(given, key) for key in Texts.model_fields} | declared
    texts |= {key: text for key, text in given.model_dump(exclude_defaults=True).items() if key in texts}
    if "play_again_asked" in texts and "play_again_asked" not in (given.model_extra or {}):
        # A site that has translated only the one must not get English in its place.
        texts["play_again_asked"] = (given.model_extra or {}).get("play_again", texts["play_again_asked"])
    if "invite" not in declared:
        texts |= {"invite": texts["invite_no_game"], "invite_by_buttons": texts["invite_no_game_by_buttons"]}
    return texts


def check_stage_texts(stage: StageSettings, scenario: ScenarioClass) -> None:
    """Raise ValueError for a mistake in the texts of any of the site's languages."""
    check_texts(stage.texts, scenario)
    for code, texts in stage.languages.items():
        check_texts(texts, scenario, f"stage.languages.{code}")


def check_texts(given: Texts, scenario: ScenarioClass, table: str = "stage.texts") -> None:
    """Raise ValueError for a text that no scenario has, or a placeholder that nothing fills."""
    scenarios = [*installed(BUILT_IN), scenario]
    for key, text in (given.model_extra or {}).items():
        defaults = [each.TEXTS[key] for each in scenarios if key in each.TEXTS]
        if not defaults and not any(key in each.TEXTS for each in installed(SCENARIOS)):
            known = [*Texts.model_fields, *(name for each in scenarios for name in each.TEXTS)]
            raise ValueError(f"{table}.{key:.60}: unknown key; {suggest(key, known)}")
        filled = _PLACEHOLDER.findall(" ".join(defaults))
        for name in _PLACEHOLDER.findall(text) if filled else ():
            if name not in filled:
                raise ValueError(f"{table}.{key}: {{{name}}} stands for nothing; {suggest(name, filled)}")
