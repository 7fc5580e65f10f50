"""Reads an author's notes on a character, in the cast list or in square brackets. They override inference."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import TypeVar

from realact.base.errors import suggest
from realact.character.affect import BasicEmotion, basic_emotion
from realact.character.fuzzy_settings import ROLES, WARMTHS, Role, Warmth
from realact.character.personality import NAMED_TYPES, TRAITS, Personality
from realact.character.reflex_tree import REACTIONS
from realact.messages.reflex import Reaction
from realact.realizers.stage_settings import AVATAR_SUFFIXES
from realact.story.clauses import DIRECTIONS

COLOURS = {
    "teal": "#28808c",
    "orange": "#d9822b",
    "purple": "#7d55a8",
    "white": "#dcdcd6",
    "red": "#b83a3a",
    "blue": "#3f6fc4",
    "yellow": "#d9bd3f",
    "green": "#4c9444",
    "pink": "#de8fb0",
    "grey": "#7c8088",
    "brown": "#7a5234",
    "black": "#24262b",
}
HIGH = 0.8
"""The trait that H, or the word high, stands for."""
STATED_LEVEL = 0.7
FARTHEST_METRES = 10.0

_NUMBER = r"[-+]?(?:\d{1,9}(?:\.\d*)?|\.\d+)"
_POINT = re.compile(rf"(?:at )?({_NUMBER})[ ,]+({_NUMBER})")
_ITEM = re.compile(r"(?:[^,;()]|(?<=\d),(?= ?[-+.]?\d))+")
_SETTING = re.compile(r"([a-z]+)(?: ?[=:] ?| |$)(.*)")
_Choice = TypeVar("_Choice", bound=str)
_SPELLINGS = {"extroversion": "extraversion", "color": "colour", "gray": "grey", "reflex": "reaction"}


@dataclass(slots=True)
class Notes:
    """The settings that an author has given for one character."""

    traits: dict[str, float] = field(default_factory=dict)
    role: Role | None = None
    warmth: Warmth | None = None
    reaction: Reaction | None = None
    colour: str = ""
    avatar: str = ""
    place: str = ""

    def take(self, item: str, folder: Path) -> bool:
        """Apply one item of a note, and return whether it set anything.

        Raise ValueError if it names a setting but has no valid value for it.
        """
        if item.lower().endswith(AVATAR_SUFFIXES):
            self.avatar = str(folder / re.sub(r"(?i)^avatar[ =:]+", "", item).replace("\\", "/"))
            return True
        plain = " ".join(_SPELLINGS.get(word, word) for word in item.lower().split())
        key, value = found.groups() if (found := _SETTING.fullmatch(plain)) else ("", "")
        if key == "personality" or _is_a_personality(plain):
            self.traits |= zip(TRAITS, _personality(value if key == "personality" else plain).ocean, strict=True)
        elif key in TRAITS or (key in ("high", "low") and value in TRAITS):
            trait, level = (key, value) if key in TRAITS else (value, key)
            self.traits[trait] = {"high": HIGH, "low": -HIGH}.get(level) or _number(trait, level, -1)
        elif key == "role" or plain.removeprefix("the ") in set(ROLES) - {"neutral"}:
            self.role = _among("role", (value if key == "role" else plain).removeprefix("the "), ROLES)
        elif key == "warmth":
            self.warmth = _among("warmth", value, WARMTHS)
        elif key == "reaction" or plain.removesuffix("s") in REACTIONS:
            self.reaction = _among("reaction", (value or key).removesuffix("s"), REACTIONS)
        elif key == "colour" or (value if key == "in" else plain) in COLOURS:
            self.colour = COLOURS[_among("colour", value or key, (*COLOURS,))]
        elif place := "offstage" if re.fullmatch("off[ -]?stage", plain) else read_place(plain):
            self.place = place
        else:
            return False
        return True


def items_of(text: str) -> list[str]:
    """Split a note into its items. The comma in a list of numbers separates no items."""
    return [item for each in _ITEM.findall(text.replace("\u2212", "-")) if (item := each.strip(" ").rstrip("."))]


def read_place(text: str) -> str:
    """Read directions such as 'back left', or 'x z' in metres.

    Return an empty string if the text is neither. Raise ValueError if the point is too far away.
    """
    if point := _POINT.fullmatch(text):
        if max(abs(float(each)) for each in point.groups()) > FARTHEST_METRES:
            raise ValueError(f"'{text}' is off the stage; keep x and z within {FARTHEST_METRES:g} m.")
        return " ".join(point.groups())
    words = [word for word in text.lower().split() if word not in ("on", "at", "in", "to", "the", "stage")]
    return " ".join(DIRECTIONS[word] for word in words) if all(word in DIRECTIONS for word in words) else ""


def read_feeling(item: str) -> tuple[BasicEmotion | None, float] | None:
    """Read an emotion and its level from 'angry 0.8', 'angry' or 'calm'.

    Raise ValueError if a level follows something that is no emotion.
    """
    name, level = found.groups() if (found := _SETTING.fullmatch(item.lower().removeprefix("feels "))) else ("", "")
    if name in ("calm", "neutral") and not level:
        return None, 0.0
    try:
        emotion = basic_emotion(name)
    except ValueError:
        if re.fullmatch(_NUMBER, level) and name not in (*TRAITS, *_SPELLINGS):
            raise
        return None
    return emotion, _number(name, level, 0) if level else STATED_LEVEL


def _is_a_personality(text: str) -> bool:
    is_named = text in map(str.lower, NAMED_TYPES)
    return is_named or bool(re.fullmatch(rf"[hl]{{5}}|{_NUMBER}(?:[ ,]+{_NUMBER}){{2,}}", text))


def _personality(text: str) -> Personality:
    if re.fullmatch("[hl]{5}", text):
        return Personality(*(HIGH if letter == "h" else -HIGH for letter in text))
    return Personality.parse(re.sub("[ ,]+", ",", text))


def _number(what: str, text: str, least: float) -> float:
    number = text.replace(",", ".")
    if not re.fullmatch(_NUMBER, number) or not least <= float(number) <= 1:
        raise ValueError(f"{what} needs a number from {least:g} to 1, as in '{what} 0.5', not '{text:.40}'.")
    return float(number)


def _among(what: str, word: str, choices: tuple[_Choice, ...]) -> _Choice:
    if word not in choices:
        raise ValueError(f"'{word:.40}' is not a {what}; {suggest(word, choices)}")
    return choices[choices.index(word)]
