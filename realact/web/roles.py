"""Builds the setup that each page gets when it connects: the site's settings, as far as it needs them."""

from typing import Any

from realact import __version__
from realact.character.personality import NAMED_TYPES
from realact.engine.scenarios.encounter import Encounter
from realact.engine.scenarios.registry import find_scenario
from realact.realizers.stage_settings import Texts
from realact.site.loading import SiteConfig
from realact.site.texts import resolve_texts
from realact.web.actions import OPERATOR_ACTIONS, VISITOR_ACTIONS
from realact.web.avatar import Avatar
from realact.web.comparison import comparison_setup
from realact.web.files import named_blocks
from realact.web.page import Role
from realact.web.sockets import MAX_MESSAGE_BYTES
from realact.web.step_publisher import CONSOLE_NEWS, STAGE_NEWS

BUTTON_ORDER = ("HEHS", "HELS", "neutral", "LEHS", "LELS")


def stage_role(config: SiteConfig, avatar: Avatar | None, *, kiosk: bool) -> Role:
    stage = config.stage
    setup = {
        **stage.model_dump(include={"screen", "sound", "self_view"}),
        "texts": resolve_texts(stage.texts, find_scenario(config.scenario, Encounter)),
        "avatar": {"name": avatar.file.name, "description": avatar.description} if avatar else None,
        "comparison": comparison_setup(),
        "personalities": _personalities(stage.texts),
        "has_game": config.scenario == "rps",
        "has_sensor": any(sensor.sees_hands_or_faces for sensor in config.sensors),
        "kiosk": kiosk,
        "version": __version__,  # A page reloads when its setup changes, and so after an upgrade.
    }
    return Role(setup, STAGE_NEWS, VISITOR_ACTIONS)


def console_role(config: SiteConfig) -> Role:
    setup = {
        "scenario": config.scenario,
        "seed": config.seed,
        "screen": config.stage.screen,
        **config.perception.model_dump(include={"too_close", "too_far", "masks"}),
        "personalities": _personalities(config.stage.texts),
        "blocks": list(named_blocks(config.stage.blocks).items()),
        "max_message_bytes": MAX_MESSAGE_BYTES,
    }
    return Role(setup, CONSOLE_NEWS, OPERATOR_ACTIONS)


def _personalities(texts: Texts) -> list[dict[str, Any]]:
    return [
        {"name": name, "label": getattr(texts, name.lower()), "ocean": NAMED_TYPES[name].ocean} for name in BUTTON_ORDER
    ]
