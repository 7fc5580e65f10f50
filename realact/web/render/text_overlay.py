"""Writes the score, the prompt and the captions onto a picture."""

import re
import textwrap
from bisect import bisect_right
from dataclasses import asdict
from typing import Literal

import cv2

from realact.engine.scenarios.rps.outputs import GameDisplay
from realact.messages.outputs import Display
from realact.web.render.renderer import Image
from realact.web.render.shots import Shot

Texts = dict[str, str]

_FONT = cv2.FontFace("sans")
_WHITE = (255, 255, 255)
_WEIGHT = 500
_SMALLEST_SIZE = 11
_MOST_LINES = 4


def letter(picture: Image, shot: Shot, texts: Texts) -> None:
    size = max(_SMALLEST_SIZE, min(picture.shape[:2]) // 24)
    above, below = words(shot, texts)
    write(picture, above, "top", size)
    write(picture, below, "bottom", size)


def words(shot: Shot, texts: Texts) -> tuple[list[str], list[str]]:
    """Return the paragraphs for the top of the picture, and those for the bottom. A spoken question is there once."""
    display = shot.display or Display()
    below = display.text, _hands(display, texts), _prompt(display, shot.t, texts), *shot.caption.splitlines()
    return _score(display, texts), list(dict.fromkeys(filter(None, below)))


def write(picture: Image, paragraphs: list[str], edge: Literal["top", "bottom"], size: int) -> None:
    """Draw centred lines of `size` pixels, each on a dark band so that it is legible against any shirt."""
    height, width = picture.shape[:2]
    lines = [line for paragraph in paragraphs for line in _wrapped(paragraph, width - size, size)][-_MOST_LINES:]
    pitch, margin = round(1.45 * size), size // 2
    top = margin if edge == "top" else height - margin - pitch * len(lines)
    for line in lines:
        left = (width - _width(line, size)) // 2
        picture[max(top, 0) : top + pitch, max(left - margin, 0) : width - left + margin] //= 3
        cv2.putText(picture, line, (left, top + round(1.07 * size)), _WHITE, _FONT, size, _WEIGHT)
        top += pitch


def _wrapped(paragraph: str, width: int, size: int) -> list[str]:
    letters = max(len(paragraph) * width // max(_width(paragraph, size), 1), 1)
    # That is right for letters of average width, but one line may have got the wide ones.
    while letters > 1 and any(_width(line, size) > width for line in textwrap.wrap(paragraph, letters)):
        letters -= 1
    return textwrap.wrap(paragraph, letters)


def _width(text: str, size: int) -> int:
    return int(cv2.getTextSize((0, 0), text, (0, 0), _FONT, size, _WEIGHT)[2])


def _score(display: Display, texts: Texts) -> list[str]:
    if not display.rounds:
        return []
    own = f" : {display.character_score}  {texts['character']}" if texts["character"] else ""
    return [f"{texts['visitor']}  {display.visitor_score}{own}", _filled(texts["round"], display)]


def _filled(text: str, display: Display) -> str:
    """Put the display's values in place of the names in braces, as the stage page does."""
    values = {name: "" if value is None else str(value) for name, value in asdict(display).items()}
    return re.sub(r"\{(\w+)\}", lambda found: values.get(found[1], found[0]), text)


def _hands(display: Display, texts: Texts) -> str:
    if not isinstance(display, GameDisplay):
        return ""
    hands = (texts["visitor"], display.visitor_hand), (texts["character"], display.character_hand)
    return "   ".join(f"{who}: {texts[hand]}" for who, hand in hands if hand)


def _prompt(display: Display, now: float, texts: Texts) -> str:
    if display.prompt != "countdown" or not isinstance(display, GameDisplay):
        return _filled(texts.get(display.prompt or "", ""), display)
    called = (texts["ready"], texts["rock"], texts["paper"], texts["scissors"], texts["shoot"])
    return called[bisect_right(display.beats, now)]
