"""Errors that say whose fault they are. The command line prints their message and no traceback."""

from collections.abc import Iterable
from difflib import get_close_matches


class RunError(Exception):
    """An error that stops the run, such as a missing device or program, a taken port or a full disk. Exit status 1."""


class InputError(Exception):
    """An error in what the user gave. The message has the file, the place and the remedy. Exit status 2."""


def suggest(word: str, choices: Iterable[str]) -> str:
    """Return the end of an error message for an unknown `word`: the nearest of `choices`, or all of them."""
    by_folded = {choice.casefold(): choice for choice in choices}
    nearest = get_close_matches(word[:200].casefold(), by_folded, n=1)
    if nearest:
        return f"did you mean '{by_folded[nearest[0]]}'?"
    return f"choose from {', '.join(choice[:60] for choice in by_folded.values())}."
