"""`realact character`."""

import json
from typing import Annotated

from typer import Argument, Option

from realact.base.errors import InputError
from realact.cli.options import PERSONALITIES


def character(
    who: Annotated[str, Argument(metavar="P", help=f"A site's file, or {PERSONALITIES}.")],
    emotions: Annotated[
        list[str] | None,
        Option("--emotion", metavar="NAME=0..1", help="happy, sad, angry, fear, disgust or surprise. Repeatable."),
    ] = None,
) -> None:
    """Print what a personality comes to, as JSON: its Effort, reflex, role, warmth, Shape, expressivity and Style.

    Example: realact character 1,-0.8,1,1,-1 --emotion happy=1
    """
    from dataclasses import asdict
    from pathlib import Path

    from realact.character.affect import Affect, basic_emotion
    from realact.character.effort import shifted
    from realact.character.personality import TRAITS
    from realact.character.reflex_tree import reaction_of
    from realact.character.style import Manner
    from realact.site.loading import load_site

    config = (load_site(Path(who)) if who.lower().endswith(".toml") else load_site(personality=who)).config
    try:
        affect = Affect.of({basic_emotion(name): level for name, level in map(_name_and_level, emotions or ())})
    except ValueError as error:
        raise InputError(f"--emotion: {error}") from error
    personality = config.character.personality
    manner = Manner(personality, config.fuzzy, config.character.expressivity)
    report = {
        "personality": dict(zip(TRAITS, personality.ocean, strict=True)),
        "effort": [_tidy(each) for each in shifted(manner.effort, affect)],
        "reaction": reaction_of(personality, config.character.reflex_tree),
        "role": manner.part.role_label,
        "role_value": _tidy(manner.part.role),
        "warmth": manner.part.warmth_label,
        "warmth_value": _tidy(manner.part.warmth),
        "shape": [_tidy(each) for each in manner.shape(affect)],
        "expressivity": {name: _tidy(value) for name, value in manner.habits.expressivity._asdict().items()},
        "style": {name: _tidy(value) for name, value in asdict(manner.style(affect)).items()},
    }
    print(json.dumps(report))


def _name_and_level(written: str) -> tuple[str, float]:
    name, _, number = written.partition("=")
    try:
        level = float(number or 1)
    except ValueError:
        level = -1.0
    if not 0 <= level <= 1:
        raise ValueError(f"'{written}' needs a level from 0 to 1, as in {name}=0.5.")
    return name, level


def _tidy(value: float) -> float:
    return round(value, 4) + 0
