"""The step as people write it, in a script, in Python or on the API, and the player that performs it.

Beside its moves, a Step has lines in several wordings and languages, something to show, a message for the lights,
and counts such as a score.
"""

import math
import re
from collections.abc import Callable, Collection, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Annotated, Any, Self

from pydantic import AfterValidator, BeforeValidator, Field, StrictBool, model_serializer, model_validator

from realact.base.dice import Dice
from realact.base.errors import suggest
from realact.bml.reader import read_block
from realact.bml.timing import estimate
from realact.bml.vocabulary import HEAD_WORDS
from realact.character.repertoire import UNSUITED, Entry, Several, Word, language_code
from realact.engine.behaviours.actor import Actor
from realact.engine.behaviours.face import SIGNALS
from realact.engine.scenarios.steps import GLANCES, Moves, ScriptStep, end_line, play_step
from realact.engine.scenarios.task_runner import TaskRunner
from realact.messages.outputs import OscMessage
from realact.messages.speech import SpeechEnded
from realact.messages.style import Catalogue

ANY_LANGUAGE = "any"
MAX_LINE_CHARACTERS = 2000
REMEMBERED_LINES = 50
PICTURE_FILE = re.compile(r"\S+\.(png|jpe?g|webp|gif|svg)", re.IGNORECASE)
PLACEHOLDER = re.compile(r"\{(\w+)\}")


class Wording(Entry):
    """One way to put a line. Its traits say whom it suits, and a bare string suits anybody."""

    text: Annotated[str, AfterValidator(str.strip)] = Field(max_length=MAX_LINE_CHARACTERS)

    @model_validator(mode="after")
    def _needs_no_circumstance(self) -> Self:
        if self.when:
            raise ValueError("a wording takes no `when`; lead to a phase of its own with the phase's `when`.")
        return self

    @model_serializer
    def _as_written(self) -> Any:
        given = {key: value for key, value in self if value != Wording.model_fields[key].default}
        return given if len(given) > 1 else self.text


def _by_language(written: Any) -> Any:
    if written == [] or not isinstance(written, str | list | tuple | dict):
        raise ValueError(
            'write a text in "quotes", a list of wordings, or a table by language such as { en = "Hello" }.'
        )
    return written if isinstance(written, dict) and "text" not in written else {ANY_LANGUAGE: written}


def _osc(message: tuple[Any, ...]) -> tuple[Any, ...]:
    if message and not re.fullmatch(r"(/[!-.0-~]+)+", str(message[0])):
        raise ValueError('begin with an OSC address, as in ["/lights/scene", 2].')
    for each in message:
        if "\0" in each or len(each) > MAX_LINE_CHARACTERS if isinstance(each, str) else abs(each) >= 2**31:
            raise ValueError(f"{each!r:.60} is more than an OSC message can carry.")
    return message


Wordings = Annotated[
    dict[
        Annotated[str, AfterValidator(language_code), AfterValidator(str.lower)],
        Annotated[
            Several[
                Annotated[Wording, BeforeValidator(lambda each: each if isinstance(each, dict) else {"text": each})]
            ],
            Field(min_length=1),
        ],
    ],
    BeforeValidator(_by_language),
]
"""A text, a list of its wordings, or a table of either by language."""
Counts = Annotated[
    dict[Word, Annotated[int, Field(ge=-(10**6), le=10**6)]],
    BeforeValidator(lambda written: {written: 1} if isinstance(written, str) else written),
]


class Step(Moves):
    """One step of a script. Its keys happen together.

    `show` is a text for the screen and `picture` the name of one of the site's; each stays until the next, and ""
    clears it. `osc` is an address and its arguments. `add` and `set` change counts, which a text gives as {name}.
    """

    say: Wordings = Field(default={})
    show: Wordings = Field(default={})
    picture: str | None = None
    osc: Annotated[Several[StrictBool | int | float | str], AfterValidator(_osc)] = ()
    add: Counts = Field(default={})
    set: Counts = Field(default={})

    @model_validator(mode="after")
    def _has_one_use_for_the_arms(self) -> Self:
        if self.point and self.gesture:
            raise ValueError("point and gesture both need the arms; give each a step of its own.")
        return self

    @property
    def takes_time(self) -> bool:
        moves = self.gesture, self.point, self.look, self.nod, self.head, self.face, self.walk, self.bml
        says = self.say and all(each.text for wordings in self.say.values() for each in wordings)
        return any((says, self.wait, *moves))

    def mistakes(
        self, catalogue: Catalogue, targets: Collection[str], pictures: Collection[str] = ()
    ) -> Iterator[tuple[str, str]]:
        """Yield the key and the problem for each name that the site does not have, and for faulty BML."""
        named: list[tuple[str, str, Collection[str]]] = [
            ("gesture", "gesture", catalogue),
            ("point", "target", targets),
            ("walk", "target", targets),
            ("look", "target", [*targets, *GLANCES]),
            ("head", "head movement", HEAD_WORDS),
            ("face", "face", SIGNALS),
            ("picture", "picture", pictures),
        ]
        for key, kind, known in named:
            if (name := getattr(self, key)) and isinstance(name, str) and name not in known:
                yield key, f"there is no {kind} '{name:.60}'; {suggest(name, known) if known else 'the site has none.'}"
        if any(PICTURE_FILE.fullmatch(each.text) for wordings in self.show.values() for each in wordings):
            yield "show", 'this shows text. Name the file under [stage.pictures], and write picture = "that name".'
        if self.bml:
            reading = read_block(self.bml)
            for warning in (*reading.warnings, *(estimate(reading.block, catalogue).warnings if reading.block else ())):
                yield "bml", warning.detail


