"""The schema of a script, and the checks that need nothing but the script."""

import operator
import re
from collections.abc import Callable, Collection, Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any, NamedTuple, Self

from pydantic import (
    AfterValidator,
    Field,
    SerializerFunctionWrapHandler,
    field_validator,
    model_serializer,
    model_validator,
)

from realact.base.errors import suggest
from realact.base.settings import Settings, fold_key
from realact.character.repertoire import Several
from realact.engine.scenarios.asking import complete_choices
from realact.engine.scenarios.encounter import Encounter
from realact.engine.scenarios.rps.game import GAME_PHASES
from realact.engine.scenarios.step_player import PLACEHOLDER, Step, Wordings
from realact.messages.sensing import ANSWER_CUES, SPEECH_CUES

MAX_PHASES = 300
USUAL_TIMEOUT_SECONDS = 10.0
SCORE = "score"
GAME_COUNTS = ("rounds_won", "rounds_lost")
CUES = ("wave", "smile", "throw", "too_close", "startle", "handover", *ANSWER_CUES, *SPEECH_CUES)
COMPARISONS: dict[str, Callable[[int, int], bool]] = {
    ">=": operator.ge,
    "<=": operator.le,
    "==": operator.eq,
    "!=": operator.ne,
    "=": operator.eq,
    ">": operator.gt,
    "<": operator.lt,
}
_CONDITION = re.compile(rf"\s*(\w+)\s*({'|'.join(COMPARISONS)})\s*(-?[0-9]{{1,9}}|[^\W\d]\w*)\s*")


def _name(written: str) -> str:
    if not re.fullmatch(r"\w{1,64}", name := fold_key(written).replace(" ", "_")):
        raise ValueError(f"'{written:.60}' is no name; use up to 64 letters, digits and underscores.")
    return name


def _condition(written: str) -> str:
    if not (found := _CONDITION.fullmatch(written.lower())):
        raise ValueError(f"'{written:.60}' is no comparison; write one such as \"score >= 2\".")
    return " ".join(found.groups())


Name = Annotated[str, AfterValidator(_name)]


def holds(condition: str, counts: Mapping[str, int]) -> bool:
    """Return whether a comparison such as "score >= 2" is true. Its right side is a number or another count."""
    count, sign, other = condition.split()
    return COMPARISONS[sign](counts.get(count, 0), counts.get(other, 0) if other.isidentifier() else int(other))


class WayOut(NamedTuple):
    """One way out of a phase: the `key` that it is written under, its trigger, a label for people, and its goal."""

    key: str
    trigger: str
    label: str
    phase: str


class PhaseStep(Step):
    """A step of a phase. With `play`, it is a game of rock-paper-scissors, and nothing else."""

    play: bool = False

    @model_validator(mode="before")
    @classmethod
    def _is_a_table(cls, written: Any) -> Any:
        if isinstance(written, str):
            raise ValueError('a step is a table, such as { say = "Hello!" }.')
        return written

    @model_validator(mode="after")
    def _plays_alone(self) -> Self:
        if self.play and len(self.model_dump()) > 1:
            raise ValueError("the game takes a step of its own: { play = true }.")
        return self


class ScriptPhase(Settings):
    """A phase's steps, and its ways out.

    `ask` and `on` lead from an answer or a cue to a phase, at any moment. `right` is the answer that scores.
    `timeout` seconds after the steps, the first of `when` that holds is taken, then `chance`, then `next` or
    `otherwise`.
    """

    do: Several[PhaseStep] = ()
    ask: dict[Name, Name] = Field(default={})
    right: Name | None = None
    on: dict[Name, Name] = Field(default={})
    timeout: float | None = Field(None, ge=0, le=86400)
    when: dict[Annotated[str, AfterValidator(_condition)], Name] = Field(default={}, max_length=100)
    chance: dict[Name, Annotated[float, Field(gt=0, le=1)]] = Field(default={})
    next: Name | None = None
    otherwise: Name | None = None

    @property
    def fallback(self) -> str | None:
        return self.next or self.otherwise

    @property
    def patience(self) -> float:
        """The seconds from the end of the steps until the phase moves on by itself, if it does."""
        return (USUAL_TIMEOUT_SECONDS if self.ask or self.on else 0.0) if self.timeout is None else self.timeout

    @property
    def moves_on(self) -> bool:
        return bool(self.fallback or self.when or self.chance)

    def ways_out(self) -> list[WayOut]:
        """Return the ways out, in the order in which they are tried."""
        ways = [WayOut(f"ask.{name}", f"answer_{name}", name, goal) for name, goal in self.ask.items()]
        ways += [WayOut(f"on.{cue}", f"on_{cue}", cue, goal) for cue, goal in self.on.items()]
        ways += [WayOut(f'when."{test}"', go_to(goal), test, goal) for test, goal in self.when.items()]
        ways += [WayOut(f"chance.{goal}", go_to(goal), f"{share:.0%}", goal) for goal, share in self.chance.items()]
        if goal := self.fallback:
            label = f"after {self.patience:g} s" if self.patience else "otherwise" if ways else "next"
            ways.append(WayOut("next" if self.next else "otherwise", go_to(goal), label, goal))
        return ways

    @classmethod
    def _remedy_for(cls, unknown_key: str) -> str:
        if unknown_key in PhaseStep.model_fields:
            return f"it belongs in a step, as in do = [{{ {unknown_key} = ... }}]."
        return super()._remedy_for(unknown_key)

    @field_validator("ask", "on", mode="before")
    @classmethod
    def _leads_to_phases(cls, written: Any) -> Any:
        if not isinstance(written, dict):
            raise ValueError('say which phase each leads to, as in { yes = "tour" } or { wave = "tour" }.')
        return written

    @model_validator(mode="after")
    def _has_sound_ways_out(self) -> Self:
        total = round(sum(self.chance.values()), 6)
        if self.next and self.otherwise:
            raise ValueError("next and otherwise mean the same; keep one.")
        if total > 1:
            raise ValueError(f"the chances add up to {total:g}; they can be at most 1.")
        if not self.fallback and total < 1 and (self.moves_on or self.timeout is not None):
            raise ValueError('say where it goes if nothing else holds, as in otherwise = "goodbye".')
        if self.on.keys() & {"arrive", "leave"}:
            raise ValueError("on: arrive and leave begin and end the whole script, so they lead to no phase.")
        if self.right and self.right not in self.ask:
            remedy = suggest(self.right, self.ask) if self.ask else "add ask."
            raise ValueError(f"right: '{self.right}' is none of this phase's answers; {remedy}")
        if (self.ask or self.on) and any(step.play for step in self.do):
            raise ValueError("a phase that plays the game takes no ask or on; put them in the next phase.")
        complete_choices(self.ask)
        return self

    @model_serializer(mode="wrap")
    def _without_defaults(self, dump: SerializerFunctionWrapHandler) -> dict[str, Any]:
        return {key: value for key, value in dump(self).items() if value or value == 0}


