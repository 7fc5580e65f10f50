"""Builds the setup that each page gets when it connects: the site's settings, as far as it needs them."""

from dataclasses import dataclass
from typing import Any, Literal

from realact import __version__
from realact.character.personality import NAMED_TYPES
from realact.engine.scenarios.script.settings import ScriptSettings
from realact.realizers.stage_settings import Texts
from realact.site.loading import Site
from realact.site.texts import resolve_texts
from realact.web.actions import OPERATOR_ACTIONS, VisitorAction, stage_actions
from realact.web.avatar import Avatar
from realact.web.comparison import comparison_setup
from realact.web.files import named_blocks
from realact.web.look import look_setup
from realact.web.page import Role
from realact.web.sockets import MAX_MESSAGE_BYTES
from realact.web.step_publisher import CONSOLE_NEWS, STAGE_NEWS

BUTTON_ORDER = ("HEHS", "HELS", "neutral", "LEHS", "LELS")


@dataclass(frozen=True, slots=True)
class ShownScenario:
    """What a page knows of a scenario. Each of its `buttons` has a name, a label and the phases in which it counts."""

    texts: dict[str, str]
    buttons: list[dict[str, Any]]
    has_throws: bool
    end_phase: str | None
    type: Literal["scenario"] = "scenario"


def shown_scenario(site: Site, given: Texts | None = None) -> ShownScenario:
    """Return the scenario with the `given` texts, or else in the site's first language."""
    scenario = site.scenario
    texts = resolve_texts(given, scenario) if given else site.texts
    buttons = [{"name": name, "label": texts[name], "phases": phases} for name, phases in scenario.BUTTONS.items()]
    return ShownScenario(texts, buttons, "throw" in scenario.NEEDS, scenario.END_PHASE)


def stage_role(site: Site, avatar: Avatar | None, *, kiosk: bool) -> Role:
    config, stage, scenario = site.config, site.config.stage, shown_scenario(site)
    languages = {code: shown_scenario(site, texts) for code, texts in stage.texts_by_language.items()}
    setup = {
        **stage.model_dump(include={"screen", "sound", "self_view"}),
        "texts": scenario.texts,
        "scenario": scenario,
        "avatar": {"name": avatar.file.name, "description": avatar.description} if avatar else None,
        "languages": languages if stage.languages else {},
        "look": look_setup(stage),
        "comparison": comparison_setup(),
        "personalities": _personalities(stage.texts),
        "has_sensor": any(sensor.sees_hands_or_faces for sensor in config.sensors),
        "microphone": config.hearing.uses_page,
        "kiosk": kiosk,
        "version": __version__,  # A page reloads when its setup changes, and so after an upgrade.
    }
    return Role(setup, STAGE_NEWS, stage_actions(VisitorAction, [each["name"] for each in scenario.buttons], languages))


def console_role(site: Site) -> Role:
    config = site.config
    setup = {
        "scenario_name": config.scenario,
        "scenario": shown_scenario(site),
        "script": _outline(config.script) if config.script else None,
        "seed": config.seed,
        "screen": config.stage.screen,
        **config.perception.model_dump(include={"too_close", "too_far", "masks"}),
        "personalities": _personalities(config.stage.texts),
        "blocks": list(named_blocks(config.stage.blocks).items()),
        "max_message_bytes": MAX_MESSAGE_BYTES,
    }
    return Role(setup, CONSOLE_NEWS, OPERATOR_ACTIONS)


def _outline(script: ScriptSettings) -> list[dict[str, Any]]:
    """Return a script's phases and their ways out, for the console to draw. The start comes first."""
    reachable = script.reachable()
    return [
        {
            "name": name,
            "reachable": name in reachable,
            "ways": [way._asdict() for way in script.phases[name].ways_out()],
        }
        for name in dict.fromkeys([*reachable, *script.phases])
    ]


def _personalities(texts: Texts) -> list[dict[str, Any]]:
    return [
        {"name": name, "label": getattr(texts, name.lower()), "ocean": NAMED_TYPES[name].ocean} for name in BUTTON_ORDER
    ]
