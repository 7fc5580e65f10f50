"""A scripted visitor: it follows a list of actions, and answers whenever the scenario asks for something."""

import math
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import BeforeValidator, Field, model_validator

from realact.base.dice import Dice
from realact.base.settings import Settings
from realact.engine.scenarios.focus import interest
from realact.engine.scenarios.registry import DEFAULT, ScenarioClass, find_scenario
from realact.messages.inputs import Input
from realact.messages.outputs import Phase
from realact.messages.questions import PRESSED, Answer, Question
from realact.messages.sensing import ANSWER_CUES, THROWS, Cue, Place, Side, StimulusKind, Throw
from realact.messages.speech import SpeechBegan
from realact.runtime.ports import Source, Step

Metres = Annotated[float, Field(ge=-50, le=50)]
PATIENCE_STEP_SECONDS = 0.5
THROW_DELAY_SECONDS = 0.1, 0.35
BUTTON_DELAY_SECONDS = 1.0, 2.5
ANSWER_DELAY_SECONDS = 0.5, 1.2
CUE_OF = {"say": "heard", "press": PRESSED}
ANSWERING = (*ANSWER_CUES, PRESSED)
BETWEEN_GAMES = ("attract", "engage", "farewell")


def _lower(word: object) -> str:
    return str(word).lower()


class VisitorAction(Settings):
    """One action of a scripted visitor.

    `after` is the seconds since the previous action. `finish_game` waits until no game is on.
    `say` and `press` give the answer `name` by voice and by button. A `say` without a name is not understood.
    """

    after: float = Field(0.0, ge=0, le=86400)
    do: Literal[
        "arrive", "leave", "wave", "smile", "startle", "ball", "move", "finish_game", "cue",
        "nod", "shake", "thumbs_up", "thumbs_down", "point_left", "point_right", "say", "press",
    ]  # fmt: skip
    position: tuple[Metres, Metres, Metres] | None = None
    name: str | None = Field(None, pattern=r"^[\w.-]{1,64}$")
    side: Annotated[Side, BeforeValidator(_lower)] | None = None
    stimulus: Annotated[StimulusKind, BeforeValidator(_lower)] | None = None

    @model_validator(mode="after")
    def _has_what_it_needs(self) -> Self:
        if self.do == "move" and self.position is None:
            raise ValueError("a move needs a position, such as position = [0.5, 1.6, 2.0].")
        if self.do != "say" and (self.do in ("cue", "press")) != (self.name is not None):
            raise ValueError('do = "cue" or "press" and a name, such as name = "applause", go together.')
        if (self.side and self.do not in ("startle", "ball")) or (self.stimulus and self.do != "startle"):
            raise ValueError('side goes with do = "ball" or "startle", and stimulus with "startle".')
        return self


class VisitorScript(Settings):
    """A scripted visitor's actions and throws. `throws` are played in turn, or at random if there are none.

    So are `answers`, one for each question. "none" leaves a question unanswered.
    """

    actions: tuple[VisitorAction, ...] = Field(min_length=1)
    throws: tuple[Annotated[Literal[Throw, "unseen"], BeforeValidator(_lower)], ...] = ()
    answers: tuple[str, ...] = ()
    repeat: bool = False

    @model_validator(mode="after")
    def _takes_time_to_repeat(self) -> Self:
        if self.repeat and sum(action.after for action in self.actions) < 1:
            raise ValueError("a script that repeats must last at least a second; give an action an `after`.")
        return self


def usual_visit() -> VisitorScript:
    """Return the built-in script. It lasts about a minute, with a brisk game of five rounds or with no game."""
    actions = (
        VisitorAction(after=1.0, do="arrive", position=(0.3, 1.65, 2.0)),
        VisitorAction(after=1.5, do="wave"),
        VisitorAction(after=1.5, do="smile"),
        VisitorAction(after=16.0, do="smile"),
        VisitorAction(after=20.0, do="finish_game"),
        VisitorAction(after=2.0, do="move", position=(-0.5, 1.65, 1.8)),
        VisitorAction(after=2.0, do="smile"),
        VisitorAction(after=7.0, do="leave"),
        VisitorAction(after=9.0, do="finish_game"),
    )
    return VisitorScript(actions=actions, repeat=True)


