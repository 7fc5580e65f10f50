"""The last step of calibration, which runs the character on the stage and asks whether it looks at the user."""

import typer

from realact.app.calibration import CalibrationSaver, attentive_character
from realact.base.errors import RunError

NUDGE_METRES = 0.1
# It looks where it believes you are, and that belief moves with the sensor.
NUDGES = {"left": ("offset", 1), "right": ("offset", -1), "above": ("height", -1), "below": ("height", 1)}
ANSWERS = ("yes", "no", *NUDGES)
QUESTION = "Is it looking at you? Answer yes, no, or where it looks: left, right (your own), above, below"


def check_gaze(
    saver: CalibrationSaver, keys: dict[str, float], distance: float, *, port: int | None, browser: bool
) -> None:
    while True:
        with attentive_character(saver, port, browser) as watcher:
            print(
                f"\nStand here: between the marks, {distance:g} m from the screen. Then step to each side. "
                "Its body should follow you, and its eyes come back to yours between glances."
            )
            answer = _ask()
        if watcher.head:
            across, up, out = watcher.head
            print(f"It last saw your head {out:.2f} m out, {across:+.2f} m to your right and {up:.2f} m up.")
        if answer == "yes":
            return
        if answer == "no":
            raise RunError("check the marks and the screen's size with the tape measure, and calibrate again.")
        key, sign = NUDGES[answer]
        keys[key] = round(keys[key] + sign * NUDGE_METRES, 2)
        saver.save({key: keys[key]})
        browser = False  # The page that is open comes back by itself.


def _ask() -> str:
    while True:
        typed = typer.prompt(QUESTION).strip().lower()
        if answer := next((each for each in ANSWERS if typed and each.startswith(typed)), None):
            return answer
