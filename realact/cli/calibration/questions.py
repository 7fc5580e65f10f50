"""Reads lengths from a flag, or else asks for them at the keyboard."""

import re
import sys

import typer

from realact.base.errors import InputError
from realact.realizers.stage_settings import Screen

METRES = {"": 1.0, "m": 1.0, "cm": 0.01, "mm": 0.001}
EYE_HEIGHTS = 0.5, 2.2
SCREEN_QUESTIONS = {
    "width": ("Width of the picture", 0.1, 30.0),
    "height": ("Height of the picture", 0.1, 30.0),
    "bottom": ("From the floor to its lower edge", 0.0, 20.0),
}


def metres(text: str, what: str, least: float, most: float) -> float:
    """Parse a length as people type it, such as 1.65, 1,65, 1.65 m or 165 cm, and return metres."""
    typed = re.fullmatch(r"\s*(\d*[.,]?\d+)\s*([cm]?m|)\s*", text.lower())
    length = round(float(typed[1].replace(",", ".")) * METRES[typed[2]], 3) if typed else None
    if length is None or not least <= length <= most:
        raise InputError(f"{what}: '{text:.30}' is not between {least:g} and {most:g} m; write it as 1.5 or 150 cm.")
    return length


def ask_eye_height(flag: str | None) -> float:
    if flag is not None:
        return metres(flag, "--eye-height", *EYE_HEIGHTS)
    while (height := _ask("From the floor to your eyes (about 12 cm less than your height)", *EYE_HEIGHTS)) is None:
        pass
    return height


def ask_screen(flag: str | None, known: Screen | None) -> dict[str, float]:
    """Return the keys for [stage.screen], from the flag or by asking. An empty result leaves the table as it is."""
    if flag is not None:
        return {} if flag.lower() == "keep" else _screen_from(flag)
    kept = f"{known.width:g} x {known.height:g} m, {known.bottom:g} m up" if known else "the character fitted to it"
    print(f"Measure the screen's picture, in metres, to show the character life-size. Enter alone keeps {kept}.")
    sizes: dict[str, float] = {}
    for key, question in SCREEN_QUESTIONS.items():
        while (size := _ask(*question)) is None:
            if not sizes:
                return {}
        sizes[key] = size
    return sizes


def _screen_from(flag: str) -> dict[str, float]:
    parts = re.split(r"[x+]", flag.lower())
    if len(parts) != len(SCREEN_QUESTIONS):
        raise InputError(f"--screen: '{flag:.40}' is not WIDTHxHEIGHT+BOTTOM; write it as 1.05x1.87+0.1.")
    return {
        key: metres(part, f"--screen, {key}", least, most)
        for part, (key, (_, least, most)) in zip(parts, SCREEN_QUESTIONS.items(), strict=True)
    }


def _ask(question: str, least: float, most: float) -> float | None:
    while (answer := typer.prompt(question, default="", show_default=False)).strip():
        try:
            return metres(answer, "No", least, most)
        except InputError as error:
            print(error, file=sys.stderr)
    return None