class ScriptedVisitor(Source):
    """A sensor that plays a visitor's script, and answers the `scenario` (the default one if None).

    It throws in each phase that asks for a hand's shape. It presses one of the scenario's buttons at random in each
    phase that has some, unless the script gives any of their cues itself. It answers each question when it has been
    said, in one of the ways that it takes, unless the script's actions give answers, or a wave would do.
    """

    def __init__(
        self, script: Path | VisitorScript | None = None, seed: int = 0, scenario: ScenarioClass | None = None
    ) -> None:
        self._script = VisitorScript.from_file(script) if isinstance(script, Path) else script or usual_visit()
        self.finite = not self._script.repeat
        self._dice = Dice(f"{seed}/visitor")
        self._done = self._thrown = 0
        self._action_due, self._throw_due = self._script.actions[0].after, math.inf
        self._in_game = False
        self._scenario = scenario or find_scenario(DEFAULT)
        scripted = {action.name for action in self._script.actions}
        self._buttons = self._scenario.BUTTONS if scripted.isdisjoint(self._scenario.BUTTONS) else {}
        self._button, self._button_due = "", math.inf
        self._acts_answers = any(
            CUE_OF.get(each.do, each.name or each.do) in ANSWERING for each in self._script.actions
        )
        self._asked, self._answer = 0, Cue("", math.inf)

    def next_due(self) -> float:
        return min(self._action_due, self._throw_due, self._button_due, self._answer.time)

    def observe(self, step: Step) -> None:
        for output in step.outputs:
            match output:
                case Phase():
                    self._enter(output.phase, step.t)
                case Question():
                    self._answer = self._answer_to(output, step.t)
                case SpeechBegan() if self._answer.cue:
                    said = step.t + output.seconds + self._dice.uniform(*ANSWER_DELAY_SECONDS)
                    self._answer = replace(self._answer, time=round(said, 3))
                case Answer():
                    self._answer = Cue("", math.inf)

    def take(self, now: float) -> list[Input]:
        inputs = self._throw(now) if now >= self._throw_due else []
        if now >= self._button_due:
            self._button_due = math.inf
            inputs.append(Cue(self._button, now))
        if now >= self._answer.time:
            inputs.append(replace(self._answer, time=now))
            self._answer = Cue("", math.inf)
        while now >= self._action_due:
            inputs += self._act(now)
        return inputs

    def _enter(self, phase: str, now: float) -> None:
        self._in_game = phase in self._scenario.PLAY_PHASES or (self._in_game and phase not in BETWEEN_GAMES)
        sensing = interest(self._scenario.PHASES.get(phase, "room")).sensing
        if sensing.hands and sensing.hand_in_play:
            self._throw_due = round(now + self._dice.uniform(*THROW_DELAY_SECONDS), 3)
        self._button_due = math.inf
        if offered := [cue for cue, phases in self._buttons.items() if phase in phases]:
            self._button = self._dice.choice(offered)
            self._button_due = round(now + self._dice.uniform(*BUTTON_DELAY_SECONDS), 3)

    def _answer_to(self, question: Question, now: float) -> Cue:
        """Return the cue that will answer the question, or one that is never due."""
        answers, choices = self._script.answers, {each.name: each for each in question.choices}
        takes_a_wave = any("wave" in (each.cues or ()) for each in question.choices)
        if not answers and (self._acts_answers or takes_a_wave):
            return Cue("", math.inf)
        name = answers[self._asked % len(answers)] if answers else self._dice.choice([*choices] or ["Hello."])
        self._asked += 1
        due = round(now + self._dice.uniform(*BUTTON_DELAY_SECONDS), 3)
        if name not in choices:
            unanswered = name == "none"
            return Cue("", math.inf) if unanswered else Cue("heard", due, text=name if question.free_text else None)
        ways = [Cue(cue, due) for cue in choices[name].cues or ()]
        return self._dice.choice([*ways, Cue("heard", due, answer=name), Cue(PRESSED, due, answer=name)])

    def _throw(self, now: float) -> list[Input]:
        throws = self._script.throws
        hand = throws[self._thrown % len(throws)] if throws else self._dice.choice(THROWS)
        self._thrown, self._throw_due = self._thrown + 1, math.inf
        return [] if hand == "unseen" else [Cue("throw", now, hand)]

    def _act(self, now: float) -> list[Input]:
        actions = self._script.actions
        action = actions[self._done % len(actions)]
        if action.do == "finish_game" and self._in_game:
            self._action_due += PATIENCE_STEP_SECONDS
            return []
        self._done += 1
        has_more = self._script.repeat or self._done < len(actions)
        self._action_due += actions[self._done % len(actions)].after if has_more else math.inf
        cue = Cue(action.name or action.do, now, stimulus=action.stimulus, side=action.side)
        if action.do in CUE_OF:
            cue = Cue(CUE_OF[action.do], now, answer=action.name)
        inputs: list[Input] = [] if action.do in ("move", "finish_game") else [cue]
        return [*inputs, Place(action.position, now)] if action.position else inputs
