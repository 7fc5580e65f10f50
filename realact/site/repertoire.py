"""Checks the names in a site's repertoire and lines, to refuse at the start what would never be chosen."""

from collections.abc import Collection, Iterable

from realact.base.errors import InputError, suggest
from realact.bml.vocabulary import HEAD_WORDS
from realact.character.repertoire import Entry, Repertoire
from realact.engine.behaviours.face import SIGNALS
from realact.engine.scenarios.registry import BUILT_IN, ScenarioClass
from realact.engine.scenarios.responses import built_in
from realact.engine.scenarios.settings import installed
from realact.engine.scenarios.steps import GLANCES
from realact.messages.style import Catalogue

COUNT_WORDS = 4


def check_repertoire(own: Repertoire, scenario: ScenarioClass, catalogue: Catalogue, source: str) -> None:
    """Raise InputError for the first unknown name. A scenario of one's own may have any occasions and circumstances."""
    if not (own.repertoire or own.lines):
        return
    scenarios = list(installed(BUILT_IN))
    ours = built_in(tuple(file for each in scenarios for file in getattr(each, "REPERTOIRE", ())))
    tables = [*(each.values() for each in ours.repertoire.values()), *ours.lines["en"].values()]
    circumstances = sorted({entry.when for entries in tables for entry in entries if entry.when})

    def require(place: str, kind: str, names: Iterable[str], known: Collection[str]) -> None:
        for name in names:
            if name and name not in known:
                raise InputError(
                    f"{source}: character.{place}: there is no {kind} '{name:.60}'; {suggest(name, known)}"
                )

    def require_occasion(place: str, occasion: str, known: Collection[str], entries: Iterable[Entry]) -> None:
        if scenario in scenarios:
            require(place, "occasion", [occasion], known)
            require(place, "circumstance", [entry.when for entry in entries], circumstances)

    for occasion, responses in own.repertoire.items():
        require_occasion(f"repertoire.{occasion}", occasion, ours.repertoire, responses.values())
        for name, response in responses.items():
            place = f"repertoire.{occasion}.{name}"
            require(place, "gesture", response.gesture, catalogue)
            require(place, "face", [response.face], SIGNALS)
            require(place, "head movement", [response.head], HEAD_WORDS)
            require(place, "look", [response.look], GLANCES)
            if occasion in ours.repertoire and not response.has_action:
                require(place, "built-in response", [name], ours.repertoire[occasion])
    for language, occasions in own.lines.items():
        for occasion, lines in occasions.items():
            place = f"lines.{language}.{occasion}"
            require_occasion(place, occasion, ours.lines["en"], lines)
            if occasion == "countdown" and len(lines) not in (0, COUNT_WORDS):
                raise InputError(f"{source}: character.{place}: give {COUNT_WORDS} words, one for each beat, or none.")
