"""Queries the X server through xset and xprop. Without X11 or those programs, every answer is negative."""

import os
import re
import subprocess
import sys

ANSWER_SECONDS = 5.0


def is_present() -> bool:
    return sys.platform == "linux" and bool(os.environ.get("DISPLAY"))


def reset_screen_saver() -> bool:
    """Reset the screen saver's timer, and return whether that worked.

    It counts as input, and so also wakes a screen that is off. Under Wayland it reaches no real screen.
    """
    return _ask("xset", "s", "reset") is not None and not os.environ.get("WAYLAND_DISPLAY")


class NamedWindow:
    """An X11 window, found by its class. On X11, Chromium does not know when its full-screen window is minimised."""

    def __init__(self, name: str) -> None:
        self._name = name
        self._id: str | None = None

    def is_minimised(self) -> bool:
        if self._id is None:
            windows = re.findall(r"0x\w+", _ask("xprop", "-root", "_NET_CLIENT_LIST") or "")
            ours = (each for each in windows if self._name in (_ask("xprop", "-id", each, "WM_CLASS") or ""))
            self._id = next(ours, "")
        return bool(self._id) and "Iconic" in (_ask("xprop", "-id", self._id, "WM_STATE") or "")


def _ask(*command: str) -> str | None:
    if not is_present():
        return None
    try:
        done = subprocess.run(command, capture_output=True, timeout=ANSWER_SECONDS, check=True)
    except (OSError, subprocess.SubprocessError):
        return None
    return done.stdout.decode(errors="replace")