def in_language(wordings: dict[str, tuple[Wording, ...]], language: str) -> tuple[Wording, ...]:
    """Return the wordings for a language such as de-ch, or else for de, for any language, or the first given."""
    codes = language, language.partition("-")[0], ANY_LANGUAGE, *wordings
    return next((wordings[code] for code in codes if code in wordings), ())


@dataclass(slots=True)
class StepState:
    """The steps that are under way, the counts, and the latest lines that were chosen from several wordings."""

    runner: TaskRunner[Step] = field(default_factory=TaskRunner)
    counts: dict[str, int] = field(default_factory=dict)
    said: list[str] = field(default_factory=list)
    visits: int = 0


class StepPlayer:
    """Plays named lists of steps for one character. `show` takes changes to the display.

    Call `run` after `start` and `end_line`, and at `next_due`. Check steps beforehand with `Step.mistakes`.
    """

    def __init__(self, actor: Actor, state: StepState, show: Callable[..., None], seed: str) -> None:
        self._actor, self._state, self._show, self._seed = actor, state, show, seed

    def start(self, steps: Sequence[Step], name: str) -> None:
        """Start steps that follow each other, beside any others, and have the voice prepare their lines."""
        self._state.runner.start(self._actor.now, steps, name)
        self.prepare(steps)

    def prepare(self, steps: Sequence[Step]) -> None:
        self._actor.prepare(*(self.text(step.say) for step in steps if step.say))

    def stop(self, name: str) -> None:
        """End the steps of this name, and cut their line short."""
        state = self._state
        awaited = [track.awaits for track in state.runner.tracks if track.name == name and track.awaits]
        state.runner.stop(name)
        if awaited:
            self._actor.speaker.hush("script", [each.rpartition("/")[2] for each in awaited])

    def end_line(self, line: SpeechEnded) -> None:
        end_line(self._state.runner, self._actor.now, line)

    def next_due(self) -> float:
        return self._state.runner.next_due()

    def run(self) -> list[str]:
        """Perform the steps that are due, and return the names of the lists that ended."""
        return self._state.runner.run(self._actor.now, self._perform)

    def text(self, wordings: dict[str, tuple[Wording, ...]]) -> str:
        """Return the wording for the character's language and personality, with the counts filled in."""
        return self._filled(self._choose(wordings))

    def last_text(self, wordings: dict[str, tuple[Wording, ...]]) -> str:
        """Return the one of these wordings that was said last."""
        texts = [each.text for each in in_language(wordings, self._actor.language)]
        return self._filled(next((text for text in reversed(self._state.said) if text in texts), texts[0]))

    def _filled(self, text: str) -> str:
        return PLACEHOLDER.sub(lambda found: str(self._state.counts.get(found[1].lower(), found[0])), text)

    def _choose(self, wordings: dict[str, tuple[Wording, ...]]) -> str:
        """Choose a wording, but not the one last said. It stays the same until it is said, so it can be prepared."""
        choices = in_language(wordings, self._actor.language)
        if len(choices) < 2:
            return choices[0].text if choices else ""
        personality, said = self._actor.situation("gesture").personality, self._state.said
        suited = [each for each in choices if each.weight and each.fit(personality) >= UNSUITED] or choices
        weights = {each.text: each.weight * math.exp(2 * each.fit(personality)) for each in suited}
        earlier = [text for text in said if text in weights]
        weights = {text: weight for text, weight in weights.items() if text not in earlier[-1:]} or weights
        return Dice(f"{self._seed}/wording/{choices[0].text}/{self._state.visits}/{len(earlier)}").weighted(weights)

    def _perform(self, step: Step) -> list[float | Step]:
        actor, state = self._actor, self._state
        state.counts |= step.set
        state.counts |= {name: state.counts.get(name, 0) + amount for name, amount in step.add.items()}
        shown = {"text": self.text(step.show) or None} if step.show else {}
        self._show(**shown, **({} if step.picture is None else {"picture": step.picture or None}))
        if step.osc:
            actor.report(OscMessage(str(step.osc[0]), step.osc[1:]))
        moves = {key: getattr(step, key) for key in Moves.model_fields}
        play_step(state.runner, actor, ScriptStep.model_construct(say=self.text(step.say), **moves))
        if len(in_language(step.say, actor.language)) > 1:
            state.said = [*state.said, self._choose(step.say)][-REMEMBERED_LINES:]
        return []
