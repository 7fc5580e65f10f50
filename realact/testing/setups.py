"""Reads the settings of an expectations file, which say how an input is run and are also flags of `realact test`."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Any

from realact.base.errors import InputError, suggest
from realact.character.personality import NAMED_TYPES, Personality
from realact.engine.scenarios.registry import is_file, is_script, scenario_names
from realact.runtime.faults import Faults
from realact.testing.phrases import NUMBER, number, split_unquoted
from realact.testing.sentences import seconds

MAX_VARIATIONS = 100_000
MAX_SECONDS = 366 * 86400
KEYS = {
    **dict.fromkeys(("run", "input", "file", "recording", "video", "visitor", "sensor", "replay"), "run"),
    **dict.fromkeys(("drop", "dropout", "drop-out"), "drop"),
    "personalities": "personality",
    **{key: key for key in ("site", "scenario", "personality", "seed", "duration", "jitter", "noise")},
}
METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001}

Choices = Mapping[str, list[Any]]
"""For each key, the values to try. Every combination is a case."""


@dataclass(frozen=True)
class Setup:
    """The settings that one case runs with.

    `drop` is the share of the time that a sensor is out, and the seconds of each drop-out.
    """

    site: Path | None = None
    scenario: str | None = None
    personality: str | None = None
    seed: int | None = None
    duration: float | None = None
    drop: tuple[float, float | None] | None = None
    jitter: float | None = None
    noise: float | None = None

    @property
    def faults(self) -> Faults:
        share, stretch = self.drop or (None, None)
        table = {"drop": share, "drop_seconds": stretch, "jitter": self.jitter, "noise": self.noise, "seed": self.seed}
        return Faults.from_table({key: value for key, value in table.items() if value is not None}, "faults")

    def describe(self, keys: Choices) -> list[str]:
        told = {key: getattr(self, key) for key in self.__dataclass_fields__ if key in keys}
        told |= {key: f"{value:g}" for key, value in told.items() if isinstance(value, float)}
        if "drop" in told and self.drop:
            told["drop"] = f"{self.drop[0]:g}" + (f" for {self.drop[1]:g} s" if self.drop[1] else "")
        if "scenario" in told:
            told["scenario"] = Path(told["scenario"]).name
        if "site" in told:
            told["site"] = "/".join(told["site"].parts[-2:])
        return [str(value) if key == "personality" else f"{key} {value}" for key, value in told.items()]


def key_named(word: str) -> str | None:
    word = word.lower()
    return KEYS.get(word) or KEYS.get(word.removesuffix("s"))


def read_values(key: str, text: str, folder: Path) -> list[Any]:
    """Parse a setting's list of values. Paths are relative to `folder`. Raises ValueError with the remedy."""
    if key == "personality":
        traits = rf"{NUMBER}(?: *, *{NUMBER}){{4}}".replace("[.,]", "[.]")
        words = [each.replace(" ", "") for each in re.findall(rf"{traits}|[^\s,;\"'\[\]]+", text)]
        names = [name for word in words for name in (NAMED_TYPES if word.lower() == "all" else [word])]
        values: list[Any] = [_personality(name) for name in names if name.lower() not in ("and", "or")]
    else:
        # A comma between digits is a decimal sign, except among seeds.
        separator = r"[,;]| and " if key in ("run", "site", "scenario", "seed") else r";|,(?!\d)| and "
        is_one_file = key in ("run", "site") and len(text) < 250 and "\0" not in text and (folder / text).exists()
        items = [text] if is_one_file else [each.strip(" \t\"'") for each in split_unquoted(separator, text)]
        values = [value for item in filter(None, items) for value in _read(key, item, folder)]
    if not values:
        raise ValueError(f"{key} needs a value.")
    return list(dict.fromkeys(values))


def read_flags(flags: Mapping[str, Sequence[object] | None], folder: Path = Path()) -> Choices:
    """Parse settings from the command line or from Python, each given as a list of what a file's line could say."""
    choices = {}
    for key, texts in flags.items():
        try:
            if key not in Setup.__dataclass_fields__:
                raise ValueError(f"there is no such setting; {suggest(key, Setup.__dataclass_fields__)}")
            if texts:
                choices[key] = [value for text in texts for value in read_values(key, str(text), folder)]
        except ValueError as error:
            raise InputError(f"--{key}: {error}") from error
    return choices


def setups(choices: Choices) -> Iterator[Setup]:
    keys = [key for key in choices if key != "run"]
    if math.prod(len(choices[key]) for key in keys) > MAX_VARIATIONS:
        raise InputError(f"the lists make more than the limit of {MAX_VARIATIONS:,} cases; shorten one.")
    for values in product(*(choices[key] for key in keys)):
        yield Setup(**dict(zip(keys, values, strict=True)))


def _personality(word: str) -> str:
    Personality.parse(word[:100])
    return next((name for name in NAMED_TYPES if name.lower() == word.lower()), word)


def _read(key: str, item: str, folder: Path) -> list[Any]:
    plain = item.lower()
    if "\0" in item:
        raise ValueError(f"{key} holds a control character; type it again.")
    match key:
        case "run":
            return [item.replace("\\", "/")]
        case "site":
            return [folder / item.replace("\\", "/")]
        case "scenario" if is_file(plain) or is_script(plain):
            return [str(folder / item.replace("\\", "/"))]
        case "scenario" if plain not in scenario_names():
            raise ValueError(f"'{item:.60}' is no scenario; {suggest(item[:60], scenario_names())}")
        case "scenario":
            return [plain]
        case "seed":
            found = re.fullmatch(r"([0-9]{1,18})(?: ?(?:\.\.|-|to) ?([0-9]{1,18}))?", plain)
            if not found or not 0 <= int(found[2] or found[1]) - int(found[1]) < MAX_VARIATIONS:
                raise ValueError(
                    f"'{item:.60}' is no seed; write a whole number, or up to {MAX_VARIATIONS:,} as in 1..20."
                )
            return list(range(int(found[1]), int(found[2] or found[1]) + 1))
        case "duration":
            if not 0 < (length := seconds(plain, "s")) <= MAX_SECONDS:
                raise ValueError("a duration must be above 0 and at most a year.")
            return [length]
    value = _fault(key, plain)
    try:
        _ = Setup(**{key: value}).faults
    except InputError as error:
        raise ValueError(str(error).removeprefix("faults: ")) from error
    return [value]


def _fault(key: str, text: str) -> Any:
    if key == "jitter":
        return seconds(text, "s")
    if key == "noise" and (found := re.fullmatch(rf"({NUMBER}) ?(m|cm|mm)?", text)):
        return round(number(found[1]) * METRES[found[2] or "m"], 9)
    if key == "drop" and (found := re.fullmatch(rf"({NUMBER}) ?(%?)(?: for (.+))?", text)):
        return number(found[1]) / (100 if found[2] else 1), seconds(found[3]) if found[3] else None
    example = "1 cm" if key == "noise" else "10%, or 10% for 2 s"
    raise ValueError(f"'{text:.60}' is no amount of {key}; write it like {example}.")
