"""Catches misspelt names, which would make `never a WAEV block` pass for ever."""

from collections.abc import Iterable, Sequence

from realact.base.errors import InputError, suggest
from realact.bml.elements import READERS
from realact.bml.vocabulary import FACES, HEAD_WORDS, POSTURE_WORDS
from realact.engine.behaviours.face import SIGNALS
from realact.engine.scenarios.rps.game import RockPaperScissors
from realact.site.loading import Site
from realact.testing.events import NAMED_BY, FieldCondition, Name, TraceEvent
from realact.testing.phrases import CUES
from realact.testing.rules import Rule

SOURCES = {
    "": "wave greet coping operator",
    "distance": "back forward home",
    "face": " ".join(("emotion", "twitch", *SIGNALS)),
    "game": "applause countdown over throw unseen wind_up",
    "gaze": "avert blink bystander follow game greet mutual return score smile startle visitor_hand wave withdraw",
    "idle": "lean posture_shift self_adaptor twitch",
    "reflex": "aftermath avoid intercept protect",
}
OTHER_BEHAVIOURS = "blink", "smile", "upright", "lean_forward", "lean_back"


class Vocabulary:
    """Checks the names that rules use. A name is valid if the site knows it, or if it occurs in the run."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._unseen = {name: rule.line for rule in reversed(rules) for name in rule.names}

    def see(self, event: TraceEvent) -> None:
        for name in [each for each in self._unseen if NAMED_BY[each.kind][0] == event.type]:
            if FieldCondition(NAMED_BY[name.kind][1], "under", name.word).holds(event):
                del self._unseen[name]

    def check(self, site: Site, source: str) -> None:
        for name, line in self._unseen.items():
            known = [word.lower() for word in _known(name, site)]
            if name.word not in known:
                raise InputError(
                    f"{source}, line {line}: '{name.word:.60}' is no {name.kind} of this site or this run; "
                    f'{suggest(name.word[:60], known)} If you mean it, put it in "quotes".'
                )


def _known(name: Name, site: Site) -> Iterable[str]:
    match name.kind:
        case "cue":
            return [*CUES.values(), *site.config.emotion.triggers]
        case "phase":
            return {**RockPaperScissors.PHASES, **(site.own_scenario.PHASES if site.own_scenario else {})}
        case "behaviour":
            return [*site.catalogue, *HEAD_WORDS, *POSTURE_WORDS, *FACES, *READERS, *OTHER_BEHAVIOURS]
    named = [f"{family}.{each}".lstrip(".") for family, members in SOURCES.items() for each in members.split()]
    return [*named, *filter(None, SOURCES)]
