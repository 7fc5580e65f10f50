"""A scenario with its own settings, texts, buttons and score: a quiz of yes-or-no questions.

realact run config/quiz.toml
"""

from dataclasses import dataclass
from typing import ClassVar

from pydantic import Field

from realact import Cue, Encounter, Memory, Result, Score, Settings, Transition

TRUTHS = ("yes", "no", "yes")
VERDICT_SECONDS = 2.5
FINISH_SECONDS = 4.0


class QuizSettings(Settings):
    """The [quiz] table: how many questions are asked, and the seconds that the visitor has for each."""

    questions: int = Field(len(TRUTHS), ge=1, le=len(TRUTHS))
    seconds: float = Field(10.0, ge=1, le=600)


@dataclass(frozen=True)
class Answer(Result):
    """The result of one question. `given` is None if time ran out."""

    question: int
    given: str | None
    correct: bool

    def points(self) -> Score:
        return Score(visitor=int(self.correct))

    def outcome(self) -> str:
        return "right" if self.correct else "wrong"


@dataclass
class Progress(Memory):
    asked: int = 0
    given: str | None = None


class Quiz(Encounter[Progress]):
    MEMORY, TABLE, SETTINGS, RESULT = Progress, "quiz", QuizSettings, Answer
    PLAY_PHASES, END_PHASE = ("ask", "verdict"), "finish"
    BUTTONS: ClassVar = {"yes": ("ask",), "no": ("ask",)}
    TEXTS: ClassVar = {
        "invite": "Step up for a quiz",
        "invite_by_buttons": "Press Start for a quiz",
        "round": "Question {round} of {rounds}",
        "character": "",  # Only the visitor has a score.
        "question_1": "Does an octopus have three hearts?",
        "question_2": "Are bats blind?",
        "question_3": "Is Venus hotter than Mercury?",
        "yes": "Yes",
        "no": "No",
        "right": "That is right!",
        "wrong": "Not this time",
        "total": "You got {visitor_score} of {rounds}",
        "game_won": "All right! Well done",
    }
    PHASES: ClassVar = Encounter.PHASES | dict.fromkeys((*PLAY_PHASES, END_PHASE), "standing")
    TRANSITIONS: ClassVar = [
        *Encounter.TRANSITIONS,
        Transition("proceed", "engage", "ask"),
        Transition("proceed", "ask", "verdict"),
        Transition("proceed", "verdict", "finish", "has_asked_all"),
        Transition("proceed", "verdict", "ask"),
        Transition("proceed", "finish", "engage"),
        *(Transition("leave", phase, "farewell") for phase in (*PLAY_PHASES, END_PHASE)),
    ]

    def has_asked_all(self) -> bool:
        return self.memory.asked >= self.settings.questions

    def on_new_partner(self) -> None:
        self.memory.asked = 0

    def on_cue(self, cue: Cue) -> None:
        super().on_cue(cue)
        if cue.cue in self.BUTTONS and self.memory.phase == "ask":
            self.memory.given = cue.cue
            self.fire("proceed")

    def on_enter_engage(self) -> None:
        super().on_enter_engage()
        if not self.memory.asked:
            self.wait(1.0)

    def on_enter_ask(self) -> None:
        memory = self.memory
        memory.asked, memory.given = memory.asked % self.settings.questions + 1, None
        self.show(prompt=f"question_{memory.asked}", round=memory.asked, rounds=self.settings.questions)
        self.gesture("OFFER")
        self.wait(self.settings.seconds)

    def on_enter_verdict(self) -> None:
        memory = self.memory
        answer = Answer(memory.asked, memory.given, memory.given == TRUTHS[memory.asked - 1])
        self.report(answer)
        self.show(prompt=answer.outcome(), visitor_score=memory.display.visitor_score + answer.correct)
        self.signal("glad_for_you" if answer.correct else "sorry_for_you")
        self.gesture("THUMBS_UP" if answer.correct else "SHRUG")
        self.wait(VERDICT_SECONDS)

    def on_enter_finish(self) -> None:
        self.show(prompt="game_won" if self.memory.display.visitor_score == self.memory.asked else "total")
        self.wait(FINISH_SECONDS)
