"""The [fuzzy] table: the rules of the fuzzy model, as data that a site can replace one by one."""

import re
import tomllib
from importlib import resources
from typing import Annotated, Any, Literal, get_args

from pydantic import AfterValidator, BeforeValidator, Field, field_validator

from realact.base.errors import suggest
from realact.base.settings import Settings
from realact.character.affect import BasicEmotion, basic_emotion

Role = Literal["antagonist", "hinder", "neutral", "helper", "protagonist"]
Warmth = Literal["very cold", "cold", "warm", "very warm"]
ROLES: tuple[Role, ...] = get_args(Role)
WARMTHS: tuple[Warmth, ...] = get_args(Warmth)

_BUILT_IN = tomllib.loads(resources.files(__package__).joinpath("fuzzy_rules.toml").read_text("utf-8"))


def _one_of(word: Any, choices: tuple[str, ...]) -> str:
    spelled = " ".join(re.split(r"[\s_-]+", str(word).strip().lower()))
    if spelled not in choices:
        raise ValueError(f"'{word}' is not a choice; {suggest(spelled, choices)}")
    return spelled


def _traits(key: str) -> str:
    if not re.fullmatch("[LH]{5}", key.upper()):
        raise ValueError(f"'{key}' should be L or H for each of O, C, E, A and N, such as HLLLH.")
    return key.upper()


def _pair(key: str) -> str:
    role, _, warmth = key.partition(",")
    return f"{_one_of(role, ROLES)}, {_one_of(warmth, WARMTHS)}"


_RoleAndWarmth = tuple[
    Annotated[Role, BeforeValidator(lambda word: _one_of(word, ROLES))],
    Annotated[Warmth, BeforeValidator(lambda word: _one_of(word, WARMTHS))],
]
_Step = Annotated[int, Field(ge=-2, le=2)]
_Steps = tuple[_Step, _Step, _Step]
EmotionRules = dict[Annotated[str, AfterValidator(_pair)], tuple[_Steps, _Steps, _Steps]]


class FuzzySettings(Settings):
    """The fuzzy model's rules. Each rule that is given replaces the built-in one."""

    personality_rules: dict[Annotated[str, AfterValidator(_traits)], _RoleAndWarmth] = _BUILT_IN["personality_rules"]
    emotion_rules: dict[Annotated[BasicEmotion, BeforeValidator(basic_emotion)], EmotionRules] = _BUILT_IN[
        "emotion_rules"
    ]

    model_config = Settings.model_config | {"validate_default": True}

    @field_validator("personality_rules")
    @classmethod
    def _over_built_in_verdicts(cls, given: dict[str, Any]) -> dict[str, Any]:
        return {key: given.get(key, tuple(verdict)) for key, verdict in _BUILT_IN["personality_rules"].items()}

    @field_validator("emotion_rules")
    @classmethod
    def _over_built_in_shapes(cls, given: dict[str, EmotionRules]) -> dict[str, Any]:
        return {
            emotion: {pair: tuple(map(tuple, steps)) for pair, steps in rules.items()} | given.get(emotion, {})
            for emotion, rules in _BUILT_IN["emotion_rules"].items()
        }