class ScriptSettings(Settings):
    """A whole script. A site's config holds it as its [script] table, so that a recording needs no other file.

    `answers` has the wordings of each answer, and the first is on its button. `cues` are the site's own.
    `file` is where it was read from, and `blocks` are the BML files that were read into its steps.
    """

    start: Name
    phases: dict[Name, ScriptPhase] = Field(min_length=1, max_length=MAX_PHASES)
    answers: dict[Name, Wordings] = Field(default={})
    cues: Several[Name] = ()
    file: Path = Path()
    blocks: tuple[Path, ...] = Field((), exclude=True)

    @property
    def plays(self) -> bool:
        return any(step.play for _, step in self.steps())

    @property
    def counts(self) -> list[str]:
        """The names of the counts, which are 0 when a visit begins."""
        changed = [name for _, step in self.steps() for name in (*step.add, *step.set)]
        return list(dict.fromkeys([SCORE, *(GAME_COUNTS if self.plays else ()), *changed]))

    def steps(self) -> Iterator[tuple[str, PhaseStep]]:
        """Yield each step, with its place in the file."""
        for name, phase in self.phases.items():
            yield from ((f"phases.{name}.do[{number}]", step) for number, step in enumerate(phase.do, 1))

    def texts(self) -> Iterator[tuple[str, Wordings]]:
        """Yield all that is said or shown, with its place in the file."""
        for place, step in self.steps():
            yield from ((f"{place}.{key}", getattr(step, key)) for key in ("say", "show") if getattr(step, key))
        yield from ((f"answers.{name}", wordings) for name, wordings in self.answers.items())

    def reachable(self) -> list[str]:
        """Return the phases that a visitor can get to, the nearest first."""
        found = [self.start]
        for name in found:
            found += dict.fromkeys(way.phase for way in self.phases[name].ways_out() if way.phase not in found)
        return found

    @field_validator("phases", mode="before")
    @classmethod
    def _names_differ(cls, phases: Any) -> Any:
        names = [_name(written) for written in phases] if isinstance(phases, dict) else []
        if len(set(names)) < len(names):
            raise ValueError(f"two phases are called '{max(names[: MAX_PHASES + 1], key=names.count)}'; rename one.")
        return phases

    @model_validator(mode="after")
    def _names_exist(self) -> Self:
        _require("start", "phase", self.start, self.phases)
        counts, taken = self.counts, [*Encounter.PHASES, *(GAME_PHASES if self.plays else ())]
        for name, phase in self.phases.items():
            if name in taken:
                raise ValueError(f"phases.{name}: RealAct has a phase of this name; choose another, such as my_{name}.")
            for way in phase.ways_out():
                _require(f"phases.{name}.{way.key}", "phase", way.phase, self.phases)
            for cue in phase.on:
                _require(
                    f"phases.{name}.on", "cue", cue, [*CUES, *self.cues], f' For your own, write cues = ["{cue}"].'
                )
            for count in (word for test in phase.when for word in test.split() if word.isidentifier()):
                _require(f"phases.{name}.when", "count", count, counts)
        asked = {answer: None for phase in self.phases.values() for answer in phase.ask}
        for answer in self.answers:
            _require("answers", "answer", answer, asked)
        for place, wordings in self.texts():
            for count in PLACEHOLDER.findall(" ".join(each.text for some in wordings.values() for each in some)):
                _require(place, "count", count.lower(), counts)
        self._refuse_endless_loop()
        return self

    def _refuse_endless_loop(self) -> None:
        """Refuse phases that lead only to each other, and in which no time passes."""
        stuck = {
            name: {way.phase for way in phase.ways_out()}
            for name, phase in self.phases.items()
            if phase.moves_on and not (phase.patience or any(step.play or step.takes_time for step in phase.do))
        }
        while free := [name for name, goals in stuck.items() if not goals <= stuck.keys()]:
            stuck = {name: goals for name, goals in stuck.items() if name not in free}
        if stuck:
            raise ValueError(f"phases.{next(iter(stuck))}: it goes round with no time passing; add {{ wait = 1 }}.")


def go_to(phase: str) -> str:
    """Return the trigger of a way to this phase that needs no answer or cue."""
    return f"go_to_{phase}"


def _require(place: str, kind: str, name: str, known: Collection[str], hint: str = "") -> None:
    if name not in known:
        remedy = suggest(name, known) if known else "remove it."
        raise ValueError(f"{place}: there is no {kind} '{name:.60}'; {remedy}{hint}")
