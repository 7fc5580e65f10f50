"""Catches misspelt names, which would make `never a WAEV block` pass for ever."""

from collections.abc import Iterable, Sequence
from dataclasses import fields

from realact.base.errors import InputError, suggest
from realact.bml.elements import READERS
from realact.bml.vocabulary import FACES, HEAD_WORDS, POSTURE_WORDS
from realact.engine.behaviours.face import SIGNALS
from realact.engine.scenarios.registry import BUILT_IN
from realact.engine.scenarios.settings import installed
from realact.messages.outputs import Result
from realact.site.loading import Site
from realact.testing.events import NAMED_BY, FieldCondition, Name, TraceEvent
from realact.testing.phrases import CUES
from realact.testing.rules import Rule

SOURCES = {
    "": "wave greet coping operator question",
    "distance": "back forward home",
    "face": " ".join(("emotion", "twitch", *SIGNALS)),
    "game": "countdown draw loss over play_again throw throw_end unseen win wind_up",
    "gaze": "avert blink bystander follow game greet look mutual return score smile startle visitor_hand wave withdraw",
    "idle": "lean posture_shift self_adaptor twitch",
    "mirror": "nod tilt_left tilt_right tilt_level lean_forward lean_back lean_upright",
    "reflex": "aftermath avoid intercept protect",
    "script": "face gesture head look speech walk",
    "speech": "brows gaze gesture head",
}
OTHER_BEHAVIOURS = "blink", "smile", "upright", "lean_forward", "lean_back"


class Vocabulary:
    """Checks the names that rules use. A name is valid if the site knows it, or if it occurs in the run."""

    def __init__(self, rules: Sequence[Rule]) -> None:
        self._unseen = {name: rule.line for rule in reversed(rules) for name in rule.names}

    def see(self, event: TraceEvent) -> None:
        for name in [each for each in self._unseen if NAMED_BY[each.kind][0] == event.type]:
            field = NAMED_BY[name.kind][1]
            if FieldCondition(field, "under", name.word).holds(event) if field else name.word in event.fields:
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
    # One file's expectations may be run under several scenarios.
    scenarios = [*installed([*BUILT_IN, site.config.scenario]), site.scenario]
    match name.kind:
        case "cue":
            own = [*site.config.emotion.triggers, *(site.config.script.cues if site.config.script else ())]
            return [*CUES.values(), *own, *(cue for each in scenarios for cue in each.BUTTONS)]
        case "phase":
            return {phase: None for each in scenarios for phase in each.PHASES}
        case "prompt":
            return {"countdown": None} | {key: None for each in scenarios for key in each.TEXTS}
        case "value":
            return [field.name for field in fields(site.scenario.RESULT or Result)]
        case "behaviour":
            return [*site.catalogue, *HEAD_WORDS, *POSTURE_WORDS, *FACES, *READERS, *OTHER_BEHAVIOURS]
    named = [f"{family}.{each}".lstrip(".") for family, members in SOURCES.items() for each in members.split()]
    return [*named, *filter(None, SOURCES)]
